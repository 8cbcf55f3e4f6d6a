package sema

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
)

// A Typer gives the types in one file, for one set of template arguments.
type Typer struct {
	// in is the file being translated, and home the one whose nodes are read, which may be an include.
	in, home *Info
	bindings *bindings
	// arguments gives the types of the parameters of the macro being looked into.
	arguments map[string]Type
	cache     typeCache
	// lastCallees are the functions that lastCall may reach.
	lastCall    *ast.Call
	lastCallees []candidate
	nested      lastNested
}

// lastNested holds the last qualified name and the last template arguments that were read. An argument is tried
// as a function, a constant and a type, which would otherwise multiply the work for each level of nesting.
type lastNested struct {
	name    *ast.Qualified
	meaning meaning
	written []ast.Expr
	args    []Type
}

// under returns a Typer for another file or other arguments.
func (t *Typer) under(home *Info, b *bindings) *Typer {
	switch {
	case home == t.in && b == nil:
		return t.in.Typer
	case home == t.home && b == t.bindings:
		return t
	}
	return &Typer{in: t.in, home: home, bindings: b}
}

// Declared returns the type that specifiers and a declarator's steps give.
func (t *Typer) Declared(specs []ast.Spec, steps []ast.Derivation) Type {
	return t.derive(t.specified(specs), steps)
}

// DeclaredBeside is Declared for specifiers that are written in the file of a symbol, which may be an include.
func (t *Typer) DeclaredBeside(s *Symbol, specs []ast.Spec, steps []ast.Derivation) Type {
	return t.under(s.Info, t.bindings).Declared(specs, steps)
}

func (t *Typer) specified(specs []ast.Spec) (result Type) {
	var words keywords
	var isConst, isVolatile bool
	for _, spec := range specs {
		switch s := spec.(type) {
		case *ast.Keyword:
			words.add(s.Text)
			isConst, isVolatile = isConst || s.Text == "const", isVolatile || s.Text == "volatile"
		case *ast.TypeName:
			result = t.AsType(s.Name)
		case *ast.Record:
			if s.Body == nil {
				result = t.tagged(s.Name)
			} else if body := t.home.regionAt(s.Body.Start); body.Symbol != nil {
				result = t.classOf(body)
			}
		case *ast.Enum:
			if own := t.home.enums[s]; own != nil && s.Name == nil {
				result = t.class(own)
			} else {
				result = t.tagged(s.Name)
			}
		}
	}
	if basic, ok := words.typed(); ok {
		result = basic
	}
	return result.qualified(isConst, isVolatile)
}

// tagged reads the name after struct or enum, which no variable or typedef hides.
func (t *Typer) tagged(name ast.Expr) Type {
	isTag := func(s *Symbol) bool { return s.Kind == Tag }
	m := t.resolve(name)
	if m.symbols = filter(m.symbols[:min(len(m.symbols), 2*crowd+1)], isTag); m.symbols == nil && qualifierOf(name) == nil {
		others := t.in.Global(LastName(name))
		if t.in.Dialect == ast.OpenCL {
			// In C, a tag that is defined in a struct is visible outside it.
			others = t.in.everywhere(LastName(name))
		}
		m.symbols = filter(others[:min(len(others), crowd)], isTag)
	}
	return t.typeMeant(name, m)
}

func (t *Typer) derive(result Type, steps []ast.Derivation) Type {
	for _, step := range slices.Backward(steps) {
		switch step := step.(type) {
		case *ast.Pointer:
			if step.Op != "*" {
				result.Reference = true
				continue
			}
			result = derived(Pointer, result).qualified(HasKeyword(step.Specs, "const"), HasKeyword(step.Specs, "volatile"))
		case *ast.Array:
			result = derived(Array, result)
			result.parts.written, result.parts.reader = step.Len, t
		case *ast.Signature:
			if step.Result != nil {
				result = t.AsType(step.Result)
			}
			result = derived(Signature, result)
			for _, param := range step.Params {
				if p := t.Declared(param.Specs, param.Declarator.Derived); !p.Is("void") {
					result.parts.args, result.parts.isDependent = append(result.parts.args, p), result.parts.isDependent || p.IsDependent()
				}
			}
		}
	}
	return result
}

var typeOperators = []string{"decltype", "typeof", "__typeof__", "__typeof", "_Atomic"}

// AsType reads a template argument, or the like, as a type.
func (t *Typer) AsType(x ast.Expr) Type {
	switch x := x.(type) {
	case nil:
		return Type{}
	case *ast.Type:
		return t.Declared(x.Specs, x.Derived)
	case *ast.Call:
		if len(x.Args) == 1 && slices.Contains(typeOperators, LastName(x.Fun)) {
			return t.TypeOf(x.Args[0])
		}
		return Type{}
	}
	return t.typeMeant(x, t.resolve(x))
}

// typeMeant returns the type that a name stands for, given the result of looking it up.
func (t *Typer) typeMeant(name ast.Expr, m meaning) Type {
	if m.isDependent && (m.symbols == nil || m.isUnsure) {
		return Type{Kind: Dependent}
	}
	if m.isUnsure || !t.in.enter() {
		return Type{}
	}
	defer t.in.leave()
	// A name that many branches declare is judged by the first few.
	const enough = 4
	var types choice
	last := LastName(name)
	if len(m.symbols) == 0 || !m.symbols[0].Local {
		defs := t.in.Macros.Lookup(last)
		for _, def := range defs[:min(len(defs), enough)] {
			types.add(t.macroType(def, name), t.in.Dialect)
		}
	}
	hasClass := false
	for _, s := range m.symbols[:min(len(m.symbols), crowd)] {
		switch {
		case types.count > enough:
		case s.Kind == Tag && !hasClass:
			hasClass = true
			types.add(t.instanceOf(s, m, name), t.in.Dialect)
		case s.isConstructor() && s.Scope.Symbol != nil && !hasClass:
			// In a class, its constructors hide its name.
			hasClass = true
			class := meaning{symbols: t.in.declaredIn(s.Scope.Symbol.Scope, last), bindings: m.bindings}
			types.add(t.instanceOf(s.Scope.Symbol, class, name), t.in.Dialect)
		case s.Kind == Alias && !t.in.isBeingTyped(s, m.bindings), s.Kind == TypeParameter:
			types.add(t.boundType(s, t.explicitBindings(s, m.bindings, name)), t.in.Dialect)
		case s.Kind == Parameter && s.Scope.Kind == TemplateScope:
			types.add(Type{Kind: Dependent}, t.in.Dialect)
		case s.Kind == MacroParameter:
			types.add(t.passedAsType(s), t.in.Dialect)
		}
	}
	if types.count == 0 {
		return t.unseenType(name)
	}
	return types.Type
}

// unseenType reads a name that is not declared in view.
func (t *Typer) unseenType(name ast.Expr) Type {
	if result, isTrait := t.transformed(name); isTrait {
		return result
	}
	result := builtin(LastName(name), t.in.Dialect)
	if qualifier := qualifierOf(name); qualifier != nil && !result.IsArithmetic() {
		if _, isMember := templateArguments(qualifier); isMember {
			return Type{}
		}
		result = Type{Kind: Opaque, name: Path(name)}
	}
	written, _ := templateArguments(name)
	if len(written) == 0 || result.Kind != Opaque {
		return result
	}
	args := t.templateArguments(written)
	result.parts = &typeParts{args: args, isDependent: slices.ContainsFunc(args, Type.IsDependent)}
	return result
}

// macroType reads a macro's body as a type made of words and stars.
func (t *Typer) macroType(def *macro.Definition, use ast.Node) Type {
	var words keywords
	var last string
	stars := 0
	for _, word := range def.Body {
		switch word.Kind {
		case token.Ident:
			last = def.File.Spelling(word)
			words.add(last)
		case token.Star:
			stars++
		case token.Scope:
			if last != "std" {
				return Type{}
			}
		default:
			return Type{}
		}
	}
	result, isBasic := words.typed()
	if _, isStandard := basicKinds[last]; !isStandard && slices.ContainsFunc(def.Body, func(t token.Token) bool { return t.Kind == token.Scope }) {
		return Type{}
	} else if !isBasic && last == def.Name {
		result = builtin(last, t.in.Dialect)
	} else if !isBasic && last != "" {
		result = t.AsType(&ast.Ident{Span: use.Range(), Name: last})
	}
	for range stars {
		result = derived(Pointer, result)
	}
	return result
}

// A boundSymbol is a symbol with the arguments of the templates around it.
type boundSymbol struct {
	*Symbol
	bindings *bindings
}

func bound(s *Symbol, b *bindings) boundSymbol {
	if b != nil && s.written.template() == nil {
		b = nil
	}
	return boundSymbol{s, b}
}

type symbolType struct {
	Type
	isDone bool
}

// isBeingTyped guards against typedef S S.
func (in *Info) isBeingTyped(s *Symbol, b *bindings) bool {
	known := in.symbolTypes[bound(s, b)]
	return known != nil && !known.isDone
}

// SymbolType returns the type of a variable or function, or the one that an alias names.
func (t *Typer) SymbolType(s *Symbol) Type { return t.boundType(s, t.bindings) }

func (t *Typer) boundType(s *Symbol, b *bindings) Type {
	switch {
	case s.Kind == Enumerator:
		return intKind.typed()
	case s.Kind == Tag:
		return t.under(s.Info, b).class(s)
	case s.Kind == TypeParameter:
		return b.of(s)
	case s.Declarator == nil:
		return Type{}
	}
	in, key := t.in, bound(s, b)
	if known := in.symbolTypes[key]; known != nil {
		return known.Type
	}
	if !in.enter() {
		return Type{}
	}
	defer in.leave()
	if in.symbolTypes == nil {
		in.symbolTypes = map[boundSymbol]*symbolType{}
	}
	entry := new(symbolType)
	in.symbolTypes[key] = entry
	entry.Type, entry.isDone = t.under(s.Info, key.bindings).declaredBy(s), true
	if in.work > maxWork {
		delete(in.symbolTypes, key)
	}
	return entry.Type
}

func (t *Typer) declaredBy(s *Symbol) Type {
	d := s.Declarator
	if !HasKeyword(s.Specs, "auto") {
		return t.Declared(s.Specs, d.Derived)
	}
	if definition, ok := s.Node.(*ast.Function); ok && d.Signature() != nil && d.Signature().Result == nil {
		return t.derive(t.returned(definition.Body), []ast.Derivation{d.Signature()})
	}
	init := d.Init
	switch list := init.(type) {
	case nil:
		return t.Declared(s.Specs, d.Derived)
	case *ast.Arguments:
		if len(list.Args) == 1 {
			init = list.Args[0]
		}
	case *ast.InitList:
		if list.Type == nil && !d.Assign && len(list.Elems) == 1 {
			init = list.Elems[0]
		}
	}
	result := t.TypeOf(init)
	if result.Reference = t.derive(Type{}, d.Derived).Reference; !result.Reference && result.Kind != Signature {
		result = result.decayed()
	}
	return result
}

// returned deduces a function's result from its return statements. An outline has none.
func (t *Typer) returned(body *ast.Block) Type {
	var types choice
	ast.Walk(body, func(node ast.Node) bool {
		if jump, ok := node.(*ast.Jump); ok && jump.Keyword == "return" && jump.X != nil {
			types.add(t.TypeOf(jump.X).decayed(), t.in.Dialect)
		}
		_, isExpr := node.(ast.Expr)
		return !isExpr
	})
	return types.Type
}
