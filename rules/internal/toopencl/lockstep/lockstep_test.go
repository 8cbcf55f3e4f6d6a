//go:build toolchain

package lockstep_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kernport/kernport/compile"
	"github.com/kernport/kernport/internal/toolchain"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first random kernel")
	kernels   = flag.Uint64("kernels", 8, "how many random kernels to run in each language")
	keep      = flag.String("keep", "", "a folder in which to leave the programs")
)

const driver = `
#include <cstdio>
static void show(void (*kernel)(unsigned *, unsigned)) {
  unsigned *out, got[128];
  cudaMalloc(&out, sizeof got);
  cudaMemset(out, 0, sizeof got);
  kernel<<<2, 64>>>(out, 3);
  cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
  for (int t = 0; t < 64; t++) printf("%u ", got[t] == got[64 + t] ? got[t] : 0xbad);
  printf("\n");
  fflush(stdout);
}
`

// TestRandomControlFlow runs random nests of branches, loops and jumps around barriers, votes and shuffles.
func TestRandomControlFlow(t *testing.T) {
	t.Setenv("KERNPORT_BACKEND", toolchain.Clang.Prefix(t))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	const template = "template <class T> __global__ void makes_it_cxx(T) {}\n"
	// Plain barriers need no flags. PoCL's default method gets some of them wrong too, such as seed 24.
	for i, language := range []struct {
		name, opening string
		isPlain       bool
	}{{"c", "", false}, {"cxx", template, false}, {"plain_c", "", true}, {"plain_cxx", template, true}} {
		t.Run(language.name, func(t *testing.T) {
			source, calls, want := language.opening, "", []string{}
			first := *firstSeed + uint64(i)**kernels
			for seed := first; seed < first+*kernels; seed++ {
				name, text, out := randomKernel(seed, language.isPlain)
				source, calls, want = source+text, calls+"  show("+name+");\n", append(want, strings.Trim(fmt.Sprint(out), "[]")+" ")
			}
			got := strings.Split(run(t, language.name+".cu", source+driver+"int main() {\n"+calls+"}\n"), "\n")
			for i := range want {
				if i >= len(got) || got[i] != want[i] {
					t.Errorf("seed %d:\n got %s\nwant %s", first+uint64(i), got[min(i, len(got)-1)], want[i])
				}
			}
		})
	}
}

func run(t *testing.T, name, source string) string {
	path := filepath.Join(*keep, name)
	if *keep == "" {
		path = filepath.Join(t.TempDir(), name)
	}
	if err := os.WriteFile(path, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	var messages strings.Builder
	program, err := compile.ForRun(t.Context(), []string{path}, compile.Options{Stderr: &messages}, compile.RunOptions{})
	if err != nil {
		t.Fatalf("%v\n%s", err, &messages)
	}
	cmd := exec.Command(program.Path)
	cmd.Env, cmd.Stderr = append(os.Environ(), program.Env...), &messages
	out, err := cmd.Output()
	if err != nil {
		t.Errorf("%v\n%s", err, &messages)
	}
	return string(out)
}

// Lanes that count in one bin each write with their own tag, and those that lose try again.
func TestContestedWrites(t *testing.T) {
	t.Setenv("KERNPORT_BACKEND", toolchain.Clang.Prefix(t))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	const source = `#include <cstdio>
__device__ void add(volatile unsigned *bins, unsigned bin, unsigned tag) {
  unsigned count;
  do {
    count = bins[bin] & 0xffff;
    count = tag | (count + 1);
    bins[bin] = count;
  } while (bins[bin] != count);
}
__global__ void count() {
  __shared__ unsigned bins[32];
  bins[threadIdx.x] = 0;
  __syncthreads();
  add(bins, threadIdx.x % 3, threadIdx.x << 16);
  __syncthreads();
  if (threadIdx.x == 0) printf("%u %u\n", bins[0] & 0xffff, bins[2] & 0xffff);
}
int main() {
  count<<<1, 32>>>();
  cudaDeviceSynchronize();
}
`
	if got := run(t, "bins.cu", source); got != "11 10\n" {
		t.Errorf("got %q, want 11 and 10", got)
	}
}
