package sema

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
)

// constant evaluates a Value, or an array's length.
func (t Type) constant() (int64, bool) {
	if t.parts == nil || t.parts.written == nil {
		return 0, false
	}
	return t.parts.reader.constant(t.parts.written, 0)
}

// IntegerValue returns the value of an integer constant expression, if it can be told.
func (t *Typer) IntegerValue(x ast.Expr) (int64, bool) { return t.constant(x, 0) }

// constant evaluates integer arithmetic on literals, constants, macros and a template's arguments.
func (t *Typer) constant(x ast.Expr, depth int) (int64, bool) {
	if depth > maxAliases || !t.in.enter() {
		return 0, false
	}
	defer t.in.leave()
	switch x := x.(type) {
	case *ast.Literal:
		return token.Integer(x.Text)
	case *ast.Paren:
		return t.constant(x.X, depth)
	case *ast.Unary:
		if x.Op == "sizeof" {
			operand := t.AsType(Bare(x.X))
			if !operand.Known() {
				operand = t.TypeOf(x.X)
			}
			size := t.in.layoutOf(operand, depth+1).size
			return size, size > 0
		}
	case *ast.Binary:
		left, isLeft := t.constant(x.X, depth+1)
		right, isRight := t.constant(x.Y, depth+1)
		value, ok := compute(x.Op, left, right)
		return value, ok && isLeft && isRight
	case *ast.Ident, *ast.Qualified:
		name := LastName(x)
		if defs := t.in.Macros.Lookup(name); len(defs) == 1 {
			return t.macroConstant(defs[0], depth+1)
		}
		switch m := t.resolve(x); {
		case len(m.symbols) != 1 || m.isUnsure:
			truth := slices.Index([]string{"false", "true"}, name)
			return int64(max(truth, 0)), truth >= 0
		case m.symbols[0].Scope.Kind == TemplateScope:
			return m.bindings.of(m.symbols[0]).constant()
		case m.symbols[0].isConstant():
			return t.under(m.symbols[0].Info, m.bindings).constant(m.symbols[0].Declarator.Init, depth+1)
		}
	}
	return 0, false
}

// macroConstant evaluates a body that is one operand, or operands joined by one operator in parentheses.
func (t *Typer) macroConstant(def *macro.Definition, depth int) (int64, bool) {
	body := def.Body
	if len(body) > 2 && body[0].Kind == token.LParen && body[len(body)-1].Kind == token.RParen {
		body = body[1 : len(body)-1]
	} else if len(body) != 1 {
		return 0, false
	}
	var x ast.Expr
	for i := 0; i < len(body); i += 2 {
		var operand ast.Expr = &ast.Literal{Text: def.File.Spelling(body[i])}
		if body[i].Kind == token.Ident {
			operand = &ast.Ident{Name: def.File.Spelling(body[i])}
		}
		if i > 0 {
			if def.File.Spelling(body[i-1]) != def.File.Spelling(body[1]) {
				return 0, false
			}
			operand = &ast.Binary{Op: def.File.Spelling(body[1]), X: x, Y: operand}
		}
		x = operand
	}
	return t.in.constant(x, depth)
}

func compute(op string, a, b int64) (int64, bool) {
	switch {
	case op == "+":
		return a + b, true
	case op == "-":
		return a - b, true
	case op == "*":
		return a * b, true
	case op == "/" && b != 0:
		return a / b, true
	case op == "<<" && b >= 0:
		return a << b, true
	case op == ">>" && b >= 0:
		return a >> b, true
	}
	return 0, false
}
