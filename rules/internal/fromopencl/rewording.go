package fromopencl

import (
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/diff"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLRewording = rule{
	Name: "from-opencl-rewording",
	Doc: "Where macros hide what must be translated, expands those uses, defines the -D macros in the file or settles " +
		"its #if branches, and translates the result. The output then holds for the -D options given.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Finish: func(c *state) {
		if c.checkPredefined(); c.rewordings == nil && c.hidden != nil {
			c.expandHidden()
		}
		if c.rewordings == nil && !pass.IsHeader(c.Path) {
			c.settleBranches()
		}
	},
}

// A rewording turns OpenCL C that the rules cannot translate into OpenCL C that they can.
type rewording struct {
	rewordings []edit.Edit
	// hidden holds the places that a macro keeps from being translated.
	hidden []ast.Span
	// varies is a place that cannot be translated for all #if branches at once.
	varies ast.Node
}

// reworded says how a text came from the user's.
type reworded struct {
	rounds int
	// predefines is set once the -D macros are defined in it.
	predefines bool
	// retired holds the macros whose uses are all expanded.
	retired map[string]bool
}

const mostRewordings = 6

// reword puts text and copies of nodes in place of a node, before the file is translated.
func (c *state) reword(n ast.Node, pieces ...any) {
	known := len(c.Edits)
	c.Replace(n, pieces...)
	c.rewordings, c.Edits = append(c.rewordings, c.Edits[known:]...), c.Edits[:known]
}

// expandAround asks for the macros at a place to be expanded. If it is in a definition, those are its uses.
func (c *state) expandAround(at ast.Node) {
	if c.Reports(at) {
		c.hidden = append(c.hidden, at.Range())
	}
}

// settleFor asks for the file's #if branches to be settled.
func (c *state) settleFor(at ast.Node) {
	if c.expandAround(at); c.varies == nil && c.Reports(at) {
		c.varies = at
	}
}

func (c *state) notePinned(at ast.Node, message string) {
	if !c.HostLayer {
		c.Warn(report.FixedOptions, at, "%s", message)
	}
}

func (c *state) expandHidden() {
	hidden, retired := spans.Merge(c.hidden), map[string]bool{}
	overlaps := func(span ast.Span) bool {
		i, _ := slices.BinarySearchFunc(hidden, span.Start, func(s ast.Span, pos ast.Pos) int { return int(s.End - pos - 1) })
		return i < len(hidden) && hidden[i].Start < span.End
	}
	stuck := false
	c.eachMacroUse(func(use macroUse) {
		wanted := overlaps(use.Span)
		for _, t := range use.expansion {
			for _, origin := range t.Origins {
				if def := origin.Macro; def != nil && def.File == c.Tokens && overlaps(def.Directive.Span) {
					wanted, retired[def.Name] = true, true
				}
			}
		}
		if wanted && !c.expand(use) {
			stuck = true
		}
	})
	if !stuck && !pass.IsHeader(c.Path) {
		maps.Copy(retired, c.reworded.retired)
		c.reworded.retired = retired
	}
}

// expand rewords one use, and reports whether that could be done.
func (c *state) expand(use macroUse) bool {
	if use.err != nil || c.hasDirective(use.Span) || slices.ContainsFunc(use.expansion, macro.Token.IsPainted) {
		return false
	}
	// Macros for numbers stay, unless they go into a name or a string.
	needed := map[string]bool{}
	for _, t := range use.expansion {
		for _, origin := range t.Origins {
			if origin.Macro != nil && len(t.Origins) > 1 {
				needed[origin.Macro.Name] = true
			}
		}
		needed["#"] = needed["#"] || t.Origins == nil
	}
	opened := use.scope.Only(func(name string) bool {
		def := use.scope.Lookup(name)[0]
		return needed[name] || needed["#"] || def.Function || len(def.Body) == 0 ||
			slices.ContainsFunc(def.Body, func(t token.Token) bool {
				return t.Kind == token.Ident || t.Kind == token.Comma || t.Kind == token.String
			})
	})
	expansion, err := opened.Expand(c.Tokens, use.tokens)
	text := macro.Lines(expansion, c.IndentAt(use.Start))
	if err != nil || len(use.tokens) == 1 && text == c.Text(use) {
		return false
	}
	if next := c.tokenAfter(use); next.Start == use.End && !strings.ContainsAny(c.Text(next), "(),;[]") {
		text += " "
	}
	if before := c.Tokens.At(c.Tokens.Index(use.Start) - 1); before.End == use.Start && strings.ContainsAny(c.Text(before), "+-&") {
		text = " " + text
	}
	c.reword(use, text)
	c.notePinned(use, "macros that hide OpenCL C are expanded, here and wherever else they do")
	return true
}

// settleBranches keeps of each conditional the branch that is taken, if the others stand in the way.
func (c *state) settleBranches() {
	isError := func(e report.Entry) bool { return e.Severity == diag.Error }
	if c.varies == nil && !slices.ContainsFunc(c.Log.Entries, isError) {
		return
	}
	idle, hidden := c.preprocess(nil), spans.Merge(c.hidden)
	for _, e := range c.Log.Entries {
		if at := e.Span; c.varies == nil && isError(e) && idle.Has(at.Start) && (c.HostLayer || hidden.Has(at.Start)) {
			c.varies = at
		}
	}
	for _, conditional := range c.Conditionals {
		first, last := conditional.Branches[0], conditional.Branches[len(conditional.Branches)-1]
		end, closed := c.Tokens.DirectiveAt(last.Body.End)
		if c.varies == nil || !closed || idle.Has(first.Directive.Start) || c.Frozen.Has(first.Directive.Start) || c.Tokens.Disabled(first) {
			continue
		}
		removed := spans.Between(c.LineStart(first.Directive.Start), c.NextLine(end.End))
		for _, branch := range conditional.Branches {
			if !idle.Has(branch.Body.Start) && branch.First < branch.Limit {
				c.rewordings = append(c.rewordings, c.EditOf(spans.Between(removed.Start, c.NextLine(branch.Directive.End)), ""))
				removed.Start = c.LineStart(branch.Body.End)
			}
		}
		c.rewordings = append(c.rewordings, c.EditOf(removed, ""))
	}
	if c.rewordings != nil {
		c.notePinned(c.varies, "this cannot be translated for all #if branches, so the file keeps only those that are taken")
	}
}

// silenceRetired keeps quiet about the macros that nothing uses any more.
func (c *state) silenceRetired() {
	for _, def := range c.Macros[0].All {
		if c.reworded.retired[def.Name] {
			c.Disabled = c.Disabled.With(def.Directive.Span)
		}
	}
}

// finish translates the reworded text, if there is one, and leads its edits and diagnostics back to the user's.
func (c *state) finish(output translation.Output) translation.Output {
	if output.Interfaces = c.interfaces; c.rewordings == nil || c.reworded.rounds == mostRewordings {
		return output
	}
	text, origins, err := edit.Apply(c.Tokens.Source, c.rewordings, c.Tokens.LineEnd())
	if err != nil {
		panic(err)
	}
	u := c.Loader.Abridge(c.Path, string(text), c.Detail())
	c.reworded.rounds++
	output = translate(pass.New(u, c.Settings), c.reworded)
	c.Log.Entries = slices.DeleteFunc(c.Log.Entries, func(e report.Entry) bool { return e.Kind != report.FixedOptions })
	for _, e := range u.Log.Entries {
		start := origins.Source(int(e.Span.Start))
		e.Span = spans.Between(start, max(origins.Source(int(e.Span.End)-1), start)+1)
		c.Log.Entries = append(c.Log.Entries, e)
	}
	if text, _, err = edit.Apply(u.Tokens.Source, output.Edits, c.Tokens.LineEnd()); err != nil {
		panic(err)
	}
	output.Edits = editsBetween(c.Tokens.Source, text, fromCLRewording.Name)
	return output
}

// editsBetween replaces the lines that differ.
func editsBetween(source string, text []byte, rule string) (edits []edit.Edit) {
	old, updated := diff.Lines([]byte(source)), diff.Lines(text)
	starts := []ast.Pos{0}
	for i, line := range old {
		starts = append(starts, starts[i]+ast.Pos(len(line)))
	}
	for _, change := range diff.Compare(old, updated) {
		piece := edit.Text(strings.Join(updated[change.NewFrom:change.NewTo], ""))
		edits = append(edits, edit.Edit{Span: spans.Between(starts[change.From], starts[change.To]), Pieces: []edit.Piece{piece}, Rule: rule})
	}
	return edits
}
