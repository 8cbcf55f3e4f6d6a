// Package dialect is the one table of how CUDA, HIP and OpenCL C spell what they
// share: address spaces, execution spaces, memory scopes, built-in types and file extensions.
package dialect
