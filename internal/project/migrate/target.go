package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/kernport/kernport/internal/save"
)

// A Target is the folder that a migration writes to, with what earlier runs left there.
type Target struct {
	tree
	// source is the tree that is migrated. It is root for a run in place.
	source  string
	inPlace bool

	record record
	// journal is that of a run that was cut off, or nil.
	journal *journal
	texts   *texts
	lock    *os.File
	// access is that of the texts that a run stores.
	access save.Access
	// beforeWrite is called before each change to the disk. Tests stop a run there.
	beforeWrite func() error
}

// Open reads the record of a migration from a tree to the folder out, or in place if that
// is empty. It writes nothing, and keeps other runs away until Close.
func Open(source, out string) (t *Target, err error) {
	if err := checkFolder(source); err != nil {
		return nil, err
	}
	t = &Target{tree: tree{cmp.Or(out, source), map[string]bool{}}, source: source, inPlace: out == "", beforeWrite: func() error { return nil }}
	if !t.inPlace {
		if err := checkApart(source, out); err != nil {
			return nil, err
		}
	}
	if err = t.takeLock(); err == nil || errors.Is(err, fs.ErrNotExist) {
		err = t.load()
	}
	if err == nil && !t.inPlace && t.record.Out == nil && (t.journal == nil || t.journal.Record.Out == nil) {
		err = checkEmpty(out)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Close lets other runs in.
func (t *Target) Close() {
	if t.texts != nil {
		t.texts.close()
	}
	if t.lock != nil {
		unlock(t.lock)
		_ = t.lock.Close() // it was only read
		t.lock = nil
	}
}

// Unfinished reports whether a run was cut off while it changed the folder. Resume ends it.
func (t *Target) Unfinished() bool { return t.journal != nil }

func (t *Target) takeLock() (err error) {
	if t.lock, err = os.Open(t.root); err != nil {
		return fmt.Errorf("%s: %w", t.root, cause(err))
	}
	if isLocked(t.lock) {
		return fmt.Errorf("another kernport is migrating %s; wait for it to end", t.root)
	}
	return nil
}

func (t *Target) load() (err error) {
	if info, err := os.Lstat(t.full(recordFolder)); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder, and the record needs that name; move it away", t.full(recordFolder))
	}
	t.record, t.journal = record{Version: formatVersion}, &journal{}
	if _, err := readStored(t.full(recordFile), &t.record); err != nil {
		return err
	}
	if found, err := readStored(t.full(journalFile), t.journal); err != nil {
		return err
	} else if !found {
		t.journal = nil
	}
	return t.reopenTexts()
}

func (t *Target) reopenTexts() (err error) {
	if t.texts != nil {
		t.texts.close()
	}
	t.texts, err = openTexts(t.full(textsFile))
	return err
}

func checkFolder(root string) error {
	if info, err := os.Stat(root); err != nil {
		return fmt.Errorf("%s: %w", root, cause(err))
	} else if !info.IsDir() {
		return fmt.Errorf("%s is not a folder; `kernport translate` takes single files", root)
	}
	return nil
}

func checkApart(source, out string) error {
	if info, err := os.Stat(out); err == nil && !info.IsDir() {
		return fmt.Errorf("--out %s is a file; give a new or empty folder", out)
	}
	if relative, ok := inside(source, out); ok && relative == "." {
		return fmt.Errorf("--out %s is the tree itself; pass --in-place for that", out)
	} else if ok {
		return fmt.Errorf("--out %s is inside the tree %s; give a folder beside it", out, source)
	}
	if _, ok := inside(out, source); ok {
		return fmt.Errorf("--out %s holds the tree %s; give a folder beside it", out, source)
	}
	return nil
}

// checkEmpty accepts a new repository too.
func checkEmpty(out string) error {
	entries, err := os.ReadDir(out)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", out, cause(err))
	}
	for _, e := range entries {
		if !slices.Contains(unwalked, e.Name()) {
			return fmt.Errorf("--out %s holds %s, which no migration to that folder wrote; give a new or empty folder", out, e.Name())
		}
	}
	return nil
}
