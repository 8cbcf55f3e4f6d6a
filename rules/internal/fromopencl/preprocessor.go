package fromopencl

import (
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/clext"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
)

// A clPreprocessor goes through a file as OpenCL's compiler would, with the -D macros given.
type clPreprocessor struct {
	*state
	defined *macro.State
	// entered counts the readings of each header, and taken holds the offsets of the file's own branches that are read.
	entered map[string]int
	taken   map[ast.Pos]bool
	// visit is given each token of the file's own code, and returns the index of the next that it wants.
	visit func(state *macro.State, i int) int
}

// preprocess returns the file's #if branches that are not taken. visit may be nil.
func (c *state) preprocess(visit func(state *macro.State, i int) int) (idle spans.Set) {
	r := &clPreprocessor{state: c, defined: macro.NewState(), entered: map[string]int{}, taken: map[ast.Pos]bool{}, visit: visit}
	var features strings.Builder
	for _, name := range slices.Concat(clext.VersionMacros, slices.Collect(maps.Keys(clext.TargetMacros))) {
		if value := c.featureValue(name); value != "" && value != "0" {
			features.WriteString("#define " + name + " " + value + "\n")
		}
	}
	r.read("", token.Lex(features.String()))
	if given := c.predefined(); given != nil {
		r.read("", given[0].File)
	}
	r.read(c.Path, c.Tokens)
	for _, conditional := range c.Conditionals {
		for _, branch := range conditional.Branches {
			if !r.taken[branch.Directive.Start] {
				idle = append(idle, branch.Body)
			}
		}
	}
	return spans.Merge(idle)
}

// predefined returns the -D macros.
func (c *state) predefined() []*macro.Definition {
	if last := c.Macros[len(c.Macros)-1].All; len(last) > 0 && !slices.Contains(c.Files(), last[0].File) {
		return last
	}
	return nil
}

func (r *clPreprocessor) read(path string, file *token.File) {
	type conditional struct{ isRead, isDone bool }
	var open []conditional
	live := true
	for i := 0; i < len(file.Tokens); {
		d, isDirective := file.DirectiveAt(file.Tokens[i].Start)
		if !isDirective {
			if i++; live && file == r.Tokens && r.visit != nil {
				i = r.visit(r.defined, i-1)
			}
			continue
		}
		if i = d.Limit; strings.HasPrefix(d.Name, "if") {
			open = append(open, conditional{isRead: live})
		}
		switch last := len(open) - 1; {
		case last >= 0 && d.Name == "endif":
			live, open = open[last].isRead, open[:last]
		case last >= 0 && (strings.HasPrefix(d.Name, "if") || strings.HasPrefix(d.Name, "el")):
			live = open[last].isRead && !open[last].isDone && r.defined.Holds(file, d)
			if open[last].isDone = open[last].isDone || live; file == r.Tokens {
				r.taken[d.Start] = live
			}
		case live:
			r.obey(path, file, d)
		}
	}
}

func (r *clPreprocessor) obey(path string, file *token.File, d token.Directive) {
	// A header with no guard may include itself.
	const mostReadings = 32
	if include, ok := file.Include(d); ok {
		if h := r.Loader.Find(include, path); h != nil && h.Tokens != r.Tokens && r.entered[h.Path] < mostReadings {
			r.entered[h.Path]++
			r.read(h.Path, h.Tokens)
		}
	} else if d.Name == "pragma" && file.Spelling(file.At(d.First+2)) == "once" {
		r.entered[path] = mostReadings
	} else {
		r.defined.Apply(file, d)
	}
}

// A macroUse is an outermost use of a macro, with what it stands for.
type macroUse struct {
	ast.Span
	tokens    []token.Token
	expansion []macro.Token
	scope     macro.Scope
	err       error
}

// useAt returns the use that starts at token i. It has no tokens if there is none.
func (c *state) useAt(scope macro.Scope, i int) (use macroUse) {
	def := scope.At(c.Spelling(i), c.Tokens.At(i).Start)
	for end := i; def != nil && (!def.Function || c.Kind(end+1) == token.LParen); end-- {
		end = macro.UseEnd(c.Tokens, end, def)
		use = macroUse{Span: spans.Between(c.Tokens.At(i).Start, c.Tokens.At(end-1).End), tokens: c.Tokens.Tokens[i:end], scope: scope}
		if use.expansion, use.err = scope.Expand(c.Tokens, use.tokens); len(use.expansion) == 0 {
			break
		}
		// It may end in the name of a macro whose arguments follow.
		if def = scope.At(use.expansion[len(use.expansion)-1].Text, use.Start); def == nil || !def.Function {
			break
		}
	}
	return use
}

// eachMacroUse visits the uses in the branches that are taken, and returns those that are not.
func (c *state) eachMacroUse(visit func(macroUse)) (idle spans.Set) {
	return c.preprocess(func(state *macro.State, i int) int {
		use := c.useAt(state.Scope(), i)
		if use.tokens != nil {
			visit(use)
		}
		return i + max(len(use.tokens), 1)
	})
}
