package pass

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/survey"
)

// vendorBranches says which text the target's compiler sees.
type vendorBranches struct {
	Conditionals []*token.Conditional
	// Frozen text stays as it is: the source vendor's branches that have a sibling
	// for the target, the conditions that choose them, and inlined support headers.
	Frozen spans.Set
	// Native text was written for the target by hand.
	Native spans.Set
	// Disabled text is under #if 0. It is translated, but nothing is said about it.
	Disabled spans.Set
	Inlined  map[string]ast.Span

	// These are worked out when first asked for.
	conditionalText map[*token.File]spans.Set
	branchChanges   []branchChange
	TakenBranches   map[Compilation][]bool
	DeviceBranches  BranchSearch
}

// A Compilation is a conditional as one compiler reads it.
type Compilation struct {
	Of *token.Conditional
	By survey.Compiler
}

// A branchChange is a place from which on another branch, or none, is the innermost.
type branchChange struct {
	from   ast.Pos
	branch *token.Branch
}

// A BranchSearch remembers the results of one test, so that each branch is tested once however deep they nest.
type BranchSearch map[*token.Branch]*token.Branch

// From returns the innermost that passes the test, of a branch and those around it, or nil.
func (s BranchSearch) From(branch *token.Branch, test func(*token.Branch) bool) *token.Branch {
	found, known := s[branch]
	if !known && branch != nil {
		if found = branch; !test(branch) {
			found = s.From(branch.Of.Parent, test)
		}
		s[branch] = found
	}
	return found
}

// FindDisabledBranches is findVendorBranches for translations to and from OpenCL, which has no vendors' branches.
func (p *Pass) FindDisabledBranches() {
	p.Conditionals = p.Tokens.Conditionals()
	var frozen, disabled []ast.Span
	for _, c := range p.Conditionals {
		if header := support.Guarded(p.GuardOf(c.Branches[0])); header != "" && (p.To != ast.OpenCL || strings.HasPrefix(header, "cl_")) {
			frozen = append(frozen, p.NoteInlined(header, c))
		} else if p.Tokens.Disabled(c.Branches[0]) {
			disabled = append(disabled, c.Branches[0].Body)
		}
	}
	p.Frozen, p.Disabled = spans.Merge(frozen), spans.Merge(disabled)
}

// GuardOf returns the macro that an #ifndef tests, or "" for any other branch.
func (p *Pass) GuardOf(branch *token.Branch) string {
	if branch.Directive.Name != "ifndef" {
		return ""
	}
	return p.Spelling(branch.Directive.First + 2)
}

// NoteInlined returns the text of an inlined support header, from its opening comment on.
func (p *Pass) NoteInlined(header string, c *token.Conditional) ast.Span {
	span := p.Extent(c)
	preamble, _, _ := strings.Cut(support.Text(header), "#ifndef")
	for range strings.Count(preamble, "\n") {
		if above := p.LineStart(ast.Pos(len(strings.TrimSuffix(p.Tokens.Source[:max(span.Start-1, 0)], "\r")))); strings.HasPrefix(p.Tokens.Source[above:], "//") {
			span.Start = above
		}
	}
	if p.Inlined == nil {
		p.Inlined = map[string]ast.Span{}
	}
	p.Inlined[header] = span
	return span
}

// Extent returns a conditional's whole lines.
func (p *Pass) Extent(c *token.Conditional) ast.Span {
	return spans.Between(c.Branches[0].Directive.Start, p.NextLine(c.Branches[len(c.Branches)-1].Body.End))
}

// IsConditional reports whether a place is under an #if other than its file's include guard.
func (p *Pass) IsConditional(file *token.File, pos ast.Pos) bool {
	known, done := p.conditionalText[file]
	if !done {
		if p.conditionalText == nil {
			p.conditionalText = map[*token.File]spans.Set{}
		}
		known = conditionalText(file)
		p.conditionalText[file] = known
	}
	return known.Has(pos)
}

func conditionalText(file *token.File) (text spans.Set) {
	guard, depth := IncludeGuard(file), 0
	for i, d := range file.Directives {
		if strings.HasPrefix(d.Name, "if") && i != guard {
			if depth++; depth == 1 {
				text = append(text, spans.Between(d.Start+1, ast.Pos(len(file.Source))))
			}
		} else if d.Name == "endif" && depth > 0 {
			if depth--; depth == 0 {
				text[len(text)-1].End = d.End
			}
		}
	}
	return text
}

// BranchAround returns the innermost branch that holds a place, or nil.
func (p *Pass) BranchAround(pos ast.Pos) *token.Branch {
	if p.branchChanges == nil {
		// Where several end at the end of the file, the outermost comes last.
		for _, c := range slices.Backward(p.Conditionals) {
			for _, branch := range c.Branches {
				p.branchChanges = append(p.branchChanges, branchChange{branch.Body.Start, branch}, branchChange{branch.Body.End, c.Parent})
			}
		}
		slices.SortStableFunc(p.branchChanges, func(a, b branchChange) int { return cmp.Compare(a.from, b.from) })
	}
	after := sort.Search(len(p.branchChanges), func(i int) bool { return p.branchChanges[i].from > pos })
	if after == 0 {
		return nil
	}
	return p.branchChanges[after-1].branch
}

// IncludeGuard returns the index of the #ifndef that guards a whole file, or -1.
func IncludeGuard(file *token.File) int {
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
