// Package parser is the code that ANTLR generates from grammar/KernelParser.g4, and what
// its actions call.
//
// A view is the tokens that the parser reads: no directives, brackets matched,
// keywords told from names. The at* methods look ahead in it and leave markers, so
// that the generated code decides everything on one token. The remaining methods
// build the tree and keep track of which names are types.
package parser
