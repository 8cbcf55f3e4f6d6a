// Package unit loads a source file with what its includes declare.
//
// An included file is read as an outline: its macros and its declarations, without
// function bodies, and without regard to who includes it. So outlines are shared
// between files, and the result does not depend on the order of loading.
package unit
