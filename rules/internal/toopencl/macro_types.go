package toopencl

import (
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/expanded"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// The rules that go by types are tried twice: on a copy with all macros expanded, and on the text as it is written, with
// the copy's types. A macro stays where the two trials agree. Any other use is expanded, and the stage runs again.

var macroTypes = rule{
	Name: "macro-types",
	Doc: "Finds the types in each macro at its uses, so that conversions and math are right there too. " +
		"A use that needs other edits than the rest is expanded.",
	Targets: pass.OpenCL,
	Stages:  pass.TypeMacros,
	When:    func(p *state) bool { return len(p.Macros[0].All) > 0 },
	Start: func(p *state) {
		copies := p.expandedCopies()
		if copies == nil {
			return
		}
		p.Info.Assume(p.typesIn(copies))
		written, differing := p.decisionsIn(p.Unit), map[ast.Span]bool{}
		for _, c := range copies {
			trial := p.decisionsIn(c.Unit)
			if trial.needsOneType {
				p.refuseIdleTypes()
			}
			compareDecisions(c, written, trial, differing)
			p.findPastedNames(c, differing)
		}
		p.expandUses(differing)
	},
}

// A strength says how much a decision matters.
type strength uint8

const (
	// harmless is an edit that is not made, but would change nothing.
	harmless strength = iota + 1
	// preferred is one that is made, though the code is right without it.
	preferred
	needed
)

// A decision is an edit of an expression that goes by types.
type decision struct {
	what string
	strength
}

type decisions struct {
	of map[ast.Expr][]decision
	// needsOneType is set if a conversion depends on a type that an #if chooses.
	needsOneType bool
}

// decide records a decision, if this is a trial.
func (p *state) decide(x ast.Expr, what string, s strength) {
	if trial := p.cl.trial; trial != nil {
		trial.of[x] = append(trial.of[x], decision{what, s})
	}
}

func (p *state) decisionsIn(u *unit.Unit) *decisions {
	logged := u.Log.Entries
	trial := &state{Pass: pass.New(u, p.Settings)}
	trial.cl.trial = &decisions{of: map[ast.Expr][]decision{}}
	trial.ReadControls()
	pass.Run(trial, []pass.Any{&cTypes, &indexBuiltins, &mathCalls, &conversions, &openCLVectors})
	u.Log.Entries = logged
	return trial.cl.trial
}

// expandedCopies gives one copy for the definitions that the flags choose, and more for those that other flags would.
func (p *state) expandedCopies() (copies []*expanded.Copy) {
	const mostCopies = 4
	chosen, idle, count := map[string][]*macro.Definition{}, map[string][]*macro.Definition{}, 1
	for _, def := range p.Macros[0].All {
		if p.isIdle(def.NameSpan.Start) {
			idle[def.Name] = append(idle[def.Name], def)
		} else {
			chosen[def.Name] = append(chosen[def.Name], def)
		}
	}
	// A type that an #if chooses stays a macro, and so varies. An integer is taken to be one under any flags.
	stays := map[string]bool{}
	for name, others := range idle {
		if slices.ContainsFunc(p.Macros.Lookup(name), p.holdsCode) {
			count = max(count, min(len(others)+min(len(chosen[name]), 1), mostCopies))
			continue
		}
		t := p.Info.AsType(&ast.Ident{Span: others[0].NameSpan, Name: name})
		stays[name] = t.Known() && t.Kind != sema.Opaque
		delete(idle, name)
	}
	for n := range count {
		scope := p.Macros[:1].Keeping(p.Tokens, func(def *macro.Definition) bool {
			others, k := idle[def.Name], n-min(len(chosen[def.Name]), 1)
			if k < 0 || k >= len(others) {
				return !stays[def.Name] && (chosen[def.Name] == nil || !p.isIdle(def.NameSpan.Start))
			}
			return !stays[def.Name] && others[k] == def
		})
		if c, tooLarge := expanded.Of(p.Unit, scope, p.parseAlone); c != nil {
			copies = append(copies, c)
		} else if tooLarge.End > 0 {
			p.Fail(report.NoOpenCL, tooLarge, "this macro expands to too much for its types to be worked out, which OpenCL C needs")
			return nil
		}
	}
	return copies
}

func (p *state) parseAlone(source string) *unit.Unit {
	return p.parsed(p.Loader.AbridgeAlone(p.Path, source, p.Detail()))
}

func (p *state) parsed(u *unit.Unit) *unit.Unit {
	u.Parse(ast.CUDA)
	u.Tree.Dialect = p.From
	return u
}

// holdsCode reports whether a macro is more than a type or an integer.
func (p *state) holdsCode(def *macro.Definition) bool {
	return def.Function || slices.ContainsFunc(def.Body, func(t token.Token) bool {
		word := p.Tokens.Words[t.Word]
		if others := p.Macros.Lookup(word); others != nil {
			return others[0].Function
		}
		return p.isVariableName(word) || isMathName(word) || t.Kind == token.Number && isReal(p.Info.TypeOf(&ast.Literal{Kind: ast.Number, Text: p.Text(t)}))
	})
}

// typesIn sums up the types of each expression that is in a macro or has one, over all its expansions.
func (p *state) typesIn(copies []*expanded.Copy) map[ast.Expr]sema.Type {
	types, hasUnseenUses := map[ast.Expr]sema.Type{}, !p.cl.whole() && pass.IsHeader(p.Path)
	for _, c := range copies {
		note := func(y ast.Expr) {
			written := c.Written(y)
			if written == nil {
				return
			}
			t := c.Info.TypeOf(y)
			if t.IsArray() {
				t = t.Copied()
			}
			// Classes and lengths are the copy's own.
			if base := t.Base(); !base.IsArithmetic() && base.Kind != sema.Vector || len(t.Steps()) > t.Pointers(false) {
				t = sema.Type{}
			}
			for _, x := range written {
				if other, isMet := types[x]; isMet {
					types[x] = sharedType(other, t)
				} else {
					types[x] = t
				}
			}
		}
		c.EachBrought(note)
		eachUseOfBrought(c, note)
	}
	maps.DeleteFunc(types, func(x ast.Expr, _ sema.Type) bool {
		own := p.Info.TypeOf(x)
		return own.Known() && !own.IsArithmetic() && !own.Varies && own.Kind != sema.Opaque || hasUnseenUses && p.InDirective(x.Range().Start)
	})
	return types
}

// eachUseOfBrought visits the uses, outside macros, of the variables that macros declare.
func eachUseOfBrought(c *expanded.Copy, visit func(y ast.Expr)) {
	declared := map[string]bool{}
	for _, t := range c.Brought {
		if t.Kind == token.Ident && !declared[t.Text] {
			if s := c.Info.Lookup(t.Text, t.End); s != nil && s.Start == t.Start && s.Kind == sema.Variable {
				declared[t.Text] = true
			}
		}
	}
	if len(declared) == 0 {
		return
	}
	ast.Walk(c.Tree, func(node ast.Node) bool {
		if id, ok := node.(*ast.Ident); ok && declared[id.Name] && len(c.Within(id.Span)) == 0 {
			visit(id)
		}
		return true
	})
}

// sharedType is what can be said of a value of either of two types.
func sharedType(a, b sema.Type) sema.Type {
	switch {
	case a == b, a.String() == b.String() && a.Varies == b.Varies:
		return a
	case a.IsArithmetic() && b.IsArithmetic() && a.IsInteger() == b.IsInteger() && !a.MayBeEitherNumber() && !b.MayBeEitherNumber():
		a.Varies = a.Varies || b.Varies || a.Name() != b.Name()
		return a
	case sema.Identical(a, b):
		return a
	}
	return sema.Type{}
}

// compareDecisions finds the uses at which the text as it is written would lack an edit, or have a wrong one.
func compareDecisions(c *expanded.Copy, written, trial *decisions, differing map[ast.Span]bool) {
	has := func(list []decision, what string, least strength) bool {
		return slices.ContainsFunc(list, func(d decision) bool { return d.what == what && d.strength >= least })
	}
	type expansion struct {
		x     ast.Expr
		start ast.Pos
	}
	isWhole := map[expansion]bool{}
	compare := func(y ast.Expr) {
		var made []decision
		for _, x := range c.Written(y) {
			if written.of[x] != nil {
				made, isWhole[expansion{x, y.Range().Start}] = append(made, written.of[x]...), true
			}
		}
		wanted := trial.of[y]
		if slices.ContainsFunc(wanted, func(d decision) bool { return d.strength == needed && !has(made, d.what, preferred) }) ||
			slices.ContainsFunc(made, func(d decision) bool { return d.strength >= preferred && !has(wanted, d.what, harmless) }) {
			blame(c, y.Range(), differing)
		}
	}
	if len(written.of)+len(trial.of) == 0 {
		return
	}
	c.EachBrought(compare)
	for y := range trial.of {
		if len(c.Within(y.Range())) == 0 {
			compare(y)
		}
	}
	// With no parentheses, as in (int)x for a + b, an expansion need not be an expression at all.
	edited := map[ast.Pos][]ast.Expr{}
	for x, list := range written.of {
		if slices.ContainsFunc(list, func(d decision) bool { return d.strength >= preferred }) {
			edited[x.Range().Start] = append(edited[x.Range().Start], x)
		}
	}
	for _, t := range c.Brought {
		for _, start := range t.Trace.Starts {
			if slices.ContainsFunc(edited[start], func(x ast.Expr) bool { return !isWhole[expansion{x, t.Start}] }) {
				blame(c, t.Span, differing)
			}
		}
	}
}

// blame picks the use that most likely keeps an expression from its edit: the one that spells the operator
// or bracket beside it, or else one in its statement.
func blame(c *expanded.Copy, at ast.Span, differing map[ast.Span]bool) {
	first, next := c.Tokens.Index(at.Start), c.Tokens.Index(at.End)
	var suspects []expanded.Token
	for _, i := range []int{first - 1, next, next - 1, first} {
		suspects = append(suspects, c.Within(c.Tokens.At(i).Span)...)
	}
	const longestSearch = 256
	for stop := max(first-longestSearch, 0); first > stop && !endsItem(c.Tokens.At(first-1)); {
		first--
	}
	statement := c.Within(spans.Between(c.Tokens.At(first).Start, at.End))
	suspects = append(suspects, statement[:min(len(statement), longestSearch)]...)
	if i := slices.IndexFunc(suspects, func(t expanded.Token) bool { return t.Trace.Use.End > 0 }); i >= 0 {
		differing[suspects[i].Trace.Use] = true
	} else if suspects != nil {
		differing[suspects[0].Outermost] = true
	}
}

// findPastedNames finds the uses that paste together what OpenCL spells otherwise, such as logf or 1ULL.
func (p *state) findPastedNames(c *expanded.Copy, differing map[ast.Span]bool) {
	for _, t := range c.Brought {
		if len(t.Origins) < 2 {
			continue
		}
		if t.Kind == token.Number && shortLongs.Replace(t.Text) != t.Text ||
			t.Kind == token.Ident && meaning.IsKnownToOpenCL(p.Pass, t.Text) && !meaning.AlikeWords()[t.Text] && !p.Info.Declares(t.Text) {
			if t.Trace.Use.End > 0 {
				differing[t.Trace.Use] = true
			} else {
				differing[t.Outermost] = true
			}
		}
	}
}

// expandUses expands one level of each use, so that the macros inside it may stay.
func (p *state) expandUses(names map[ast.Span]bool) {
	const roundsByLevel, mostRounds = 3, 8
	p.cl.expansionRounds++
	end, opened, scopes := 0, map[string]bool{}, map[string]macro.Scope{}
	for _, name := range slices.SortedFunc(maps.Keys(names), func(a, b ast.Span) int { return int(a.Start - b.Start) }) {
		i := p.Tokens.Index(name.Start)
		word := p.Spelling(i)
		if i < end || !p.MayEdit(name.Start) {
			continue
		}
		if scopes[word] == nil {
			isAlone := p.cl.expansionRounds <= roundsByLevel && !p.Macros.ReadsSpellings(word)
			scopes[word] = p.Macros[:1].Keeping(p.Tokens, func(def *macro.Definition) bool {
				return (def.Name == word || !isAlone) && (!p.isIdle(def.NameSpan.Start) || len(p.Macros.Lookup(def.Name)) == 1)
			})
		}
		use := p.Tokens.Tokens[i:macro.UseEnd(p.Tokens, i, &macro.Definition{Function: true})]
		tokens, err := scopes[word].Expand(p.Tokens, use)
		if err != nil || p.cl.expansionRounds > mostRounds || scopes[word].At(word, name.Start) == nil || slices.ContainsFunc(tokens, macro.Token.IsPainted) {
			p.Fail(report.NoOpenCL, name, "this use of `%s` needs conversions of its own in OpenCL C, and cannot be expanded", word)
			continue
		}
		opened[word], end = true, i+len(use)
		for _, t := range tokens {
			for _, origin := range t.Origins {
				if origin.Macro != nil {
					opened[origin.Macro.Name] = true
				}
			}
		}
		text := macro.Lines(tokens, p.IndentAt(name.Start))
		if before := p.Tokens.At(i - 1); before.End == name.Start && text != "" && strings.ContainsAny(text[:1], "+-*&") && before.Kind != token.LParen {
			text = " " + text
		}
		p.Replace(spans.Between(name.Start, use[len(use)-1].End), text)
	}
	p.dropOpened(opened)
}

// dropOpened removes the expanded macros that nothing names any more, and has the branches of their other meanings left out.
func (p *state) dropOpened(opened map[string]bool) {
	if len(opened) == 0 {
		return
	}
	replaced, named := make([]ast.Span, len(p.Edits)), map[string]bool{}
	for i, e := range p.Edits {
		replaced[i] = e.Span
		for _, word := range token.Lex(e.Pieces[0].Text).Words {
			named[word] = true
		}
	}
	gone := spans.Merge(replaced)
	for i, t := range p.Tokens.Tokens {
		if word := p.Spelling(i); opened[word] && p.Spelling(i-1) != "define" && !gone.Has(t.Start) {
			named[word] = true
		}
	}
	for _, def := range p.Macros[0].All {
		switch {
		case !opened[def.Name]:
		case p.isIdle(def.NameSpan.Start) && len(p.Macros.Lookup(def.Name)) > 1:
			p.Fail(report.NoOpenCL, def.NameSpan, "`%s` is expanded where it is used, so it can have one meaning only", def.Name)
		case !named[def.Name] && !p.Macros[0].Pastes:
			p.RemoveLine(def.Directive.Span)
		}
	}
}
