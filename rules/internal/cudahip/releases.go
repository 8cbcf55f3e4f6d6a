package cudahip

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
)

func (p *state) checkRelease(row names.Name, at ast.Span) {
	p.NeedRelease(p.Counterpart(row), p.Since(row.SinceHIP, row.SinceCUDA), at)
	if p.To != ast.CUDA || row.RemovedCUDA == 0 {
		return
	}
	if p.Oldest >= row.RemovedCUDA {
		p.Fail(report.NoEquivalent, at, "`%s` was removed in CUDA %s", row.CUDA, row.RemovedCUDA)
	} else if !p.Chosen {
		p.Warn(report.NeedsRelease, at, "`%s` was removed in CUDA %s", row.CUDA, row.RemovedCUDA)
	}
}

// joinReleaseWarnings makes one warning of all the names that need the same release, or that share a caveat.
func (p *state) joinReleaseWarnings() {
	const longestList = 4
	entries := p.Log.Entries
	slices.SortStableFunc(entries, func(a, b report.Entry) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	split := func(e report.Entry) (name, rest string, ok bool) {
		if e.Kind == report.Differs && strings.HasPrefix(e.Message, "`") {
			name, rest, ok = strings.Cut(e.Message, "`: ")
			return name + "`", ": " + rest, ok
		}
		name, rest, ok = strings.Cut(e.Message, " needs ")
		return name, " need " + rest, ok && e.Kind == report.NeedsRelease
	}
	sharing := map[string][]string{}
	for _, e := range entries {
		if name, rest, ok := split(e); ok && !slices.Contains(sharing[rest], name) {
			sharing[rest] = append(sharing[rest], name)
		}
	}
	for i, e := range entries {
		_, rest, ok := split(e)
		list := sharing[rest]
		if len(list) > longestList {
			list = append(list[:longestList-1:longestList-1], fmt.Sprint(len(list)-longestList+1, " more"))
		}
		if last := len(list) - 1; ok && last > 0 {
			entries[i].Message = strings.Join(list[:last], ", ") + " and " + list[last] + rest
		}
	}
}
