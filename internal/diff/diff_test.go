package diff_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/kernport/kernport/internal/diff"
)

func TestUnified(t *testing.T) {
	got := diff.Unified("k.cu", []byte("1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11"), []byte("one\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n"))
	want := "--- a/k.cu\n+++ b/k.cu\n@@ -1,4 +1,4 @@\n-1\n+one\n 2\n 3\n 4\n" +
		"@@ -8,4 +8,4 @@\n 8\n 9\n 10\n-11\n\\ No newline at end of file\n+11\n"
	if string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := diff.Unified("k.cu", []byte("same\n"), []byte("same\n")); got != nil {
		t.Errorf("equal files gave %q", got)
	}
}

func TestGitAppliesIt(t *testing.T) { applyRandomPatches(t, "git", "apply", "--whitespace=nowarn") }

func applyRandomPatches(t *testing.T, tool ...string) {
	lines := []string{"a\n", "b\n", "}\n", "\n", "crlf\r\n", "caf\xe9\n", "--- a\n", "lone\rreturn\n"}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (out []byte) {
		for range 1 + random.IntN(30) {
			out = append(out, lines[random.IntN(len(lines))]...)
		}
		return append(out, "unended"[:random.IntN(2)*7]...)
	}
	dir, want := t.TempDir(), map[string][]byte{}
	var patch []byte
	for i := range 90 {
		name := fmt.Sprintf([]string{"%d.cu", "with space %d.cu", "q\"\\é%d.cu", "it's\t%d.cu", "café%d.cu"}[i%5], i)
		f := diff.File{OldPath: name, NewPath: name + ".hip", Before: text(), After: text()}
		switch i % 6 {
		case 0, 1:
			f.NewPath = name
		case 2:
			f.After = f.Before
		case 3:
			f.OldPath, f.NewPath, f.Before = "", "new/"+name, nil
		case 4:
			f.Before, f.After = f.Before[:i%4], nil
		}
		if f.OldPath != "" {
			if err := os.WriteFile(filepath.Join(dir, name), f.Before, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want[f.NewPath] = f.After; i%6 == 0 {
			patch = append(patch, diff.Unified(name, f.Before, f.After)...)
		} else {
			patch = append(patch, f.Patch()...)
		}
	}
	cmd := exec.Command(tool[0], tool[1:]...)
	cmd.Dir, cmd.Stdin = dir, bytes.NewReader(patch)
	cmd.Env = append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", tool[0], err, out)
	}
	for name, text := range want {
		if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !bytes.Equal(got, text) {
			t.Errorf("%s made %s %q, want %q", tool[0], name, got, text)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 75+1 {
		t.Errorf("%s left %d files", tool[0], len(left))
	}
}

func TestWords(t *testing.T) {
	removed, added := diff.Words("cudaFree(caf\xe9); // a b", "hipFree(caf\xe9); // c d")
	if got := fmt.Sprint(removed, added); got != "[{0 8} {19 22}] [{0 7} {18 21}]" {
		t.Errorf("got %s", got)
	}
}

func TestAlignPairsLinesThatAreAlike(t *testing.T) {
	old := []string{"{", "cudaFree(p);", "x = cudaSuccess;", "gone", "}"}
	updated := []string{"{", "#include <a>", "hipFree(p);", "x = hipSuccess;", "}"}
	if got := fmt.Sprint(diff.Align(old, updated)); got != "[{1 1 false} {0 2 true} {2 3 true} {3 4 true} {4 0 true} {5 5 false}]" {
		t.Errorf("got %s", got)
	}
}

func TestAlignHasEveryLineOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	text := func() (lines []string) {
		for range random.IntN(12) {
			lines = append(lines, fmt.Sprint(random.IntN(3), random.IntN(4)))
		}
		return lines
	}
	for range 2000 {
		old, updated := text(), text()
		var line, newLine int
		for _, p := range diff.Align(old, updated) {
			line, newLine = line+min(p.Old, 1), newLine+min(p.New, 1)
			if p.Old != 0 && p.Old != line || p.New != 0 && p.New != newLine || !p.Changed && old[p.Old-1] != updated[p.New-1] {
				t.Fatalf("%q and %q give %v", old, updated, diff.Align(old, updated))
			}
		}
		if line != len(old) || newLine != len(updated) {
			t.Fatalf("%q and %q lose lines", old, updated)
		}
	}
}

func TestMoreLinesThanRunes(t *testing.T) {
	var before []byte
	for i := range 1_150_000 {
		before = fmt.Appendf(before, "%x\n", i)
	}
	got := diff.Unified("big", before, append(bytes.Clone(before), "end\n"...))
	if !bytes.Contains(got, []byte("@@ -1149998,3 +1149998,4 @@")) || bytes.Count(got, []byte("\n")) != 7 {
		t.Errorf("got %.300s", got)
	}
}
