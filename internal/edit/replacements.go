package edit

import (
	"cmp"
	"slices"
	"sort"

	"github.com/kernport/kernport/grammar/ast"
)

// A Replacement pairs a run of the source with the run of the output that stands for it.
type Replacement struct {
	Rule          string
	Before, After ast.Span
}

// Replacements flattens what Apply did into runs that are in order on both sides.
// Text that was moved counts as removed in one place and new in another.
func Replacements(edits []Edit, m Map, sourceSize, outputSize int) (list []Replacement) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	var edited []Edit // the edits' spans, joined where they touch
	for _, e := range edits {
		if last := len(edited) - 1; last >= 0 && e.Start <= edited[last].End {
			edited[last].End = max(edited[last].End, e.End)
		} else {
			edited = append(edited, e)
		}
	}
	var open Replacement
	around := func(list []Edit) Edit {
		i := sort.Search(len(list), func(i int) bool { return list[i].Start > open.Before.Start })
		if i == 0 {
			return Edit{}
		}
		return list[i-1]
	}
	// Text outside edits is always copied in order, so a jump over any is a move.
	follows := func(pos ast.Pos) bool {
		return pos == open.Before.Start || pos > open.Before.Start && pos <= around(edited).End
	}
	closeAt := func(source, output, copied ast.Pos) {
		open.Before.End, open.After.End = source, output
		if source > open.Before.Start || output > open.After.Start {
			if nearest := around(edits); nearest.End > open.Before.Start {
				open.Rule = cmp.Or(open.Rule, nearest.Rule)
			}
			open.Rule = cmp.Or(open.Rule, around(edited).Rule)
			list = append(list, open)
		}
		open = Replacement{Before: ast.Span{Start: source + copied}, After: ast.Span{Start: output + copied}}
	}
	for _, s := range m {
		switch {
		case s.Rule == "" && follows(s.Source.Start):
			closeAt(s.Source.Start, ast.Pos(s.Output), s.Source.End-s.Source.Start)
		case s.Rule != "" && s.Rule != open.Rule && follows(s.Source.Start):
			closeAt(s.Source.Start, ast.Pos(s.Output), 0)
		}
		open.Rule = cmp.Or(open.Rule, s.Rule)
	}
	closeAt(ast.Pos(sourceSize), ast.Pos(outputSize), 0)
	return list
}
