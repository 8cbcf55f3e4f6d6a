package fromopencl

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/toolchain"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/rules/internal/pass"
)

const launchedKernels = `
#define FILL(name, T) __kernel void fill_##name(__global T *out, T value) { out[get_global_id(0)] = value; }
#define SIZED __attribute__((reqd_work_group_size(SIDE, SIDE / 2, 1)))
FILL(ints, int)
size_t place(uint axis) { return get_global_id(axis); }
__kernel void nothing(void) {}
#ifdef UNSET
__kernel void absent(__global int *out) { read_pipe(out); }
#endif
SIZED __kernel void class(__local float *a, __local int *b, image2d_t image, sampler_t how) {}
__kernel void only(__local int *tile) { tile[0] = 1; }
__kernel void probe(__global int *out) {
  __global int *own = out + 4 * (get_global_id(0) - get_global_offset(0));
  own[0] = get_global_id(0) * 2, own[1] = place(0), own[2] = place(1), own[3] = get_work_dim();
}
`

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

func TestKernelsForTheHostLayer(t *testing.T) {
	loader := unit.NewLoader(unit.Search{Defines: []string{"SIDE=4*4"}, IsToolkit: names.IsToolkitHeader, IsSupport: support.IsHeader})
	u := loader.Load("kernels.cl", launchedKernels)
	output := Translate(pass.New(u, translation.Settings{To: ast.CUDA, CLStd: dialect.CL30, Loader: loader, HostLayer: true}))
	text, _, err := edit.Apply(launchedKernels, output.Edits, "\n")
	if err != nil || len(u.Log.Entries) > 0 {
		t.Fatal(err, u.Log.Diagnostics())
	}
	want := []translation.KernelInterface{
		{"fill_ints", "fill_ints", []KernelParameter{{"out", translation.BufferParameter}, {"value", translation.ValueParameter}}, 16, [3]int{}},
		{"nothing", "nothing", nil, 16, [3]int{}},
		{"class", "class_", []KernelParameter{{"a", translation.LocalParameter}, {"b", translation.LocalParameter}, {"image", translation.ImageParameter}, {"how", translation.SamplerParameter}}, 16, [3]int{16, 8, 1}},
		{"only", "only", []KernelParameter{{"tile", translation.LocalParameter}}, 16, [3]int{}},
		{"probe", "probe", []KernelParameter{{"out", translation.BufferParameter}}, 16, [3]int{}},
	}
	if !reflect.DeepEqual(output.Interfaces, want) {
		t.Errorf("the kernels are\n%v, want\n%v", output.Interfaces, want)
	}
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
