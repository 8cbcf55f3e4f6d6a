//go:build unix

package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// TestMain doubles as the process that is killed, or that runs out of space.
func TestMain(m *testing.M) {
	if len(os.Args) != 6 || os.Args[1] != "kill" && os.Args[1] != "limit" {
		os.Exit(m.Run())
	}
	n, _ := strconv.Atoi(os.Args[2])
	hook := func() error {
		if n--; n < 0 {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}
		return nil
	}
	if os.Args[1] == "limit" {
		hook = nil
		_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(n), Max: uint64(n)})
	}
	if _, err := perform(action(os.Args[3]), os.Args[4], os.Args[5], hook); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	os.Exit(0)
}

// A scene is a run that is about to start.
type scene struct {
	name   string
	action action
	// prepare gets the project in source.
	prepare func(t *testing.T, source, out string)
}

var scenes = []scene{
	{"out", outAction, func(*testing.T, string, string) {}},
	{"in place", inPlaceAction, func(*testing.T, string, string) {}},
	{"undo", undoAction, func(t *testing.T, source, _ string) { succeed(t, inPlaceAction, source, "", "") }},
	{"merge", outAction, func(t *testing.T, source, out string) {
		succeed(t, outAction, source, out, "")
		edit(t, out, "src/main.hip", "first = 1", "first = 2")
		edit(t, source, "src/main.cu", "cudaDeviceReset", "cudaDeviceSynchronize")
		files{"run.sh": "", "data": "now a file\n", "empty": "-> src", "inc/api.h": "/", "inc/api.h/new.cu": "cudaEvent_t e;\n"}.put(t, source)
	}},
}

// set returns the arguments of the run, and the folder that it changes.
func (s scene) set(t *testing.T) (source, out, changed string) {
	folder := t.TempDir()
	source, out = project.put(t, filepath.Join(folder, "source")), filepath.Join(folder, "out")
	if s.prepare(t, source, out); s.action == outAction {
		return source, out, out
	}
	return source, "", source
}

// A fault runs a scene so that it fails at its nth chance, and reports whether it came to that.
type fault func(t *testing.T, n int, a action, source, out string) bool

func kill(t *testing.T, n int, a action, source, out string) bool {
	said, err := exec.Command(os.Args[0], "kill", strconv.Itoa(n), string(a), source, out).CombinedOutput()
	if err != nil && !strings.Contains(err.Error(), "killed") {
		t.Fatalf("%v: %s", err, said)
	}
	return err != nil
}

func fillDisk(t *testing.T, n int, a action, source, out string) bool {
	_, err := perform(a, source, out, func() error {
		if n--; n < 0 {
			return syscall.ENOSPC
		}
		return nil
	})
	if n < 0 != errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("with %d writes to spare, the error is %v", n, err)
	}
	return n < 0
}

// cutWrites has the system stop every file at some size, so that a write fails half way.
func cutWrites(t *testing.T, n int, a action, source, out string) bool {
	said, err := exec.Command(os.Args[0], "limit", strconv.Itoa(10<<n), string(a), source, out).CombinedOutput()
	if err != nil && !strings.Contains(string(said), "file too large") {
		t.Fatalf("%v: %s", err, said)
	}
	return err != nil
}

func TestNothingIsLostAtAnyPoint(t *testing.T) {
	for name, fail := range map[string]fault{"kill": kill, "full disk": fillDisk, "cut write": cutWrites} {
		for _, s := range scenes {
			t.Run(name+"/"+s.name, func(t *testing.T) {
				t.Parallel()
				source, out, changed := s.set(t)
				before := snapshot(t, changed)
				succeed(t, s.action, source, out, "")
				after := snapshot(t, changed)
				points := 0
				for ; ; points++ {
					if source, out, changed = s.set(t); !fail(t, points, s.action, source, out) {
						break
					}
					checkWhole(t, points, snapshot(t, changed), before, after)
					if s.action == inPlaceAction {
						checkUndoable(t, points, source, before)
					}
					succeed(t, s.action, source, out, "")
					snapshot(t, changed).mustEqual(t, fmt.Sprint("resumed at ", points), after)
					if left, _ := os.ReadDir(filepath.Join(changed, recordFolder)); len(left) > 2+len(gitFiles) {
						t.Fatalf("at %d, the record's folder is left with %v", points, left)
					}
					if s.action == inPlaceAction {
						checkUndoable(t, points, source, before)
					}
				}
				if t.Log(points, "points"); points < 5 {
					t.Errorf("the run failed at only %d points", points)
				}
			})
		}
	}
}

// checkWhole requires each file to be the old or the new one, and a renamed one to have one of its names.
func checkWhole(t *testing.T, point int, now, before, after files) {
	t.Helper()
	for name, text := range now {
		if text != before[name] && text != after[name] && name != recordFolder {
			t.Fatalf("at %d, %s is %q", point, name, text)
		}
	}
	renamed := strings.NewReplacer(".cu", ".hip", ".hip", ".cu")
	for name, text := range before {
		// A file that becomes a folder, or the other way, must go before the other can come.
		stays := after[name] != "" && after[name][0] == text[0] || after[renamed.Replace(name)] != "" && renamed.Replace(name) != name
		if stays && now[name] == "" && now[renamed.Replace(name)] == "" {
			t.Fatalf("at %d, %s is missing", point, name)
		}
	}
}

// checkUndoable undoes a copy of the tree.
func checkUndoable(t *testing.T, point int, source string, original files) {
	t.Helper()
	copied := filepath.Join(t.TempDir(), "copy")
	must(t, os.CopyFS(copied, os.DirFS(source)))
	eachEntry(t, source, func(full string, info fs.FileInfo) {
		if info.Mode()&fs.ModeSymlink == 0 {
			must(t, os.Chmod(copied+full[len(source):], info.Mode()))
		}
	})
	if snapshot(t, copied)[recordFolder] != "" {
		succeed(t, undoAction, copied, "", "")
	}
	snapshot(t, copied).mustEqual(t, fmt.Sprint("undone at ", point), original)
}

func TestEditsAfterAKillAreKept(t *testing.T) {
	const note = "// written after the kill\n"
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			for point := 0; ; point++ {
				source, out, changed := s.set(t)
				if !fillDisk(t, point, s.action, source, out) {
					return
				}
				for _, name := range []string{"src/main.cu", "src/main.hip"} {
					if text, err := os.ReadFile(filepath.Join(changed, name)); err == nil {
						files{name: note + string(text)}.put(t, changed)
						_, err := perform(s.action, source, out, nil)
						now := snapshot(t, changed)
						if err != nil || !strings.Contains(now["src/main.cu"]+now["src/main.hip"], note) {
							t.Fatalf("at %d the edit to %s is lost (%v): %q", point, name, err, now)
						}
						break
					}
				}
			}
		})
	}
}

func TestAnEditDuringTheRunIsKept(t *testing.T) {
	source := project.put(t, t.TempDir())
	said, err := perform(inPlaceAction, source, "", func() error {
		if !strings.Contains(read(t, source, "inc/api.h"), "saved") {
			edit(t, source, "inc/api.h", "start", "saved")
		}
		return nil
	})
	if err != nil || said != "api.h [conflict]\n" {
		t.Fatalf("%v; it said %q", err, said)
	}
	succeed(t, inPlaceAction, source, "", "")
	if now := snapshot(t, source); !strings.Contains(now["inc/api.h"], "hipError_t saved") || now["src/main.cu"] != "" || now["src/alias.cu"] != "" {
		t.Errorf("the second run left %q", now)
	}
	succeed(t, undoAction, source, "", "")
	want := project.put(t, t.TempDir())
	edit(t, want, "inc/api.h", "start", "saved")
	snapshot(t, source).mustEqual(t, "undone", snapshot(t, want))
}

func TestASecondRunAtOnceIsRefused(t *testing.T) {
	source := project.put(t, t.TempDir())
	first, err := Open(source, "")
	must(t, err)
	if _, err := Open(source, ""); err == nil || !strings.Contains(err.Error(), "another kernport") {
		t.Errorf("got %v", err)
	}
	first.Close()
	succeed(t, inPlaceAction, source, "", "")
}
