//go:build unix

package inputs

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// examine returns a file's stamp and when it last changed. Both rest on ctime, which no edit can keep or set back.
func examine(path string) (stamp string, changed time.Time) {
	var target, link unix.Stat_t
	if unix.Stat(path, &target) != nil || unix.Lstat(path, &link) != nil {
		return "", changed
	}
	return fmt.Sprint(target.Ino, target.Size, target.Mtim.Nano(), target.Ctim.Nano()), time.Unix(0, max(target.Ctim.Nano(), link.Ctim.Nano()))
}
