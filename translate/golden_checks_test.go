//go:build toolchain

package translate_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/toolchain"
)

func init() { checkOutput = (*tree).check }

func (tr *tree) units() []string {
	return slices.DeleteFunc(slices.Clone(tr.files), func(name string) bool {
		return dialect.OfPath(name) == 0 && filepath.Ext(name) != ".cpp"
	})
}

func (tr *tree) check(t *testing.T, verb string, args []string) {
	units := tr.units()
	target := tr.options.To
	if target == 0 {
		target = dialect.OfPath(units[0])
	}
	compiler, std := map[ast.Dialect]toolchain.Compiler{ast.CUDA: toolchain.NVCC, ast.HIP: toolchain.HIPCC}[target], tr.options.CLStd
	if std == "" {
		std = "CL3.0"
	}
	if target == ast.OpenCL {
		units = slices.DeleteFunc(units, func(name string) bool { return filepath.Ext(name) == ".cpp" })
	}
	switch {
	case verb == "compiles" && target == ast.OpenCL:
		for _, unit := range units {
			toolchain.CheckOpenCL(t, tr.dir, unit, std, args...)
		}
	case verb == "compiles":
		for _, unit := range units {
			compiler.Run(t, tr.dir, append([]string{"-c", unit, "-o", "unit.o"}, args...)...)
		}
	case verb == "prints":
		tr.prints = args
		tr.checkProgram(t)
	case verb == "grinds":
		tr.checkProgram(t, "oclgrind", "--data-races", "--check-api")
	case verb == "runs":
		compiler.Execute(t, tr.dir, append(units, args...)...)
	case verb == "computes":
		got := strings.Fields(strings.Trim(fmt.Sprint(toolchain.Probe(t, tr.dir, units[0], std)), "[]"))
		if !slices.Equal(got[:len(args)], args) {
			t.Errorf("%s computes %v, want %v", tr.label, got[:len(args)], args)
		}
		if std == "CL1.2" {
			toolchain.Grind(t, tr.dir, units[0])
		}
	default:
		t.Fatalf("unknown check %q", verb)
	}
}
