package save

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// A write is an output with what was found at its path.
type write struct {
	Output
	// target is the path with its links followed, and old is what stands there, or nil.
	target string
	old    fs.FileInfo
	// same is set if that holds the output's text already.
	same bool
}

// IsDevice reports whether a path is a device or names an open file, as /dev/null and /dev/stdout do. Nothing can be put beside it.
func IsDevice(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&fs.ModeDevice != 0 || isDescriptor(path)
}

func isDescriptor(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

// isStream is true of what is written to, and cannot be replaced.
func (w *write) isStream() bool {
	return w.old != nil && (!w.old.Mode().IsRegular() || isDescriptor(w.Path))
}

// find looks at an output's path. It follows a link even to a file that is not there yet.
func find(o Output) (w *write, err error) {
	w = &write{Output: o, target: o.Path}
	for w.old, err = os.Lstat(w.target); err == nil && w.old.Mode()&fs.ModeSymlink != 0; w.old, err = os.Lstat(w.target) {
		if w.old, err = os.Stat(w.target); err == nil {
			if !w.isStream() {
				w.target, err = filepath.EvalSymlinks(w.target)
			}
			return w, err
		} else if !errors.Is(err, fs.ErrNotExist) {
			return w, err
		}
		folder, folderErr := filepath.EvalSymlinks(filepath.Dir(w.target))
		if w.target, err = os.Readlink(w.target); err != nil || folderErr != nil {
			return w, cmp.Or(err, folderErr)
		} else if !filepath.IsAbs(w.target) {
			w.target = filepath.Join(folder, w.target)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return w, err
}

func (w *write) do() (err error) {
	switch {
	case w.isStream():
		err = os.WriteFile(w.Path, w.Text, 0o666)
	case w.same:
		// Build tools go by the time of a file, so it is left alone.
		err = w.correctMode()
	default:
		err = w.replace()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", w.Path, cause(err))
	}
	return nil
}

// modeFrom returns the mode that the output takes from an existing file.
func (w *write) modeFrom(model fs.FileInfo) fs.FileMode {
	mode := model.Mode() &^ fs.ModeType
	if w.Executable {
		mode |= mode & 0o444 >> 2 // whoever may read it may run it
	}
	return mode
}

func (w *write) correctMode() error {
	mode := w.modeFrom(w.old)
	if w.Like != nil {
		mode &= w.Like.Mode()
	}
	if mode = w.Access.narrowFor(ownerOf(w.old), mode); mode == w.old.Mode() {
		return nil
	}
	return os.Chmod(w.target, mode)
}

// wouldChangeOwner reports whether the old file is another user's, and can be replaced but not written into.
func (w *write) wouldChangeOwner() bool {
	// Root may give a file away, and Windows has no such number.
	if user := os.Geteuid(); user <= 0 || user == ownerOf(w.old).user {
		return false
	}
	file, err := os.OpenFile(w.target, os.O_WRONLY, 0)
	return err != nil || file.Close() != nil
}

// replace writes a draft, and renames it.
func (w *write) replace() error {
	model, mode := w.old, fs.FileMode(0o666)
	if w.Like != nil {
		model = w.Like
	} else if w.Executable {
		mode = 0o777
	}
	if model != nil {
		mode = 0o600
	}
	file, err := createDraft(filepath.Dir(w.target), w.Access.Narrow(mode))
	if err != nil {
		return err
	}
	given, err := w.settle(file, model)
	if err == nil {
		_, err = file.Write(w.Text)
	}
	// A new output can be made again, and flushing it would take several times as long as translating it.
	if err == nil && model != nil {
		err = file.Sync()
	}
	if err = cmp.Or(err, file.Close()); err == nil && !given && w.old != nil {
		// Only root can give a file away, so the one way to keep its owner is to write into it.
		if into, denied := w.openOld(); denied == nil {
			if err = overwrite(into, w.Text); err != nil {
				return fmt.Errorf("%w; its new text is in %s", cause(err), file.Name())
			}
			return os.Remove(file.Name())
		}
	}
	if err == nil {
		err = os.Rename(file.Name(), w.target)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first error says what is wrong
	}
	return err
}

func (w *write) settle(file *os.File, model fs.FileInfo) (given bool, err error) {
	if model == nil && w.Access.denied == 0 {
		return true, nil
	} else if model == nil {
		created, err := file.Stat() // for the mode that the umask leaves
		if err != nil {
			return false, err
		}
		return Settle(file, created.Mode(), nil, w.Access)
	}
	if w.Like == nil {
		if err := copyACL(file, w.target); err != nil {
			return false, err
		}
	}
	return Settle(file, w.modeFrom(model), model, w.Access)
}

func (w *write) openOld() (*os.File, error) {
	if err := w.correctMode(); err != nil {
		return nil, err
	}
	return os.OpenFile(w.target, os.O_WRONLY, 0)
}

func overwrite(file *os.File, text []byte) error {
	_, err := file.Write(text)
	return cmp.Or(err, file.Truncate(int64(len(text))), file.Sync(), file.Close())
}

func createDraft(folder string, mode fs.FileMode) (*os.File, error) {
	// O_NONBLOCK changes nothing for a regular file, and spares four system calls in which Go would try it.
	return create(filepath.Join(folder, ".kernport-"+strconv.FormatUint(rand.Uint64(), 36)), os.O_EXCL|syscall.O_NONBLOCK, mode)
}

// create opens a file for writing, and makes its folder if need be.
func create(path string, flags int, mode fs.FileMode) (*os.File, error) {
	flags |= os.O_WRONLY | os.O_CREATE
	file, err := os.OpenFile(path, flags, mode)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
			return os.OpenFile(path, flags, mode)
		}
	}
	return file, err
}

// cause drops the operation and path from an error, which may be those of a draft.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err
	}
	return err
}
