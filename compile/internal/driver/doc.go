// Package driver builds the command line of a compilation for each compiler: the bundled clang, nvcc and hipcc.
// It runs nothing.
package driver
