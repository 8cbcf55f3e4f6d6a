package sema

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

// An AtomicClass is an instance of one of libcu++'s atomic classes.
type AtomicClass struct {
	Value Type
	// Scope is the system's if it is not known.
	Scope      ast.Scope
	ScopeKnown bool
	// Ref is set for atomic_ref, which refers to a value and holds none.
	Ref bool
}

// libcuAliases gives the value in the classes that take no arguments.
var libcuAliases = map[string]string{
	"atomic_flag": "int", "atomic_int": "int", "atomic_uint": "unsigned", "atomic_long": "long", "atomic_ulong": "unsigned long",
	"atomic_llong": "long long", "atomic_ullong": "unsigned long long", "atomic_size_t": "unsigned long",
	"atomic_int32_t": "int", "atomic_uint32_t": "unsigned", "atomic_int64_t": "long", "atomic_uint64_t": "unsigned long",
	"atomic_bool": "bool",
}

// LibcuName returns a path without its cuda:: or cuda::std::, if it may be in those namespaces.
func (in *Info) LibcuName(path string) (string, bool) {
	if rest, ok := strings.CutPrefix(path, libcuPrefix); ok {
		return strings.TrimPrefix(rest, "std::"), true
	}
	if in.Dialect == ast.OpenCL || !strings.HasPrefix(path, "atomic") {
		return path, false
	}
	opens := func(info *Info) bool {
		return slices.ContainsFunc(info.members.Get(path), func(s *Symbol) bool {
			using, ok := s.Node.(*ast.Using)
			return ok && using.Type == nil && strings.HasPrefix(Path(using.Names[0]), libcuPrefix)
		})
	}
	return path, in.openedNamespaces().unseen["cuda"] || in.openedNamespaces().unseen["cuda::std"] || opens(in) || slices.ContainsFunc(in.Includes, opens)
}

// AtomicClass recognises cuda::atomic, cuda::atomic_ref and their like in cuda::std.
func (in *Info) AtomicClass(t Type) (AtomicClass, bool) {
	name, ok := in.LibcuName(t.name)
	if !ok || name != "atomic" && name != "atomic_ref" && libcuAliases[name] == "" {
		return AtomicClass{}, false
	}
	class := AtomicClass{Value: Builtin(libcuAliases[name]), Scope: ast.ScopeSystem, ScopeKnown: true, Ref: name == "atomic_ref"}
	args := t.Args()
	if len(args) > 0 {
		class.Value = args[0]
	}
	if len(args) > 1 {
		if class.ScopeKnown = false; args[1].parts != nil && args[1].parts.written != nil {
			class.Scope, class.ScopeKnown = args[1].parts.reader.scopeOf(args[1].parts.written, Libcu)
		}
	}
	return class, true
}

// AtomicObject returns the class of an expression that is one of libcu++'s atomics. If it is an
// atomic_ref made in place, or a variable initialised as one, referent is what it refers to.
func (in *Info) AtomicObject(x ast.Expr) (class AtomicClass, referent ast.Expr, ok bool) {
	var args []ast.Expr
	t := in.TypeOf(x)
	switch x := x.(type) {
	case *ast.Paren:
		return in.AtomicObject(x.X)
	case *ast.Call:
		if !t.Known() {
			t, args = in.AsType(x.Fun), x.Args
		}
	case *ast.InitList:
		args = x.Elems
	case *ast.Ident:
		if s := in.Lookup(x.Name, x.Start); s != nil && s.Kind == Variable && s.Info == in && s.Declarator != nil {
			switch init := s.Declarator.Init.(type) {
			case *ast.Arguments:
				args = init.Args
			case *ast.InitList:
				args = init.Elems
			case *ast.Call:
				return in.copiedAtomic(t, init)
			}
		}
	}
	if class, ok = in.AtomicClass(t); ok && class.Ref && len(args) == 1 {
		referent = args[0]
		class.Value = firstKnown(class.Value, in.TypeOf(referent))
	}
	return class, referent, ok
}

func firstKnown(first, second Type) Type {
	if first.Known() {
		return first
	}
	return second
}

func (in *Info) copiedAtomic(declared Type, init *ast.Call) (AtomicClass, ast.Expr, bool) {
	if class, ok := in.AtomicClass(in.AsType(init.Fun)); ok && class.Ref && len(init.Args) == 1 {
		class.Value = firstKnown(class.Value, in.TypeOf(init.Args[0]))
		return class, init.Args[0], true
	}
	class, ok := in.AtomicClass(declared)
	return class, nil, ok
}

func (in *Info) atomicMember(call *ast.Call, member *ast.Member) (Atomic, bool) {
	s, known := spellings[memberPrefix+LastName(member.Name)]
	if !known {
		return Atomic{}, false
	}
	a := Atomic{Name: LastName(member.Name), ByReference: true}
	var class AtomicClass
	if member.Arrow {
		a.Pointer = member.X
		class, known = in.AtomicClass(in.TypeOf(member.X).Elem())
	} else {
		a.Object = member.X
		class, _, known = in.AtomicObject(member.X)
	}
	if !known || !in.bind(&a, s, call.Args) {
		return Atomic{}, false
	}
	a.Type, a.Scope, a.ScopeKnown = class.Value, class.Scope, class.ScopeKnown
	return a, true
}

var atomicOperators = map[string]Operation{
	"=": OpStore, "+=": OpAdd, "-=": OpSub, "&=": OpAnd, "|=": OpOr, "^=": OpXor, "++": OpIncrement, "--": OpDecrement,
}

// AtomicOperator recognises an assignment, ++ or -- on one of libcu++'s atomics. Unlike
// the functions, all but the postfix ones give the new value.
func (in *Info) AtomicOperator(x ast.Expr) (Atomic, bool) {
	var a Atomic
	switch x := x.(type) {
	case *ast.Unary:
		a.Name, a.Object = x.Op, x.X
	case *ast.Binary:
		a.Name, a.Object, a.Value = x.Op, x.X, x.Y
	}
	op, changes := atomicOperators[a.Name]
	if !changes {
		return Atomic{}, false
	}
	implied, ok := in.ImpliedLoad(a.Object)
	implied.Name, implied.Operation, implied.Value = a.Name, op, a.Value
	return implied, ok
}

// ImpliedLoad returns the load that using one of libcu++'s atomics as a value stands for.
func (in *Info) ImpliedLoad(object ast.Expr) (Atomic, bool) {
	class, _, ok := in.AtomicObject(object)
	return Atomic{
		Name: "load", Family: Libcu, Operation: OpLoad, Order: ast.SeqCst, Failure: ast.SeqCst, OrderKnown: true,
		Scope: class.Scope, ScopeKnown: class.ScopeKnown, Type: class.Value, Object: object,
	}, ok
}

// placeAtomic lets SpaceOf tell where the value of one of libcu++'s atomics is.
func (f frame) placeAtomic(node ast.Node) {
	x, isExpr := node.(ast.Expr)
	if !isExpr {
		return
	}
	if class, referent, ok := f.AtomicObject(x); referent != nil {
		f.values[x] = f.address(referent)
	} else if ok && !class.Ref {
		f.values[x] = f.address(x)
	} else if _, points := f.AtomicClass(f.TypeOf(x).Elem()); points {
		f.value(x)
	}
}
