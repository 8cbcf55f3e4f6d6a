package migrate

import (
	"errors"
	"os"
	"syscall"
)

// fewFlushes is how many files are sooner flushed one by one than with their whole file system.
const fewFlushes = 64

// flush makes files and folders last through a power cut. It also brings out a full
// disk, which a network file system may not report when a file is written.
func flush(paths []string) error {
	for _, full := range paths {
		file, err := os.Open(full)
		if err != nil {
			continue // its mode may forbid reading
		}
		whole := len(paths) > fewFlushes && flushFileSystem(file)
		err = file.Sync()
		_ = file.Close() // it was not written through
		// Other errors come from systems that cannot flush a folder, or a file that is open for reading.
		if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EIO) {
			return err
		} else if whole {
			break
		}
	}
	return nil
}
