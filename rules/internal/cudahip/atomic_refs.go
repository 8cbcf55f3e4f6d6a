package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

const (
	// extremeRefs is the release of CUDA from which atomic_ref's fetch_min and fetch_max are relied on.
	extremeRefs release.Version = 1200
	// builtinSubtraction is the first major release of HIP whose clang has __hip_atomic_fetch_sub.
	builtinSubtraction release.Version = 600
)

func isExtreme(op sema.Operation) bool { return op == sema.OpMin || op == sema.OpMax }

// hasBothSpellings reports whether cuda::atomic_ref and __hip_atomic_* do the same for an operation's type, and
// its order and scope are written in it. Those behind a macro or constant stay there, for the user to change.
func (p *state) hasBothSpellings(call *ast.Call, a sema.Atomic) bool {
	for _, arg := range []ast.Expr{a.OrderArg, a.FailureArg, a.ScopeArg} {
		if arg != nil && !p.isWrittenOut(arg) {
			return false
		}
	}
	_, isList := a.Value.(*ast.InitList)
	switch {
	case !a.OrderKnown || !a.ScopeKnown || a.Type.Varies || isList || p.IsVariadic(call.Args) || !p.MayEdit(call.Start):
		return false
	case a.Operation.Stem() == "" || a.Operation == sema.OpTestAndSet || a.Operation == sema.OpClear:
		return false
	case slices.ContainsFunc(p.Tokens.Within(call.Span), func(t token.Token) bool { return t.InDirective != p.InDirective(call.Start) }):
		return false
	case a.Type.Is("float", "double"):
		// The two differ on NaNs, and older compilers compare no floats.
		return !isExtreme(a.Operation) && !meaning.Compares(a.Operation)
	}
	return a.Type.Is("int", "unsigned", "long", "unsigned long", "long long", "unsigned long long")
}

func (p *state) isWrittenOut(setting ast.Expr) bool {
	switch setting.(type) {
	case *ast.Literal, *ast.ScopeName:
		return true
	case *ast.Ident, *ast.Qualified:
		name := sema.LastName(setting)
		_, isOrder := sema.NamedOrder(name)
		return isOrder || sema.NamedScope(name) != ast.ScopeNone
	}
	return false
}

// writeAtomicRef turns one of clang's built-ins into a member of cuda::atomic_ref, if the chosen release has it.
func (p *state) writeAtomicRef(call *ast.Call, a sema.Atomic, u meaning.Usage) bool {
	if !p.hasBothSpellings(call, a) || !meaning.HasAtomicRef(p.Pass, a.Type) || isExtreme(a.Operation) && p.Oldest < extremeRefs ||
		!p.IsBuiltin("cuda", call) || p.Macros.Lookup(a.Operation.Stem()) != nil {
		return false
	}
	declared := p.declarationsBehind(a.Pointer)
	value := p.valueTypeName(a.Type, declared)
	if value == "" {
		return false
	}
	referent := meaning.Pointee(p.Pass, a.Pointer)
	if p.Info.MayPointToVolatile(a.Pointer) || a.Operation == sema.OpLoad && p.mayBeConst(declared) {
		// atomic_ref takes no qualified type before CUDA 13.
		referent = []any{"*const_cast<" + value + " *>(", a.Pointer, ")"}
	}
	operand := meaning.ValueOperand(p.Pass, a)
	if isExtreme(a.Operation) && p.mayBeHostConstant(a.Value) {
		// These take a reference, and device code may use only the value of a host's constant.
		operand = meaning.Prefixed(p.Pass, "("+value+")", a.Value)
	}
	var expected, failure any
	if meaning.Compares(a.Operation) {
		expected, failure = meaning.Pointee(p.Pass, a.Expected), &ast.OrderName{Order: a.Failure}
	}
	operation := []any{
		meaning.Invocation(meaning.LibcuClass("atomic_ref", value, a.Scope), referent), ".",
		meaning.Invocation(a.Operation.Stem(), expected, operand, &ast.OrderName{Order: a.Order}, failure),
	}
	if p.InDirective(call.Start) || p.inMacroArgument(call.Start) {
		// The comma between the template's arguments would end a macro's argument.
		operation = []any{"(", operation, ")"}
	}
	p.NeedToolkit(meaning.LibcuHeader, call)
	meaning.RewriteAtomic(p.Pass, call, meaning.IntoResult(p.Pass, a, u, operation))
	return true
}

func (p *state) mayBeHostConstant(x ast.Expr) bool {
	return pass.Holds(x, func(id *ast.Ident) bool {
		s := p.Info.Lookup(id.Name, id.Start)
		return s == nil || !s.Local
	})
}

// declarationsBehind returns the specifiers of what a pointer is made from, starting with those that give its
// type of element. They are nil for a part that has none to show, such as a call or a class's own field.
func (p *state) declarationsBehind(pointer ast.Expr) [][]ast.Spec {
	switch x := pointer.(type) {
	case *ast.Paren:
		return p.declarationsBehind(x.X)
	case *ast.Unary:
		return p.declarationsBehind(x.X)
	case *ast.Index:
		return p.declarationsBehind(x.X)
	case *ast.Binary:
		if p.Info.TypeOf(x.Y).IsInteger() {
			return p.declarationsBehind(x.X)
		}
	case *ast.Cast:
		return [][]ast.Spec{x.Type.Specs}
	case *ast.Member:
		if field := p.Info.FieldOf(x); field != nil {
			return append([][]ast.Spec{field.Specs}, p.declarationsBehind(x.X)...)
		}
	case *ast.Ident:
		if s := p.Info.Lookup(x.Name, x.Start); s != nil && s.Kind == sema.Field {
			return [][]ast.Spec{s.Specs, nil}
		} else if s != nil {
			return [][]ast.Spec{s.Specs}
		}
	}
	return [][]ast.Spec{nil}
}

func (p *state) mayBeConst(declared [][]ast.Spec) bool {
	return slices.ContainsFunc(declared, func(specs []ast.Spec) bool {
		hidden := slices.ContainsFunc(p.Info.Resolve(sema.TypeName(specs)), func(s *sema.Symbol) bool { return s.Kind != sema.Tag })
		p.Info.MacroWords(specs, func(word string) { hidden = hidden || word == "const" })
		return specs == nil || hidden || sema.HasKeyword(specs, "const") || sema.HasKeyword(specs, "auto")
	})
}

// valueTypeName returns a name for the type that an atomic works on, or "". A long may stand for int64_t or size_t,
// which are other types on Windows, so it gets the name that its declaration has.
func (p *state) valueTypeName(value sema.Type, declared [][]ast.Spec) string {
	if !value.Is("long", "unsigned long") || sema.HasKeyword(declared[0], "long") {
		return value.Name()
	}
	name := sema.TypeName(declared[0])
	if name == nil || !p.Info.Declared(declared[0], nil).IsInteger() || pass.Holds(name, func(*ast.Instance) bool { return true }) ||
		slices.ContainsFunc(p.Info.Resolve(name), func(s *sema.Symbol) bool { return !s.IsGlobal() }) {
		return ""
	}
	return sema.Path(name)
}

// writeHipBuiltins turns each operation on a cuda::atomic_ref that is made in place into clang's built-in.
// It reports whether there were any. An atomic_ref with a name, and host code, keep the support header.
func (p *state) writeHipBuiltins() (written bool) {
	if p.From == p.To || p.To != ast.HIP || !p.Mentions("atomic_ref") {
		return false
	}
	pass.EachNode(p.Pass, func(call *ast.Call) {
		member, isMember := call.Fun.(*ast.Member)
		if !isMember || p.Info.ExecutionAt(call.Start)&(ast.OnHost|ast.OnDevice) != ast.OnDevice {
			return
		}
		made, isMade := member.X.(*ast.Call)
		a, ok := p.Info.Atomic(call)
		if !isMade || !ok || !p.hasBothSpellings(call, a) || a.Operation == sema.OpSub && p.Oldest < builtinSubtraction {
			return
		}
		_, referent, _ := p.Info.AtomicObject(made)
		class := made.Fun
		if q, ok := class.(*ast.Qualified); ok {
			class = q.Name
		}
		instance, ok := class.(*ast.Instance)
		if referent == nil || !ok || len(instance.Args) > 1 && !p.isWrittenOut(instance.Args[1]) {
			return
		}
		// Clang's weaker orders cover one address space, and CUDA's cover shared and global memory together.
		if a.Order |= a.Failure; a.Order != ast.Relaxed && (!p.IsUnit() || p.AnyFileMentions("__shared__")) {
			if a.Order = ast.SeqCst; a.Failure != ast.Relaxed {
				a.Failure = ast.SeqCst
			}
		}
		if a.Expected != nil {
			a.Expected = p.addressOf(a.Expected)
		}
		meaning.RewriteAtomic(p.Pass, call, meaning.HipBuiltin(a, p.addressOf(referent), a.Value))
		written = true
	})
	return written
}

// addressOf builds &object, or for *pointer takes the pointer. An iterator's * must stay.
func (p *state) addressOf(object ast.Expr) ast.Expr {
	if u, ok := object.(*ast.Unary); ok && u.Op == "*" && p.Info.TypeOf(u.X).Elem().IsArithmetic() {
		if paren, ok := u.X.(*ast.Paren); ok {
			if b, ok := paren.X.(*ast.Binary); ok && b.Op != "," {
				return b
			}
		}
		return u.X
	}
	return &ast.Unary{Op: "&", X: &ast.Excerpt{X: object}}
}
