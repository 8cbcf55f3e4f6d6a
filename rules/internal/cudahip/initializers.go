package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
)

// An initializer is the values in braces for one object.
type initializer struct {
	of     sema.Type
	values []ast.Expr
	// elided is set for the lanes of a vector that have no braces of their own.
	elided bool
}

// eachList visits the braced lists that a node gives a type to, and those inside them. None is empty.
func (p *state) eachList(node ast.Node, visit func(initializer)) {
	typed := func(x ast.Expr, t func() sema.Type) {
		if list, ok := x.(*ast.InitList); ok && list.Type == nil {
			p.visitList(t(), list, visit)
		}
	}
	switch n := node.(type) {
	case *ast.InitList:
		if n.Type != nil {
			p.visitList(p.Info.AsType(n.Type), n, visit)
		}
	case *ast.Declaration:
		for _, d := range n.Declarators {
			typed(d.Init, func() sema.Type { return p.Info.Declared(n.Specs, d.Derived) })
		}
	case *ast.Binary:
		typed(n.Y, func() sema.Type { return p.Info.TypeOf(n.X) })
	case *ast.Cast:
		typed(n.X, func() sema.Type { return p.Info.AsType(n.Type) })
	case *ast.Jump:
		typed(n.X, func() sema.Type { return p.Info.ResultAt(n.Start) })
	case *ast.Call:
		for i, arg := range n.Args {
			typed(arg, func() sema.Type { return p.Info.ParameterType(n, i) })
		}
	}
}

func (p *state) visitList(t sema.Type, list *ast.InitList, visit func(initializer)) {
	if len(list.Elems) == 0 || !t.Known() {
		return
	}
	visit(initializer{of: t, values: list.Elems})
	part := p.partsOf(t)
	for i, rest := 0, list.Elems; len(rest) > 0; i++ {
		t, taken := part(i), 1
		inner, braced := rest[0].(*ast.InitList)
		v, isVector := p.Info.Vector(t)
		switch {
		case braced && inner.Type == nil:
			p.visitList(t, inner, visit)
		case isVector && p.Info.TypeOf(rest[0]).IsArithmetic():
			taken = min(v.Lanes, len(rest))
			visit(initializer{t, rest[:taken], true})
		case !isScalar(t) && !sema.Identical(p.Info.TypeOf(rest[0]), t):
			// Braces may be left out from here on, and the count is lost.
			return
		}
		rest = rest[taken:]
	}
}

func isScalar(t sema.Type) bool { return t.IsArithmetic() || t.IsDerived() && !t.IsArray() }

// partsOf returns the type of each element of an array, or each member of a plain struct.
func (p *state) partsOf(t sema.Type) func(i int) sema.Type {
	if t.IsArray() {
		return func(int) sema.Type { return t.Elem() }
	}
	fields := p.fieldsOf(t)
	return func(i int) sema.Type {
		if i < len(fields) {
			return fields[i]
		}
		return sema.Type{}
	}
}

func (p *state) fieldsOf(t sema.Type) []sema.Type {
	if t.Is("dim3") {
		return slices.Repeat([]sema.Type{sema.Builtin("unsigned")}, 3)
	}
	return p.Info.Elements(t)
}
