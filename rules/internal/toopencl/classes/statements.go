package classes

import (
	"slices"
	"strconv"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

// lowerData rewrites what is outside functions.
func (r *resolver) lowerData(decls []ast.Stmt) {
	for _, d := range decls {
		r.frame = frame{isConstant: true}
		switch n := d.(type) {
		case *ast.Namespace:
			r.lowerData(n.Decls)
		case *ast.Linkage:
			r.lowerData(n.Decls)
		case *ast.Using:
			if n.Type != nil {
				r.lower(n)
			}
		default:
			data, isDeclaration := d.(*ast.Declaration)
			if f, _ := r.functionDeclaredBy(d); f == nil && (!isDeclaration || len(data.Declarators) != 1 || !r.definesStaticMember(data)) {
				r.lower(d)
			}
		}
	}
	r.frame = frame{}
}

// lower rewrites a statement, a specifier or a part of one.
func (r *resolver) lower(node ast.Node) {
	switch n := node.(type) {
	case nil:
	case *ast.Type:
		r.lowerSpecs(n.Specs, nil)
		r.lowerSteps(n.Derived)
	case ast.Expr:
		r.eval(n)
	case *ast.TypeName:
		r.lowerTypeName(n.Name)
	case *ast.Record:
		r.lowerRecord(n)
	case *ast.Enum:
		r.lowerEnum(n, nil)
	case *ast.Attribute:
		r.asConstant(func() { children(n, r.lower) })
	case *ast.Declaration:
		r.lowerDeclaration(n)
	case *ast.Using:
		if r.dropUsing(n); n.Type != nil {
			r.lower(n.Type)
			r.lowerDeclaredName(n.Names[0])
		}
	case *ast.Namespace:
		r.openNamespace(n)
	case *ast.Param:
		r.refuse(n, "OpenCL C has no declarations in conditions")
	case *ast.Opaque:
		r.checkUnvisited(n.Span)
	case *ast.Case:
		r.asConstant(func() { r.lower(n.Value) })
	case *ast.Jump:
		r.lowerJump(n)
	case *ast.RangeFor:
		r.lowerRangeFor(n)
	case *ast.If, *ast.While, *ast.Do, *ast.For, *ast.Switch:
		r.lowerControl(n)
	default:
		children(n, r.lower)
	}
}

func (r *resolver) asConstant(lower func()) {
	outer := r.isConstant
	r.isConstant = true
	lower()
	r.isConstant = outer
}

func (r *resolver) lowerControl(n ast.Node) {
	var condition ast.Node
	tested := sema.Builtin("bool")
	switch n := n.(type) {
	case *ast.If:
		if condition = n.Cond; n.Init != nil {
			r.refuse(n.Init, "OpenCL C has no declarations in conditions")
		}
	case *ast.While:
		condition = n.Cond
	case *ast.Do:
		condition = n.Cond
	case *ast.For:
		condition = n.Cond
	case *ast.Switch:
		condition, tested = n.Cond, sema.Builtin("int")
	}
	children(n, func(child ast.Node) {
		if x, ok := child.(ast.Expr); ok && child == condition {
			r.convert(x, tested, direct)
		} else {
			r.lower(child)
		}
	})
}

func (r *resolver) lowerSpecs(specs []ast.Spec, whole *ast.Declaration) {
	for _, spec := range specs {
		if enum, ok := spec.(*ast.Enum); ok {
			r.lowerEnum(enum, whole)
		} else if r.Text(spec) == "typename" {
			r.removeWord(spec)
		} else {
			r.lower(spec)
		}
	}
}

func (r *resolver) lowerSteps(steps []ast.Derivation) {
	for _, step := range steps {
		if array, ok := step.(*ast.Array); ok && array.Len != nil {
			r.asConstant(func() { r.eval(array.Len) })
		}
	}
}

// lowerTypeName rewrites the name of a type, or writes out the type of a decltype.
func (r *resolver) lowerTypeName(name ast.Expr) {
	if r.lowered[name] {
		return
	}
	r.lowered[name] = true
	if call, ok := name.(*ast.Call); ok && !r.isMacroUse(call) {
		t := r.operandType(call)
		if spelled := r.spell(t, ""); spelled == nil || t.IsDerived() && t.Kind != sema.Pointer {
			r.doubt(call.Args[0])
		} else {
			r.replace(call, spelled)
		}
		return
	}
	if r.isMacroUse(name) {
		r.eval(name)
		return
	}
	r.markVisited(name)
	symbols := r.Info.Resolve(name)
	i := slices.IndexFunc(symbols, (*sema.Symbol).IsType)
	switch t := r.Info.AsType(name); {
	case i >= 0:
		r.useSymbol(name, symbols[i])
		if t.Reference {
			r.refuse(name, "an alias of a reference is not translated to OpenCL C")
		}
	case t.Kind == sema.Named:
		// In a class, its constructors hide its name.
		r.replace(name, r.entityOfType(t))
	case symbols == nil:
		r.useUndeclared(name)
	}
}

// operandType returns the type that decltype or typeof gives. It is unknown where that would be a reference.
func (r *resolver) operandType(call *ast.Call) sema.Type {
	if len(call.Args) != 1 {
		return sema.Type{}
	}
	v := r.eval(call.Args[0])
	_, isMember := call.Args[0].(*ast.Member)
	if symbols := r.Info.Resolve(call.Args[0]); sema.LastName(call.Fun) == "decltype" &&
		(v.isLvalue && !isMember && !pass.IsName(call.Args[0]) || symbols != nil && r.Info.SymbolType(symbols[0]).Reference) {
		return sema.Type{}
	}
	return v.Type
}

// declaredType is sema's, but with decltype read as the walk does.
func (r *resolver) declaredType(specs []ast.Spec, steps []ast.Derivation) sema.Type {
	if call, ok := sema.TypeName(specs).(*ast.Call); ok && !r.isMacroUse(call) && len(steps) == 0 {
		return r.operandType(call)
	}
	return r.Info.Declared(specs, steps)
}

func (r *resolver) markVisited(name ast.Node) {
	for _, t := range r.Tokens.Within(name.Range()) {
		r.visited[t.Start] = true
	}
}

// useSymbol writes the name of a variable, a type or an enumerator.
func (r *resolver) useSymbol(name ast.Node, s *sema.Symbol) {
	e := r.entityOf(s)
	if e == nil {
		return
	}
	r.refer(name, e)
	n, isDeclaration := s.Node.(*ast.Declaration)
	_, isUsing := s.Node.(*ast.Using)
	if s.Scope.Kind != sema.ClassScope || r.lowered[s.Node] || !isUsing && (!isDeclaration || !isLoweredOnUse(n)) {
		return
	}
	if r.lowered[s.Node] = true; s.Kind != sema.Alias && s.Declarator.Init == nil || s.IsOutOfLine() {
		r.refuse(name, "a static member needs its value in the class to become OpenCL C")
	}
	outer := r.frame
	r.frame = frame{isConstant: true}
	r.lower(s.Node)
	r.frame = outer
}

func (r *resolver) useUndeclared(name ast.Expr) {
	r.undeclared[sema.LastName(name)] = true
	ast.Walk(name, func(node ast.Node) bool {
		if instance, ok := node.(*ast.Instance); ok {
			for _, arg := range instance.Args {
				r.asConstant(func() { r.lower(arg) })
			}
			return false
		}
		return true
	})
}

// lowerDeclaredName writes the name in the declaration of a variable, an alias or an enumerator.
func (r *resolver) lowerDeclaredName(name ast.Expr) *sema.Symbol {
	id := sema.LastIdent(name)
	if id == nil {
		return nil
	}
	r.markVisited(name)
	if s := r.Info.Lookup(id.Name, id.Start); s != nil && s.Local && s.Span == id.Span {
		return s
	}
	for _, s := range r.Info.Named(id.Name) {
		if s.Span == id.Span && r.entityOf(s) != nil {
			r.replace(name, r.entityOf(s))
			return s
		}
	}
	return nil
}

func (r *resolver) lowerDeclaration(n *ast.Declaration) {
	if isPrototype(n) {
		r.refuse(n, "a function's declaration in a block is not translated to OpenCL C")
		return
	}
	r.lowerSpecs(n.Specs, n)
	var deduced sema.Type
	for _, d := range n.Declarators {
		if _, binds := d.Name.(*ast.Binding); binds {
			r.refuse(d.Name, "OpenCL C has no structured bindings")
			continue
		}
		s := r.lowerDeclaredName(d.Name)
		r.lowerSteps(d.Derived)
		for _, attribute := range d.Attrs {
			r.lower(attribute)
		}
		if lambda, ok := d.Init.(*ast.Lambda); ok && len(n.Declarators) == 1 && r.function != nil {
			r.lambdas[d] = r.lowerLambda(lambda)
			continue
		}
		if sema.HasKeyword(n.Specs, "typedef") {
			continue
		}
		t := r.declaredType(n.Specs, d.Derived)
		outer := r.isConstant
		isStatic := r.function == nil || sema.HasKeyword(n.Specs, "static") || r.Info.Placed(n.Specs) != ast.SpaceNone
		r.isConstant = outer || isStatic
		if sema.HasKeyword(n.Specs, "auto") {
			t = r.deduce(n.Specs, d, r.eval(initialValue(d)), initialValue(d))
			if d != n.Declarators[0] && (t.IsDerived() && d.Derived == nil || deduced.IsDerived()) {
				r.refuse(d, "OpenCL C has no `auto`, and these pointers need a declaration each")
			}
			if d == n.Declarators[0] {
				deduced = t
				r.spellAuto(n.Specs, d, t)
			}
		}
		if t.Const = t.Const || sema.HasKeyword(n.Specs, "constexpr"); s != nil {
			r.variables[s] = t
		}
		r.checkObject(t, d)
		r.initializeVariable(n, d, t)
		r.isConstant = outer
		if r.function != nil && definedRecord(n) != nil && d == n.Declarators[0] {
			r.takeApart(n)
		}
	}
	if r.function != nil && definedRecord(n) != nil && len(n.Declarators) == 0 {
		r.takeApart(n)
	}
}

// initialValue returns the one value that a variable is made from, or its whole initializer.
func initialValue(d *ast.Declarator) ast.Expr {
	switch init := d.Init.(type) {
	case *ast.Arguments:
		if len(init.Args) == 1 {
			return init.Args[0]
		}
	case *ast.InitList:
		if init.Type == nil && !d.Assign && len(init.Elems) == 1 {
			return init.Elems[0]
		}
	}
	return d.Init
}

// deduce returns the type of a variable that is declared auto.
func (r *resolver) deduce(specs []ast.Spec, d *ast.Declarator, v value, from ast.Node) sema.Type {
	t := v.Type
	switch written := (sema.Type{Const: sema.HasKeyword(specs, "const"), Volatile: sema.HasKeyword(specs, "volatile")}); {
	case referenceIn(d.Derived) != nil && len(d.Derived) == 1:
		t = t.AsPartOf(written)
		t.Reference = true
	case len(d.Derived) == 0:
		t = t.Copied().AsPartOf(written)
	case len(d.Derived) == 1 && sema.Depth(d.Derived, false) == 1 && t.IsDerived():
		t = sema.PointerTo(t.Elem().AsPartOf(written))
		t.Const = sema.HasKeyword(d.Derived[0].(*ast.Pointer).Specs, "const")
	default:
		t = sema.Type{}
	}
	// The last stage knows more of the toolkit's types.
	if from != nil && (!t.Base().Known() || t.Varies) && (t.Reference || t.Varies || !v.isCertain() || pass.Holds(from, func(id *ast.Ident) bool { return r.Macros.Lookup(id.Name) != nil })) {
		r.doubt(from)
	}
	return t
}

// spellAuto writes a deduced type in place of auto and of the declarator's own steps.
func (r *resolver) spellAuto(specs []ast.Spec, d *ast.Declarator, t sema.Type) {
	if t.Base().Kind == sema.Opaque && !t.Reference && !t.IsDerived() {
		return
	}
	const name = "\x00"
	r.restsOnTypes = true
	if t.Const && !t.IsDerived() && sema.HasKeyword(specs, "constexpr") {
		t.Const = false
	}
	spelled := r.spell(t, name)
	if spelled == nil || d.Name == nil {
		if t.Reference {
			r.doubt(d)
		}
		return
	}
	if c := t.Base(); c.Kind == sema.Named {
		if e, ok := r.entityOfType(c).(*entity); ok {
			r.checkHidden(e, d.Start)
		}
	}
	first := slices.IndexFunc(specs, func(s ast.Spec) bool { return slices.Contains([]string{"auto", "const", "volatile"}, r.Text(s)) })
	var kept text
	for _, spec := range specs[first:] {
		if !slices.Contains([]string{"auto", "const", "volatile"}, r.Text(spec)) {
			kept = append(kept, spec, " ")
		}
	}
	r.replace(spans.Between(specs[first].Range().Start, d.Name.Range().End), kept, spelled.with(name, d.Name))
}

// with returns the text with a part in place of each string that stands for it.
func (t text) with(placeholder string, part any) text {
	result := slices.Clone(t)
	for i, item := range result {
		switch item := item.(type) {
		case text:
			result[i] = item.with(placeholder, part)
		case string:
			if item == placeholder {
				result[i] = part
			}
		}
	}
	return result
}

func (r *resolver) lowerJump(n *ast.Jump) {
	f := r.function
	switch {
	case n.Keyword != "return" || f == nil:
	case n.X == nil && f.isConstructor:
		r.replace(n, "return ", r.self, ";")
	case n.X == nil:
	default:
		if f.deducesResult && !f.result.Known() {
			f.result = r.deduce(f.current.specs, &ast.Declarator{Derived: f.current.declarator.Derived[1:]}, r.eval(n.X), n.X)
		}
		if s := r.Info.Resolve(n.X); r.typeHas(f.result, copyConstructor) && s != nil && s[0].Local && s[0].Kind == sema.Variable && !r.variables[s[0]].Reference {
			// Compilers build a function's one result in place, and are free to copy others or not.
			if r.eval(n.X); pass.Holds(f.current.stmt, func(other *ast.Jump) bool { return other != n && other.Keyword == "return" }) {
				r.refuse(n, "whether this calls the copy constructor is up to the compiler")
			}
			return
		}
		r.convert(n.X, f.result, implicit)
	}
}

// lowerRangeFor counts through an array, or through a list in braces.
func (r *resolver) lowerRangeFor(n *ast.RangeFor) {
	d, indent := n.Var.Declarator, r.IndentAt(n.Start)
	over, array, length := r.eval(n.Over), r.postfixOperand(n.Over), ""
	var before text
	name := r.unusedWord(sema.LastName(d.Name) + "_index")
	element := value{Type: over.Elem(), isLvalue: true}
	if list, ok := n.Over.(*ast.InitList); ok && list.Type == nil && len(list.Elems) > 0 {
		element.Type, length = r.eval(list.Elems[0]).Copied(), strconv.Itoa(r.Info.Gaps.Length(list))
		for _, x := range list.Elems {
			r.convert(x, element.Type, implicit)
		}
		element.Const, array = true, text{r.unusedWord(sema.LastName(d.Name) + "_values")}
		before = text{r.spell(element.Type, array[0].(string)), "[] = ", list, ";"}
	} else if over.IsArray() {
		length = r.lengthOf(n.Over, over.Type)
		if !isFixedPlace(n.Over) || pass.Holds(n.Over, func(id *ast.Ident) bool { return id.Name == sema.LastName(d.Name) }) {
			array = text{r.unusedWord(sema.LastName(d.Name) + "_values")}
			before = text{r.spell(over.Copied(), array[0].(string)), " = ", n.Over, ";"}
		}
	}
	if length == "" || d.Name == nil || !pass.IsName(d.Name) || before != nil && before[0].(text) == nil {
		r.refuse(n.Over, "OpenCL C has no range-based `for`, and this is not an array of known size")
		return
	}
	r.lowerSpecs(n.Var.Specs, nil)
	t := r.Info.Declared(n.Var.Specs, d.Derived)
	if sema.HasKeyword(n.Var.Specs, "auto") {
		t = r.deduce(n.Var.Specs, d, element, n.Over)
		r.spellAuto(n.Var.Specs, d, t)
	}
	if (r.classOf(t) != nil || r.classOf(element.Type) != nil) && (!sema.Identical(t, element.Type) || r.typeHas(t, copyConstructor)) {
		r.refuse(n.Var, "the conversion of these elements is not translated to OpenCL C")
	}
	if s := r.lowerDeclaredName(d.Name); s != nil {
		r.variables[s] = t
	}
	r.lower(n.Body)
	variable := text{n.Var, " = ", array, "[", name, "];"}
	if block, ok := n.Body.(*ast.Block); ok {
		r.replace(spans.Between(block.Start, block.Start+1), "{", r.breakIn(block), variable)
	} else {
		r.replace(n.Body, "{ ", variable, " ", n.Body, " }")
	}
	closing := r.tokenAt(n.Over.Range().End)
	r.replace(spans.Between(n.Start, closing.End), "for (int ", name, " = 0; ", name, " < ", length, "; ", name, "++)")
	if before != nil {
		if r.tokenBefore(n.Start).InDirective {
			r.refuse(n.Over, "OpenCL C has no range-based `for`, and this one's array needs a variable")
		}
		r.replace(n, "{\n", indent, before, "\n", indent, n, "\n", indent, "}")
	}
}

// lengthOf spells the length of an array, which its initializer may give, or gives "".
func (r *resolver) lengthOf(x ast.Expr, t sema.Type) string {
	if s := r.Info.Resolve(x); t.Length() == nil && s != nil && s[0].Declarator != nil {
		if list, ok := s[0].Declarator.Init.(*ast.InitList); ok && t.Elem().IsArithmetic() && !r.hasDirective(list.Span) && !slices.ContainsFunc(list.Elems, r.isMacroUse) {
			return strconv.Itoa(r.Info.Gaps.Length(list))
		}
	}
	return r.bound(t)
}

// isFixedPlace is true of a variable and its members, which are in the same place whenever they are named.
func isFixedPlace(x ast.Expr) bool {
	if m, ok := x.(*ast.Member); ok {
		return m.Arrow && sema.LastName(m.X) == "this" || !m.Arrow && isFixedPlace(m.X)
	}
	return pass.IsName(x)
}

// breakIn returns what goes before a statement that is added to a block.
func (w *writer) breakIn(block *ast.Block) string {
	first := w.tokenAt(block.Start + 1)
	switch {
	case !first.StartsLine:
		return " "
	case len(block.List) == 0 || first.Kind == token.RBrace:
		return "\n" + w.IndentAt(block.End-1) + "  "
	}
	return "\n" + w.IndentAt(block.List[0].Range().Start)
}
