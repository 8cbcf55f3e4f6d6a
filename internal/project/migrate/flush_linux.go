package migrate

import (
	"os"

	"golang.org/x/sys/unix"
)

func flushFileSystem(member *os.File) bool { return unix.Syncfs(int(member.Fd())) == nil }
