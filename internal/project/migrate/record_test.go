//go:build unix

package migrate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The trees in testdata/version1 were written by the first release. They must never be made again.
func TestVersion1StillOpens(t *testing.T) {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("testdata/version1")))
	at := func(name string) string { return filepath.Join(folder, name) }
	original := read(t, at("source/scale.cu"))

	edit(t, at("source"), "scale.cu", "cudaDeviceSynchronize", "cudaDeviceReset")
	succeed(t, outAction, at("source"), at("out"), "")
	if got := read(t, at("out/scale.hip")); !strings.Contains(got, "hipDeviceReset") || !strings.Contains(got, "tuned by hand") {
		t.Errorf("the merge gave %s", got)
	}
	for _, name := range []string{"in-place", "cut-off"} {
		succeed(t, undoAction, at(name), "", "")
		if got := snapshot(t, at(name)); len(got) != 1 || read(t, at(name), "scale.cu") != original {
			t.Errorf("undoing %s gave %q", name, got)
		}
	}
}

// The trees in testdata/47443ba were written by that release, and must never be made again either. Its `out` has
// hand edits, conflict markers and the text of local.cfg; `in-place` has had two runs; the others were killed half way.
func treesOf47443ba(t *testing.T) (at func(name string) string) {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("testdata/47443ba")))
	return func(name string) string { return filepath.Join(folder, name) }
}

func mustHave(t *testing.T, path string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := read(t, path); !strings.Contains(text, part) {
			t.Errorf("%s lacks %q: %q", path, part, text)
		}
	}
}

func recordHolds(t *testing.T, root, text string) bool {
	t.Helper()
	archive, err := openTexts(filepath.Join(root, textsFile))
	must(t, err)
	defer archive.close()
	return archive.members[hashOf([]byte(text))] != nil
}

func TestAPortOf47443baUpdates(t *testing.T) {
	at := treesOf47443ba(t)
	secret := read(t, at("source/local.cfg"))
	if !recordHolds(t, at("out"), secret) {
		t.Fatal("the old record should hold the secret")
	}
	succeed(t, outAction, at("source"), at("out"), "size.hip [conflict]\n")
	if recordHolds(t, at("out"), secret) {
		t.Error("a run that changed no file left the secret in the record")
	}
	edit(t, at("source"), "main.cu", "cudaDeviceReset", "cudaDeviceSynchronize")
	edit(t, at("source"), "notes.txt", "last", "last, from upstream")
	edit(t, at("source"), "inc/api.h", "start", "begin")
	files{"size.hip": "int size = 2;\n"}.put(t, at("out"))
	succeed(t, outAction, at("source"), at("out"), "")
	mustHave(t, at("out/main.hip"), "threads = 256", "hipDeviceSynchronize")
	mustHave(t, at("out/notes.txt"), "first, by hand\n\nlast, from upstream\n")
	mustHave(t, at("out/inc/api.h"), "hipError_t begin();\r\n")
	mustHave(t, at("out/size.hip"), "size = 2")
}

func TestRunsInPlaceOf47443baUpdateAndUndo(t *testing.T) {
	at := treesOf47443ba(t)
	edit(t, at("source"), "size.cu", "= 3", "= 4") // as its second run found it
	edit(t, at("source"), "main.cu", "128", "64")
	must(t, os.WriteFile(at("in-place/main.cu"), []byte(read(t, at("source/main.cu"))), 0o644))
	succeed(t, inPlaceAction, at("in-place"), "", "")
	mustHave(t, at("in-place/main.hip"), "threads = 64", "hipDeviceReset")
	succeed(t, undoAction, at("in-place"), "", "")
	snapshot(t, at("in-place")).mustEqual(t, "undone", snapshot(t, at("source")))
}

func TestJournalsOf47443baAreEnded(t *testing.T) {
	at := treesOf47443ba(t)
	target, err := Open(at("source"), at("cut-off-out"))
	must(t, err)
	resumed, err := target.Resume()
	if target.Close(); err != nil || len(resumed) != 1 || resumed[0] != (Update{Create, "size.hip"}) {
		t.Errorf("the rest of the run was %v, %v", resumed, err)
	}
	succeed(t, outAction, at("source"), at("cut-off-out"), "")
	mustHave(t, at("cut-off-out/size.hip"), "hip_runtime.h", "size = 3")
	if recordHolds(t, at("cut-off-out"), read(t, at("source/local.cfg"))) {
		t.Error("the secret is still in the record")
	}
	succeed(t, undoAction, at("cut-off-in-place"), "", "")
	snapshot(t, at("cut-off-in-place")).mustEqual(t, "undone", snapshot(t, at("source")))
}

func TestTheRecordDropsTextsThatAreNoLongerNeeded(t *testing.T) {
	source, out := files{"k.cu": "cudaError_t first;\n"}.put(t, t.TempDir()), t.TempDir()
	succeed(t, outAction, source, out, "")
	first := read(t, out, "k.hip")
	edit(t, source, "k.cu", "first", "second")
	succeed(t, outAction, source, out, "")
	if recordHolds(t, out, first) || !recordHolds(t, out, read(t, out, "k.hip")) {
		t.Error("the record should hold the last translation alone")
	}
}
