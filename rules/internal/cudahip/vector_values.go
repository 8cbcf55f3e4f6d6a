package cudahip

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/rules/internal/pass"
)

var vectorValues = rule{
	Name: "vector-values",
	Doc: "Keeps the value of a vector that is given too few lanes in braces. CUDA's vectors are plain structs, where missing lanes " +
		"are zero; HIP's have constructors, where one value fills every lane.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{Forms: pass.BracedLists | pass.LiteralTables},
	When:    (*state).MentionsVectors,
	Nodes:   hooks{pass.On(func(p *state, node ast.Node) { p.eachList(node, p.fillLanes) })},
}

var vectorConstructors = rule{
	Name:    "vector-constructors",
	Doc:     "Writes calls of the constructors that HIP's vectors have, and CUDA's lack, as make_ functions.",
	Targets: pass.ToCUDA,
	When:    func(p *state) bool { return p.MentionsVectors() || p.usesHalves() },
	Nodes: hooks{
		pass.On(func(p *state, n *ast.Declaration) {
			for _, d := range n.Declarators {
				if args, ok := d.Init.(*ast.Arguments); ok {
					p.constructVector(p.Info.Declared(n.Specs, d.Derived), args)
				}
			}
		}),
		pass.On(func(p *state, n *ast.Cast) {
			if t := p.Info.AsType(n.Type); p.needsSplat(t, n.X) {
				p.Replace(n, p.splat(t, n), n.X, ")")
			}
		}),
		pass.On(func(p *state, call *ast.Call) {
			if !pass.IsName(call.Fun) || len(call.Args) == 0 {
				return
			}
			t := p.Info.AsType(call.Fun)
			if t.Is(halfPairs...) && len(call.Args) == 1 && p.Info.TypeOf(call.Args[0]).IsArithmetic() {
				p.Rename(call.Fun, "__float2half2_rn")
			}
			if v, isVector := p.Info.Vector(t); isVector && len(call.Args) == v.Lanes && v.Lanes > 1 {
				p.Rename(call.Fun, "make_"+t.Base().Name())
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
	return "kernport::splat<" + t.Base().Name() + ">("
}

func (p *state) constructVector(t sema.Type, init *ast.Arguments) {
	v, isVector := p.Info.Vector(t)
	if isVector && len(init.Args) == v.Lanes && v.Lanes > 1 {
		p.Wrap(init, " = make_"+t.Base().Name(), "")
	} else if len(init.Args) == 1 && p.needsSplat(t, init.Args[0]) {
		p.Replace(init, " = "+p.splat(t, init), init.Args[0], ")")
	}
}

func (p *state) fillLanes(list initializer) {
	v, isVector := p.Info.Vector(list.of)
	if !isVector || list.of.Varies {
		return
	}
	last := list.values[len(list.values)-1]
	zeros := strings.Repeat(", 0", max(v.Lanes-len(list.values), 0))
	switch {
	case len(list.values) == 1 && !p.Info.TypeOf(last).IsArithmetic():
	case p.To == ast.HIP && list.elided:
		p.Wrap(spans.Between(list.values[0].Range().Start, last.Range().End), "{", zeros+"}")
	case zeros == "":
	case p.To == ast.HIP:
		p.Wrap(last, "", zeros)
	case len(list.values) == 1 && !list.elided && strings.Trim(p.Text(last), "0.fFuU") != "":
		p.Wrap(last, p.splat(list.of, last), ")")
	}
}
