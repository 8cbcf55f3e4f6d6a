package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var minMax = rule{
	Name: "min-max",
	Doc: "Keeps the result of min and max. CUDA's has the type of a + b. HIP's give a double for mixed types on the " +
		"device, and convert everything to int on the host.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{Calls: []string{"min", "max"}},
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			name, id := p.Callee(call)
			if name != "min" && name != "max" || len(call.Args) != 2 || p.Macros.Lookup(name) != nil {
				return
			}
			if p.To == ast.CUDA {
				if !p.hasSupport("min_max.h") {
					p.keepSigns(call, name, id)
				}
				return
			}
			if own := p.Info.Lookup(name, id.Start); own != nil && !own.IsGlobal() {
				return
			}
			a, b := p.Info.TypeOf(call.Args[0]).Promoted(), p.Info.TypeOf(call.Args[1]).Promoted()
			onDevice := p.Info.ExecutionAt(id.Start)&(ast.OnHost|ast.OnDevice) == ast.OnDevice
			same := sema.Identical(a, b) && !a.Varies && !b.Varies && !p.isCoordinate(call.Args[0]) && !p.isCoordinate(call.Args[1])
			isClass := a.Base().Kind == sema.Named || meaning.IsVector(p.Pass, call.Args[0])
			if !isClass && (!same || !a.Is("int") && (!onDevice || !a.IsArithmetic())) {
				p.Need("min_max.h", call)
			}
		}),
	},
}

// keepSigns calls HIP's min or max where CUDA's would convert a negative argument to unsigned.
func (p *state) keepSigns(call *ast.Call, name string, id *ast.Ident) {
	own := p.Info.Overloads(name, id.Start)
	if _, hasArguments := call.Fun.(*ast.Instance); hasArguments || len(own) > 0 && !own[0].IsGlobal() {
		return
	}
	typers := []*sema.Typer{p.Info.Typer}
	if p.Info.TypeOf(call.Args[0]).IsDependent() || p.Info.TypeOf(call.Args[1]).IsDependent() {
		typers = p.Info.Instances(call.Start)
	}
	// The support header passes other types on to the toolkit, so it serves an unknown one unless that may be for the user's overloads.
	mixed := slices.IndexFunc(typers, func(t *sema.Typer) bool { return p.mixesSigns(t, call, own == nil) })
	if mixed < 0 {
		return
	}
	takes := func(i int) bool {
		return sema.Identical(typers[mixed].ParameterType(call, i), typers[mixed].TypeOf(call.Args[i]))
	}
	switch {
	case own == nil || !takes(0) || !takes(1):
		p.Rename(id, "kernport::hip_"+name)
		p.Need("hip_min_max.h", call)
	case slices.ContainsFunc(own, func(s *sema.Symbol) bool { return s.Template }):
		p.Fail(report.MixedSign, id, "CUDA's own `%s` would be called in place of your template, and converts the signed argument to unsigned", name)
	}
}

func (p *state) mixesSigns(t *sema.Typer, call *ast.Call, orUnknown bool) bool {
	for i, x := range call.Args {
		signed, other := t.TypeOf(x).Promoted(), t.TypeOf(call.Args[1-i]).Promoted()
		mayBeSigned := signed.IsInteger() && !signed.IsUnsigned() || orUnknown && !signed.Known()
		if other.IsInteger() && other.IsUnsigned() && mayBeSigned && !p.isPlainNumber(x) {
			return true
		}
	}
	return slices.ContainsFunc(call.Args, func(x ast.Expr) bool { return p.holdsMixedCall(t, x, orUnknown) })
}

// holdsMixedCall looks in an argument for a min or max that gives a double, which CUDA's do not take beside an integer.
func (p *state) holdsMixedCall(t *sema.Typer, x ast.Expr, orUnknown bool) bool {
	switch x := sema.Bare(x).(type) {
	case *ast.Binary:
		return p.holdsMixedCall(t, x.Y, orUnknown) || p.holdsMixedCall(t, x.X, orUnknown)
	case *ast.Call:
		name, _ := p.Callee(x)
		return (name == "min" || name == "max") && len(x.Args) == 2 && p.mixesSigns(t, x, orUnknown)
	}
	return false
}

// isPlainNumber recognises a literal, which has no sign, and a macro for one.
func (p *state) isPlainNumber(x ast.Expr) bool {
	if x = sema.Bare(x); p.IsMacro(x) {
		return !slices.ContainsFunc(p.Macros.Lookup(sema.LastName(x)), func(def *macro.Definition) bool {
			return len(def.Body) != 1 || def.Body[0].Kind != token.Number
		})
	}
	_, isLiteral := x.(*ast.Literal)
	return isLiteral
}

// isCoordinate recognises threadIdx.x and its like, which are objects of a class in HIP 5.
func (p *state) isCoordinate(x ast.Expr) bool {
	member, ok := x.(*ast.Member)
	return ok && slices.Contains(names.Coordinates, sema.LastName(member.X))
}
