package save

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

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
