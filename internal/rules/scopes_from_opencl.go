package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/release"
)

const (
	openCLAtomicsHeader = "opencl_atomics.h"
	// The releases of CUDA that have atomic_ref for integers, and for floats.
	integerRefs, floatRefs release.Version = 1106, 1200
	wideWord                               = "unsigned long long"
)

var atomicsFromOpenCL = rule{
	Name: "opencl-atomics",
	Doc: "Turns OpenCL's atomics and fences into the target's own, with the same order and scope or wider. Where a " +
		"macro or variable hides the type, order or scope, the call stays and a support header declares it.",
	Sources: openCL,
	Targets: bothWays,
	Start: func(p *pass) {
		// The scope of a barrier goes with the barrier.
		barrierScopes := map[ast.Pos]bool{}
		p.walkUsage(func(node ast.Node, u usage) bool {
			call, ok := node.(*ast.Call)
			if !ok {
				return true
			}
			if a, ok := p.Info.Atomic(call); ok && p.isSettled(a, call) {
				p.lowerOpenCLAtomic(call, a, u)
			} else if name, _ := p.callee(call); strings.HasSuffix(name, "_group_barrier") && len(call.Args) == 2 {
				barrierScopes[call.Args[1].Range().Start] = true
			} else if name == "ATOMIC_VAR_INIT" && len(call.Args) == 1 && p.isBuiltin(name, call) {
				p.rewriteAtomic(call, p.operand(call.Args[0]))
			}
			return true
		})
		p.eachWord(func(_ token.Word, text string) bool { return isOpenCLAtomicName(text) }, func(i int) {
			if t := p.Tokens.At(i); !p.claimed[t.Start] && !barrierScopes[t.Start] && !p.isMember(i) && p.isBuiltin(p.spelling(i), t) {
				p.keepOpenCLName(t, p.spelling(i))
			}
		})
	},
}

func isOpenCLAtomicName(name string) bool {
	_, isOrder := sema.NamedOrder(name)
	return sema.AtomicFamily(name) >= sema.OpenCL1 || sema.OpenCLAtomicTypes[name] != "" ||
		slices.Contains([]string{"memory_order", "memory_scope", "ATOMIC_FLAG_INIT"}, name) ||
		strings.HasPrefix(name, "memory_") && (isOrder || sema.NamedScope(name) != ast.ScopeNone)
}

// keepOpenCLName deals with a name outside the calls that were rewritten.
func (p *pass) keepOpenCLName(t token.Token, name string) {
	switch plain := sema.OpenCLAtomicTypes[name]; {
	case plain != "" && strings.HasSuffix(name, "_t"):
		p.rename(t, plain)
	case plain != "":
		p.rename(t, vendorValue(plain))
	case name == "ATOMIC_FLAG_INIT":
		p.rename(t, "0")
	default:
		p.rename(t, name)
		p.need(openCLAtomicsHeader, t)
	}
}

// vendorValue spells one of OpenCL's scalars. Its long has 64 bits on every host.
func vendorValue(base string) string { return strings.Replace(base, "long", "long long", 1) }

// isSettled reports whether a call has one meaning that is written in it, so that the target's own spelling can
// take its place. An order or scope behind a macro or constant stays there, for the user to change.
func (p *pass) isSettled(a sema.Atomic, call *ast.Call) bool {
	for _, arg := range []ast.Expr{a.OrderArg, a.FailureArg, a.ScopeArg} {
		if arg != nil && !isOpenCLAtomicName(p.text(arg)) {
			return false
		}
	}
	switch {
	case !a.OrderKnown || !a.ScopeKnown || p.isVariadic(call.Args) || sema.AtomicFamily(a.Name) == 0:
		return false
	case a.Operation == sema.OpFence || a.Operation == sema.OpInit:
		return true
	case a.Type.Varies, strings.HasSuffix(p.Info.TypeOf(a.Pointer).Elem().Base, "_t"):
		return false
	case a.Type.Is("float", "double"):
		return slices.Contains([]sema.Operation{sema.OpLoad, sema.OpStore, sema.OpExchange}, a.Operation)
	}
	return a.Type.Is("int", "unsigned", "long", "unsigned long")
}

func (p *pass) lowerOpenCLAtomic(call *ast.Call, a sema.Atomic, u usage) {
	var value any = a.Value
	isFlag := a.Operation == sema.OpTestAndSet
	switch a.Operation {
	case sema.OpFence:
		p.rewriteAtomic(call, p.afterSettings(a, u, invocation(dialect.SpellFence(a.Scope))))
		return
	case sema.OpInit:
		p.rewriteAtomic(call, enclosed(u, p.pointee(a.Pointer), " = ", value))
		return
	case sema.OpIncrement:
		a.Operation, value = sema.OpAdd, "1"
	case sema.OpDecrement:
		a.Operation, value = sema.OpSub, "1"
	case sema.OpTestAndSet:
		a.Operation, value = sema.OpExchange, "1"
	case sema.OpClear:
		a.Operation, value = sema.OpStore, "0"
	}
	// The cast to an atomic type has no more to do.
	if plain := p.uncast(a.Pointer); p.Info.TypeOf(plain).Elem().Is(a.Type.Base) {
		a.Pointer = plain
	}
	var pieces []any
	switch {
	case p.hasRuntimeFunction(a):
		pieces = p.runtimeAtomic(a, value, u)
	case p.To == ast.HIP:
		if a.Operation == sema.OpSub {
			a.Operation, value = sema.OpAdd, p.negated(a, value)
		}
		pieces = hipBuiltin(a, a.Pointer, value)
	case a.Order == sema.Relaxed && (a.Operation == sema.OpLoad || a.Operation == sema.OpStore):
		// PTX treats a volatile access as relaxed, at system scope.
		if pieces = p.prefixed("*(volatile "+vendorValue(a.Type.Base)+" *)", p.uncast(a.Pointer)); value != nil {
			pieces = enclosed(u, pieces, " = ", value)
		}
	default:
		p.needToolkit(libcuHeader, call)
		pieces = p.libcuAtomic(a, value)
	}
	if isFlag && u == valueUsed {
		pieces = enclosed(u, pieces, " != 0")
	}
	p.rewriteAtomic(call, pieces)
}

func isSignedExtreme(a sema.Atomic) bool {
	return a.Type.Is("long") && (a.Operation == sema.OpMin || a.Operation == sema.OpMax)
}

// hasRuntimeFunction reports whether atomicAdd or one of its like serves. HIP 5.2 compares no signed 64-bit values.
func (p *pass) hasRuntimeFunction(a sema.Atomic) bool {
	return a.Order == sema.Relaxed && a.Operation.RuntimeName() != "" && !a.Type.Is("double") && (p.To != ast.HIP || !isSignedExtreme(a))
}

func (p *pass) runtimeAtomic(a sema.Atomic, value any, u usage) []any {
	var pointer any = a.Pointer
	word, result := a.Type.Base, ""
	if a.Type.Is("long", "unsigned long") {
		if word = wideWord; isSignedExtreme(a) {
			word = "long long"
		}
		if u == valueUsed && word != vendorValue(a.Type.Base) {
			result = "(" + vendorValue(a.Type.Base) + ")"
		}
		if a.Operation == sema.OpSub {
			a.Operation, value = sema.OpAdd, p.negated(a, value)
		}
	}
	if word != a.Type.Base || p.Info.MayPointToVolatile(a.Pointer) {
		pointer = p.prefixed("("+word+" *)", p.uncast(a.Pointer))
	}
	name := a.Operation.RuntimeName()
	if a.Scope == ast.ScopeSystem {
		name += "_system"
	} else if a.Scope < ast.ScopeDevice && p.To == ast.CUDA {
		name += "_block"
	}
	return []any{result, invocation(name, pointer, a.Expected, value)}
}

// negated serves where there is no subtraction. It works in the unsigned type, so that the least integer wraps.
func (p *pass) negated(a sema.Atomic, value any) []any {
	prefix := "-(unsigned)"
	if a.Type.Is("long", "unsigned long") {
		prefix = "-(" + wideWord + ")"
	}
	if a.Value == nil {
		return []any{prefix, value}
	}
	return p.prefixed(prefix, a.Value)
}

func (p *pass) libcuAtomic(a sema.Atomic, value any) []any {
	arguments := "<" + vendorValue(a.Type.Base) + ", " + dialect.SpellScope(a.Scope, ast.CUDA, 0) + ">"
	object := []any{"(", p.prefixed("(cuda::atomic"+arguments+" *)", p.uncast(a.Pointer)), ")->"}
	if p.Oldest >= floatRefs || p.Oldest >= integerRefs && a.Type.IsInteger() {
		referent := p.pointee(a.Pointer)
		if p.Info.MayPointToVolatile(a.Pointer) {
			referent = p.prefixed("*("+vendorValue(a.Type.Base)+" *)", p.uncast(a.Pointer))
		}
		object = []any{invocation("cuda::atomic_ref"+arguments, referent), "."}
	}
	var expected, order, failure any
	if compares(a.Operation) {
		expected = p.pointee(a.Expected)
	}
	if a.OrderArg != nil {
		order = "cuda::memory_order_" + a.Order.String()
	}
	if a.FailureArg != nil {
		failure = "cuda::memory_order_" + a.Failure.String()
	}
	return []any{object, invocation(a.Operation.Stem(), expected, value, order, failure)}
}
