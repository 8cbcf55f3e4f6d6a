package review

import (
	"cmp"
	"io/fs"
	"slices"
	"sort"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/diff"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/project/migrate"
)

// A file is a change, laid out in rows.
type file struct {
	migrate.Change
	old, updated version
	// semantic tells for each edit whether it needs thought.
	semantic []bool
	rows     []row
}

// A row is a line of each version, side by side.
type row struct {
	diff.Pair
	// plain is set if the row is changed by plain renames alone.
	plain bool
	// edits and diagnostics hold indices into the change's lists.
	edits, diagnostics []int
}

// A version is one side's text.
type version struct {
	lines []string
	// starts holds the offset of each line.
	starts []int
	// rows holds the index of each line's row.
	rows []int
}

func newVersion(text []byte) version {
	v := version{lines: diff.Lines(text)}
	v.starts, v.rows = make([]int, len(v.lines)), make([]int, len(v.lines))
	for i := 1; i < len(v.lines); i++ {
		v.starts[i] = v.starts[i-1] + len(v.lines[i-1])
	}
	return v
}

// line returns the text of a line with its end, or "" for line 0.
func (v version) line(number int) string {
	if number == 0 {
		return ""
	}
	return v.lines[number-1]
}

// lineAt returns the number of the line that holds an offset, or 0 if there are no lines.
func (v version) lineAt(offset ast.Pos) int { return sort.SearchInts(v.starts, int(offset)+1) }

// rowsOf returns the rows of the lines that a span has bytes in.
func (v version) rowsOf(span ast.Span) []int {
	if span.Start >= span.End || len(v.lines) == 0 {
		return nil
	}
	return v.rows[v.lineAt(span.Start)-1 : v.lineAt(span.End-1)]
}

func layOut(c migrate.Change) *file {
	c.Before, c.After = charset.Text(c.Before), charset.Text(c.After)
	f := &file{Change: c, old: newVersion(c.Before), updated: newVersion(c.After)}
	pairs := diff.Align(f.old.lines, f.updated.lines)
	f.rows = make([]row, len(pairs))
	for i, pair := range pairs {
		f.rows[i].Pair = pair
		if pair.Old != 0 {
			f.old.rows[pair.Old-1] = i
		}
		if pair.New != 0 {
			f.updated.rows[pair.New-1] = i
		}
	}
	if len(c.Edits) == 0 && c.OldPath != "" {
		f.Edits = f.lineEdits()
	}
	f.semantic = classify(f.Change)
	for i, e := range f.Edits {
		for _, at := range slices.Concat(f.old.rowsOf(e.Before), f.updated.rowsOf(e.After)) {
			if r := &f.rows[at]; r.Changed && (r.edits == nil || r.edits[len(r.edits)-1] != i) {
				r.edits = append(r.edits, i)
			}
		}
	}
	for i, d := range c.Diagnostics {
		if line := f.old.lineAt(ast.Pos(d.Offset)); line > 0 {
			r := &f.rows[f.old.rows[line-1]]
			r.diagnostics = append(r.diagnostics, i)
		}
	}
	for i := range f.rows {
		f.rows[i].plain = f.isPlain(f.rows[i])
	}
	return f
}

// lineEdits makes an edit of each changed line, for the files that no rule of the translator changes.
func (f *file) lineEdits() (edits []migrate.Edit) {
	rule := "build-file"
	if f.Mode&fs.ModeSymlink != 0 {
		rule = "link-target"
	} else if isSupport(f.Change) {
		return nil
	}
	var before, after ast.Span
	for _, r := range f.rows {
		before = ast.Span{Start: before.End, End: before.End + ast.Pos(len(f.old.line(r.Old)))}
		after = ast.Span{Start: after.End, End: after.End + ast.Pos(len(f.updated.line(r.New)))}
		if r.Changed {
			edits = append(edits, migrate.Edit{Rule: rule, Before: before, After: after})
		}
	}
	return edits
}

// isPlain errs towards showing: a change that no edit accounts for needs thought, unless it is a blank line.
func (f *file) isPlain(r row) bool {
	if r.edits == nil {
		return r.Changed && strings.TrimSpace(f.old.line(r.Old)+f.updated.line(r.New)) == ""
	}
	return r.diagnostics == nil && !slices.ContainsFunc(r.edits, func(i int) bool { return f.semantic[i] })
}

func versions(c migrate.Change) diff.File {
	return diff.File{OldPath: c.OldPath, NewPath: c.NewPath, Mode: c.Mode, Before: c.Before, After: c.After}
}

// A hunk is a run of rows to show, and the lines that they cover.
type hunk struct {
	diff.Change
	rows []row
}

// hunks groups the rows that are wanted with the rows around them.
func (f *file) hunks(want func(row) bool) (hunks []hunk) {
	var runs []diff.Range
	for i, r := range f.rows {
		if !want(r) {
			continue
		}
		if last := len(runs) - 1; last < 0 || i-diff.Context > runs[last].End {
			runs = append(runs, diff.Range{Start: max(i-diff.Context, 0)})
		}
		runs[len(runs)-1].End = min(i+1+diff.Context, len(f.rows))
	}
	var at, line, newLine int
	advance := func(to int) {
		for ; at < to; at++ {
			line, newLine = cmp.Or(f.rows[at].Old, line), cmp.Or(f.rows[at].New, newLine)
		}
	}
	for _, run := range runs {
		advance(run.Start)
		h := hunk{diff.Change{From: line, NewFrom: newLine}, f.rows[run.Start:run.End]}
		advance(run.End)
		h.To, h.NewTo = line, newLine
		hunks = append(hunks, h)
	}
	return hunks
}

// words returns the changed words of a row that has a line on each side.
func (f *file) words(r row) (removed, added []diff.Range) {
	if !r.Changed || r.Old == 0 || r.New == 0 {
		return nil, nil
	}
	return diff.Words(withoutEnd(f.old.line(r.Old)), withoutEnd(f.updated.line(r.New)))
}

func withoutEnd(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}
