//go:build linux

package main

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/kernport/kernport/internal/buildfile"
	"github.com/kernport/kernport/internal/save"
)

// copySources makes one tree of the sources and build files under $KERNPORT_CORPUS,
// which may be a pattern such as HeCBench/src/*-cuda.
func copySources(b *testing.B) (tree string, megabytes float64) {
	extensions := strings.Fields(".cu .cuh .h .hh .hpp .hxx .c .cc .cpp .cxx .inc .inl")
	roots, _ := filepath.Glob(cmp.Or(os.Getenv("KERNPORT_CORPUS"), "../../testdata/examples"))
	tree = b.TempDir()
	for _, root := range roots {
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || !slices.Contains(extensions, filepath.Ext(name)) && buildfile.Kind(name) == 0 {
				return err
			}
			text, err := os.ReadFile(filepath.Join(root, name))
			megabytes += float64(len(text)) / 1e6
			return cmp.Or(err, save.File(filepath.Join(tree, filepath.Base(root), name), text))
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	return tree, megabytes
}

// BenchmarkMigrate runs the whole command, from its start to the last write of the record.
func BenchmarkMigrate(b *testing.B) {
	tree, megabytes := copySources(b)
	var seconds, peak float64
	for b.Loop() {
		out := b.TempDir()
		cmd := exec.Command("kernport", "migrate", "--to", "hip", "--offload-arch", "gfx90a", "--out", out, tree)
		if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != exitFailed {
			b.Fatal(err)
		}
		seconds += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
		peak = max(peak, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6)
	}
	b.ReportMetric(megabytes, "MB")
	b.ReportMetric(seconds/float64(b.N), "CPU-s")
	b.ReportMetric(peak, "peak-MB")
}
