package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestPut(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	put := func(text string) string {
		dir, err := Put("kind", map[string][]byte{"sub/a.h": []byte(text)}, t.TempDir())
		if got, _ := os.ReadFile(filepath.Join(dir, "sub", "a.h")); err != nil || string(got) != text {
			t.Fatalf("got %q, %v, want %q", got, err, text)
		}
		return dir
	}
	first := put("one")
	if err := os.Remove(filepath.Join(first, "sub", "a.h")); err != nil {
		t.Fatal(err)
	}
	if put("one") != first || put("two") == first {
		t.Error("a folder's name does not follow its content")
	}

	old := time.Now().Add(-2 * unusedFor)
	if err := os.Chtimes(first, old, old); err != nil {
		t.Fatal(err)
	}
	put("three")
	if _, err := os.Stat(first); err == nil {
		t.Error("an unused folder is kept")
	}

	t.Setenv("HOME", "")
	put("with no cache")
}
