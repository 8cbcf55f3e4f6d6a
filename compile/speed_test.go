//go:build toolchain

package compile_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kernport/kernport/compile"
	"github.com/kernport/kernport/internal/toolchain"
)

// timings runs one of the programs in testdata/speed, and keeps each kernel's least time. The sums of its results must not change.
func timings(b *testing.B, env []string, least map[string]float64, sums map[string]string, line ...string) {
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		b.Fatal(err)
	}
	for row := range strings.Lines(string(out)) {
		var name, sum string
		var seconds float64
		if _, err := fmt.Sscan(row, &name, &seconds, &sum); err != nil || sums[name] != "" && sums[name] != sum {
			b.Fatalf("%s printed %q, and the sum was %s before", line[0], row, sums[name])
		}
		if sums[name] = sum; least[name] == 0 || seconds < least[name] {
			least[name] = seconds
		}
	}
}

// BenchmarkKernels gives the time of translated kernels as a ratio to that of the same ones written in OpenCL C,
// on PoCL as the runtime sets it up, and as it is by default.
func BenchmarkKernels(b *testing.B) {
	backend := toolchain.Clang.Prefix(b)
	b.Setenv("KERNPORT_BACKEND", backend)
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	translated, err := compile.ForRun(b.Context(), []string{"testdata/speed/kernels.cu"}, compile.Options{}, compile.RunOptions{})
	source, failure := os.ReadFile("testdata/speed/by_hand.cl")
	if err != nil || failure != nil {
		b.Fatal(err, failure)
	}
	byHand, lib := filepath.Join(b.TempDir(), "by_hand"), filepath.Join(backend, "lib")
	toolchain.Host.Run(b, "testdata/speed", "-O2", "by_hand.cpp", "-idirafter", filepath.Join(backend, "include"), "-L", lib, "-Wl,-rpath,"+lib, "-lOpenCL", "-o", byHand)
	ours, theirs, unset, sums := map[string]float64{}, map[string]float64{}, map[string]float64{}, map[string]string{}
	for b.Loop() {
		timings(b, translated.Env, ours, sums, translated.Path)
		timings(b, append([]string{"POCL_WORK_GROUP_METHOD=cbs", "POCL_FORCE_PARALLEL_OUTER_LOOP=0"}, translated.Env...), theirs, sums, byHand, string(source))
		timings(b, translated.Env, unset, sums, byHand, string(source))
	}
	for name, seconds := range ours {
		b.ReportMetric(seconds/theirs[name], name+"/by-hand")
		b.ReportMetric(seconds/unset[name], name+"/default")
	}
}

// BenchmarkCachedRun times a small program that has been run before, from its source to its exit.
func BenchmarkCachedRun(b *testing.B) {
	b.Setenv("KERNPORT_BACKEND", toolchain.Clang.Prefix(b))
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	run := func() time.Duration {
		start := time.Now()
		program, err := compile.ForRun(b.Context(), []string{"../testdata/examples/saxpy.cu"}, compile.Options{}, compile.RunOptions{})
		if err == nil {
			cmd := exec.Command(program.Path)
			cmd.Env = append(os.Environ(), program.Env...)
			err = cmd.Run()
		}
		if err != nil {
			b.Fatal(err)
		}
		return time.Since(start)
	}
	first := run()
	for b.Loop() {
		run()
	}
	b.ReportMetric(first.Seconds(), "first-s")
}
