// Package translate translates one source text, or a set of files, among CUDA, HIP and OpenCL.
//
// A translation is returned even when it has error diagnostics. Nothing here writes to disk.
package translate
