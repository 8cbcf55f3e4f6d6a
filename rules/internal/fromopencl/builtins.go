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

var fromCLBuiltins = rule{
	Name: "from-opencl-builtins",
	Doc: "Translates calls of OpenCL's built-in functions. On scalars they get the target's own spelling where that " +
		"means the same; the rest go to the support headers.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Nodes: hooks{
		pass.On(func(c *state, n *ast.Call) {
			if id := c.builtinCallee(n); id != nil {
				c.translateBuiltin(n, id)
			}
		}),
		pass.On(func(c *state, n *ast.Literal) {
			if n.Kind == ast.Number {
				c.Respell(n.Span, c.translatedNumber)
			}
		}),
		pass.On(func(c *state, n *ast.InitList) {
			for i := range n.Elems {
				for _, gap := range c.Tokens.Gaps.Before(n, i) {
					c.RespellGap(gap, c.translatedNumber)
				}
			}
		}),
	},
}

func (c *state) translatedNumber(number ast.Span) string {
	text := c.Tokens.Text(number)
	if digits := strings.TrimRight(text, "hH"); digits != text {
		return c.spellShape(sema.NamedShape("half"), number) + "(" + digits + "f)"
	}
	if suffix := strings.IndexAny(text, "lL"); suffix >= 0 && suffix == strings.LastIndexAny(text, "lL") && !token.IsFloating(text) {
		return text[:suffix+1] + text[suffix:]
	}
	return text
}

func (c *state) translateBuiltin(call *ast.Call, id *ast.Ident) {
	switch {
	case id.Name == "async_work_group_strided_copy" && len(call.Args) > 1:
		c.translateStridedCopy(call, id)
	case id.Name == "get_work_dim" && !c.HostLayer:
		c.Fail(report.OpenCLOnly, id, "%s does not record a launch's number of dimensions", c.To)
		c.Advise(id, "translate the kernel with its host program, or pass the number as a parameter")
	}
	if form := clAnyType[id.Name]; form != "" && strings.Count(form, "$") == len(call.Args) {
		// A double would be rounded twice.
		if !strings.HasPrefix(id.Name, "vstore") || c.certainShape(call.Args[0]).Element == "float" {
			if strings.Contains(form, "half") {
				c.NeedToolkit(clHalfHeaders[c.To], call)
			}
			c.writeForm(call, form)
			return
		}
	}
	function, ok := clFunctionNamed(id.Name)
	if !ok {
		return
	}
	t := c.facts.Gentype(call.Args)
	shape := sema.ShapeOf(t)
	if conversion, ok := sema.NamedConversion(id.Name); ok && !c.checkConversion(call, conversion, t) {
		return
	} else if ok && isCastOnly(conversion) && !c.mayBeHalf(t) {
		c.writeForm(call, "("+c.spellShape(conversion.To, id)+")$1")
		return
	}
	form := function.forms[shape.String()]
	switch {
	case slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return c.mayBeVector(c.facts.TypeOf(arg)) || c.mayBeHalf(c.facts.TypeOf(arg)) }):
	case function.inC:
		c.keepOverloaded(call, id, t)
	case (id.Name == "min" || id.Name == "max") && !t.Known():
		c.Claimed[id.Start] = true
	case form == "" || t.Varies || shape.IsInteger() && !c.allOfShape(call.Args, shape):
	case !strings.Contains(form, "$"):
		c.Rename(id, form)
	case strings.Count(form, "$") == len(call.Args) && !c.HasToken(call, token.Hash) && !c.HasToken(call, token.Paste):
		c.writeForm(call, form)
	}
}

func (c *state) allOfShape(args []ast.Expr, shape sema.Shape) bool {
	return !slices.ContainsFunc(args, func(arg ast.Expr) bool { return c.facts.Shape(arg) != shape })
}

// keepOverloaded leaves a name that C++ overloads, unless C++ would take an int beside a float for a double.
func (c *state) keepOverloaded(call *ast.Call, id *ast.Ident, t sema.Type) {
	mixed := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return c.facts.Shape(arg).IsInteger() })
	switch {
	case !mixed || len(call.Args) == 1 || id.Name == "ldexp" || t.Is("double") && !t.Varies:
		c.Claimed[id.Start] = true
	case t.Is("float") && !t.Varies:
		c.Rename(id, id.Name+"f")
	}
}

// checkConversion reports whether a conversion is one that OpenCL C has.
func (c *state) checkConversion(call *ast.Call, conversion sema.Conversion, t sema.Type) bool {
	from := sema.ShapeOf(t)
	switch {
	case from.Lanes == 0 || t.Varies:
		return true
	case conversion.Reinterprets && from.Bytes() != conversion.To.Bytes():
		c.Fail(report.InvalidOpenCL, call, "`%s` and `%s` differ in size", from, conversion.To)
	case !conversion.Reinterprets && from.Lanes != conversion.To.Lanes:
		c.Fail(report.InvalidOpenCL, call, "`%s` and `%s` differ in their number of lanes", from, conversion.To)
	default:
		return true
	}
	c.Claimed[call.Start] = true
	return false
}

// isCastOnly reports whether a conversion does no more than C++'s cast.
func isCastOnly(conversion sema.Conversion) bool {
	usual := "rtz"
	if conversion.To.IsFloat() {
		usual = "rte"
	}
	return !conversion.Reinterprets && !conversion.To.IsHalf() && !conversion.Saturates && conversion.To.Lanes == 1 && (conversion.Rounding == "" || conversion.Rounding == usual)
}

// writeForm replaces a call by an expression from a table.
func (c *state) writeForm(call *ast.Call, form string) {
	c.Claimed[call.Start] = true
	if _, whole := c.Parent(0).(*ast.ExprStmt); whole && strings.HasPrefix(form, "(void)(") && !c.InDirective(call.Start) {
		form = form[len("(void)(") : len(form)-1]
	}
	if strings.HasPrefix(form, "(") && c.bindsTighter(call, dialect.UnaryPrecedence) {
		form = "(" + form + ")"
	}
	var pieces []any
	for {
		before, after, found := strings.Cut(form, "$")
		if pieces = append(pieces, before); !found || len(call.Args) == 0 {
			break
		}
		arg := call.Args[after[0]-'1']
		if form = after[1:]; form != "" && strings.ContainsAny(form[:1], ",)]") && !strings.HasSuffix(before, ")") && !strings.HasSuffix(before, "+ ") {
			pieces = append(pieces, arg)
		} else {
			pieces = append(pieces, c.operand(arg)...)
		}
	}
	c.Replace(call, c.WithComments(call, pieces)...)
}

// translateStridedCopy names the side that has the stride, which is the one in __global memory.
func (c *state) translateStridedCopy(call *ast.Call, id *ast.Ident) {
	to, from := c.facts.Pointee(call.Args[0]).At(0).Space, c.facts.Pointee(call.Args[1]).At(0).Space
	switch c.Need(clWorkItemsHeader, id); {
	case to == ast.SpaceShared || from == ast.SpaceGlobal:
		c.Rename(id, "kernport::async_work_group_gather")
	case to == ast.SpaceGlobal || from == ast.SpaceShared:
		c.Rename(id, "kernport::async_work_group_scatter")
	default:
		c.Claimed[id.Start] = true
		c.Fail(report.OpenCLOnly, id, "which of this copy's pointers is `__local` could not be worked out")
		c.Advise(id, "put each in a variable first")
		c.settleFor(id)
	}
}

// genericName returns the support header's name for a built-in, and asks for that header.
func (c *state) genericName(name string, function clFunction, at ast.Span) string {
	if c.HostLayer && clLaunchForms[name] != nil {
		c.Need(clOffsetHeader, at)
		return "kernport::launched::" + name
	}
	if c.Need(function.header, at); name == "read_imageh" || name == "nan" && (c.hasHalves || c.namesAny(func(s sema.Shape) bool { return s.Element == "ushort" })) {
		c.Need(clHalfHeader, at)
	}
	conversion, ok := sema.NamedConversion(name)
	if !ok {
		return "kernport::" + function.generic
	}
	stem, to := "convert", c.spellShape(conversion.To, at)
	switch {
	case conversion.Reinterprets:
		stem = "as"
	case conversion.Saturates:
		stem = "convert_sat"
	}
	if conversion.Rounding != "" {
		stem += "_" + conversion.Rounding
	}
	return "kernport::" + stem + "<" + to + ">"
}
