//go:build !unix

package migrate

import "os"

// A folder has no lock here, and a new file inherits its access rights.

func isLocked(*os.File) bool { return false }

func unlock(*os.File) {}

func giveOwner(*os.File, ...string) {}
