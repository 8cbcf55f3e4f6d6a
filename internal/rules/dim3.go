package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
)

var dim3Conversions = rule{
	Name:    "dim3-conversions",
	Doc:     "Spells out the conversions between dim3 and uint3, which are implicit in CUDA and missing in HIP.",
	Targets: toHIP,
	When:    func(p *pass) bool { return p.anyFileMentions("uint3") || p.anyFileMentions("make_uint3") },
	Node: func(p *pass, node ast.Node) {
		switch n := node.(type) {
		case *ast.Declaration:
			for _, d := range n.Declarators {
				value := d.Init
				if args, ok := value.(*ast.Arguments); ok && len(args.Args) == 1 {
					value = args.Args[0]
				}
				if value != nil && !sema.HasKeyword(n.Specs, "auto") {
					p.convertDimensions(value, p.Info.Declared(n.Specs, d.Derived))
				}
			}
		case *ast.Binary:
			if n.Op == "=" {
				p.convertDimensions(n.Y, p.Info.TypeOf(n.X))
			}
		case *ast.Jump:
			p.convertDimensions(n.X, p.resultAt(n.Start))
		case *ast.Launch:
			for _, size := range n.Config[:min(len(n.Config), 2)] {
				p.convertDimensions(size, sema.Type{Base: "dim3"})
			}
		}
	},
	Call: func(p *pass, call *ast.Call) {
		for i, arg := range call.Args {
			if sema.LastName(call.Fun) == "dim3" {
				p.convertDimensions(arg, sema.Type{Base: "dim3"})
			} else {
				p.convertDimensions(arg, p.parameterType(call, i))
			}
		}
	},
}

var coordinates = []string{"threadIdx", "blockIdx", "blockDim", "gridDim"}

func (p *pass) convertDimensions(value ast.Expr, to sema.Type) {
	if !to.Is("dim3", "uint3") {
		return
	}
	// HIP's threadIdx and its like convert to dim3 only.
	from := p.Info.TypeOf(value)
	if slices.Contains(coordinates, sema.LastName(value)) {
		from = sema.Type{Base: "dim3"}
	}
	if !from.Is("dim3", "uint3") || from.Base == to.Base {
		return
	}
	if call, ok := value.(*ast.Call); ok && sema.LastName(call.Fun) == "make_uint3" {
		p.rename(call.Fun, "dim3")
	} else if !ok || !strings.HasPrefix(sema.Path(call.Fun), "kernport::") {
		p.wrap(value, "kernport::to_"+to.Base+"(", ")")
		p.need("dim3.h", value)
	}
}
