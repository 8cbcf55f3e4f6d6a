package sema

import (
	"math"
	"math/bits"
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
)

// A Range holds every value that an integer expression can have. It is within 0 and the largest int.
type Range struct{ Min, Max int64 }

// launchRanges has the limits that CUDA and HIP put on a launch.
var launchRanges = map[string]Range{
	"get_local_id": {0, 1023}, "get_local_size": {1, 1024}, "get_enqueued_local_size": {1, 1024},
	"get_group_id": {0, math.MaxInt32}, "get_num_groups": {1, math.MaxInt32},
}

// Constant returns the value of an expression that provably has one only, and is not negative.
func (o *OpenCL) Constant(x ast.Expr) (int64, bool) {
	r, ok := o.RangeOf(x)
	return r.Min, ok && r.Min == r.Max
}

// RangeOf returns an expression's range, if it is provably between 0 and the largest int.
func (o *OpenCL) RangeOf(x ast.Expr) (Range, bool) {
	// Inside a macro the answer depends on how many steps are left.
	if _, chains := x.(*ast.Binary); !chains || o.depth > 0 {
		return o.findRange(x)
	}
	known, done := o.ranges[x]
	if !done {
		known.Range, known.ok = o.findRange(x)
		o.ranges[x] = known
	}
	return known.Range, known.ok
}

type knownRange struct {
	Range
	ok bool
}

func (o *OpenCL) findRange(x ast.Expr) (r Range, ok bool) {
	switch x := x.(type) {
	case *ast.Literal:
		r.Min, ok = token.Integer(x.Text)
		r.Max = r.Min
	case *ast.Paren:
		return o.RangeOf(x.X)
	case *ast.Ident:
		o.macroUses.enter(func() { r, ok = o.nameRange(x) })
	case *ast.Cast:
		r, ok = o.converted(x.X, o.Shape(x))
	case *ast.Conditional:
		r, ok = hull([]ast.Expr{x.Then, x.Else}, o.RangeOf)
	case *ast.Binary:
		r, ok = o.binaryRange(x)
	case *ast.Call:
		if name := LastName(x.Fun); o.Macros.Lookup(name) == nil && o.Lookup(name, x.Start) == nil {
			r, ok = launchRanges[name]
		}
	}
	return r, ok && r.Min >= 0 && r.Max <= math.MaxInt32
}

func hull[T any](choices []T, rangeOf func(T) (Range, bool)) (Range, bool) {
	all := Range{Min: math.MaxInt64}
	for _, choice := range choices {
		r, ok := rangeOf(choice)
		if !ok {
			return all, false
		}
		all = Range{min(all.Min, r.Min), max(all.Max, r.Max)}
	}
	return all, len(choices) > 0
}

func (o *OpenCL) converted(x ast.Expr, to Shape) (Range, bool) {
	r, ok := o.RangeOf(x)
	return r, ok && to.IsInteger() && to.Element != "bool" && bits.Len64(uint64(r.Max)) < to.Bits()
}

func (o *OpenCL) nameRange(id *ast.Ident) (Range, bool) {
	s := o.Lookup(id.Name, id.Start)
	switch {
	case s == nil:
		return o.macroRange(id.Name)
	case s.Kind == MacroParameter:
		r, ok := hull(o.Arguments(s), o.RangeOf)
		return r, ok && o.isStandalone()
	case s.Info != o.Info || s.Declarator == nil || s.Declarator.Init == nil || o.writtenInMacro[s.Name]:
		return Range{}, false
	}
	start, ok := o.converted(s.Declarator.Init, ShapeOf(o.SymbolType(s)))
	if loop := o.loops[s.Node]; ok && loop != nil && o.writes[s] == 1 && loop.Body != nil && loop.Body.Range().Contains(id.Start) {
		return o.counterRange(s, start, loop)
	}
	unchanged := s.Kind == Enumerator || HasKeyword(s.Specs, "const") || s.Local && o.writes[s] == 0
	return start, ok && unchanged
}

// IsDefaultMacro reports whether a definition follows a test of its own name, so that the compiler's -D can replace it.
func IsDefaultMacro(def *macro.Definition) bool {
	file := def.File
	before, ok := file.DirectiveAt(file.At(def.Directive.First - 1).Start)
	return ok && def.Directive.First > 0 && before.Name != "undef" && before.Name != "define" &&
		slices.ContainsFunc(file.Operands(before), func(t token.Token) bool { return file.Spelling(t) == def.Name })
}

func (o *OpenCL) macroRange(name string) (Range, bool) {
	var bodies []ast.Expr
	for _, def := range o.Macros.Lookup(name) {
		if IsDefaultMacro(def) {
			return Range{}, false
		}
		body := o.macroBody(def)
		if len(def.Body) == 1 && def.Body[0].Kind == token.Number {
			body = &ast.Literal{Text: def.File.Spelling(def.Body[0])}
		}
		// Without parentheses, an operator may bind to what is beside the macro's use.
		if _, loose := body.(*ast.Binary); loose || def.Function {
			return Range{}, false
		}
		bodies = append(bodies, body)
	}
	return hull(bodies, o.RangeOf)
}

// counterRange gives the values that a for loop's own variable has in its body.
func (o *OpenCL) counterRange(s *Symbol, start Range, loop *ast.For) (Range, bool) {
	test, ok := loop.Cond.(*ast.Binary)
	if !ok || LastName(test.X) != s.Name || LastName(StoredTo(loop.Post)) != s.Name || ShapeOf(o.SymbolType(s)).Bits() < 32 {
		return Range{}, false
	}
	limit, ok := o.RangeOf(test.Y)
	var op string
	switch post := loop.Post.(type) {
	case *ast.Unary:
		op = post.Op
	case *ast.Binary:
		if _, known := o.RangeOf(post.Y); known {
			op = post.Op
		}
	}
	switch rises := op == "++" || op == "+="; {
	case rises && test.Op == "<":
		return Range{0, max(limit.Max-1, 0)}, ok
	case rises && test.Op == "<=":
		return Range{0, limit.Max}, ok
	case test.Op == ">" || test.Op == ">=":
		falls := op == ">>=" || op == "/=" || (op == "--" || op == "-=") && !ShapeOf(o.SymbolType(s)).IsUnsigned()
		return Range{0, start.Max}, ok && falls
	}
	return Range{}, false
}

func (o *OpenCL) binaryRange(b *ast.Binary) (Range, bool) {
	x, hasX := o.RangeOf(b.X)
	y, hasY := o.RangeOf(b.Y)
	exact := hasX && hasY && x.Min == x.Max && y.Min == y.Max
	switch {
	case IsComparison(b.Op):
		return Range{0, 1}, o.Shape(b).Lanes == 1
	case b.Op == "&" && exact:
		return Range{x.Min & y.Min, x.Min & y.Min}, true
	case b.Op == "&" && hasY && (!hasX || y.Max < x.Max):
		return Range{0, y.Max}, true
	case b.Op == "&":
		return Range{0, x.Max}, hasX
	case b.Op == "%" && hasY && y.Max > 0:
		return Range{0, y.Max - 1}, hasX || o.Shape(b.X).IsUnsigned()
	case !hasX || !hasY:
		return Range{}, false
	}
	switch b.Op {
	case "+":
		return Range{x.Min + y.Min, x.Max + y.Max}, true
	case "-":
		return Range{x.Min - y.Max, x.Max - y.Min}, true
	case "*":
		return Range{x.Min * y.Min, x.Max * y.Max}, true
	case "/":
		return Range{x.Min / max(y.Max, 1), x.Max / max(y.Min, 1)}, true
	case "|", "^":
		return Range{0, 1<<bits.Len64(uint64(x.Max|y.Max)) - 1}, true
	case "<<":
		return Range{x.Min << y.Min, x.Max << y.Max}, y.Max < 32
	case ">>":
		return Range{x.Min >> y.Max, x.Max >> y.Min}, y.Max < 32
	}
	return Range{}, false
}
