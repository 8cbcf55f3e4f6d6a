//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// These run the command from its start to its exit. docs/measurements.md says how to point them at peers.

func (c *corpus) report(b *testing.B, took cost) {
	b.ReportMetric(c.megabytes, "MB")
	b.ReportMetric(c.megabytes/took.cpu, "MB/CPU-s")
	b.ReportMetric(took.cpu, "CPU-s")
	b.ReportMetric(took.peak, "peak-MB")
}

// A peer is another program that does the same job, if the variable says where it is.
type peer struct {
	variable string
	run      func(c *corpus, location string) cost
}

// beside times a job of kernport's on the corpus, and then both it and each peer on one sample.
func beside(b *testing.B, ours func(*corpus) cost, peers ...peer) {
	whole := newCorpus(b, 1)
	whole.report(b, medians(b, func() cost { return ours(whole) })[0])
	for _, p := range peers {
		if location := os.Getenv(p.variable); location != "" {
			sample, name := peerCorpus(b), strings.ToLower(p.variable)
			own := median([]cost{ours(sample), ours(sample), ours(sample)})
			theirs := p.run(sample, location)
			b.ReportMetric(sample.megabytes, "sample-MB")
			b.ReportMetric(sample.megabytes/theirs.cpu, name+"-MB/CPU-s")
			b.ReportMetric(theirs.peak, name+"-peak-MB")
			b.ReportMetric(theirs.cpu/own.cpu, "times-"+name)
		}
	}
}

func (c *corpus) toHIP(b *testing.B, out string, command ...string) cost {
	return c.overSources(b, append(command, "translate", "--to", "hip", "--out-dir", out)...)
}

// BenchmarkTranslate writes the output, as hipify_torch does. hipify-perl writes nothing.
func BenchmarkTranslate(b *testing.B) {
	kernport := built(b)
	beside(b, func(c *corpus) cost { return c.toHIP(b, b.TempDir(), kernport) },
		peer{"HIPIFY_PERL", func(c *corpus, script string) cost {
			return c.overSources(b, "perl", script, "-no-output", "-quiet-warnings")
		}},
		peer{"HIPIFY_TORCH", func(c *corpus, clone string) cost {
			return c.run(b, "python3", "-B", filepath.Join(clone, "hipify_cli.py"), "--project-directory", c.root)
		}})
}

func BenchmarkFmt(b *testing.B) {
	kernport := built(b)
	beside(b, func(c *corpus) cost { return c.overSources(b, kernport, "fmt") },
		peer{"CLANG_FORMAT", func(c *corpus, program string) cost { return c.overSources(b, program, "--style=LLVM") }})
}

func BenchmarkMigrate(b *testing.B) {
	kernport, c := built(b), newCorpus(b, 1)
	c.report(b, medians(b, func() cost {
		return c.run(b, kernport, "migrate", "--to", "hip", "--offload-arch", "gfx90a", "--out", b.TempDir(), ".")
	})[0])
}

func BenchmarkMigrateToOpenCL(b *testing.B) {
	kernport, c := built(b), newCorpus(b, 1)
	c.report(b, medians(b, func() cost { return c.run(b, kernport, "migrate", "--to", "opencl", "--out", b.TempDir(), ".") })[0])
}

// BenchmarkTwoCores also checks that the bytes are the same.
func BenchmarkTwoCores(b *testing.B) {
	var allowed unix.CPUSet
	must(b, unix.SchedGetaffinity(0, &allowed))
	var cores []string
	for i := 0; len(cores) < min(allowed.Count(), 2); i++ {
		if allowed.IsSet(i) {
			cores = append(cores, strconv.Itoa(i))
		}
	}
	kernport, c := built(b), newCorpus(b, 1)
	var jobs []func() cost
	var digests []string
	for _, list := range []string{cores[0], strings.Join(cores, ",")} {
		out := b.TempDir()
		c.toHIP(b, out, "taskset", "-c", list, kernport)
		digests = append(digests, digestOf(b, out))
		jobs = append(jobs, func() cost { return c.toHIP(b, b.TempDir(), "taskset", "-c", list, kernport) })
	}
	if digests[0] != digests[1] {
		b.Fatal("one core and two give different files")
	}
	took := medians(b, jobs...)
	b.ReportMetric(took[0].wall, "one-core-s")
	b.ReportMetric(took[1].wall, "two-cores-s")
	b.ReportMetric(took[0].wall/took[1].wall, "speed-up")
}

func BenchmarkSmallFile(b *testing.B) {
	kernport, here := built(b), &corpus{root: "../../testdata/examples"}
	took := medians(b, func() cost {
		runs := make([]cost, 50)
		for i := range runs {
			runs[i] = here.run(b, kernport, "translate", "--to", "hip", "saxpy.cu")
		}
		return median(runs)
	})[0]
	b.ReportMetric(took.wall*1000, "ms")
	b.ReportMetric(took.cpu*1000, "CPU-ms")
}

func reportGrowth(b *testing.B, small, large *corpus, job func(*corpus) cost) {
	took := medians(b, func() cost { return job(small) }, func() cost { return job(large) })
	b.ReportMetric(took[1].cpu/took[0].cpu, "times-CPU")
	b.ReportMetric(took[0].peak, "peak-MB")
	b.ReportMetric(took[1].peak, "tenfold-peak-MB")
}

func BenchmarkTenTimesTheTree(b *testing.B) {
	kernport, large := built(b), &corpus{root: b.TempDir()}
	for i := range 10 {
		large.add(b, strconv.Itoa(i), 1)
	}
	reportGrowth(b, newCorpus(b, 1), large, func(c *corpus) cost { return c.toHIP(b, b.TempDir(), kernport) })
}

func BenchmarkTenTimesTheFile(b *testing.B) {
	const part = `__global__ void scale%[1]d(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= min(i, %[1]d);
}
void run%[1]d(float *x, int n) {
  cudaMalloc(&x, n * sizeof(float));
  scale%[1]d<<<(n + 255) / 256, 256>>>(x, n);
}
`
	file := func(parts int) *corpus {
		var text []byte
		for i := range parts {
			text = fmt.Appendf(text, part, i)
		}
		c := &corpus{root: b.TempDir()}
		c.write(b, "large.cu", text)
		return c
	}
	kernport := built(b)
	reportGrowth(b, file(5000), file(50_000), func(c *corpus) cost { return c.run(b, kernport, "translate", "--to", "hip", "large.cu") })
}
