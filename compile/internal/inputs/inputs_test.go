package inputs

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestPrerequisites(t *testing.T) {
	rule := "object: a.c my\\ dir/b.h \\\n c\\#d$$e.h f:g.h h\\i.h j\\\\\\ k.h \\\r\n caf\xe9.h\n"
	want := []string{"a.c", "my dir/b.h", "c#d$e.h", "f:g.h", `h\i.h`, `j\ k.h`, "caf\xe9.h"}
	if got := prerequisites(rule); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEdits(t *testing.T) {
	dir, scratch := t.TempDir(), t.TempDir()
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	header, library, depfile := filepath.Join(dir, "a.h"), filepath.Join(dir, "a.a"), filepath.Join(scratch, "d")
	write(library, "")
	build := func(read string, meanwhile func()) (List, bool) {
		write(header, "1")
		r := NewRecorder(scratch)
		r.DependencyFlags(depfile)
		write(depfile, "object: "+read+"\n")
		if rest := r.Linked("(" + library + ")a.o\nld: warning\n"); rest != "ld: warning\n" {
			t.Errorf("the linker's messages are %q", rest)
		}
		meanwhile()
		return r.Finish(nil)
	}

	list, complete := build(header, func() {})
	info, err := os.Stat(header)
	if err != nil || !complete || !list.Holds() {
		t.Fatalf("an unchanged build does not hold: %v, %v", list, err)
	}
	write(header, "2")
	if err := os.Chtimes(header, info.ModTime(), info.ModTime()); err != nil || list.Holds() {
		t.Errorf("an edit that keeps the size and the time is missed: %v", err)
	}
	if _, complete := build(header, func() { write(header, "2") }); complete {
		t.Error("an edit during the build is missed")
	}
	if _, complete := build(header+"-misspelled", func() {}); complete {
		t.Error("a name that leads to no file is trusted")
	}
}
