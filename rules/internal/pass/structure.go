package pass

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// Compact returns a node's tokens without its comments and layout, to be compared.
func (p *Pass) Compact(n ast.Node) string { return p.Tokens.Compact(n.Range()) }

// LastToken returns the token that a node ends with.
func (p *Pass) LastToken(n ast.Node) token.Token {
	return p.Tokens.At(p.Tokens.Index(n.Range().End) - 1)
}

// HasSemicolon reports whether a statement ends in its own semicolon. In or beside a macro it may not.
func (p *Pass) HasSemicolon(s ast.Stmt) bool { return p.LastToken(s).Kind == token.Semicolon }

// HasToken looks for a kind of token, in text that has no tree.
func (p *Pass) HasToken(n ast.Node, kind token.Kind) bool {
	return slices.ContainsFunc(p.Tokens.Within(n.Range()), func(t token.Token) bool { return t.Kind == kind })
}

// HasComment reports whether there is a comment inside a node.
func (p *Pass) HasComment(n ast.Node) bool { return len(p.Tokens.CommentsWithin(n.Range())) > 0 }

// Holds reports whether a node, or one below it, is of a type and passes a test.
func Holds[N ast.Node](root ast.Node, test func(N) bool) (found bool) {
	ast.Walk(root, func(node ast.Node) bool {
		n, ok := node.(N)
		found = found || ok && test(n)
		return !found
	})
	return found
}

// Reference returns the & or && with which some steps declare a reference, or "".
func Reference(steps []ast.Derivation) string {
	for _, step := range steps {
		switch s := step.(type) {
		case *ast.Grouping, *ast.Pack:
			continue
		case *ast.Pointer:
			if s.Op != "*" {
				return s.Op
			}
		}
		break
	}
	return ""
}

// IsPack reports whether a parameter is a pack.
func IsPack(param *ast.Param) bool {
	return slices.ContainsFunc(param.Declarator.Derived, func(step ast.Derivation) bool {
		_, is := step.(*ast.Pack)
		return is
	})
}
