//go:build linux && toolchain

package main

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/kernport/kernport/internal/toolchain"
)

// BenchmarkRunAfterEdit times `run` of saxpy.cu after a new statement in main or in the kernel, with caches that have seen
// the file before. If $KERNPORT_BASELINE names another kernport, it gives the ratio to that, which has caches of its own.
func BenchmarkRunAfterEdit(b *testing.B) {
	b.Setenv("KERNPORT_BACKEND", toolchain.Clang.Prefix(b))
	plain, err := os.ReadFile("../../testdata/examples/saxpy.cu")
	must(b, err)
	// OpenCL C has no generic lambdas.
	cxx := bytes.Replace(plain, []byte("a * x[i]"), []byte("[a](auto v) { return a * v; }(x[i])"), 1)
	tools := [][2]string{{built(b), b.TempDir()}}
	if baseline := os.Getenv("KERNPORT_BASELINE"); baseline != "" {
		tools = append(tools, [2]string{baseline, b.TempDir()})
	}
	edits := 0
	for _, c := range []struct {
		name, after string
		source      []byte
	}{
		{"C/host", "int main() {", plain}, {"C/kernel", "float *y) {", plain},
		{"C++/host", "int main() {", cxx}, {"C++/kernel", "float *y) {", cxx},
	} {
		b.Run(c.name, func(b *testing.B) {
			folder := &corpus{root: b.TempDir()}
			var jobs []func() cost
			for _, tool := range tools {
				job := func() cost {
					edits++
					folder.write(b, "saxpy.cu", bytes.Replace(c.source, []byte(c.after), fmt.Appendf(nil, "%s\n  volatile int edit = %d;", c.after, edits), 1))
					return folder.run(b, "env", "XDG_CACHE_HOME="+tool[1], tool[0], "run", "saxpy.cu")
				}
				job()
				jobs = append(jobs, job)
			}
			took := medians(b, jobs...)
			b.ReportMetric(took[0].cpu, "CPU-s")
			if len(took) > 1 {
				b.ReportMetric(took[1].cpu, "baseline-CPU-s")
				b.ReportMetric(took[0].cpu/took[1].cpu, "of-baseline")
			}
		})
	}
}
