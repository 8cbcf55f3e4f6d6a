package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/token"
	"github.com/kernport/kernport/rules/internal/support"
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
		if header := support.Guarded(p.guardOf(c.Branches[0])); header != "" {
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
		if above := p.lineStart(max(span.Start-ast.Pos(len(p.Tokens.LineEnd())), 0)); strings.HasPrefix(p.Tokens.Source[above:], "//") {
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
	// The user's own switch, such as USE_HIP, shows by what its branches use.
	if guard := p.guardOf(c.Branches[0]); guard != "" && len(c.Branches) == 1 || p.Tokens.Disabled(c.Branches[0]) {
		return sides
	}
	for i, branch := range c.Branches {
		sides.branches[i] = p.sideByContent(branch)
	}
	sides.knowsSource = slices.Contains(sides.branches, p.source())
	sides.knowsTarget = slices.Contains(sides.branches, p.To) && (sides.knowsSource || p.switchesOnVendor(c))
	return sides
}

// switchesOnVendor recognises conditions such as USE_ROCM, which are the user's but speak for themselves.
func (p *pass) switchesOnVendor(c *token.Conditional) bool {
	words := map[ast.Dialect][]string{ast.HIP: {"HIP", "ROCM", "AMD"}, ast.CUDA: {"CUDA", "NVIDIA"}}[p.To]
	return slices.ContainsFunc(p.Tokens.Operands(c.Branches[0].Directive), func(t token.Token) bool {
		return slices.ContainsFunc(strings.Split(p.Tokens.Words[t.Word], "_"), func(part string) bool { return slices.Contains(words, part) })
	})
}

func (p *pass) sideByContent(branch *token.Branch) ast.Dialect {
	votes := p.evidence(branch.First, branch.Limit, func(pos ast.Pos) bool { return !p.definesAt(p.Tokens.Index(pos)) })
	switch {
	case votes[ast.CUDA] > 0 && votes[ast.HIP] == 0:
		return ast.CUDA
	case votes[ast.HIP] > 0 && votes[ast.CUDA] == 0:
		return ast.HIP
	}
	return 0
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
		if p.adjacent(c, other) || p.adjacent(other, c) || p.declareAlike(p.extent(c), p.extent(other)) {
			return sides[j].knowsTarget || !p.hasVendorMacro(c)
		}
	}
	return false
}

func (p *pass) hasVendorMacro(c *token.Conditional) bool {
	return slices.ContainsFunc(p.Tokens.Operands(c.Branches[0].Directive), func(t token.Token) bool {
		_, known := vendorMacro(p.Tokens.Words[t.Word])
		return known
	})
}

func (p *pass) adjacent(first, second *token.Conditional) bool {
	return p.Tokens.Index(p.extent(first).End) == second.Branches[0].Directive.First
}

func (p *pass) declareAlike(a, b ast.Span) bool {
	for _, def := range p.Macros[0].All {
		if a.Contains(def.NameSpan.Start) {
			for _, other := range p.Macros.Lookup(def.Name) {
				if b.Contains(other.NameSpan.Start) {
					return true
				}
			}
		}
	}
	for _, s := range p.Info.Members {
		if a.Contains(s.Start) {
			for _, other := range p.Info.Named(s.Name) {
				if b.Contains(other.Start) && other.Owner == s.Owner {
					return true
				}
			}
		}
	}
	return false
}

// leaveToVendor takes back the translation of branches that hold an error and that
// only the source's compiler takes, where the target can do without them.
func (p *pass) leaveToVendor() {
	for _, c := range slices.Backward(p.conditionals) {
		if p.frozen.has(c.Branches[0].Directive.Start) || !slices.ContainsFunc(p.Log.Entries, isUntranslatable) {
			continue
		}
		onTarget := p.takenOn(c, p.To)
		for i, branch := range c.Branches {
			failure := slices.IndexFunc(p.Log.Entries, func(e report.Entry) bool {
				return isUntranslatable(e) && branch.Body.Contains(e.Span.Start)
			})
			if failure >= 0 && !onTarget[i] && p.canDoWithout(c, i) {
				p.freeze(branch, p.Log.Entries[failure].Message)
			}
		}
	}
}

func isUntranslatable(e report.Entry) bool {
	return e.Severity == diag.Error && (e.Kind == report.NoEquivalent || e.Kind == report.InlinePTX)
}

func (p *pass) canDoWithout(c *token.Conditional, i int) bool {
	last := c.Branches[len(c.Branches)-1]
	if last.Directive.Name == "else" {
		other := last
		if i == len(c.Branches)-1 {
			other = c.Branches[0]
		}
		return other.First < other.Limit && p.spelling(other.First+1) != "error"
	}
	// Dropping code with nothing in its place is only right where the user asked for this compiler by name.
	name := slices.IndexFunc(p.Tokens.Operands(c.Branches[i].Directive), func(t token.Token) bool {
		m, known := vendorMacro(p.Tokens.Words[t.Word])
		return known && !m.device && m.number == ""
	})
	isInclude := p.spelling(c.Branches[i].First+1) == "include" && p.onlyDirectives(c.Branches[i])
	return name >= 0 && (p.Info.FunctionAt(c.Branches[i].Directive.Start) != nil || isInclude)
}

func (p *pass) onlyDirectives(branch *token.Branch) bool {
	return !slices.ContainsFunc(p.Tokens.Tokens[branch.First:branch.Limit], func(t token.Token) bool { return !t.InDirective })
}

func (p *pass) freeze(branch *token.Branch, reason string) {
	p.edits = slices.DeleteFunc(p.edits, func(e edit.Edit) bool { return within(e.Span, branch.Body) })
	p.needs = slices.DeleteFunc(p.needs, func(n need) bool { return within(n.Span, branch.Body) })
	p.Log.Entries = slices.DeleteFunc(p.Log.Entries, func(e report.Entry) bool { return within(e.Span, branch.Body) })
	p.warn(report.VendorBranch, branch.Directive, "only %s takes this branch, because %s", p.source(), reason)
	frozen := append(p.frozen, branch.Body, branch.Directive.Span)
	if branch.Directive.Name == "else" {
		for _, earlier := range branch.Of.Branches {
			frozen = append(frozen, earlier.Directive.Span)
		}
	}
	p.frozen = merged(frozen)
}

// isConditional reports whether a place is under an #if other than the file's include guard.
func isConditional(file *token.File, pos ast.Pos) bool {
	depth := 0
	for i, d := range file.Directives {
		switch {
		case d.Start >= pos:
			return depth > 0
		case d.Name == "endif":
			depth = max(depth-1, 0)
		case strings.HasPrefix(d.Name, "if") && i != includeGuard(file):
			depth++
		}
	}
	return depth > 0
}

// includeGuard returns the index of the #ifndef that guards a whole file, or -1.
func includeGuard(file *token.File) int {
	all := file.Directives
	first := 0
	if len(all) > 0 && all[0].Name == "pragma" {
		first++
	}
	if len(all) < first+3 || all[first+1].Name != "define" || all[len(all)-1].Name != "endif" ||
		all[first].First > all[0].Limit || all[0].First != 0 || all[len(all)-1].Limit != len(file.Tokens) {
		return -1
	}
	guard, tested := file.At(all[first+1].First+2), file.Operands(all[first])
	if !strings.HasPrefix(all[first].Name, "if") || !slices.ContainsFunc(tested, func(t token.Token) bool { return t.Word == guard.Word }) {
		return -1
	}
	depth := 0
	for _, d := range all[first : len(all)-1] {
		if strings.HasPrefix(d.Name, "if") {
			depth++
		} else if d.Name == "endif" {
			if depth--; depth == 0 {
				return -1
			}
		}
	}
	return first
}
