package hipify

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/translate"
)

var plainName = lazy.Regexp(`^[<"]?([A-Za-z_][\w./:]*)[>"]?$`)

// countRenames counts the edits that turn one name or header into another.
func countRenames(source []byte, file translate.File) map[string]int {
	counts := map[string]int{}
	for _, e := range file.Edits() {
		before, after := plainName().FindSubmatch(source[e.Before.Start:e.Before.End]), plainName().FindSubmatch(file.Text[e.After.Start:e.After.End])
		if before != nil && after != nil {
			counts[string(before[1])+" => "+string(after[1])]++
		}
	}
	return counts
}

type statistics struct {
	lines, warnings int
	renames         map[string]int
}

// add prints a file's figures, and adds them to the total.
func (s *statistics) add(j *job, warnings int, out io.Writer) {
	source := charset.Text(j.source)
	file := statistics{bytes.Count(source, []byte("\n")), warnings, j.renames}
	if len(source) > 0 && !bytes.HasSuffix(source, []byte("\n")) {
		file.lines++
	}
	if len(file.renames) > 0 || warnings > 0 {
		file.print(j.input, out)
	}
	if s.renames == nil {
		s.renames = map[string]int{}
	}
	s.lines, s.warnings = s.lines+file.lines, s.warnings+warnings
	for rename, count := range file.renames {
		s.renames[rename] += count
	}
}

// print uses hipify-perl's labels, since scripts search for them.
func (s *statistics) print(name string, out io.Writer) {
	total, rows := 0, ""
	for _, rename := range slices.Sorted(maps.Keys(s.renames)) {
		total, rows = total+s.renames[rename], rows+fmt.Sprintf("  %s: %d\n", rename, s.renames[rename])
	}
	_, _ = fmt.Fprintf(out, "\n[HIPIFY] info: file '%s' statistics:\n  CONVERTED refs count: %d\n  TOTAL lines of code: %d\n  WARNINGS: %d\n"+
		"[HIPIFY] info: CONVERTED refs by names:\n%s", name, total, s.lines, s.warnings, rows)
}
