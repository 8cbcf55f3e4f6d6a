package rules

import (
	"cmp"
	"slices"
	"sort"

	"github.com/kernport/kernport/grammar/ast"
)

// spans is a sorted list of spans that do not overlap.
type spans []ast.Span

func (s spans) at(pos ast.Pos) (ast.Span, bool) {
	if len(s) == 0 {
		return ast.Span{}, false
	}
	if i := sort.Search(len(s), func(i int) bool { return s[i].End > pos }); i < len(s) && s[i].Start <= pos {
		return s[i], true
	}
	return ast.Span{}, false
}

func (s spans) has(pos ast.Pos) bool {
	_, found := s.at(pos)
	return found
}

// merged sorts any spans, and joins those that overlap.
func merged(list []ast.Span) spans {
	slices.SortFunc(list, func(a, b ast.Span) int { return cmp.Compare(a.Start, b.Start) })
	var s spans
	for _, span := range list {
		if last := len(s) - 1; last >= 0 && span.Start <= s[last].End {
			s[last].End = max(s[last].End, span.End)
		} else {
			s = append(s, span)
		}
	}
	return s
}

func within(inner, outer ast.Span) bool { return outer.Start <= inner.Start && inner.End <= outer.End }

// holds reports whether a span is wholly inside one of them.
func (s spans) holds(inner ast.Span) bool {
	outer, found := s.at(inner.Start)
	return found && within(inner, outer)
}

// with adds a span, unless it starts inside one.
func (s spans) with(span ast.Span) spans {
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
