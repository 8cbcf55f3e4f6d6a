package review

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed" // for the page's files
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/diff"
)

var (
	//go:embed page/report.html
	pageTemplate string
	//go:embed page/report.css
	pageStyle string
	//go:embed page/report.js
	pageScript string
)

// A page is the report in HTML. It holds each file's rows as JSON of their own,
// which report.js reads only when that file is opened. The types there mirror these.
type page struct {
	index []pageEntry
	rows  []template.JS
	// errorKinds holds the kinds of diagnostic that are errors somewhere.
	errorKinds []string
	err        error
}

type pageEntry struct {
	OldPath string `json:"oldPath"`
	Path    string `json:"path"`
	Support bool   `json:"support,omitempty"`
	// Semantic is set if some row needs thought.
	Semantic bool `json:"semantic,omitempty"`
	tally
	Rules map[string]int `json:"rules"`
	Kinds map[string]int `json:"kinds"`
}

type pageRow struct {
	Old int `json:"old,omitempty"`
	New int `json:"new,omitempty"`
	// Before and After hold classes and texts by turns. An unchanged row has only After.
	Before []string `json:"before,omitempty"`
	After  []string `json:"after,omitempty"`
	// Change is "plain", "semantic" or empty.
	Change string     `json:"change,omitempty"`
	Rules  []string   `json:"rules,omitempty"`
	Notes  []pageNote `json:"notes,omitempty"`
}

type pageNote struct {
	Severity string `json:"severity"`
	Name     string `json:"name"`
	Message  string `json:"message"`
	Advice   string `json:"advice"`
}

func (p *page) add(f *file, counts tally) {
	entry := pageEntry{
		OldPath: Visible(f.OldPath), Path: Visible(f.NewPath), Support: isSupport(f.Change),
		tally: counts, Rules: map[string]int{}, Kinds: map[string]int{},
	}
	for _, e := range f.Edits {
		entry.Rules[e.Rule]++
	}
	notes := make([]pageNote, len(f.Diagnostics))
	for i, d := range f.Diagnostics {
		if entry.Kinds[d.Name]++; d.Severity == diag.Error && !slices.Contains(p.errorKinds, d.Name) {
			p.errorKinds = append(p.errorKinds, d.Name)
		}
		notes[i] = pageNote{string(d.Severity), d.Name, Visible(d.Message), Visible(d.Advice)}
	}
	hunks := [][]pageRow{}
	if len(f.old.lines) == 0 && len(notes) > 0 {
		hunks = append(hunks, []pageRow{{Notes: notes}})
	}
	oldClasses, newClasses := highlight(cmp.Or(f.OldPath, f.NewPath), f.Before), highlight(f.NewPath, f.After)
	for _, h := range f.hunks(func(r row) bool { return r.Changed || r.diagnostics != nil }) {
		rows := make([]pageRow, len(h.rows))
		for i, r := range h.rows {
			removed, added := f.words(r)
			shown := pageRow{Old: r.Old, New: r.New, After: f.updated.runs(r.New, newClasses, added)}
			if r.Changed {
				shown.Before, shown.Change = f.old.runs(r.Old, oldClasses, removed), "plain"
				if !r.plain && !entry.Support {
					shown.Change, entry.Semantic = "semantic", true
				}
			}
			for _, at := range r.edits {
				if rule := f.Edits[at].Rule; !slices.Contains(shown.Rules, rule) {
					shown.Rules = append(shown.Rules, rule)
				}
			}
			for _, at := range r.diagnostics {
				shown.Notes = append(shown.Notes, notes[at])
			}
			rows[i] = shown
		}
		hunks = append(hunks, rows)
	}
	// Marshal escapes < and >, so no text can end the script element.
	text, err := json.Marshal(hunks)
	p.index, p.rows, p.err = append(p.index, entry), append(p.rows, template.JS(text)), errors.Join(p.err, err)
}

// runs cuts a line where its class changes. A changed word's class ends in "*".
func (v version) runs(number int, classes []class, marks []diff.Range) (runs []string) {
	if number == 0 {
		return nil
	}
	line, classes := withoutEnd(v.line(number)), classes[v.starts[number-1]:]
	for start := 0; start < len(line); {
		limit, name := len(line), ""
		if classes[start] != 0 {
			name = string(classes[start])
		}
		if len(marks) > 0 && start >= marks[0].End {
			marks = marks[1:]
		}
		if len(marks) > 0 {
			if limit = marks[0].Start; start >= limit {
				limit, name = marks[0].End, name+"*"
			}
		}
		end := start + 1
		for end < limit && classes[end] == classes[start] {
			end++
		}
		runs, start = append(runs, name, Visible(line[start:end])), end
	}
	return runs
}

func (p *page) encode(run Run, total summary) ([]byte, error) {
	layout, err := template.New("report").Parse(pageTemplate)
	if err = errors.Join(err, p.err); err != nil {
		return nil, err
	}
	// A browser hashes the text with line feeds, whatever a checkout made of them.
	style, script := strings.ReplaceAll(pageStyle, "\r", ""), strings.ReplaceAll(pageScript, "\r", "")
	var out bytes.Buffer
	err = layout.Execute(&out, object{
		"Title": Visible(run.Title), "To": run.To.String(), "Version": run.Version,
		"Style": template.CSS(style), "StyleHash": hash(style), "Script": template.JS(script), "ScriptHash": hash(script),
		"Index": object{
			"files": append([]pageEntry{}, p.index...), "total": total,
			"rules": summaries(true), "kinds": summaries(false), "errorKinds": p.errorKinds,
		},
		"Rows": p.rows,
	})
	return out.Bytes(), err
}

// hash names a text in the page's security policy, which lets nothing else load or run.
func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
