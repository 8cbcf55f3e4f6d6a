//go:build !unix

package migrate

import "os"

// A folder has no lock here.

func isLocked(*os.File) bool { return false }

func unlock(*os.File) {}
