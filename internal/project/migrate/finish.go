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

// Resume ends a run that was cut off, if there is one. Files that were edited since stay as they are.
func (t *Target) Resume() error {
	if t.journal == nil {
		return nil
	}
	if !t.isFolder(stagedFolder) {
		return fmt.Errorf("%s is gone, so the run that was cut off cannot be ended; restore it", t.full(stagedFolder))
	}
	_, err := t.finish()
	return err
}

func (t *Target) finish() (refused []refusal, err error) {
	j, heldBack := t.journal, map[storedPath]bool{}
	var folders []string
	writeRefused := false
	for i, s := range j.Steps {
		// What is removed may be the source of the file that was refused.
		if s.After.Kind == absent && writeRefused {
			heldBack[s.Path] = true
			continue
		}
		err := t.take(i, s)
		if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
			return nil, t.cutOff(err)
		} else if err != nil {
			refused, heldBack[s.Path] = append(refused, refusal{s.Path.name, cause(err)}), true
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
		t.journal, err = nil, t.change(func() error { return os.Remove(t.full(journalFile)) }, t.tidy)
	}
	if err != nil {
		return nil, t.cutOff(err)
	}
	return refused, t.reopenTexts()
}

var (
	errEdited   = errors.New("it changed while kernport ran")
	errNoFolder = errors.New("a file or a link stands where its folder should be")
)

// take takes a step, unless that has been done.
func (t *Target) take(i int, s step) error {
	full, staged := t.full(s.Path.name), t.staged(i)
	if _, err := os.Lstat(staged); s.After.Kind != absent && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	now, err := t.read(s.Path.name)
	switch {
	case err != nil:
		return err
	case now.Kind == s.After.Kind && now.Hash == "":
		return nil
	case now.Kind != absent && !now.same(s.Before):
		return errEdited
	case !t.isFolder(path.Dir(s.Path.name)):
		return errNoFolder
	}
	delete(t.folders, s.Path.name)
	remove, move := func() error { return os.Remove(full) }, func() error { return os.Rename(staged, full) }
	switch {
	case s.After.Kind == absent:
		if now.Kind == folderKind {
			if left, _ := os.ReadDir(full); len(left) > 0 {
				return nil // the user's own files keep it
			}
		}
		return t.change(remove)
	case now.Kind == folderKind, now.Kind != absent && s.After.Kind == folderKind:
		return t.change(remove, move)
	}
	return t.change(move)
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
	return t.replace(recordFile, 0o666, func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "\t")
		return encoder.Encode(t.record)
	})
}

// tidy removes what only a journal needs, and the whole folder if there is no record.
func (t *Target) tidy() error {
	if err := os.RemoveAll(t.full(stagedFolder)); err != nil || !t.record.isEmpty() {
		return err
	}
	t.texts.close()
	err := t.change(func() error { return os.RemoveAll(t.full(textsFile)) })
	if left, missing := os.ReadDir(t.full(recordFolder)); err == nil && missing == nil && len(left) == 0 {
		return t.change(func() error { return os.Remove(t.full(recordFolder)) })
	}
	return err
}
