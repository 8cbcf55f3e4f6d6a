package fromopencl

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLSpaces = rule{
	Name: "from-opencl-spaces",
	Doc: "Moves address spaces from types to variables: a pointer into __local memory is a plain pointer, and one into " +
		"__constant memory points to const. Reports writes to constant memory, and conflicting spaces.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Nodes: hooks{
		pass.On(func(c *state, node ast.Node) {
			switch n := node.(type) {
			case *ast.Declaration:
				c.placeVariables(n)
				c.unqualify(n.Specs)
				for _, d := range n.Declarators {
					c.checkOneSpace(n.Specs, d.Derived)
				}
			case *ast.Function:
				c.unqualify(n.Specs)
			case *ast.Param:
				c.unqualify(n.Specs)
				c.checkOneSpace(n.Specs, n.Declarator.Derived)
			case *ast.Type:
				c.unqualify(n.Specs)
				c.checkOneSpace(n.Specs, n.Derived)
			case *ast.Pointer:
				c.unqualify(n.Specs)
			case *ast.Array:
				// C++ has no qualifiers inside an array parameter's brackets.
				for _, spec := range n.Specs {
					c.drop(spec)
				}
			case *ast.Cast:
				to := c.declaredTarget(n.Type.Specs, n.Type.Derived)
				to.isCast = true
				c.checkSameSpace(to, n.X)
			}
			c.eachConversion(node, c.checkSameSpace)
			c.checkWritable(node)
		}),
	},
}

// unqualify takes the spaces out of a type.
func (c *state) unqualify(specs []ast.Spec) {
	for _, spec := range specs {
		switch s := spec.(type) {
		case *ast.SpaceSpec:
			if s.Space == ast.SpaceConstant && !c.constIn(specs) {
				c.Rename(s, "const")
			} else if s.Space != ast.SpaceNumbered {
				c.drop(s)
			}
		case *ast.Keyword:
			// C allows const twice, and a macro for __constant gives one.
			if s.Text == "const" && c.macroGives(specs, ast.SpaceConstant) {
				c.drop(s)
			}
		}
	}
}

func (c *state) constIn(specs []ast.Spec) bool {
	found := sema.HasKeyword(specs, "const")
	c.Info.MacroWords(specs, func(word string) { found = found || word == "const" })
	return found
}

func (c *state) macroGives(specs []ast.Spec, space ast.Space) (found bool) {
	c.Info.MacroWords(specs, func(word string) { found = found || dialect.Space(word, ast.OpenCL) == space })
	return found
}

func (c *state) keyword(space ast.Space) string { return pass.Spelled(c.To, pass.Space(space)) }

// placement returns the words that put one variable of a declaration where OpenCL has it.
func (c *state) placement(d *ast.Declaration, v *ast.Declarator) string {
	to := c.declaredTarget(d.Specs, v.Derived)
	_, atTop := c.Parent(0).(*ast.File)
	_, inMacro := c.Parent(0).(*ast.Directive)
	static := "static "
	if sema.HasKeyword(d.Specs, "static") || sema.HasKeyword(d.Specs, "extern") {
		static = ""
	}
	switch level := to.levels[0]; {
	case v.Signature() != nil:
	case level.Maybe != ast.SpaceNone:
		c.Fail(report.OpenCLOnly, v, "a macro gives `%s` different address spaces in different #if branches", sema.LastName(v.Name))
		c.Advise(v, "put the declaration itself under the #if")
		c.settleFor(v)
	case level.Space == ast.SpaceShared:
		return c.keyword(ast.SpaceShared)
	case level.Space == ast.SpaceConstant && inMacro:
		// This form is right inside a function and outside.
		return static + c.keyword(ast.SpaceConstant)
	case level.Space == ast.SpaceConstant && atTop:
		return c.keyword(ast.SpaceConstant)
	case level.Space == ast.SpaceConstant:
		return strings.TrimSpace(static)
	case atTop, inMacro && level.Space == ast.SpaceGlobal:
		return c.keyword(ast.SpaceGlobal)
	}
	return ""
}

func (c *state) placeVariables(d *ast.Declaration) {
	if len(d.Declarators) == 0 || d.Declarators[0].Name == nil || len(d.Specs) == 0 || sema.HasKeyword(d.Specs, "typedef") {
		return
	}
	words := c.placement(d, d.Declarators[0])
	c.placeFirst(d, words)
	for i, v := range d.Declarators[1:] {
		if next := c.placement(d, v); next != words {
			words = next
			c.splitDeclaration(d, c.tokenAfter(d.Declarators[i]), words)
		}
	}
}

func (c *state) placeFirst(d *ast.Declaration, words string) {
	if words == "" {
		return
	}
	first := c.declaredTarget(d.Specs, d.Declarators[0].Derived)
	// Only a const scalar can stand in a constant expression, such as an array's length.
	staysConst := first.levels[0].Space == ast.SpaceConstant && (words != c.keyword(ast.SpaceConstant) || !first.IsArray() || len(d.Declarators) > 1)
	for _, spec := range d.Specs {
		if s, ok := spec.(*ast.SpaceSpec); ok && len(first.levels) == 1 && s.Space != ast.SpaceNumbered {
			if staysConst && !c.constIn(d.Specs) {
				words += " const"
			}
			c.Rename(s, words)
			return
		}
	}
	// An insertion would show again wherever the first specifier is copied.
	c.Wrap(spans.Between(d.Start, d.Declarators[0].End), words+" ", "")
}

// splitDeclaration ends a declaration at a comma, and starts another with the same type.
func (c *state) splitDeclaration(d *ast.Declaration, comma ast.Span, words string) {
	pieces := []any{strings.TrimRight("; "+words, " ")}
	for _, spec := range d.Specs {
		switch s := spec.(type) {
		case *ast.SpaceSpec:
			if s.Space == ast.SpaceConstant && !c.constIn(d.Specs) {
				pieces = append(pieces, " const")
			}
		case *ast.Record:
			if s.Body != nil {
				c.Fail(report.NotCXX, comma, "these variables live in different memories, and their type is defined with them")
				c.Advise(comma, "define the type in a declaration of its own")
			}
			pieces = append(pieces, " ", s)
		default:
			pieces = append(pieces, " ", s)
		}
	}
	if c.Tokens.Source[comma.End] > ' ' {
		pieces = append(pieces, " ")
	}
	c.Replace(comma, pieces...)
}

// leftoverSpace translates a space's keyword in text that the parser skipped.
func (c *state) leftoverSpace(i int, space ast.Space) {
	next := i + 1
	for c.Kind(next) == token.Ident {
		next++
	}
	switch at := c.Tokens.At(i); {
	case space == ast.SpaceConstant && c.Spelling(i-1) != "const" && c.Spelling(i+1) != "const":
		c.Rename(at, "const")
	case space == ast.SpaceShared && c.Kind(next) != token.Star && next > i+2:
		c.Rename(at, pass.Space(space))
	default:
		c.drop(at)
	}
}

// clSpaceName names a space in a message, where private memory does not go without saying.
func clSpaceName(space ast.Space) string {
	if space == ast.SpacePrivate {
		return "__private"
	}
	return pass.Spelled(ast.OpenCL, pass.Space(space))
}

// origin says where a level gets its space.
func (c *state) origin(level sema.Level) string {
	for _, header := range c.Headers {
		if header.Outline(ast.OpenCL) == level.In {
			return fmt.Sprintf("%s:%d", filepath.Base(header.Path), report.NewLog("", header.Tokens.Source).Line(level.At.Start))
		}
	}
	return fmt.Sprintf("line %d", c.Log.Line(level.At.Start))
}

func (c *state) checkOneSpace(specs []ast.Spec, derived []ast.Derivation) {
	for _, level := range c.facts.DeclaredLevels(specs, derived) {
		if level.Clash != ast.SpaceNone && len(specs) > 0 && level.ClashAt.Start >= specs[0].Range().Start && int(level.ClashAt.End) <= len(c.Tokens.Source) {
			c.Fail(report.InvalidOpenCL, level.ClashAt, "this makes a type `%s` that is `%s` already (%s)",
				clSpaceName(level.Clash), clSpaceName(level.Space), c.origin(level))
		}
	}
}

func (c *state) checkSameSpace(to clTarget, value ast.Expr) {
	if choice, ok := sema.Bare(value).(*ast.Conditional); ok {
		c.checkSameSpace(to, choice.Then)
		c.checkSameSpace(to, choice.Else)
		return
	}
	if len(to.levels) < 2 || !c.facts.TypeOf(value).IsDerived() {
		return
	}
	wanted, given := to.levels[1], c.facts.Pointee(value).At(0)
	switch {
	case isNamedSpace(wanted) && isNamedSpace(given) && wanted.Space != given.Space:
		c.Fail(report.InvalidOpenCL, value, "this points into `%s` memory (%s), and is given to a pointer into `%s` memory (%s)",
			clSpaceName(given.Space), c.origin(given), clSpaceName(wanted.Space), c.origin(wanted))
	case given.Space == ast.SpaceConstant && !isNamedSpace(wanted) && !wanted.Unsure:
		c.Fail(report.InvalidOpenCL, value, "this points into `__constant` memory (%s), which a pointer with no address space cannot", c.origin(given))
	case to.isCast || wanted.Unsure || given.Unsure || c.InDirective(value.Range().Start):
	case isNamedSpace(wanted) && wanted.Space != ast.SpacePrivate && !isNamedSpace(given) && c.isPlainPointer(value):
		c.Fail(report.InvalidOpenCL, value, "this pointer has no address space, and is given to a pointer into `%s` memory (%s)", clSpaceName(wanted.Space), c.origin(wanted))
	case c.CLStd == dialect.CL12 && wanted.Space == ast.SpaceNone && isNamedSpace(given) && given.Space != ast.SpacePrivate && to.specs != nil:
		c.Fail(report.InvalidOpenCL, value, "this points into `%s` memory (%s), which a pointer with no address space cannot in OpenCL C 1.2", clSpaceName(given.Space), c.origin(given))
	}
}

// isPlainPointer reports whether a value is a local pointer whose declaration is written out.
func (c *state) isPlainPointer(value ast.Expr) bool {
	named := c.Info.Resolve(value)
	return len(named) == 1 && named[0].Local && named[0].Info == c.Info && named[0].Declarator != nil &&
		!c.facts.TypeOf(value).IsArray() && !c.hasMacro(named[0].Node)
}

func (c *state) checkWritable(node ast.Node) {
	var level sema.Level
	target := sema.StoredTo(node)
	if target != nil {
		level = c.facts.LevelsOf(target).At(0)
	} else if call, ok := node.(*ast.Call); ok && len(call.Args) > 0 {
		name := sema.LastName(call.Fun)
		if strings.HasPrefix(name, "vstore") && c.IsBuiltin(name, call) {
			target = call.Args[len(call.Args)-1]
		} else if slices.ContainsFunc([]string{"atomic_", "atom_"}, func(stem string) bool { return strings.HasPrefix(name, stem) }) && c.IsBuiltin(name, call) {
			target = call.Args[0]
		}
		level = c.facts.Pointee(target).At(0)
	}
	if level.Space == ast.SpaceConstant {
		c.Fail(report.InvalidOpenCL, target, "this writes to `__constant` memory (%s)", c.origin(level))
	}
}
