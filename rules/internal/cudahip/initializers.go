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
		typed(n.X, func() sema.Type { return p.resultAt(n.Start) })
	case *ast.Call:
		for i, arg := range n.Args {
			typed(arg, func() sema.Type { return p.parameterType(n, i) })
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
		case !isScalar(t) && !p.Info.TypeOf(rest[0]).Is(t.Base):
			// Braces may be left out from here on, and the count is lost.
			return
		}
		rest = rest[taken:]
	}
}

func isScalar(t sema.Type) bool { return t.IsArithmetic() || len(t.Derived) > 0 && !isArray(t) }

func isArray(t sema.Type) bool {
	if len(t.Derived) == 0 {
		return false
	}
	_, is := t.Derived[0].(*ast.Array)
	return is
}

// partsOf returns the type of each element of an array, or each member of a plain struct.
func (p *state) partsOf(t sema.Type) func(i int) sema.Type {
	if isArray(t) {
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

func (p *state) fieldsOf(t sema.Type) (fields []sema.Type) {
	if t.Is("dim3") {
		return slices.Repeat([]sema.Type{{Base: "unsigned"}}, 3)
	}
	symbols := p.Info.Qualified("", t.Base)
	i := slices.IndexFunc(symbols, func(s *sema.Symbol) bool { return s.Kind == sema.Tag })
	if i < 0 || len(t.Derived) > 0 || p.Info.Qualified(t.Base, t.Base) != nil {
		return nil
	}
	record, ok := symbols[i].Node.(*ast.Record)
	if !ok || record.Bases != nil || record.Keyword == "union" {
		return nil
	}
	for _, member := range record.Body.List {
		d, ok := member.(*ast.Declaration)
		if !ok || sema.HasKeyword(d.Specs, "static") || sema.HasKeyword(d.Specs, "typedef") {
			continue
		}
		if len(d.Declarators) == 0 {
			break
		}
		for _, declarator := range d.Declarators {
			if declarator.Signature() == nil {
				fields = append(fields, p.Info.DeclaredBeside(symbols[i], d.Specs, declarator.Derived))
			}
		}
	}
	return fields
}

// resultAt returns the type that the function around a place returns.
func (p *state) resultAt(pos ast.Pos) sema.Type {
	if f := p.Info.FunctionAt(pos); f != nil && f.Symbol != nil {
		return p.Info.SymbolType(f.Symbol).Elem()
	}
	return sema.Type{}
}

// parameterType returns the type of a call's parameter, if all the function's declarations agree on it.
func (p *state) parameterType(call *ast.Call, i int) (t sema.Type) {
	for n, s := range p.Info.Resolve(call.Fun) {
		if s.Kind != sema.Func || i >= len(s.Declarator.Signature().Params) {
			return sema.Type{}
		}
		param := s.Declarator.Signature().Params[i]
		declared := p.Info.DeclaredBeside(s, param.Specs, param.Declarator.Derived)
		if n > 0 && (declared.Base != t.Base || len(declared.Derived) != len(t.Derived)) {
			return sema.Type{}
		}
		t = declared
	}
	return t
}
