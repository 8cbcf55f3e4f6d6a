//go:build unix

package migrate

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestSecondRun(t *testing.T) {
	const lines = "1\n2\n3\n4\n5\n"
	for name, c := range map[string]struct {
		first, byHand, upstream files
		said                    string
		// want is the whole port.
		want files
	}{
		"both edit":            {files{"f": lines}, files{"f": "a\n" + lines}, files{"f": lines + "b\n"}, "", files{"f": "a\n" + lines + "b\n"}},
		"both make one edit":   {files{"f": lines}, files{"f": "a\n"}, files{"f": "a\n"}, "", files{"f": "a\n"}},
		"removed by hand":      {files{"f": lines, "g": "g"}, files{"f": ""}, nil, "", files{"g": "g"}},
		"removed upstream":     {files{"d/f": lines, "g": "g"}, nil, files{"d": ""}, "", files{"g": "g"}},
		"edited and removed":   {files{"d/f": lines}, files{"d/f": "a"}, files{"d": ""}, "f [kept-file]\n", files{"d/f": "a"}},
		"removed and edited":   {files{"d/f": lines}, files{"d": ""}, files{"d/f": "b"}, "f [kept-file]\n", files{"d/f": "b"}},
		"own file in a folder": {files{"d/f": lines}, files{"d/own": "a"}, files{"d": ""}, "", files{"d/own": "a"}},
		"binary":               {files{"f": "\x000"}, files{"f": "\x00a"}, files{"f": "\x00b"}, "f [conflict]\n", files{"f": "\x00a"}},
		"link":                 {files{"f": "-> 0"}, files{"f": "-> a"}, files{"f": "-> b"}, "f [conflict]\n", files{"f": "-> a"}},
		"made runnable":        {files{"f": lines}, files{"f": lines + "a\n"}, files{"f": "#!\n" + lines}, "", files{"f": "#!\n" + lines + "a\n"}},
		"link becomes folder":  {files{"d": "-> e", "e/g": "g"}, nil, files{"d": "/", "d/f": "b"}, "", files{"d/f": "b", "e/g": "g"}},
		"awkward name":         {files{"caf\xe9 5%.txt": lines}, files{"caf\xe9 5%.txt": "a\n" + lines}, files{"caf\xe9 5%.txt": lines + "b\n"}, "", files{"caf\xe9 5%.txt": "a\n" + lines + "b\n"}},
		"both add": {files{"g": "g"}, files{"f": "a\n"}, files{"f": "b\n"}, "f [conflict]\n",
			files{"g": "g", "f": "<<<<<<< edited by hand\na\n=======\nb\n>>>>>>> translated from upstream\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			source, out := c.first.put(t, t.TempDir()), t.TempDir()
			succeed(t, outAction, source, out, "")
			c.byHand.put(t, out)
			c.upstream.put(t, source)
			succeed(t, outAction, source, out, c.said)
			want := snapshot(t, c.want.put(t, t.TempDir()))
			want[recordFolder] = snapshot(t, out)[recordFolder]
			snapshot(t, out).mustEqual(t, "the second run", want)
			_, err := perform(outAction, source, out, nil)
			must(t, err)
			snapshot(t, out).mustEqual(t, "the third run", want)
		})
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	source, out, elsewhere := files{"d/f": "1"}.put(t, t.TempDir()), t.TempDir(), files{"f": "1"}.put(t, t.TempDir())
	succeed(t, outAction, source, out, "")
	before := snapshot(t, elsewhere)
	files{"d": "-> " + elsewhere}.put(t, out)
	files{"d/f": "2", "d/g": "2"}.put(t, source)
	succeed(t, outAction, source, out, "f [kept-file]\nf [conflict]\ng [conflict]\n")
	snapshot(t, elsewhere).mustEqual(t, "the folder outside", before)
	files{"d": ""}.put(t, out)
	succeed(t, outAction, source, out, "f [kept-file]\n")
	if got := read(t, out, "d/f") + read(t, out, "d/g"); got != "22" {
		t.Errorf("once the link was gone, the files held %q", got)
	}
}

func TestACopyKeepsModesAndTimes(t *testing.T) {
	source, out, then := project.put(t, t.TempDir()), t.TempDir(), time.Unix(1e9, 0)
	files{"whole": "-> " + filepath.Join(source, "run.sh"), "large": strings.Repeat("x", 2*largestMerged)}.put(t, source)
	must(t, os.Chmod(filepath.Join(source, "src/main.cu"), 0o600))
	must(t, os.Chmod(filepath.Join(source, "data"), 0o750))
	must(t, os.Chtimes(filepath.Join(source, "run.sh"), then, then))
	must(t, syscall.Mkfifo(filepath.Join(source, "pipe.cu"), 0o600))
	succeed(t, outAction, source, out, "")
	got := snapshot(t, out)
	for name, want := range (files{
		"src/main.hip": "-rw------- #include", "data": "drwxr-x---", "run.sh": "-rwxr-xr-x", "empty": "d",
		"src/alias.hip": "Lrwxrwxrwx sum.hip", "whole": "Lrwxrwxrwx run.sh", "large": "-rw-r--r-- " + read(t, source, "large"),
	}) {
		if !strings.HasPrefix(got[name], want) {
			t.Errorf("%s is %.40q, want %.40q", name, got[name], want)
		}
	}
	if info, err := os.Stat(filepath.Join(out, textsFile)); err != nil || info.Mode() != 0o600 {
		t.Errorf("others can read a private source in the record: %v", err)
	}
	if info, err := os.Stat(filepath.Join(out, "run.sh")); err != nil || !info.ModTime().Equal(then) {
		t.Errorf("the copy's time is not its source's: %v", err)
	}
}

func TestARepeatedRunWritesNothing(t *testing.T) {
	for _, s := range scenes[:2] {
		source, out, changed := s.set(t)
		succeed(t, s.action, source, out, "")
		past := time.Unix(1e9, 0)
		eachEntry(t, changed, func(full string, info fs.FileInfo) {
			if info.Mode().IsRegular() {
				must(t, os.Chtimes(full, past, past))
			}
		})
		succeed(t, s.action, source, out, "")
		eachEntry(t, changed, func(full string, info fs.FileInfo) {
			if info.Mode().IsRegular() && !info.ModTime().Equal(past) {
				t.Errorf("%s wrote %s", s.name, full)
			}
		})
	}
}

// Root can read any file, so the user here is one who cannot.
func TestUnreadableFilesKeepTheirPort(t *testing.T) {
	folder, err := os.MkdirTemp("", "unreadable")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	must(t, os.Chmod(folder, 0o777))
	if os.Geteuid() == 0 {
		const nobody = 65534
		must(t, syscall.Seteuid(nobody))
		defer func() { must(t, syscall.Seteuid(0)) }()
	}
	source, out := project.put(t, filepath.Join(folder, "source")), filepath.Join(folder, "out")
	succeed(t, outAction, source, out, "")
	before := snapshot(t, out)
	must(t, os.Chmod(filepath.Join(source, "run.sh"), 0))
	succeed(t, outAction, source, out, "run.sh [unreadable]\n")
	for _, name := range []string{"src/sum.cu", "data"} {
		must(t, os.Chmod(filepath.Join(source, name), 0))
		defer func() { must(t, os.Chmod(filepath.Join(source, name), 0o755)) }()
	}
	plan, err := NewPlan(source, toHIP)
	must(t, err)
	said := ""
	for _, c := range plan.Changes {
		said += join(c.Diagnostics)
	}
	if said != "data [unreadable]\nsum.cu [unreadable]\n" {
		t.Errorf("the plan said %q", said)
	}
	if _, err := perform(outAction, source, out, nil); err == nil || !strings.Contains(err.Error(), "can no longer be read") {
		t.Errorf("the update gave %v", err)
	}
	snapshot(t, out).mustEqual(t, "the port", before)
	succeed(t, outAction, source, out+"2", "run.sh [unreadable]\n")
	if got := read(t, out+"2", "inc/api.h"); !strings.Contains(got, "hipError_t") {
		t.Errorf("a first run made %q of a file that can be read", got)
	}
}

func TestUpdatesAreWhatWasDone(t *testing.T) {
	source := files{"a.cu": "cudaError_t a;\n", "b.h": "cudaError_t b;\n"}.put(t, t.TempDir())
	target, err := Open(source, "")
	must(t, err)
	defer target.Close()
	run, err := target.Plan(toHIP)
	must(t, err)
	// The write to b.h is now refused, which holds back the removal of a.cu.
	files{"b.h": "cudaError_t saved;\n"}.put(t, source)
	if must(t, run.Apply()); len(run.Updates) != 1 || run.Updates[0] != (Update{Create, "a.hip"}) {
		t.Errorf("got %v", run.Updates)
	}
}
