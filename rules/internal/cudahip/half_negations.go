package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/survey"
)

// isNegated reports whether HIP defines an operator on a type by negation.
func (p *state) isNegated(op string, t sema.Type) bool {
	return t.Is(halfPairs...) || op != "!=" && t.Is(halfScalars...) || op == "!=" && t.Is("__hip_bfloat162") && !p.hasSupport("bfloat16.h")
}

// keepsComparisons is false if an earlier translation gave the operators CUDA's meaning, or the program has halves of its own.
func (p *state) keepsComparisons() bool {
	return !p.AnyFile(survey.HasCUDAComparisons) && !p.Info.Declares("__half") && !p.Survey.NamedByIncluders().CUDAComparisons
}

func isAsInHIP(x ast.Expr) bool {
	call, ok := x.(*ast.Call)
	return ok && sema.LastName(call.Fun) == "as_in_hip"
}

// negateComparison spells out what HIP's operator does. HIP compares a half with no other type, so one operand's type is enough.
func (p *state) negateComparison(n *ast.Binary, x, y []sema.Type) {
	differs := func(t sema.Type) bool { return p.isNegated(n.Op, t) }
	isOther := func(t sema.Type) bool { return t.Varies || !differs(t) }
	always := func(types []sema.Type) bool { return len(types) > 0 && !slices.ContainsFunc(types, isOther) }
	// A type stays dependent if other files may instantiate the template. T::value is a constant, and so no half.
	mayDiffer := func(operand ast.Expr, types []sema.Type) bool {
		_, isConstant := sema.Bare(operand).(*ast.Qualified)
		isOpen := !isConstant && slices.ContainsFunc(types, func(t sema.Type) bool { return !t.Known() && t.IsDependent() })
		return slices.ContainsFunc(types, differs) || isOpen && (n.Op != "!=" || p.AnyFile(survey.NamesHalfPairs) || p.Survey.NamedByIncluders().HalfPairs)
	}
	var unsettled *ast.Binary
	switch {
	case !p.keepsComparisons(), isAsInHIP(n.X), p.hasOwnOperator(n.Op, n.X, n.Y):
	case (always(x) || always(y)) && !slices.ContainsFunc(slices.Concat(x, y), func(t sema.Type) bool { return t.Known() && isOther(t) }):
		p.Replace(n, "!(", n.X, " "+negated[n.Op]+" ", n.Y, ")")
	case mayDiffer(n.X, x) && mayDiffer(n.Y, y):
		p.compareAsInHIP(n)
	default:
		unsettled = n
	}
	if p.InDirective(n.Start) {
		if p.macroComparisons == nil {
			p.macroComparisons = map[ast.Pos]*ast.Binary{}
		}
		p.macroComparisons[n.X.Range().End] = unsettled
	}
}

func (p *state) compareAsInHIP(n *ast.Binary) {
	p.Wrap(n.X, "kernport::as_in_hip(", ")")
	p.Need("hip_comparisons.h", n)
}

// negateInMacros finds the macros that compare halves only once they are expanded.
func (p *state) negateInMacros() {
	if p.To != ast.CUDA || !p.usesFloats16() || !p.keepsComparisons() ||
		!slices.ContainsFunc(p.Macros, func(table *macro.Table) bool { return slices.ContainsFunc(table.All, compares) }) {
		return
	}
	c := p.withMacrosExpanded()
	if c == nil {
		return
	}
	c.EachBrought(func(y ast.Expr) {
		n, ok := y.(*ast.Binary)
		if !ok || negated[n.Op] == "" || isAsInHIP(n.X) {
			return
		}
		differs := func(t sema.Type) bool { return p.isNegated(n.Op, t) }
		operator := c.Within(spans.Between(n.X.Range().End, n.Y.Range().Start))
		if len(operator) == 1 && operator[0].Origins[0].Macro != nil &&
			slices.ContainsFunc(c.Info.TypesOf(n.X), differs) && slices.ContainsFunc(c.Info.TypesOf(n.Y), differs) {
			p.negateInMacro(operator[0].Origins[0], operator[0].Outermost)
		}
	})
}

func (p *state) negateInMacro(operator macro.Origin, use ast.Span) {
	if operator.File == p.Tokens {
		left := p.Tokens.At(p.Tokens.Index(operator.Span.Start) - 1).End
		if n, isParsed := p.macroComparisons[left]; isParsed {
			if p.macroComparisons[left] = nil; n != nil {
				p.compareAsInHIP(n)
			}
			return
		}
	}
	p.Fail(report.DependentType, use, "`%s` compares halves with `%s`, which gives other results in CUDA, and cannot be rewritten for this use", operator.Macro.Name, operator.Text())
	p.Advise(use, "write the comparison in the macro as `!(a "+negated[operator.Text()]+" b)`, which is what HIP computes")
}
