// Package ptx turns the template of an inline-PTX asm statement into C++
// statements that compute the same on any GPU.
//
// It knows nothing of the AST: the result is text with placeholders for the operands.
// Registers hold bits, and the operands' C++ types are unknown here, so the
// statements call functions of the support header ptx.h, which take and give bits.
// An instruction whose meaning cannot be kept is an error, never a guess.
package ptx
