package parser

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// maxDepth bounds the height of a tree. The parser reads a + b + c and else-if chains in a loop, but later stages recurse.
const maxDepth = 250_000

// A chain counts the operators of an expression, or the ifs of an else-if chain.
type chain struct {
	first  ast.Span
	length int32
}

func (c *chain) add(at ast.Span) (isTooLong bool) {
	if c.length++; c.length == 1 {
		c.first = at
	}
	return c.length > maxDepth
}

// longChain finds the usual chains that pass maxDepth from the tokens alone, which spares building their tree.
func longChain(file *token.File) (at ast.Span, found bool) {
	type level struct{ operators, ifs chain }
	var current level
	var around []level
	ifWord, elseWord := file.Find("if"), file.Find("else")
	for i, t := range file.Tokens {
		switch t.Kind {
		case token.LParen, token.LBracket, token.LBrace:
			if len(around) > MaxNesting {
				return at, false
			}
			around, current = append(around, current), level{}
		case token.RParen, token.RBracket, token.RBrace:
			if last := len(around) - 1; last >= 0 {
				around, current = around[:last], around[last]
			}
			if t.Kind == token.RBrace {
				current.operators = chain{}
			}
		case token.Semicolon, token.Comma, token.Hash:
			current.operators = chain{}
		case token.Sign, token.Star, token.Amp, token.AndAnd, token.OrOr, token.ShiftLeft, token.ShiftRight, token.Operator:
			if current.operators.add(t.Span) {
				return current.operators.first, true
			}
		case token.Ident:
			if t.Word != ifWord {
				continue
			} else if elseWord == 0 || file.At(i-1).Word != elseWord {
				current.ifs = chain{}
			}
			if current.ifs.add(t.Span) {
				return current.ifs.first, true
			}
		}
	}
	return at, false
}

// tooDeep returns the start of a node that lies deeper than maxDepth, if there is one.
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
