package unit_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"weak"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/unit"
)

func loader(t *testing.T, search unit.Search) *unit.Loader {
	t.Chdir(t.TempDir())
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"src/a.h":               "#include \"b.h\"\n#define A 1\ntypedef int Size;",
		"src/b.h":               "#include \"a.h\"\n#include \"main.cu\"",
		"src/main.cu":           "",
		"src/binary.h":          "\x00",
		"src/kernport/warp.h":   "",
		"include/a.h":           "",
		"include/lib/c.h":       "",
		"sdk/cuda.h":            "",
		"sdk/crt/host_config.h": "",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(".", files); err != nil {
		t.Fatal(err)
	}
	search.IsToolkit = func(path string) bool { return path == "cuda.h" }
	search.IsSupport = func(path string) bool { return strings.HasPrefix(path, "kernport/") }
	return unit.NewLoader(search)
}

func TestIncludesAreFound(t *testing.T) {
	for _, test := range []struct {
		name, include string
		search        unit.Search
		want          []string
	}{
		{"beside the file first, and a cycle once", `"a.h"`, unit.Search{Dirs: []string{"include"}}, []string{"src/a.h", "src/b.h"}},
		{"angle brackets pass over the file's folder", `<a.h>`, unit.Search{Dirs: []string{"include"}}, []string{"include/a.h"}},
		{"among the inputs", `<lib/c.h>`, unit.Search{Inputs: []string{"include/lib/c.h"}}, []string{"include/lib/c.h"}},
		{"with backslashes", `"..\include\a.h"`, unit.Search{}, []string{"include/a.h"}},
		{"not in an SDK", `<cuda.h>`, unit.Search{Dirs: []string{"sdk"}}, nil},
		{"not a support header", `"kernport/warp.h"`, unit.Search{}, nil},
		{"not a binary file", `"binary.h"`, unit.Search{}, nil},
		{"not a folder", `"kernport"`, unit.Search{}, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			u := loader(t, test.search).Load("src/main.cu", "#include "+test.include)
			root, _ := os.Getwd()
			var got []string
			for _, h := range u.Headers {
				path, _ := filepath.Rel(root, h.Path)
				got = append(got, filepath.ToSlash(path))
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestUnitSeesWhatItsIncludesDeclare(t *testing.T) {
	u := loader(t, unit.Search{Defines: []string{"FAST", "N=4"}}).Load("src/main.cu", `#include "b.h"`)
	u.Parse(ast.CUDA)
	for _, name := range []string{"A", "FAST", "N"} {
		if u.Macros.Lookup(name) == nil {
			t.Errorf("%s is no macro", name)
		}
	}
	if s := u.Info.Lookup("Size", 0); s == nil || !s.IsType() {
		t.Errorf("Size is %v", s)
	}
}

func TestAHeaderIsSharedWhileInUseAndThenDropped(t *testing.T) {
	l := loader(t, unit.Search{})
	load := func(name string) *unit.Header { return l.Load("src/main.cu", `#include "`+name+`"`).Headers[0] }
	crowdOut := func() {
		for _, name := range []string{"1.h", "2.h", "3.h"} {
			if err := os.WriteFile("src/"+name, []byte(strings.Repeat(" ", 2<<20)), 0o644); err != nil {
				t.Fatal(err)
			}
			load(name)
		}
		runtime.GC()
	}
	held := load("a.h")
	if crowdOut(); load("a.h") != held {
		t.Error("a header in use was read twice")
	}
	dropped := weak.Make(held)
	if crowdOut(); dropped.Value() != nil || !strings.Contains(load("a.h").Tokens.Source, "Size") {
		t.Error("a header that nothing uses is kept, or cannot be read again")
	}
}
