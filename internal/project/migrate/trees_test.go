//go:build unix

package migrate

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/translate"
)

// files describes a tree. A content that starts with "-> " is a link, one that
// starts with "#!" may be run, and the content "/" is a folder.
type files map[string]string

var toHIP = Options{Translate: translate.Options{To: ast.HIP, OffloadArch: []string{"gfx90a"}}}

// project has a rename, an edit in place, a support header, a link and files that are only copied.
var project = files{
	"src/main.cu":    "#include \"../inc/api.h\"\n#include \"sum.cu\"\n\nint first = 1;\n\n\nint main() { return cudaDeviceReset(); }\n",
	"src/sum.cu":     "__global__ void sum(int *p) { *p = __shfl_down_sync(~0u, *p, 1); }\n",
	"src/alias.cu":   "-> sum.cu",
	"inc/api.h":      "#include <cuda_runtime.h>\r\ncudaError_t start();",
	"run.sh":         "#!/bin/sh\n",
	"data/table.bin": "\x00\x01",
	"empty":          "/",
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// put writes the files over whatever is there, and removes those with no content.
func (f files) put(t testing.TB, root string) string {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(f)) {
		full, text := filepath.Join(root, name), f[name]
		if must(t, os.RemoveAll(full)); text == "" {
			continue
		}
		must(t, os.MkdirAll(filepath.Dir(full), 0o755))
		switch target, isLink := strings.CutPrefix(text, "-> "); {
		case isLink:
			must(t, os.Symlink(target, full))
		case text == "/":
			must(t, os.Mkdir(full, 0o755))
		case strings.HasPrefix(text, "#!"):
			must(t, os.WriteFile(full, []byte(text), 0o755))
		default:
			must(t, os.WriteFile(full, []byte(text), 0o644))
		}
	}
	return root
}

// snapshot reads a tree with its modes, but for the inside of its record's folder.
func snapshot(t testing.TB, root string) files {
	t.Helper()
	found := files{}
	must(t, filepath.WalkDir(root, func(full string, entry fs.DirEntry, err error) error {
		if full == root {
			return nil
		} else if err != nil {
			return err
		}
		name, _ := filepath.Rel(root, full)
		info, err := entry.Info()
		must(t, err)
		var text []byte
		if target, err := os.Readlink(full); err == nil {
			text = []byte(target)
		} else if !entry.IsDir() {
			text, err = os.ReadFile(full)
			must(t, err)
		}
		if found[name] = fmt.Sprintf("%v %s", info.Mode(), text); name == recordFolder {
			return fs.SkipDir
		}
		return nil
	}))
	return found
}

func (f files) mustEqual(t testing.TB, what string, want files) {
	t.Helper()
	all := maps.Clone(f)
	maps.Copy(all, want)
	for name := range all {
		if f[name] != want[name] {
			t.Errorf("%s: %s is %q, want %q", what, name, f[name], want[name])
		}
	}
	if t.Failed() {
		t.FailNow()
	}
}

func read(t testing.TB, parts ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(parts...))
	must(t, err)
	return string(text)
}

func edit(t testing.TB, root, name, old, updated string) {
	t.Helper()
	text := read(t, root, name)
	if !strings.Contains(text, old) {
		t.Fatalf("%s has no %q", name, old)
	}
	files{name: strings.Replace(text, old, updated, 1)}.put(t, root)
}

// perform does what the command does, with a hook before each write if that is not nil.
// It returns the diagnostics about the target.
func perform(a action, source, out string, hook func() error) (said string, err error) {
	target, err := Open(source, out)
	if err != nil {
		return "", err
	}
	defer target.Close()
	if hook != nil {
		target.beforeWrite = hook
	}
	if a == undoAction {
		undoing, err := target.Undo(false)
		return join(undoing.Diagnostics), err
	}
	if _, err := target.Resume(); err != nil {
		return "", err
	}
	run, err := target.Plan(toHIP)
	if err != nil {
		return "", err
	}
	err = run.Apply()
	return join(run.Diagnostics()), err
}

func join(diagnostics []diag.Diagnostic) (text string) {
	for _, d := range diagnostics {
		text += fmt.Sprintf("%s [%s]\n", filepath.Base(d.File), d.Name)
	}
	return text
}

// succeed is perform for a run that must say just this.
func succeed(t testing.TB, a action, source, out, want string) {
	t.Helper()
	if said, err := perform(a, source, out, nil); err != nil || said != want {
		t.Fatalf("%s: %v; it said %q, want %q", a, err, said, want)
	}
}

// eachEntry visits root and all that is in it, folders first. It follows no link.
func eachEntry(t testing.TB, root string, visit func(full string, info fs.FileInfo)) {
	t.Helper()
	must(t, filepath.Walk(root, func(full string, info fs.FileInfo, err error) error {
		if err == nil {
			visit(full, info)
		}
		return err
	}))
}
