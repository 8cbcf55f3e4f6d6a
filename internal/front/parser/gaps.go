package parser

import (
	"iter"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/slab"
	"github.com/kernport/kernport/internal/front/token"
)

// A gapReader builds the elements of a gap, which the lexer has found to be well formed.
type gapReader struct {
	*token.Scanner
	literals slab.Slab[ast.Literal]
	signs    slab.Slab[ast.Unary]
	// lists keeps the room that each has for elements. The first used of them are taken.
	lists []*ast.InitList
	used  int
}

// Elements gives those of a gap in turn. Each lasts until the next.
func Elements(file *token.File, gap token.Gap) iter.Seq[ast.Expr] {
	return func(yield func(ast.Expr) bool) {
		r := &gapReader{Scanner: file.Scan(gap)}
		for r.Next().Kind == token.Comma && yield(r.element(r.Next())) {
			r.literals.Reset()
			r.signs.Reset()
			r.used = 0
		}
	}
}

func (r *gapReader) element(first token.Token) ast.Expr {
	switch first.Kind {
	case token.Number:
		return r.literals.Put(ast.Literal{Span: first.Span, Kind: ast.Number, Text: r.Text(first.Span)})
	case token.Sign:
		x := r.element(r.Next())
		return r.signs.Put(ast.Unary{Span: ast.Span{Start: first.Start, End: x.Range().End}, Op: r.Text(first.Span), X: x})
	}
	if r.used == len(r.lists) {
		r.lists = append(r.lists, new(ast.InitList))
	}
	list, t := r.lists[r.used], r.Next()
	r.used++
	for *list = (ast.InitList{Elems: list.Elems[:0]}); t.Kind != token.RBrace; {
		list.Elems = append(list.Elems, r.element(t))
		t = r.Next()
		if list.TrailingComma = t.Kind == token.Comma; list.TrailingComma {
			t = r.Next()
		}
	}
	list.Span = ast.Span{Start: first.Start, End: t.End}
	return list
}
