package templates

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
)

// An expander picks the uses of macros to open.
type expander struct {
	*unit.Unit
	isIdle func(ast.Pos) bool
	// templates and parameters hold the names of all the unit's, and the sets of macros those that have such a name in their bodies.
	templates, parameters           map[string]bool
	namingTemplate, namingParameter map[string]bool
	inTemplate, inArguments         spans.Set
}

// Expand opens the macros that hide a template's name, its parameter, or the type of its argument. Other macros stay, also
// inside those. It returns the names of the macros that it has opened in device code.
func Expand(u *unit.Unit, isIdle func(ast.Pos) bool) (edits []edit.Edit, opened []string) {
	e := newExpander(u, isIdle)
	// Device code keeps the macros that only name a value.
	inForce, forDevice := macro.NewState(), macro.NewState()
	apply := func(file *token.File, d token.Directive) {
		inForce.Apply(file, d)
		name, _ := macro.Effect(file, d)
		if defs := inForce.Scope().Lookup(name); defs == nil || defs[0].Function || e.namingTemplate[name] || e.namingParameter[name] {
			forDevice.Apply(file, d)
		}
	}
	for _, table := range u.Macros[1:] {
		for _, def := range table.All {
			apply(def.File, def.Directive)
		}
	}
	for i := 0; i < len(u.Tokens.Tokens); i++ {
		t := u.Tokens.Tokens[i]
		if t.InDirective {
			d, _ := u.Tokens.DirectiveAt(t.Start)
			if i = max(i, d.Limit-1); !isIdle(t.Start) {
				apply(u.Tokens, d)
			}
			continue
		}
		name := u.Tokens.Words[t.Word]
		if name == "" || !inForce.Defined(name) || isIdle(t.Start) {
			continue
		}
		use := u.Tokens.Tokens[i:macro.UseEnd(u.Tokens, i, inForce.Scope().Lookup(name)[0])]
		isHost := u.Info.ExecutionAt(t.Start) == ast.OnHost && !sema.HasKeyword(specsAround(u.Info, t.Start), "constexpr")
		if !e.hides(use, isHost) || slices.ContainsFunc(use, func(t token.Token) bool { return t.InDirective }) {
			continue
		}
		scope := forDevice.Scope()
		if isHost {
			scope = inForce.Scope()
		}
		expansion, err := scope.Expand(u.Tokens, use)
		if err != nil {
			break
		}
		if !isHost {
			opened = append(append(opened, name), macrosOf(expansion)...)
		}
		line := u.Tokens.Source[u.Tokens.LineStart(t.Start):]
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		edits = append(edits, edit.Edit{Span: spans.Between(t.Start, use[len(use)-1].End), Pieces: []edit.Piece{edit.Text(macro.Lines(expansion, indent))}})
		i += len(use) - 1
	}
	return edits, opened
}

func specsAround(info *sema.Info, pos ast.Pos) []ast.Spec {
	if f := info.FunctionAt(pos); f != nil && f.Definition != nil {
		return f.Definition.Specs
	}
	return nil
}

func macrosOf(expansion []macro.Token) (names []string) {
	for _, t := range expansion {
		for _, origin := range t.Origins {
			if origin.Macro != nil {
				names = append(names, origin.Macro.Name)
			}
		}
	}
	return slices.Compact(names)
}

func newExpander(u *unit.Unit, isIdle func(ast.Pos) bool) *expander {
	e := &expander{Unit: u, isIdle: isIdle, templates: map[string]bool{"template": true, "numeric_limits": true}, parameters: map[string]bool{}}
	for _, s := range u.Info.Members {
		e.templates[s.Name] = e.templates[s.Name] || s.IsTemplate()
	}
	var templates, arguments []ast.Span
	ast.Walk(u.Tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Template:
			templates = append(templates, n.Span)
			for _, param := range n.Params {
				name := sema.LastName(param.Declarator.Name)
				e.parameters[name] = name != "" && u.Macros.Lookup(name) == nil
			}
		case *ast.Call:
			if e.templates[selectedName(sema.Called(n))] {
				arguments = append(arguments, spans.Between(n.Fun.Range().End, n.End))
			}
		}
		return true
	})
	e.inTemplate, e.inArguments = spans.Merge(templates), spans.Merge(arguments)
	e.namingTemplate, e.namingParameter = e.macrosWith(e.templates), e.macrosWith(e.parameters)
	return e
}

// macrosWith returns the macros with one of some names in their bodies, or in those of the macros that they use.
func (e *expander) macrosWith(names map[string]bool) map[string]bool {
	users := map[string][]string{}
	var work []string
	for _, def := range e.Macros[0].All {
		for _, t := range def.Body {
			if word := e.Tokens.Words[t.Word]; word != "" && def.Param(t) < 0 && !e.isIdle(t.Start) {
				if users[word] = append(users[word], def.Name); names[word] {
					work = append(work, def.Name)
				}
			}
		}
	}
	return reachable(work, users)
}

// reachable returns some names and all that a graph leads to from them.
func reachable(work []string, graph map[string][]string) map[string]bool {
	found := map[string]bool{}
	for ; len(work) > 0; work = work[1:] {
		if !found[work[0]] {
			found[work[0]], work = true, append(work, graph[work[0]]...)
		}
	}
	return found
}

// hides reports whether the use of a macro must be opened. Host code is dropped later, so there nothing is lost by it.
func (e *expander) hides(use []token.Token, isHost bool) bool {
	name, inTemplate := e.Tokens.Words[use[0].Word], e.inTemplate.Has(use[0].Start)
	if isHost || e.namingTemplate[name] || inTemplate && e.namingParameter[name] || len(use) > 1 && e.inArguments.Has(use[0].Start) {
		return true
	}
	for i := 2; i+1 < len(use); i++ {
		word, next := e.Tokens.Words[use[i].Word], use[i+1].Kind
		if e.templates[word] && next != token.LParen && next != token.Less {
			return true
		}
		if inTemplate && e.parameters[word] {
			if s := e.Info.Lookup(word, use[i].Start); s != nil && s.Kind == sema.TypeParameter && (next == token.Comma || i+2 == len(use)) {
				return true
			}
		}
	}
	return false
}
