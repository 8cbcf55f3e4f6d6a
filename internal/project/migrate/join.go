package migrate

import (
	"bytes"
	"cmp"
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

// An output is what the plan makes of one path. Its content is absent if the source is gone.
type output struct {
	content
	name string
	// from is the source's path, if that is another.
	from string
	// untracked is set for a plain copy of a file that git does not track.
	untracked bool
}

// join is the three-way merge of one path: between the record's entry, what the target
// holds (ours), and the new translation (theirs). The first two are at another path if the file moves.
// If a change cannot reach the target, the entry stays, so that every later run meets that change again.
func (r *Run) join(at string, o output) error {
	name, base := o.name, r.earlier[storedPath{at}]
	ours, err := r.target.read(at)
	if err != nil {
		return fmt.Errorf("%s: %w", r.target.full(at), cause(err))
	}
	// A record of an earlier release has the texts of untracked files, even of those that are now left out.
	base.Untracked = o.untracked || o.Kind == absent && base.From.name == ""
	if base.Conflict && r.reportMarkers(at, ours) {
		// Markers within markers would help nobody, so the news waits until these are gone.
		if r.port.Files[storedPath{at}] = base; o.state != base.state {
			r.waitingSources[o.from] = true
		}
		return nil
	}
	theirs, next, err := r.incoming(base.state, ours, o)
	if err != nil {
		return err
	}
	result, verb, waits := theirs, Modify, false
	switch {
	case next.same(base.state) && (ours.Kind != absent || !r.target.inPlace), ours.same(theirs.state):
		result = ours
	case ours.matches(base.state), ours.Kind == absent && r.target.inPlace:
	case ours.Kind == absent:
		r.note(name, nil, ast.Span{}, report.Entry{Kind: report.KeptFile, Severity: diag.Warning, Message: "it was removed from the port, and is back since its source has changed"})
	case r.takeResolved(name):
		result = ours
	case theirs.Kind == absent:
		result, waits = ours, true
		r.note(name, nil, ast.Span{}, report.Entry{
			Kind: report.KeptFile, Severity: diag.Warning, Message: "its source is gone, and it stays since it was edited by hand",
			Advice: "delete it, or run once with --resolved and its path to keep it",
		})
	default:
		merged, conflicts, err := r.merge(base.state, ours, theirs)
		if err != nil {
			return err
		}
		if result, verb, waits = merged, Merge, merged.Kind == absent; waits {
			result = ours
			r.note(name, nil, ast.Span{}, report.Entry{
				Kind: report.Conflict, Severity: diag.Error, Message: "it has changed both here and upstream, and cannot be merged as text, so it stays as it is",
				Advice: "delete it to get the upstream version, or merge it yourself and run once with --resolved and its path",
			})
		}
		next.Conflict = conflicts > 0 && r.reportMarkers(name, result)
	}
	if result.Kind == fileKind && ours.Kind == fileKind && theirs.Kind == fileKind {
		result.Mode = mergeModes(base.state, ours.Mode, theirs.Mode)
	}
	if waits {
		r.Unmerged, r.waitingSources[o.from] = append(r.Unmerged, name), true
		if next.state = base.state; o.Kind == absent {
			next.From, next.Untracked = base.From, base.Untracked
		}
	}
	if next.Kind != absent {
		r.port.Files[storedPath{name}] = next
	}
	if o.mergeable && !o.untracked && next.same(o.state) && r.target.texts.members[o.Hash] == nil {
		r.texts[o.Hash] = o.content
	}
	if at != name && ours.Kind != absent {
		r.write(Remove, at, ours, content{})
		ours = content{}
	}
	switch {
	case result.same(ours.state) && result.Mode == ours.Mode:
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

// incoming returns a translation as the target should get it, and its entry for the record. The target
// keeps its line ends if git has converted them, or the source's. Otherwise they follow upstream.
func (r *Run) incoming(base state, ours content, o output) (theirs content, next entry, err error) {
	theirs, next = o.content, entry{state: o.state, From: storedPath{o.from}, Untracked: o.untracked}
	if base.Kind != fileKind || theirs.same(base) {
		return theirs, next, nil
	}
	converted, err := r.Plan.isConverted(cmp.Or(o.from, o.name), theirs)
	if converted && theirs.matches(base) {
		next.Hash, next.HashWithLF = base.Hash, base.HashWithLF
	}
	if converted || !ours.same(base) && ours.matches(base) {
		theirs = theirs.withEndsOf(ours)
	}
	return theirs, next, err
}

// takeResolved reports whether --resolved names a file.
func (r *Run) takeResolved(name string) bool {
	_, named := r.resolved[name]
	delete(r.resolved, name)
	return named
}

// mergeModes follows the source only in who may run a file, and in becoming private. The other bits differ from checkout to checkout.
func mergeModes(base state, ours, theirs permissions) permissions {
	const run = 0o111
	if ours &^= closedSince(base.Mode, theirs); base.Kind != fileKind || (base.Mode^theirs)&0o100 == 0 {
		return ours
	}
	return ours&^run | theirs&run
}

// merge joins a file that has changed on both sides. The result is absent if that cannot be done as text.
func (r *Run) merge(base state, ours, theirs content) (result content, conflicts int, err error) {
	if ours.Kind != fileKind || !theirs.mergeable {
		return content{}, 0, nil
	}
	ourText, ourErr := ours.bytes()
	theirText, theirErr := theirs.bytes()
	if err := cmp.Or(ourErr, theirErr); err != nil || isBinary(ourText) {
		return content{}, 0, err
	}
	// With no base, every difference is a conflict.
	baseText, err := r.baseText(base, ourText, theirText)
	if err != nil {
		return content{}, 0, err
	}
	text, conflicts := diff.Merge(baseText, diff.Side{Label: ourLabel, Text: ourText}, diff.Side{Label: theirLabel, Text: theirText})
	return contentOf(0, text), conflicts, nil
}

// baseText reads the base of a merge from the record. If that has only its hash, it is sought in the two sides.
func (r *Run) baseText(base state, ours, theirs []byte) ([]byte, error) {
	if r.target.texts.members[base.Hash] != nil {
		return r.target.texts.read(base.Hash)
	} else if base.Kind != fileKind {
		return nil, nil
	}
	text, _ := diff.FindBase(diff.ToLF(ours), diff.ToLF(theirs), base.describes)
	if text != nil && hashOf(text) != base.Hash {
		text = diff.ToCRLF(text)
		if base.HashWithLF != "" {
			text = diff.WithEndsOf(theirs, text)
		}
	}
	return text, nil
}

// reportMarkers reports a file's first conflict, if it has one.
func (r *Run) reportMarkers(name string, c content) bool {
	text, _ := c.bytes() // it was read a moment ago
	text = charset.Text(text)
	start := diff.FindConflict(text, ourLabel)
	if start < 0 {
		return false
	}
	r.Unmerged = append(r.Unmerged, name)
	line, _, _ := bytes.Cut(text[start:], []byte("\n"))
	span := ast.Span{Start: ast.Pos(start), End: ast.Pos(start + len(bytes.TrimSpace(line)))}
	r.note(name, text, span, report.Entry{Kind: report.Conflict, Severity: diag.Error, Message: "a hand edit and an upstream change meet here"})
	return true
}
