package cudahip

import (
	"maps"
	"slices"
	"sort"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

func (p *state) findVendorBranches() {
	p.Conditionals = p.Tokens.Conditionals()
	var frozen, native, disabled []ast.Span
	if pass.IsHeader(p.Path) && p.Survey.IsTargetHeader() {
		native = append(native, spans.Between(0, ast.Pos(len(p.Tokens.Source))))
	}
	sides := make([]conditionalSides, len(p.Conditionals))
	for i, c := range p.Conditionals {
		sides[i] = p.sidesOf(c)
	}
	for i, c := range p.Conditionals {
		if header := support.Guarded(p.GuardOf(c.Branches[0])); header != "" {
			frozen = append(frozen, p.NoteInlined(header, c))
			continue
		}
		if p.Tokens.Disabled(c.Branches[0]) {
			disabled = append(disabled, c.Branches[0].Body)
		}
		if !sides[i].knowsTarget && (!sides[i].knowsSource || !p.hasSibling(i, sides)) {
			continue
		}
		if !p.hasVendorMacro(c) && !p.switchesToTarget(c, sides[i]) {
			continue
		}
		for j, branch := range c.Branches {
			frozen = append(frozen, branch.Directive.Span)
			switch sides[i].branches[j] {
			case p.Source():
				frozen = append(frozen, branch.Body)
			case p.To:
				native = append(native, branch.Body)
			}
		}
	}
	p.Frozen, p.Native, p.Disabled = spans.Merge(frozen), spans.Merge(native), spans.Merge(disabled)
}

// conditionalSides says whom each branch of a conditional is for: a dialect, or 0 for both.
type conditionalSides struct {
	branches                 []ast.Dialect
	knowsTarget, knowsSource bool
}

func (p *state) sidesOf(c *token.Conditional) conditionalSides {
	sides := conditionalSides{branches: make([]ast.Dialect, len(c.Branches))}
	for _, branch := range c.Branches {
		for _, t := range p.Tokens.Operands(branch.Directive) {
			m, known := names.VendorMacro(p.Tokens.Words[t.Word])
			sides.knowsTarget = sides.knowsTarget || known && (m.Vendor == p.To || m.Platform)
			sides.knowsSource = sides.knowsSource || known && m.Vendor != p.To
		}
	}
	if sides.knowsTarget || sides.knowsSource {
		onTarget, onSource := meaning.TakenOn(p.Pass, c, p.To), meaning.TakenOn(p.Pass, c, p.Source())
		for i := range c.Branches {
			if !onTarget[i] && onSource[i] {
				sides.branches[i] = p.Source()
			} else if onTarget[i] && !onSource[i] {
				sides.branches[i] = p.To
			}
		}
		return sides
	}
	return p.sidesByContent(c)
}

// hasSibling reports whether another conditional does for the target what number i does for the source.
func (p *state) hasSibling(i int, sides []conditionalSides) bool {
	const reach = 16
	c := p.Conditionals[i]
	if !slices.Contains(sides[i].branches, p.Source()) {
		return false
	}
	for j := max(i-reach, 0); j < min(i+reach, len(sides)); j++ {
		other := p.Conditionals[j]
		if j == i || other.Parent != c.Parent || !slices.Contains(sides[j].branches, p.To) || slices.Contains(sides[j].branches, p.Source()) {
			continue
		}
		declared := p.declaredIn(p.Extent(c))
		if len(declared) == 0 && (p.adjacent(c, other) || p.adjacent(other, c)) && !p.includesByVersion(c) ||
			slices.ContainsFunc(p.declaredIn(p.Extent(other)), func(name string) bool { _, both := slices.BinarySearch(declared, name); return both }) {
			return sides[j].knowsTarget || !p.hasVendorMacro(c)
		}
	}
	return false
}

// includesByVersion reports whether a conditional includes a header of the user's from some version or architecture on.
// What that declares is a feature, and so has no counterpart in the conditional next to it.
func (p *state) includesByVersion(c *token.Conditional) bool {
	test, extent := c.Branches[0].Directive, p.Extent(c)
	comparesNumber := slices.ContainsFunc(p.Tokens.Operands(test), func(t token.Token) bool {
		m, _ := names.VendorMacro(p.Tokens.Words[t.Word])
		return m.Number != "" && p.compares(test, t.Word)
	})
	return comparesNumber && slices.ContainsFunc(slices.Collect(maps.Keys(p.Included)), extent.Contains)
}

func (p *state) adjacent(first, second *token.Conditional) bool {
	return p.Tokens.Index(p.Extent(first).End) == second.Branches[0].Directive.First
}

func (p *state) hasVendorMacro(c *token.Conditional) bool {
	return slices.ContainsFunc(c.Branches, func(branch *token.Branch) bool {
		return slices.ContainsFunc(p.Tokens.Operands(branch.Directive), func(t token.Token) bool {
			_, known := names.VendorMacro(p.Tokens.Words[t.Word])
			return known
		})
	})
}

// declaredIn returns the sorted names of the macros, and of what is not local, that a span declares.
func (p *state) declaredIn(span ast.Span) (declared []string) {
	defs, members := p.Macros[0].All, p.Info.Members
	for i := sort.Search(len(defs), func(i int) bool { return defs[i].NameSpan.Start >= span.Start }); i < len(defs) && defs[i].NameSpan.Start < span.End; i++ {
		declared = append(declared, defs[i].Name)
	}
	for i := sort.Search(len(members), func(i int) bool { return members[i].Start >= span.Start }); i < len(members) && members[i].Start < span.End; i++ {
		declared = append(declared, members[i].QualifiedName())
	}
	slices.Sort(declared)
	return declared
}
