package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
)

func isAssignment(op string) bool {
	return dialect.Precedence(op) == dialect.AssignmentPrecedence && strings.HasSuffix(op, "=")
}

func (p *pass) isVector(x ast.Expr) bool {
	t := p.Info.TypeOf(x)
	_, isVector := p.Info.Vector(t)
	return isVector || t.Is("hipComplex", "hipFloatComplex", "hipDoubleComplex")
}

func (p *pass) mentionsVectors() bool {
	if p.vectors == nil {
		found := slices.ContainsFunc(p.files(), func(file *token.File) bool {
			return slices.ContainsFunc(file.Words, func(word string) bool {
				if last := len(word) - 1; last < 0 || word[last] > '4' && word[last] != 'x' {
					return false
				}
				_, isVector := dialect.VectorType(word, ast.CUDA)
				return isVector || strings.HasPrefix(word, "hip") && strings.HasSuffix(word, "Complex")
			})
		})
		p.vectors = &found
	}
	return *p.vectors
}

var vectorOperators = rule{
	Name:    "vector-operators",
	Doc:     "Includes the operators on vector types that HIP has and CUDA lacks, where the code uses them.",
	Targets: toCUDA,
	When:    (*pass).mentionsVectors,
	Node: func(p *pass, node ast.Node) {
		uses := false
		switch n := node.(type) {
		case *ast.Binary:
			uses = n.Op != "=" && n.Op != "," && (p.isVector(n.X) || p.isVector(n.Y)) && !p.hasOwnOperator(n.Op, n.X, n.Y)
		case *ast.Unary:
			uses = slices.Contains([]string{"-", "+", "~", "++", "--"}, n.Op) && p.isVector(n.X) && !p.hasOwnOperator(n.Op, n.X)
		case *ast.Instance:
			// A template may apply operators to whatever it is given.
			uses = p.Info.Resolve(n) != nil && slices.ContainsFunc(n.Args, func(arg ast.Expr) bool {
				_, isVector := p.Info.Vector(p.Info.AsType(arg))
				return isVector
			})
		}
		if uses {
			p.need("vector_operators.h", node)
		}
	},
	Call: func(p *pass, call *ast.Call) {
		fun := call.Fun
		if launch, ok := fun.(*ast.Launch); ok {
			fun = launch.Kernel
		}
		symbols := p.Info.Resolve(fun)
		generic := symbols != nil && symbols[0].Template || p.Macros.Lookup(sema.LastName(fun)) != nil && sema.LastName(fun) != ""
		if generic && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			t := p.Info.TypeOf(arg)
			_, isVector := p.Info.Vector(sema.Type{Base: t.Base})
			return isVector
		}) {
			p.need("vector_operators.h", call)
		}
	},
}

// hasOwnOperator reports whether the user declares an operator for exactly these operands, under no condition.
func (p *pass) hasOwnOperator(op string, operands ...ast.Expr) bool {
	return slices.ContainsFunc(p.Info.Qualified("", "operator"+op), func(s *sema.Symbol) bool {
		signature := s.Declarator.Signature()
		return signature != nil && !p.isConditional(p.fileOf(s), s.Start) &&
			slices.EqualFunc(signature.Params, operands, func(param *ast.Param, x ast.Expr) bool {
				return p.Info.DeclaredBeside(s, param.Specs, param.Declarator.Derived).Is(p.Info.TypeOf(x).Base)
			})
	})
}

// fileOf returns the tokens of the file that declares a symbol.
func (p *pass) fileOf(s *sema.Symbol) *token.File {
	return p.files()[slices.Index(p.Info.Includes, s.Info)+1]
}
