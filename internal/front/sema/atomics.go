package sema

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

// An Atomic is a fence or an atomic operation, whatever a dialect calls it.
type Atomic struct {
	// Name is the function, member or operator as written.
	Name      string
	Family    Family
	Operation Operation
	// Failure is the order of a comparison that fails.
	Order, Failure ast.Order
	Scope          ast.Scope
	// An order or scope that is not known at translation time is given as the strongest.
	OrderKnown, ScopeKnown bool
	// Type is that of the value in memory, if it can be told.
	Type Type

	// Pointer is the address operated on. A member of libcu++'s classes has an Object in its
	// place, unless it is reached with ->.
	Pointer, Object ast.Expr
	// Expected is a value for OpCompareSwap. For the other comparisons it is a pointer, or in a member a variable.
	Expected, Value ast.Expr
	// Result is where the old value goes in the forms of __nv_atomic that take every value by address.
	Result ast.Expr
	// ByAddress is set if Value is a pointer to the value, and ByReference if Expected is a variable.
	ByAddress, ByReference bool
	// These are nil where the spelling implies them. Flags are OpenCL's CLK_*_MEM_FENCE.
	OrderArg, FailureArg, ScopeArg, Flags ast.Expr
}

// Atomic recognises a call of a fence or an atomic operation. A function of the user's is neither.
func (in *Info) Atomic(call *ast.Call) (Atomic, bool) {
	a, ok := in.SpelledAtomic(call)
	return a, ok && (a.Family == Libcu || !in.isOwnFunction(call, in.aliasedPath(call.Fun)))
}

// SpelledAtomic is Atomic by the name alone, whatever the user declares.
func (in *Info) SpelledAtomic(call *ast.Call) (Atomic, bool) {
	if member, ok := call.Fun.(*ast.Member); ok {
		return in.atomicMember(call, member)
	}
	name := in.aliasedPath(call.Fun)
	if bare, ok := in.LibcuName(name); ok && spellings[libcuPrefix+bare].family == Libcu {
		name = libcuPrefix + bare
	}
	s, known := spellings[name]
	if !known || (s.family >= OpenCL1) != (in.Dialect == ast.OpenCL) || s.family == ClangBuiltin && in.ExecutionAt(call.Start) == ast.OnHost {
		return Atomic{}, false
	}
	a := Atomic{Name: Path(call.Fun)}
	if !in.bind(&a, s, call.Args) {
		return Atomic{}, false
	}
	if a.Pointer == nil {
		return a, true
	}
	a.Type = in.TypeOf(a.Pointer).Elem()
	if s.family == Libcu {
		class, ok := in.AtomicClass(a.Type)
		a.Type, a.Scope, a.ScopeKnown = class.Value, class.Scope, class.ScopeKnown
		return a, ok
	}
	if plain, ok := OpenCLAtomicTypes[a.Type.name]; ok && s.family >= OpenCL1 {
		varies := a.Type.Varies
		a.Type = Builtin(plain)
		a.Type.Varies = varies
	}
	return a, true
}

// AtomicFamily returns the family of a function's name, or 0. libcu++'s names are not among them.
func AtomicFamily(name string) Family { return spellings[name].family }

// aliasedPath follows macros whose body is one other name.
func (in *Info) aliasedPath(fun ast.Expr) string {
	name := Path(fun)
	for range maxAliases {
		defs := in.Macros.Lookup(name)
		if len(defs) != 1 || defs[0].Function || len(defs[0].Body) != 1 {
			break
		}
		name = defs[0].File.Spelling(defs[0].Body[0])
	}
	return name
}

// isOwnFunction reports whether a call goes to the user's macro or function. CUDA's functions are
// often overloaded for more types, so there the pointer's type decides.
func (in *Info) isOwnFunction(call *ast.Call, name string) bool {
	if in.Macros.Lookup(name) != nil {
		return true
	}
	return slices.ContainsFunc(in.Overloads(name, call.Start), func(s *Symbol) bool {
		if _, imported := s.Node.(*ast.Using); imported {
			return false
		}
		if s.Kind != Func || !s.IsGlobal() || spellings[name].family != Runtime || len(call.Args) == 0 {
			return true
		}
		params := s.Declarator.Signature()
		if params == nil || len(params.Params) != len(call.Args) {
			return false
		}
		given := in.TypeOf(call.Args[0]).Elem()
		taken := in.DeclaredBeside(s, params.Params[0].Specs, params.Params[0].Declarator.Derived).Elem()
		return alike(given, taken, 0) || !given.Known() || !taken.Known() && !given.Is("int", "unsigned", "float")
	})
}

// bind gives the arguments their roles, and reports whether their number fits.
func (in *Info) bind(a *Atomic, s spelling, args []ast.Expr) bool {
	required, optional, _ := strings.Cut(s.operands, "?")
	roles := required + optional
	if len(args) < len(required) || len(args) > len(roles) {
		return false
	}
	a.Family, a.Operation, a.ByAddress = s.family, s.operation, strings.ContainsAny(roles, "Vr")
	places := map[byte]*ast.Expr{
		'p': &a.Pointer, 'e': &a.Expected, 'v': &a.Value, 'V': &a.Value, 'r': &a.Result,
		'o': &a.OrderArg, 'f': &a.FailureArg, 's': &a.ScopeArg, 'm': &a.Flags,
	}
	for i, arg := range args {
		if place := places[roles[i]]; place != nil {
			*place = arg
		}
	}
	a.Order, a.OrderKnown, a.Scope, a.ScopeKnown = s.order, true, s.scope, true
	if a.OrderArg != nil {
		a.Order, a.OrderKnown = in.orderOf(a.OrderArg)
	}
	a.Failure = a.Order.OnFailure()
	if a.FailureArg != nil {
		failure, known := in.orderOf(a.FailureArg)
		a.Failure, a.OrderKnown = failure, a.OrderKnown && known
	}
	if a.ScopeArg != nil {
		a.Scope, a.ScopeKnown = in.scopeOf(a.ScopeArg, s.family)
	}
	// Real code uses mem_fence on global memory as a fence for the whole device.
	if s.family == OpenCL1 && a.Flags != nil && !in.fencesLocalOnly(a.Flags) {
		a.Scope = ast.ScopeDevice
	}
	return true
}

func (in *Info) fencesLocalOnly(flags ast.Expr) bool {
	words, known := in.constantWords(flags, 0)
	return known && !slices.ContainsFunc(words, func(word string) bool { return word != "CLK_LOCAL_MEM_FENCE" })
}

// MayPointToVolatile reports whether anything that a pointer is made from is volatile.
func (in *Info) MayPointToVolatile(pointer ast.Expr) bool {
	var specs []ast.Spec
	home := in
	switch x := pointer.(type) {
	case *ast.Paren:
		return in.MayPointToVolatile(x.X)
	case *ast.Unary:
		return in.MayPointToVolatile(x.X)
	case *ast.Index:
		return in.MayPointToVolatile(x.X)
	case *ast.Binary:
		return in.MayPointToVolatile(x.X) || in.TypeOf(x.Y).IsDerived() && in.MayPointToVolatile(x.Y)
	case *ast.Member:
		field := in.FieldOf(x)
		return field == nil || in.isVolatile(field.Info, field.Specs, 0) || in.MayPointToVolatile(x.X)
	case *ast.Cast:
		specs = x.Type.Specs
	case *ast.Ident:
		s := in.Lookup(x.Name, x.Start)
		if s == nil || s.Kind == MacroParameter {
			return true
		}
		home, specs = s.Info, s.Specs
	default:
		return true
	}
	return in.isVolatile(home, specs, 0)
}

func (in *Info) isVolatile(home *Info, specs []ast.Spec, depth int) bool {
	found := HasKeyword(specs, "volatile")
	in.MacroWords(specs, func(word string) { found = found || word == "volatile" })
	return found || depth < maxAliases && slices.ContainsFunc(in.under(home, nil).Resolve(TypeName(specs)), func(s *Symbol) bool {
		return s.Kind == Alias && in.isVolatile(s.Info, s.Specs, depth+1)
	})
}
