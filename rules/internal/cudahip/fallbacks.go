package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// leaveToVendor takes back the translation of branches that hold an error and that
// only the source's compiler takes, where the target can do without them.
func (p *state) leaveToVendor() {
	var left []ast.Span
	reasons := map[*token.Branch]string{}
	var branches []*token.Branch
	dispensable := pass.BranchSearch{}
	for _, e := range p.Log.Entries {
		if !isUntranslatable(e) {
			continue
		}
		if branch := dispensable.From(p.BranchAround(e.Span.Start), p.isDispensable); branch != nil && reasons[branch] == "" {
			reasons[branch], branches, left = e.Message, append(branches, branch), append(left, branch.Body)
		}
	}
	if left == nil {
		return
	}
	bodies := spans.Merge(left)
	p.Edits = slices.DeleteFunc(p.Edits, func(e edit.Edit) bool { return bodies.Holds(e.Span) })
	p.Needs = slices.DeleteFunc(p.Needs, func(n pass.Need) bool { return bodies.Holds(n.Span) })
	p.Log.Entries = slices.DeleteFunc(p.Log.Entries, func(e report.Entry) bool { return bodies.Holds(e.Span) })
	frozen := slices.Concat(p.Frozen, bodies)
	p.leftToVendor = map[*token.Conditional]bool{}
	for _, branch := range branches {
		if p.leftToVendor[branch.Of] = true; !bodies.Has(branch.Directive.Start) {
			p.Warn(report.VendorBranch, branch.Directive, "only %s takes this branch, because %s", p.Source(), reasons[branch])
		}
		if frozen = append(frozen, branch.Directive.Span); branch.Directive.Name == "else" {
			for _, other := range branch.Of.Branches {
				frozen = append(frozen, other.Directive.Span)
			}
		}
	}
	p.Frozen = spans.Merge(frozen)
}

// isDispensable reports whether the target neither takes nor needs a branch.
func (p *state) isDispensable(branch *token.Branch) bool {
	c := branch.Of
	return !p.Frozen.Has(c.Branches[0].Directive.Start) && !meaning.TakenOn(p.Pass, c, p.To)[branch.Index] && p.canDoWithout(c, branch.Index)
}

func isUntranslatable(e report.Entry) bool {
	return e.Severity == diag.Error && (e.Kind == report.NoEquivalent || e.Kind == report.InlinePTX)
}

func (p *state) canDoWithout(c *token.Conditional, i int) bool {
	last := c.Branches[len(c.Branches)-1]
	if last.Directive.Name == "else" {
		other := last
		if i == len(c.Branches)-1 {
			other = c.Branches[0]
		}
		return other.First < other.Limit && p.Spelling(other.First+1) != "error"
	}
	// Dropping code with nothing in its place is only right where the user asked for this compiler by name.
	name := slices.IndexFunc(p.Tokens.Operands(c.Branches[i].Directive), func(t token.Token) bool {
		m, known := names.VendorMacro(p.Tokens.Words[t.Word])
		return known && !m.Device && m.Number == ""
	})
	isInclude := p.Spelling(c.Branches[i].First+1) == "include" && p.onlyDirectives(c.Branches[i])
	return name >= 0 && (p.Info.FunctionAt(c.Branches[i].Directive.Start) != nil || isInclude)
}

func (p *state) onlyDirectives(branch *token.Branch) bool {
	return !slices.ContainsFunc(p.Tokens.Tokens[branch.First:branch.Limit], func(t token.Token) bool { return !t.InDirective })
}
