package save_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/kernport/kernport/internal/save"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFileMakesItsFolderAndLeavesNothingElse(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, save.File("a/b/out", []byte("text")))
	text, _ := os.ReadFile("a/b/out")
	if entries, _ := os.ReadDir("a/b"); string(text) != "text" || len(entries) != 1 {
		t.Errorf("got %q among %v", text, entries)
	}
}

func TestFileKeepsALinkAndAMode(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("real", []byte("old"), 0o700))
	must(t, os.Symlink("real", "link"))
	must(t, save.File("link", []byte("new")))
	text, _ := os.ReadFile("real")
	if info, _ := os.Stat("real"); string(text) != "new" || info.Mode().Perm() != 0o700 {
		t.Errorf("got %q with mode %v", text, info.Mode())
	}
}

// Build tools go by the time of a file.
func TestFileLeavesAnIdenticalFileUntouched(t *testing.T) {
	t.Chdir(t.TempDir())
	then := time.Unix(1e9, 0)
	must(t, save.File("out", []byte("same")))
	must(t, os.Chtimes("out", then, then))
	must(t, save.File("out", []byte("same")))
	if info, _ := os.Stat("out"); !info.ModTime().Equal(then) {
		t.Errorf("it was written again at %v", info.ModTime())
	}
}

func TestFileRefusesAFolder(t *testing.T) {
	if save.File(t.TempDir(), nil) == nil {
		t.Error("no error")
	}
}

func TestOutputMakesFoldersAndLeavesNoDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "port", "a.hip")
	for _, text := range []string{"new", "replaced"} {
		if err := save.Output(path, []byte(text)); err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(filepath.Dir(path)); string(got) != text || len(entries) != 1 {
			t.Errorf("the file holds %q, and its folder %v", got, entries)
		}
	}
}
