// Package backend finds, installs and describes the compilers that kernport drives:
// the bundled LLVM, and the vendors' nvcc and hipcc.
package backend
