//go:build toolchain

package fromopencl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/toolchain"
)

const launchDriver = `
#include <cstdio>
#include "cuda_runtime.h"
#include "kernels.cu"
void (*fill)(int *, int, kernport_launch) = fill_ints;
void (*none)(kernport_launch) = nothing, (*tiled)(kernport_launch) = only;
void (*sized)(size_t, size_t, kernport::image2d, kernport_sampler, kernport_launch) = class_;
thread_local unsigned char local_memory[16];
thread_local int tile[1];
int main() {
  int out[8];
  threadIdx.x = 1;
  probe(out, {{100, 7, 0}, 2});
  printf("%d %d %d %d", out[4], out[5], out[6], out[7]);
}
`

func TestLaunchedKernelsSeeTheirOffset(t *testing.T) {
	text, _ := translateLaunchedKernels(t)
	dir := t.TempDir()
	for name, content := range map[string]string{"kernels.cu": string(text), "main.cpp": launchDriver} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	mock, _ := filepath.Abs("../../../testdata/opencl-values/mock")
	if got := toolchain.Host.Execute(t, dir, "main.cpp", "-std=c++20", "-DSIDE=16", "-I"+mock); strings.TrimSpace(got) != "202 101 7 2" {
		t.Errorf("the kernel saw %s", got)
	}
	toolchain.NVCC.Run(t, dir, "-ptx", "-DSIDE=16", "kernels.cu")
}
