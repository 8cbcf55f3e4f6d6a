package meaning

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/survey"
	"github.com/kernport/kernport/rules/internal/pass"
)

// TakenOn says which branches of a conditional, as written, a dialect's compiler may take. The caller must not change the list.
func TakenOn(p *pass.Pass, c *token.Conditional, d ast.Dialect) []bool {
	return TakenBy(p, c, survey.Compiler{Dialect: d})
}

// TakenBy is TakenOn for one of the compiler's passes. Only the vendors' macros settle anything.
func TakenBy(p *pass.Pass, c *token.Conditional, compiler survey.Compiler) []bool {
	if p.TakenBranches == nil {
		p.TakenBranches = map[pass.Compilation][]bool{}
	}
	key := pass.Compilation{Of: c, By: compiler}
	if p.TakenBranches[key] == nil {
		p.TakenBranches[key] = TakenIn(p.Tokens, c, compiler)
	}
	return p.TakenBranches[key]
}

// TakenIn is TakenBy for a conditional of any file.
func TakenIn(file *token.File, c *token.Conditional, compiler survey.Compiler) []bool {
	state := macro.State{Outside: func(name string) (defined, value macro.Value) {
		defined, value, _ = compiler.Macro(name)
		return defined, value
	}}
	return state.Taken(file, c)
}

// TakenWith is TakenBy where the user's macros are as the sources define them, and only some flags are set.
func TakenWith(p *pass.Pass, c *token.Conditional, compiler survey.Compiler, flags []string) []bool {
	state := macro.State{Outside: func(name string) (defined, value macro.Value) {
		defined, value, isVendors := compiler.Macro(name)
		switch defs := p.Macros.Lookup(name); {
		case isVendors:
		case defs == nil:
			defined = macro.Truth(slices.Contains(flags, name))
			value = defined
		case len(defs) == 1 && !p.IsConditional(defs[0].File, defs[0].Directive.Start):
			if defined = macro.Truth(true); len(defs[0].Body) == 1 {
				value.Number, value.Known = token.Integer(defs[0].File.Spelling(defs[0].Body[0]))
			}
		}
		return defined, value
	}}
	return state.Taken(p.Tokens, c)
}

// InDeviceBranch reports whether the source's compiler sees a place only while it compiles for the device.
func InDeviceBranch(p *pass.Pass, pos ast.Pos) bool {
	if p.DeviceBranches == nil {
		p.DeviceBranches = pass.BranchSearch{}
	}
	return p.DeviceBranches.From(p.BranchAround(pos), func(b *token.Branch) bool {
		return !TakenBy(p, b.Of, survey.Compiler{Dialect: p.Source(), Pass: survey.HostPass})[b.Index] && TakenOn(p, b.Of, p.Source())[b.Index]
	}) != nil
}
