//go:build unix

package migrate

import (
	"errors"
	"os"
	"syscall"
)

// isLocked tries to lock a folder. A file system that has no locks lets every run in.
func isLocked(folder *os.File) bool {
	return errors.Is(syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// unlock comes before closing, since a child process that is just starting shares the lock.
func unlock(folder *os.File) { _ = syscall.Flock(int(folder.Fd()), syscall.LOCK_UN) }
