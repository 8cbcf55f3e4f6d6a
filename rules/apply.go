package rules

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/survey"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/rules/internal/cudahip"
	"github.com/kernport/kernport/rules/internal/fromopencl"
	"github.com/kernport/kernport/rules/internal/pass"
	"github.com/kernport/kernport/rules/internal/toopencl"
)

// Apply parses a unit and runs the rules on it. Diagnostics go to the unit's log.
// It serves package translate, which is the way in for other programs.
func Apply(u *unit.Unit, settings translation.Settings) translation.Output {
	switch p := newPass(u, settings); {
	case p.From == ast.OpenCL:
		return fromopencl.Translate(p)
	case p.To == ast.OpenCL:
		return toopencl.Translate(p)
	default:
		return cudahip.Translate(p)
	}
}

// Read parses a unit in the dialect given, or else in the one that it shows, and returns that dialect.
func Read(u *unit.Unit, from ast.Dialect) ast.Dialect {
	p := newPass(u, translation.Settings{From: from, To: ast.OpenCL})
	if p.From == ast.OpenCL {
		fromopencl.Read(p)
	} else {
		toopencl.Read(p)
	}
	return p.From
}

// newPass tells OpenCL C from the other two dialects, which only a parse tells apart.
func newPass(u *unit.Unit, settings translation.Settings) *pass.Pass {
	p := pass.New(u, settings)
	if p.From == 0 && (survey.IsOpenCL(u.Path, u.Tokens) || pass.IsHeader(u.Path) && p.Survey.IsIncludedByOpenCL()) {
		p.From = ast.OpenCL
	}
	return p
}

// all returns every rule once.
func all() (rules []pass.Any) {
	for _, r := range slices.Concat(cudahip.Rules, fromopencl.Rules, toopencl.Rules) {
		if !slices.Contains(rules, r) {
			rules = append(rules, r)
		}
	}
	return rules
}
