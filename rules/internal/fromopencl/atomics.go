package fromopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

const (
	openCLAtomicsHeader = "opencl_atomics.h"
	wideWord            = "unsigned long long"
)

var atomicsFromOpenCL = rule{
	Name: "opencl-atomics",
	Doc: "Turns OpenCL's atomics and fences into the target's own, with the same order and scope or wider. Where a " +
		"macro or variable hides the type, order or scope, the call stays and a support header declares it.",
	Sources: pass.OpenCL,
	Targets: pass.BothWays,
	Start: func(c *state) {
		p := &atomicLowering{c.Pass}
		// The scope of a barrier goes with the barrier.
		barrierScopes := map[ast.Pos]bool{}
		meaning.WalkUsage(p.Pass, func(node ast.Node, u meaning.Usage) bool {
			call, ok := node.(*ast.Call)
			if !ok {
				return true
			}
			if a, ok := p.Info.Atomic(call); ok && p.isSettled(a, call) {
				p.lowerOpenCLAtomic(call, a, u)
			} else if name, _ := p.Callee(call); strings.HasSuffix(name, "_group_barrier") && len(call.Args) == 2 {
				barrierScopes[call.Args[1].Range().Start] = true
			} else if name == "ATOMIC_VAR_INIT" && len(call.Args) == 1 && p.IsBuiltin(name, call) {
				meaning.RewriteAtomic(p.Pass, call, p.Operand(call.Args[0]))
			}
			return true
		})
		p.EachWord(func(_ token.Word, text string) bool { return isOpenCLAtomicName(text) }, func(i int) {
			if t := p.Tokens.At(i); !p.Claimed[t.Start] && !barrierScopes[t.Start] && !p.IsMember(i) && p.IsBuiltin(p.Spelling(i), t) {
				p.keepOpenCLName(t, p.Spelling(i))
			}
		})
	},
}

// An atomicLowering writes one file's fences and atomics in CUDA or HIP.
type atomicLowering struct{ *pass.Pass }

func isOpenCLAtomicName(name string) bool {
	_, isOrder := sema.NamedOrder(name)
	return sema.AtomicFamily(name) >= sema.OpenCL1 || sema.OpenCLAtomicTypes[name] != "" ||
		slices.Contains([]string{"memory_order", "memory_scope", "ATOMIC_FLAG_INIT"}, name) ||
		strings.HasPrefix(name, "memory_") && (isOrder || sema.NamedScope(name) != ast.ScopeNone)
}

// keepOpenCLName deals with a name outside the calls that were rewritten.
func (p *atomicLowering) keepOpenCLName(t token.Token, name string) {
	switch plain := sema.OpenCLAtomicTypes[name]; {
	case plain != "" && strings.HasSuffix(name, "_t"):
		p.Rename(t, plain)
	case plain != "":
		p.Rename(t, vendorValue(plain))
	case name == "ATOMIC_FLAG_INIT":
		p.Rename(t, "0")
	default:
		p.Rename(t, name)
		p.Need(openCLAtomicsHeader, t)
	}
}

// vendorValue spells one of OpenCL's scalars. Its long has 64 bits on every host.
func vendorValue(base string) string { return strings.Replace(base, "long", "long long", 1) }

// isSettled reports whether a call has one meaning that is written in it, so that the target's own spelling can
// take its place. An order or scope behind a macro or constant stays there, for the user to change.
func (p *atomicLowering) isSettled(a sema.Atomic, call *ast.Call) bool {
	for _, arg := range []ast.Expr{a.OrderArg, a.FailureArg, a.ScopeArg} {
		if arg != nil && !isOpenCLAtomicName(p.Text(arg)) {
			return false
		}
	}
	switch {
	case !a.OrderKnown || !a.ScopeKnown || p.IsVariadic(call.Args) || sema.AtomicFamily(a.Name) == 0:
		return false
	case a.Operation == sema.OpFence || a.Operation == sema.OpInit:
		return true
	case a.Type.Varies, p.InDirective(call.Start) && p.Info.FunctionAt(call.Start) == nil, strings.HasSuffix(p.Info.TypeOf(a.Pointer).Elem().Name(), "_t"):
		return false
	case a.Type.Is("float", "double"):
		return slices.Contains([]sema.Operation{sema.OpLoad, sema.OpStore, sema.OpExchange}, a.Operation)
	}
	return a.Type.Is("int", "unsigned", "long", "unsigned long")
}

func (p *atomicLowering) lowerOpenCLAtomic(call *ast.Call, a sema.Atomic, u meaning.Usage) {
	var value any = a.Value
	isFlag := a.Operation == sema.OpTestAndSet
	switch a.Operation {
	case sema.OpFence:
		meaning.RewriteAtomic(p.Pass, call, meaning.AfterSettings(p.Pass, a, u, &ast.Fence{Scope: a.Scope}))
		return
	case sema.OpInit:
		meaning.RewriteAtomic(p.Pass, call, meaning.Enclosed(u, meaning.Pointee(p.Pass, a.Pointer), " = ", value))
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
	if plain := meaning.Uncast(p.Pass, a.Pointer); p.Info.TypeOf(plain).Elem().Is(a.Type.Name()) {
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
		pieces = meaning.HipBuiltin(a, a.Pointer, value)
	case a.Order == ast.Relaxed && (a.Operation == sema.OpLoad || a.Operation == sema.OpStore):
		// PTX treats a volatile access as relaxed, at system scope.
		if pieces = meaning.Prefixed(p.Pass, "*(volatile "+vendorValue(a.Type.Name())+" *)", meaning.Uncast(p.Pass, a.Pointer)); value != nil {
			pieces = meaning.Enclosed(u, pieces, " = ", value)
		}
	default:
		p.NeedToolkit(meaning.LibcuHeader, call)
		pieces = p.libcuAtomic(a, value)
	}
	if isFlag && u == meaning.ValueUsed {
		pieces = meaning.Enclosed(u, pieces, " != 0")
	}
	meaning.RewriteAtomic(p.Pass, call, pieces)
}

func isSignedExtreme(a sema.Atomic) bool {
	return a.Type.Is("long") && (a.Operation == sema.OpMin || a.Operation == sema.OpMax)
}

// hasRuntimeFunction reports whether atomicAdd or one of its like serves. HIP 5.2 compares no signed 64-bit values.
func (p *atomicLowering) hasRuntimeFunction(a sema.Atomic) bool {
	return a.Order == ast.Relaxed && a.Operation.RuntimeName() != "" && !a.Type.Is("double") && (p.To != ast.HIP || !isSignedExtreme(a))
}

func (p *atomicLowering) runtimeAtomic(a sema.Atomic, value any, u meaning.Usage) []any {
	var pointer any = a.Pointer
	word, result := a.Type.Name(), ""
	if a.Type.Is("long", "unsigned long") {
		if word = wideWord; isSignedExtreme(a) {
			word = "long long"
		}
		if u == meaning.ValueUsed && word != vendorValue(a.Type.Name()) {
			result = "(" + vendorValue(a.Type.Name()) + ")"
		}
		if a.Operation == sema.OpSub {
			a.Operation, value = sema.OpAdd, p.negated(a, value)
		}
	}
	if word != a.Type.Name() || p.Info.MayPointToVolatile(a.Pointer) {
		pointer = meaning.Prefixed(p.Pass, "("+word+" *)", meaning.Uncast(p.Pass, a.Pointer))
	}
	name := &ast.ScopedFunction{Name: a.Operation.RuntimeName(), Scope: a.Scope}
	return []any{result, meaning.Invocation(name, pointer, a.Expected, value)}
}

// negated serves where there is no subtraction. It works in the unsigned type, so that the least integer wraps.
func (p *atomicLowering) negated(a sema.Atomic, value any) []any {
	prefix := "-(unsigned)"
	if a.Type.Is("long", "unsigned long") {
		prefix = "-(" + wideWord + ")"
	}
	if a.Value == nil {
		return []any{prefix, value}
	}
	return meaning.Prefixed(p.Pass, prefix, a.Value)
}

func (p *atomicLowering) libcuAtomic(a sema.Atomic, value any) []any {
	class := pass.Spelled(ast.CUDA, meaning.LibcuClass("atomic", vendorValue(a.Type.Name()), a.Scope))
	object := []any{"(", meaning.Prefixed(p.Pass, "("+class+" *)", meaning.Uncast(p.Pass, a.Pointer)), ")->"}
	if meaning.HasAtomicRef(p.Pass, a.Type) {
		referent := meaning.Pointee(p.Pass, a.Pointer)
		if p.Info.MayPointToVolatile(a.Pointer) {
			referent = meaning.Prefixed(p.Pass, "*("+vendorValue(a.Type.Name())+" *)", meaning.Uncast(p.Pass, a.Pointer))
		}
		object = []any{meaning.Invocation(meaning.LibcuClass("atomic_ref", vendorValue(a.Type.Name()), a.Scope), referent), "."}
	}
	var expected, order, failure any
	if meaning.Compares(a.Operation) {
		expected = meaning.Pointee(p.Pass, a.Expected)
	}
	if a.OrderArg != nil {
		order = &ast.OrderName{Order: a.Order}
	}
	if a.FailureArg != nil {
		failure = &ast.OrderName{Order: a.Failure}
	}
	return []any{object, meaning.Invocation(a.Operation.Stem(), expected, value, order, failure)}
}
