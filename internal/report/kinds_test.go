package report_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/report"
)

var update = flag.Bool("update", false, "rewrite the table of docs/diagnostics.md")

func TestEveryKindIsDocumented(t *testing.T) {
	const path, heading = "../../docs/diagnostics.md", "| name | meaning | what to do |\n|---|---|---|\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	seen := map[string]bool{}
	for _, kind := range report.Kinds {
		if kind.Summary == "" || kind.Detail == "" || kind.Advice == "" || seen[kind.Name] {
			t.Errorf("%s is there twice, or lacks a summary, detail or advice", kind.Name)
		}
		seen[kind.Name] = true
		rows = append(rows, fmt.Sprintf("| `%s` | %s | %s |\n", kind.Name, markdown.Replace(kind.Summary), markdown.Replace(kind.Advice)))
	}
	slices.Sort(rows)
	prose, _, _ := strings.Cut(string(page), heading)
	if want := prose + heading + strings.Join(rows, ""); *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if string(page) != want {
		t.Error("docs/diagnostics.md does not list the kinds as they are; -update rewrites its table")
	}
}

var markdown = strings.NewReplacer("|", `\|`, "__", `\_\_`, "<", `\<`)
