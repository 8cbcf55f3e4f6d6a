package rules

import (
	"path/filepath"
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/dialect"
	"github.com/kernport/kernport/internal/macro"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/sema"
	"github.com/kernport/kernport/internal/token"
	"github.com/kernport/kernport/internal/unit"
)

var fromCLMacros = rule{
	Name: "from-opencl-macros",
	Doc: "Points out OpenCL C that no edit can reach: names made by ##, -D macros, headers that are not inputs, " +
		"and text that the parser skipped. The operands of ## keep their spelling.",
	Targets: bothWays,
	Sources: openCL,
	Start: onOpenCL(func(c *fromCL) {
		c.checkPastedNames()
		c.checkPredefined()
		for _, d := range c.Tokens.Directives {
			if header := c.Included[d.Start]; header != nil && !header.IsInput && c.holdsOpenCL(header) {
				c.warn(report.UntranslatedHeader, d.Span, "`%s` holds OpenCL C, and is not translated with this file", filepath.Base(header.Path))
			}
		}
		c.eachNode((*fromCL).checkSkipped)
	}),
}

// changesInTarget reports whether a name of OpenCL C means nothing, or something else, in CUDA and HIP.
func (c *fromCL) changesInTarget(name string) bool {
	if c.Macros.Lookup(name) != nil || c.Info.Declares(name) {
		return false
	}
	if shape := sema.NamedShape(name); shape.Lanes > 0 {
		return shape.Element == "half" || c.typeSpelling(shape) != name
	}
	function, isFunction := clFunctionNamed(name)
	return isFunction && (!function.inC || c.hasVectors) || clConstants[name].spelling != "" || clQuantities[name] != nil ||
		clRefusal(name) != "" || slices.Contains(dialect.Keywords(ast.OpenCL), name) && !slices.Contains(dialect.Keywords(ast.CUDA), name)
}

// checkPastedNames expands each outermost use of a macro, if any macro has a ## in it.
func (c *fromCL) checkPastedNames() {
	if !slices.ContainsFunc(c.Macros, func(table *macro.Table) bool {
		return slices.ContainsFunc(table.All, func(def *macro.Definition) bool { return def.Pastes })
	}) {
		return
	}
	end := 0
	c.eachWord(func(_ token.Word, text string) bool { return c.Macros.Lookup(text) != nil }, func(i int) {
		if t := c.Tokens.At(i); i >= end && !t.InDirective {
			end = useEnd(c.Tokens, i, c.Macros.At(c.spelling(i), t.Start))
			c.checkPasting(c.Tokens.Tokens[i:end])
		}
	})
}

func (c *fromCL) checkPasting(use []token.Token) {
	at := between(use[0].Start, use[len(use)-1].End)
	expansion, err := c.Macros.Expand(c.Tokens, use)
	if err != nil {
		c.fail(report.Limit, at, "%v", err)
	}
	kept := map[ast.Pos]bool{}
	for _, t := range expansion {
		if len(t.Origins) < 2 {
			continue
		}
		c.hasVectors = c.hasVectors || sema.NamedShape(t.Text).IsVector()
		if c.changesInTarget(t.Text) {
			c.fail(report.OpenCLOnly, at, "`%s` is made by ##, where it cannot be translated", t.Text)
			c.advise(at, "write the name out, or give it a macro of its own")
		}
		for _, origin := range t.Origins {
			if origin.File == c.Tokens {
				c.claimed[origin.Span.Start], kept[origin.Span.Start] = true, true
			}
		}
	}
	for _, t := range expansion {
		if len(t.Origins) != 1 || t.Origins[0].File != c.Tokens || !kept[t.Origins[0].Span.Start] || !c.changesInTarget(t.Text) {
			continue
		}
		if shape := sema.NamedShape(t.Text); shape.Lanes == 1 && shape.Element != "half" {
			c.need(clScalarsHeader, at)
		} else {
			c.fail(report.OpenCLOnly, at, "`%s` is also an operand of ##, so it cannot be translated", t.Text)
			c.advise(at, "pass the name and the type as two arguments")
		}
	}
}

// checkPredefined looks at the -D macros, which the target's compiler will be given as they are.
func (c *fromCL) checkPredefined() {
	if len(c.Macros) == len(c.files()) {
		return
	}
	for _, def := range c.Macros[len(c.Macros)-1].All {
		for _, t := range def.Body {
			if word := def.File.Spelling(t); t.Kind == token.Ident && c.changesInTarget(word) {
				c.reportPredefined(def, word)
			}
		}
	}
}

func (c *fromCL) reportPredefined(def *macro.Definition, word string) {
	c.eachUse(def.Name, func(i int) {
		at := c.Tokens.At(i)
		if shape := sema.NamedShape(word); shape.Lanes == 1 && shape.Element != "half" {
			c.need(clScalarsHeader, at)
			return
		}
		c.fail(report.OpenCLOnly, at, "-D gives `%s` the value `%s`, which cannot be translated there", def.Name, word)
		c.advise(at, "define the macro in the file")
	})
}

func (c *fromCL) holdsOpenCL(header *unit.Header) bool {
	isFunction := func(f *sema.Function) bool { return f.Declared == 0 }
	return slices.ContainsFunc(header.Outline(ast.OpenCL).Functions, isFunction) || slices.ContainsFunc(header.Tokens.Words, func(word string) bool {
		return word != "char" && word != "long" && c.changesInTarget(word)
	})
}

func (c *fromCL) checkSkipped(node ast.Node) {
	switch node.(type) {
	case *ast.Opaque:
		c.warn(report.Unparsed, node, "this text could not be parsed, so only the names in it are translated")
	case *ast.Tokens:
		tokens := c.Tokens.Within(node.Range())
		if c.hidesLocalParameter(tokens) {
			c.fail(report.OpenCLOnly, node, "this macro holds a kernel's `__local` parameter, and not the whole kernel")
			c.advise(node, "move the kernel's body into the macro, or its head out of it")
		} else if len(tokens) > 1 && slices.ContainsFunc(tokens, func(t token.Token) bool {
			word := c.Tokens.Spelling(t)
			space := dialect.Space(word, ast.OpenCL)
			return t.Kind == token.ShiftLeft || t.Kind == token.ShiftRight || sema.NamedShape(word).IsVector() ||
				space == ast.SpaceShared || space == ast.SpaceConstant
		}) {
			c.warn(report.Unparsed, node, "this macro text is not whole code, so only the names in it are translated")
		}
	}
}

func (c *fromCL) hidesLocalParameter(tokens []token.Token) bool {
	inHead := false
	return slices.ContainsFunc(tokens, func(t token.Token) bool {
		word := c.Tokens.Spelling(t)
		inHead = inHead && t.Kind != token.LBrace || dialect.Execution(word, ast.OpenCL) == ast.Kernel
		return inHead && dialect.Space(word, ast.OpenCL) == ast.SpaceShared
	})
}
