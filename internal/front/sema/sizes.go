package sema

import (
	"cmp"
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

// A layout is a type's size and alignment in bytes, on a 64-bit Linux host. It is zero if not known.
type layout struct{ size, align int64 }

var halfSizes = map[string]int64{"half": 2, "__half": 2, "half2": 4, "__half2": 4, "nv_bfloat16": 2, "__nv_bfloat16": 2, "nv_bfloat162": 4, "__nv_bfloat162": 4}

// maxAliases bounds a chain of typedefs, macros or constants, which may be a cycle in bad code.
const maxAliases = 16

// SizeOf returns a variable's size in bytes, or 0 if only the compiler can tell.
func (in *Info) SizeOf(s *Symbol) int64 {
	t := in.SymbolType(s)
	if list, ok := s.Declarator.Init.(*ast.InitList); ok && t.IsArray() && t.parts.written == nil {
		element := t.Elem()
		if element.IsArithmetic() || !slices.ContainsFunc(list.Elems, func(x ast.Expr) bool { _, braced := x.(*ast.InitList); return !braced }) {
			return int64(in.Gaps.Length(list)) * in.layoutOf(element, 0).size
		}
	}
	return in.layoutOf(t, 0).size
}

func (in *Info) layoutOf(t Type, depth int) layout {
	const pointerSize = 8
	if t.Varies || depth > maxAliases {
		return layout{}
	}
	switch t.Kind {
	case Pointer:
		return layout{pointerSize, pointerSize}
	case Array:
		element := in.layoutOf(t.Elem(), depth)
		length, _ := t.constant()
		return layout{element.size * max(length, 0), element.align}
	case Basic:
		return layout{basics[t.basic].size, basics[t.basic].size}
	case Named:
		if enum, ok := t.Symbol.Node.(*ast.Enum); ok && enum.Base == nil {
			return layout{4, 4}
		} else if record, ok := t.Symbol.Node.(*ast.Record); ok && record.Bases == nil && record.Attrs == nil && record.Keyword != "union" &&
			!slices.ContainsFunc(record.Body.List, func(member ast.Stmt) bool { return anonymousRecord(member) != nil }) {
			return in.recordLayout(t, depth)
		}
	case Vector:
		v, _ := dialect.VectorType(t.name, in.Dialect)
		return in.vectorLayout(v)
	}
	return layout{halfSizes[t.name], halfSizes[t.name]}
}

func (in *Info) vectorLayout(v dialect.Vector) layout {
	const widestInCUDA = 16
	lane, lanes := in.layoutOf(Builtin(cmp.Or(v.ElementType(), v.Element)), 0).size, int64(v.Lanes)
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

func (in *Info) recordLayout(class Type, depth int) (total layout) {
	roundUp := func(n, to int64) int64 { return (n + to - 1) / to * to }
	for _, field := range in.Fields(class) {
		l := in.layoutOf(in.boundType(field, class.bindings()), depth+1)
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

// Layout returns a type's size and alignment in bytes, or zeros if only the compiler can tell.
func (in *Info) Layout(t Type) (size, align int64) {
	l := in.layoutOf(t, 0)
	return l.size, l.align
}
