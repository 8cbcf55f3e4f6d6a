//go:build toolchain

package toolchain

import (
	"path/filepath"
	"testing"
)

// Prefix returns the folder that holds the compiler's bin.
func (c Compiler) Prefix(t testing.TB) string {
	t.Helper()
	return filepath.Dir(filepath.Dir(c.path(t)))
}
