package report

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/charset"
)

// MaxFileSize is the largest source that is read.
const MaxFileSize = 128 << 20

// An Entry is a diagnostic before its line is worked out.
type Entry struct {
	Kind     *Kind
	Severity diag.Severity
	Span     ast.Span
	Message  string
	// Advice replaces the kind's own.
	Advice string
	// Final marks an error that no other way of translating would avoid.
	Final bool
}

// A Log holds the diagnostics of one file.
type Log struct {
	path, source string
	Entries      []Entry
	lineStarts   []int
}

// NewLog returns an empty log for a file.
func NewLog(path, source string) *Log { return &Log{path: path, source: source} }

// Error records that the output will not build, or computes something else.
func (l *Log) Error(kind *Kind, span ast.Span, message string) {
	l.Entries = append(l.Entries, Entry{Kind: kind, Severity: diag.Error, Span: span, Message: message})
}

// Warning records that the output needs a look.
func (l *Log) Warning(kind *Kind, span ast.Span, message string) {
	l.Entries = append(l.Entries, Entry{Kind: kind, Severity: diag.Warning, Span: span, Message: message})
}

// HasError reports whether an error of a kind is recorded.
func (l *Log) HasError(kind *Kind) bool {
	return slices.ContainsFunc(l.Entries, func(e Entry) bool { return e.Kind == kind && e.Severity == diag.Error })
}

// Diagnostics returns the entries in source order. A thing is said once, at its
// first place, except for kinds where each place needs its own work.
func (l *Log) Diagnostics() []diag.Diagnostic { return l.Listed(false) }

// Listed is Diagnostics, with the later places too if they are asked for.
func (l *Log) Listed(withRepeats bool) []diag.Diagnostic {
	slices.SortStableFunc(l.Entries, func(a, b Entry) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	type key struct {
		kind    *Kind
		message string
		start   ast.Pos
	}
	var all []diag.Diagnostic
	said, repeated := map[key]bool{}, map[key]bool{}
	for _, e := range l.Entries {
		k := key{kind: e.Kind, message: e.Message}
		if e.Kind.EveryPlace {
			k.start = e.Span.Start
		}
		here := key{e.Kind, e.Message, e.Span.Start}
		if !said[k] || withRepeats && !repeated[here] {
			all = append(all, l.place(e))
			all[len(all)-1].Repeat = said[k]
		}
		said[k], repeated[here] = true, true
	}
	return all
}

// Line returns the number of the line that holds pos, from 1.
func (l *Log) Line(pos ast.Pos) int {
	if l.lineStarts == nil {
		l.lineStarts = []int{0}
		for i := range len(l.source) {
			if c := l.source[i]; c == '\n' || c == '\r' && (i+1 == len(l.source) || l.source[i+1] != '\n') {
				l.lineStarts = append(l.lineStarts, i+1)
			}
		}
	}
	return sort.SearchInts(l.lineStarts, int(pos)+1)
}

func (l *Log) place(e Entry) diag.Diagnostic {
	const context = 160
	offset, line := int(e.Span.Start), l.Line(e.Span.Start)
	lineStart := l.lineStarts[line-1]
	start, end := max(lineStart, offset-context), offset
	for end < min(len(l.source), offset+context) && l.source[end] != '\n' && l.source[end] != '\r' {
		end++
	}
	return diag.Diagnostic{
		Position:     diag.Position{File: l.path, Line: line, Column: offset - lineStart + 1, Offset: offset},
		Length:       int(e.Span.End - e.Span.Start),
		Severity:     e.Severity,
		Name:         e.Kind.Name,
		Message:      e.Message,
		Advice:       cmp.Or(e.Advice, e.Kind.Advice),
		Source:       l.source[start:end],
		SourceColumn: start - lineStart + 1,
	}
}

// Unreadable returns the error for a file that is not source text after charset.Decode, or nil.
func Unreadable(path string, source []byte) []diag.Diagnostic {
	log := NewLog(path, "")
	if len(source) > MaxFileSize {
		log.Error(Limit, ast.Span{}, fmt.Sprintf("the file is larger than the limit of %d MiB", MaxFileSize>>20))
	} else if err := charset.Check(source); err != nil {
		log.Error(NotText, ast.Span{}, err.Error())
	}
	return log.Diagnostics()
}
