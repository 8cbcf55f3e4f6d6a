package sema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
)

// OpenCL holds the facts about a file of OpenCL C. Its types follow that language's
// rules for vectors and built-ins, and see through the file's own macros.
type OpenCL struct {
	*Info
	// bodies holds the macros that stand for an expression, by their directive's offset.
	bodies map[ast.Pos]ast.Expr
	uses   map[string][]*ast.Call
	// passed holds the results of Arguments, which all definitions of a macro share.
	passed map[macroParameter][]ast.Expr
	// writes counts the places that may change a variable, and loops gives the for that declares one.
	writes map[*Symbol]int
	loops  map[ast.Node]*ast.For
	// writtenInMacro holds the names that a macro changes without declaring them.
	writtenInMacro map[string]bool
	// standalone is set for a file that is not a header, so that every use of its macros is in view.
	standalone bool

	cache       typeCache
	ranges      map[ast.Expr]knownRange
	unaryLevels map[ast.Expr]Levels
	// crowdedTypes holds the types of the names that have more than a crowd of meanings.
	crowdedTypes map[string]Type
	// arguments gives the types of the parameters of the macro being looked into.
	arguments map[string]Type
	// depth counts the macros entered, and steps those since depth was last 0.
	depth, steps int
}

// Limits of one look through macros, which may be recursive.
const (
	maxMacroDepth = 8
	maxMacroSteps = 256
)

// ReadOpenCL adds OpenCL's view to the facts about a tree.
func ReadOpenCL(in *Info, tree *ast.File) *OpenCL {
	o := &OpenCL{Info: in, bodies: map[ast.Pos]ast.Expr{}, uses: map[string][]*ast.Call{}, writes: map[*Symbol]int{},
		loops: map[ast.Node]*ast.For{}, writtenInMacro: map[string]bool{}, cache: newTypeCache(tree.Range().End),
		ranges: map[ast.Expr]knownRange{}, unaryLevels: map[ast.Expr]Levels{}, crowdedTypes: map[string]Type{}, passed: map[macroParameter][]ast.Expr{},
		standalone: dialect.OfPath(tree.Name) != 0}
	ast.Walk(tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Directive:
			if len(n.Body) == 1 {
				if s, ok := n.Body[0].(*ast.ExprStmt); ok && s.X != nil {
					o.bodies[n.Start] = s.X
				}
			}
		case *ast.For:
			o.loops[n.Init] = n
		case *ast.Call:
			if name := LastName(n.Fun); in.Macros.Lookup(name) != nil {
				o.uses[name] = append(o.uses[name], n)
				for _, arg := range n.Args {
					o.noteWrite(arg)
				}
			}
		case *ast.Unary:
			if n.Op == "&" {
				o.noteWrite(n.X)
			}
		}
		o.noteWrite(StoredTo(node))
		return true
	})
	return o
}

// StoredTo returns what an assignment, ++ or -- changes, or nil for any other node.
func StoredTo(node ast.Node) ast.Expr {
	switch n := node.(type) {
	case *ast.Binary:
		if dialect.Precedence(n.Op) == dialect.AssignmentPrecedence {
			return n.X
		}
	case *ast.Unary:
		if n.Op == "++" || n.Op == "--" {
			return n.X
		}
	}
	return nil
}

// Bare returns an expression without the parentheses around it.
func Bare(x ast.Expr) ast.Expr {
	for {
		paren, ok := x.(*ast.Paren)
		if !ok {
			return x
		}
		x = paren.X
	}
}

func (o *OpenCL) noteWrite(x ast.Expr) {
	if id, ok := Bare(x).(*ast.Ident); ok {
		if s := o.Lookup(id.Name, id.Start); s != nil {
			o.writes[s]++
		} else {
			o.writtenInMacro[id.Name] = true
		}
	}
}

// Shape returns the shape of an expression's type.
func (o *OpenCL) Shape(x ast.Expr) Shape { return ShapeOf(o.TypeOf(x)) }

// TypeOf returns the type of an expression, as far as it can be told. In a macro's body
// it is the type at the macro's uses, and Varies if they differ.
func (o *OpenCL) TypeOf(x ast.Expr) Type {
	if x == nil {
		return Type{}
	}
	t, known := o.cache.find(x)
	if !known {
		t = o.deduce(x)
		o.cache.add(x, t)
	}
	return t
}

func (o *OpenCL) deduce(x ast.Expr) Type {
	switch x := x.(type) {
	case *ast.Literal:
		if x.Kind == ast.Char {
			return Type{Base: "int"}
		}
		if x.Kind == ast.Number && strings.ContainsAny(x.Text, "hH") {
			return Type{Base: "half"}
		}
		if n, ok := token.Integer(x.Text); ok && x.Text[0] != '0' && n >= 1<<31 && !strings.ContainsAny(x.Text, "uU") {
			return Type{Base: "long"}
		}
	case *ast.Ident:
		return o.nameType(x)
	case *ast.Paren:
		return o.TypeOf(x.X)
	case *ast.Cast:
		return o.Declared(x.Type.Specs, x.Type.Derived)
	case *ast.Index:
		if whole := o.TypeOf(x.X); ShapeOf(whole).IsVector() {
			return reshaped(whole, func(s *Shape) { s.Lanes = 1 })
		}
		return o.TypeOf(x.X).Elem()
	case *ast.Member:
		return o.memberType(x)
	case *ast.Unary:
		return o.unaryType(x)
	case *ast.Binary:
		return o.binaryType(x)
	case *ast.Conditional:
		t := jointType(o.TypeOf(x.Then), o.TypeOf(x.Else))
		if test := o.Shape(x.Cond); test.IsVector() {
			return reshaped(t, func(s *Shape) { s.Lanes = test.Lanes })
		}
		return t
	case *ast.Call:
		return o.callType(x)
	}
	return o.Info.TypeOf(x)
}

// jointType is the type of arithmetic on two operands.
func jointType(a, b Type) Type {
	for _, t := range []Type{a, b} {
		if ShapeOf(t).IsVector() || len(t.Derived) > 0 {
			return t
		}
	}
	switch {
	case a.Base == b.Base && !a.IsArithmetic(), a.Is("half") && b.IsInteger(), b.Is("half") && ShapeOf(a).IsFloat():
		return a
	case a.Is("half") || b.Is("half"):
		return b
	}
	return common(a, b)
}

// oneOf sums up the types that an expression has under different macros or #if branches. A vector prevails.
func oneOf(types []Type) (t Type) {
	for i, other := range types {
		varies := t.Varies || other.Varies || i > 0 && (other.Base != t.Base || len(other.Derived) != len(t.Derived))
		if !t.Known() || ShapeOf(other).IsVector() {
			t = other
		}
		t.Varies = varies
	}
	return t
}

func (o *OpenCL) enter(look func()) {
	if o.depth == 0 {
		o.steps = 0
	}
	if o.steps++; o.depth < maxMacroDepth && o.steps < maxMacroSteps {
		o.depth++
		look()
		o.depth--
	}
}

func (o *OpenCL) typeWith(arguments map[string]Type, x ast.Expr) (t Type) {
	if x == nil {
		return t
	}
	outerArguments, outerCache := o.arguments, o.cache
	o.arguments, o.cache = arguments, newTypeCache(x.Range().End-x.Range().Start)
	o.enter(func() { t = o.TypeOf(x) })
	o.arguments, o.cache = outerArguments, outerCache
	return t
}

// body returns the expression that one of the file's own macros stands for, or nil.
func (o *OpenCL) body(def *macro.Definition) ast.Expr {
	if own := o.Macros[0].All; len(own) == 0 || own[0].File != def.File {
		return nil
	}
	return o.bodies[def.Directive.Start]
}

// once remembers a type that is summed up from many meanings, since every use would go through them all.
func (o *OpenCL) once(key string, sum func() Type) Type {
	t, known := o.crowdedTypes[key]
	if !known {
		// Inside a macro the answer depends on how many steps are left.
		if t = sum(); o.depth == 0 {
			o.crowdedTypes[key] = t
		}
	}
	return t
}

func (o *OpenCL) nameType(id *ast.Ident) Type {
	s, defs := o.Lookup(id.Name, id.Start), o.Macros.Lookup(id.Name)
	if s == nil && len(defs)+len(o.Locals(id.Name)) > crowd || s != nil && s.IsGlobal() && len(o.Named(id.Name)) > crowd {
		return o.once(fmt.Sprintf("%s %p", id.Name, s), func() Type { return o.typeOfMeanings(id, s, defs) })
	}
	if _, bound := o.arguments[id.Name]; !bound && s != nil && s.Kind == MacroParameter {
		if args := o.Arguments(s); len(args) > crowd {
			return o.once(fmt.Sprintf("%p", args), func() Type { return o.typeOfMeanings(id, s, defs) })
		}
	}
	return o.typeOfMeanings(id, s, defs)
}

func (o *OpenCL) typeOfMeanings(id *ast.Ident, s *Symbol, defs []*macro.Definition) Type {
	var types []Type
	switch {
	case s != nil && s.Kind == MacroParameter:
		if t, bound := o.arguments[id.Name]; bound {
			return t
		}
		for _, arg := range o.Arguments(s) {
			types = append(types, o.typeWith(nil, arg))
		}
		if types != nil && !o.standalone {
			types = append(types, Type{})
		}
	case s == nil && defs != nil:
		for _, def := range defs {
			if body := o.body(def); body != nil && !def.Function {
				types = append(types, o.typeWith(nil, body))
			} else {
				types = append(types, o.constantType(id.Name, 0))
			}
		}
	case s == nil && constantShapes()[id.Name] != "":
		return NamedShape(constantShapes()[id.Name]).Type()
	case s == nil:
		// A macro's body may name the variables of the places where it is used.
		for _, local := range slices.DeleteFunc(slices.Clone(o.Locals(id.Name)), func(s *Symbol) bool { return s.Kind == MacroParameter }) {
			types = append(types, o.variableType(local))
		}
	case !s.IsType():
		for _, each := range o.Overloads(id.Name, id.Start) {
			types = append(types, o.variableType(each))
		}
	}
	return oneOf(types)
}

func (o *OpenCL) variableType(s *Symbol) Type {
	if s.Info != o.Info || s.Declarator == nil || s.Kind == Enumerator {
		return o.SymbolType(s)
	}
	return o.Declared(s.Specs, s.Declarator.Derived)
}

// Declared is Info.Declared, with the types that the file passes for a macro's parameter.
func (o *OpenCL) Declared(specs []ast.Spec, derived []ast.Derivation) Type {
	t := o.Info.Declared(specs, derived)
	if t.Base != "" {
		return t
	}
	if named := o.Resolve(TypeName(specs)); len(named) > 0 && named[0].Kind == MacroParameter {
		var types []Type
		for _, arg := range o.Arguments(named[0]) {
			types = append(types, o.AsType(arg))
		}
		given := oneOf(types)
		given.Derived, given.Varies = slices.Concat(t.Derived, given.Derived), given.Varies || !o.standalone
		return given
	}
	return t
}

// Arguments returns what the file passes for a parameter of one of its macros.
func (o *OpenCL) Arguments(parameter *Symbol) []ast.Expr {
	own := o.Macros[0].All
	at, found := slices.BinarySearchFunc(own, parameter.Start, func(def *macro.Definition, pos ast.Pos) int { return int(def.NameSpan.End - pos) })
	if !found {
		return nil
	}
	place := macroParameter{own[at].Name, slices.Index(own[at].Params, parameter.Name)}
	args, known := o.passed[place]
	if !known {
		for _, use := range o.uses[place.macro] {
			if place.index < len(use.Args) {
				args = append(args, use.Args[place.index])
			}
		}
		o.passed[place] = slices.Clip(args)
	}
	return o.passed[place]
}

type macroParameter struct {
	macro string
	index int
}

// Field returns the field that a member expression names, or nil.
func (o *OpenCL) Field(m *ast.Member) *Symbol {
	if owner := o.TypeOf(m.X); owner.Base != "" {
		if found := o.membersOf(lastPart(owner.Base), LastName(m.Name), 0); found != nil {
			return found[0]
		}
	}
	return nil
}

// FieldsOf returns a struct's or union's fields, in order.
func (o *OpenCL) FieldsOf(t Type) []*Symbol {
	if t.Base == "" || len(t.Derived) > 0 {
		return nil
	}
	return o.Fields(t)
}

// Owner returns the type whose member is named.
func (o *OpenCL) Owner(m *ast.Member) Type {
	if m.Arrow {
		return o.TypeOf(m.X).Elem()
	}
	return o.TypeOf(m.X)
}

func (o *OpenCL) memberType(m *ast.Member) Type {
	if owner := o.Owner(m); ShapeOf(owner).IsVector() {
		return reshaped(owner, func(s *Shape) { s.Lanes = len(Swizzle(LastName(m.Name), *s)) })
	}
	if field := o.Field(m); field != nil {
		return o.SymbolType(field)
	}
	return Type{}
}

func (o *OpenCL) unaryType(u *ast.Unary) Type {
	t := o.TypeOf(u.X)
	switch u.Op {
	case "*":
		return t.Elem()
	case "&":
		t.Derived = slices.Concat([]ast.Derivation{&ast.Pointer{Op: "*"}}, t.Derived)
		return t
	case "!":
		return truthOf(t)
	case "+", "-", "~":
		return t.Promoted()
	case "++", "--":
		return t
	case "vec_step":
		return Type{Base: "int"}
	}
	return Type{Base: "unsigned long"}
}

func (o *OpenCL) binaryType(b *ast.Binary) Type {
	left, right := o.TypeOf(b.X), o.TypeOf(b.Y)
	switch {
	case b.Op == ",":
		return right
	case StoredTo(b) != nil:
		return left
	case b.Op == "<<" || b.Op == ">>":
		return left.Promoted()
	case IsComparison(b.Op) || b.Op == "&&" || b.Op == "||":
		return truthOf(jointType(left, right))
	case b.Op == "-" && len(left.Derived) > 0 && len(right.Derived) > 0:
		return Type{Base: "long"}
	}
	return jointType(left, right)
}

func (o *OpenCL) callType(call *ast.Call) Type {
	name := LastName(call.Fun)
	if len(o.Macros.Lookup(name))+len(o.Named(name)) <= crowd || o.Locals(name) != nil {
		return o.typeOfCallees(name, call)
	}
	key := name + "("
	for _, arg := range call.Args {
		t := o.TypeOf(arg)
		key += fmt.Sprintln(t.Base, t.Derived, t.Varies)
	}
	return o.once(key, func() Type { return o.typeOfCallees(name, call) })
}

func (o *OpenCL) typeOfCallees(name string, call *ast.Call) Type {
	var types []Type
	for _, def := range o.Macros.Lookup(name) {
		if !def.Function && len(def.Body) == 1 {
			types = append(types, o.resultType(def.File.Spelling(def.Body[0]), call))
			continue
		}
		arguments := map[string]Type{}
		for i, param := range def.Params[:min(len(def.Params), len(call.Args))] {
			arguments[param] = o.TypeOf(call.Args[i])
		}
		types = append(types, o.typeWith(arguments, o.body(def)))
	}
	if types == nil {
		return o.resultType(name, call)
	}
	return oneOf(types)
}

func (o *OpenCL) resultType(function string, call *ast.Call) Type {
	var types []Type
	for _, s := range o.Overloads(function, call.Start) {
		types = append(types, o.SymbolType(s).Elem())
	}
	if types == nil {
		return o.builtinType(function, call.Args)
	}
	return oneOf(types)
}
