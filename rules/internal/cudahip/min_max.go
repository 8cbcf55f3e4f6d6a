package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var minMax = rule{
	Name: "min-max",
	Doc: "Keeps CUDA's min and max, whose result has the type of a + b. HIP's give a double for mixed types on the " +
		"device, and convert everything to int on the host.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{Calls: []string{"min", "max"}},
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			name, id := p.Callee(call)
			if name != "min" && name != "max" || len(call.Args) != 2 || p.Macros.Lookup(name) != nil {
				return
			}
			a, b := p.Info.TypeOf(call.Args[0]).Promoted(), p.Info.TypeOf(call.Args[1]).Promoted()
			if p.To == ast.CUDA {
				if p.hasSupport("min_max.h") {
					return
				}
				typers := []*sema.Typer{p.Info.Typer}
				if a.IsDependent() || b.IsDependent() {
					typers = p.Info.Instances(call.Start)
				}
				if slices.ContainsFunc(typers, func(t *sema.Typer) bool { return p.mixesSigns(t, call) }) {
					p.Warn(report.MixedSign, id, "CUDA's min and max convert a signed argument to unsigned, where HIP's keep it negative")
				}
				return
			}
			if own := p.Info.Lookup(name, id.Start); own != nil && !own.IsGlobal() {
				return
			}
			onDevice := p.Info.ExecutionAt(id.Start)&(ast.OnHost|ast.OnDevice) == ast.OnDevice
			same := sema.Identical(a, b) && !a.Varies && !b.Varies && !p.isCoordinate(call.Args[0]) && !p.isCoordinate(call.Args[1])
			isClass := a.Base().Kind == sema.Named || meaning.IsVector(p.Pass, call.Args[0])
			if !isClass && (!same || !a.Is("int") && (!onDevice || !a.IsArithmetic())) {
				p.Need("min_max.h", call)
			}
		}),
	},
}

func (p *state) mixesSigns(t *sema.Typer, call *ast.Call) bool {
	a, b, signed := t.TypeOf(call.Args[0]), t.TypeOf(call.Args[1]), call.Args[0]
	if a.IsUnsigned() {
		signed = call.Args[1]
	}
	_, literal := signed.(*ast.Literal)
	return a.IsInteger() && b.IsInteger() && a.IsUnsigned() != b.IsUnsigned() && !literal && !p.IsMacro(signed)
}

// isCoordinate recognises threadIdx.x and its like, which are objects of a class in HIP 5.
func (p *state) isCoordinate(x ast.Expr) bool {
	member, ok := x.(*ast.Member)
	return ok && slices.Contains(names.Coordinates, sema.LastName(member.X))
}
