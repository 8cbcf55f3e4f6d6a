package review

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
)

// listingVersion rises only if a field goes away or changes its meaning.
const listingVersion = 1

// A listing is the report in JSON.
type listing struct{ files []listedFile }

type listedFile struct {
	OldPath     string            `json:"oldPath"`
	NewPath     string            `json:"newPath"`
	Edits       []listedEdit      `json:"edits"`
	Diagnostics []diag.Diagnostic `json:"diagnostics"`
}

type listedEdit struct {
	Rule     string  `json:"rule"`
	Semantic bool    `json:"semantic"`
	Before   excerpt `json:"before"`
	After    excerpt `json:"after"`
}

// An excerpt counts as a diagnostic's position does.
type excerpt struct {
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Offset int    `json:"offset"`
	Length int    `json:"length"`
	Text   string `json:"text"`
}

func (l *listing) add(f *file, _ tally) {
	listed := listedFile{f.OldPath, f.NewPath, make([]listedEdit, len(f.Edits)), append([]diag.Diagnostic{}, f.Diagnostics...)}
	for i, e := range f.Edits {
		listed.Edits[i] = listedEdit{e.Rule, f.semantic[i], f.old.excerpt(f.Before, e.Before), f.updated.excerpt(f.After, e.After)}
	}
	l.files = append(l.files, listed)
}

func (v version) excerpt(text []byte, span ast.Span) excerpt {
	e := excerpt{Line: 1, Column: 1, Offset: int(span.Start), Length: int(span.End - span.Start), Text: decode(textOf(text, span))}
	if line := v.lineAt(span.Start); line > 0 {
		e.Line, e.Column = line, e.Offset-v.starts[line-1]+1
	}
	return e
}

func (l *listing) encode(run Run, total summary) ([]byte, error) {
	return indented(struct {
		Version int          `json:"version"`
		To      string       `json:"to"`
		Summary summary      `json:"summary"`
		Files   []listedFile `json:"files"`
	}{listingVersion, strings.ToLower(run.To.String()), total, append([]listedFile{}, l.files...)})
}
