// Package compile builds CUDA, HIP and OpenCL sources, with or without a vendor's SDK.
//
// It declares shadow variables, translates if another dialect is asked for, and hands the result to the
// bundled LLVM, or to nvcc or hipcc. Their messages name the original files and lines.
package compile
