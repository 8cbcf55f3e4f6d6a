//go:build unix

package translate_test

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/translate"
)

var sourceExtensions = strings.Fields(".cu .cuh .h .hh .hpp .hxx .c .cc .cpp .cxx .inc .inl")

// corpus lists the sources under $KERNPORT_CORPUS, which may be a pattern such as HeCBench/src/*-cuda.
func corpus(b *testing.B, extensions ...string) (paths []string) {
	roots, _ := filepath.Glob(cmp.Or(os.Getenv("KERNPORT_CORPUS"), "../testdata"))
	for _, root := range roots {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && slices.Contains(extensions, filepath.Ext(path)) {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	if paths == nil {
		b.Fatal("the corpus has no sources")
	}
	return paths
}

func megabytes(paths []string) (total float64) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			total += float64(info.Size()) / 1e6
		}
	}
	return total
}

// cpuSeconds returns the user and system time that some work takes, in this process and its children.
func cpuSeconds(work func()) float64 {
	now := func() (total time.Duration) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var usage syscall.Rusage
			_ = syscall.Getrusage(who, &usage)
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
		return total
	}
	start := now()
	work()
	return (now() - start).Seconds()
}

// BenchmarkToHIP reads and translates a corpus as one set. It writes nothing.
func BenchmarkToHIP(b *testing.B) {
	paths := corpus(b, sourceExtensions...)
	speed := translationSpeed(b, paths, ast.HIP)
	if peer := os.Getenv("HIPIFY_PERL"); peer != "" {
		peerSpeed := hipifySpeed(b, peer, paths)
		b.ReportMetric(peerSpeed, "hipify-MB/CPU-s")
		b.ReportMetric(speed/peerSpeed, "x-hipify")
	}
}

// BenchmarkFromOpenCL does the same for the corpus's OpenCL kernels.
func BenchmarkFromOpenCL(b *testing.B) { translationSpeed(b, corpus(b, ".cl"), ast.CUDA) }

func translationSpeed(b *testing.B, paths []string, to ast.Dialect) float64 {
	// As the command does.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	seconds := cpuSeconds(func() {
		for b.Loop() {
			set, err := translate.NewSet(paths, translate.Options{To: to})
			if err != nil {
				b.Fatal(err)
			}
			for result := range set.Results() {
				if result.Files == nil {
					b.Log(result.Diagnostics)
				}
			}
		}
	})
	speed := megabytes(paths) * float64(b.N) / seconds
	b.ReportMetric(speed, "MB/CPU-s")
	return speed
}

// hipifySpeed runs hipify-perl once, on evenly spaced files of the corpus.
func hipifySpeed(b *testing.B, peer string, paths []string) float64 {
	const sampleSize = 100
	var sample []string
	for i := 0; i < len(paths); i += max(len(paths)/sampleSize, 1) {
		sample = append(sample, paths[i])
	}
	return megabytes(sample) / cpuSeconds(func() {
		if out, err := exec.Command("perl", slices.Concat([]string{peer, "-no-output", "-quiet-warnings"}, sample)...).CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", peer, err, out)
		}
	})
}
