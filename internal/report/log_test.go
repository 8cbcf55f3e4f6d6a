package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/report"
)

func TestDiagnosticsAreInOrderAndSaidOnce(t *testing.T) {
	log := report.NewLog("a.cu", "ab\r\ncd\ref\ngh")
	for _, pos := range []ast.Pos{11, 5, 7} {
		log.Warning(report.Differs, ast.Span{Start: pos}, "once")
	}
	for _, pos := range []ast.Pos{12, 7, 7} {
		log.Error(report.InlinePTX, ast.Span{Start: pos}, "each")
	}
	var got []string
	for _, d := range log.Diagnostics() {
		got = append(got, fmt.Sprint(d.Position, " ", d.Message, " ", d.Source))
	}
	if want := []string{"a.cu:2:2 once cd", "a.cu:3:1 each ef", "a.cu:4:3 each gh"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALongLineIsQuotedInPart(t *testing.T) {
	log := report.NewLog("a.cu", strings.Repeat("a", 5000)+"X"+strings.Repeat("b", 5000))
	log.Warning(report.Differs, ast.Span{Start: 5000, End: 5001}, "")
	if d := log.Diagnostics()[0]; len(d.Source) > 400 || d.Source[d.Column-d.SourceColumn] != 'X' {
		t.Errorf("got %+v", d)
	}
}

func TestUnreadable(t *testing.T) {
	for source, want := range map[string]bool{"": false, "caf\xe9": false, "\xef\xbb\xbfint": false, "a\x00": true, "\xff\xfea": true} {
		if got := report.Unreadable("a.cu", []byte(source)); (got != nil) != want {
			t.Errorf("%q: got %v", source, got)
		}
	}
}
