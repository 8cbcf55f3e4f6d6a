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

func TestToolsApplyIt(t *testing.T) {
	lines := []string{"a\n", "b\n", "}\n", "\n", "crlf\r\n", "caf\xe9\n", "--- a\n", "lone\rreturn\n"}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (out []byte) {
		for range 1 + random.IntN(30) {
			out = append(out, lines[random.IntN(len(lines))]...)
		}
		return append(out, "unended"[:random.IntN(2)*7]...)
	}
	for _, tool := range [][]string{{"git", "apply", "--whitespace=nowarn"}, {"patch", "-p1", "--binary"}} {
		dir, want := t.TempDir(), map[string][]byte{}
		var patch []byte
		for i := range 60 {
			name := fmt.Sprintf([]string{"%d.cu", "with space %d.cu", "q\"\\é%d.cu"}[i%3], i)
			before := text()
			if err := os.WriteFile(filepath.Join(dir, name), before, 0o644); err != nil {
				t.Fatal(err)
			}
			want[name] = text()
			patch = append(patch, diff.Unified(name, before, want[name])...)
		}
		cmd := exec.Command(tool[0], tool[1:]...)
		cmd.Dir, cmd.Stdin = dir, bytes.NewReader(patch)
		cmd.Env = append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", tool[0], err, out)
		}
		for name, text := range want {
			if got, _ := os.ReadFile(filepath.Join(dir, name)); !bytes.Equal(got, text) {
				t.Errorf("%s made %s %q, want %q", tool[0], name, got, text)
			}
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
