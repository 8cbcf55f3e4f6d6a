package printer

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
)

func (p *printer) declaration(d *ast.Declaration) {
	specs, declarators := p.placedAll(d.Specs, d.Declarators)
	p.specs(specs, true)
	switch len(declarators) {
	case 0:
	case 1:
		p.declarator(declarators[0], specs, p.style.pointers)
	default:
		// In int* a, b the star would seem to be b's too.
		p.space()
		g := p.open(chain)
		for i, declarator := range declarators {
			p.comma(i)
			p.declarator(declarator, nil, right)
		}
		p.close(g)
	}
	p.semicolon(d.Span)
}

func (p *printer) function(f *ast.Function) {
	if !present(p, f.Declarator) {
		return
	}
	specs, declarators := p.placedAll(f.Specs, []*ast.Declarator{f.Declarator})
	if p.specs(specs, true); len(specs) > 0 {
		if _, ok := specs[len(specs)-1].(*ast.Attribute); ok {
			p.keepLineEnd()
		}
	}
	p.declarator(declarators[0], specs, p.style.pointers)
	for _, old := range f.OldParams {
		p.line()
		p.statement(old)
	}
	if len(f.Handlers) > 0 {
		p.space()
		p.word("try")
	}
	if len(f.Inits) > 0 {
		p.space()
		g := p.open(value)
		p.word(":")
		p.space()
		p.items(f.Inits, chain)
		p.close(g)
	}
	if len(f.OldParams) > 0 {
		p.line()
		p.block(f.Body, beforeFunction, 0)
	} else {
		p.shortBlock(f.Body, beforeFunction)
	}
	p.handlers(f.Handlers)
}

func (p *printer) param(param *ast.Param, r role) {
	if !present(p, param) {
		return
	}
	if param.Template != nil {
		p.word("template")
		p.space()
		p.templateHead(param.Template)
		p.space()
	}
	var d ast.Declarator
	if param.Declarator != nil {
		d = *param.Declarator
	}
	var specs []ast.Spec
	specs, d.Derived = p.placed(param.Specs, d.Derived, r)
	p.specs(specs, true)
	p.declarator(&d, specs, p.style.pointers)
}

func (p *printer) typ(t *ast.Type, r role) {
	if present(p, t) {
		specs, derived := p.placed(t.Specs, t.Derived, r)
		p.specs(specs, false)
		p.derived(nil, derived, len(specs) > 0, p.style.pointers)
	}
}

// specs writes specifiers. Those that lead a declaration may have their attribute forms made keywords.
func (p *printer) specs(specs []ast.Spec, leading bool) {
	for i, spec := range specs {
		if i > 0 {
			p.space()
		}
		switch s := spec.(type) {
		case *ast.Keyword:
			p.seek(s.Start)
			p.word(s.Text)
		case *ast.TypeName:
			p.expr(s.Name, postfixed)
		case *ast.SpaceSpec:
			p.spaceSpec(s, leading)
		case *ast.ExecutionSpec:
			p.executionSpec(s, leading)
		case *ast.Attribute:
			if p.attribute(s); leading && i < len(specs)-1 {
				p.keepLineEnd()
			}
		case *ast.MacroSpec:
			// It may stand for whole declarations, as a macro that opens a namespace does.
			if p.expr(s.X, postfixed); leading && i < len(specs)-1 {
				p.keepLineEnd()
			}
		case *ast.Record:
			p.record(s)
		case *ast.Enum:
			p.enum(s)
		default:
			p.fail("a specifier cannot be a %T", s)
		}
	}
}

// keepLineEnd ends the line if the source does.
func (p *printer) keepLineEnd() {
	if p.newlines > 0 {
		p.breakLine()
		p.setBlank(p.newlines > 1)
	}
}

func (p *printer) attribute(a *ast.Attribute) {
	opener, closer := "(", ")"
	if a.Name == "" {
		opener, closer = "[", "]"
	} else {
		p.word(a.Name)
	}
	doubled := a.Name == "" || a.Name == "__attribute__" || a.Name == "__attribute"
	p.word(opener)
	p.wordIf(doubled, opener)
	p.items(a.Args, rigid)
	p.wordIf(doubled, closer)
	p.word(closer)
}

func (p *printer) declarator(d *ast.Declarator, after []ast.Spec, pointers alignment) {
	if !present(p, d) {
		return
	}
	p.derived(d.Name, d.Derived, len(after) > 0, pointers)
	p.tag(d.Attrs, nil)
	if d.Width != nil {
		p.spaced(":")
		p.expr(d.Width, noComma+1)
	}
	switch init := d.Init.(type) {
	case nil:
	case *ast.Arguments:
		p.list("(", init.Args, ")")
	case *ast.InitList:
		if d.Assign || init.Type != nil {
			p.assigned("=", init)
		} else {
			p.initList(init, true)
		}
	default:
		p.assigned("=", init)
	}
}

// grouped adds the parentheses that a pointer to an array or function needs.
func grouped(steps []ast.Derivation) []ast.Derivation {
	for i := 1; i < len(steps); i++ {
		if _, afterPointer := steps[i-1].(*ast.Pointer); afterPointer {
			switch steps[i].(type) {
			case *ast.Array, *ast.Signature:
				steps = slices.Insert(slices.Clone(steps), i, ast.Derivation(&ast.Grouping{}))
			}
		}
	}
	return steps
}

// derived writes a name with the steps around it. If apart is set, a word precedes it.
func (p *printer) derived(id ast.Expr, steps []ast.Derivation, apart bool, pointers alignment) {
	steps = grouped(steps)
	afterSpecs, afterStar := apart, false
	for _, step := range slices.Backward(steps) {
		switch s := step.(type) {
		case *ast.Pointer:
			if apart && (s.Class != nil || pointers == right || pointers == middle && !afterStar) {
				p.space()
			}
			if s.Class != nil {
				p.expr(s.Class, postfixed)
				p.word("::")
			}
			p.word(s.Op)
			if apart, afterStar = pointers != right, len(s.Specs) == 0; len(s.Specs) > 0 {
				p.spaceIf(apart)
				p.specs(s.Specs, false)
				apart = true
			}
		case *ast.Grouping:
			p.spaceIf(apart)
			p.word("(")
			p.specs(s.Specs, false)
			apart, afterSpecs, pointers = len(s.Specs) > 0, false, right
		case *ast.Pack:
			p.word("...")
		case nil:
			p.fail("the tree lacks a step of a declarator")
		}
	}
	if id != nil {
		p.spaceIf(apart)
		p.declaredName(id, afterSpecs && len(steps) > 0 && isSignature(steps[0]))
	}
	for _, step := range steps {
		switch s := step.(type) {
		case *ast.Array:
			p.word("[")
			if p.specs(s.Specs, false); s.Len != nil {
				p.spaceIf(len(s.Specs) > 0)
				p.expr(s.Len, anyExpr)
			}
			p.word("]")
		case *ast.Signature:
			p.signature(s)
		case *ast.Grouping:
			p.word(")")
		}
	}
}

func isSignature(step ast.Derivation) bool {
	_, ok := step.(*ast.Signature)
	return ok
}

// declaredName may put a function's name on the line after its specifiers.
func (p *printer) declaredName(id ast.Expr, ofFunction bool) {
	if !ofFunction {
		p.expr(id, postfixed)
		return
	}
	g := p.open(name)
	p.expr(id, postfixed)
	p.close(g)
}

func (p *printer) spaceIf(condition bool) {
	if condition {
		p.space()
	}
}

func (p *printer) params(params []*ast.Param) {
	if len(params) == 0 {
		return
	}
	g := p.open(list)
	for i, param := range params {
		p.comma(i)
		p.param(param, parameter)
	}
	p.close(g)
}

func (p *printer) signature(s *ast.Signature) {
	p.word("(")
	p.params(s.Params)
	p.word(")")
	if p.tag(s.Specs, nil); s.Result != nil {
		p.space()
		g := p.open(value)
		p.word("->")
		p.space()
		p.typ(s.Result, operand)
		p.close(g)
	}
}

func (p *printer) templateHead(t *ast.Template) {
	p.word("<")
	p.params(t.Params)
	p.word(">")
}

func (p *printer) template(t *ast.Template) {
	p.wordIf(t.Extern, "extern")
	p.spaceIf(t.Extern)
	p.word("template")
	if p.space(); !t.Instantiation {
		p.templateHead(t)
		if t.Decl == nil {
			return
		}
		p.brace(true)
	}
	p.statement(t.Decl)
}

func (p *printer) namespace(n *ast.Namespace) {
	p.wordIf(n.Inline, "inline")
	p.spaceIf(n.Inline)
	p.word("namespace")
	p.tag(nil, n.Name)
	if p.tag(n.Attrs, nil); n.Alias != nil {
		p.assigned("=", n.Alias)
		p.semicolon(n.Span)
		return
	}
	p.brace(p.style.wraps&beforeNamespace != 0)
	p.braced(n.Decls, n.Span, 0, false)
}

func (p *printer) linkage(l *ast.Linkage) {
	p.word("extern")
	p.spaced(l.Language)
	if l.Braced || len(l.Decls) != 1 {
		p.brace(p.style.wraps&beforeLinkage != 0)
		p.braced(l.Decls, l.Span, 0, false)
		return
	}
	p.brace(false)
	p.statement(l.Decls[0])
}

func (p *printer) using(u *ast.Using) {
	p.word("using")
	p.space()
	p.wordIf(u.Namespace, "namespace")
	p.wordIf(u.Typename, "typename")
	p.space()
	p.items(u.Names, chain)
	if p.tag(u.Attrs, nil); u.Type != nil {
		p.assigned("=", u.Type)
	}
	p.semicolon(u.Span)
}
