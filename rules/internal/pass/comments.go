package pass

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/spans"
)

// Shows reports whether flattened pieces have some span of the source in them.
func Shows(pieces []any, span ast.Span) bool {
	return slices.ContainsFunc(pieces, func(piece any) bool {
		operand, ok := piece.(ast.Node)
		return ok && spans.Within(span, operand.Range())
	})
}

// WithComments flattens the parts that are to replace a node, and adds the node's comments that they would lose.
func (p *Pass) WithComments(n ast.Node, parts ...any) []any {
	pieces := p.Flatten(parts...)
	for _, comment := range p.Tokens.CommentsWithin(n.Range()) {
		if !Shows(pieces, comment) {
			pieces = p.withComment(pieces, comment)
		}
	}
	return pieces
}

// withComment puts a comment before the operand that follows it, or else at the end.
func (p *Pass) withComment(pieces []any, comment ast.Span) []any {
	text, isLine := strings.CutPrefix(p.Text(comment), "//")
	if isLine {
		text = "/*" + strings.ReplaceAll(strings.TrimRight(text, " \r"), "*/", "* /") + " */"
	}
	for i, piece := range pieces {
		if operand, ok := piece.(ast.Node); ok && operand.Range().Start >= comment.End {
			return slices.Insert(pieces, i, any(text+" "))
		}
	}
	return append(pieces, " "+text)
}
