package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/pass"
)

var dim3Conversions = rule{
	Name:    "dim3-conversions",
	Doc:     "Spells out the conversions between dim3 and uint3, which are implicit in CUDA and missing in HIP.",
	Targets: pass.ToHIP,
	When:    func(p *state) bool { return p.AnyFileMentions("uint3") || p.AnyFileMentions("make_uint3") },
	Nodes: hooks{
		pass.On(func(p *state, n *ast.Declaration) {
			for _, d := range n.Declarators {
				value := d.Init
				if args, ok := value.(*ast.Arguments); ok && len(args.Args) == 1 {
					value = args.Args[0]
				}
				if p.mayBeDimensions(value) && !sema.HasKeyword(n.Specs, "auto") {
					p.convertDimensions(value, p.Info.Declared(n.Specs, d.Derived))
				}
			}
		}),
		pass.On(func(p *state, n *ast.Binary) {
			if n.Op == "=" && p.mayBeDimensions(n.Y) {
				p.convertDimensions(n.Y, p.Info.TypeOf(n.X))
			}
		}),
		pass.On(func(p *state, n *ast.Jump) {
			p.convertDimensions(n.X, p.Info.ResultAt(n.Start))
		}),
		pass.On(func(p *state, n *ast.Launch) {
			for _, size := range n.Config[:min(len(n.Config), 2)] {
				p.convertDimensions(size, sema.Builtin("dim3"))
			}
		}),
		pass.On(func(p *state, call *ast.Call) {
			for i, arg := range call.Args {
				if sema.LastName(call.Fun) == "dim3" {
					p.convertDimensions(arg, sema.Builtin("dim3"))
				} else if p.mayBeDimensions(arg) {
					p.convertDimensions(arg, p.Info.ParameterType(call, i))
				}
			}
		}),
	},
}

// mayBeDimensions spares working out the type that most values are converted to.
func (p *state) mayBeDimensions(value ast.Expr) bool {
	t := p.Info.TypeOf(value)
	return value != nil && (t.Is("dim3", "uint3") || t.IsDependent() || slices.Contains(names.Coordinates, sema.LastName(value)))
}

func (p *state) convertDimensions(value ast.Expr, to sema.Type) {
	if !to.Is("dim3", "uint3") || value == nil {
		return
	}
	// HIP's threadIdx and its like convert to dim3 only.
	from := p.Info.TypesOf(value)
	if slices.Contains(names.Coordinates, sema.LastName(value)) {
		from = []sema.Type{sema.Builtin("dim3")}
	}
	if !slices.ContainsFunc(from, func(t sema.Type) bool { return t.Is("dim3", "uint3") && t.Name() != to.Name() }) {
		return
	}
	if call, ok := value.(*ast.Call); ok && sema.LastName(call.Fun) == "make_uint3" {
		p.Rename(call.Fun, "dim3")
	} else if !ok || !strings.HasPrefix(sema.Path(call.Fun), "kernport::") {
		p.Wrap(value, "kernport::to_"+to.Name()+"(", ")")
		p.Need("dim3.h", value)
	}
}
