package fromopencl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLVectors = rule{
	Name: "from-opencl-vectors",
	Doc: "Translates vector literals, swizzles, and the operators whose meaning on vectors is OpenCL's own: " +
		"comparisons, logic and ?:.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Nodes: hooks{
		pass.On(func(c *state, n *ast.Cast) {
			c.vectorLiteral(n)
		}),
		pass.On(func(c *state, n *ast.Member) {
			c.translateSwizzle(n)
		}),
		pass.On(func(c *state, n *ast.Unary) {
			c.vectorUnary(n)
		}),
		pass.On(func(c *state, n *ast.Binary) {
			if c.hasVectors {
				c.vectorBinary(n)
			}
		}),
		pass.On(func(c *state, n *ast.Conditional) {
			if n.Then != nil && c.facts.Shape(n.Cond).IsVector() {
				c.asCall("choose", n, n.Cond, n.Then, n.Else)
			}
		}),
		pass.On(func(c *state, n *ast.Call) {
			c.checkHeaderMacro(n)
		}),
		pass.On(func(c *state, n *ast.Index) {
			if c.hasVectors && c.facts.Shape(n.X).IsVector() {
				c.Need(clVectorsHeader, n)
				c.Replace(n, "kernport::lane(", n.X, ", ", n.Index, ")")
			}
		}),
	},
}

var clVectorOperators = map[string]string{
	"==": "isequal", "!=": "isnotequal", "<": "isless", "<=": "islessequal", ">": "isgreater", ">=": "isgreaterequal",
	"&&": "logical_and", "||": "logical_or",
}

var clScalarSpellings = map[string]string{
	"char": "signed char", "uchar": "unsigned char", "ushort": "unsigned short", "uint": "unsigned int",
	"long": "long long", "ulong": "unsigned long long",
}

// isNativeVector reports whether the targets have a vector type with OpenCL's size and alignment.
func isNativeVector(s sema.Shape) bool {
	return (s.Lanes == 2 || s.Lanes == 4) && s.Bytes() <= 16 && !s.IsHalf()
}

func (c *state) typeSpelling(s sema.Shape) string {
	switch {
	case s.Lanes == 1 && clScalarSpellings[s.Element] != "":
		return clScalarSpellings[s.Element]
	case s.Lanes == 1:
		return s.Element
	case isNativeVector(s):
		return strings.Replace(s.String(), "long", "longlong", 1)
	}
	return "kernport::" + s.String()
}

var clHalfHeaders = map[ast.Dialect]string{ast.CUDA: "cuda_fp16.h", ast.HIP: "hip/hip_fp16.h"}

// spellShape returns the target's name for a type, and asks for the header that has it.
func (c *state) spellShape(s sema.Shape, at ast.Node) string {
	switch {
	case s.Element == "half" && s.IsVector():
		c.Need(clHalfHeader, at)
	case s.Element == "half":
		c.NeedToolkit(clHalfHeaders[c.To], at)
	case s.IsVector() && !isNativeVector(s):
		c.Need(clVectorsHeader, at)
	}
	return c.typeSpelling(s)
}

// asCall turns an operator into a call of the support header's function, with its comments and line breaks.
func (c *state) asCall(function string, whole ast.Expr, operands ...ast.Expr) {
	c.Need(clVectorsHeader, whole)
	pieces := []any{"kernport::" + function + "(", operands[0]}
	for i, operand := range operands[1:] {
		operator := c.tokenAfter(operands[i])
		before, after := spans.Between(operands[i].Range().End, operator.Start), spans.Between(operator.End, operand.Range().Start)
		if pieces = append(pieces, ","); strings.Trim(c.Text(before), " \t") != "" {
			pieces = append(pieces, before)
		}
		if after.Start == after.End {
			pieces = append(pieces, " ")
		}
		pieces = append(pieces, after, operand)
	}
	c.Replace(whole, append(pieces, ")")...)
}

// needOperators asks for the arithmetic that HIP's vector types have, and CUDA's lack.
func (c *state) needOperators(at ast.Node, operands ...ast.Expr) {
	if c.To == ast.CUDA && slices.ContainsFunc(operands, func(x ast.Expr) bool {
		t := c.facts.TypeOf(x)
		return isNativeVector(sema.ShapeOf(t)) || c.mayBeVector(t) && (t.Varies || !t.Known())
	}) {
		c.Need("vector_operators.h", at)
	}
}

func (c *state) vectorBinary(b *ast.Binary) {
	left, right := c.facts.TypeOf(b.X), c.facts.TypeOf(b.Y)
	x, y := sema.ShapeOf(left), sema.ShapeOf(right)
	switch {
	case b.Op == ",", b.Op == "=":
	case x.IsVector() && y.IsVector() && x != y && !left.Varies && !right.Varies && !isShiftOperator(b.Op) && b.Op != "&&" && b.Op != "||":
		c.Fail(report.InvalidOpenCL, c.tokenAfter(b.X), "`%s` and `%s` do not convert to each other", x, y)
	case clVectorOperators[b.Op] == "":
		c.needOperators(b, b.X, b.Y)
	case x.IsVector() || y.IsVector(), (b.Op == "==" || b.Op == "!=") && c.hasVectors && !left.Known() && !right.Known() && !c.isStatic(b):
		// The targets' own == on vectors builds, and gives one bool.
		c.asCall(clVectorOperators[b.Op], b, b.X, b.Y)
	}
}

func (c *state) vectorUnary(u *ast.Unary) {
	if u.Op == "vec_step" {
		c.vectorStep(u)
		return
	}
	switch shape := c.facts.Shape(u.X); {
	case u.Op == "!" && shape.IsVector():
		c.asCall("logical_not", u, sema.Bare(u.X))
	case u.Op == "+" && shape.IsVector():
		c.Replace(u, u.X)
	case u.Op == "-" && shape.IsUnsigned() && isNativeVector(shape) && c.To == ast.HIP:
		// HIP negates only signed vectors.
		c.Replace(u, "(0u - ", u.X, ")")
	case slices.Contains([]string{"-", "~", "++", "--"}, u.Op):
		c.needOperators(u, u.X)
	}
}

func (c *state) vectorStep(u *ast.Unary) {
	if t := c.facts.TypeOf(u.X); sema.ShapeOf(t).Lanes > 0 && !t.Varies {
		c.Replace(u, strconv.Itoa(sema.ShapeOf(t).Room()))
	} else {
		c.Need(clVectorsHeader, u)
		c.Replace(u, "kernport::room<__typeof__(", sema.Bare(u.X), ")>::value")
	}
	c.Claimed[u.Start] = true
}

func commaList(x ast.Expr) []ast.Expr {
	if b, ok := x.(*ast.Binary); ok && b.Op == "," {
		return append(commaList(b.X), b.Y)
	}
	return []ast.Expr{x}
}

// isStatic reports whether the node being visited may be in the initializer of a variable outside any thread.
func (c *state) isStatic(at ast.Node) bool {
	return c.Info.FunctionAt(at.Range().Start) == nil || c.Inside(func(n ast.Node) bool {
		d, ok := n.(*ast.Declaration)
		return ok && (sema.HasKeyword(d.Specs, "static") || c.facts.DeclaredLevels(d.Specs, nil)[0].Space == ast.SpaceConstant)
	})
}

// splatValue puts one scalar in every lane of a vector.
func (c *state) splatValue(to clTarget, value ast.Expr) {
	c.construct(value, to, []ast.Expr{value}, value.Range())
}

func (c *state) vectorLiteral(cast *ast.Cast) {
	to := c.declaredTarget(cast.Type.Specs, cast.Type.Derived)
	shape := sema.ShapeOf(to.Type)
	parts, inside := []ast.Expr{cast.X}, cast.X.Range()
	switch x := cast.X.(type) {
	case *ast.InitList:
		return
	case *ast.Paren:
		parts, inside = commaList(x.X), spans.Between(x.Start+1, x.End-1)
	case *ast.Member:
		for inner, ok := x.X.(*ast.Member); ok; inner, ok = x.X.(*ast.Member) {
			x = inner
		}
		if paren, ok := x.X.(*ast.Paren); ok && shape.IsVector() && !x.Arrow && (c.facts.TypeOf(paren).IsArithmetic() || len(commaList(paren.X)) > 1) {
			c.reword(spans.Between(cast.Start, paren.End), "(", spans.Between(cast.Start, paren.End), ")")
			c.Fail(report.OpenCLOnly, cast, "a lane is taken from a vector literal that has no parentheses around it")
			c.Advise(cast, "put the literal in parentheses")
			return
		}
	}
	// Only a vector's type is followed by a list, whatever macro names it.
	unknown := !to.IsDerived() && shape.Lanes == 0 && !to.Is("void") && len(parts) > 1
	if shape.IsVector() || unknown || to.Varies && c.hasVectors && shape.Lanes > 0 {
		c.construct(cast, to, parts, inside)
	}
}

// checkHeaderMacro refuses a vector for a macro of another file, which is translated for scalars.
func (c *state) checkHeaderMacro(call *ast.Call) {
	def := c.Macros.At(sema.LastName(call.Fun), call.Start)
	if def == nil || def.File == c.Tokens || !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		return c.facts.Shape(arg).IsVector() || sema.NamedShape(c.Compact(arg)).IsVector()
	}) {
		return
	}
	namesVectors := slices.ContainsFunc(def.File.Words, func(word string) bool { return sema.NamedShape(word).IsVector() })
	for _, t := range def.Body {
		word := def.File.Spelling(t)
		function, _ := clFunctionNamed(word)
		if clVectorOperators[word] != "" || word == "!" || !namesVectors && (function.inC || word == "min" || word == "max") {
			c.Fail(report.OpenCLOnly, call.Fun, "`%s` is given a vector, and the `%s` in its header is translated for scalars", def.Name, word)
			c.Advise(call.Fun, "define the macro in this file, or make it a function")
			c.expandAround(call.Fun)
			return
		}
	}
	c.needOperators(call, call.Args...)
}

// construct replaces an expression by a vector made of parts, whose text is inside.
func (c *state) construct(whole ast.Expr, to clTarget, parts []ast.Expr, inside ast.Span) {
	shape := sema.ShapeOf(to.Type)
	given, known := 0, shape.IsVector() && !to.Varies && !c.mayBeList(parts)
	for _, part := range parts {
		t := c.facts.TypeOf(part)
		given, known = given+max(sema.ShapeOf(t).Lanes, 1), known && (t.Known() && !t.Varies || len(parts) == shape.Lanes)
	}
	name := c.spellTarget(to, whole)
	if s := c.Info.Lookup(name, whole.Range().Start); s != nil && s.Kind == sema.MacroParameter {
		known = false
	}
	splats := known && given == 1 && (c.isRepeatable(parts[0]) || c.isStatic(whole) && c.isConstantText(parts[0]))
	lanes := []any{inside}
	if splats {
		lanes = slices.Repeat([]any{", ", inside}, shape.Lanes)[1:]
	}
	switch byLane := splats || known && len(parts) == shape.Lanes; {
	case known && given != 1 && given != shape.Lanes:
		c.Fail(report.InvalidOpenCL, whole, "`%s` has %d lanes, and this gives it %d", shape, shape.Lanes, given)
	case known && len(parts) == 1 && given > 1 && c.facts.Shape(parts[0]) != shape:
		c.Fail(report.InvalidOpenCL, whole, "a cast cannot convert `%s` to `%s`", c.facts.Shape(parts[0]), shape)
	case known && len(parts) > 1 && slices.ContainsFunc(parts, func(x ast.Expr) bool {
		return c.certainShape(x).IsVector() && c.certainShape(x).Element != shape.Element
	}):
		c.Fail(report.InvalidOpenCL, whole, "the vectors in a literal of `%s` must have lanes of `%s`", shape, shape.Element)
	case byLane && c.isStatic(whole) && (!c.InDirective(whole.Range().Start) || !slices.ContainsFunc(parts, c.isNotConstantText)):
		c.braceLiteral(whole, name, shape, parts, inside)
	case byLane && isNativeVector(shape):
		c.Replace(whole, slices.Concat([]any{"make_" + c.typeSpelling(shape) + "("}, lanes, []any{")"})...)
	case shape.IsVector() && !isNativeVector(shape) && name == c.typeSpelling(shape):
		c.Replace(whole, "kernport::make_"+shape.String()+"(", inside, ")")
	default:
		c.Need(clVectorsHeader, whole)
		c.Replace(whole, "kernport::make<"+name+">(", inside, ")")
	}
}

// isConstantText reports whether an expression is made of literals and constants alone.
func (c *state) isConstantText(x ast.Expr) bool {
	constant := true
	ast.Walk(x, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Call:
			constant = false
		case *ast.Ident:
			constant = constant && c.Info.Locals(n.Name) == nil
		}
		return constant
	})
	return constant
}

func (c *state) isNotConstantText(x ast.Expr) bool { return !c.isConstantText(x) }

// braceLiteral writes a literal as a constant expression, which make_float4 is not.
func (c *state) braceLiteral(whole ast.Expr, name string, shape sema.Shape, parts []ast.Expr, inside ast.Span) {
	lane := sema.Shape{Element: shape.Element, Lanes: 1}
	var pieces []any
	from := inside.Start
	for _, part := range parts {
		if pieces = append(pieces, spans.Between(from, part.Range().Start)); c.facts.Shape(part) == lane || c.fitsExactly(part, lane) {
			pieces = append(pieces, part)
		} else {
			pieces = append(append(pieces, "("+c.typeSpelling(lane)+")"), c.operand(part)...)
		}
		from = part.Range().End
	}
	if pieces = append(pieces, spans.Between(from, inside.End)); len(parts) == 1 {
		pieces = slices.Repeat(append([]any{", "}, pieces...), shape.Lanes)[1:]
	}
	opening, closing := name+"{", "}"
	if c.InDirective(whole.Range().Start) {
		// Braces do not keep a comma from separating a macro's arguments.
		opening, closing = "("+opening, "})"
	}
	c.Replace(whole, slices.Concat([]any{opening}, pieces, []any{closing})...)
}
