package fromopencl

import (
	"math"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLInitializers = rule{
	Name: "from-opencl-initializers",
	Doc: "Turns C's compound literals and designators into C++'s braces, and casts the values in braces " +
		"that C++ would refuse to narrow.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Nodes: hooks{
		pass.On(func(c *state, n *ast.Declaration) {
			for _, d := range n.Declarators {
				if list, ok := d.Init.(*ast.InitList); ok {
					c.initializeList(c.declaredTarget(n.Specs, d.Derived), list)
				}
			}
		}),
		pass.On(func(c *state, n *ast.Cast) {
			if list, ok := n.X.(*ast.InitList); ok {
				c.compoundLiteral(n, list)
			}
		}),
	},
}

var fromCLJumps = rule{
	Name:    "from-opencl-jumps",
	Doc:     "Splits an initialization that a goto or case jumps over, which C++ forbids, into a declaration and an assignment.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Nodes: hooks{
		pass.On(func(c *state, block *ast.Block) {
			c.splitSkipped(block)
		}),
	},
}

func (c *state) compoundLiteral(literal *ast.Cast, list *ast.InitList) {
	to := c.declaredTarget(literal.Type.Specs, literal.Type.Derived)
	c.initializeList(to, list)
	name := sema.TypeName(literal.Type.Specs)
	switch unary, _ := c.User().(*ast.Unary); {
	case to.IsArray() || unary != nil && unary.Op == "&":
		c.Fail(report.NotCXX, literal, "in C++ a compound literal is a temporary, whose address cannot be kept")
		c.Advise(literal, "declare a variable for it")
	case name != nil && len(literal.Type.Derived) == 0:
		c.Replace(spans.Between(literal.Start, list.Start), name)
	}
}

// parts returns a function that gives the type of an aggregate's part i, with the names of a struct's.
func (c *state) parts(whole clTarget) (part func(i int) clTarget, names []string) {
	if whole.IsArray() {
		return func(int) clTarget { return whole.element() }, nil
	}
	if shape := sema.ShapeOf(whole.Type); shape.Lanes > 0 {
		shape.Lanes = 1
		return func(int) clTarget { return clTarget{Type: shape.Type()} }, nil
	}
	fields := c.Info.Fields(whole.Type)
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return func(i int) clTarget {
		if i < 0 || i >= len(fields) {
			return clTarget{}
		}
		return c.targetOf(fields[i])
	}, names
}

func (c *state) initializeList(whole clTarget, list *ast.InitList) {
	part, names := c.parts(whole)
	slots, designated, lost := make([]int, len(list.Elems)), false, false
	for i, value := range list.Elems {
		if i > 0 {
			slots[i] = slots[i-1] + 1
		}
		if d, ok := value.(*ast.Designated); ok {
			designated, value, lost = true, d.Value, false
			if slots[i] = c.slotOf(d.Target, names); slots[i] < 0 {
				c.Fail(report.NotCXX, d.Target, "C++ has no such designator, and its place in the list could not be worked out")
				c.Advise(d.Target, "give the values in order, with braces around each part")
				return
			}
		}
		to := part(slots[i])
		if inner, braced := value.(*ast.InitList); braced && !lost {
			c.initializeList(to, inner)
			continue
		}
		if c.facts.Shape(value).Lanes == 1 && (to.IsArray() || c.Info.Fields(to.Type) != nil) {
			// Without its braces, a part takes an unknown number of the values.
			for lost = names != nil; to.IsArray(); {
				to = to.element()
			}
		}
		if !lost {
			c.convert(to, value)
			c.narrow(to, value)
		}
	}
	if shape := sema.ShapeOf(whole.Type); shape.IsVector() {
		c.completeLanes(shape, list)
	} else if designated {
		c.orderDesignated(list, slots, names != nil, part)
	}
}

// slotOf returns the part that a designator of one step names, or -1.
func (c *state) slotOf(designator ast.Expr, names []string) int {
	const longest = 4096
	switch d := designator.(type) {
	case *ast.Member:
		if d.X == nil {
			return slices.Index(names, sema.LastName(d.Name))
		}
	case *ast.Index:
		if n, ok := c.facts.Constant(d.Index); ok && d.X == nil && n < longest {
			return int(n)
		}
	}
	return -1
}

// orderDesignated gives the values by position, unless they name fields in order, as C++ allows.
func (c *state) orderDesignated(list *ast.InitList, slots []int, isStruct bool, part func(int) clTarget) {
	allowed := isStruct
	givenAt := slices.Repeat([]int{-1}, slices.Max(slots)+1)
	for i, value := range list.Elems {
		_, named := value.(*ast.Designated)
		allowed, givenAt[slots[i]] = allowed && named && (i == 0 || slots[i] > slots[i-1]), i
	}
	if allowed {
		return
	}
	pieces := []any{spans.Between(list.Start, list.Elems[0].Range().Start)}
	for slot, i := range givenAt {
		switch {
		case i < 0 && part(slot).IsArithmetic():
			pieces = append(pieces, "0, ")
		case i < 0:
			pieces = append(pieces, "{}, ")
		default:
			pieces = append(pieces, c.positional(list, i, slot == len(givenAt)-1)...)
		}
	}
	c.Replace(list, append(pieces, "}")...)
}

// positional returns an element of a list without its designator, and with the comment or line break after it.
func (c *state) positional(list *ast.InitList, i int, last bool) []any {
	value, after := list.Elems[i], spans.Between(list.Elems[i].Range().End, list.End-1)
	if d, named := value.(*ast.Designated); named {
		value = d.Value
	}
	final := i+1 == len(list.Elems)
	if !final {
		after.End = list.Elems[i+1].Range().Start
	}
	switch plain := !c.HasComment(after) && !strings.ContainsAny(c.Text(after), "\r\n"); {
	case plain && last:
		return []any{value}
	case plain:
		return []any{value, ", "}
	case final && !list.TrailingComma && !last:
		return []any{value, ",", after}
	}
	return []any{value, after}
}

// completeLanes makes braces around fewer values than lanes mean what they do in OpenCL.
func (c *state) completeLanes(shape sema.Shape, list *ast.InitList) {
	switch {
	case slices.ContainsFunc(list.Elems, func(x ast.Expr) bool { return c.facts.Shape(x).IsVector() }):
		c.Need(clVectorsHeader, list)
		c.Replace(list, "{kernport::make<"+c.spellShape(shape, list)+">(", spans.Between(list.Start+1, list.Elems[len(list.Elems)-1].Range().End), ")}")
	case len(list.Elems) > 0 && len(list.Elems) < shape.Lanes && !c.mayBeList(list.Elems):
		c.Insert(list.Elems[len(list.Elems)-1].Range().End, strings.Repeat(", 0", shape.Lanes-len(list.Elems)))
	}
}

// mayBeList reports whether a macro among values may stand for several.
func (c *state) mayBeList(values []ast.Expr) bool {
	return c.IsVariadic(values) || slices.ContainsFunc(values, func(x ast.Expr) bool {
		if call, ok := x.(*ast.Call); ok {
			x = call.Fun
		}
		for _, def := range c.Macros.Lookup(sema.LastName(x)) {
			depth := 0
			for _, t := range def.Body {
				if depth += map[token.Kind]int{token.LParen: 1, token.RParen: -1}[t.Kind]; t.Kind == token.Comma && depth == 0 {
					return true
				}
			}
		}
		return false
	})
}

// narrow casts a value in braces, if the target may not hold it.
func (c *state) narrow(to clTarget, value ast.Expr) {
	wanted, given := sema.ShapeOf(to.Type), c.facts.Shape(value)
	varies := to.Varies || c.facts.TypeOf(value).Varies
	if wanted.Lanes != 1 || given.Lanes != 1 || wanted == given && !varies || c.mayBeList([]ast.Expr{value}) {
		return
	}
	wider := wanted.IsFloat() == given.IsFloat() && wanted.Bits() > given.Bits() && (given.IsUnsigned() || !wanted.IsUnsigned())
	if (!wider || varies) && !c.fitsExactly(value, wanted) {
		c.castTo(to, value)
	}
}

func (c *state) fitsExactly(value ast.Expr, in sema.Shape) bool {
	minus, negative := value.(*ast.Unary)
	if negative = negative && minus.Op == "-"; negative {
		value = minus.X
	}
	if id, ok := value.(*ast.Ident); ok && c.Macros.Lookup(id.Name) == nil {
		return false
	}
	literal, isLiteral := value.(*ast.Literal)
	if isLiteral && (literal.Kind == ast.Char || c.facts.Shape(value).IsFloat()) {
		return literal.Kind == ast.Char || in.IsFloat()
	}
	n, known := c.facts.Constant(value)
	if isLiteral {
		n, known = token.Integer(literal.Text)
	} else if _, named := value.(*ast.Ident); !named {
		return false
	}
	limit := math.Ldexp(1, in.Bits()-1)
	switch {
	case in.IsFloat():
		limit = 1 << 24
	case in.Element == "bool":
		limit = 2
	case in.IsUnsigned():
		limit *= 2
	}
	return known && float64(n) < limit && (!negative || !in.IsUnsigned())
}

func (c *state) splitSkipped(block *ast.Block) {
	// entered is the earliest place from which a later statement of the block is jumped to.
	entered := block.End
	for _, statement := range slices.Backward(block.List) {
		switch s := statement.(type) {
		case *ast.Case:
			entered = block.Start
		case *ast.Label:
			c.EachUse(s.Name, func(i int) {
				if f := c.Info.FunctionAt(s.Start); c.Spelling(i-1) == "goto" && f != nil && f.Contains(c.Tokens.At(i).Start) {
					entered = min(entered, c.Tokens.At(i).Start)
				}
			})
		case *ast.Declaration:
			if entered < s.Start {
				c.splitInitialization(s)
			}
		}
	}
}

func (c *state) splitInitialization(d *ast.Declaration) {
	for _, v := range d.Declarators {
		to := c.declaredTarget(d.Specs, v.Derived)
		if v.Init == nil || to.levels[0].Space == ast.SpaceConstant || sema.HasKeyword(d.Specs, "static") {
			continue
		}
		if _, braced := v.Init.(*ast.InitList); braced || len(d.Declarators) > 1 || to.levels[0].Const || to.IsArray() {
			c.Fail(report.NotCXX, v, "C++ cannot jump over this initialization")
			c.Advise(v, "put the declaration and its uses in a block of their own")
			continue
		}
		c.Insert(c.Tokens.At(c.Tokens.Index(v.Init.Range().Start)-2).End, "; ", v.Name)
	}
}
