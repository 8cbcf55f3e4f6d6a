package fromopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLNames = rule{
	Name: "from-opencl-names",
	Doc: "Translates OpenCL's types, constants and remaining built-ins by name, and reports those with no translation. " +
		"A name of yours that is taken in C++, CUDA or HIP gets an underscore after it.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Finish: func(c *state) {
		c.qualifyNested()
		actions := make([]func(i int), len(c.Tokens.Words))
		c.EachWord(func(word token.Word, text string) bool {
			actions[word] = c.actionFor(text)
			return actions[word] != nil
		}, func(i int) {
			if t := c.Tokens.At(i); !c.Claimed[t.Start] && !c.inPragma(t) && !c.isPasted(i) {
				actions[t.Word](i)
			}
		})
	},
}

// qualifyNested follows the tags and enumerators that are defined in a struct. C has them outside it, and C++ does not.
func (c *state) qualifyNested() {
	for _, info := range append([]*sema.Info{c.Info}, c.Info.Includes...) {
		for _, s := range info.Members {
			if s.IsGlobal() || s.Kind != sema.Tag && s.Kind != sema.Enumerator {
				continue
			}
			c.EachUse(s.Name, func(i int) {
				switch t := c.Tokens.At(i); {
				case c.Info.Lookup(s.Name, t.Start) != nil, c.Kind(i-1) == token.Dot, c.Kind(i-1) == token.Arrow:
				case strings.Contains(s.Scope.Prefix(), "@"):
					c.Fail(report.NotCXX, t, "in C++ `%s` belongs to the struct that it is defined in, which has no name", s.Name)
					c.Advise(t, "define it before that struct")
				default:
					c.Rename(t, s.QualifiedName())
				}
			})
		}
	}
}

// isPasted reports whether token i is only a part of a name. Where the whole must be translated, its macro is expanded.
func (c *state) isPasted(i int) bool {
	s := c.Info.Lookup(c.Spelling(i), c.Tokens.At(i).Start)
	return (c.Kind(i-1) == token.Paste || c.Kind(i+1) == token.Paste) && (s == nil || s.Kind != sema.MacroParameter)
}

func (c *state) inPragma(t token.Token) bool {
	if !t.InDirective {
		return false
	}
	d, _ := c.Tokens.DirectiveAt(t.Start)
	return d.Name == "pragma"
}

// unusedName returns a name that the file and its includes do not have.
func (c *state) unusedName(name string) string {
	for slices.ContainsFunc(c.Files(), func(file *token.File) bool { return file.Find(name) != 0 }) {
		name += "_"
	}
	return name
}

func (c *state) freeName(taken string) string { return c.unusedName(taken + "_") }

// isTaken reports whether the user's name must change.
func (c *state) isTaken(name string) bool {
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
	return clash != "" && slices.ContainsFunc(c.Info.Global(name), func(s *sema.Symbol) bool { return clash == "global" || s.Kind != sema.Func })
}

func (c *state) isLabel(name string) (found bool) {
	c.EachUse(name, func(i int) { found = found || c.Spelling(i-1) == "goto" })
	return found
}

// actionFor returns what to do at each use of a name, or nil.
func (c *state) actionFor(name string) func(i int) {
	if c.isTaken(name) {
		free := c.freeName(name)
		return func(i int) { c.Rename(c.Tokens.At(i), free) }
	}
	action := c.builtinAction(name)
	if action == nil {
		return nil
	}
	if c.Macros.Lookup(name) != nil {
		return c.redefinedAction(name, action)
	}
	return func(i int) {
		member := c.Kind(i-1) == token.Dot || c.Kind(i-1) == token.Arrow
		if s := c.Info.Lookup(name, c.Tokens.At(i).Start); s == nil && !member && !c.namesFreeVariable(i) {
			action(i)
		}
	}
}

// namesFreeVariable reports whether a macro's body names a variable of the places where it is used.
func (c *state) namesFreeVariable(i int) bool {
	return c.Tokens.At(i).InDirective && c.Kind(i+1) != token.LParen && c.Info.Locals(c.Spelling(i)) != nil
}

// redefinedAction is for a built-in name that is also the user's macro. Inside that macro it is still the built-in.
func (c *state) redefinedAction(name string, action func(int)) func(int) {
	return func(i int) {
		t := c.Tokens.At(i)
		if d, _ := c.Tokens.DirectiveAt(t.Start); d.Name == "define" && c.Spelling(d.First+2) == name && i > d.First+2 {
			action(i)
		} else if constant := clConstants[name]; constant.spelling == "" {
			// The macro may be a fallback under #ifndef.
			c.NeedToolkit(constant.header, t)
		}
	}
}

func (c *state) builtinAction(name string) func(i int) {
	if dialect.Execution(name, ast.OpenCL) == ast.Kernel {
		return func(i int) { c.Rename(c.Tokens.At(i), pass.Execution(ast.Kernel)) }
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
				c.Rename(c.Tokens.At(i), constant.spelling)
			}
		}
	}
	if function, ok := clFunctionNamed(name); ok {
		return func(i int) { c.renameFunction(i, function) }
	}
	if reason := clRefusal(name); reason != "" {
		return func(i int) {
			c.Fail(report.OpenCLOnly, c.Tokens.At(i), "`%s` has no translation to %s%s", name, c.To, reason)
		}
	}
	return nil
}

// needHeader asks for a support header or one of C's.
func (c *state) needHeader(header string, at ast.Node) {
	if strings.HasPrefix(header, "opencl_") {
		c.Need(header, at)
	} else {
		c.NeedToolkit(header, at)
	}
}

var clSizeWords = strings.Fields("signed unsigned long int const volatile")

func (c *state) renameType(i int, shape sema.Shape) {
	// The words beside it may say already what its translation would add.
	var beside []string
	for _, step := range []int{-1, 1} {
		for j := i + step; slices.Contains(clSizeWords, c.Spelling(j)) && c.Tokens.At(j).InDirective == c.Tokens.At(i).InDirective; j += step {
			beside = append(beside, c.Spelling(j))
		}
	}
	switch name := shape.String(); {
	case name == "char" && (slices.Contains(beside, "signed") || slices.Contains(beside, "unsigned")):
	case name == "long" && (slices.Contains(beside, "long") || c.Spelling(i+1) == "double"):
	default:
		c.Rename(c.Tokens.At(i), c.spellShape(shape, c.Tokens.At(i)))
	}
}

// renameFunction gives a built-in the support header's name, unless it is no use of one.
func (c *state) renameFunction(i int, function clFunction) {
	t, name := c.Tokens.At(i), c.Spelling(i)
	called := c.Kind(i+1) == token.LParen
	d, _ := c.Tokens.DirectiveAt(t.Start)
	// A macro may be another name for it, or take it as an argument.
	passed := (t.InDirective && i+1 == d.Limit || c.Kind(i+1) == token.Comma || c.Kind(i+1) == token.RParen) && !c.Info.Declares(name)
	if (!t.InDirective || d.Name == "define") && (called || passed && (!function.inC || c.hasVectors || c.hasHalves)) {
		c.Rename(t, c.genericName(name, function, t.Span))
	}
}
