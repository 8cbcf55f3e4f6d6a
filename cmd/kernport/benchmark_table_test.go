//go:build linux

package main

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkTable gives the bytes of peak memory for each byte of a table of numbers, at the worst of several tables.
func BenchmarkTable(b *testing.B) {
	const size = 10e6
	const cuda = "__global__ void k(float *x) { x[threadIdx.x] = sizeof t; }\nvoid run(float *x) { k<<<1, 32>>>(x); }\n"
	tables := []struct{ declarator, row string }{
		{"char t[]", "0,1,2,"}, {"float t[]", "1, -2, 0x3f, 1.5f,\n"}, {"int t[][2]", "{0,1},{2,3},\n"},
	}
	kernport := built(b)
	for _, job := range []struct{ name, file, space, code, command string }{
		{"CUDAToHIP", "table.cu", "__constant__", cuda, "translate --to hip --out-dir out"},
		{"HIPToCUDA", "table.hip", "__constant__", cuda, "translate --to cuda --out-dir out"},
		{"CUDAToOpenCL", "table.cu", "__constant__", cuda, "translate --to opencl --out-dir out"},
		{"HIPToOpenCL", "table.hip", "__device__", cuda, "translate --to opencl --out-dir out"},
		{"OpenCLToCUDA", "table.cl", "__constant", "__kernel void k(__global float *x) { *x = sizeof t; }\n", "translate --to cuda --out-dir out"},
		{"OpenCLToHIP", "table.cl", "__constant", "__kernel void k(__global float *x) { *x = sizeof t; }\n", "translate --to hip --out-dir out"},
		{"Fmt", "table.cu", "__constant__", cuda, "fmt"},
	} {
		b.Run(job.name, func(b *testing.B) {
			var runs []func() cost
			for _, table := range tables {
				c := &corpus{root: b.TempDir(), sources: []string{job.file}}
				writeRepeated(b, filepath.Join(c.root, job.file), job.space+" "+table.declarator+" = {\n", table.row, size/len(table.row), "};\n"+job.code)
				runs = append(runs, func() cost {
					must(b, os.RemoveAll(filepath.Join(c.root, "out")))
					return c.overSources(b, append([]string{kernport}, strings.Fields(job.command)...)...)
				})
			}
			var worst cost
			for _, took := range medians(b, runs...) {
				worst.cpu, worst.peak = max(worst.cpu, took.cpu), max(worst.peak, took.peak)
			}
			b.ReportMetric(worst.peak*1e6/size, "peak-B/B")
			b.ReportMetric(worst.cpu, "CPU-s")
		})
	}
}

// writeRepeated never holds the text, since a child's peak memory starts at that of its parent.
func writeRepeated(b *testing.B, path, head, row string, count int, tail string) {
	file, err := os.Create(path)
	must(b, err)
	w := bufio.NewWriter(file)
	_, _ = io.WriteString(w, head) // Flush gives the error
	for range count {
		_, _ = io.WriteString(w, row)
	}
	_, _ = io.WriteString(w, tail)
	must(b, w.Flush())
	must(b, file.Close())
}
