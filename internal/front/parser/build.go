package parser

import (
	"slices"

	"github.com/antlr4-go/antlr/v4"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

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
		return joined(p.file.Code(l.Span))
	}
	return p.file.Text(l.Span)
}

func (p *base) gather(x ast.Expr) { p.gathered = append(p.gathered, x) }

func (p *base) list(floor int) []ast.Expr {
	list := p.exprs.Clone(p.gathered[floor:])
	p.gathered = p.gathered[:floor]
	return list
}

func (p *base) exprStmt(start antlr.Token, x ast.Expr) ast.Stmt {
	return p.exprStmts.Put(ast.ExprStmt{Span: p.from(start), X: x})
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

func (p *base) keyword(t antlr.Token) ast.Spec {
	return p.words.Put(ast.Keyword{Span: lexemeOf(t).Span, Text: p.text(t)})
}

func (p *base) typeName(name ast.Expr) ast.Spec {
	return p.typeNames.Put(ast.TypeName{Span: name.Range(), Name: name})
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
	return p.declarations.Put(ast.Declaration{Span: p.from(start), Specs: specs, Declarators: declarators})
}

func (p *base) function(start antlr.Token, specs []ast.Spec, f *ast.Function) ast.Stmt {
	f.Span, f.Specs = p.from(start), specs
	return f
}

func (p *base) param(start antlr.Token, specs []ast.Spec, d *ast.Declarator) *ast.Param {
	span := p.from(start)
	d.Start = max(d.Start, span.Start)
	return p.params.Put(ast.Param{Span: span, Specs: specs, Declarator: d})
}

func (p *base) grouped(inner *ast.Declarator, paren antlr.Token, specs []ast.Spec) *ast.Declarator {
	inner.Derived = append(inner.Derived, &ast.Grouping{Span: p.from(paren), Specs: specs})
	return inner
}

// closeDeclarator adds the pointers written before the name, which bind less tightly than what follows it.
func (p *base) closeDeclarator(d *ast.Declarator, start antlr.Token, pointers []ast.Derivation) {
	if p.innerQualifiers != nil && d.Name != nil {
		d.Attrs = append(d.Attrs, p.innerQualifiers[d.Name.Range().End]...)
		delete(p.innerQualifiers, d.Name.Range().End)
	}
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
	return p.types.Put(ast.Type{Span: p.from(start), Specs: append(specs, d.Attrs...), Derived: d.Derived})
}
