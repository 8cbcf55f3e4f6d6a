package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/translation"
)

// translateWord returns what a name becomes for a release that needs no shims, and whether that is an error.
func translateWord(t *testing.T, name string, from, to ast.Dialect) (spelling string, failed bool) {
	const before = "auto x = "
	u := unit.NewLoader(unit.Search{}).Load("word.h", before+name+";")
	output := Apply(u, translation.Settings{From: from, To: to, Oldest: 699, SupportPath: support.Folder})
	text, _, err := edit.Apply(u.Tokens.Source, output.Edits, "\n")
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	_, spelling, _ = strings.Cut(strings.TrimSuffix(string(text), ";"), before)
	return spelling, slices.ContainsFunc(u.Log.Entries, func(e report.Entry) bool {
		// A function whose arguments differ may be refused here too, since it is not called.
		return e.Kind == report.NoEquivalent && strings.HasSuffix(e.Message, " equivalent")
	})
}

func TestEveryNameTranslatesBothWays(t *testing.T) {
	for row := range names.All() {
		if support.Shims(row.CUDA) != nil || support.Shims(row.HIP) != nil {
			continue
		}
		if forward, _ := names.FromCUDA(row.CUDA); forward == row {
			want := row.HIP
			if operation, isBlock := strings.CutSuffix(row.CUDA, "_block"); isBlock && strings.HasPrefix(operation, "atomic") {
				want = operation
			}
			if got, failed := translateWord(t, row.CUDA, ast.CUDA, ast.HIP); failed != (want == "") || !failed && got != want {
				t.Errorf("%s becomes %s, failed = %v; want %q", row.CUDA, got, failed, want)
			}
		}
		if back := names.FromHIP(row.HIP); back != nil && back[0] == row {
			got, failed := translateWord(t, row.HIP, ast.HIP, ast.CUDA)
			if failed != (row.CUDA == "") || !failed && !slices.ContainsFunc(back, func(n names.Name) bool { return n.CUDA == got }) {
				t.Errorf("%s becomes %s, failed = %v; want %q", row.HIP, got, failed, row.CUDA)
			}
		}
	}
}

func TestEveryTopicAndNameIsExplained(t *testing.T) {
	known := []string{""}
	for _, topic := range List() {
		if known = append(known, topic.Name); topic.Summary == "" {
			t.Errorf("%s has no summary", topic.Name)
		}
	}
	for row := range names.All() {
		if known = append(known, row.CUDA); names.FromHIP(row.HIP) != nil {
			known = append(known, row.HIP)
		}
	}
	for _, name := range known {
		if (Explain(name) == nil) != (name == "") {
			t.Errorf("%q is explained as %q", name, Explain(name))
		}
	}
}

// An inlined header is known again by its guard.
func TestSupportHeadersHaveTheirGuards(t *testing.T) {
	for _, header := range support.Names() {
		_, rest, _ := strings.Cut(support.Text(header), "\n#ifndef ")
		if guard, _, _ := strings.Cut(rest, "\n"); support.Guarded(guard) != header {
			t.Errorf("%s has the guard %q", header, guard)
		}
	}
}
