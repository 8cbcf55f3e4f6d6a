package glob_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/project/glob"
)

func TestGitignoreAgreesWithGit(t *testing.T) {
	const patterns = "# note\n*.o\n!keep.o\n/top\nbuild/\ndoc/*.txt\nlogs/**\na/**/z\n{b,c}\ntrailing  \n\\#hash\n[0-9].cu\r\n"
	names := strings.Fields("x.o d/x.o keep.o top d/top build/f d/build/f e/build doc/a.txt doc/d/a.txt d/doc/a.txt logs/f a/z a/m/n/z b {b,c} trailing #hash 7.cu 77.cu")
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, ".gitignore"), []byte(patterns), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := exec.Command("git", "init", "-q", root).Run(); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("git", "-c", "core.excludesFile=", "check-ignore", "--stdin")
	cmd.Dir, cmd.Stdin = root, strings.NewReader(strings.Join(names, "\n"))
	ignored, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	list := glob.Gitignore(root, []byte(patterns))
	for _, name := range names {
		if got := list.Covers(filepath.Join(root, name)); got != slices.Contains(strings.Fields(string(ignored)), name) {
			t.Errorf("%s is ignored: %v, and git disagrees", name, got)
		}
	}
}

func TestParse(t *testing.T) {
	list, err := glob.Parse("/tree", []string{"vendor/", "!vendor/ours.cu", "./gen.cu", "src/**/*.{c,h}"})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"/tree/a/vendor/x.cu": true, "/tree/vendor/ours.cu": false, "/tree/gen.cu": true, "/tree/a/gen.cu": false,
		"/tree/src/a/b.h": true, "/tree/src/b.cu": false, "/other/vendor/x.cu": false,
	} {
		if list.Covers(name) != want {
			t.Errorf("%s is covered: %v", name, !want)
		}
	}
	for _, bad := range []string{"", "[a"} {
		if _, err := glob.Parse("/tree", []string{bad}); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
