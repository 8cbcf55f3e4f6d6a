package spans

import (
	"cmp"
	"slices"
	"sort"

	"github.com/kernport/kernport/grammar/ast"
)

// Between returns the span from one offset to another.
func Between(start, end ast.Pos) ast.Span { return ast.Span{Start: start, End: end} }

// Set is a sorted list of spans that do not overlap.
type Set []ast.Span

// At returns the span that holds a place.
func (s Set) At(pos ast.Pos) (ast.Span, bool) {
	if len(s) == 0 {
		return ast.Span{}, false
	}
	if i := sort.Search(len(s), func(i int) bool { return s[i].End > pos }); i < len(s) && s[i].Start <= pos {
		return s[i], true
	}
	return ast.Span{}, false
}

// Has reports whether some span holds a place.
func (s Set) Has(pos ast.Pos) bool {
	_, found := s.At(pos)
	return found
}

// Merge sorts any spans, and joins those that overlap.
func Merge(list []ast.Span) Set {
	slices.SortFunc(list, func(a, b ast.Span) int { return cmp.Compare(a.Start, b.Start) })
	var s Set
	for _, span := range list {
		if last := len(s) - 1; last >= 0 && span.Start <= s[last].End {
			s[last].End = max(s[last].End, span.End)
		} else {
			s = append(s, span)
		}
	}
	return s
}

// Within reports whether one span is wholly inside another.
func Within(inner, outer ast.Span) bool { return outer.Start <= inner.Start && inner.End <= outer.End }

// Holds reports whether a span is wholly inside one of them.
func (s Set) Holds(inner ast.Span) bool {
	outer, found := s.At(inner.Start)
	return found && Within(inner, outer)
}

// With adds a span, unless it starts inside one.
func (s Set) With(span ast.Span) Set {
	first := sort.Search(len(s), func(i int) bool { return s[i].End > span.Start })
	if first < len(s) && s[first].Start <= span.Start {
		return s
	}
	limit := first
	for ; limit < len(s) && s[limit].Start < span.End; limit++ {
		span.End = max(span.End, s[limit].End)
	}
	return slices.Replace(s, first, limit, span)
}

// Intersect returns the text that is in both sets.
func Intersect(a, b Set) (both Set) {
	for len(a) > 0 && len(b) > 0 {
		if shared := Between(max(a[0].Start, b[0].Start), min(a[0].End, b[0].End)); shared.Start < shared.End {
			both = append(both, shared)
		}
		if a[0].End < b[0].End {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return both
}
