package wavefront

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

// A flow tells what all the threads of a block do alike. Where it cannot tell, they do not.
type flow struct {
	*pass.Pass
	// These hold the verdicts on functions and macros by name, and on variables.
	entered map[string]bool
	uniform map[*sema.Symbol]bool
}

// isReachedByBlock reports whether all of a block's threads reach a place together.
func (f *flow) isReachedByBlock(pos ast.Pos) bool {
	if d, _ := f.Tokens.DirectiveAt(pos); d.Name == "define" {
		i := slices.IndexFunc(f.Tree.Directives, func(each *ast.Directive) bool { return each.Contains(pos) })
		return i >= 0 && f.isUnconditional(f.Tree.Directives[i], pos) && f.isEnteredByBlock(f.Spelling(d.First+2))
	}
	function := f.Info.FunctionAt(pos)
	if function == nil || function.Definition == nil || !f.isUnconditional(function.Definition, pos) {
		return false
	}
	return f.Info.Runs(function)&ast.Kernel != 0 || f.isEnteredByBlock(sema.LastName(function.Definition.Declarator.Name)) ||
		pass.Holds(function.Definition, func(call *ast.Call) bool {
			return sema.LastName(call.Fun) == "__syncthreads" && f.isUnconditional(function.Definition, call.Start)
		})
}

// isEnteredByBlock judges a function or macro by its uses. With none in a header, they are out of view.
func (f *flow) isEnteredByBlock(name string) bool {
	if verdict, known := f.entered[name]; known {
		return verdict
	} else if f.entered == nil {
		f.entered = map[string]bool{}
	}
	f.entered[name] = false
	isUsed, always := f.IsUnit(), true
	f.EachUse(name, func(i int) {
		if t := f.Tokens.At(i); !f.DefinesAt(i) && (t.InDirective || f.isInBody(t)) {
			isUsed, always = true, always && f.isReachedByBlock(t.Start)
		}
	})
	f.entered[name] = isUsed && always
	return isUsed && always
}

func (f *flow) isInBody(t token.Token) bool {
	function := f.Info.FunctionAt(t.Start)
	return function != nil && (function.Definition == nil || function.Definition.Body.Contains(t.Start))
}

// isUnconditional reports whether the threads that enter a function or macro together reach a place in it together.
func (f *flow) isUnconditional(body ast.Node, pos ast.Pos) bool {
	if !f.hasUniformConditions(body, pos) {
		return false
	}
	loops := loopsAround(body, pos)
	return !pass.Holds(body, func(jump *ast.Jump) bool {
		own := loopsAround(body, jump.Start)
		matters := jump.Start < pos && !jump.Contains(pos) || own != nil && loops != nil && own[0] == loops[0] || jump.Keyword == "goto"
		if jump.Keyword == "break" || jump.Keyword == "continue" {
			matters = own != nil && slices.Contains(loops, own[len(own)-1])
		}
		return matters && !f.hasUniformConditions(body, jump.Start)
	})
}

// eachAround visits the nodes that hold a place, from the outside in.
func eachAround(root ast.Node, pos ast.Pos, visit func(ast.Node)) {
	ast.Walk(root, func(n ast.Node) bool {
		if !n.Range().Contains(pos) {
			return false
		}
		visit(n)
		return true
	})
}

func loopsAround(root ast.Node, pos ast.Pos) (loops []ast.Node) {
	eachAround(root, pos, func(n ast.Node) {
		switch n.(type) {
		case *ast.For, *ast.While, *ast.Do, *ast.RangeFor:
			loops = append(loops, n)
		}
	})
	return loops
}

func (f *flow) hasUniformConditions(body ast.Node, pos ast.Pos) bool {
	all := true
	branch := func(test ast.Node) { all = all && (test.Range().Contains(pos) || f.isUniform(test)) }
	eachAround(body, pos, func(n ast.Node) {
		switch n := n.(type) {
		case *ast.If:
			branch(n.Cond)
		case *ast.Switch:
			branch(n.Cond)
		case *ast.Conditional:
			branch(n.Cond)
		case *ast.Binary:
			if n.Op == "&&" || n.Op == "||" {
				branch(n.X)
			}
		case *ast.For:
			all = all && (n.Cond == nil || f.isUniform(n.Cond))
		case *ast.While:
			all = all && f.isUniform(n.Cond)
		case *ast.Do:
			all = all && f.isUniform(n.Cond)
		case *ast.RangeFor, *ast.MacroStmt:
			all = false
		}
	})
	return all
}

var sameInBlock = strings.Fields("blockIdx blockDim gridDim warpSize x y z min max")

// isUniform reports whether an expression has one value in all of a block's threads.
func (f *flow) isUniform(x ast.Node) bool {
	return !pass.Holds(x, func(id *ast.Ident) bool {
		if _, isConstant := f.Info.IntegerValue(id); isConstant {
			return false
		}
		if s := f.Info.Lookup(id.Name, id.Start); s != nil {
			return !f.isUniformSymbol(s)
		}
		return !slices.Contains(sameInBlock, id.Name)
	})
}

func (f *flow) isUniformSymbol(s *sema.Symbol) bool {
	if s.Scope.Kind == sema.TemplateScope || s.IsType() {
		return true
	} else if verdict, known := f.uniform[s]; known {
		return verdict
	}
	function := f.Info.FunctionAt(s.Start)
	if !s.Local || s.Info != f.Info || function == nil || function.Definition == nil || s.Declarator == nil ||
		s.Kind == sema.Parameter && f.Info.Runs(function)&ast.Kernel == 0 {
		return false
	}
	if f.uniform == nil {
		f.uniform = map[*sema.Symbol]bool{}
	}
	// A counter depends on itself, so it is uniform until shown otherwise. Verdicts that rest on that are then forgotten.
	f.uniform[s] = true
	isIt := func(x ast.Node) bool {
		return x != nil && pass.Holds(x, func(id *ast.Ident) bool { return id.Name == s.Name && f.Info.Lookup(id.Name, id.Start) == s })
	}
	varies := s.Declarator.Init != nil && !f.isUniform(s.Declarator.Init) || pass.Holds(function.Definition, func(x ast.Expr) bool {
		if u, ok := x.(*ast.Unary); ok && u.Op == "&" {
			return pass.IsName(u.X) && isIt(u.X)
		}
		target := sema.StoredTo(x)
		if index, ok := target.(*ast.Index); ok {
			target = index.X
		}
		return isIt(target) && (!f.isUniform(x) || !f.hasUniformConditions(function.Definition, x.Range().Start))
	})
	if varies {
		for other, isUniform := range f.uniform {
			if isUniform {
				delete(f.uniform, other)
			}
		}
		f.uniform[s] = false
	}
	return !varies
}
