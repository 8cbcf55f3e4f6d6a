package toopencl

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
	"github.com/kernport/kernport/rules/internal/toopencl/lockstep"
)

var spinWaits = rule{
	Name:    "spin-waits",
	Doc:     "Warns of loops that only wait for another thread to write to memory.",
	Targets: pass.OpenCL,
	Nodes: hooks{
		pass.On(func(p *state, node ast.Stmt) {
			loop := lockstep.PartsOf(node)
			if loop.Cond != nil && loop.Post == nil && p.onlyPolls(loop.Body) && (p.polls(loop.Cond) || p.polls(loop.Body)) {
				p.Warn(report.SpinWait, loop.Cond, "this loop waits for another thread, which OpenCL may not start until this one ends")
			}
		}),
	},
}

// onlyPolls reports whether a loop's body does no more than pause, or read the memory again.
func (p *state) onlyPolls(body ast.Stmt) bool {
	switch n := body.(type) {
	case *ast.Block:
		return !slices.ContainsFunc(n.List, func(s ast.Stmt) bool { return !p.onlyPolls(s) })
	case *ast.ExprStmt:
		switch x := n.X.(type) {
		case nil:
			return true
		case *ast.Binary:
			_, toVariable := x.X.(*ast.Ident)
			return x.Op == "=" && toVariable && p.polls(x.Y)
		case *ast.Call:
			atomic, ok := p.Info.Atomic(x)
			name, _ := p.Callee(x)
			return ok && atomic.Operation == sema.OpFence || name == "__nanosleep"
		}
	}
	return false
}

// pollingOperations leaves out swaps: they take a lock or retry an update, and wait only for a thread that has started.
var pollingOperations = []sema.Operation{sema.OpLoad, sema.OpAdd, sema.OpSub, sema.OpOr, sema.OpXor, sema.OpMax}

// polls reports whether code reads volatile memory, or memory by an atomic operation that changes nothing.
func (p *state) polls(code ast.Node) (found bool) {
	ast.Walk(code, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Call:
			if atomic, ok := p.Info.Atomic(n); ok {
				changesNothing := atomic.Value == nil || slices.Contains([]string{"0", "0u", "0U", "0ull", "0ULL"}, p.Text(atomic.Value))
				found = found || changesNothing && slices.Contains(pollingOperations, atomic.Operation)
				return false
			}
		case *ast.Cast:
			found = found || sema.HasKeyword(n.Type.Specs, "volatile")
		case *ast.Ident:
			s := p.Info.Lookup(n.Name, n.Start)
			found = found || s != nil && sema.HasKeyword(s.Specs, "volatile")
		}
		return !found
	})
	return found
}
