package arch

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/toolchain"
)

func TestNativeReadsAMDsDriver(t *testing.T) {
	sys := fstest.MapFS{}
	for node, version := range map[string]string{"0": "0", "1": "90010", "2": "110001"} {
		sys["class/kfd/kfd/topology/nodes/"+node+"/properties"] = &fstest.MapFile{Data: []byte("simd_count 4\ngfx_target_version " + version + "\n")}
	}
	if got := native(t.Context(), ast.HIP, sys); !slices.Equal(got, []Arch{"gfx90a", "gfx1101"}) {
		t.Errorf("got %v", got)
	}
}

func TestTheTableMatchesTheBundledClang(t *testing.T) {
	for _, f := range families {
		target := map[ast.Dialect]string{ast.CUDA: "nvptx64", ast.HIP: "amdgcn"}[f.dialect]
		known := strings.Fields(toolchain.Clang.Run(t, ".", "--target="+target, "-print-supported-cpus"))
		for _, name := range f.names {
			if slices.Contains(known, name) != f.bundled {
				t.Errorf("%s is in the wrong family", name)
			}
		}
	}
}
