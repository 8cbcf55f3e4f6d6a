package save

import (
	"os"

	"golang.org/x/sys/unix"
)

// copyACL gives a file the access control list of another. Without the list, the
// group's bits of the mode, which are its mask, would let the whole group in.
func copyACL(file *os.File, model string) error {
	const name = "system.posix_acl_access"
	size, err := unix.Getxattr(model, name, nil)
	if err != nil {
		_ = unix.Fremovexattr(int(file.Fd()), name) // the model has none, and the folder may have passed one on
		return nil
	}
	list := make([]byte, size)
	if size, err = unix.Getxattr(model, name, list); err != nil {
		return err
	}
	return unix.Fsetxattr(int(file.Fd()), name, list[:size], 0)
}
