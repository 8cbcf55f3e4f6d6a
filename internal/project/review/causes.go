package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
)

// A cause gathers the diagnostics of one report.Cause.
type cause struct {
	first  diag.Diagnostic
	places int
	// files holds the first place in each file.
	files []diag.Diagnostic
	seen  map[string]bool
	// others holds what the later messages quote first, where that differs.
	others []string
}

var quotedCode = lazy.Regexp("`[^`]*`")

// blocking is the rank of an error, above that of any warning.
const blocking = report.MayGoWrong - 1

var headings = map[report.Risk]string{
	blocking:           "Errors: the port does not build, or computes something else",
	report.MayGoWrong:  "Warnings: it builds, but MAY FAIL OR COMPUTE SOMETHING ELSE when it runs",
	report.MayNotBuild: "Warnings: a build or a script may fail",
	report.ToCheck:     "Warnings: differences to check",
	report.SpeedOnly:   "Warnings: speed only",
}

// Causes sums up diagnostics by cause. The worst risk comes first, and within a risk what touches the most files.
func Causes(diagnostics []diag.Diagnostic) string {
	var causes []*cause
	byKey := map[report.Cause]*cause{}
	for _, d := range diagnostics {
		key := report.CauseOf(d)
		if byKey[key] == nil {
			byKey[key] = &cause{first: d, seen: map[string]bool{}}
			causes = append(causes, byKey[key])
		}
		byKey[key].add(d)
	}
	slices.SortStableFunc(causes, func(a, b *cause) int {
		return cmp.Or(cmp.Compare(a.risk(), b.risk()), len(b.files)-len(a.files), b.places-a.places)
	})
	var text strings.Builder
	fmt.Fprintf(&text, "\nLeft by hand, %s:\n", Counted(len(causes), "cause"))
	for i, c := range causes {
		if i == 0 || c.risk() != causes[i-1].risk() {
			text.WriteString("\n" + headings[c.risk()] + "\n")
		}
		c.write(&text, i+1)
	}
	if len(causes) < len(diagnostics) {
		text.WriteString("\n--report and --format json list every place.\n")
	}
	return text.String()
}

func (c *cause) risk() report.Risk {
	if c.first.Severity == diag.Error {
		return blocking
	}
	return report.Named(c.first.Name).Risk
}

func (c *cause) add(d diag.Diagnostic) {
	if c.places++; !c.seen[d.File] {
		c.files, c.seen[d.File] = append(c.files, d), true
	}
	if code := quotedCode().FindString(d.Message); !strings.Contains(c.first.Message, code) && !slices.Contains(c.others, code) {
		c.others = append(c.others, code)
	}
}

func (c *cause) write(text *strings.Builder, rank int) {
	d := c.first
	places := make([]string, len(c.files))
	for i, first := range c.files {
		places[i] = fmt.Sprintf("%s:%d", first.File, first.Line)
	}
	lines := []string{fmt.Sprintf("%3d. %s in %s, first at %s (%s %s)", rank, Counted(c.places, "place"), Counted(len(c.files), "file"), places[0], d.Name, d.Severity), d.Message}
	if c.others != nil {
		lines = append(lines, "likewise "+firstFew(c.others))
	}
	if len(places) > 1 {
		lines = append(lines, "also at "+firstFew(places[1:]))
	}
	if d.Advice != "" {
		lines = append(lines, "= "+d.Advice)
	}
	for i, line := range lines {
		text.WriteString(strings.Repeat("     ", min(i, 1)) + Visible(line) + "\n")
	}
}

func firstFew(items []string) string {
	const mostNamed = 4
	if rest := len(items) - mostNamed; rest > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:mostNamed], ", "), rest)
	}
	return strings.Join(items, ", ")
}
