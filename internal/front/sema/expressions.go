package sema

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

var namedCasts = []string{"static_cast", "reinterpret_cast", "const_cast", "dynamic_cast"}

// castOperands returns the two parts of a cast of any form, or nils.
func castOperands(x ast.Expr) (to, operand ast.Expr) {
	switch x := x.(type) {
	case *ast.Cast:
		return x.Type, x.X
	case *ast.Call:
		if cast, ok := x.Fun.(*ast.Instance); ok && len(cast.Args) == 1 && len(x.Args) == 1 && slices.Contains(namedCasts, LastName(cast)) {
			return cast.Args[0], x.Args[0]
		}
	}
	return nil, nil
}

// CastType returns the type that a cast of any form converts to, with its operand.
func (t *Typer) CastType(x ast.Expr) (to Type, operand ast.Expr, ok bool) {
	written, operand := castOperands(x)
	return t.AsType(written), operand, written != nil
}

// TypeOf returns the type of an expression, as far as it can be told. In the body of an OpenCL
// macro it is the type at the macro's uses, and Varies if they differ.
func (t *Typer) TypeOf(x ast.Expr) Type {
	switch x := x.(type) {
	case nil:
		return Type{}
	case *ast.Literal:
		return literalType(x.Kind, x.Text, t.in.Dialect)
	case *ast.ScopeName:
		return intKind.typed()
	}
	// Expressions nest deeply, and rules ask at every level.
	result, known := t.cache.find(x)
	if !known {
		result = t.typeOf(x)
		result.Reference = false
		t.cache.add(x, result)
	}
	return result
}

func (t *Typer) typeOf(x ast.Expr) Type {
	switch x := x.(type) {
	case *ast.Ident, *ast.Qualified, *ast.Instance:
		return t.typeOfName(x)
	case *ast.Type:
		return t.AsType(x)
	case *ast.Paren:
		return t.TypeOf(x.X)
	case *ast.Cast:
		return t.AsType(x.Type)
	case *ast.InitList:
		return t.AsType(x.Type)
	case *ast.Lambda:
		if x.Signature == nil {
			return derived(Signature, t.returned(x.Body))
		}
		return t.derive(t.returned(x.Body), []ast.Derivation{x.Signature})
	case *ast.Index:
		return t.typeOfIndex(x)
	case *ast.Member:
		return t.typeOfMember(x)
	case *ast.Unary:
		return t.typeOfUnary(x)
	case *ast.Binary:
		return t.typeOfBinary(x)
	case *ast.Conditional:
		return t.typeOfConditional(x)
	case *ast.Call:
		return t.typeOfCall(x)
	}
	return Type{}
}

func (t *Typer) typeOfName(name ast.Expr) Type {
	m := t.resolve(name)
	id, isPlain := name.(*ast.Ident)
	switch {
	case len(m.symbols) > 0 && m.symbols[0].Kind == MacroParameter:
		return t.typeOfMacroParameter(m.symbols[0])
	case len(m.symbols) > 0 || m.isDependent:
		return t.typeOfMeaning(name, m)
	case isPlain && id.Name == "this":
		return t.this(id.Start)
	case isPlain && t.in.Macros.Lookup(id.Name) != nil && builtinVariables[id.Name] == "":
		return t.typeOfMacro(id.Name)
	}
	if c, isTrait := t.traitValue(name); isTrait {
		return c.Type
	}
	if result := t.typeOfBuiltinName(name); result.Known() || !isPlain {
		return result
	}
	return t.typeOfCaptured(id.Name)
}

// typeOfMeaning types the variables, fields or functions that a name refers to.
func (t *Typer) typeOfMeaning(name ast.Expr, m meaning) Type {
	switch {
	case m.isDependent && (m.symbols == nil || m.isUnsure):
		return Type{Kind: Dependent}
	case m.isUnsure:
		return Type{}
	}
	var types choice
	for _, s := range m.symbols[:min(len(m.symbols), crowd)] {
		if !s.IsType() {
			types.add(t.boundType(s, t.explicitBindings(s, m.bindings, name)), t.in.Dialect)
		}
		if s.Kind == Variable && s.isRedeclared() {
			types.add(t.boundType(s.hides, m.bindings), t.in.Dialect)
		}
	}
	return types.Type
}

func (t *Typer) typeOfIndex(x *ast.Index) Type {
	whole := t.TypeOf(x.X)
	switch {
	case whole.Kind == Vector:
		return t.typeOfLanes(whole, "x")
	case whole.Kind == Named:
		if result, ok := t.overloaded("[]", x, whole, t.TypeOf(x.Index)); ok {
			return result
		}
	case whole.Kind == Opaque && len(whole.Args()) > 0 && (strings.HasSuffix(whole.name, "vector") || strings.HasSuffix(whole.name, "array")):
		return whole.Args()[0]
	}
	return whole.Elem()
}

func (t *Typer) typeOfMember(m *ast.Member) Type {
	switch owner := t.Owner(m); {
	case owner.Kind == Vector:
		return t.typeOfLanes(owner, LastName(m.Name))
	case owner.Kind == Opaque && !owner.IsUnseen() && strings.HasSuffix(owner.name, "2"):
		// The lanes of a pair of 16-bit floats.
		return Builtin(strings.TrimSuffix(owner.name, "2")).qualified(owner.Const, owner.Volatile)
	case owner.Is("dim3", "uint3"):
		return unsignedKind.typed()
	default:
		result := t.typeOfMeaning(m, t.in.member(owner, LastName(m.Name)))
		result.Varies = result.Varies || owner.Varies && result.Known() && t.in.Dialect != ast.OpenCL
		return result.qualified(owner.Const, owner.Volatile)
	}
}

func (t *Typer) typeOfLanes(vector Type, member string) Type {
	if t.in.Dialect == ast.OpenCL {
		return reshaped(vector, func(s *Shape) { s.Lanes = len(Swizzle(member, *s)) })
	}
	v, _ := dialect.VectorType(vector.name, t.in.Dialect)
	if len(member) != 1 {
		return Type{}
	}
	lane := Builtin(v.ElementType())
	lane.Varies = vector.Varies
	return lane
}

func (t *Typer) typeOfUnary(u *ast.Unary) Type {
	switch u.Op {
	case "sizeof", "alignof", "__alignof__", "__alignof", "_Alignof", "sizeof...":
		return unsignedLongKind.typed()
	case "vec_step":
		return intKind.typed()
	}
	operand := t.TypeOf(u.X)
	if result, ok := t.overloaded(u.Op, u, operand); ok {
		return result
	}
	switch u.Op {
	case "*":
		return operand.Elem()
	case "&":
		return derived(Pointer, operand)
	case "!", "not":
		return t.truthOf(operand)
	case "+", "-", "~":
		return promoted(operand)
	case "++", "--":
		return operand
	}
	return Type{}
}

// promoted is the type of an operator's result that has its operand's. That of a type parameter may be another.
func promoted(operand Type) Type {
	if !operand.Known() {
		return unknownFrom(operand)
	}
	return operand.unqualified().Promoted()
}

func (t *Typer) typeOfBinary(b *ast.Binary) Type {
	left, right := t.TypeOf(b.X), t.TypeOf(b.Y)
	switch precedence := dialect.Precedence(b.Op); precedence {
	case dialect.CommaPrecedence:
		return right
	case dialect.AssignmentPrecedence:
		return left
	}
	if result, ok := t.overloaded(b.Op, b, left, right); ok {
		return result
	}
	switch {
	case b.Op == "<<" || b.Op == ">>":
		return promoted(left)
	case IsComparison(b.Op) || b.Op == "&&" || b.Op == "||":
		return t.truthOf(t.joint(left, right))
	case b.Op == "-" && left.IsDerived() && right.IsDerived():
		return longKind.typed()
	}
	return t.joint(left, right)
}

func (t *Typer) typeOfConditional(c *ast.Conditional) Type {
	then, other := t.TypeOf(c.Then), t.TypeOf(c.Else)
	result := t.joint(then, other)
	if t.in.Dialect != ast.OpenCL && then.IsArithmetic() && Identical(then, other) {
		// C++ does not promote arms of one type.
		result.basic, result.name = then.basic, then.name
	}
	if t.in.Dialect == ast.OpenCL {
		if test := ShapeOf(t.TypeOf(c.Cond)); test.IsVector() {
			return reshaped(result, func(s *Shape) { s.Lanes = test.Lanes })
		}
	}
	return result
}

// truthOf is the type of a comparison. OpenCL C compares vectors lane by lane.
func (t *Typer) truthOf(operand Type) Type {
	if t.in.Dialect != ast.OpenCL {
		return boolKind.typed()
	}
	if operand.Kind == Vector {
		return reshaped(operand, func(s *Shape) { s.Element = signedElements[s.Bits()] })
	}
	result := intKind.typed()
	result.Varies = operand.Varies
	return result
}

// joint gives the type of arithmetic on two operands, where a pointer or vector prevails.
func (t *Typer) joint(a, b Type) Type {
	a, b = a.unqualified(), b.unqualified()
	isOpenCL := t.in.Dialect == ast.OpenCL
	switch {
	case a.Kind == Vector || a.IsDerived():
		return a
	case b.Kind == Vector || b.IsDerived():
		return b
	case a.Known() && !a.IsArithmetic() && alike(a, b, 0):
		return a
	case isOpenCL && (a.Is("half") && b.IsInteger() || b.Is("half") && ShapeOf(a).IsFloat()):
		return a
	case isOpenCL && (a.Is("half") || b.Is("half")):
		return b
	}
	return common(a, b)
}

func (t *Typer) typeOfCall(call *ast.Call) Type {
	if to, _, ok := t.CastType(call); ok {
		return to
	}
	if written, ok := call.Fun.(*ast.Type); ok {
		return t.AsType(written)
	}
	if t.in.Dialect == ast.OpenCL && t.in.Macros.Lookup(LastName(call.Fun)) != nil {
		return t.typeOfMacroCall(call)
	}
	return t.typeOfCallee(t.siteOf(call))
}

func (t *Typer) typeOfCallee(site callSite) Type {
	if limit, of := t.limitNamed(site.name); limit != "" {
		return of
	}
	m := t.callable(site)
	switch {
	case m.isUnsure || m.symbols == nil && m.isDependent:
		return t.typeOfMeaning(site.name, m)
	case m.symbols == nil && LastIdent(site.name) != nil, m.symbols != nil && m.symbols[0].isImported() && len(m.symbols) == 1:
		return t.typeOfBuiltin(site)
	case m.symbols != nil && (m.symbols[0].IsType() || m.symbols[0].isConstructor()):
		return t.typeMeant(site.name, m)
	case m.symbols == nil || m.symbols[0].Kind != Func && !m.symbols[0].isImported():
		return t.typeOfIndirectCall(site)
	case len(m.symbols) > 2*crowd:
		result := t.boundType(m.symbols[0], m.bindings).Elem()
		result.Varies = true
		return result
	}
	chosen := t.choose(m, site)
	result := t.resultOf(chosen)
	if chosen != nil && chosen[0].fitsWithin(qualifiedRank) || !m.symbols[0].IsGlobal() && !slices.ContainsFunc(m.symbols, (*Symbol).isImported) {
		return result
	}
	// The user's functions stand beside the toolkit's of that name, which may fit better.
	if builtin := t.typeOfBuiltin(site); t.isOverloadedBuiltin(site.name) || builtin.Known() {
		if chosen == nil || !slices.Contains(chosen[0].ranks, unknownRank) {
			return builtin
		}
		types := choice{result, 1}
		types.add(builtin, t.in.Dialect)
		return types.Type
	}
	if chosen == nil {
		// A macro may stand for several arguments, and C needs no prototype.
		for _, s := range m.symbols {
			chosen = append(chosen, candidate{signature: t.boundType(s, m.bindings)})
		}
		return t.resultOf(chosen)
	}
	return result
}

// typeOfIndirectCall types a call of an object, a lambda or a pointer.
func (t *Typer) typeOfIndirectCall(site callSite) Type {
	callee := t.TypeOf(site.name)
	if callee.Kind == Pointer {
		callee = callee.Elem()
	}
	if callee.Kind == Signature {
		return callee.Elem()
	}
	if m := t.in.member(callee, "operator()"); m.symbols != nil && !m.isUnsure {
		return t.resultOf(t.choose(m, callSite{args: site.args, isOpen: site.isOpen}))
	}
	return unknownFrom(callee)
}

// ResultAt returns the type that the function around a place is declared to return.
func (t *Typer) ResultAt(pos ast.Pos) Type {
	switch f := t.home.FunctionAt(pos); {
	case f == nil:
	case f.Symbol != nil && (!HasKeyword(f.Symbol.Specs, "auto") || f.Symbol.Declarator.Signature() != nil && f.Symbol.Declarator.Signature().Result != nil):
		return t.SymbolType(f.Symbol).Elem()
	case f.Lambda != nil && f.Lambda.Signature != nil && f.Lambda.Signature.Result != nil:
		return t.AsType(f.Lambda.Signature.Result)
	}
	return Type{}
}
