package lockstep

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
)

// variance knows which values may differ between the threads of a block. It errs towards "may differ".
type variance struct {
	*program
	// sources holds the functions and macros whose value may differ for the same arguments.
	sources map[string]bool
	varying map[*sema.Symbol]bool
	// divergent holds the jumps that only some threads may take, and the loops that these leave.
	divergent map[ast.Node]bool
	changed   bool
	dependencies
	// parameters holds what is known of each argument's place in the calls of a name.
	parameters map[argumentPlace]*parameters
}

var perThreadPrefixes = strings.Fields(`threadIdx hipThreadIdx atomic __atomic __hip_atomic __nv_atomic __scoped_atomic unsafeAtomic
	safeAtomic __sync_ fetch_ compare_exchange clock __clock wall_clock __lane __builtin_amdgcn __ockl __smid thread_rank thread_index meta_group kernport_has_failed
	lane_in_warp`)

// laneRegisters are the functions that PTX's special registers become.
var laneRegisters = strings.Fields("lane_id warp_id lanemask_eq lanemask_lt lanemask_le lanemask_gt lanemask_ge")

func (p *program) isPerThread(name string) bool {
	return p.role(name) > barrier || name == "asm" || name == "__asm__" || name == "this" || name == "exchange" ||
		slices.Contains(laneRegisters, name) && p.named[name] == nil && p.Tokens.Find("kernport") != 0 ||
		slices.ContainsFunc(perThreadPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func newVariance(p *program) *variance {
	v := &variance{program: p, sources: p.reaching(p.isPerThread), varying: map[*sema.Symbol]bool{}, divergent: map[ast.Node]bool{},
		dependencies: dependencies{values: map[ast.Node]*value{}, readers: map[*sema.Symbol][]*value{}, guarded: map[ast.Node]bool{}},
		parameters:   map[argumentPlace]*parameters{}}
	for _, f := range p.functions {
		// The calls of these are not found by name.
		if !p.isKernel(f) && (f.name == "" || strings.HasPrefix(f.name, "operator") || f.Definition != nil && f.Definition.Inits != nil) {
			for _, param := range f.params {
				v.taint(param.Declarator.Name)
			}
		}
	}
	v.settle()
	return v
}

func (v *variance) settle() {
	for v.changed = true; v.changed; {
		v.changed = false
		for _, f := range v.functions {
			v.spread(f.body, control{})
		}
		for ; len(v.stale) > 0; v.stale = v.stale[1:] {
			if u := v.stale[0]; u.isBranch && !v.guarded[u.node] {
				v.spread(u.node, u.control)
			} else if !u.isBranch {
				v.spreadValues(u.node, u.control)
			}
		}
	}
}

func mark[Key comparable](v *variance, set map[Key]bool, key Key) {
	if !set[key] {
		set[key], v.changed = true, true
	}
}

// control describes the statements around some code.
type control struct {
	// from is the start of the innermost one that only some threads may enter, or 0.
	from ast.Pos
	// loop is what continue leaves, and breakable what break leaves.
	loop, breakable ast.Node
}

func (v *variance) spread(node ast.Node, c control) {
	enter := func(cond ast.Node) {
		if cond != nil && v.varies(cond) || v.divergent[node] {
			c.from, v.guarded[node] = node.Range().Start, true
		} else if _, isStatement := node.(ast.Stmt); isStatement && cond != nil {
			v.valueOf(cond).user = user{node, c, true}
		}
	}
	switch n := node.(type) {
	case *ast.Lambda:
		// It may run anywhere, so what it assigns of its captures varies.
		v.spread(n.Body, control{from: n.Start})
		return
	case *ast.If:
		enter(n.Cond)
	case *ast.Conditional:
		enter(n.Cond)
	case *ast.Switch:
		enter(n.Cond)
		c.breakable = n
	case *ast.For, *ast.While, *ast.Do, *ast.RangeFor:
		enter(v.loopCondition(n))
		c.loop, c.breakable = n, n
	case *ast.Jump:
		v.spreadJump(n, c)
	case *ast.Binary:
		if n.Op == "&&" || n.Op == "||" {
			enter(n.X)
		}
	}
	v.spreadValues(node, c)
	children(node, func(child ast.Node) {
		if index, ok := node.(*ast.Index); !ok || child != index.X || !isName(child) {
			v.spread(child, c)
		}
	})
}

func isName(node ast.Node) bool {
	_, is := node.(*ast.Ident)
	return is
}

// loopCondition returns what decides how often a loop runs, or nil if nothing does.
func (p *program) loopCondition(loop ast.Node) ast.Node {
	switch n := loop.(type) {
	case *ast.For:
		return n.Cond
	case *ast.While:
		return n.Cond
	case *ast.Do:
		return n.Cond
	case *ast.RangeFor:
		if _, isList := n.Over.(*ast.InitList); !isList && !p.Info.TypeOf(n.Over).IsArray() {
			return n.Over
		}
	}
	return nil
}

func (v *variance) spreadJump(jump *ast.Jump, c control) {
	target := map[string]ast.Node{"break": c.breakable, "continue": c.loop}[jump.Keyword]
	if target == nil && c.from != 0 {
		mark[ast.Node](v, v.divergent, jump)
	} else if target != nil && c.from > target.Range().Start {
		mark[ast.Node](v, v.divergent, jump)
		mark(v, v.divergent, target)
	}
}

func (v *variance) spreadValues(node ast.Node, c control) {
	varies := func(x ast.Node) bool {
		known := v.valueOf(x)
		known.user = user{node, c, false}
		return known.varies
	}
	assign := func(target ast.Expr, varies bool) {
		for _, s := range v.owners(target) {
			if varies || c.from > s.Start {
				v.markVarying(s)
			}
		}
	}
	switch n := node.(type) {
	case *ast.Declarator:
		if n.Init != nil && (varies(n.Init) || isReference(n)) {
			if v.taint(n.Name); isReference(n) {
				v.taint(n.Init)
			}
		}
	case *ast.RangeFor:
		v.taint(n.Var.Declarator.Name)
	case *ast.Binary:
		if isAssignment(n) {
			assign(n.X, varies(n.Y) || varies(n.X))
		}
	case *ast.Unary:
		if n.Op == "&" || isStep(n) {
			assign(n.X, n.Op == "&" || varies(n.X))
		}
	case *ast.AsmOperand:
		v.taint(n.X)
	case *ast.Ident:
		if s := v.private(n); s != nil && s.Span != n.Span && s.Kind == sema.Variable && v.Info.SymbolType(s).IsArray() {
			v.markVarying(s)
		}
		v.spreadMacro(n)
	case *ast.Call:
		v.spreadMacro(n)
		v.spreadCall(n, varies)
	}
}

func isAssignment(b *ast.Binary) bool {
	return dialect.Precedence(b.Op) == dialect.AssignmentPrecedence
}

func isStep(u *ast.Unary) bool { return u.Op == "++" || u.Op == "--" }

func isReference(d *ast.Declarator) bool {
	return d != nil && slices.ContainsFunc(d.Derived, func(step ast.Derivation) bool {
		pointer, ok := step.(*ast.Pointer)
		return ok && pointer.Op != "*"
	})
}

func mayChange(param *ast.Param) bool {
	return isReference(param.Declarator) && !sema.HasKeyword(param.Specs, "const")
}

// paramFor returns the parameter that takes an argument, or nil.
func (f *function) paramFor(i int) *ast.Param {
	if len(f.params) == 0 {
		return nil
	}
	last := f.params[len(f.params)-1]
	if i < len(f.params) {
		return f.params[i]
	} else if slices.ContainsFunc(last.Declarator.Derived, func(step ast.Derivation) bool { _, is := step.(*ast.Pack); return is }) {
		return last
	}
	return nil
}

func (v *variance) spreadCall(call *ast.Call, varies func(ast.Node) bool) {
	callees := v.named[callee(call)]
	if method, ok := call.Fun.(*ast.Member); ok && callees != nil && !method.Arrow {
		v.taint(method.X)
	}
	for i, arg := range call.Args {
		if varies(arg) {
			v.taintParameter(call, i)
		}
		if callees != nil && v.parametersFor(call, i).mayChange {
			v.taint(arg)
		}
		// A functor, or std::swap, may take it by reference.
		if callees == nil && (callee(call) == "swap" || v.private(sema.LastIdent(call.Fun)) != nil) {
			v.taint(arg)
		}
	}
}

type argumentPlace struct {
	callee string
	index  int
}

// parameters are those that take one argument, in all the functions of a name. Each fact about them
// is worked out once, however many calls and overloads there are.
type parameters struct {
	all, outsideKernels []*ast.Param
	mayChange, tainted  bool
}

func (v *variance) parametersFor(call *ast.Call, i int) *parameters {
	place := argumentPlace{callee(call), i}
	if v.parameters[place] == nil {
		found := &parameters{}
		for _, f := range v.named[place.callee] {
			if param := f.paramFor(i); param != nil {
				found.all, found.mayChange = append(found.all, param), found.mayChange || mayChange(param)
				if !v.isKernel(f) {
					found.outsideKernels = append(found.outsideKernels, param)
				}
			}
		}
		v.parameters[place] = found
	}
	return v.parameters[place]
}

func (v *variance) taintParameter(call *ast.Call, i int) {
	if taking := v.parametersFor(call, i); !taking.tainted {
		taking.tainted = true
		for _, param := range taking.outsideKernels {
			v.taint(param.Declarator.Name)
		}
	}
}

// expansion returns what a use of a macro stands for, and whether the node is one.
func (p *program) expansion(use ast.Node) ([]macro.Token, bool) {
	name := use
	if call, ok := use.(*ast.Call); ok {
		name = call.Fun
	}
	id, ok := name.(*ast.Ident)
	if !ok || p.Macros.Lookup(id.Name) == nil || p.Macros.At(id.Name, id.Start).Function && name == use {
		return nil, false
	}
	return remembered(p.expansions, use, func() []macro.Token {
		tokens, _ := p.Macros.Expand(p.Tokens, p.Tokens.Within(use.Range()))
		return tokens
	}), true
}

func changes(t macro.Token) bool {
	return slices.Contains([]token.Kind{token.Assign, token.CompoundAssign, token.ShiftRightAssign, token.Step}, t.Kind)
}

func (v *variance) spreadMacro(use ast.Node) {
	if tokens, _ := v.expansion(use); slices.ContainsFunc(tokens, changes) {
		for _, s := range v.privatesIn(tokens, use) {
			v.markVarying(s)
		}
	}
}

func (p *program) privatesIn(tokens []macro.Token, at ast.Node) (symbols []*sema.Symbol) {
	for _, t := range tokens {
		if t.Kind != token.Ident && len(t.Origins) < 2 {
			continue
		}
		if s := p.private(&ast.Ident{Span: at.Range(), Name: t.Text}); s != nil {
			symbols = append(symbols, s)
		}
	}
	return symbols
}

// private returns the variable of one thread that a name refers to, or nil.
func (p *program) private(id *ast.Ident) *sema.Symbol {
	if id == nil {
		return nil
	}
	s := p.Info.Lookup(id.Name, id.Start)
	if s == nil || !s.Local || s.Kind != sema.Variable && s.Kind != sema.Parameter || p.Info.FunctionAt(s.Start) == nil ||
		p.Info.Placed(s.Specs) != ast.SpaceNone || sema.HasKeyword(s.Specs, "static") || sema.HasKeyword(s.Specs, "constexpr") {
		return nil
	}
	return s
}

// owners returns the private variables that an lvalue may be part of. Memory that threads share reads the same for all.
func (p *program) owners(x ast.Expr) []*sema.Symbol {
	if tokens, isMacro := p.expansion(x); isMacro {
		indexes := slices.ContainsFunc(tokens, func(t macro.Token) bool { return t.Kind == token.LBracket })
		return slices.DeleteFunc(p.privatesIn(tokens, x), func(s *sema.Symbol) bool { return indexes && !p.Info.SymbolType(s).IsArray() })
	}
	switch x := x.(type) {
	case *ast.Member:
		if !x.Arrow {
			return p.owners(x.X)
		}
	case *ast.Index:
		if t := p.Info.TypeOf(x.X); !t.IsDerived() || t.IsArray() {
			return p.owners(x.X)
		}
	case *ast.Paren:
		return p.owners(x.X)
	case *ast.Conditional:
		return append(p.owners(x.Then), p.owners(x.Else)...)
	case *ast.Binding:
		var all []*sema.Symbol
		for _, name := range x.Names {
			all = append(all, p.owners(name)...)
		}
		return all
	case *ast.Ident:
		if s := p.private(x); s != nil {
			return []*sema.Symbol{s}
		}
	}
	return nil
}

func (v *variance) taint(x ast.Expr) {
	for _, s := range v.owners(x) {
		v.markVarying(s)
	}
}

func (v *variance) nameVaries(name string, pos ast.Pos) bool {
	s := v.Info.Lookup(name, pos)
	if s == nil || s.Kind == sema.Func {
		return v.isPerThread(name) || v.sources[name] || s != nil && v.isMethod(s)
	}
	// A lambda's value depends on its captures.
	return v.varying[s] || s.Kind == sema.Field && !sema.HasKeyword(s.Specs, "static") || s.Local && v.named[name] != nil || s.Kind == sema.Tag && v.sources[name]
}

func (p *program) isMethod(s *sema.Symbol) bool {
	return s.IsClassMember() && !sema.HasKeyword(s.Specs, "static")
}
