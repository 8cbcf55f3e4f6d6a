//go:build linux

package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kernport/kernport/internal/project/buildfile"
)

// A corpus is a copy of some sources and their build files.
type corpus struct {
	root string
	// sources holds paths from the root, and megabytes their size.
	sources   []string
	megabytes float64
}

// add copies the folders that the pattern $KERNPORT_CORPUS matches, such as HeCBench/src/*-cuda,
// under a folder of the corpus. Of the folders with sources in them, it takes one in every few.
func (c *corpus) add(b *testing.B, under string, every int) {
	extensions := strings.Fields(".cu .cuh .h .hh .hpp .hxx .c .cc .cpp .cxx .inc .inl")
	roots, _ := filepath.Glob(cmp.Or(os.Getenv("KERNPORT_CORPUS"), "../../testdata/examples"))
	numbers := map[string]int{}
	for _, root := range roots {
		must(b, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			isSource := slices.Contains(extensions, filepath.Ext(name))
			if err != nil || !entry.Type().IsRegular() || !isSource && buildfile.Kind(name) == 0 {
				return err
			}
			path := filepath.Join(under, filepath.Base(root), name)
			if _, numbered := numbers[filepath.Dir(path)]; !numbered && isSource {
				numbers[filepath.Dir(path)] = len(numbers)
			}
			if number, numbered := numbers[filepath.Dir(path)]; every > 1 && (!numbered || number%every != 0) {
				return nil
			}
			text, err := os.ReadFile(filepath.Join(root, name))
			if c.write(b, path, text); isSource {
				c.sources, c.megabytes = append(c.sources, path), c.megabytes+float64(len(text))/1e6
			}
			return err
		}))
	}
	if c.sources == nil {
		b.Fatal("the corpus has no sources")
	}
}

func (c *corpus) write(b *testing.B, path string, text []byte) {
	must(b, os.MkdirAll(filepath.Join(c.root, filepath.Dir(path)), 0o777))
	must(b, os.WriteFile(filepath.Join(c.root, path), text, 0o666))
}

func newCorpus(b *testing.B, every int) *corpus {
	c := &corpus{root: b.TempDir()}
	c.add(b, "", every)
	return c
}

// peerCorpus is what a peer and kernport are compared on: one folder in every $KERNPORT_SAMPLE.
func peerCorpus(b *testing.B) *corpus {
	every, err := strconv.Atoi(cmp.Or(os.Getenv("KERNPORT_SAMPLE"), "1"))
	must(b, err)
	c := newCorpus(b, every)
	// hipify_torch stops at a byte that is not UTF-8.
	for _, path := range c.sources {
		text, err := os.ReadFile(filepath.Join(c.root, path))
		must(b, err)
		c.write(b, path, bytes.ToValidUTF8(text, []byte("?")))
	}
	return c
}

func must(b *testing.B, err error) {
	if b.Helper(); err != nil {
		b.Fatal(err)
	}
}

// built returns the command as users get it. The test's own binary starts more slowly.
func built(b *testing.B) string {
	path := filepath.Join(b.TempDir(), "kernport")
	if out, err := exec.Command("go", "build", "-o", path, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return path
}

// A cost is what a process took: seconds of processors and of the clock, and megabytes of memory.
type cost struct{ cpu, wall, peak float64 }

// run runs a command in the corpus. Only kernport may exit 1, for errors in sources that it need not run.
func (c *corpus) run(b *testing.B, args ...string) cost {
	var messages bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = c.root, &messages
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	isOurs := slices.ContainsFunc(args, func(arg string) bool { return filepath.Base(arg) == "kernport" }) && !slices.Contains(args, "run")
	if err != nil && (!isOurs || cmd.ProcessState.ExitCode() != exitFailed) {
		b.Fatalf("%s: %v\n%s", args[0], err, messages.Bytes()[max(messages.Len()-2000, 0):])
	}
	state := cmd.ProcessState
	return cost{(state.UserTime() + state.SystemTime()).Seconds(), wall.Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6}
}

// overSources is run with the sources as last arguments.
func (c *corpus) overSources(b *testing.B, args ...string) cost {
	return c.run(b, slices.Concat(args, c.sources)...)
}

// medians runs some jobs in turn for as long as the benchmark lasts, so that a change of load meets them all.
func medians(b *testing.B, jobs ...func() cost) []cost {
	runs := make([][]cost, len(jobs))
	for b.Loop() {
		for i, job := range jobs {
			runs[i] = append(runs[i], job())
		}
	}
	b.ReportMetric(0, "ns/op")
	results := make([]cost, len(jobs))
	for i := range jobs {
		results[i] = median(runs[i])
	}
	return results
}

// median has the middle times, and the highest peak.
func median(runs []cost) (c cost) {
	pick := func(place int, of func(cost) float64) float64 {
		slices.SortFunc(runs, func(a, b cost) int { return cmp.Compare(of(a), of(b)) })
		return of(runs[place])
	}
	c.cpu = pick(len(runs)/2, func(c cost) float64 { return c.cpu })
	c.wall = pick(len(runs)/2, func(c cost) float64 { return c.wall })
	c.peak = pick(len(runs)-1, func(c cost) float64 { return c.peak })
	return c
}

func digestOf(b *testing.B, folder string) string {
	digest := sha256.New()
	must(b, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(folder, name))
		digest.Write(append([]byte(name), text...))
		return err
	}))
	return string(digest.Sum(nil))
}
