package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/rules/internal/pass"
)

var vectorConstructors = rule{
	Name:    "vector-constructors",
	Doc:     "Writes calls of the constructors that HIP's vectors have, and CUDA's lack, as make_ functions.",
	Targets: pass.ToCUDA,
	When:    func(p *state) bool { return p.MentionsVectors() || p.usesHalves() },
	Nodes: hooks{
		pass.On(func(p *state, n *ast.Declaration) {
			for _, d := range n.Declarators {
				args, ok := d.Init.(*ast.Arguments)
				if !ok {
					continue
				}
				if name := p.typeSpelling(n.Specs, d.Derived); name != nil && p.constructsSomeVector(args.Args, func(t *sema.Typer) sema.Type { return t.Declared(n.Specs, nil) }) {
					p.callForAnyVector(argumentSpan(args.Args), "constructed", name, argumentSpan(args.Args))
				} else {
					p.constructVector(p.Info.Declared(n.Specs, d.Derived), args)
				}
			}
		}),
		pass.On(func(p *state, n *ast.Cast) {
			if t := p.Info.AsType(n.Type); p.needsSplat(t, n.X) {
				p.Replace(n, p.splat(t, n), n.X, ")")
			} else if _, isList := n.X.(*ast.InitList); !isList && !t.Reference && p.constructsSomeVector([]ast.Expr{n.X}, func(t *sema.Typer) sema.Type { return t.AsType(n.Type) }) {
				p.callForAnyVector(n, "constructed", n.Type, n.X)
			}
		}),
		pass.On(func(p *state, call *ast.Call) {
			if !pass.IsName(call.Fun) || len(call.Args) == 0 {
				return
			}
			if p.constructsSomeVector(call.Args, func(t *sema.Typer) sema.Type { return t.AsType(call.Fun) }) {
				name := p.withTypename(call.Fun)
				p.callForAnyVector(spans.Between(name.Range().Start, call.End), "constructed", name, argumentSpan(call.Args))
				return
			}
			t := p.Info.AsType(call.Fun)
			if t.Is(halfPairs...) && len(call.Args) == 1 && p.Info.TypeOf(call.Args[0]).IsArithmetic() {
				p.Rename(call.Fun, "__float2half2_rn")
			}
			if v, isVector := p.Info.Vector(t); isVector && len(call.Args) == v.Lanes && v.Lanes > 1 {
				p.Rename(call.Fun, "make_"+t.Name())
			} else if len(call.Args) == 1 && p.needsSplat(t, call.Args[0]) {
				p.Replace(call, p.splat(t, call), call.Args[0], ")")
			}
		}),
	},
}

func (p *state) needsSplat(t sema.Type, value ast.Expr) bool {
	_, isVector := p.Info.Vector(t)
	return isVector && p.Info.TypeOf(value).IsArithmetic()
}

// splat returns the opening of a call that puts one value in every lane.
func (p *state) splat(t sema.Type, at ast.Node) string {
	p.Need("splat.h", at)
	return "kernport::splat<" + t.Name() + ">("
}

func (p *state) constructVector(t sema.Type, init *ast.Arguments) {
	v, isVector := p.Info.Vector(t)
	if isVector && len(init.Args) == v.Lanes && v.Lanes > 1 {
		p.Wrap(init, " = make_"+t.Name(), "")
	} else if len(init.Args) == 1 && p.needsSplat(t, init.Args[0]) {
		p.Replace(init, " = "+p.splat(t, init), init.Args[0], ")")
	}
}

// constructsSomeVector reports whether a dependent type is, in some instantiation, a vector that is made from numbers.
// One that is out of view fails to compile, so T(0) need not be wrapped in every template.
func (p *state) constructsSomeVector(args []ast.Expr, typeOf func(*sema.Typer) sema.Type) bool {
	if len(args) == 0 || !typeOf(p.Info.Typer).IsDependent() && (typeOf(p.Info.Typer).Kind != sema.Vector || len(args) > 1 || !p.Info.TypeOf(args[0]).IsDependent()) {
		return false
	}
	return slices.ContainsFunc(p.Info.Instances(args[0].Range().Start), func(t *sema.Typer) bool {
		return typeOf(t).Kind == sema.Vector && t.TypeOf(args[0]).Kind != sema.Vector
	})
}

func argumentSpan(args []ast.Expr) ast.Span {
	return spans.Between(args[0].Range().Start, args[len(args)-1].Range().End)
}
