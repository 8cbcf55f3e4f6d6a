package cudahip

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// deadBranches runs after every rule that may give an error.
var deadBranches = rule{
	Name: "dead-branches",
	Doc: "Gives no error for a branch that no build of the output takes, such as one for a newer architecture than the output claims. " +
		"An #error in the branch stops a build that takes it after all.",
	Targets: pass.BothWays,
	Always:  true,
	Cues:    &pass.Cues{EveryFile: true},
	Finish: func(p *state) {
		p.removeStaleStops()
		p.stopDeadBranches()
	},
}

// stopPrefix starts the message of such an #error.
const stopPrefix = `"kernport: `

// forCompilerOf starts a conditional that only one dialect's compiler takes. It names both, so that no translation changes it.
func forCompilerOf(d ast.Dialect) string {
	if d == ast.CUDA {
		return "#if defined(__CUDACC__) && !defined(__HIPCC__)"
	}
	return "#if defined(__HIPCC__) && !defined(__CUDACC__)"
}

// isStop reports whether a conditional holds the #error that an earlier translation towards a dialect wrote.
func (p *state) isStop(c *token.Conditional, d ast.Dialect) bool {
	b := c.Branches[0]
	return p.Spelling(b.First+1) == "error" && strings.HasPrefix(p.Text(p.Tokens.At(b.First+2)), stopPrefix) && p.Text(b.Directive) == forCompilerOf(d)
}

func (p *state) removeStaleStops() {
	for _, c := range p.Conditionals {
		if p.isStop(c, p.Source()) {
			p.Edits = append(p.Edits, p.EditOf(p.Extent(c), ""))
		}
	}
}

func (p *state) stopDeadBranches() {
	isError := func(e report.Entry) bool {
		return e.Severity == diag.Error && e.Kind != report.Limit && e.Kind != report.Internal
	}
	if !slices.ContainsFunc(p.Log.Entries, isError) {
		return
	}
	// The whole of a header is dead if only dead branches include it. The nil branch stands for that.
	isFileDead := pass.IsHeader(p.Path) && p.Survey.IsDead(0)
	stopped := map[*token.Branch]bool{}
	for _, c := range p.Conditionals {
		if p.isStop(c, p.To) {
			stopped[c.Parent], stopped[nil] = true, true
		}
	}
	top := &meaning.IncludePlan{Pass: p.Pass}
	top.FindTop()
	search := pass.BranchSearch{}
	var stops []edit.Edit
	var silenced []ast.Span
	slices.SortStableFunc(p.Log.Entries, func(a, b report.Entry) int { return int(a.Span.Start - b.Span.Start) })
	for _, e := range p.Log.Entries {
		var branch *token.Branch
		if !isError(e) {
			continue
		} else if !isFileDead {
			if branch = search.From(p.BranchAround(e.Span.Start), p.startsDeadText); branch == nil {
				continue
			}
		}
		at, text := top.Top, spans.Between(0, ast.Pos(len(p.Tokens.Source)))
		if branch != nil {
			at, text = p.NextLine(branch.Directive.End), branch.Body
		}
		if silenced = append(silenced, text); !stopped[branch] {
			stopped[branch] = true
			stop := forCompilerOf(p.To) + "\n#error " + stopPrefix + strconv.Quote(e.Message)[1:] + "\n#endif\n"
			stops = append(stops, p.EditOf(spans.Between(at, at), stop))
		}
	}
	// First, so that they come before other insertions there.
	p.Edits = append(stops, p.Edits...)
	dead := spans.Merge(silenced)
	p.Log.Entries = slices.DeleteFunc(p.Log.Entries, func(e report.Entry) bool { return isError(e) && dead.Has(e.Span.Start) })
}

// startsDeadText reports whether a branch is dead, and the text around it is not.
func (p *state) startsDeadText(b *token.Branch) bool {
	// A sibling that is left to the source's compiler makes the target take another branch than the versions say.
	return p.Survey.IsDead(b.Body.Start) && !p.Survey.IsDead(b.Directive.Start) && !p.leftToVendor[b.Of]
}
