package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/rules/internal/pass"
)

// complexVectors has the vector that each complex type is another name for.
var complexVectors = map[string]string{
	"cuComplex": "float2", "cuFloatComplex": "float2", "cuDoubleComplex": "double2", "cufftComplex": "float2", "cufftDoubleComplex": "double2",
	"hipComplex": "float2", "hipFloatComplex": "float2", "hipDoubleComplex": "double2", "hipfftComplex": "float2", "hipfftDoubleComplex": "double2",
}

// An initializer is the values in braces for one object, as one instantiation of its template has them.
type initializer struct {
	*sema.Typer
	of     sema.Type
	values []ast.Expr
	// elided is set for the lanes of a vector that have no braces of their own.
	elided bool
	// isDirect is set for T x{} and T{}, which may call an explicit constructor.
	isDirect bool
	// spelling is the source that names the type, or nil.
	spelling ast.Node
}

// A bracedList is an initializer in all the instantiations of its template, or the only one if it is in none.
type bracedList struct {
	// written is how the template itself has it. Its Typer is nil if only instantiations show the list.
	written   initializer
	instances []initializer
	// isInAll is false for lanes with no braces, if other instantiations group the values differently.
	isInAll bool
}

// onLists makes the hooks of a rule that uses eachList.
func onLists(matters func(*state, initializer) bool, visit func(*state, bracedList)) hooks {
	each := func(p *state, node ast.Node) {
		p.eachList(node, func(list initializer) bool { return matters(p, list) }, func(list bracedList) { visit(p, list) })
	}
	return hooks{
		pass.On(func(p *state, n *ast.InitList) { each(p, n) }), pass.On(func(p *state, n *ast.Declaration) { each(p, n) }),
		pass.On(func(p *state, n *ast.Binary) { each(p, n) }), pass.On(func(p *state, n *ast.Cast) { each(p, n) }),
		pass.On(func(p *state, n *ast.Jump) { each(p, n) }), pass.On(func(p *state, n *ast.Call) { each(p, n) }),
	}
}

// eachList visits the braced lists that a node gives a type to, and those inside them. None is empty.
// Instantiations are looked at if a type is dependent, and matters says that some list could need an edit.
func (p *state) eachList(node ast.Node, matters func(initializer) bool, visit func(bracedList)) {
	written := p.listsOf(p.Info.Typer, node)
	if !slices.ContainsFunc(written, matters) {
		for i := range written {
			visit(bracedList{written[i], written[i : i+1], true})
		}
		return
	}
	type place struct {
		first  ast.Expr
		elided bool
	}
	var order []*bracedList
	lists, typers := map[place]*bracedList{}, p.Info.Instances(node.Range().Start)
	for _, t := range typers {
		for _, each := range p.listsOf(t, node) {
			list := lists[place{each.values[0], each.elided}]
			if list == nil {
				list = new(bracedList)
				lists[place{each.values[0], each.elided}], order = list, append(order, list)
			}
			list.instances = append(list.instances, each)
		}
	}
	for _, each := range written {
		if list := lists[place{each.values[0], each.elided}]; list != nil {
			list.written = each
		}
	}
	for _, list := range order {
		list.isInAll = len(list.instances) == len(typers)
		visit(*list)
	}
}

func (p *state) listsOf(t *sema.Typer, node ast.Node) (lists []initializer) {
	typed := func(x ast.Expr, describe func() initializer) {
		if list, ok := x.(*ast.InitList); ok && list.Type == nil {
			lists = p.addList(lists, t, describe(), list)
		}
	}
	switch n := node.(type) {
	case *ast.InitList:
		if n.Type != nil {
			lists = p.addList(lists, t, initializer{of: t.AsType(n.Type), isDirect: true, spelling: p.withTypename(n.Type)}, n)
		}
	case *ast.Declaration:
		for _, d := range n.Declarators {
			typed(d.Init, func() initializer {
				return initializer{of: t.Declared(n.Specs, d.Derived), isDirect: !d.Assign, spelling: p.typeSpelling(n.Specs, d.Derived)}
			})
		}
	case *ast.Binary:
		typed(n.Y, func() initializer { return initializer{of: t.TypeOf(n.X)} })
	case *ast.Cast:
		typed(n.X, func() initializer { return initializer{of: t.AsType(n.Type), isDirect: true, spelling: n.Type} })
	case *ast.Jump:
		typed(n.X, func() initializer {
			result := initializer{of: t.ResultAt(n.Start)}
			if f := p.Info.FunctionAt(n.Start); f != nil && f.Definition != nil && len(f.Definition.Declarator.Derived) == 1 {
				result.spelling = p.typeSpelling(f.Definition.Specs, nil)
			}
			return result
		})
	case *ast.Call:
		for i, arg := range n.Args {
			typed(arg, func() initializer { return initializer{of: t.ParameterType(n, i)} })
		}
	}
	return lists
}

func (p *state) addList(lists []initializer, t *sema.Typer, whole initializer, list *ast.InitList) []initializer {
	if len(list.Elems) == 0 || whole.of.Kind == sema.Unknown {
		return lists
	}
	whole.Typer, whole.values = t, list.Elems
	if vector := complexVectors[whole.of.Name()]; vector != "" && whole.of.Kind == sema.Opaque && !whole.of.Varies {
		whole.of = sema.Builtin(vector)
	}
	lists = append(lists, whole)
	part := p.partsOf(whole.of)
	for i, rest := 0, list.Elems; len(rest) > 0; i++ {
		of, taken := part(i), 1
		inner, braced := rest[0].(*ast.InitList)
		designated, isDesignated := rest[0].(*ast.Designated)
		v, isVector := p.Info.Vector(of)
		switch {
		case isDesignated:
			// The count is lost for the values after it that have no designator.
			part = func(int) sema.Type { return sema.Type{} }
			if inner, braced = designated.Value.(*ast.InitList); braced && inner.Type == nil {
				lists = p.addList(lists, t, initializer{of: p.designatedType(t, whole.of, designated.Target)}, inner)
			}
		case braced && inner.Type == nil:
			lists = p.addList(lists, t, initializer{of: of}, inner)
		case isVector && t.TypeOf(rest[0]).IsArithmetic():
			taken = min(v.Lanes, len(rest))
			lists = append(lists, initializer{Typer: t, of: of, values: rest[:taken], elided: true})
		case len(rest) > 1 && !isScalar(of) && !sema.Identical(t.TypeOf(rest[0]), of):
			// Braces may be left out from here on, and the count is lost.
			return lists
		}
		rest = rest[taken:]
	}
	return lists
}

// designatedType returns the type of the part of a whole that a chain of designators leads to.
func (p *state) designatedType(t *sema.Typer, whole sema.Type, target ast.Expr) sema.Type {
	switch target := target.(type) {
	case nil:
		return whole
	case *ast.Index:
		return p.designatedType(t, whole, target.X).Elem()
	case *ast.Member:
		for _, field := range p.Info.Fields(p.designatedType(t, whole, target.X)) {
			if field.Name == sema.LastName(target.Name) {
				return t.SymbolType(field)
			}
		}
	}
	return sema.Type{}
}

// typeSpelling returns the name that gives a declarator its whole type, or nil.
func (p *state) typeSpelling(specs []ast.Spec, derived []ast.Derivation) ast.Node {
	if name := sema.TypeName(specs); name != nil && len(derived) == 0 {
		return p.withTypename(name)
	}
	return nil
}

func (p *state) withTypename(name ast.Node) ast.Node {
	if before := p.Tokens.Index(name.Range().Start) - 1; p.Spelling(before) == "typename" {
		return spans.Between(p.Tokens.At(before).Start, name.Range().End)
	}
	return name
}

// nameAt returns a piece that names a template's type parameter at a place, or nil.
func (p *state) nameAt(t sema.Type, pos ast.Pos) any {
	if t.Kind == sema.Generic && p.Info.Lookup(t.Symbol.Name, pos) == t.Symbol {
		return t.Symbol.Name
	}
	return nil
}

func isScalar(t sema.Type) bool { return t.IsArithmetic() || t.IsDerived() && !t.IsArray() }

// partsOf returns the type of each element of an array, or each member of a plain struct.
func (p *state) partsOf(t sema.Type) func(i int) sema.Type {
	if t.IsArray() {
		return func(int) sema.Type { return t.Elem() }
	}
	fields := p.Info.Elements(t)
	if t.Is("dim3") {
		fields = slices.Repeat([]sema.Type{sema.Builtin("unsigned")}, 3)
	}
	return func(i int) sema.Type {
		if i < len(fields) {
			return fields[i]
		}
		return sema.Type{}
	}
}
