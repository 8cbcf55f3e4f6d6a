package rules

import (
	"slices"
	"sort"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
)

// vendorBranches says which text the target's compiler sees.
type vendorBranches struct {
	conditionals []*token.Conditional
	// frozen text stays as it is: the source vendor's branches that have a sibling
	// for the target, the conditions that choose them, and inlined support headers.
	frozen spans
	// native text was written for the target by hand.
	native spans
	// disabled text is under #if 0. It is translated, but nothing is said about it.
	disabled spans
	inlined  map[string]ast.Span
	// switches holds the user's macros that must be defined for their branches for the target to be taken.
	switches []token.Token

	// These are worked out when first asked for.
	marks           *evidence
	conditionalText map[*token.File]spans
}

func (p *pass) findVendorBranches() {
	p.conditionals = p.Tokens.Conditionals()
	var frozen, native, disabled []ast.Span
	sides := make([]conditionalSides, len(p.conditionals))
	for i, c := range p.conditionals {
		sides[i] = p.sidesOf(c)
	}
	for i, c := range p.conditionals {
		if header := support.Guarded(p.guardOf(c.Branches[0])); header != "" {
			frozen = append(frozen, p.noteInlined(header, c))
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
			case p.source():
				frozen = append(frozen, branch.Body)
			case p.To:
				native = append(native, branch.Body)
			}
		}
	}
	p.frozen, p.native, p.disabled = merged(frozen), merged(native), merged(disabled)
}

// findDisabledBranches is findVendorBranches for translations to and from OpenCL, which has no vendors' branches.
func (p *pass) findDisabledBranches() {
	p.conditionals = p.Tokens.Conditionals()
	var frozen, disabled []ast.Span
	for _, c := range p.conditionals {
		if header := support.Guarded(p.guardOf(c.Branches[0])); header != "" && (p.To != ast.OpenCL || strings.HasPrefix(header, "cl_")) {
			frozen = append(frozen, p.noteInlined(header, c))
		} else if p.Tokens.Disabled(c.Branches[0]) {
			disabled = append(disabled, c.Branches[0].Body)
		}
	}
	p.frozen, p.disabled = merged(frozen), merged(disabled)
}

func (p *pass) guardOf(branch *token.Branch) string {
	if branch.Directive.Name != "ifndef" {
		return ""
	}
	return p.spelling(branch.Directive.First + 2)
}

// noteInlined returns the text of an inlined support header, from its opening comment on.
func (p *pass) noteInlined(header string, c *token.Conditional) ast.Span {
	span := p.extent(c)
	preamble, _, _ := strings.Cut(support.Text(header), "#ifndef")
	for range strings.Count(preamble, "\n") {
		if above := p.lineStart(ast.Pos(len(strings.TrimSuffix(p.Tokens.Source[:max(span.Start-1, 0)], "\r")))); strings.HasPrefix(p.Tokens.Source[above:], "//") {
			span.Start = above
		}
	}
	if p.inlined == nil {
		p.inlined = map[string]ast.Span{}
	}
	p.inlined[header] = span
	return span
}

// extent returns a conditional's whole lines.
func (p *pass) extent(c *token.Conditional) ast.Span {
	return between(c.Branches[0].Directive.Start, p.nextLine(c.Branches[len(c.Branches)-1].Body.End))
}

// conditionalSides says whom each branch of a conditional is for: a dialect, or 0 for both.
type conditionalSides struct {
	branches                 []ast.Dialect
	knowsTarget, knowsSource bool
}

func (p *pass) sidesOf(c *token.Conditional) conditionalSides {
	sides := conditionalSides{branches: make([]ast.Dialect, len(c.Branches))}
	for _, branch := range c.Branches {
		for _, t := range p.Tokens.Operands(branch.Directive) {
			m, known := vendorMacro(p.Tokens.Words[t.Word])
			sides.knowsTarget = sides.knowsTarget || known && (m.vendor == p.To || m.platform)
			sides.knowsSource = sides.knowsSource || known && m.vendor != p.To
		}
	}
	if sides.knowsTarget || sides.knowsSource {
		onTarget, onSource := p.takenOn(c, p.To), p.takenOn(c, p.source())
		for i := range c.Branches {
			if !onTarget[i] && onSource[i] {
				sides.branches[i] = p.source()
			} else if onTarget[i] && !onSource[i] {
				sides.branches[i] = p.To
			}
		}
		return sides
	}
	return p.sidesByContent(c)
}

// hasSibling reports whether another conditional does for the target what number i does for the source.
func (p *pass) hasSibling(i int, sides []conditionalSides) bool {
	const reach = 16
	c := p.conditionals[i]
	if !slices.Contains(sides[i].branches, p.source()) {
		return false
	}
	for j := max(i-reach, 0); j < min(i+reach, len(sides)); j++ {
		other := p.conditionals[j]
		if j == i || other.Parent != c.Parent || !slices.Contains(sides[j].branches, p.To) || slices.Contains(sides[j].branches, p.source()) {
			continue
		}
		declared := p.declaredIn(p.extent(c))
		if len(declared) == 0 && (p.adjacent(c, other) || p.adjacent(other, c)) ||
			slices.ContainsFunc(p.declaredIn(p.extent(other)), func(name string) bool { _, both := slices.BinarySearch(declared, name); return both }) {
			return sides[j].knowsTarget || !p.hasVendorMacro(c)
		}
	}
	return false
}

func (p *pass) adjacent(first, second *token.Conditional) bool {
	return p.Tokens.Index(p.extent(first).End) == second.Branches[0].Directive.First
}

func (p *pass) hasVendorMacro(c *token.Conditional) bool {
	return slices.ContainsFunc(c.Branches, func(branch *token.Branch) bool {
		return slices.ContainsFunc(p.Tokens.Operands(branch.Directive), func(t token.Token) bool {
			_, known := vendorMacro(p.Tokens.Words[t.Word])
			return known
		})
	})
}

// declaredIn returns the sorted names of the macros, and of what is not local, that a span declares.
func (p *pass) declaredIn(span ast.Span) (declared []string) {
	defs, members := p.Macros[0].All, p.Info.Members
	for i := sort.Search(len(defs), func(i int) bool { return defs[i].NameSpan.Start >= span.Start }); i < len(defs) && defs[i].NameSpan.Start < span.End; i++ {
		declared = append(declared, defs[i].Name)
	}
	for i := sort.Search(len(members), func(i int) bool { return members[i].Start >= span.Start }); i < len(members) && members[i].Start < span.End; i++ {
		declared = append(declared, members[i].Owner+members[i].Name)
	}
	slices.Sort(declared)
	return declared
}
