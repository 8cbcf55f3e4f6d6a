package sema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
)

var builtinVariables = map[string]string{
	"threadIdx": "uint3", "blockIdx": "uint3", "blockDim": "dim3", "gridDim": "dim3", "warpSize": "int",
	"true": "bool", "false": "bool",
}

var namedCasts = []string{"static_cast", "reinterpret_cast", "const_cast", "dynamic_cast"}

// CastType returns the type that a cast of any form converts to, with its operand.
func (in *Info) CastType(x ast.Expr) (to Type, operand ast.Expr, ok bool) {
	switch x := x.(type) {
	case *ast.Cast:
		return in.TypeOf(x.Type), x.X, true
	case *ast.Call:
		if cast, ok := x.Fun.(*ast.Instance); ok && len(cast.Args) == 1 && len(x.Args) == 1 && slices.Contains(namedCasts, LastName(cast)) {
			return in.AsType(cast.Args[0]), x.Args[0], true
		}
	}
	return Type{}, nil, false
}

// AsType reads a template argument, or the like, as a type.
func (in *Info) AsType(x ast.Expr) Type {
	if t, ok := x.(*ast.Type); ok {
		return in.Declared(t.Specs, t.Derived)
	}
	if base := arithmetic([]string{LastName(x)}); base != "" {
		return Type{Base: base}
	}
	return in.named(in, x, 0)
}

// TypeOf returns the type of an expression, as far as it can be told.
func (in *Info) TypeOf(x ast.Expr) Type {
	switch x := x.(type) {
	case *ast.Literal:
		return literalType(x.Kind, x.Text)
	case *ast.Ident, *ast.Qualified, *ast.Instance:
		return in.typeOfName(x)
	case *ast.ScopeName:
		return Type{Base: "int"}
	case *ast.Type:
		return in.AsType(x)
	case *ast.Paren:
		return in.TypeOf(x.X)
	case *ast.Cast:
		return in.AsType(x.Type)
	case *ast.InitList:
		if x.Type != nil {
			return in.AsType(x.Type)
		}
	case *ast.Index, *ast.Member, *ast.Unary, *ast.Binary, *ast.Conditional, *ast.Call:
		// These nest deeply, and rules ask at every level.
		return in.remembered(x, in.typeOfOperation)
	}
	return Type{}
}

func (in *Info) remembered(x ast.Expr, deduce func(ast.Expr) Type) Type {
	t, known := in.types[x]
	if !known {
		if t = deduce(x); in.types == nil {
			in.types = map[ast.Expr]Type{}
		}
		in.types[x] = t
	}
	return t
}

// element is Elem, extended to containers such as std::vector<T>.
func (in *Info) element(t Type) Type {
	if len(t.Derived) == 0 && len(t.Args) > 0 && (strings.HasSuffix(t.Base, "vector") || strings.HasSuffix(t.Base, "array")) {
		return in.AsType(t.Args[0])
	}
	return t.Elem()
}

func literalType(kind ast.LiteralKind, text string) Type {
	switch kind {
	case ast.Char:
		return Type{Base: "char"}
	case ast.String:
		return Type{Base: "char", Derived: []ast.Derivation{&ast.Array{}}}
	}
	text = strings.ToLower(text)
	hex := strings.HasPrefix(text, "0x")
	if strings.ContainsAny(text, ".p") || !hex && strings.Contains(text, "e") {
		if strings.HasSuffix(text, "f") {
			return Type{Base: "float"}
		}
		return Type{Base: "double"}
	}
	digits := strings.TrimRight(text, "ul")
	words := slices.Repeat([]string{"long"}, strings.Count(text[len(digits):], "l"))
	if len(digits) > len("0xffffffff") && len(words) == 0 {
		words = append(words, "long")
	}
	fillsTopBit := hex && len(digits) == len("0xffffffff") && digits[2] >= '8' && len(words) == 0
	if strings.Contains(text[len(digits):], "u") || fillsTopBit {
		words = append(words, "unsigned")
	}
	return Type{Base: arithmetic(append(words, "int"))}
}

func (in *Info) typeOfName(name ast.Expr) Type {
	symbols := in.Resolve(name)
	if _, isOrder := NamedOrder(LastName(name)); isOrder && len(symbols) == 0 {
		return Type{Base: "int"}
	}
	if id, ok := name.(*ast.Ident); ok && len(symbols) == 0 {
		return firstKnown(Type{Base: builtinVariables[id.Name]}, in.constantType(id.Name, 0))
	}
	if len(symbols) == 0 || symbols[0].IsType() {
		return Type{}
	}
	return in.SymbolType(symbols[0])
}

func firstKnown(first, second Type) Type {
	if first.Known() {
		return first
	}
	return second
}

// constantType types a macro that stands for arithmetic on numbers and other such macros.
func (in *Info) constantType(name string, depth int) Type {
	const longest, deepest = 16, 3
	defs := in.Macros.Lookup(name)
	if defs == nil || defs[0].Function || len(defs[0].Body) == 0 || len(defs[0].Body) > longest || depth > deepest {
		return Type{}
	}
	result := Type{Base: "int"}
	for _, t := range defs[0].Body {
		switch text := defs[0].File.Spelling(t); t.Kind {
		case token.Number:
			result = common(result, literalType(ast.Number, text))
		case token.Ident:
			result = common(result, in.constantType(text, depth+1))
		}
	}
	return result
}

// FieldOf returns the field that a member expression names, or nil.
func (in *Info) FieldOf(m *ast.Member) *Symbol {
	owner := in.TypeOf(m.X)
	if owner.Base == "" {
		return nil
	}
	if found := in.membersOf(lastPart(owner.Base), LastName(m.Name), 0); found != nil {
		return found[0]
	}
	return nil
}

func (in *Info) typeOfMember(m *ast.Member) Type {
	owner := in.TypeOf(m.X)
	if m.Arrow {
		owner = owner.Elem()
	}
	if v, ok := in.Vector(owner); ok {
		return in.typeOfLanes(v, LastName(m.Name))
	}
	if owner.Is("dim3", "uint3") {
		return Type{Base: "unsigned"}
	}
	if field := in.FieldOf(m); field != nil {
		return in.SymbolType(field)
	}
	return Type{}
}

func (in *Info) typeOfLanes(v dialect.Vector, member string) Type {
	if len(member) == 1 || len(member) == 2 && member[0]|0x20 == 's' {
		return Type{Base: cmp.Or(v.ElementType(), v.Element)}
	}
	return Type{}
}

func (in *Info) typeOfUnary(u *ast.Unary) Type {
	switch u.Op {
	case "*":
		return in.TypeOf(u.X).Elem()
	case "&":
		t := in.TypeOf(u.X)
		t.Derived = slices.Concat([]ast.Derivation{&ast.Pointer{Op: "*"}}, t.Derived)
		return t
	case "!", "not":
		return Type{Base: "bool"}
	case "+", "-", "~":
		return in.TypeOf(u.X).Promoted()
	case "++", "--":
		return in.TypeOf(u.X)
	case "sizeof", "alignof":
		return Type{Base: "unsigned long"}
	}
	return Type{}
}

func (in *Info) typeOfOperation(x ast.Expr) Type {
	switch x := x.(type) {
	case *ast.Index:
		return in.element(in.TypeOf(x.X))
	case *ast.Member:
		return in.typeOfMember(x)
	case *ast.Unary:
		return in.typeOfUnary(x)
	case *ast.Call:
		return in.typeOfCall(x)
	case *ast.Conditional:
		return in.combine(in.TypeOf(x.Then), in.TypeOf(x.Else))
	case *ast.Binary:
		left := in.TypeOf(x.X)
		switch precedence := dialect.Precedence(x.Op); {
		case precedence == dialect.CommaPrecedence:
			return in.TypeOf(x.Y)
		case precedence == dialect.AssignmentPrecedence:
			return left
		case x.Op == "<<" || x.Op == ">>":
			return left.Promoted()
		case IsComparison(x.Op) || x.Op == "&&" || x.Op == "||":
			return Type{Base: "bool"}
		case x.Op == "-" && len(left.Derived) > 0 && len(in.TypeOf(x.Y).Derived) > 0:
			return Type{Base: "long"}
		}
		return in.combine(left, in.TypeOf(x.Y))
	}
	return Type{}
}

// IsComparison reports whether an infix operator compares.
func IsComparison(op string) bool {
	precedence := dialect.Precedence(op)
	return precedence == dialect.Precedence("==") || precedence == dialect.Precedence("<")
}

// combine gives the type of arithmetic on two operands, where a pointer or vector prevails.
func (in *Info) combine(a, b Type) Type {
	for _, t := range []Type{a, b} {
		if _, vector := in.Vector(t); vector || len(t.Derived) > 0 {
			return t
		}
	}
	if a.Base == b.Base && !a.IsArithmetic() {
		return a
	}
	return common(a, b)
}

func common(a, b Type) Type {
	if !a.IsArithmetic() || !b.IsArithmetic() {
		return Type{}
	}
	if ranks[a.Base] < ranks[b.Base] {
		a, b = b, a
	}
	a.Varies = a.Varies || b.Varies
	return a.Promoted()
}

func (in *Info) typeOfCall(call *ast.Call) Type {
	if to, _, ok := in.CastType(call); ok {
		return to
	}
	if _, member := call.Fun.(*ast.Member); member {
		return in.TypeOf(call.Fun).Elem()
	}
	if t, ok := call.Fun.(*ast.Type); ok {
		return in.AsType(t)
	}
	symbols := in.Resolve(call.Fun)
	if len(symbols) == 0 {
		return in.typeOfBuiltin(call)
	}
	if symbols[0].IsType() {
		return in.AsType(call.Fun)
	}
	result := in.SymbolType(symbols[0]).Elem()
	result.Varies = result.Varies || len(symbols) > 2*crowd
	symbols = symbols[:min(len(symbols), 2*crowd)]
	for _, s := range symbols[1:] {
		if other := in.SymbolType(s).Elem(); other.Base != result.Base {
			// Overloads for each vector type usually give their argument's.
			if len(call.Args) > 0 && slices.ContainsFunc(symbols, func(s *Symbol) bool {
				return in.SymbolType(s).Elem().Is(in.TypeOf(call.Args[0]).Base)
			}) {
				result = in.TypeOf(call.Args[0])
			}
			result.Varies = true
			break
		}
	}
	return result
}

func (in *Info) typeOfBuiltin(call *ast.Call) Type {
	name := LastName(call.Fun)
	if t := in.AsType(call.Fun); t.IsArithmetic() {
		return t
	}
	if t, ok := in.typeOfMath(name, call.Args); ok {
		return t
	}
	made := strings.TrimPrefix(name, "make_")
	if _, ok := dialect.VectorType(made, in.Dialect); ok {
		return Type{Base: made}
	}
	args := make([]Type, min(len(call.Args), 2))
	for i := range args {
		args[i] = in.TypeOf(call.Args[i])
	}
	switch result := dialect.ResultOf(name); {
	case result == dialect.LikeArguments && len(args) == 2:
		return in.combine(args[0], args[1])
	case result == dialect.LikeArguments && len(args) == 1:
		return args[0].Promoted()
	case result == dialect.LikePointee && len(args) > 0:
		return args[0].Elem()
	case result == dialect.LikeFirst && len(args) > 0:
		return args[0].Promoted()
	case result == dialect.LikeSecond && len(args) > 1:
		return args[1].Promoted()
	case !strings.HasPrefix(result, "("):
		return Type{Base: result}
	}
	return Type{}
}
