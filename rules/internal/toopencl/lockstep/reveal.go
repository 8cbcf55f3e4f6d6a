package lockstep

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/rules/internal/pass"
)

// Reveal opens the macros that hide uses of memory, but only where a trial on the opened text finds that barriers
// are needed. It also warns of waits, which it sees there. parse reads a text, and onAMD makes an error of a wait that never ends there.
func Reveal(u *unit.Unit, isIdle, isShipped func(ast.Pos) bool, parse func(string) *unit.Unit, onAMD bool) []edit.Edit {
	if !mayWait(u) && u.Tokens.Find("__shared__") == 0 {
		return nil
	}
	p := newProgram(u)
	uses := p.usesOfMemoryMacros()
	if uses == nil {
		if mayWait(u) {
			newLocks(newLocator(p.withLibraries(isShipped))).warn(onAMD)
		}
		return nil
	}
	var all []edit.Edit
	for _, use := range uses {
		all = append(all, use.Edit)
	}
	text, origins, _ := edit.Apply(u.Tokens.Source, all, "\n") // they do not overlap
	trial := synchronized(newProgram(parse(string(text))).withLibraries(func(pos ast.Pos) bool { return isShipped(origins.Source(int(pos))) }))
	trial.Log.Entries = nil
	trial.locks.warn(onAMD)
	for _, entry := range trial.Log.Entries {
		start := origins.Source(int(entry.Span.Start))
		entry.Span = between(start, max(start, origins.Source(int(entry.Span.End-1)))+1)
		u.Log.Entries = append(u.Log.Entries, entry)
	}

	// Any function may pass on what another needs to see. Kernels are called by none.
	needs, needsAll := map[*function]bool{}, false
	for _, f := range trial.functions {
		if trial.given[f] || trial.locks.isPossible && pass.Holds(f.body, func(loop ast.Stmt) bool { return trial.locks.waitOf(loop).isLock }) {
			needs[p.enclosing(origins.Source(int(f.body.Start)))], needsAll = true, needsAll || !trial.isKernel(f)
		}
	}
	var edits []edit.Edit
	opened := map[string]bool{}
	for _, use := range uses {
		if f := p.enclosing(use.Start); needsAll || needs[f] || len(needs) > 0 && !p.isKernel(f) {
			edits, opened[use.name] = append(edits, use.Edit), true
			addOrigins(opened, use.expansion)
		}
	}
	p.requireOneMeaning(opened, isIdle)
	return append(edits, p.unusedDefinitions(opened, edits)...)
}

// A macroUse is an edit that opens a macro.
type macroUse struct {
	edit.Edit
	name      string
	expansion []macro.Token
}

func (p *program) usesOfMemoryMacros() (uses []macroUse) {
	variables := map[string]bool{}
	hiding := p.macrosWith(func(def *macro.Definition, word string) bool {
		if word != "" {
			return word == "volatile" || p.named[word] != nil || sema.AtomicFamily(word) != 0 || !slices.Contains(def.Params, word) && remembered(variables, word, func() bool {
				return slices.ContainsFunc(slices.Concat(p.Info.Named(word), p.Info.Locals(word)), func(s *sema.Symbol) bool {
					return s.Kind != sema.Func && s.Declarator != nil && (len(s.Declarator.Derived) > 0 || p.Info.Placed(s.Specs) == ast.SpaceShared)
				})
			})
		}
		return false
	})
	for name := range p.macrosWith(func(def *macro.Definition, word string) bool { return word == "" && usesMemory(def.Body) }) {
		hiding[name] = true
	}
	scope := p.Macros.Only(func(name string) bool { return hiding[name] })
	for i := 0; i < len(p.Tokens.Tokens) && len(hiding) > 0; i++ {
		t := p.Tokens.Tokens[i]
		name := p.Tokens.Words[t.Word]
		if t.InDirective || !hiding[name] {
			continue
		}
		use := p.Tokens.Tokens[i : p.endOfUse(i)+1]
		if f := p.enclosing(t.Start); f == nil || !f.body.Contains(t.Start) || slices.ContainsFunc(use, func(t token.Token) bool { return t.InDirective }) {
			continue
		}
		expansion, err := scope.Expand(p.Tokens, use)
		if err != nil {
			break
		}
		if !slices.ContainsFunc(expansion, func(t macro.Token) bool { return t.IsPainted() }) {
			uses = append(uses, macroUse{edit.Replace(between(t.Start, use[len(use)-1].End), macro.Lines(expansion, p.indentAt(t.Start))), name, expansion})
		}
		i += len(use) - 1
	}
	return uses
}

// usesMemory reports whether a macro's body has a subscript, an assignment or a pointer's target.
func usesMemory(body []token.Token) bool {
	previous := token.None
	return slices.ContainsFunc(body, func(t token.Token) bool {
		isPrefix := previous != token.Ident && previous != token.Number && previous != token.RParen
		previous = t.Kind
		return t.Kind == token.LBracket || t.Kind == token.Arrow || t.Kind == token.Star && isPrefix || changes(macro.Token{Kind: t.Kind})
	})
}

// unusedDefinitions removes the opened macros that nothing names any more.
func (p *program) unusedDefinitions(opened map[string]bool, edits []edit.Edit) (removals []edit.Edit) {
	named, next := map[string]bool{}, 0
	for i, t := range p.Tokens.Tokens {
		for next < len(edits) && edits[next].End <= t.Start {
			next++
		}
		before := p.Tokens.Spelling(p.Tokens.At(i - 1))
		if name := p.Tokens.Words[t.Word]; opened[name] && before != "define" && before != "undef" && (next == len(edits) || !edits[next].Contains(t.Start)) {
			named[name] = true
		}
	}
	for _, def := range p.Macros[0].All {
		if opened[def.Name] && !named[def.Name] && !p.Macros[0].Pastes {
			removals = append(removals, edit.Edit{Span: p.withLineEnd(def.Directive.Span)})
		}
	}
	return removals
}

func (p *program) withLineEnd(span ast.Span) ast.Span {
	rest := p.Tokens.Source[span.End:]
	span.End += ast.Pos(len(rest) - len(strings.TrimPrefix(strings.TrimPrefix(rest, "\r"), "\n")))
	return span
}
