package rules

import (
	"slices"
	"sort"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// isConditional reports whether a place is under an #if other than its file's include guard.
func (p *pass) isConditional(file *token.File, pos ast.Pos) bool {
	known, done := p.conditionalText[file]
	if !done {
		if p.conditionalText == nil {
			p.conditionalText = map[*token.File]spans{}
		}
		known = conditionalText(file)
		p.conditionalText[file] = known
	}
	return known.has(pos)
}

func conditionalText(file *token.File) (text spans) {
	guard, depth := includeGuard(file), 0
	for i, d := range file.Directives {
		if strings.HasPrefix(d.Name, "if") && i != guard {
			if depth++; depth == 1 {
				text = append(text, between(d.Start+1, ast.Pos(len(file.Source))))
			}
		} else if d.Name == "endif" && depth > 0 {
			if depth--; depth == 0 {
				text[len(text)-1].End = d.End
			}
		}
	}
	return text
}

// branchAround returns the innermost branch that holds a place, or nil.
func (p *pass) branchAround(pos ast.Pos) *token.Branch {
	after := sort.Search(len(p.conditionals), func(i int) bool { return p.conditionals[i].Branches[0].Directive.Start >= pos })
	if after == 0 {
		return nil
	}
	for c := p.conditionals[after-1]; ; c = c.Parent.Of {
		i := sort.Search(len(c.Branches), func(i int) bool { return c.Branches[i].Body.End > pos })
		if i < len(c.Branches) && c.Branches[i].Body.Contains(pos) {
			return c.Branches[i]
		}
		if c.Parent == nil {
			return nil
		}
	}
}

// inDeviceBranch reports whether the source's compiler sees a place only while it compiles for the device.
func (p *pass) inDeviceBranch(pos ast.Pos) bool {
	for branch := p.branchAround(pos); branch != nil; branch = branch.Of.Parent {
		i := slices.Index(branch.Of.Branches, branch)
		if !(evaluator{pass: p, on: p.source(), host: true}).taken(branch.Of)[i] && p.takenOn(branch.Of, p.source())[i] {
			return true
		}
	}
	return false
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
