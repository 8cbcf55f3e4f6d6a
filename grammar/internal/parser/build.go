package parser

import (
	"slices"

	"github.com/antlr4-go/antlr/v4"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/token"
)

// A slab hands out values from chunks, since one allocation for each node costs more than parsing it.
type slab[T any] struct {
	free  []T
	chunk int
}

func (s *slab[T]) take(n int) []T {
	const smallest, largest = 16, 512
	if len(s.free) < n {
		s.chunk = min(max(2*s.chunk, smallest), largest)
		s.free = make([]T, max(s.chunk, n))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) put(value T) *T {
	slot := &s.take(1)[0]
	*slot = value
	return slot
}

func (s *slab[T]) clone(values []T) []T {
	if len(values) == 0 {
		return nil
	}
	list := s.take(len(values))
	copy(list, values)
	return list
}

// nodes holds the slabs of the commonest nodes, and the lists being read.
type nodes struct {
	idents      slab[ast.Ident]
	literals    slab[ast.Literal]
	binaries    slab[ast.Binary]
	calls       slab[ast.Call]
	indexes     slab[ast.Index]
	words       slab[ast.Keyword]
	declarators slab[ast.Declarator]
	params      slab[ast.Param]
	exprStmts   slab[ast.ExprStmt]
	exprs       slab[ast.Expr]
	stmts       slab[ast.Stmt]
	specs       slab[ast.Spec]

	gathered []ast.Expr
	listed   []ast.Stmt
}

func (p *base) position() ast.Pos { return p.lexemes[p.at].Start }

// from returns the span from a token to the last one read. It is empty if none was.
func (p *base) from(t antlr.Token) ast.Span {
	return ast.Span{Start: min(lexemeOf(t).Start, p.consumed), End: p.consumed}
}

func (p *base) since(n ast.Node) ast.Span { return ast.Span{Start: n.Range().Start, End: p.consumed} }

func (p *base) extend(s *ast.Span) { s.End = p.consumed }

func (p *base) text(t antlr.Token) string {
	l := lexemeOf(t)
	if l.word != 0 {
		return p.file.Words[l.word]
	}
	if l.kind == token.Ident || l.kind == kwNew || l.kind == kwDelete || l.kind == kwSizeof {
		return joined(p.file.Text(l.Span))
	}
	return p.file.Text(l.Span)
}

func (p *base) gather(x ast.Expr) { p.gathered = append(p.gathered, x) }

func (p *base) list(floor int) []ast.Expr {
	list := p.exprs.clone(p.gathered[floor:])
	p.gathered = p.gathered[:floor]
	return list
}

func (p *base) exprStmt(start antlr.Token, x ast.Expr) ast.Stmt {
	return p.exprStmts.put(ast.ExprStmt{Span: p.from(start), X: x})
}

// closeIf stretches each if of an else-if chain to the chain's end.
func (p *base) closeIf(first, last *ast.If) {
	for n := first; n != last; n = n.Else.(*ast.If) {
		n.End = p.consumed
	}
	last.End = p.consumed
}

func (p *base) addAsmOperand(owner *ast.Asm, operand *ast.AsmOperand, start antlr.Token) {
	operand.Span = p.from(start)
	last := &owner.Sections[len(owner.Sections)-1]
	*last = append(*last, operand)
}

func (p *base) addSpec(list []ast.Spec, spec ast.Spec) []ast.Spec {
	if list == nil {
		list = p.specs.take(2)[:0]
	}
	return append(list, spec)
}

func (p *base) keyword(t antlr.Token) ast.Spec {
	return p.words.put(ast.Keyword{Span: lexemeOf(t).Span, Text: p.text(t)})
}

func (p *base) typeName(name ast.Expr) ast.Spec {
	return &ast.TypeName{Span: name.Range(), Name: name}
}

func (p *base) declaration(start antlr.Token, specs []ast.Spec, declarators []*ast.Declarator) ast.Stmt {
	for i, d := range declarators {
		if d.Signature() == nil {
			placeOnDevice(d.Attrs)
			if i == 0 {
				placeOnDevice(specs)
			}
		}
	}
	return &ast.Declaration{Span: p.from(start), Specs: specs, Declarators: declarators}
}

func (p *base) function(start antlr.Token, specs []ast.Spec, f *ast.Function) ast.Stmt {
	f.Span, f.Specs = p.from(start), specs
	return f
}

func (p *base) param(start antlr.Token, specs []ast.Spec, d *ast.Declarator) *ast.Param {
	span := p.from(start)
	d.Start = max(d.Start, span.Start)
	return p.params.put(ast.Param{Span: span, Specs: specs, Declarator: d})
}

func (p *base) newDeclarator() *ast.Declarator { return p.declarators.put(ast.Declarator{}) }

func (p *base) grouped(inner *ast.Declarator, paren antlr.Token, specs []ast.Spec) *ast.Declarator {
	inner.Derived = append(inner.Derived, &ast.Grouping{Span: p.from(paren), Specs: specs})
	return inner
}

// closeDeclarator adds the pointers written before the name, which bind less tightly than what follows it.
func (p *base) closeDeclarator(d *ast.Declarator, start antlr.Token, pointers []ast.Derivation) {
	slices.Reverse(pointers)
	if d.Span = p.from(start); d.Derived == nil {
		d.Derived = pointers
	} else {
		d.Derived = append(d.Derived, pointers...)
	}
}

func (p *base) typeOf(start antlr.Token, specs []ast.Spec, d *ast.Declarator) *ast.Type {
	if len(specs) == 0 || d.Name != nil {
		panic(mismatch{})
	}
	return &ast.Type{Span: p.from(start), Specs: append(specs, d.Attrs...), Derived: d.Derived}
}
