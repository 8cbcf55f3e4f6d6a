package arch

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/kernport/kernport/grammar/ast"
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
