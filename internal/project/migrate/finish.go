package migrate

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"syscall"
)

// Resume ends a run that was cut off, if there is one, and returns what that changed. Files that were edited since stay as they are.
func (t *Target) Resume() (updates []Update, err error) {
	j := t.journal
	if j == nil {
		return nil, nil
	}
	if !t.isFolder(stagedFolder) {
		return nil, fmt.Errorf("%s is gone, so the run that was cut off cannot be ended; restore it", t.full(stagedFolder))
	}
	done, err := t.finish()
	for _, s := range j.Steps {
		verb := Modify
		switch {
		case !s.Before.isListed() && !s.After.isListed():
			continue
		case s.After.Kind == absent:
			verb = Remove
		case j.Action == undoAction:
			verb = Restore
		case s.Before.Kind == absent:
			verb = Create
		}
		updates = append(updates, Update{verb, s.Path.name})
	}
	return done.filter(updates), err
}

// An outcome is what came of a journal's steps.
type outcome struct {
	changed map[string]bool
	refused []refusal
}

// A refusal is a step that could not be taken, and why.
type refusal struct {
	path string
	why  error
}

// filter drops the updates that were not made.
func (o outcome) filter(planned []Update) []Update {
	return slices.DeleteFunc(planned, func(u Update) bool { return !o.changed[u.Path] })
}

func (t *Target) finish() (done outcome, err error) {
	j, heldBack := t.journal, map[storedPath]bool{}
	done.changed = map[string]bool{}
	var folders []string
	writeRefused := false
	for i, s := range j.Steps {
		// What is removed may be the source of the file that was refused.
		if s.After.Kind == absent && writeRefused {
			heldBack[s.Path] = true
			continue
		}
		done.changed[s.Path.name], err = t.take(i, s)
		if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
			return done, t.cutOff(err)
		} else if err != nil {
			done.refused, heldBack[s.Path] = append(done.refused, refusal{s.Path.name, cause(err)}), true
			writeRefused = writeRefused || s.After.Kind != absent
		}
		folders = append(folders, path.Dir(s.Path.name))
	}
	slices.Sort(folders)
	folders = slices.DeleteFunc(slices.Compact(folders), func(name string) bool { return !t.isFolder(name) })
	for i, name := range folders {
		folders[i] = t.full(name)
	}
	t.record = j.settled(t.record, heldBack)
	if err = flush(folders); err == nil {
		err = t.storeRecord()
	}
	if err == nil {
		t.journal, err = nil, t.change(func() error { return os.Remove(t.full(journalFile)) }, t.dropUnusedTexts, t.tidy)
	}
	if err != nil {
		return done, t.cutOff(err)
	}
	return done, t.reopenTexts()
}

var (
	errEdited   = errors.New("it changed while kernport ran")
	errNoFolder = errors.New("a file or a link stands where its folder should be")
)

// take takes a step, unless that has been done, and reports whether it changed anything.
func (t *Target) take(i int, s step) (changed bool, err error) {
	full, staged := t.full(s.Path.name), t.staged(i)
	if _, err := os.Lstat(staged); s.After.Kind != absent && errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	now, err := t.read(s.Path.name)
	switch {
	case err != nil:
		return false, err
	case now.Kind == s.After.Kind && now.Hash == "":
		return false, nil
	case now.Kind != absent && !now.same(s.Before):
		return false, errEdited
	case !t.isFolder(path.Dir(s.Path.name)):
		return false, errNoFolder
	}
	delete(t.folders, s.Path.name)
	remove, move := func() error { return os.Remove(full) }, func() error { return os.Rename(staged, full) }
	switch {
	case s.After.Kind == absent:
		if now.Kind == folderKind {
			if left, _ := os.ReadDir(full); len(left) > 0 {
				return false, nil // the user's own files keep it
			}
		}
		err = t.change(remove)
	case now.Kind == folderKind, now.Kind != absent && s.After.Kind == folderKind:
		err = t.change(remove, move)
	default:
		err = t.change(move)
	}
	return err == nil, err
}

// settled returns the record that is true if some steps were not taken.
func (j *journal) settled(old record, heldBack map[storedPath]bool) record {
	next := j.Record
	switch {
	case len(heldBack) == 0:
	case j.Action == undoAction:
		return old
	case j.Action == inPlaceAction && len(next.InPlace) > 0:
		run := &next.InPlace[len(next.InPlace)-1]
		run.Steps = slices.DeleteFunc(slices.Clone(run.Steps), func(s step) bool { return heldBack[s.Path] })
		maps.DeleteFunc(run.Files, func(name storedPath, _ entry) bool { return heldBack[name] })
	case j.Action == outAction && next.Out != nil && next.Out.Files != nil:
		for name := range heldBack {
			if delete(next.Out.Files, name); old.Out != nil && old.Out.Files[name].Kind != absent {
				next.Out.Files[name] = old.Out.Files[name]
			}
		}
	}
	return next
}

func (t *Target) storeRecord() error {
	if t.record.isEmpty() {
		return t.change(func() error { return os.RemoveAll(t.full(recordFile)) })
	}
	for name, text := range gitFiles {
		if _, err := os.Lstat(t.full(name)); err == nil {
			continue
		}
		if err := t.replace(name, 0o666, func(out io.Writer) error { _, err := io.WriteString(out, text); return err }); err != nil {
			return err
		}
	}
	return t.replace(recordFile, 0o666, func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "\t")
		return encoder.Encode(t.record)
	})
}

// dropUnusedTexts leaves only the texts that the record needs. Until a run has ended, those of the record before it stay too.
func (t *Target) dropUnusedTexts() error {
	if err := t.reopenTexts(); err != nil || t.record.isEmpty() {
		return err
	}
	needed, unused := t.record.states(), maps.Clone(t.texts.members)
	for _, s := range needed {
		delete(unused, s.Hash)
	}
	if len(unused) == 0 {
		return nil
	}
	if err := os.MkdirAll(t.full(stagedFolder), 0o700); err != nil {
		return err
	}
	return t.replace(textsFile, textsMode(needed), func(out io.Writer) error { return t.texts.write(out, needed, nil) })
}

// tidy removes what only a journal needs, and the whole folder if there is no record.
func (t *Target) tidy() error {
	if err := os.RemoveAll(t.full(stagedFolder)); err != nil || !t.record.isEmpty() {
		return err
	}
	t.texts.close()
	err := t.change(func() error { return os.RemoveAll(t.full(textsFile)) })
	for name := range gitFiles {
		err = errors.Join(err, os.RemoveAll(t.full(name)))
	}
	if left, missing := os.ReadDir(t.full(recordFolder)); err == nil && missing == nil && len(left) == 0 {
		return t.change(func() error { return os.Remove(t.full(recordFolder)) })
	}
	return err
}
