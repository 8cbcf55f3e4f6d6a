package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/cudahip/versions"
	"github.com/kernport/kernport/rules/internal/pass"
)

var featureTests = rule{
	Name: "feature-tests",
	Doc: "Makes tests of the compiler, the device pass, the architecture and the toolkit's version take the branch " +
		"for a current GPU. A vendor's branch that has a sibling for the target stays as it is.",
	Targets: pass.BothWays,
	Always:  true,
	Cues:    &pass.Cues{Match: func(*pass.Pass) func(string) bool { return isFeatureMacro }, EveryFile: true},
	Finish: func(p *state) {
		p.leaveToVendor()
		p.TopLines += p.switchDefinitions()
		p.EachWord(func(_ token.Word, text string) bool { return isFeatureMacro(text) }, p.featureTest)
	},
}

func isFeatureMacro(name string) bool {
	_, known := names.VendorMacro(name)
	return known || strings.HasPrefix(name, "KERNPORT_") && names.VersionMacros[name] != ""
}

// A test of whether one of these is defined asks whether the runtime's header has been read, which version.h cannot tell.
var runtimeVersions = map[string]string{"CUDART_VERSION": "HIP_VERSION", "HIP_VERSION": "CUDART_VERSION"}

func (p *state) featureTest(i int) {
	t, name := p.Tokens.Tokens[i], p.Spelling(i)
	m, _ := names.VendorMacro(name)
	d, _ := p.Tokens.DirectiveAt(t.Start)
	isTest := p.DefinesAt(i)
	switch own := names.VersionMacros[name]; {
	case p.Claimed[t.Start]:
	case own != "" && names.CompilerMacros[own].Vendor == p.To:
		p.Rename(t, own)
	case own != "":
		p.Need("version.h", t)
	case p.To == ast.CUDA && strings.HasPrefix(name, "__HIP_PLATFORM_NV") && !p.frozenBody(t.Start):
		// Conditions on the platform are frozen, but without HIP's headers nothing defines this one.
		p.Edits = append(p.Edits, p.EditOf(t.Span, "__CUDACC__"))
	case m.Vendor == p.To, p.From == p.To, isTest && (d.Name == "define" || d.Name == "undef"):
	case m.Number == "" && m.Device && !isTest && p.To == ast.CUDA && (d.Name == "if" || d.Name == "elif") && m.Counterpart != "" && !p.testsTruth(i, d):
		p.Rename(t, "defined("+m.Counterpart+")")
	case m.Counterpart != "" && (m.Number == "" || d.Name != "" && !p.compares(d, t.Word)):
		p.Rename(t, m.Counterpart)
	case isTest && runtimeVersions[name] != "" && p.Macros.Lookup(name) == nil:
		p.Rename(t, runtimeVersions[name])
	case m.Number != "" && p.Macros.Lookup(name) == nil:
		p.Rename(t, m.Number)
		p.Need("version.h", t)
		if !isTest {
			versions.Check(p.Pass, i, m)
		}
	}
}

// frozenBody reports whether a directive is inside frozen text, and not merely frozen itself.
func (p *state) frozenBody(pos ast.Pos) bool {
	d, _ := p.Tokens.DirectiveAt(pos)
	span, frozen := p.Frozen.At(pos)
	return frozen && d.Name != "elif" && span.Start < d.Start
}

// compares reports whether a directive uses a macro's value, and not only whether it is defined.
func (p *state) compares(d token.Directive, word token.Word) bool {
	for i := d.First; i < d.Limit; i++ {
		if p.Tokens.Tokens[i].Word == word && !p.DefinesAt(i) && (d.Name == "define" || !p.testsTruth(i, d)) {
			return true
		}
	}
	return false
}

// testsTruth recognises X, !X and X > 0 in a condition.
func (p *state) testsTruth(i int, d token.Directive) bool {
	joins := func(j int) bool {
		return j <= d.First+1 || j >= d.Limit || slices.Contains([]token.Kind{token.AndAnd, token.OrOr, token.Not}, p.Kind(j))
	}
	before, after := i-1, i+1
	if after+1 < d.Limit && p.Text(p.Tokens.At(after+1)) == "0" && sema.IsComparison(p.Text(p.Tokens.At(after))) {
		after += 2
	}
	for p.Kind(before) == token.LParen && p.Kind(after) == token.RParen {
		before, after = before-1, after+1
	}
	return (joins(before) || p.Kind(before) == token.LParen) && joins(after)
}
