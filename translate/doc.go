// Package translate is kernport's front door: it translates one source text, or a set of files.
//
// A translation is returned even when it has error diagnostics. Nothing here writes to disk.
package translate
