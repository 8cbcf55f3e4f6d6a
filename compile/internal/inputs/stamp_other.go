//go:build !unix

package inputs

import (
	"crypto/sha256"
	"fmt"
	"os"
	"time"
)

// examine returns a file's stamp and when it last changed. With no ctime, only the content shows every edit.
func examine(path string) (stamp string, changed time.Time) {
	content, err := os.ReadFile(path)
	info, failure := os.Stat(path)
	if err != nil || failure != nil {
		return "", changed
	}
	return fmt.Sprintf("%x", sha256.Sum256(content)), info.ModTime()
}
