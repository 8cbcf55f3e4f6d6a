// Package rules rewrites a parsed file into another dialect.
//
// A rule is a small value with a stable name, the targets it serves, and hooks that
// the engine calls as it walks the tree and the tokens. It makes edits, asks for
// support headers and reports what it cannot keep. Each file here is one topic.
package rules
