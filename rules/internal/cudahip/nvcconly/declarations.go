package nvcconly

import (
	"slices"

	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// declarationsOf returns all that declare the same function or specialize the same template, s among them.
func declarationsOf(p *pass.Pass, s *sema.Symbol, files []*sema.Info) []*sema.Symbol {
	const mostOverloads = 200
	namesakes := slices.Clip(p.Info.Named(s.Name))
	for _, file := range files {
		namesakes = append(namesakes, file.Named(s.Name)...)
	}
	if len(namesakes) == 1 || len(namesakes) > mostOverloads {
		return []*sema.Symbol{s}
	}
	var rivals []*sema.Symbol
	isMixed := false
	for _, other := range namesakes {
		if other.Kind == sema.Func && other.Declarator.Signature() != nil && other.Home().Same(s.Home()) && arity(other) == arity(s) {
			rivals, isMixed = append(rivals, other), isMixed || effective(p, other) != effective(p, s)
		}
	}
	if !isMixed && !isSpecialMember(s) {
		return []*sema.Symbol{s}
	}
	// A specialization is matched to a template, and the others by their parameters.
	templates := slices.DeleteFunc(slices.Clone(rivals), func(r *sema.Symbol) bool { return r.IsSpecialization() || !r.Template && !r.IsClassMember() })
	root := s
	if s.IsSpecialization() || s.IsOutOfLine() && !slices.ContainsFunc(rivals, func(r *sema.Symbol) bool { return !r.IsOutOfLine() && p.Info.Redeclares(r, s) }) {
		// Overloads that agree among themselves settle the matter, whichever is meant.
		templates = slices.DeleteFunc(templates, (*sema.Symbol).IsOutOfLine)
		if len(templates) == 0 || slices.ContainsFunc(templates, func(r *sema.Symbol) bool {
			return !p.Info.Redeclares(r, templates[0]) && effective(p, r) != effective(p, templates[0])
		}) {
			return []*sema.Symbol{s}
		}
		root = templates[0]
	}
	isOnlyTemplate := slices.Contains(templates, root) && !slices.ContainsFunc(templates, func(r *sema.Symbol) bool { return !p.Info.Redeclares(r, root) })
	return slices.DeleteFunc(rivals, func(r *sema.Symbol) bool {
		if r.IsSpecialization() {
			return r != s && !isOnlyTemplate
		}
		return r != s && (!p.Info.Redeclares(r, root) || areAlternatives(p, r, s))
	})
}

func arity(s *sema.Symbol) int {
	params := s.Declarator.Signature().Params
	if len(params) == 1 && sema.HasKeyword(params[0].Specs, "void") && len(params[0].Declarator.Derived) == 0 {
		return 0
	}
	return len(params)
}

// areAlternatives is true of declarations that no one build reads both of. The two passes are one build.
func areAlternatives(p *pass.Pass, a, b *sema.Symbol) bool {
	if a.Info != p.Info {
		return a.IsDefinition() && b.IsDefinition() && !b.IsSpecialization()
	}
	if p.Disabled.Has(a.Start) || !p.MayEdit(a.Start) {
		return true
	}
	if meaning.InDeviceBranch(p, a.Start) != meaning.InDeviceBranch(p, b.Start) {
		return false
	}
	for x := p.BranchAround(a.Start); x != nil; x = x.Of.Parent {
		for y := p.BranchAround(b.Start); y != nil; y = y.Of.Parent {
			if x.Of == y.Of && x != y {
				return true
			}
		}
	}
	return a.IsDefinition() && b.IsDefinition() && !b.IsSpecialization()
}
