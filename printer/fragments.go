package printer

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

// A Fragment is a run of a printed node: new text, or else an excerpt of the source.
type Fragment struct {
	Text    string
	Excerpt *ast.Excerpt
}

// A placedExcerpt is an excerpt with the offsets of its placeholder in the draft.
type placedExcerpt struct {
	*ast.Excerpt
	start, end int
}

// Fragments prints a tree built by hand on one line, and leaves the text of each ast.Excerpt
// in it to the caller. A Barrier or Fence by itself is an expression here, with no semicolon.
func (c Config) Fragments(node ast.Node) ([]Fragment, error) {
	p, err := c.newPrinter()
	if err != nil {
		return nil, err
	}
	p.excerpts = []placedExcerpt{}
	p.line()
	if x, isExpr := node.(ast.Expr); isExpr {
		p.expr(x, anyExpr)
	} else {
		p.node(node)
	}
	if p.err != nil {
		return nil, p.err
	}
	text, done := strings.TrimRight(string(p.text), " "), 0
	var fragments []Fragment
	for _, e := range p.excerpts {
		fragments, done = append(fragments, Fragment{Text: text[done:e.start]}, Fragment{Excerpt: e.Excerpt}), e.end
	}
	return append(fragments, Fragment{Text: text[done:]}), nil
}

func (p *printer) excerpt(x *ast.Excerpt) {
	if p.excerpts == nil {
		p.expr(x.X, anyExpr)
		return
	}
	// The placeholder starts as the excerpt does, so that - before -n gets its space.
	placeholder := "x"
	if u, ok := x.X.(*ast.Unary); ok && !u.Postfix {
		placeholder = u.Op + placeholder
	}
	p.word(placeholder)
	p.excerpts = append(p.excerpts, placedExcerpt{x, len(p.text) - len(placeholder), len(p.text)})
}
