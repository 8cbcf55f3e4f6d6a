//go:build !linux

package migrate

import "os"

func flushFileSystem(*os.File) bool { return false }
