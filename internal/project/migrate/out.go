package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/report"
)

func (r *Run) joinOut() error {
	p := r.Plan
	files := slices.Concat(p.Changes, p.rest)
	if err := r.checkSource(files); err != nil {
		return err
	}
	if err := r.checkCheckedOut(); err != nil {
		return err
	}
	stale := maps.Clone(r.earlier)
	for _, c := range files {
		delete(stale, storedPath{c.NewPath})
	}
	// --keep-names may have been turned on or off.
	formerPaths := map[string]string{}
	for name, e := range stale {
		formerPaths[cmp.Or(e.From.name, name.name)] = name.name
	}
	for _, c := range files {
		theirs, ok := r.outputOf(c)
		if !ok {
			// Without a source or a folder, the rest would be translated from too few facts.
			if r.keepEarlier(c.OldPath, stale) && c.role == unreadable {
				return fmt.Errorf("%s can no longer be read, so the port is left as it is; check its permissions", p.full(c.OldPath))
			}
			continue
		}
		at := c.NewPath
		if _, isKnown := r.earlier[storedPath{at}]; !isKnown && formerPaths[c.OldPath] != "" {
			if now, err := r.target.read(at); err == nil && now.Kind == absent {
				at = formerPaths[c.OldPath]
				delete(stale, storedPath{at})
			}
		}
		untracked := !c.Differs() && c.role != supportHeader && theirs.Kind == fileKind && p.trackers[c.OldPath] == nil
		if err := r.join(at, output{theirs, c.NewPath, c.madeFrom(), untracked}); err != nil {
			return err
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(stale), func(a, b storedPath) int { return cmp.Compare(a.name, b.name) }) {
		if err := r.join(name.name, output{name: name.name}); err != nil {
			return err
		}
	}
	return nil
}

// checkSource refuses the port of another project. A tree that has moved, or a new
// release unpacked beside the old, is known by having most of the same files.
func (r *Run) checkSource(files []Change) error {
	t := r.target
	source, sourceErr := resolved(t.source)
	out, outErr := resolved(t.root)
	if err := errors.Join(sourceErr, outErr); err != nil {
		return err
	}
	if relative, err := filepath.Rel(out, source); err == nil {
		source = relative
	}
	r.port.Source = strings.ToValidUTF8(filepath.ToSlash(source), "?")
	if t.record.Out == nil || t.record.Out.Source == r.port.Source {
		return nil
	}
	present := map[string]bool{}
	for _, c := range files {
		present[c.OldPath] = true
	}
	balance := 0
	for name, e := range r.earlier {
		switch {
		case e.Kind == folderKind, isUnder(name.name, supportFolder):
		case present[cmp.Or(e.From.name, name.name)]:
			balance++
		default:
			balance--
		}
	}
	if balance <= 0 && len(r.earlier) > 0 {
		return fmt.Errorf("--out %s holds the port of %s, which is another tree; give a new or empty folder", t.root, t.full(t.record.Out.Source))
	}
	return nil
}

// checkCheckedOut refuses to take a part of the tree for removed when it is only not checked out.
func (r *Run) checkCheckedOut() error {
	missing := map[string]bool{}
	for _, name := range r.Plan.NotCheckedOut {
		missing[name] = true
	}
	var ported []string
	for name, e := range r.earlier {
		for source := cmp.Or(e.From.name, name.name); source != "." && e.Kind != folderKind; source = path.Dir(source) {
			if missing[source] {
				ported = append(ported, source)
			}
		}
	}
	if ported != nil {
		return fmt.Errorf("%s is in the port and is no longer checked out, so the port is left as it is; run `git submodule update --init --recursive`, or widen the sparse checkout", r.Plan.full(slices.Min(ported)))
	}
	return nil
}

// outputOf returns what a file becomes in a copy of the tree, unless it cannot be read.
func (r *Run) outputOf(c Change) (content, bool) {
	switch {
	case c.role == unreadable:
		return content{}, false
	case c.isLink():
		return contentOf(c.Mode, r.Plan.linkTarget(c)), true
	case c.Mode.IsDir(), c.Differs():
		return contentOf(c.madeMode(), c.After), true
	}
	copied, err := readContent(r.Plan.full(c.OldPath))
	if err == nil && copied.Kind != fileKind {
		err = fs.ErrNotExist
	}
	if err != nil {
		r.notes = append(r.notes, note{path: c.NewPath, Diagnostic: aboutFile(r.Plan.full(c.OldPath), report.Unread, diag.Error, "cannot read it: "+cause(err).Error())})
	}
	if r.heldBytes += len(copied.text); r.heldBytes > mostHeldBytes {
		copied.text = nil
	}
	// A source is text, however large.
	copied.mergeable = copied.mergeable || c.role == source
	return copied, err == nil
}

// keepEarlier leaves the port of a file or folder that cannot be read as it is, and reports whether it has one.
func (r *Run) keepEarlier(unread string, stale map[storedPath]entry) (kept bool) {
	for name, e := range r.earlier {
		if isUnder(cmp.Or(e.From.name, name.name), unread) {
			r.port.Files[name], kept = e, true
			delete(stale, name)
		}
	}
	return kept
}
