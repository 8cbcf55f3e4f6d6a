package fromopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/clext"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLFeatures = rule{
	Name: "from-opencl-features",
	Doc: "Defines OpenCL's version and feature macros, so that each #if takes the branch that it took there, " +
		"and translates #pragma OPENCL.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Start: func(c *state) {
		c.findDeadBranches()
		c.silenceRetired()
		c.EachWord(func(_ token.Word, text string) bool { return c.featureValue(text) != "" }, c.settleFeature)
		for _, d := range c.Tokens.Directives {
			if d.Name == "pragma" && c.Spelling(d.First+2) == "OPENCL" {
				c.translatePragma(d)
			}
		}
	},
}

// clAbsentFeatures start the names of the features that are not in clFeatures, which stay undefined.
var clAbsentFeatures = strings.Fields("cl_khr_ cl_ext_ cl_amd_ cl_intel_ cl_nv_ cl_arm_ __opencl_c_")

var clCompilerMacros = map[ast.Dialect]string{ast.CUDA: "__CUDACC__", ast.HIP: "__HIPCC__"}

func (c *state) featureValue(name string) string {
	if slices.Contains(clext.VersionMacros, name) {
		return clext.Versions[c.CLStd]
	}
	if value := clext.TargetMacros[name]; value != "" && c.Macros.Lookup(name) == nil {
		return value
	}
	return ""
}

// findDeadBranches leaves alone the code under a plain test that the translation fails.
func (c *state) findDeadBranches() {
	dead := []ast.Span(c.Frozen)
	for _, conditional := range c.Tokens.Conditionals() {
		taken := false
		for _, branch := range conditional.Branches {
			holds, known := c.plainTest(branch.Directive)
			if taken || known && !holds {
				dead = append(dead, branch.Body)
			}
			taken = taken || known && holds
		}
	}
	c.Frozen = spans.Merge(dead)
}

// plainTest evaluates a directive that only asks whether one feature is defined.
func (c *state) plainTest(d token.Directive) (holds, known bool) {
	negated, name := d.Name == "ifndef", ""
	for _, t := range c.Tokens.Operands(d) {
		switch text := c.Tokens.Spelling(t); {
		case t.Kind == token.Not:
			negated = !negated
		case t.Kind == token.LParen, t.Kind == token.RParen, text == "defined":
		case t.Kind == token.Ident && name == "":
			name = text
		default:
			return false, false
		}
	}
	value := c.featureValue(name)
	absent := c.Macros.Lookup(name) == nil && slices.ContainsFunc(clAbsentFeatures, func(start string) bool { return strings.HasPrefix(name, start) })
	return (value != "" && value != "0") != negated, value != "" || absent
}

func (c *state) settleFeature(i int) {
	name, at := c.Spelling(i), c.Tokens.At(i).Span
	value := c.featureValue(name)
	d, _ := c.Tokens.DirectiveAt(at.Start)
	first := i - 1
	if c.Kind(first) == token.LParen {
		first--
	}
	asksIfDefined := d.Name == "ifdef" || d.Name == "ifndef"
	truth := value != "0"
	switch {
	case d.Name == "pragma", d.Name == "undef", d.Name == "define" && i == d.First+2:
	case (asksIfDefined || c.Spelling(first) == "defined") && slices.Contains(clext.VersionMacros, name):
		c.Rename(at, clCompilerMacros[c.To])
	case asksIfDefined:
		c.Replace(spans.Between(c.Tokens.At(d.First+1).Start, at.End), "if "+settled(truth == (d.Name == "ifdef"), d.Name+" "+name))
	case c.Spelling(first) == "defined":
		c.Replace(spans.Between(c.Tokens.At(first).Start, c.Tokens.At(2*i-first-1).End), settled(truth, name))
	case strings.HasPrefix(name, "CL_VERSION_"):
		c.Rename(at, value)
	default:
		c.Rename(at, value+" /* "+name+" */")
	}
}

func settled(truth bool, was string) string {
	if truth {
		return "1 /* " + was + " */"
	}
	return "0 /* " + was + " */"
}

func (c *state) translatePragma(d token.Directive) {
	for _, t := range c.Tokens.Operands(d) {
		c.Claimed[t.Start] = true
	}
	code := spans.Between(d.Start, c.Tokens.At(d.Limit-1).End)
	contraction, off := c.Spelling(d.First+3) == "FP_CONTRACT", c.Spelling(d.First+4) == "OFF"
	switch {
	case contraction && c.To == ast.HIP && off:
		c.Replace(code, "#pragma clang fp contract(off)")
	case contraction && c.To == ast.HIP:
		c.Replace(code, "#pragma clang fp contract(on)")
	default:
		if c.RemoveLine(code); contraction && off {
			c.Warn(report.Differs, code, "CUDA has no pragma that keeps a multiplication and an addition from being fused")
			c.Advise(code, "compile this file with -fmad=false")
		}
	}
}
