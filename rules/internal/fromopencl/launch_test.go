package fromopencl

import (
	"reflect"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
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

func translateLaunchedKernels(t *testing.T) ([]byte, []translation.KernelInterface) {
	loader := unit.NewLoader(unit.Search{Defines: []string{"SIDE=4*4"}, IsToolkit: names.IsToolkitHeader, IsSupport: support.IsHeader})
	u := loader.Load("kernels.cl", launchedKernels)
	output := Translate(pass.New(u, translation.Settings{From: ast.OpenCL, To: ast.CUDA, CLStd: dialect.CL30, Loader: loader, HostLayer: true}))
	text, _, err := edit.Apply(launchedKernels, output.Edits, "\n")
	if err != nil || len(u.Log.Entries) > 0 {
		t.Fatal(err, u.Log.Diagnostics())
	}
	return text, output.Interfaces
}

func TestKernelsForTheHostLayer(t *testing.T) {
	_, got := translateLaunchedKernels(t)
	want := []translation.KernelInterface{
		{Name: "fill_ints", OutputName: "fill_ints", LocalAlignment: 16, Parameters: []translation.KernelParameter{{Name: "out", Kind: translation.BufferParameter}, {Name: "value", Kind: translation.ValueParameter}}},
		{Name: "nothing", OutputName: "nothing", LocalAlignment: 16},
		{Name: "class", OutputName: "class_", LocalAlignment: 16, RequiredSize: [3]int{16, 8, 1}, Parameters: []translation.KernelParameter{{Name: "a", Kind: translation.LocalParameter}, {Name: "b", Kind: translation.LocalParameter}, {Name: "image", Kind: translation.ImageParameter}, {Name: "how", Kind: translation.SamplerParameter}}},
		{Name: "only", OutputName: "only", LocalAlignment: 16, Parameters: []translation.KernelParameter{{Name: "tile", Kind: translation.LocalParameter}}},
		{Name: "probe", OutputName: "probe", LocalAlignment: 16, Parameters: []translation.KernelParameter{{Name: "out", Kind: translation.BufferParameter}}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the kernels are\n%v, want\n%v", got, want)
	}
}
