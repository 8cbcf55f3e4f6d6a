package migrate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/report"
)

// An Undoing is what Undo did.
type Undoing struct {
	// Updates lists the files that change.
	Updates []Update
	// RunsLeft counts the runs that stay, because of edits made after them.
	RunsLeft int
	// Diagnostics names the files that stood in the way.
	Diagnostics []diag.Diagnostic
}

// Undo takes back the runs in place, latest first, and stops before one that was followed
// by an edit to its files. With dryRun it only says what it would do.
func (t *Target) Undo(dryRun bool) (u Undoing, err error) {
	// Without a record, the folder is what a run left that was cut off early, or an undo that was cut off late.
	if !t.isFolder(recordFolder) {
		return u, fmt.Errorf("%s has no record of a migration in place, so there is nothing to undo", t.root)
	}
	if !dryRun {
		wasUndo := t.Unfinished() && t.journal.Action == undoAction
		resumed, err := t.Resume()
		if wasUndo {
			u.Updates = resumed
		}
		if err != nil || wasUndo && len(t.record.InPlace) == 0 {
			return u, err
		}
	}
	if len(t.record.InPlace) == 0 && t.record.Out != nil {
		return u, fmt.Errorf("%s was made by --out, which left its source as it was; remove the folder if you do not want it", t.root)
	}
	next, writes := t.record, map[string]write{}
	for ; len(next.InPlace) > 0; next.InPlace = next.InPlace[:len(next.InPlace)-1] {
		earlier, edited, err := t.takeBack(next.InPlace[len(next.InPlace)-1], writes)
		if err != nil {
			return u, err
		}
		if u.Diagnostics = edited; edited != nil {
			break
		}
		writes = earlier
	}
	if u.RunsLeft = len(next.InPlace); u.RunsLeft > 0 && u.RunsLeft == len(t.record.InPlace) {
		return u, nil
	}
	maps.DeleteFunc(writes, func(_ string, w write) bool { return w.before.same(w.after.state) })
	var planned []Update
	for _, name := range slices.Sorted(maps.Keys(writes)) {
		switch w := writes[name]; {
		case w.after.Kind != absent:
			if w.after.text, err = t.texts.read(w.after.Hash); err != nil {
				return u, err
			}
			writes[name], planned = w, append(planned, Update{Restore, name})
			t.addFolders(writes, name)
		case w.before.Kind != folderKind:
			planned = append(planned, Update{Remove, name})
		}
	}
	if dryRun {
		u.Updates = planned
		return u, nil
	} else if t.record.isEmpty() {
		return u, t.tidyIfNeeded()
	}
	ordered := slices.Collect(maps.Values(writes))
	inOrder(ordered)
	done, err := t.commit(undoAction, ordered, next, nil)
	u.Updates = append(u.Updates, done.filter(planned)...)
	for _, r := range done.refused {
		u.Diagnostics = append(u.Diagnostics, t.describe(r))
	}
	return u, err
}

// takeBack adds the undoing of one run to the writes that undo the later ones.
func (t *Target) takeBack(run port, later map[string]write) (writes map[string]write, edited []diag.Diagnostic, err error) {
	writes = maps.Clone(later)
	for _, s := range run.Steps {
		name := s.Path.name
		w, touchedLater := later[name]
		if !touchedLater {
			now, err := t.read(name)
			if err != nil {
				return nil, nil, fmt.Errorf("%s: %w", t.full(name), cause(err))
			}
			w = write{name, now.state, now}
		} else if w.after.Kind == fileKind && w.after.file == "" {
			if w.after.text, err = t.texts.read(w.after.Hash); err != nil {
				return nil, nil, err
			}
		}
		switch now := w.after; {
		case now.matches(s.Before):
		case now.Kind == absent, now.matches(s.After):
			w.after = content{state: s.Before}
			if now.Kind == fileKind && s.Before.Kind == fileKind {
				w.after.Mode = mergeModes(s.After, s.Before.Mode, now.Mode)
			}
		case s.After.Kind == absent && touchedLater:
			// A newer version of the source came back, and a later run took it in.
		default:
			edited = append(edited, aboutText(t.full(name), nil, report.Entry{
				Kind: report.Conflict, Severity: diag.Error, Message: "it has changed since the migration, and --undo would drop that",
				Advice: "move the file out of the tree to keep it, or delete it, and undo again",
			}))
		}
		writes[name] = w
	}
	return writes, edited, nil
}
