package sema

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
)

// A layout is a type's size and alignment in bytes, on a 64-bit Linux host. It is zero if not known.
type layout struct{ size, align int64 }

var scalarSizes = map[string]int64{
	"bool": 1, "char": 1, "signed char": 1, "unsigned char": 1, "short": 2, "unsigned short": 2, "half": 2, "__half": 2,
	"int": 4, "unsigned": 4, "float": 4, "half2": 4, "__half2": 4,
	"long": 8, "unsigned long": 8, "long long": 8, "unsigned long long": 8, "double": 8,
}

// SizeOf returns a variable's size in bytes, or 0 if only the compiler can tell.
func (in *Info) SizeOf(s *Symbol) int64 {
	t := in.SymbolType(s)
	if list, ok := s.Declarator.Init.(*ast.InitList); ok && isArray(t) && t.Derived[0].(*ast.Array).Len == nil {
		element := t.Elem()
		if element.IsArithmetic() || !slices.ContainsFunc(list.Elems, func(x ast.Expr) bool { _, braced := x.(*ast.InitList); return !braced }) {
			return int64(len(list.Elems)) * in.layoutOf(s.Info, element, 0).size
		}
	}
	return in.layoutOf(s.Info, t, 0).size
}

func (in *Info) layoutOf(home *Info, t Type, depth int) layout {
	const pointerSize = 8
	if t.Varies || depth > maxAliases {
		return layout{}
	}
	if len(t.Derived) > 0 {
		array, ok := t.Derived[0].(*ast.Array)
		if !ok {
			return layout{pointerSize, pointerSize}
		}
		element := in.layoutOf(home, t.Elem(), depth)
		length, _ := in.constant(home, array.Len, 0)
		return layout{element.size * max(length, 0), element.align}
	}
	if size := scalarSizes[t.Base]; size > 0 {
		return layout{size, size}
	}
	if v, ok := in.Vector(t); ok {
		return in.vectorLayout(v)
	}
	tags := in.everywhere(t.Base)
	if i := slices.IndexFunc(tags, func(s *Symbol) bool { return s.Kind == Tag }); i >= 0 {
		if enum, ok := tags[i].Node.(*ast.Enum); ok && enum.Base == nil {
			return layout{4, 4}
		} else if record, ok := tags[i].Node.(*ast.Record); ok && (record.Bases != nil || record.Attrs != nil || record.Keyword == "union") {
			return layout{}
		}
	}
	return in.recordLayout(in.Fields(t), depth)
}

func (in *Info) vectorLayout(v dialect.Vector) layout {
	const widestInCUDA = 16
	lane, lanes := scalarSizes[v.ElementType()], int64(v.Lanes)
	switch {
	case lanes == 3 && in.Dialect == ast.OpenCL:
		return layout{4 * lane, 4 * lane}
	case lanes == 3:
		return layout{3 * lane, lane}
	case in.Dialect == ast.CUDA:
		return layout{lanes * lane, min(lanes*lane, widestInCUDA)}
	}
	return layout{lanes * lane, lanes * lane}
}

func (in *Info) recordLayout(fields []*Symbol, depth int) (total layout) {
	roundUp := func(n, to int64) int64 { return (n + to - 1) / to * to }
	for _, field := range fields {
		l := in.layoutOf(field.Info, in.SymbolType(field), depth+1)
		hasAttribute := slices.ContainsFunc(field.Specs, func(s ast.Spec) bool { _, is := s.(*ast.Attribute); return is })
		if l.size == 0 || field.Declarator.Width != nil || field.Declarator.Attrs != nil || hasAttribute {
			return layout{}
		}
		total = layout{roundUp(total.size, l.align) + l.size, max(total.align, l.align)}
	}
	if total.align > 0 {
		total.size = roundUp(total.size, total.align)
	}
	return total
}

// constant evaluates integer arithmetic on literals, constants and macros, written in the file home.
func (in *Info) constant(home *Info, x ast.Expr, depth int) (int64, bool) {
	if depth > maxAliases {
		return 0, false
	}
	switch x := x.(type) {
	case *ast.Literal:
		return token.Integer(x.Text)
	case *ast.Paren:
		return in.constant(home, x.X, depth)
	case *ast.Binary:
		left, isLeft := in.constant(home, x.X, depth+1)
		right, isRight := in.constant(home, x.Y, depth+1)
		value, ok := compute(x.Op, left, right)
		return value, ok && isLeft && isRight
	case *ast.Ident:
		if defs := in.Macros.Lookup(x.Name); len(defs) == 1 {
			return in.macroConstant(defs[0], depth+1)
		}
		if s := home.Lookup(x.Name, x.Start); s != nil && s.Declarator != nil && (s.Kind == Enumerator || HasKeyword(s.Specs, "const") || HasKeyword(s.Specs, "constexpr")) {
			return in.constant(s.Info, s.Declarator.Init, depth+1)
		}
	}
	return 0, false
}

// macroConstant evaluates a body that is one operand, or operands joined by one operator in parentheses.
func (in *Info) macroConstant(def *macro.Definition, depth int) (int64, bool) {
	body := def.Body
	if len(body) > 2 && body[0].Kind == token.LParen && body[len(body)-1].Kind == token.RParen {
		body = body[1 : len(body)-1]
	} else if len(body) != 1 {
		return 0, false
	}
	var x ast.Expr
	for i := 0; i < len(body); i += 2 {
		var operand ast.Expr = &ast.Literal{Text: def.File.Spelling(body[i])}
		if body[i].Kind == token.Ident {
			operand = &ast.Ident{Name: def.File.Spelling(body[i])}
		}
		if i > 0 {
			if def.File.Spelling(body[i-1]) != def.File.Spelling(body[1]) {
				return 0, false
			}
			operand = &ast.Binary{Op: def.File.Spelling(body[1]), X: x, Y: operand}
		}
		x = operand
	}
	return in.constant(in, x, depth)
}

func compute(op string, a, b int64) (int64, bool) {
	switch {
	case op == "+":
		return a + b, true
	case op == "-":
		return a - b, true
	case op == "*":
		return a * b, true
	case op == "/" && b != 0:
		return a / b, true
	case op == "<<" && b >= 0:
		return a << b, true
	case op == ">>" && b >= 0:
		return a >> b, true
	}
	return 0, false
}
