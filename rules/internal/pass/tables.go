package pass

import (
	"slices"
	"sort"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/token"
)

// askForDetail notes the numbers that rules did not see and would have acted on, since they acted on their samples.
// The caller then translates the file again.
func (p *Pass) askForDetail() {
	if len(p.Tokens.Gaps) == 0 || p.Tables == nil {
		return
	}
	for _, e := range p.Edits {
		if p.respellers[e.Span] != e.Rule || e.Rule == "" {
			p.touch(e.Span, func(table ast.Span) bool { return p.keepsOrDrops(e, table) })
		}
	}
	for _, entry := range p.Log.Entries {
		p.touch(entry.Span, func(ast.Span) bool { return true })
	}
}

// Respell is for a rewrite that depends on a number alone. The rule gives the same function to RespellGap, so that a long table needs no tokens.
func (p *Pass) Respell(number ast.Span, respell func(ast.Span) string) {
	if text := respell(number); text != p.Tokens.Text(number) && p.MayEdit(number.Start) {
		p.addRespelling(number, text)
	}
}

func (p *Pass) addRespelling(span ast.Span, text string) {
	if p.respellers == nil {
		p.respellers = map[ast.Span]string{}
	}
	p.Edits, p.respellers[span] = append(p.Edits, p.EditOf(span, text)), p.Rule.Name
}

// RespellGap is Respell for the numbers in a gap.
func (p *Pass) RespellGap(gap token.Gap, respell func(ast.Span) string) {
	var text strings.Builder
	copied, scanner := gap.Start, p.Tokens.Scan(gap)
	for t := scanner.Next(); t.Kind != token.None; t = scanner.Next() {
		if t.Kind != token.Number || !p.MayEdit(t.Start) {
			continue
		}
		if number := respell(t.Span); number != p.Tokens.Text(t.Span) {
			if copied == gap.Start {
				text.Grow(int(gap.End-gap.Start) + int(gap.Elements))
			}
			text.WriteString(p.Tokens.Source[copied:t.Start])
			text.WriteString(number)
			copied = t.End
		}
	}
	if copied > gap.Start {
		p.addRespelling(ast.Span{Start: gap.Start, End: copied}, text.String())
	}
}

// NeedTablesIn is for a rule that rewrites a node in other ways than by the pass's edits.
func (p *Pass) NeedTablesIn(n ast.Node) {
	if len(p.Tokens.Gaps.Within(n.Range())) > 0 {
		p.Tables.Wanted.All = true
	}
}

// touch is told of a span that a rule acted on. isWhole reports whether it treated all of a table inside the span alike.
func (p *Pass) touch(span ast.Span, isWhole func(table ast.Span) bool) {
	gaps := p.Tokens.Gaps
	gaps = gaps[sort.Search(len(gaps), func(i int) bool { return gaps[i].End >= span.Start }):]
	for len(gaps) > 0 && gaps[0].Samples <= span.End && !p.Tables.Wanted.All {
		count := sort.Search(len(gaps), func(i int) bool { return gaps[i].Samples > gaps[0].Samples })
		table := ast.Span{Start: gaps[0].Samples, End: gaps[count-1].End}
		if shape, isNumber := p.shapeAt(span); isNumber && !slices.Contains(p.Tables.Wanted.Shapes, shape) {
			p.Tables.Wanted.Shapes = append(p.Tables.Wanted.Shapes, shape)
		} else if !isNumber {
			p.Tables.Wanted.All = !holds(span, table) || !isWhole(table)
		}
		gaps = gaps[count:]
	}
}

// shapeAt returns the shape of the number that a span is, with or without its sign.
func (p *Pass) shapeAt(span ast.Span) (token.Shape, bool) {
	i := p.Tokens.Index(span.End) - 1
	number, before := p.Tokens.At(i), p.Tokens.At(i-1)
	if number.Kind != token.Number || number.End != span.End || number.Start != span.Start && (before.Kind != token.Sign || before.Start != span.Start) {
		return 0, false
	}
	return token.ShapeOf(p.Text(number), p.Text(before) == "-")
}

func holds(outer, inner ast.Span) bool { return outer.Start <= inner.Start && inner.End <= outer.End }

// keepsOrDrops reports whether an edit around a table copies it, or removes all that it spans.
func (p *Pass) keepsOrDrops(e edit.Edit, table ast.Span) bool {
	return !slices.ContainsFunc(e.Pieces, func(piece edit.Piece) bool { return piece.Text != "" || piece.Source != ast.Span{} }) ||
		slices.ContainsFunc(e.Pieces, func(piece edit.Piece) bool {
			return holds(piece.Source, table) || strings.Contains(piece.Text, p.Text(table))
		})
}
