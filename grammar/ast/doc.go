// Package ast declares the syntax tree of C, C++, CUDA, HIP and OpenCL C.
//
// The tree is of the source as written: macros are not expanded, and every #if
// branch is in it. Directives and comments stand beside it in the File, placed by
// their byte offsets. A tree built by hand may leave every Span zero.
//
// Later releases may add node types and fields, so name the fields in a literal,
// and give a type switch a default.
package ast
