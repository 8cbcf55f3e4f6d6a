package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/names"
)

// From this release on, hipBLAS's plain names are what its _v2 names were.
const plainBLASSince release.Version = 700

// forRelease adapts a row to the oldest release that the user builds with.
func (p *pass) forRelease(row names.Name) names.Name {
	if p.To == ast.HIP && p.Oldest >= plainBLASSince && row.Library == "blas" && strings.Contains(row.HIP, "_v2") {
		row.HIP, row.Caveat = strings.Replace(row.HIP, "_v2", "", 1), ""
	}
	return row
}

func (p *pass) checkRelease(row names.Name, at ast.Span) {
	since := row.SinceHIP
	if p.To == ast.CUDA {
		since = row.SinceCUDA
	}
	if since > p.Oldest {
		p.warn(report.NeedsRelease, at, "`%s` needs %s %s or later", p.counterpart(row), p.To, since)
		p.advise(at, "build with such a release, and say so with --"+strings.ToLower(p.To.String())+"-version "+since.String())
	}
	if p.To != ast.CUDA || row.RemovedCUDA == 0 {
		return
	}
	if p.Oldest >= row.RemovedCUDA {
		p.fail(report.NoEquivalent, at, "`%s` was removed in CUDA %s", row.CUDA, row.RemovedCUDA)
	} else if !p.Chosen {
		p.warn(report.NeedsRelease, at, "`%s` was removed in CUDA %s", row.CUDA, row.RemovedCUDA)
	}
}

// joinReleaseWarnings makes one warning of all the names that need the same release.
func (p *pass) joinReleaseWarnings() {
	entries := p.Log.Entries
	slices.SortStableFunc(entries, func(a, b report.Entry) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	needing := map[string][]string{}
	for _, e := range entries {
		if name, since, ok := strings.Cut(e.Message, " needs "); ok && e.Kind == report.NeedsRelease && !slices.Contains(needing[since], name) {
			needing[since] = append(needing[since], name)
		}
	}
	for i, e := range entries {
		_, since, _ := strings.Cut(e.Message, " needs ")
		if list := needing[since]; e.Kind == report.NeedsRelease && len(list) > 1 {
			entries[i].Message = strings.Join(list[:len(list)-1], ", ") + " and " + list[len(list)-1] + " need " + since
		}
	}
}
