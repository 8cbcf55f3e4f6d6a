package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

var fromCLNames = rule{
	Name: "from-opencl-names",
	Doc: "Translates OpenCL's types, constants and remaining built-ins by name, and reports those with no translation. " +
		"A name of yours that is taken in C++, CUDA or HIP gets an underscore after it.",
	Targets: bothWays,
	Sources: openCL,
	Finish: onOpenCL(func(c *fromCL) {
		c.qualifyNested()
		actions := make([]func(i int), len(c.Tokens.Words))
		c.eachWord(func(word token.Word, text string) bool {
			actions[word] = c.actionFor(text)
			return actions[word] != nil
		}, func(i int) {
			if t := c.Tokens.At(i); !c.claimed[t.Start] && !c.inPragma(t) && !c.isPasted(i) {
				actions[t.Word](i)
			}
		})
	}),
}

// qualifyNested follows the tags and enumerators that are defined in a struct. C has them outside it, and C++ does not.
func (c *fromCL) qualifyNested() {
	for _, info := range append([]*sema.Info{c.Info}, c.Info.Includes...) {
		for _, s := range info.Members {
			if s.Owner == "" || s.Kind != sema.Tag && s.Kind != sema.Enumerator {
				continue
			}
			c.eachUse(s.Name, func(i int) {
				switch t := c.Tokens.At(i); {
				case c.Info.Lookup(s.Name, t.Start) != nil, c.kind(i-1) == token.Dot, c.kind(i-1) == token.Arrow:
				case strings.Contains(s.Owner, "@"):
					c.fail(report.NotCXX, t, "in C++ `%s` belongs to the struct that it is defined in, which has no name", s.Name)
					c.advise(t, "define it before that struct")
				default:
					c.rename(t, s.Owner+s.Name)
				}
			})
		}
	}
}

// isPasted reports whether token i is only a part of a name. Where the whole must be translated, its macro is expanded.
func (c *fromCL) isPasted(i int) bool {
	s := c.Info.Lookup(c.spelling(i), c.Tokens.At(i).Start)
	return (c.kind(i-1) == token.Paste || c.kind(i+1) == token.Paste) && (s == nil || s.Kind != sema.MacroParameter)
}

func (c *fromCL) inPragma(t token.Token) bool {
	if !t.InDirective {
		return false
	}
	d, _ := c.Tokens.DirectiveAt(t.Start)
	return d.Name == "pragma"
}

// unusedName returns a name that the file and its includes do not have.
func (c *fromCL) unusedName(name string) string {
	for slices.ContainsFunc(c.files(), func(file *token.File) bool { return file.Find(name) != 0 }) {
		name += "_"
	}
	return name
}

func (c *fromCL) freeName(taken string) string { return c.unusedName(taken + "_") }

// isTaken reports whether the user's name must change.
func (c *fromCL) isTaken(name string) bool {
	clash := clTaken[name]
	if _, ok := dialect.VectorType(strings.TrimPrefix(name, "make_"), ast.CUDA); ok && sema.NamedShape(name).Lanes == 0 {
		clash = "global"
	}
	if stem, ok := strings.CutSuffix(name, "f"); ok && name != "modf" && name != "erf" && clFunctions()[stem].header == clMathHeader {
		clash = "global"
	}
	if clash == "any" {
		return c.Info.Declares(name) || c.Macros.Lookup(name) != nil || c.isLabel(name)
	}
	return clash != "" && slices.ContainsFunc(c.Info.Qualified("", name), func(s *sema.Symbol) bool { return clash == "global" || s.Kind != sema.Func })
}

func (c *fromCL) isLabel(name string) (found bool) {
	c.eachUse(name, func(i int) { found = found || c.spelling(i-1) == "goto" })
	return found
}

// actionFor returns what to do at each use of a name, or nil.
func (c *fromCL) actionFor(name string) func(i int) {
	if c.isTaken(name) {
		free := c.freeName(name)
		return func(i int) { c.rename(c.Tokens.At(i), free) }
	}
	action := c.builtinAction(name)
	if action == nil {
		return nil
	}
	if c.Macros.Lookup(name) != nil {
		return c.redefinedAction(name, action)
	}
	return func(i int) {
		member := c.kind(i-1) == token.Dot || c.kind(i-1) == token.Arrow
		if s := c.Info.Lookup(name, c.Tokens.At(i).Start); s == nil && !member && !c.namesFreeVariable(i) {
			action(i)
		}
	}
}

// namesFreeVariable reports whether a macro's body names a variable of the places where it is used.
func (c *fromCL) namesFreeVariable(i int) bool {
	return c.Tokens.At(i).InDirective && c.kind(i+1) != token.LParen && c.Info.Locals(c.spelling(i)) != nil
}

// redefinedAction is for a built-in name that is also the user's macro. Inside that macro it is still the built-in.
func (c *fromCL) redefinedAction(name string, action func(int)) func(int) {
	return func(i int) {
		t := c.Tokens.At(i)
		if d, _ := c.Tokens.DirectiveAt(t.Start); d.Name == "define" && c.spelling(d.First+2) == name && i > d.First+2 {
			action(i)
		} else if constant := clConstants[name]; constant.spelling == "" {
			// The macro may be a fallback under #ifndef.
			c.needToolkit(constant.header, t)
		}
	}
}

func (c *fromCL) builtinAction(name string) func(i int) {
	if dialect.Execution(name, ast.OpenCL) == ast.Kernel {
		return func(i int) { c.rename(c.Tokens.At(i), "__global__") }
	}
	if space := dialect.Space(name, ast.OpenCL); space != ast.SpaceNone && !strings.HasSuffix(name, "__") {
		return func(i int) { c.leftoverSpace(i, space) }
	}
	if slices.Contains(clDropped, name) {
		return func(i int) { c.drop(c.Tokens.At(i)) }
	}
	if shape := sema.NamedShape(name); shape.Lanes > 0 && (shape.Element == "half" || c.typeSpelling(shape) != name) {
		return func(i int) { c.renameType(i, shape) }
	}
	if constant, ok := clConstants[name]; ok {
		return func(i int) {
			if c.needHeader(constant.header, c.Tokens.At(i)); constant.spelling != "" {
				c.rename(c.Tokens.At(i), constant.spelling)
			}
		}
	}
	if function, ok := clFunctionNamed(name); ok {
		return func(i int) { c.renameFunction(i, function) }
	}
	if reason := clRefusal(name); reason != "" {
		return func(i int) {
			c.fail(report.OpenCLOnly, c.Tokens.At(i), "`%s` has no translation to %s%s", name, c.To, reason)
		}
	}
	return nil
}

// needHeader asks for a support header or one of C's.
func (c *fromCL) needHeader(header string, at ast.Node) {
	if strings.HasPrefix(header, "opencl_") {
		c.need(header, at)
	} else {
		c.needToolkit(header, at)
	}
}

var clSizeWords = strings.Fields("signed unsigned long int const volatile")

func (c *fromCL) renameType(i int, shape sema.Shape) {
	// The words beside it may say already what its translation would add.
	var beside []string
	for _, step := range []int{-1, 1} {
		for j := i + step; slices.Contains(clSizeWords, c.spelling(j)) && c.Tokens.At(j).InDirective == c.Tokens.At(i).InDirective; j += step {
			beside = append(beside, c.spelling(j))
		}
	}
	switch name := shape.String(); {
	case name == "char" && (slices.Contains(beside, "signed") || slices.Contains(beside, "unsigned")):
	case name == "long" && (slices.Contains(beside, "long") || c.spelling(i+1) == "double"):
	default:
		c.rename(c.Tokens.At(i), c.spellShape(shape, c.Tokens.At(i)))
	}
}

// renameFunction gives a built-in the support header's name, unless it is no use of one.
func (c *fromCL) renameFunction(i int, function clFunction) {
	t, name := c.Tokens.At(i), c.spelling(i)
	called := c.kind(i+1) == token.LParen
	d, _ := c.Tokens.DirectiveAt(t.Start)
	// A macro may be another name for it, or take it as an argument.
	passed := (t.InDirective && i+1 == d.Limit || c.kind(i+1) == token.Comma || c.kind(i+1) == token.RParen) && !c.Info.Declares(name)
	if (!t.InDirective || d.Name == "define") && (called || passed && (!function.inC || c.hasVectors || c.hasHalves)) {
		c.rename(t, c.genericName(name, function, t.Span))
	}
}
