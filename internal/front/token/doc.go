// Package token splits C-family source into preprocessing tokens.
//
// It works on bytes, so text in any ASCII-compatible encoding keeps its offsets.
// grammar/KernelLexer.g4 is its specification, and a test checks that the two agree.
package token
