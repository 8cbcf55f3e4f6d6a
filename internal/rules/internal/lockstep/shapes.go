package lockstep

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/unit"
)

// HasPlainBarriers reports whether the only meetings are barriers in blocks and for loops, which no jump leaves.
// Other shapes are as well defined, but a compiler for CPUs may get them wrong.
func HasPlainBarriers(u *unit.Unit) bool {
	p := newProgram(u)
	return !slices.ContainsFunc(p.functions, func(f *function) bool {
		list := f.body.List
		if p.meets(f.body) && endsInReturn(list) && !p.meets(list[len(list)-1]) {
			list = list[:len(list)-1]
		}
		return p.meets(f.body) && !p.isPlain(&ast.Block{List: list})
	})
}

func (p *program) isPlain(s ast.Stmt) bool {
	if !p.meets(s) {
		return p.exits(s) == nil
	}
	switch n := s.(type) {
	case *ast.Block:
		return !slices.ContainsFunc(n.List, func(inner ast.Stmt) bool { return !p.isPlain(inner) })
	case *ast.For:
		return !p.meets(n.Cond) && p.isPlain(n.Body)
	case *ast.ExprStmt:
		call, ok := n.X.(*ast.Call)
		return ok && (callee(call) == "__syncthreads" || p.role(callee(call)) == 0)
	}
	return false
}
