// Package sema works out what a file's names refer to, and the types of its expressions.
//
// It reads unpreprocessed code whose system headers it never sees, so an answer may
// be "unknown". It returns facts; the rules decide what to report.
package sema
