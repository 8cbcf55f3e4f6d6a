package sema

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/token"
)

// Divergence says which values of one function may differ between the threads of a block.
// It errs towards "may differ".
type Divergence struct {
	*Info
	graph   CallGraph
	varying map[*Symbol]bool
}

// Divergence analyses a function. A kernel's arguments are the same for all threads; another function's may not be.
func (in *Info) Divergence(f *Function, graph CallGraph) *Divergence {
	d := &Divergence{in, graph, map[*Symbol]bool{}}
	if signature := f.Definition.Declarator.Signature(); signature != nil && in.Runs(f)&ast.Kernel == 0 {
		for _, param := range signature.Params {
			d.taint(param.Declarator.Name)
		}
	}
	for known := -1; known < len(d.varying); {
		known = len(d.varying)
		d.Walk(f.Definition.Body, d.spread)
	}
	return d
}

func (d *Divergence) spread(node ast.Node, divergent bool) {
	switch n := node.(type) {
	case *ast.Declarator:
		if n.Init != nil && d.Varies(n.Init) {
			d.taint(n.Name)
		}
	case *ast.Binary:
		if strings.HasSuffix(n.Op, "=") && !IsComparison(n.Op) && (divergent || d.Varies(n.Y) || d.Varies(n.X)) {
			d.taint(n.X)
		}
	case *ast.Unary:
		if n.Op == "&" || divergent && (n.Op == "++" || n.Op == "--") {
			d.taint(n.X)
		}
	}
}

// taint marks the private variable that an lvalue is part of. Memory that threads share reads the same for all.
func (d *Divergence) taint(x ast.Expr) {
	switch x := x.(type) {
	case *ast.Member:
		if !x.Arrow {
			d.taint(x.X)
		}
	case *ast.Index:
		if isArray(d.TypeOf(x.X)) {
			d.taint(x.X)
		}
	case *ast.Paren:
		d.taint(x.X)
	case *ast.Ident:
		if s := d.Lookup(x.Name, x.Start); s != nil && s.Local && d.Placed(s.Specs) == ast.SpaceNone {
			d.varying[s] = true
		}
	}
}

func isPerThread(name string) bool {
	return name == "threadIdx" || strings.HasPrefix(name, "hipThreadIdx") || strings.HasPrefix(name, "atomic") || strings.HasPrefix(name, "clock")
}

// Varies reports whether an expression may have different values in the threads of a block.
func (d *Divergence) Varies(x ast.Node) (varies bool) {
	ast.Walk(x, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Ident:
			varies = varies || d.nameVaries(n.Name, n.Start, 0)
		case *ast.Call:
			for _, callee := range d.Definitions(n) {
				varies = varies || slices.ContainsFunc(d.graph.Reach(callee), d.readsThreadIndex)
			}
		}
		return !varies
	})
	return varies
}

func (d *Divergence) nameVaries(name string, pos ast.Pos, depth int) bool {
	const deepest = 4
	if isPerThread(name) || d.varying[d.Lookup(name, pos)] {
		return true
	}
	def := d.Macros.At(name, pos)
	return def != nil && depth < deepest && slices.ContainsFunc(def.Body, func(t token.Token) bool {
		return t.Kind == token.Ident && def.Param(t) < 0 && d.nameVaries(def.File.Spelling(t), pos, depth+1)
	})
}

func (d *Divergence) readsThreadIndex(f *Function) (reads bool) {
	ast.Walk(f.Definition.Body, func(node ast.Node) bool {
		if id, ok := node.(*ast.Ident); ok {
			reads = reads || d.nameVaries(id.Name, id.Start, 0)
		}
		return !reads
	})
	return reads
}

// Walk visits each node, and says whether only some threads of a block may reach it.
func (d *Divergence) Walk(root ast.Node, visit func(node ast.Node, divergent bool)) {
	var divergentUntil ast.Pos
	ast.Walk(root, func(node ast.Node) bool {
		span := node.Range()
		visit(node, span.Start < divergentUntil)
		var condition ast.Node
		switch n := node.(type) {
		case *ast.If:
			condition = n.Cond
		case *ast.For:
			condition = n.Cond
		case *ast.While:
			condition = n.Cond
		case *ast.Do:
			condition = n.Cond
		case *ast.Switch:
			condition = n.Cond
		}
		if condition != nil && span.End > divergentUntil && d.Varies(condition) {
			divergentUntil = span.End
		}
		return true
	})
}
