package save

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/google/renameio/v2/maybe"
)

// File writes text to path, and makes its folder if need be. It writes through a
// symbolic link, keeps an existing file's mode, and leaves an identical file untouched.
func File(path string, text []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := os.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		switch mode = info.Mode().Perm(); {
		case info.IsDir():
			return fmt.Errorf("%s is a folder", path)
		case !info.Mode().IsRegular():
			// A device or pipe cannot be replaced.
			return os.WriteFile(path, text, mode)
		case info.Size() == int64(len(text)):
			if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, text) {
				return nil
			}
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return maybe.WriteFile(path, text, mode)
}

// Output is File for what can be made again. A new file still appears whole, but is not
// flushed to the disk, which would take several times as long as translating it.
func Output(path string, text []byte) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return File(path, text)
	}
	draft := filepath.Join(filepath.Dir(path), ".kernport-"+strconv.FormatUint(rand.Uint64(), 36))
	// O_NONBLOCK changes nothing for a regular file, and spares four system calls in which Go would try it.
	const create = os.O_WRONLY | os.O_CREATE | os.O_EXCL | syscall.O_NONBLOCK
	file, err := os.OpenFile(draft, create, 0o666)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		file, err = os.OpenFile(draft, create, 0o666)
	}
	if err != nil {
		return File(path, text) // for an error that names the path
	}
	_, err = file.Write(text)
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // the first error says what is wrong
	}
	return err
}
