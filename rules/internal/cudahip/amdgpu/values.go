package amdgpu

import (
	"math"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/rules/internal/pass"
)

// An evaluator works out a launch's sizes. Beyond C++'s constants, it takes a local variable
// to keep its initial value, and a dim3 to be its x.
type evaluator struct {
	*pass.Pass
	// assumed holds the local variables that it has read.
	assumed []*sema.Symbol
}

// value is NaN if it is not known. A float does not wrap, and is exact for any size that matters here.
func (e *evaluator) value(x ast.Expr) float64 {
	const mostVariables = 32
	if x == nil || len(e.assumed) > mostVariables {
		return math.NaN()
	}
	if n, ok := e.Info.IntegerValue(x); ok {
		return float64(n)
	}
	if _, operand, ok := e.Info.CastType(x); ok {
		return e.value(operand)
	}
	switch x := x.(type) {
	case *ast.Paren:
		return e.value(x.X)
	case *ast.Arguments:
		return e.value(argument(x.Args, 0))
	case *ast.InitList:
		return e.value(argument(x.Elems, 0))
	case *ast.Call:
		if name := sema.LastName(x.Fun); name == "dim3" || name == "size_t" {
			return e.value(argument(x.Args, 0))
		}
	case *ast.Binary:
		return compute(x.Op, e.value(x.X), e.value(x.Y))
	case *ast.Ident:
		if s := e.Info.Lookup(x.Name, x.Start); s != nil && s.Local && s.Declarator != nil && s.Declarator.Derived == nil && e.Macros.Lookup(x.Name) == nil {
			if _, isVariable := s.Node.(*ast.Declaration); isVariable {
				e.assumed = append(e.assumed, s)
				return e.value(s.Declarator.Init)
			}
		}
	}
	return math.NaN()
}

func compute(op string, a, b float64) float64 {
	switch op {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return math.Trunc(a / b)
	case "<<":
		return a * math.Exp2(b)
	}
	return math.NaN()
}

// isSure reports whether nothing assigns to the variables that were read, or takes their addresses.
func (e *evaluator) isSure() bool {
	return !slices.ContainsFunc(e.assumed, func(s *sema.Symbol) (changes bool) {
		function := e.Info.FunctionAt(s.Start)
		e.EachUse(s.Name, func(i int) {
			if at := e.Tokens.At(i).Start; at <= s.Start || function != nil && !function.Contains(at) {
				return
			}
			text := func(i int) string { return e.Text(e.Tokens.At(i)) }
			before, after := text(i-1), text(i+1)
			if after == "." {
				after = text(i + 3)
			}
			changes = changes || slices.Contains([]string{"&", "++", "--"}, before) || after == "++" || after == "--" ||
				strings.HasSuffix(after, "=") && !sema.IsComparison(after)
		})
		return changes
	})
}
