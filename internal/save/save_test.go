package save_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/save"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, text string, mode os.FileMode) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), mode))
	must(t, os.Chmod(path, mode))
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if text, err := os.ReadFile(path); err != nil || string(text) != want {
		t.Errorf("%s holds %q (%v), want %q", path, text, err, want)
	}
}

func hasMode(t *testing.T, path string, want os.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	if must(t, err); info.Mode() != want {
		t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
	}
}

func refused(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v, want one with %q", err, part)
		}
	}
}

// start adds a text to a recorded batch under each name, as one command would.
func start(folder, text string, names ...string) (*save.Batch, error) {
	batch, paths := save.NewBatch(), make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(folder, name)
	}
	batch.RecordIn(folder, paths...)
	for _, path := range paths {
		if err := batch.Add(save.Output{Path: path, Text: []byte(text)}); err != nil {
			return nil, err
		}
	}
	return batch, nil
}

func run(folder, text string, names ...string) error {
	batch, err := start(folder, text, names...)
	if err != nil {
		return err
	}
	return batch.Commit()
}

func TestWriteMakesItsFolderAndLeavesNothingElse(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, text := range []string{"new", "replaced"} {
		must(t, save.Write(save.Output{Path: "a/b/out", Text: []byte(text), InPlace: true}))
		holds(t, "a/b/out", text)
		if entries, _ := os.ReadDir("a/b"); len(entries) != 1 {
			t.Errorf("the folder holds %v", entries)
		}
	}
	refused(t, save.Write(save.Output{Path: "a"}), "is a folder")
	refused(t, save.Write(save.Output{Path: "a/b/out/c"}), "a/b/out/c: not a directory")
}

func TestLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "real", "old", 0o775|os.ModeSetgid)
	must(t, os.Symlink("real", "link"))
	must(t, os.Link("real", "twin"))
	refused(t, save.Write(save.Output{Path: "link", Text: []byte("new")}), "link is there already")
	refused(t, save.Write(save.Output{Path: "twin", Text: []byte("new"), MayReplace: save.Kind{}.NoSource}, "link"), "twin is an input")
	must(t, save.Write(save.Output{Path: "link", Text: []byte("new"), InPlace: true}))
	holds(t, "real", "new")
	holds(t, "twin", "old")
	hasMode(t, "real", 0o775|os.ModeSetgid)

	must(t, os.Symlink("later", "dangling"))
	must(t, os.Symlink(".", "here"))
	refused(t, run(".", "text", "dangling", "here/later"), "here/later is the same file as the output dangling")
	must(t, run(".", "text", "dangling"))
	holds(t, "later", "text")

	must(t, os.Symlink("loop", "loop"))
	refused(t, run(".", "text", "loop"), "loop: too many")
}

// Build tools go by the time of a file.
func TestAnIdenticalFileIsUntouched(t *testing.T) {
	t.Chdir(t.TempDir())
	then := time.Unix(1e9, 0)
	put(t, "out", "same", 0o644)
	must(t, os.Chtimes("out", then, then))
	must(t, run(".", "same", "out"))
	if info, _ := os.Stat("out"); !info.ModTime().Equal(then) {
		t.Errorf("it was written again at %v", info.ModTime())
	}
	// It is known from now on, which is how a folder with no record gets one.
	must(t, run(".", "changed", "out"))
}

func TestARefusalNamesAllAndWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, run("out", "first", "a", "edited"))
	put(t, "out/edited", "by hand", 0o644)
	put(t, "out/own", "by hand", 0o644)
	refused(t, run("out", "second", "a", "new", "edited", "own"), "out/edited has been edited", "out/own is there already")
	holds(t, "out/a", "first")
	holds(t, "out/edited", "by hand")
	if _, err := os.Stat("out/new"); err == nil {
		t.Error("out/new was written")
	}
}

func TestTheRecordOutlastsAMoveAndACheckout(t *testing.T) {
	t.Chdir(t.TempDir())
	names := []string{"a", "odd \"\n\xe9/b"}
	must(t, run("out", "first\n", names...))
	must(t, os.Rename("out", "moved"))
	records, _ := filepath.Glob("moved/kernport/written/*")
	for _, path := range append(records, "moved/a") {
		text, err := os.ReadFile(path)
		must(t, err)
		put(t, path, string(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))), 0o644)
	}
	must(t, run("moved", "second\n", names...))
	holds(t, "moved/a", "second\n")
}

func TestARunThatIsCutOffLeavesItsFilesKnown(t *testing.T) {
	t.Chdir(t.TempDir())
	_, err := start("out", "first", "a", "b")
	must(t, err)
	holds(t, "out/b", "first")
	must(t, run("out", "second", "a", "b"))
}

func TestAnotherSetOfOutputsTakesOverTheRecord(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, run("out", "first", "a", "b"))
	must(t, run("out", "second", "a", "b", "c"))
	if records, _ := os.ReadDir("out/kernport/written"); len(records) != 1 {
		t.Errorf("the records are %v", records)
	}
	must(t, run("out", "third", "b"))
	must(t, run("out", "fourth", "a", "b", "c"))
}

func TestAFileMayHaveTheRecordFoldersName(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "kernport", "the program", 0o755)
	must(t, run(".", "first", "a"))
	must(t, run(".", "second", "a"))
}

func TestParallelRulesShareAFolder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "out")
	for round := range 6 {
		var rules sync.WaitGroup
		for rule := range 8 + round {
			rules.Go(func() {
				if err := run(folder, fmt.Sprint(round), "kernport/shared.h", fmt.Sprint(rule)); err != nil {
					t.Error(err)
				}
			})
		}
		rules.Wait()
	}
}

func TestOutputsAreAsPrivateAsTheirSources(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "open", "", 0o644)
	put(t, "team", "", 0o640)
	put(t, "own", "", 0o600)
	put(t, "closed/open", "", 0o644)
	must(t, os.Chmod("closed", 0o700))
	for sources, want := range map[string]os.FileMode{"open -": 0o664, "open team": 0o660, "team own open": 0o600, "closed/open": 0o600} {
		access := save.NewSources(".").Access(strings.Fields(sources)...)
		for _, old := range []string{"text", "other"} {
			put(t, "out", old, 0o664)
			must(t, save.Write(save.Output{Path: "out", Text: []byte("text"), Access: access, MayReplace: save.Kind{}.NoSource}))
			hasMode(t, "out", want)
		}
	}
	must(t, save.Write(save.Output{Path: "program", Executable: true, Access: save.NewSources(".").Access("own")}))
	hasMode(t, "program", 0o700)
	if save.NewSources("closed").Access("closed/open") != (save.Access{}) {
		t.Error("the project's own folder made a file private")
	}
}

func TestNoSource(t *testing.T) {
	const cuda, hip, kernel, plain = "#include <cuda.h>\n", "// from cudaFree\n#include <hip/hip_runtime.h>\n", "__global__ void k();", "int f();"
	toHIP, toCUDA := save.Kind{Input: "in.cu", From: ast.CUDA, To: ast.HIP}, save.Kind{Input: "in.hip", From: ast.HIP, To: ast.CUDA}
	for _, c := range []struct {
		kind              save.Kind
		paths             string
		sources, products []string
	}{
		{toHIP, "a.cu A.CU a.cuh a.cl", []string{cuda, hip, kernel, plain}, nil},
		{toHIP, "a.hip a.cu.hip", []string{cuda}, []string{hip, kernel, plain}},
		{toHIP, "a.cpp a.h", []string{cuda, cuda + hip, kernel, plain}, []string{hip, "hipError_t e;"}},
		{toHIP, "a.txt a.cu.prehip a", []string{cuda, kernel}, []string{hip, plain, "\x7fELF\x00" + kernel}},
		{toCUDA, "a.cu a.cuh", []string{hip}, []string{cuda, kernel}},
		{save.Kind{Input: "in.cu", From: ast.HIP, To: ast.CUDA}, "a.cu", []string{hip, cuda, kernel}, nil},
		{save.Kind{Input: "in.cpp", From: ast.HIP, To: ast.HIP}, "a.cpp a.hip", []string{hip}, nil},
		{save.Kind{Input: "in.cu", From: ast.CUDA, To: ast.OpenCL}, "a.cl a.clcpp", nil, []string{"__kernel void k();"}},
		{save.Kind{}, "a.cu a.hip a.cl a.cpp a.h", []string{hip, plain}, nil},
		{save.Kind{}, "a.html a.ptx", nil, []string{cuda}},
	} {
		for _, path := range strings.Fields(c.paths) {
			for _, text := range slices.Concat(c.sources, c.products) {
				if got := c.kind.NoSource(path, []byte(text)); got != slices.Contains(c.products, text) {
					t.Errorf("%+v: NoSource(%s, %q) is %v", c.kind, path, text, got)
				}
			}
		}
	}
}
