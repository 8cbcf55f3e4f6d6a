package rules

import (
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/dialect"
	"github.com/kernport/kernport/internal/token"
)

// takenOn says which branches of a conditional, as written, a dialect's compiler may take.
func (p *pass) takenOn(c *token.Conditional, d ast.Dialect) []bool {
	taken := make([]bool, len(c.Branches))
	for i, branch := range c.Branches {
		e := evaluator{pass: p, on: d, tokens: p.Tokens.Operands(branch.Directive)}
		v := number{1, true}
		switch name := branch.Directive.Name; {
		case strings.HasSuffix(name, "ndef"):
			v = e.defined().not()
		case strings.HasSuffix(name, "def"):
			v = e.defined()
		case name != "else":
			v = e.expression(0)
		}
		if taken[i] = !v.known || v.value != 0; v.known && taken[i] {
			break
		}
	}
	return taken
}

// A number is the value of a condition, which is not known if it depends on the user's macros.
type number struct {
	value int64
	known bool
}

func truth(b bool) number {
	if b {
		return number{1, true}
	}
	return number{0, true}
}

func (n number) not() number {
	if !n.known {
		return n
	}
	return truth(n.value == 0)
}

// An evaluator works out an #if as far as the vendors' macros settle it.
type evaluator struct {
	*pass
	on     ast.Dialect
	tokens []token.Token
	depth  int
}

func (e *evaluator) next() (t token.Token) {
	if len(e.tokens) > 0 {
		t, e.tokens = e.tokens[0], e.tokens[1:]
	}
	return t
}

func (e *evaluator) skip(kind token.Kind) bool {
	found := len(e.tokens) > 0 && e.tokens[0].Kind == kind
	if found {
		e.next()
	}
	return found
}

func (e *evaluator) expression(floor int) number {
	left := e.operand()
	for len(e.tokens) > 0 && e.tokens[0].Kind != token.RParen {
		op := e.text(e.tokens[0])
		precedence := dialect.Precedence(op)
		if precedence <= floor {
			break
		}
		e.next()
		left = apply(op, left, e.expression(precedence))
	}
	return left
}

func apply(op string, a, b number) number {
	is := func(n number, value bool) bool { return n.known && (n.value != 0) == value }
	switch {
	case op == "&&" && (is(a, false) || is(b, false)):
		return truth(false)
	case op == "||" && (is(a, true) || is(b, true)):
		return truth(true)
	case !a.known || !b.known:
		return number{}
	}
	result, known := map[string]bool{
		"&&": true, "||": false, "==": a.value == b.value, "!=": a.value != b.value,
		"<": a.value < b.value, "<=": a.value <= b.value, ">": a.value > b.value, ">=": a.value >= b.value,
	}[op]
	if !known {
		return number{}
	}
	return truth(result)
}

func (e *evaluator) operand() number {
	const deepest = 100
	if e.depth++; e.depth > deepest {
		e.tokens = nil
	}
	defer func() { e.depth-- }()
	switch t := e.next(); {
	case t.Kind == token.Not:
		return e.operand().not()
	case t.Kind == token.LParen:
		defer e.skip(token.RParen)
		return e.expression(0)
	case t.Kind == token.Number:
		value, err := strconv.ParseInt(strings.TrimRight(e.text(t), "uUlL"), 0, 64)
		return number{value, err == nil}
	case e.Tokens.Spelling(t) == "defined":
		if e.skip(token.LParen) {
			defer e.skip(token.RParen)
		}
		return e.defined()
	case e.skip(token.LParen):
		e.expression(0)
		e.skip(token.RParen)
	default:
		if m, known := vendorMacro(e.Tokens.Spelling(t)); known && (m.vendor != e.on || !m.device && m.number == "") {
			return truth(m.vendor == e.on)
		}
	}
	return number{}
}

func (e *evaluator) defined() number {
	m, known := vendorMacro(e.Tokens.Spelling(e.next()))
	if !known || m.vendor == e.on && m.device {
		return number{}
	}
	return truth(m.vendor == e.on)
}
