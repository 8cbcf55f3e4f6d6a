package save

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// An Output is a file that a command wants to write.
type Output struct {
	Path string
	Text []byte
	// Access is that of the files that it is made from.
	Access     Access
	Executable bool
	// InPlace is set if the user named this very file as the one to rewrite.
	InPlace bool
	// Like is the file whose owner and mode it takes, as a backup does.
	Like fs.FileInfo
	// MayReplace reports whether a file is the command's to replace, though the record does not have it. It may be nil.
	MayReplace func(path string, text []byte) bool
}

// A Batch is the outputs of one command. If a file is in the way of one of them, none is written.
type Batch struct {
	record *record
	inputs func() map[int64][]fs.FileInfo
	// direct is set if the folder was empty, so that outputs need not wait in memory for the check of the others.
	direct  bool
	waiting []*write
	// paths holds the path of each output by the file that it leads to, and folders the real path of each folder.
	paths, folders map[string]string
	refusals       []string
}

// NewBatch starts a batch that overwrites none of the inputs, unless it is InPlace.
func NewBatch(inputs ...string) *Batch {
	return &Batch{paths: map[string]string{}, folders: map[string]string{}, inputs: sync.OnceValue(func() map[int64][]fs.FileInfo {
		bySize := map[int64][]fs.FileInfo{}
		for _, path := range inputs {
			if info, err := os.Stat(path); err == nil {
				bySize[info.Size()] = append(bySize[info.Size()], info)
			}
		}
		return bySize
	})}
}

// Write writes a command's only output.
func Write(o Output, inputs ...string) error {
	b := NewBatch(inputs...)
	if err := b.Add(o); err != nil {
		return err
	}
	return b.Commit()
}

// RecordIn makes the batch keep a record in the folder of its outputs, by which later runs know them.
// The paths are those of its main outputs, which tell it from other commands that write there.
func (b *Batch) RecordIn(folder string, paths ...string) {
	b.record, b.direct = openRecord(folder, paths), isEmpty(folder)
}

func isEmpty(path string) bool {
	folder, err := os.Open(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer func() { _ = folder.Close() }() // it was only read
	_, err = folder.Readdirnames(1)
	return errors.Is(err, io.EOF)
}

// Add checks an output. A file in its way is no error yet, since Commit names them all.
func (b *Batch) Add(o Output) error {
	w := b.check(o)
	if w == nil {
		return nil
	}
	if b.record != nil && !w.isStream() && (o.MayReplace == nil || !o.MayReplace(w.target, o.Text)) {
		b.record.add(o, !w.same)
	}
	if w.same {
		w.Text = nil
	}
	if b.waiting = append(b.waiting, w); b.direct && b.refusals == nil {
		return b.flush()
	}
	return nil
}

// Check returns the refusal that outputs would get whatever their text, for a command to ask before costly work.
func (b *Batch) Check(outputs ...Output) error {
	trial := &Batch{record: b.record, inputs: b.inputs, paths: map[string]string{}, folders: b.folders}
	for _, o := range outputs {
		trial.check(o)
	}
	return trial.refusal()
}

// check returns nil for an output that is refused.
func (b *Batch) check(o Output) *write {
	w, err := find(o)
	if err != nil {
		b.refusals = append(b.refusals, fmt.Sprintf("%s: %v", o.Path, cause(err)))
		return nil
	}
	if w.old != nil && w.old.IsDir() {
		err = errors.New("is a folder")
	} else if !w.isStream() {
		err = b.claim(w)
	}
	if err != nil {
		b.refusals = append(b.refusals, fmt.Sprintf("the output %s %v", o.Path, err))
		return nil
	}
	return w
}

// claim is the rule for replacing a file. Its error completes a sentence about the output.
func (b *Batch) claim(w *write) error {
	resolved := b.realPath(w.target)
	if other, taken := b.paths[resolved]; taken {
		return fmt.Errorf("is the same file as the output %s", other)
	}
	if b.paths[resolved] = w.Path; w.old == nil {
		return nil
	}
	for _, input := range b.inputs()[w.old.Size()] {
		if !w.InPlace && os.SameFile(input, w.old) {
			return errors.New("is an input, and would be overwritten; choose another place")
		}
	}
	text, err := os.ReadFile(w.target)
	if err != nil {
		return fmt.Errorf("is there already, and cannot be read: %w", cause(err))
	}
	if w.same = bytes.Equal(text, w.Text); !w.same && w.InPlace && w.wouldChangeOwner() {
		return errors.New("is another user's, and you may not write to it")
	}
	// An empty file, as from mktemp, has nothing to lose.
	if w.same || len(text) == 0 || w.InPlace || w.MayReplace != nil && w.MayReplace(w.target, text) {
		return nil
	}
	wrote, unedited := b.record.find(w.Path, text)
	if unedited {
		return nil
	}
	// Another command may just have put the same support header there, and replaced its record.
	if text, err = os.ReadFile(w.target); err == nil && bytes.Equal(text, w.Text) {
		return nil
	} else if wrote {
		return errors.New("has been edited since kernport wrote it; move it away, or delete it")
	} else if w.MayReplace != nil && !(Kind{}).NoSource(w.target, text) {
		return errors.New("is a source file, and would be overwritten; choose another place, or delete it")
	}
	return errors.New("is there already, and kernport has no record of writing it; choose another place, or delete it")
}

// realPath follows the links among a path's folders, as far as they exist.
func (b *Batch) realPath(path string) string {
	folder := filepath.Dir(path)
	resolved, known := b.folders[folder]
	if !known {
		var err error
		if resolved, _ = filepath.Abs(folder); filepath.Dir(resolved) != resolved {
			absolute := resolved
			if resolved, err = filepath.EvalSymlinks(absolute); err != nil {
				resolved = b.realPath(absolute)
			}
		}
		b.folders[folder] = resolved
	}
	return filepath.Join(resolved, filepath.Base(path))
}

func (b *Batch) refusal() error {
	switch len(b.refusals) {
	case 0:
		return nil
	case 1:
		return errors.New(b.refusals[0])
	}
	return fmt.Errorf("%d files are in the way:\n  %s", len(b.refusals), strings.Join(b.refusals, "\n  "))
}

// Commit writes the outputs in their order, or fails with every file that is in the way.
func (b *Batch) Commit() error {
	if b.refusals != nil {
		return errors.Join(b.refusal(), b.record.close())
	}
	if err := b.flush(); err != nil {
		return err
	}
	return b.record.store()
}

func (b *Batch) flush() error {
	err := b.record.announce()
	for _, w := range b.waiting {
		if err == nil {
			err = w.do()
		}
	}
	if b.waiting = nil; err != nil {
		return errors.Join(err, b.record.close())
	}
	return nil
}
