package parser

import (
	"github.com/antlr4-go/antlr/v4"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
)

// A pendingInfix is a left operand and its operator, waiting for the right operand.
type pendingInfix struct {
	left, middle ast.Expr
	op           string
	precedence   int
}

type pendingPrefix struct {
	start ast.Pos
	op    string
	cast  *ast.Type
}

// expressions holds the operators of the expressions being read. Each rule
// remembers the floor below which the entries are not its own.
type expressions struct {
	pending  []pendingInfix
	prefixes []pendingPrefix
}

func (p *base) infix(floor int, left ast.Expr, op string, middle ast.Expr) {
	precedence := dialect.Precedence(op)
	binds := precedence
	if precedence == dialect.AssignmentPrecedence {
		binds++ // groups to the right
	}
	left = p.reduce(floor, left, binds)
	p.pending = append(p.pending, pendingInfix{left, middle, op, precedence})
}

// reduce applies the waiting operators of at least the given precedence.
func (p *base) reduce(floor int, right ast.Expr, precedence int) ast.Expr {
	for len(p.pending) > floor && p.pending[len(p.pending)-1].precedence >= precedence {
		top := p.pending[len(p.pending)-1]
		p.pending = p.pending[:len(p.pending)-1]
		if top.op == "?" {
			span := ast.Span{Start: top.left.Range().Start, End: right.Range().End}
			right = &ast.Conditional{Span: span, Cond: top.left, Then: top.middle, Else: right}
		} else {
			right = p.binary(top.left, top.op, right)
		}
	}
	return right
}

func (p *base) binary(x ast.Expr, op string, y ast.Expr) ast.Expr {
	return p.binaries.Put(ast.Binary{Span: ast.Span{Start: x.Range().Start, End: y.Range().End}, Op: op, X: x, Y: y})
}

func (p *base) prefix(t antlr.Token, cast *ast.Type) {
	p.prefixes = append(p.prefixes, pendingPrefix{lexemeOf(t).Start, p.text(t), cast})
}

func (p *base) applyPrefixes(floor int, x ast.Expr) ast.Expr {
	for i := len(p.prefixes) - 1; i >= floor; i-- {
		prefix := &p.prefixes[i]
		if span := (ast.Span{Start: prefix.start, End: p.consumed}); prefix.cast != nil {
			x = &ast.Cast{Span: span, Type: prefix.cast, X: x}
		} else {
			x = p.unaries.Put(ast.Unary{Span: span, Op: prefix.op, X: x})
		}
	}
	p.prefixes = p.prefixes[:floor]
	return x
}

// postfix applies the operator just read.
func (p *base) postfix(x ast.Expr) ast.Expr {
	return p.unaries.Put(ast.Unary{Span: p.since(x), Op: p.file.Text(p.lexemes[p.at-1].Span), X: x, Postfix: true})
}

func (p *base) ident(t antlr.Token) ast.Expr {
	return p.idents.Put(ast.Ident{Span: lexemeOf(t).Span, Name: p.text(t)})
}

var literalKinds = [256]ast.LiteralKind{token.String: ast.String, token.Char: ast.Char}

func (p *base) literal(t antlr.Token) ast.Expr {
	l := lexemeOf(t)
	return p.literals.Put(ast.Literal{Span: l.Span, Kind: literalKinds[l.kind], Text: p.file.Text(l.Span)})
}

func (p *base) adjacent(x, next ast.Expr) ast.Expr {
	switch x := x.(type) {
	case nil:
		return next
	case *ast.Concat:
		x.Parts, x.End = append(x.Parts, next), p.consumed
		return x
	}
	return &ast.Concat{Span: p.since(x), Parts: []ast.Expr{x, next}}
}

func (p *base) qualified(start antlr.Token, scope ast.Expr, template bool, name ast.Expr) ast.Expr {
	return p.scopedNames.Put(ast.Qualified{Span: p.from(start), Scope: scope, Template: template, Name: name})
}

func (p *base) call(fun ast.Expr, args []ast.Expr) ast.Expr {
	return p.calls.Put(ast.Call{Span: p.since(fun), Fun: fun, Args: args})
}

func (p *base) index(x, index ast.Expr) ast.Expr {
	return p.indexes.Put(ast.Index{Span: p.since(x), X: x, Index: index})
}

// startOf is where x starts. A designator, or a launch in a macro's body, has no x, and starts at t.
func startOf(x ast.Expr, t antlr.Token) ast.Pos {
	if x == nil {
		return lexemeOf(t).Start
	}
	return x.Range().Start
}

func (p *base) designatedIndex(x ast.Expr, bracket antlr.Token, index ast.Expr) ast.Expr {
	return &ast.Index{Span: ast.Span{Start: startOf(x, bracket), End: p.consumed}, X: x, Index: index}
}

func (p *base) member(x ast.Expr, op antlr.Token) *ast.Member {
	return p.members.Put(ast.Member{Span: ast.Span{Start: startOf(x, op)}, X: x, Arrow: lexemeOf(op).kind == token.Arrow})
}

func (p *base) launch(kernel ast.Expr, opener antlr.Token, config []ast.Expr, closer antlr.Token) *ast.Launch {
	span := ast.Span{Start: startOf(kernel, opener), End: p.consumed}
	return &ast.Launch{Span: span, Kernel: kernel, Config: config, Open: lexemeOf(opener).Span, Close: lexemeOf(closer).Span}
}

func (p *base) typed(t ast.Expr, list *ast.InitList) ast.Expr {
	list.Type, list.Start = t, t.Range().Start
	return list
}
