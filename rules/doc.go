// Package rules describes kernport's rules and diagnostics, and the names of CUDA and HIP that it knows.
// To translate, use package translate.
package rules
