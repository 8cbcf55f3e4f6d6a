package review

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/project/migrate"
	"github.com/kernport/kernport/internal/save"
	"github.com/kernport/kernport/rules"
)

// A Run is what a report is about.
type Run struct {
	// Title names the project.
	Title string
	// Prefix is the path from the repository's root to the tree. It is empty, or ends in a slash.
	Prefix string
	To     ast.Dialect
	// Version is kernport's.
	Version string
	// Access is that of the project's folder.
	Access save.Access
}

// A Report gathers changes, and keeps of each only what its format needs.
type Report struct {
	path    string
	run     Run
	format  format
	summary summary
}

type format interface {
	add(f *file, counts tally)
	encode(run Run, total summary) ([]byte, error)
}

// A tally counts edits, which are automatic, and diagnostics, which are left to do by hand.
type tally struct {
	PlainEdits    int `json:"plainEdits"`
	SemanticEdits int `json:"semanticEdits"`
	Warnings      int `json:"warnings"`
	Errors        int `json:"errors"`
}

type summary struct {
	Files int `json:"files"`
	tally
}

// NewReport starts a report in the format that a path's extension names.
func NewReport(path string, run Run) (*Report, error) {
	r := &Report{path: path, run: run}
	switch name := strings.ToLower(path); filepath.Ext(name) {
	case ".html", ".htm":
		r.format = &page{}
	case ".sarif":
		r.format = &sarif{prefix: run.Prefix}
	case ".json":
		if r.format = (&listing{}); strings.HasSuffix(name, ".sarif.json") {
			r.format = &sarif{prefix: run.Prefix}
		}
	default:
		return nil, fmt.Errorf("a report's name must end in .html, .json or .sarif, and %q does not", path)
	}
	return r, nil
}

// Add puts a change in the report.
func (r *Report) Add(c migrate.Change) {
	r.run.Access = r.run.Access.And(c.Access)
	f := layOut(c)
	var counts tally
	counts.add(f)
	r.summary.add(f)
	r.summary.Files++
	r.format.add(f, counts)
}

// Check returns the refusal that Save would give, if a source or one of the run's inputs is at the report's path.
func (r *Report) Check(inputs ...string) error {
	return save.NewBatch(inputs...).Check(r.output(nil))
}

func (r *Report) output(text []byte) save.Output {
	return save.Output{Path: r.path, Text: text, Access: r.run.Access, MayReplace: save.Kind{}.NoSource}
}

// Save writes the report, which is as private as the files in it.
func (r *Report) Save() error {
	text, err := r.format.encode(r.run, r.summary)
	if err != nil {
		return err
	}
	return save.Write(r.output(text))
}

func (t *tally) add(f *file) {
	for _, semantic := range f.semantic {
		if semantic {
			t.SemanticEdits++
		} else {
			t.PlainEdits++
		}
	}
	for _, d := range f.Diagnostics {
		if d.Severity == diag.Error {
			t.Errors++
		} else {
			t.Warnings++
		}
	}
}

// summaries returns a sentence on each rule, or else on each kind of diagnostic, by name.
func summaries(ofRules bool) map[string]string {
	byName := map[string]string{}
	for _, topic := range rules.List() {
		if topic.Rule == ofRules {
			byName[topic.Name] = topic.Summary
		}
	}
	return byName
}

func indented(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}
