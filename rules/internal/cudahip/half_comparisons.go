package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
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
		mayGetHalves := p.usesFloats16() || p.To == ast.CUDA && p.Mentions("template") && p.Survey.NamedByIncluders().Halves
		// A program that turns the operators off has its own.
		return mayGetHalves && !p.AnyFileMentions("__CUDA_NO_HALF_OPERATORS__") && !p.AnyFileMentions("__HIP_NO_HALF_OPERATORS__")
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
	Finish: (*state).negateInMacros,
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
			if def.Function && compares(def) {
				return true
			}
		}
	}
	return false
}

func compares(def *macro.Definition) bool {
	return slices.ContainsFunc(def.Body, func(t token.Token) bool { return negated[def.File.Spelling(t)] != "" })
}
