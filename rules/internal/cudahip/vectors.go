package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var vectorOperators = rule{
	Name:    "vector-operators",
	Doc:     "Includes the operators on vector types that HIP has and CUDA lacks, where the code uses them.",
	Targets: pass.ToCUDA,
	When:    (*state).MentionsVectors,
	Nodes: hooks{
		pass.On(func(p *state, n *ast.Binary) {
			if n.Op != "=" && n.Op != "," && (p.isEverVector(n.X) || p.isEverVector(n.Y)) && !p.hasOwnOperator(n.Op, n.X, n.Y) {
				p.Need("vector_operators.h", n)
			}
		}),
		pass.On(func(p *state, n *ast.Unary) {
			if slices.Contains([]string{"-", "+", "~", "++", "--"}, n.Op) && p.isEverVector(n.X) && !p.hasOwnOperator(n.Op, n.X) {
				p.Need("vector_operators.h", n)
			}
		}),
		pass.On(func(p *state, n *ast.Instance) {
			// A template may apply operators to whatever it is given.
			if p.Info.Resolve(n) != nil && slices.ContainsFunc(n.Args, func(arg ast.Expr) bool {
				_, isVector := p.Info.Vector(p.Info.AsType(arg))
				return isVector
			}) {
				p.Need("vector_operators.h", n)
			}
		}),
		pass.On(func(p *state, call *ast.Call) {
			fun := call.Fun
			if launch, ok := fun.(*ast.Launch); ok {
				fun = launch.Kernel
			}
			symbols := p.Info.Resolve(fun)
			generic := symbols != nil && symbols[0].Template || p.Macros.Lookup(sema.LastName(fun)) != nil && sema.LastName(fun) != ""
			if generic && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
				t := p.Info.TypeOf(arg)
				_, isVector := p.Info.Vector(t.Base())
				return isVector
			}) {
				p.Need("vector_operators.h", call)
			}
		}),
	},
}

// isEverVector is also true of an expression that is a vector in some instantiation or #if branch.
func (p *state) isEverVector(x ast.Expr) bool {
	return x != nil && (meaning.IsVector(p.Pass, x) || slices.ContainsFunc(p.Info.TypesOf(x), sema.Type.MayBeVector))
}

// hasOwnOperator reports whether the user declares an operator for exactly these operands, under no condition.
func (p *state) hasOwnOperator(op string, operands ...ast.Expr) bool {
	return slices.ContainsFunc(p.Info.Global("operator"+op), func(s *sema.Symbol) bool {
		signature := s.Declarator.Signature()
		return signature != nil && !p.IsConditional(p.TokensOf(s), s.Start) &&
			slices.EqualFunc(signature.Params, operands, func(param *ast.Param, x ast.Expr) bool {
				return sema.Identical(p.Info.DeclaredBeside(s, param.Specs, param.Declarator.Derived), p.Info.TypeOf(x))
			})
	})
}
