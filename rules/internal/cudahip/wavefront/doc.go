// Package wavefront translates HIP code that assumes 64 lanes to CUDA, whose warps have 32.
//
// Code that is right at any width is left alone. In a file that assumes 64 lanes, two warps act as
// one wavefront and exchange their values between block barriers. That needs the whole block to
// reach each exchange, so any other is an error.
package wavefront
