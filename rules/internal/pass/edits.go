package pass

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
)

// MayEdit reports whether the current rule may act at a place.
func (p *Pass) MayEdit(pos ast.Pos) bool {
	return !p.Frozen.Has(pos) && (p.Rule.Always || !p.Native.Has(pos))
}

// Replace puts pieces in place of a node. A piece is a string, an edit.Piece, a list of pieces, or a node.
// A parsed node gives its source with the edits inside it, and one that the rule has built is printed for the target.
func (p *Pass) Replace(n ast.Node, pieces ...any) {
	span := n.Range()
	if !p.MayEdit(span.Start) {
		return
	}
	e := edit.Edit{Span: span, Rule: p.Rule.Name, Pieces: make([]edit.Piece, 0, len(pieces))}
	for _, piece := range p.Flatten(pieces...) {
		switch piece := piece.(type) {
		case string:
			e.Pieces = append(e.Pieces, edit.Text(piece))
		case edit.Piece:
			e.Pieces = append(e.Pieces, piece)
		case ast.Node:
			e.Pieces = append(e.Pieces, edit.Source(piece))
		}
	}
	p.Edits = append(p.Edits, e)
}

// Rename replaces a name by a string or a built node, and keeps other rules from it.
func (p *Pass) Rename(n ast.Node, piece any) {
	if start := n.Range().Start; !p.Claimed[start] && p.MayEdit(start) {
		p.Claimed[start] = true
		if piece != p.Text(n) {
			p.Replace(n, piece)
		}
	}
}

// Insert puts pieces at a place.
func (p *Pass) Insert(pos ast.Pos, pieces ...any) {
	p.Replace(ast.Span{Start: pos, End: pos}, pieces...)
}

// Wrap puts text on both sides of a node.
func (p *Pass) Wrap(n ast.Node, before, after string) { p.Replace(n, before, n, after) }

// Remove deletes a node, and leaves the white space around it.
func (p *Pass) Remove(n ast.Node) { p.Replace(n) }

// RemoveSpecifier removes a specifier with the blanks after it.
func (p *Pass) RemoveSpecifier(n ast.Node) {
	rest := p.Tokens.Source[n.Range().End:]
	p.Remove(spans.Between(n.Range().Start, ast.Pos(len(p.Tokens.Source)-len(strings.TrimLeft(rest, " \t")))))
}

// Operand returns pieces for an expression that is safe beside any operator.
func (p *Pass) Operand(x ast.Expr) []any {
	switch x := x.(type) {
	case *ast.Binary, *ast.Conditional, *ast.Unary, *ast.Cast, *ast.Tokens:
		return []any{"(", x, ")"}
	case *ast.Ident:
		if p.isMacroParameter(x) {
			return []any{"(", x, ")"}
		}
	}
	return []any{x}
}

// Cast puts a C-style cast before an expression.
func (p *Pass) Cast(x ast.Expr, to string) {
	if _, tight := x.(*ast.Unary); tight {
		p.Wrap(x, "("+to+")", "")
		return
	}
	p.Replace(x, append([]any{"(" + to + ")"}, p.Operand(x)...)...)
}

// RemoveLine removes a span, with its line if nothing else is on it.
func (p *Pass) RemoveLine(span ast.Span) {
	line := spans.Between(p.LineStart(span.Start), p.NextLine(span.End))
	if strings.TrimSpace(p.Text(spans.Between(line.Start, span.Start))+p.Text(spans.Between(span.End, line.End))) == "" {
		span = line
	}
	p.Remove(span)
}

// EditOf makes an edit that the caller adds even to frozen text.
func (p *Pass) EditOf(span ast.Span, text string) edit.Edit {
	return edit.Edit{Span: span, Rule: p.Rule.Name, Pieces: []edit.Piece{edit.Text(text)}}
}

// RemoveWord removes specifiers with the blanks after them, and with the line break if the line has nothing else.
func (p *Pass) RemoveWord(span ast.Span) {
	for _, t := range p.Tokens.Within(span) {
		p.Claimed[t.Start] = true
	}
	blanks := " \t"
	// A directive must still begin its line when another rule writes where the word was.
	beforeDirective := p.Tokens.At(p.Tokens.Index(span.End)).InDirective
	if !p.InDirective(span.Start) && !beforeDirective && !slices.ContainsFunc(p.Tokens.Within(spans.Between(p.LineStart(span.Start), span.Start)), func(t token.Token) bool {
		return p.Text(t) != "__host__" && p.Text(t) != "__device__"
	}) {
		blanks += "\r\n"
	}
	end := ast.Pos(len(p.Tokens.Source) - len(strings.TrimLeft(p.Tokens.Source[span.End:], blanks)))
	p.Remove(spans.Between(span.Start, end))
}
