package buildfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
)

const byteOrderMark = "\ufeff"

type span struct{ start, end int }

func (s span) holds(inner span) bool { return s.start <= inner.start && inner.end <= s.end }

type change struct {
	span
	text string
}

// A file is a build file with the edits and warnings that it has been given.
// Of edits that overlap, the one that starts first, or else the longer, wins.
type file struct {
	path, text string
	form       charset.Form
	log        *report.Log
	changes    []change
	removals   []span
	// lineFeeds holds the offset of each, and then the text's length.
	lineFeeds []int
}

func newFile(path string, text []byte) *file {
	f := &file{path: path, text: string(text)}
	f.log = report.NewLog(path, f.text)
	return f
}

func (f *file) at(s span) string { return f.text[s.start:s.end] }

// first is where the text starts, after a byte order mark.
func (f *file) first() int { return len(f.text) - len(strings.TrimPrefix(f.text, byteOrderMark)) }

func (f *file) replace(s span, text string) {
	if f.at(s) != text {
		f.changes = append(f.changes, change{s, text})
	}
}

func (f *file) insert(at int, text string) { f.replace(span{at, at}, text) }

// remove takes out a word or command with the space that it leaves.
func (f *file) remove(s span) { f.removals = append(f.removals, s) }

func (f *file) warn(kind *report.Kind, s span, format string, args ...any) {
	f.log.Warning(kind, ast.Span{Start: ast.Pos(s.start), End: ast.Pos(s.end)}, fmt.Sprintf(format, args...))
}

// unported reports what breaks the port's build.
func (f *file) unported(s span, format string, args ...any) {
	f.log.Error(report.BuildManual, ast.Span{Start: ast.Pos(s.start), End: ast.Pos(s.end)}, fmt.Sprintf(format, args...))
}

// manual reports what needs a look, though the port may build.
func (f *file) manual(s span, format string, args ...any) {
	f.warn(report.BuildManual, s, format, args...)
}

// advise replaces the advice of the diagnostic just made.
func (f *file) advise(advice string) { f.log.Entries[len(f.log.Entries)-1].Advice = advice }

// matches returns the groups of each match within a span. A group that took no part is empty.
func (f *file) matches(s span, pattern lazy.Pattern) (all [][]span) {
	for _, m := range pattern().FindAllStringSubmatchIndex(f.at(s), -1) {
		var groups []span
		for i := 0; i < len(m); i += 2 {
			groups = append(groups, span{s.start + max(m[i], 0), s.start + max(m[i+1], 0)})
		}
		all = append(all, groups)
	}
	return all
}

// inFileNames holds what a program's or library's name may have beyond an identifier's bytes.
const inFileNames = ".+-"

// runs returns the runs of letters, digits, underscores and some further bytes within a span.
func (f *file) runs(s span, further string) (all []span) {
	start := s.start
	for at := s.start; at <= s.end; at++ {
		if at < s.end {
			if c := f.text[at]; 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || strings.IndexByte(further, c) >= 0 {
				continue
			}
		}
		if start < at {
			all = append(all, span{start, at})
		}
		start = at + 1
	}
	return all
}

// line returns the line that holds an offset, up to its line feed.
func (f *file) line(at int) span {
	if f.lineFeeds == nil {
		for i, c := range []byte(f.text) {
			if c == '\n' {
				f.lineFeeds = append(f.lineFeeds, i)
			}
		}
		f.lineFeeds = append(f.lineFeeds, len(f.text))
	}
	i, _ := slices.BinarySearch(f.lineFeeds, at)
	if i == 0 {
		return span{0, f.lineFeeds[0]}
	}
	return span{f.lineFeeds[i-1] + 1, f.lineFeeds[i]}
}

func (f *file) lineStart(at int) int { return max(f.line(at).start, min(at, f.first())) }

// lineEnd is where the line's break starts.
func (f *file) lineEnd(at int) int {
	return at + len(strings.TrimSuffix(f.text[at:f.line(at).end], "\r"))
}

func (f *file) nextLine(at int) int { return min(f.line(at).end+1, len(f.text)) }

const blanks = " \t"

func isBlank(text string) bool { return strings.TrimLeft(text, blanks) == "" }

// widen adds to a removal the blanks, list separator or line that it would leave behind.
func (f *file) widen(s span) span {
	start := f.lineStart(s.start)
	left, right := f.text[start:s.start], f.text[s.end:f.lineEnd(s.end)]
	above := strings.TrimRight(f.text[:start], "\r\n")
	switch {
	case isBlank(left) && isBlank(right) && strings.HasSuffix(above, `\`) && start-len(above) <= len("\r\n"):
		return span{len(strings.TrimRight(above[:len(above)-1], blanks)), s.end + len(right)}
	case isBlank(left) && (isBlank(right) || strings.Trim(right, blanks) == `\`):
		return span{start, f.nextLine(s.end)}
	case !isBlank(left) && strings.TrimRight(left, blanks) != left:
		return span{start + len(strings.TrimRight(left, blanks)), s.end}
	case strings.HasSuffix(left, ";"):
		return span{s.start - 1, s.end}
	}
	return span{s.start, s.end + len(right) - len(strings.TrimLeft(right, blanks+";"))}
}

// partsWords matches what may stand between two words of one list.
var partsWords = lazy.Regexp(`^(?:[ \t;]|\\\r?\n)*$`)

func (f *file) result() Result {
	slices.SortFunc(f.removals, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for i := 0; i < len(f.removals); {
		run := f.removals[i]
		for i++; i < len(f.removals) && partsWords().MatchString(f.text[run.end:max(run.end, f.removals[i].start)]); i++ {
			run.end = max(run.end, f.removals[i].end)
		}
		f.changes = append(f.changes, change{span: f.widen(run)})
	}
	slices.SortStableFunc(f.changes, func(a, b change) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(min(a.end-a.start, 1), min(b.end-b.start, 1)), cmp.Compare(b.end, a.end))
	})
	lineBreak := cmp.Or(f.text[f.lineEnd(0):f.nextLine(0)], "\n")
	// Changes that touch become one edit, and a removal takes in what it overlaps.
	var edits []edit.Edit
	for _, c := range f.changes {
		start, end := ast.Pos(c.start), ast.Pos(c.end)
		if len(edits) == 0 || start > edits[len(edits)-1].End {
			edits = append(edits, edit.Replace(ast.Span{Start: start, End: end}, c.text))
		} else if last := &edits[len(edits)-1]; start == last.End || c.text == "" {
			last.End, last.Pieces = max(last.End, end), append(last.Pieces, edit.Text(c.text))
		}
	}
	text, _, _ := edit.Apply(f.text, edits, lineBreak) // none of them overlap
	return Result{Text: f.form.Encode(text), Diagnostics: f.log.Diagnostics()}
}
