//go:build toolchain

package arch

import (
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/toolchain"
)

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
