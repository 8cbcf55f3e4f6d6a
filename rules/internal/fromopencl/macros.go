package fromopencl

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLMacros = rule{
	Name: "from-opencl-macros",
	Doc: "Points out OpenCL C that no edit can reach: names made by ##, -D macros, headers that are not inputs, " +
		"and text that the parser skipped. The operands of ## keep their spelling.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Start: func(c *state) {
		c.checkPastedNames()
		for _, d := range c.Tokens.Directives {
			if header := c.Included[d.Start]; header != nil && !header.IsInput && c.holdsOpenCL(header) {
				c.Warn(report.UntranslatedHeader, d.Span, "`%s` holds OpenCL C, and is not translated with this file", filepath.Base(header.Path))
			}
		}
	},
	Nodes: hooks{pass.On((*state).checkSkipped)},
}

// changesInTarget reports whether a name of OpenCL C means nothing, or something else, in CUDA and HIP.
func (c *state) changesInTarget(name string) bool {
	if c.Macros.Lookup(name) != nil || c.Info.Declares(name) {
		return false
	}
	if shape := sema.NamedShape(name); shape.Lanes > 0 {
		return shape.Element == "half" || c.typeSpelling(shape) != name
	}
	function, isFunction := clFunctionNamed(name)
	return isFunction && (!function.inC || c.hasVectors) || clConstants[name].spelling != "" || clQuantities[name] != nil ||
		clRefusal(name) != "" || isOpenCLAtomicName(name) || clAnyType[name] != "" || slices.Contains(dialect.Keywords(ast.OpenCL), name) && !slices.Contains(dialect.Keywords(ast.CUDA), name)
}

// checkPastedNames expands each outermost use of a macro, if any macro has a ## in it.
func (c *state) checkPastedNames() {
	if !slices.ContainsFunc(c.Macros, func(table *macro.Table) bool {
		return slices.ContainsFunc(table.All, func(def *macro.Definition) bool { return def.Pastes })
	}) {
		return
	}
	idle := c.eachMacroUse(c.checkPasting)
	end := 0
	c.EachWord(func(_ token.Word, text string) bool { return c.Macros.Lookup(text) != nil }, func(i int) {
		if t := c.Tokens.At(i); i >= end && !t.InDirective && idle.Has(t.Start) {
			use := c.useAt(c.Macros, i)
			end = i + len(use.tokens)
			c.checkPasting(use)
		}
	})
}

func (c *state) checkPasting(use macroUse) {
	at, expansion := use.Span, use.expansion
	if use.err != nil {
		c.Fail(report.Limit, at, "%v", use.err)
	}
	kept := map[ast.Pos]bool{}
	for i, t := range expansion {
		if len(t.Origins) < 2 {
			continue
		}
		// Its type, or its lanes, would be unknown.
		if sema.NamedShape(t.Text).IsVector() || c.hasVectors && i > 0 && expansion[i-1].Kind == token.Dot && !c.isFieldName(t.Text) {
			c.hasVectors = true
			c.expandAround(at)
		}
		if c.changesInTarget(t.Text) {
			c.Fail(report.OpenCLOnly, at, "`%s` is made by ##, where it cannot be translated", t.Text)
			c.Advise(at, "write the name out, or give it a macro of its own")
			c.expandAround(at)
		}
		for _, origin := range t.Origins {
			if origin.File == c.Tokens {
				c.Claimed[origin.Span.Start], kept[origin.Span.Start] = true, true
			}
		}
	}
	for _, t := range expansion {
		if len(t.Origins) != 1 || t.Origins[0].File != c.Tokens || !kept[t.Origins[0].Span.Start] || !c.changesInTarget(t.Text) {
			continue
		}
		if shape := sema.NamedShape(t.Text); shape.Lanes == 1 && shape.Element != "half" {
			c.Need(clScalarsHeader, at)
		} else {
			c.Fail(report.OpenCLOnly, at, "`%s` is also an operand of ##, so it cannot be translated", t.Text)
			c.Advise(at, "pass the name and the type as two arguments")
			c.expandAround(at)
		}
	}
}

// checkPredefined defines in the file those -D macros whose values must be translated.
func (c *state) checkPredefined() {
	given := c.predefined()
	var text string
	var first ast.Node
	for _, def := range given {
		needsTranslating, isScalar := c.breaksHeaders(def.Name), false
		for _, t := range def.Body {
			word := def.File.Spelling(t)
			shape := sema.NamedShape(word)
			// A default in the file would be taken for the macro's only meaning.
			hasDefault := c.Macros.Lookup(def.Name)[0] != def
			if shape.Lanes == 1 && !shape.IsHalf() && !hasDefault {
				isScalar = isScalar || c.changesInTarget(word)
			} else {
				needsTranslating = needsTranslating || c.changesInTarget(word) || hasDefault && shape.IsVector()
			}
		}
		use := c.firstUse(def.Name, given)
		switch {
		case use == nil:
		case needsTranslating && !c.reworded.predefines:
			text, first = text+"#undef "+def.Name+"\n"+strings.TrimSpace(def.File.Text(def.Directive.Span))+"\n", cmp.Or(first, use)
		case isScalar:
			c.Need(clScalarsHeader, use)
		}
	}
	if text != "" {
		plan := &meaning.IncludePlan{Pass: c.Pass}
		plan.FindTop()
		c.reworded.predefines, c.rewordings = true, append(c.rewordings, c.EditOf(spans.Between(plan.Top, plan.Top), text))
		c.notePinned(first, "the -D macros that the target's compiler could not take are now defined in the file")
		c.Advise(first, "leave them off its command line, and translate again whenever they change")
	}
}

// breaksHeaders reports whether a macro has the name of a template's parameter in the headers that come before the file.
func (c *state) breaksHeaders(name string) bool {
	if name == "T" || len(name) > 1 && name == strings.ToUpper(name) {
		return name == "T"
	}
	var headers []string
	for _, n := range c.Needs {
		if !n.Toolkit && !slices.Contains(headers, n.Header) {
			headers = append(headers, n.Header)
		}
	}
	return slices.ContainsFunc(support.Closure(headers), func(header string) bool { return token.Lex(support.Text(header)).Find(name) != 0 })
}

// firstUse returns where the file names a -D macro, or another one that names it. It is nil if there is no such place.
func (c *state) firstUse(name string, given []*macro.Definition) (use ast.Node) {
	names := []string{name}
	for i := 0; i < len(names); i++ {
		for _, def := range given {
			if !slices.Contains(names, def.Name) && slices.ContainsFunc(def.Body, func(t token.Token) bool { return def.File.Spelling(t) == names[i] }) {
				names = append(names, def.Name)
			}
		}
	}
	c.EachWord(func(_ token.Word, text string) bool { return slices.Contains(names, text) }, func(i int) {
		if use == nil && c.Reports(c.Tokens.At(i)) {
			use = c.Tokens.At(i).Span
		}
	})
	return use
}

func (c *state) holdsOpenCL(header *unit.Header) bool {
	isFunction := func(f *sema.Function) bool { return f.Declared == 0 }
	return slices.ContainsFunc(header.Outline(ast.OpenCL).Functions, isFunction) || slices.ContainsFunc(header.Tokens.Words, func(word string) bool {
		return word != "char" && word != "long" && c.changesInTarget(word)
	})
}

func (c *state) checkSkipped(node ast.Stmt) {
	switch node.(type) {
	case *ast.Opaque:
		c.Warn(report.Unparsed, node, "this text could not be parsed, so only the names in it are translated")
		if c.hasDirective(node.Range()) && !c.InDirective(node.Range().Start) {
			c.settleFor(node)
		} else {
			c.expandAround(node)
		}
	case *ast.Tokens:
		tokens := c.Tokens.Within(node.Range())
		if c.hidesLocalParameter(tokens) {
			c.Fail(report.OpenCLOnly, node, "this macro holds a kernel's `__local` parameter, and not the whole kernel")
			c.Advise(node, "move the kernel's body into the macro, or its head out of it")
			c.expandAround(node)
		} else if len(tokens) > 1 && slices.ContainsFunc(tokens, func(t token.Token) bool {
			word := c.Tokens.Spelling(t)
			space := dialect.Space(word, ast.OpenCL)
			return t.Kind == token.ShiftLeft || t.Kind == token.ShiftRight || sema.NamedShape(word).IsVector() ||
				space == ast.SpaceShared || space == ast.SpaceConstant
		}) {
			c.Warn(report.Unparsed, node, "this macro text is not whole code, so only the names in it are translated")
			c.expandAround(node)
		}
	}
}

func (c *state) hidesLocalParameter(tokens []token.Token) bool {
	inHead := false
	return slices.ContainsFunc(tokens, func(t token.Token) bool {
		word := c.Tokens.Spelling(t)
		inHead = inHead && t.Kind != token.LBrace || dialect.Execution(word, ast.OpenCL) == ast.Kernel
		return inHead && dialect.Space(word, ast.OpenCL) == ast.SpaceShared
	})
}
