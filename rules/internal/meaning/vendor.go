package meaning

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/survey"
	"github.com/kernport/kernport/rules/internal/pass"
)

// Evidence holds, by dialect, the offsets of the names and headers that show it.
type Evidence [ast.OpenCL + 1][]ast.Pos

// Within reports whether a span holds a mark of a dialect.
func (e *Evidence) Within(d ast.Dialect, span ast.Span) bool {
	i, _ := slices.BinarySearch(e[d], span.Start)
	return i < len(e[d]) && e[d][i] < span.End
}

// Votes counts the marks of each dialect.
func (e *Evidence) Votes() (votes [ast.OpenCL + 1]int) {
	for d, marks := range e {
		votes[d] = len(marks)
	}
	return votes
}

// FindEvidence collects the vendors' names and headers at the places that count.
func FindEvidence(p *pass.Pass, counts func(ast.Pos) bool) *Evidence {
	var e Evidence
	p.EachWord(func(w token.Word, text string) bool {
		return p.VendorOf(token.Token{Word: w}) != 0 && !p.Info.Declares(text)
	}, func(i int) {
		if t := p.Tokens.Tokens[i]; counts(t.Start) {
			e[p.VendorOf(t)] = append(e[p.VendorOf(t)], t.Start)
		}
	})
	for _, d := range p.Tokens.Directives {
		if vendor := survey.IncludeVendor(p.Tokens, d); vendor != 0 && p.Included[d.Start] == nil && counts(d.Start) {
			e[vendor] = append(e[vendor], d.Start)
		}
	}
	for _, marks := range e {
		slices.Sort(marks)
	}
	return &e
}
