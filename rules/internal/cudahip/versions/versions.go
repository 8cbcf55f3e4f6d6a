package versions

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// claimed holds the value of each of version.h's macros.
var claimed = sync.OnceValue(func() map[string]int64 {
	header, state, values := token.Lex(support.Text("version.h")), macro.NewState(), map[string]int64{}
	for _, d := range header.Directives {
		state.Apply(header, d)
	}
	for _, def := range macro.Collect(header).All {
		if len(def.Body) > 0 {
			values[def.Name] = state.Values(header, def.Body)[0]
		}
	}
	return values
})

// Claim says what a vendor's number stands for in the output.
func Claim(m names.CompilerMacro) string {
	switch {
	case m.Device:
		return "architecture 800"
	case m.Vendor == ast.CUDA:
		return "CUDA 12.0"
	}
	return "HIP 6.2"
}

// Check warns of the use of a vendor's number at token i, unless the claimed number surely suits it.
func Check(p *pass.Pass, i int, m names.CompilerMacro) {
	t, name := p.Tokens.At(i), p.Spelling(i)
	d, _ := p.Tokens.DirectiveAt(t.Start)
	claim, setting := Claim(m), "KERNPORT_"+strings.ToUpper(m.Vendor.String())+"_VERSION"
	if m.Device {
		setting = "KERNPORT_ASSUME_ARCH"
	}
	taken, isSure := branchTaken(p, d)
	stops := taken != nil && p.Kind(taken.First) == token.Hash && p.Spelling(taken.First+1) == "error"
	test := comparisonAround(p, i, d)
	isKnown, isSettled := evaluate(p, test, claimed()[m.Number])
	switch first := slices.IndexFunc(test, isNumber); {
	case first >= 0 && test[first] != name:
	case stops && isSure:
		p.Warn(report.FeatureTest, t, "`%s` now stands for %s, which leads to an #error", name, claim)
		p.Advise(t, "let the target pass this test, or define "+setting)
	case isSettled && !turnsOnMinor(p, d, m, taken), alwaysHolds(p, d), taken != nil && !stops && (!m.Device || computes(p, taken)):
	case !isKnown:
		p.Warn(report.FeatureTest, t, "`%s` now stands for %s, whatever the program is built for", name, claim)
		p.Advise(t, "where the number is shown, stored or compared with the device's or a library's, use "+p.To.String()+"'s own")
	case m.Device:
		p.Warn(report.FeatureTest, t, "`%s` now stands for %s, so code for later GPUs is left out", name, claim)
		p.Advise(t, "check that the kernel is complete without that code, or define "+setting)
	default:
		p.Warn(report.FeatureTest, t, "`%s` now stands for %s, so code for later releases is left out", name, claim)
		p.Advise(t, "check that the program is complete without that code, or define "+setting)
	}
}

// muchLater is the factor that makes a claimed number one of the far future.
const muchLater = 100

// alwaysHolds recognises a condition such as __CUDA_ARCH__ == 800 || __CUDA_ARCH__ >= 900, whose parts change and whose answer does not.
func alwaysHolds(p *pass.Pass, d token.Directive) bool {
	return d.Name == "if" && macrosAt(p, 1).Test(p.Tokens, d).IsTrue() && macrosAt(p, muchLater).Test(p.Tokens, d).IsTrue() &&
		!slices.ContainsFunc(p.Tokens.Operands(d), func(t token.Token) bool { return t.Kind == token.Not || p.Text(t) == "!=" })
}

// macrosAt knows the vendors' numbers, with those that are whole or major multiplied by a factor, and the program's own constants.
func macrosAt(p *pass.Pass, factor int64) *macro.State {
	state := macro.NewState()
	state.Outside = func(name string) (defined, value macro.Value) {
		if own := p.Macros.Lookup(name); len(own) == 1 && len(own[0].Body) == 1 && !p.IsConditional(own[0].File, own[0].NameSpan.Start) {
			number, err := strconv.ParseInt(own[0].File.Spelling(own[0].Body[0]), 0, 64)
			return macro.Truth(true), macro.Value{Number: number, Known: err == nil}
		}
		m, _ := names.VendorMacro(name)
		number, known := claimed()[m.Number]
		if !isPart(m) {
			number *= factor
		}
		return macro.Value{Number: 1, Known: known}, macro.Value{Number: number, Known: known}
	}
	return state
}

// isPart is true of a number that starts again with each major release.
func isPart(m names.CompilerMacro) bool {
	return slices.ContainsFunc([]string{"MINOR", "PATCH", "BUILD"}, func(part string) bool { return strings.HasSuffix(m.Number, part) })
}

// turnsOnMinor recognises MAJOR >= 11 && MINOR >= 6, which takes no branch for 12.0 and does for 12.6.
func turnsOnMinor(p *pass.Pass, d token.Directive, m names.CompilerMacro, taken *token.Branch) bool {
	if taken != nil || !isPart(m) || d.Name != "if" && d.Name != "elif" {
		return false
	}
	state := macrosAt(p, 1)
	now := state.Outside
	state.Outside = func(name string) (defined, value macro.Value) {
		if other, _ := names.VendorMacro(name); other == m {
			return macro.Truth(true), macro.Value{Number: muchLater, Known: true}
		}
		return now(name)
	}
	return state.Test(p.Tokens, d).IsTrue()
}

func isNumber(name string) bool {
	m, _ := names.VendorMacro(name)
	return m.Number != ""
}

// evaluate reports whether a comparison has a known answer, and whether all numbers from the claimed one on give that.
func evaluate(p *pass.Pass, test []string, claim int64) (isKnown, isSettled bool) {
	file := token.Lex("#if " + strings.Join(test, " "))
	now, later := macrosAt(p, 1).Test(file, file.Directives[0]), macrosAt(p, muchLater).Test(file, file.Directives[0])
	picksLater := (slices.Contains(test, "==") || slices.Contains(test, "!=")) && slices.ContainsFunc(test, func(word string) bool {
		number, err := strconv.ParseInt(word, 10, 64)
		return err == nil && number > claim
	})
	return now.Known, now.Known && now == later && !picksLater
}

// branchTaken returns the first branch whose condition holds in the conditional of a directive, if there is one.
// It is sure if none before it may be taken.
func branchTaken(p *pass.Pass, d token.Directive) (taken *token.Branch, isSure bool) {
	if d.Name != "if" && d.Name != "elif" {
		return nil, false
	}
	at := slices.IndexFunc(p.Conditionals, func(c *token.Conditional) bool {
		return slices.ContainsFunc(c.Branches, func(b *token.Branch) bool { return b.Directive.Start == d.Start })
	})
	if at < 0 {
		return nil, false
	}
	state, isSure := macrosAt(p, 1), true
	for _, b := range p.Conditionals[at].Branches {
		holds := state.Test(p.Tokens, b.Directive)
		if holds.IsTrue() {
			return b, isSure
		}
		isSure = isSure && holds.IsFalse()
	}
	return nil, false
}

var givesUp = lazy.Regexp(`(?i)assert|trap|abort|printf|unused|unreachable`)

// computes tells a fallback for older GPUs from a stub, which is all that they get in a program that is built only for later ones.
func computes(p *pass.Pass, b *token.Branch) (found bool) {
	for i := b.First; i < b.Limit; i++ {
		word := p.Spelling(i)
		if givesUp().MatchString(word) {
			return false
		}
		stores := p.Kind(i) == token.Assign || p.Kind(i) == token.CompoundAssign || word == "return"
		found = found || stores && p.Kind(i+1) == token.Ident && p.Spelling(i+1) != "false" && p.Spelling(i+1) != "nullptr"
	}
	return found
}

var endsOperand = []token.Kind{token.AndAnd, token.OrOr, token.Question, token.Colon, token.Comma, token.Semicolon,
	token.Assign, token.LBrace, token.RBrace, token.None}

// comparisonAround spells the comparison that token i is an operand of. It gives nil if there is none.
func comparisonAround(p *pass.Pass, i int, d token.Directive) []string {
	const reach = 64
	floor, limit := max(i-reach, 0), i+reach
	if d.Name != "" {
		floor, limit = d.First+2, d.Limit
	}
	// edge returns the last token of the operand in one direction.
	edge := func(j, step int, opens, closes token.Kind) int {
		for depth := 0; j+step >= floor && j+step < limit; j += step {
			kind := p.Kind(j + step)
			if depth == 0 && (kind == closes || slices.Contains(endsOperand, kind) || p.Spelling(j+step) == "return") {
				break
			}
			switch kind {
			case opens:
				depth++
			case closes:
				depth--
			}
		}
		return j
	}
	for first, last := i, i; ; first, last = first-1, last+1 {
		first, last = edge(first, -1, token.RParen, token.LParen), edge(last, 1, token.LParen, token.RParen)
		var words []string
		for _, t := range p.Tokens.Tokens[first : last+1] {
			words = append(words, p.Text(t))
		}
		if slices.ContainsFunc(words, sema.IsComparison) {
			return words
		}
		if first <= floor || last+1 >= limit || p.Kind(first-1) != token.LParen || p.Kind(last+1) != token.RParen {
			return nil
		}
	}
}
