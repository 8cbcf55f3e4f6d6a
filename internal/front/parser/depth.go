package parser

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// maxDepth bounds the height of a tree. The parser reads a + b + c and else-if chains in a loop, but later stages recurse.
const maxDepth = token.MaxChain

// tooDeep returns the start of a node that lies deeper than maxDepth, if there is one. The lexer
// has found the chains of one kind, so this is for those that mix several.
func tooDeep(tree *ast.File) (at ast.Span, found bool) {
	var around []ast.Span
	ast.Walk(tree, func(node ast.Node) bool {
		span := node.Range()
		for len(around) > 0 && (span.Start < around[len(around)-1].Start || span.End > around[len(around)-1].End) {
			around = around[:len(around)-1]
		}
		if around = append(around, span); len(around) > maxDepth && !found {
			at, found = ast.Span{Start: span.Start, End: span.Start + 1}, true
		}
		return !found
	})
	return at, found
}
