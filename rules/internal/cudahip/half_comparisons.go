package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

const comparisonsHeader = "half_comparisons.h"

// negated has the comparisons of halves that HIP defines as the negation of another.
var negated = map[string]string{"<=": ">", ">=": "<", "!=": "=="}

var comparingFunctors = strings.Fields("less_equal greater_equal not_equal_to")

var halfComparisons = rule{
	Name: "half-comparisons",
	Doc: "Keeps <=, >= and != on halves. In CUDA they hold for a pair only if they hold for both halves, and the first two " +
		"are false for a NaN. HIP negates the opposite comparison.",
	Targets: pass.BothWays,
	When: func(p *state) bool {
		// A program that turns the operators off has its own.
		return p.usesFloats16() && !p.AnyFileMentions("__CUDA_NO_HALF_OPERATORS__") && !p.AnyFileMentions("__HIP_NO_HALF_OPERATORS__")
	},
	Start: func(p *state) {
		if p.To != ast.HIP || !p.hasToolkitHalves() || !slices.ContainsFunc(halfTypes, p.Mentions) {
			return
		}
		// The templates of other files may compare whatever they are given.
		if slices.ContainsFunc(comparingFunctors, p.AnyFileMentions) ||
			slices.ContainsFunc(p.Files()[1:], func(f *token.File) bool { return f.Find("template") != 0 }) || p.usesComparingMacro() {
			p.EachWord(func(_ token.Word, text string) bool { return slices.Contains(halfTypes, text) }, func(i int) {
				p.Need(comparisonsHeader, p.Tokens.At(i))
			})
		}
	},
	Nodes: hooks{pass.On(func(p *state, n *ast.Binary) {
		if negated[n.Op] == "" {
			return
		}
		switch x, y := p.Info.TypesOf(n.X), p.Info.TypesOf(n.Y); {
		case p.To == ast.CUDA:
			p.negateComparison(n, x, y)
		case slices.ContainsFunc(x, func(t sema.Type) bool { return t.Is(bfloatPairs...) }):
			p.Need("bfloat16.h", n)
		case p.hasToolkitHalves() && p.mayDifferIn(n.Op, x) && p.mayDifferIn(n.Op, y):
			p.Need(comparisonsHeader, n)
		}
	})},
}

// hasToolkitHalves is false if the program has no halves, or declares the types itself.
func (p *state) hasToolkitHalves() bool {
	return p.usesHalves() && !p.Info.Declares("__half") && !p.Info.Declares("__half2")
}

// mayDifferIn reports whether an operand may have a type for which HIP's operator differs.
func (p *state) mayDifferIn(op string, types []sema.Type) bool {
	mayBePair := slices.ContainsFunc(halfPairs, p.AnyFileMentions) || slices.ContainsFunc(halfPairMakers, p.AnyFileMentions)
	return slices.ContainsFunc(types, func(t sema.Type) bool {
		if !t.Known() || t.Varies {
			return mayBePair || op != "!="
		}
		return t.Is(halfPairs...) || op != "!=" && t.Is(halfScalars...)
	})
}

// usesComparingMacro looks among the macros of other files, where no halves may be in view.
func (p *state) usesComparingMacro() bool {
	for _, table := range p.Macros[1:] {
		for _, def := range table.All {
			if def.Function && slices.ContainsFunc(def.Body, func(t token.Token) bool { return negated[def.File.Spelling(t)] != "" }) {
				return true
			}
		}
	}
	return false
}

// negateComparison spells out what HIP's operator does, unless an earlier translation gave it CUDA's meaning.
// HIP compares a half with no other type, so one operand's type is enough.
func (p *state) negateComparison(n *ast.Binary, x, y []sema.Type) {
	differs := func(t sema.Type) bool {
		return t.Is(halfPairs...) || n.Op != "!=" && t.Is(halfScalars...) || n.Op == "!=" && t.Is("__hip_bfloat162") && !p.hasSupport("bfloat16.h")
	}
	isOther := func(t sema.Type) bool { return t.Varies || !differs(t) }
	always := func(types []sema.Type) bool { return len(types) > 0 && !slices.ContainsFunc(types, isOther) }
	call, _ := n.X.(*ast.Call)
	isWrapped := call != nil && sema.LastName(call.Fun) == "as_in_hip"
	switch {
	case p.hasSupport(comparisonsHeader), isWrapped, p.hasOwnOperator(n.Op, n.X, n.Y), p.Info.Declares("__half"):
	case (always(x) || always(y)) && !slices.ContainsFunc(slices.Concat(x, y), func(t sema.Type) bool { return t.Known() && isOther(t) }):
		p.Replace(n, "!(", n.X, " "+negated[n.Op]+" ", n.Y, ")")
	case slices.ContainsFunc(x, differs) && slices.ContainsFunc(y, differs):
		p.Wrap(n.X, "kernport::as_in_hip(", ")")
		p.Need("hip_comparisons.h", n)
	}
}
