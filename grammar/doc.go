// Package grammar parses C, C++17, CUDA, HIP and OpenCL C into the tree of package ast.
//
// It needs no headers and no flags. The source is read as written: macros stay
// macros, and every #if branch is parsed. KernelParser.g4 is the grammar.
package grammar
