package sema

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/slab"
)

// A scope is where the declarations being read go.
type scope struct {
	owner    string
	local    bool
	class    bool
	until    ast.Pos
	template bool
}

type collector struct {
	*Info
	scope    scope
	region   *region
	function *Function
	visitor  func(ast.Node) bool
	*Symbols
}

// Symbols is memory that the symbols of one file after another are kept in.
type Symbols struct {
	symbols slab.Slab[Symbol]
	lists   slab.Slab[*Symbol]
	// localsByName keeps the room that it has grown.
	localsByName map[string][]*Symbol
}

// Reset makes the memory free for another file.
func (s *Symbols) Reset() {
	s.symbols.Reset()
	s.lists.Reset()
	// Clearing takes as long as the map has ever been large.
	const mostKept = 256
	if len(s.localsByName) > mostKept {
		s.localsByName = nil
	}
	clear(s.localsByName)
}

// Analyze collects the declarations of a file.
func Analyze(tree *ast.File, macros macro.Scope, includes []*Info) *Info {
	return new(Symbols).Analyze(tree, macros, includes)
}

// Analyze collects the declarations of a file, which last until the next Reset.
func (s *Symbols) Analyze(tree *ast.File, macros macro.Scope, includes []*Info) *Info {
	if len(s.localsByName) > 0 || s.localsByName == nil {
		s.localsByName = map[string][]*Symbol{}
	}
	c := &collector{Symbols: s, Info: &Info{
		Dialect: tree.Dialect, Macros: macros, Includes: includes,
		locals: s.localsByName, bases: map[string][]string{},
	}}
	c.visitor, c.fields = c.visit, sync.OnceValue(c.fieldsByRecord)
	ast.Walk(tree, c.visitor)
	if len(macros) > 0 {
		for _, def := range macros[0].All {
			c.scope = scope{local: true, until: def.Directive.End}
			for _, param := range def.Params {
				c.add(Symbol{Name: param, Kind: MacroParameter, Span: ast.Span{Start: def.NameSpan.End, End: def.NameSpan.End}})
			}
		}
	}
	c.order()
	const few = 16
	if len(includes) > few {
		c.visible = map[string][]*Symbol{}
	}
	return c.Info
}

// order sorts what variants and macro bodies added late, and links each local to the one it hides.
func (c *collector) order() {
	slices.SortStableFunc(c.regions, func(a, b *region) int { return cmp.Compare(a.Start, b.Start) })
	slices.SortStableFunc(c.Members, func(a, b *Symbol) int { return cmp.Compare(a.Start, b.Start) })
	slices.SortStableFunc(c.Functions, func(a, b *Function) int { return cmp.Compare(a.Start, b.Start) })
	for _, s := range c.Members {
		if len(c.members.Get(s.Name)) > crowd {
			if c.crowded == nil {
				c.crowded, c.crowdedTypeNames = map[[2]string][]*Symbol{}, map[string]bool{}
			}
			c.crowdedTypeNames[s.Name] = c.crowdedTypeNames[s.Name] || s.IsType()
			key := [2]string{lastPart(s.Owner), s.Name}
			c.crowded[key] = append(c.crowded[key], s)
		}
	}
	for _, locals := range c.locals {
		if len(locals) == 1 {
			continue
		}
		slices.SortStableFunc(locals, func(a, b *Symbol) int { return cmp.Compare(a.Start, b.Start) })
		for i := 1; i < len(locals); i++ {
			outer := locals[i-1]
			for outer != nil && outer.visibleUntil <= locals[i].Start {
				outer = outer.hides
			}
			locals[i].hides = outer
		}
	}
}

func (c *collector) add(s Symbol) *Symbol {
	stored := c.symbols.Put(s)
	stored.Info, stored.Local, stored.Template = c.Info, c.scope.local, c.scope.template
	if c.scope.local {
		stored.visibleUntil = c.scope.until
		c.locals[s.Name] = c.lists.Append(c.locals[s.Name], stored)
		return stored
	}
	stored.Owner = c.scope.owner + s.Owner
	c.members.Set(s.Name, c.lists.Append(c.members.Get(s.Name), stored))
	c.Members = append(c.Members, stored)
	return stored
}

func (c *collector) declare(name ast.Expr, s Symbol) *Symbol {
	if binding, ok := name.(*ast.Binding); ok {
		for _, part := range binding.Names {
			c.declare(part, Symbol{Kind: s.Kind, Node: s.Node})
		}
	}
	id := LastIdent(name)
	if id == nil {
		return nil
	}
	if q, ok := name.(*ast.Qualified); ok && q.Scope != nil {
		s.Owner = Path(q.Scope) + "::"
	}
	s.Name, s.Span = id.Name, id.Span
	return c.add(s)
}

// within runs walk with another scope, and with another owner for lookups if that differs.
func (c *collector) within(span ast.Span, inner scope, walk func()) {
	outerScope, outerRegion := c.scope, c.region
	if inner.owner != c.scope.owner {
		c.region = &region{span, inner.owner, c.region}
		c.regions = append(c.regions, c.region)
	}
	c.scope = inner
	walk()
	c.scope, c.region = outerScope, outerRegion
}

func (c *collector) locally(n ast.Node) scope {
	return scope{owner: c.scope.owner, local: true, until: n.Range().End}
}

// children walks what is below a node that visit has dealt with.
func (c *collector) children(n ast.Node) {
	ast.Walk(n, func(child ast.Node) bool {
		if child != n {
			ast.Walk(child, c.visitor)
		}
		return child == n
	})
}

func (c *collector) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Ident, *ast.Literal, *ast.Keyword:
	case *ast.Block:
		outer := c.scope
		c.scope = c.locally(n)
		walkAll(n.List, c.visitor)
		c.scope = outer
	case *ast.Directive:
		if n.Body != nil {
			c.within(n.Span, c.locally(n), func() { c.children(n) })
		}
	case *ast.For, *ast.RangeFor, *ast.While, *ast.Switch, *ast.Catch, *ast.Signature:
		c.within(n.Range(), c.locally(n), func() { c.children(n) })
	case *ast.If:
		if _, declares := n.Cond.(*ast.Param); !declares && n.Init == nil {
			return true
		}
		c.within(n.Span, c.locally(n), func() { c.children(n) })
	case *ast.Declaration:
		c.declaration(n)
		return true
	case *ast.Param:
		c.declare(n.Declarator.Name, Symbol{Kind: Parameter, Node: n, Specs: n.Specs, Declarator: n.Declarator})
		return true
	case *ast.Function:
		c.definition(n)
	case *ast.Lambda:
		c.lambda(n)
	case *ast.Template:
		c.templateOf(n)
	case *ast.Record:
		c.record(n)
	case *ast.Enum:
		c.enum(n)
	case *ast.Namespace:
		c.namespace(n)
	case *ast.Using:
		c.using(n)
		return true
	default:
		return true
	}
	return false
}

func (c *collector) declaration(d *ast.Declaration) {
	for _, declarator := range d.Declarators {
		kind := Variable
		switch {
		case HasKeyword(d.Specs, "typedef"):
			kind = Alias
		case declarator.Signature() != nil:
			kind = Func
		case c.scope.class:
			kind = Field
		}
		c.declare(declarator.Name, Symbol{Kind: kind, Node: d, Specs: d.Specs, Declarator: declarator})
	}
}

func (c *collector) definition(f *ast.Function) {
	symbol := c.declare(f.Declarator.Name, Symbol{Kind: Func, Node: f, Specs: f.Specs, Declarator: f.Declarator})
	inner := c.locally(f)
	if symbol != nil && !symbol.Local {
		inner.owner = symbol.Owner
	}
	execution := c.Execution(f.Specs) | c.Execution(f.Declarator.Attrs)
	c.body(&Function{Span: f.Span, Symbol: symbol, Definition: f, Declared: execution}, inner, f.Declarator.Signature(), func() {
		walkAll(f.Specs, c.visitor)
		walkAll(f.OldParams, c.visitor)
		walkAll(f.Inits, c.visitor)
		ast.Walk(f.Body, c.visitor)
		walkAll(f.Handlers, c.visitor)
	})
}

func (c *collector) lambda(l *ast.Lambda) {
	execution := c.Execution(l.Specs)
	if l.Signature != nil {
		execution |= c.Execution(l.Signature.Specs)
	}
	c.body(&Function{Span: l.Span, Lambda: l, Declared: execution}, c.locally(l), l.Signature, func() {
		for _, capture := range l.Captures {
			if init, ok := capture.(*ast.Binary); ok {
				c.declare(init.X, Symbol{Kind: Variable, Node: l})
			}
		}
		if l.Template != nil {
			c.templateParameters(l.Template)
		}
		ast.Walk(l.Body, c.visitor)
	})
}

func (c *collector) body(f *Function, inner scope, signature *ast.Signature, walk func()) {
	f.Outer, f.Template, c.function = c.function, c.scope.template, f
	c.Functions = append(c.Functions, f)
	c.within(f.Span, inner, func() {
		if signature != nil {
			walkAll(signature.Params, c.visitor)
		}
		walk()
	})
	c.function = f.Outer
}

func (c *collector) templateOf(t *ast.Template) {
	c.within(t.Span, c.locally(t), func() { c.templateParameters(t) })
	inner := c.scope
	inner.template = true
	c.within(t.Span, inner, func() { ast.Walk(t.Decl, c.visitor) })
}

func (c *collector) templateParameters(t *ast.Template) {
	for _, param := range t.Params {
		kind := Parameter
		if len(param.Specs) == 1 && (HasKeyword(param.Specs, "typename") || HasKeyword(param.Specs, "class")) {
			kind = TypeParameter
		}
		c.declare(param.Declarator.Name, Symbol{Kind: kind, Node: param, Specs: param.Specs, Declarator: param.Declarator})
	}
}

// className is the name under which a record's members are filed.
func className(r *ast.Record) string {
	return cmp.Or(LastName(r.Name), "struct@"+strconv.Itoa(int(r.Start)))
}

func (c *collector) record(r *ast.Record) {
	if r.Body == nil {
		return
	}
	c.declare(r.Name, Symbol{Kind: Tag, Node: r})
	name := className(r)
	for _, base := range r.Bases {
		if named := TypeName(base.Specs); named != nil {
			c.bases[name] = append(c.bases[name], LastName(named))
		}
	}
	c.within(r.Body.Span, scope{owner: c.scope.owner + name + "::", class: true}, func() {
		for _, member := range r.Body.List {
			if nested := anonymous(member); nested != nil {
				c.bases[name] = append(c.bases[name], className(nested))
			}
			ast.Walk(member, c.visitor)
		}
	})
}

// anonymous returns the union or struct whose members count as those of the record around it.
func anonymous(member ast.Stmt) *ast.Record {
	if d, ok := member.(*ast.Declaration); ok && len(d.Declarators) == 0 && len(d.Specs) == 1 {
		if r, ok := d.Specs[0].(*ast.Record); ok && r.Name == nil {
			return r
		}
	}
	return nil
}

func (c *collector) enum(e *ast.Enum) {
	if !e.Defined {
		return
	}
	c.declare(e.Name, Symbol{Kind: Tag, Node: e})
	inner := c.scope
	if e.Keyword != "" {
		inner = scope{owner: c.scope.owner + LastName(e.Name) + "::"}
	}
	c.within(e.Span, inner, func() {
		for _, enumerator := range e.Enumerators {
			c.declare(enumerator.Name, Symbol{Kind: Enumerator, Node: e, Declarator: enumerator})
		}
	})
}

func (c *collector) namespace(n *ast.Namespace) {
	c.declare(n.Name, Symbol{Kind: Namespace, Node: n})
	inner := c.scope
	if n.Name != nil && !n.Inline {
		inner.owner += Path(n.Name) + "::"
	}
	c.within(n.Span, inner, func() { walkAll(n.Decls, c.visitor) })
}

func (c *collector) using(u *ast.Using) {
	switch {
	case u.Namespace:
		if name := LastName(u.Names[0]); !slices.Contains(c.opened, name) {
			c.opened = append(c.opened, name)
		}
	case u.Type != nil:
		c.declare(u.Names[0], Symbol{Kind: Alias, Node: u, Specs: u.Type.Specs, Declarator: &ast.Declarator{Derived: u.Type.Derived}})
	default:
		for _, name := range u.Names {
			if q, ok := name.(*ast.Qualified); ok && q.Scope != nil {
				c.declare(q.Name, Symbol{Kind: Variable, Node: u})
			}
		}
	}
}

func walkAll[N ast.Node](nodes []N, visit func(ast.Node) bool) {
	for _, n := range nodes {
		ast.Walk(n, visit)
	}
}

// HasKeyword reports whether a plain keyword is among specifiers.
func HasKeyword(specs []ast.Spec, text string) bool {
	return slices.ContainsFunc(specs, func(s ast.Spec) bool {
		k, ok := s.(*ast.Keyword)
		return ok && k.Text == text
	})
}

// TypeName returns the name by which specifiers give their type, or nil.
func TypeName(specs []ast.Spec) ast.Expr {
	for _, spec := range specs {
		switch s := spec.(type) {
		case *ast.TypeName:
			return s.Name
		case *ast.Record:
			return s.Name
		case *ast.Enum:
			return s.Name
		}
	}
	return nil
}
