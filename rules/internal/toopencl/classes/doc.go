// Package classes rewrites device code in C++ without templates as the C-like CUDA from which OpenCL C is written.
//
// It takes three steps, and the text is parsed again after each:
//
//   - [Lowering.Classes] finds what each name, operator and conversion means. Every function that a kernel reaches
//     becomes a free function with a name of its own, and a method's object a reference. The others are dropped.
//   - [Lowering.Lambdas] makes each lambda a function, whose first parameters are what it captures.
//   - [Lowering.References] makes each reference a pointer, or a copy where that makes no difference.
//
// Where a type or an overload is not certain, or C cannot keep the meaning, a step gives an error.
// The caller then writes C++ for OpenCL from the text as it was.
package classes
