package migrate

import (
	"bytes"
	"fmt"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/diff"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/report"
)

// The labels of conflict markers.
const (
	ourLabel   = "edited by hand"
	theirLabel = "translated from upstream"
)

// join is the three-way merge of one path: between the record's entry, what the target
// holds (ours), and the new translation (theirs). The first two are at another path if the file moves.
func (r *Run) join(name, at, from string, theirs content) error {
	base := r.earlier[storedPath{at}]
	ours, err := r.target.read(at)
	if err != nil {
		return fmt.Errorf("%s: %w", r.target.full(at), cause(err))
	}
	if base.Conflict && r.reportMarkers(at, ours) {
		// Markers within markers would help nobody, so the news waits until these are gone.
		r.port.Files[storedPath{at}] = base
		return nil
	}
	next := entry{state: theirs.state, From: storedPath{from}}
	result, verb := theirs, Modify
	switch {
	case theirs.same(base.state) && (ours.Kind != absent || !r.target.inPlace), theirs.same(ours.state):
		result = ours
	case ours.same(base.state), ours.Kind == absent && r.target.inPlace:
	case ours.Kind == absent:
		r.note(name, nil, ast.Span{}, report.Entry{Kind: report.KeptFile, Severity: diag.Warning, Message: "it was removed from the port, and is back since its source has changed"})
	case theirs.Kind == absent:
		result = ours
		r.note(name, nil, ast.Span{}, report.Entry{Kind: report.KeptFile, Severity: diag.Warning, Message: "its source is gone, and it stays since it was edited by hand"})
	default:
		verb = Merge
		if result, next.Conflict, err = r.merge(name, base.state, ours, theirs); err != nil {
			return err
		}
	}
	if result.Kind == fileKind && ours.Kind == fileKind && theirs.Kind == fileKind {
		result.Mode = mergeModes(base.state, ours.Mode, theirs.Mode)
	}
	if theirs.Kind != absent {
		r.port.Files[storedPath{name}] = next
	}
	if theirs.mergeable && r.target.texts.members[theirs.Hash] == nil {
		r.texts[theirs.Hash] = theirs
	}
	if at != name && ours.Kind != absent {
		r.write(Remove, at, ours, content{})
		ours = content{}
	}
	switch {
	case result.state == ours.state:
		return nil
	case result.Kind == absent:
		verb = Remove
	case ours.Kind == absent && result.file != "" && at == name:
		verb = Copy
	case ours.Kind == absent:
		verb = Create
	}
	r.write(verb, name, ours, result)
	return nil
}

// mergeModes follows the source only in who may run a file. The other bits differ from checkout to checkout.
func mergeModes(base state, ours, theirs permissions) permissions {
	const run = 0o111
	if base.Kind != fileKind || (base.Mode^theirs)&0o100 == 0 {
		return ours
	}
	return ours&^run | theirs&run
}

// merge joins a file that has changed on both sides. If one is no text, ours stays.
func (r *Run) merge(name string, base state, ours, theirs content) (result content, conflict bool, err error) {
	var baseText, ourText, theirText []byte
	isText := ours.Kind == fileKind && theirs.mergeable
	if isText {
		if ourText, err = ours.bytes(); err == nil {
			theirText, err = theirs.bytes()
		}
		// With no base, every difference is a conflict.
		if err == nil && r.target.texts.members[base.Hash] != nil {
			baseText, err = r.target.texts.read(base.Hash)
		}
	}
	if err != nil {
		return content{}, false, err
	}
	if !isText || isBinary(ourText) {
		r.note(name, nil, ast.Span{}, report.Entry{
			Kind: report.Conflict, Severity: diag.Error, Message: "it has changed both here and upstream, and cannot be merged as text, so it stays as it is",
			Advice: "copy the upstream version over it if that is the right one; this is said once",
		})
		return ours, false, nil
	}
	text, conflicts := diff.Merge(baseText, diff.Side{Label: ourLabel, Text: ourText}, diff.Side{Label: theirLabel, Text: theirText})
	result = contentOf(0, text)
	return result, conflicts > 0 && r.reportMarkers(name, result), nil
}

// reportMarkers reports a file's first conflict, if it has one.
func (r *Run) reportMarkers(name string, c content) bool {
	text, _ := c.bytes() // it was read a moment ago
	text = charset.Text(text)
	start := diff.FindConflict(text, ourLabel)
	if start < 0 {
		return false
	}
	line, _, _ := bytes.Cut(text[start:], []byte("\n"))
	span := ast.Span{Start: ast.Pos(start), End: ast.Pos(start + len(bytes.TrimSpace(line)))}
	r.note(name, text, span, report.Entry{Kind: report.Conflict, Severity: diag.Error, Message: "a hand edit and an upstream change meet here"})
	return true
}
