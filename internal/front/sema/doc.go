// Package sema works out what a file's names refer to, and the types of its expressions.
//
// [Analyze] makes one walk, which records each [Scope] and [Symbol]. All else is worked out when
// asked. A namespace or class is the same scope in every file that opens it, so the outlines of
// includes are read in place and never changed: an [Info] keeps what it learns of them to itself.
//
// A [Typer] gives types in every dialect. The Info's own reads a template as it is written, where
// types may be dependent. [Info.Instances] gives one more for each instantiation.
//
// The code is unpreprocessed and its system headers are never seen, so an answer may
// be "unknown". The package returns facts; the rules decide what to report.
package sema
