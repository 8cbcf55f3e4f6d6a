package migrate

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/kernport/kernport/internal/save"
)

// A journal is a run whose new files all wait in stagedFolder, each under its step's number.
// Until it is written, the user's files are untouched. After that, only renames and
// removals are left, and a step whose staged file is gone has been taken.
type journal struct {
	Version int    `json:"version"`
	Action  action `json:"action"`
	Steps   []step `json:"steps"`
	// Record is the record once every step is taken.
	Record record `json:"record"`
}

type action string

const (
	outAction     action = "out"
	inPlaceAction action = "in-place"
	undoAction    action = "undo"
)

// A write is a step with the content that it needs.
type write struct {
	path   string
	before state
	after  content
}

// inOrder puts removals last, so that a renamed file is never missing. Only those
// that empty a folder for a file of its name come first.
func inOrder(writes []write) {
	replaced := map[string]bool{}
	for _, w := range writes {
		replaced[w.path] = w.before.Kind == folderKind && w.after.Kind != absent
	}
	phase := func(w write) int {
		if w.after.Kind != absent {
			return 1
		}
		for folder := path.Dir(w.path); folder != "."; folder = path.Dir(folder) {
			if replaced[folder] {
				return 0
			}
		}
		return 2
	}
	slices.SortFunc(writes, func(a, b write) int {
		if a.after.Kind == absent {
			return cmp.Or(phase(a)-phase(b), cmp.Compare(b.path, a.path))
		}
		return cmp.Or(phase(a)-phase(b), cmp.Compare(a.path, b.path))
	})
}

func stepsOf(writes []write) []step {
	steps := make([]step, len(writes))
	for i, w := range writes {
		steps[i] = step{storedPath{w.path}, w.before, w.after.state}
	}
	return steps
}

// commit makes the writes, which are in order, and stores the record and the texts that it needs.
func (t *Target) commit(a action, writes []write, next record, added map[string]content) (outcome, error) {
	j := &journal{formatVersion, a, stepsOf(writes), next}
	if err := t.prepare(j, writes, added); err != nil {
		if _, missing := os.Lstat(t.full(journalFile)); missing != nil {
			err = fmt.Errorf("cannot write to %s: %w; none of its files has changed", t.root, cause(err))
			if t.lock != nil {
				_ = t.tidy() // to give the space back; the next run tries again
			}
			return outcome{}, err
		}
		return outcome{}, t.cutOff(err)
	}
	t.journal = j
	return t.finish()
}

func (t *Target) cutOff(err error) error {
	return fmt.Errorf("cannot write to %s: %w; each file is whole, and the same command goes on from here", t.root, cause(err))
}

func (t *Target) prepare(j *journal, writes []write, added map[string]content) error {
	if t.lock == nil {
		if err := t.makeRoot(); err != nil {
			return err
		}
	}
	staged := t.full(stagedFolder)
	err := t.change(func() error { return os.RemoveAll(staged) }, t.makeRecordFolder, t.closeTexts,
		func() error { return os.Mkdir(staged, 0o700) })
	if err != nil {
		return err
	}
	var files []string
	origins := t.origins(j)
	for i, w := range writes {
		if w.after.Kind == fileKind {
			files = append(files, t.staged(i))
		}
		if err := t.change(func() error { return t.stage(t.staged(i), w, origins[w.path]) }); err != nil {
			return err
		}
	}
	if err := flush(append(files, staged)); err != nil {
		return err
	}
	if len(added) > 0 {
		// The old record's texts stay, since any step may yet be refused.
		needed := slices.Concat(t.record.states(), j.Record.states())
		if err := t.replace(textsFile, textsMode(needed), func(out io.Writer) error { return t.texts.write(out, needed, added) }); err != nil {
			return err
		}
	}
	return t.replace(journalFile, 0o666, func(out io.Writer) error { return json.NewEncoder(out).Encode(j) })
}

// makeRoot makes an --out that was not there to be locked when the run began.
func (t *Target) makeRoot() error {
	if err := t.change(func() error { return os.MkdirAll(t.root, 0o777) }); err != nil {
		return err
	}
	err := t.takeLock()
	if _, missing := os.Lstat(t.full(recordFolder)); err == nil && missing == nil {
		err = errors.New("another kernport has migrated to it meanwhile")
	}
	if err != nil {
		t.Close()
	}
	return err
}

func (t *Target) staged(step int) string { return t.full(stagedFolder + "/" + strconv.Itoa(step)) }

func (t *Target) stage(full string, w write, origin string) error {
	mode := fs.FileMode(w.after.Mode)
	switch w.after.Kind {
	case absent:
		return nil
	case linkKind:
		return os.Symlink(string(w.after.text), full)
	case folderKind:
		return cmp.Or(os.Mkdir(full, mode), os.Chmod(full, mode), settle(full, t.modelOf(w, origin), save.Access{}))
	}
	file, err := os.OpenFile(full, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = save.Settle(file, mode, t.modelOf(w, origin), save.Access{})
	if err := cmp.Or(err, w.after.writeTo(file), file.Close()); err != nil || w.after.file == "" || w.before.Kind != absent {
		return err
	}
	// A first copy keeps its time, or make would try to remake what is generated, such as configure.
	info, err := os.Stat(w.after.file)
	if err != nil {
		return err
	}
	return os.Chtimes(full, time.Time{}, info.ModTime())
}

// replace writes one of the record's own files, atomically and durably.
func (t *Target) replace(name string, mode fs.FileMode, fill func(io.Writer) error) error {
	draft := t.full(stagedFolder + "/" + path.Base(name))
	return t.change(func() error {
		_ = os.Remove(draft) // a run that was cut off may have left one
		file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return err
		}
		out := bufio.NewWriterSize(file, 64<<10)
		return cmp.Or(t.settleStored(file, name), fill(out), out.Flush(), file.Sync(), file.Close())
	}, func() error {
		return cmp.Or(os.Rename(draft, t.full(name)), flush([]string{t.full(recordFolder)}))
	})
}

// change makes changes to the disk, up to the first that fails.
func (t *Target) change(changes ...func() error) error {
	for _, change := range changes {
		if err := t.beforeWrite(); err != nil {
			return err
		}
		if err := change(); err != nil {
			return err
		}
	}
	return nil
}
