package save

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A record lists what one command has written to a folder, in a file of kernport/written/ there.
// A line holds a text's digest and, quoted, its path from the folder. Each command has its own file,
// so that parallel build rules need no lock, and it reads the others only for a path that it cannot account for.
// A nil record knows nothing and stores nothing.
type record struct {
	folder, path string
	// stored is the file's content when the run began, and earlier the same by path.
	stored  []byte
	earlier func() digests
	// others holds the other commands' records by their paths, and all has them as one.
	others func() map[string]digests
	all    func() digests
	// written holds this run's outputs, and news the lines that are yet to be announced.
	written map[string]string
	news    []byte
	file    *os.File
}

// digests holds the digests that each path may have. It has two after a run that was cut off.
type digests map[string][]string

func openRecord(folder string, outputs []string) *record {
	records := filepath.Join(folder, "kernport", "written")
	if info, err := os.Stat(filepath.Dir(records)); err == nil && !info.IsDir() {
		// The program itself may lie there.
		records = filepath.Join(folder, ".kernport-written")
	}
	r := &record{folder: folder, written: map[string]string{}}
	names := make([]string, len(outputs))
	for i, path := range outputs {
		names[i] = r.nameOf(path)
	}
	slices.Sort(names)
	r.path = filepath.Join(records, digestOf([]byte(strings.Join(names, "\x00")))[:16])
	// A record that is missing or damaged vouches for nothing, which is the safe side.
	r.stored, _ = os.ReadFile(r.path)
	r.earlier = sync.OnceValue(func() digests { return parse(r.stored) })
	r.others = sync.OnceValue(func() map[string]digests {
		others := map[string]digests{}
		for _, path := range r.otherPaths() {
			text, _ := os.ReadFile(path)
			others[path] = parse(text)
		}
		return others
	})
	r.all = sync.OnceValue(func() digests {
		all := digests{}
		for _, other := range r.others() {
			for name, known := range other {
				all[name] = append(all[name], known...)
			}
		}
		return all
	})
	return r
}

func (r *record) otherPaths() (paths []string) {
	entries, _ := os.ReadDir(filepath.Dir(r.path))
	for _, entry := range entries {
		if name := entry.Name(); name != filepath.Base(r.path) && len(name) == len(filepath.Base(r.path)) && name[0] != '.' {
			paths = append(paths, filepath.Join(filepath.Dir(r.path), name))
		}
	}
	return paths
}

func (r *record) nameOf(path string) string {
	if relative, err := filepath.Rel(r.folder, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// digestOf takes CRLF for LF, since git may convert line ends at a checkout.
func digestOf(text []byte) string {
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

func parse(text []byte) digests {
	found := digests{}
	for line := range strings.Lines(string(text)) {
		digest, quoted, _ := strings.Cut(strings.TrimSpace(line), " ")
		if name, err := strconv.Unquote(quoted); err == nil {
			found[name] = append(found[name], digest)
		}
	}
	return found
}

func appendLine(text []byte, name, digest string) []byte {
	return append(strconv.AppendQuote(append(append(text, digest...), ' '), name), '\n')
}

// find reports whether kernport wrote a file at a path, and whether that had this text.
func (r *record) find(path string, text []byte) (wrote, unedited bool) {
	if r == nil {
		return false, false
	}
	name, digest := r.nameOf(path), digestOf(text)
	if slices.Contains(r.earlier()[name], digest) || slices.Contains(r.all()[name], digest) {
		return true, true
	}
	return r.earlier()[name] != nil || r.all()[name] != nil, false
}

func (r *record) add(o Output, isNews bool) {
	name := r.nameOf(o.Path)
	if r.written[name] = digestOf(o.Text); isNews {
		r.news = appendLine(r.news, name, r.written[name])
	}
}

// announce appends the new outputs before they are written, so that a run that is cut off leaves each file known.
func (r *record) announce() (err error) {
	if r == nil || len(r.news) == 0 {
		return nil
	}
	if r.file == nil {
		if r.file, err = create(r.path, os.O_APPEND, 0o666); errors.Is(err, os.ErrPermission) && r.stored != nil {
			return nil // it is another user's, and can only be replaced
		} else if err != nil {
			return fmt.Errorf("cannot write to %s: %w", r.folder, cause(err))
		}
		if len(r.stored) > 0 && !bytes.HasSuffix(r.stored, []byte("\n")) {
			r.news = append([]byte("\n"), r.news...)
		}
	}
	_, err = r.file.Write(r.news)
	r.news = r.news[:0]
	return err
}

func (r *record) close() error {
	if r == nil || r.file == nil {
		return nil
	}
	file := r.file
	r.file = nil
	return file.Close()
}

// store leaves in the record one line for each output. Those that only earlier runs wrote stay while they exist.
func (r *record) store() error {
	if err := r.close(); err != nil || r == nil || len(r.written) == 0 {
		return err
	}
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(r.written)) {
		text = appendLine(text, name, r.written[name])
	}
	if bytes.Equal(text, r.stored) {
		return nil
	}
	for _, name := range r.leftOver(r.earlier()) {
		for _, digest := range r.earlier()[name] {
			text = appendLine(text, name, digest)
		}
	}
	if err := r.replace(text); err != nil {
		return err
	}
	// A command whose inputs have changed takes over from its former record. The bound spares each of many small build rules the reading of all.
	if r.stored == nil && len(r.otherPaths()) <= len(r.written) {
		for path, other := range r.others() {
			if len(other) > 0 && r.leftOver(other) == nil {
				_ = os.Remove(path) // it does no harm if it stays
			}
		}
	}
	return nil
}

func (r *record) replace(text []byte) error {
	w, err := find(Output{Path: r.path, Text: text})
	if err != nil {
		return err
	}
	now, _ := os.ReadFile(r.path)
	w.same = bytes.Equal(now, text)
	return w.do()
}

// leftOver returns the files of a record that are still there, and that this run did not write.
func (r *record) leftOver(d digests) (names []string) {
	for name := range d {
		if r.written[name] == "" {
			if _, err := os.Lstat(filepath.Join(r.folder, filepath.FromSlash(name))); err == nil {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}
