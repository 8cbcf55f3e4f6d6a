package rules

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
)

// takenOn says which branches of a conditional, as written, a dialect's compiler may take.
func (p *pass) takenOn(c *token.Conditional, d ast.Dialect) []bool {
	return evaluator{pass: p, on: d}.taken(c)
}

func (e evaluator) taken(c *token.Conditional) []bool {
	taken := make([]bool, len(c.Branches))
	for i, branch := range c.Branches {
		e.tokens = e.Tokens.Operands(branch.Directive)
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
	on ast.Dialect
	// host is set for the compiler's pass over host code, and clear for either pass.
	host bool
	// With noFlags, the user's macros are as the sources define them, and flag is 1.
	noFlags bool
	flag    string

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
	outcomes, known := comparisons[op]
	return number{outcomes[cmp.Compare(a.value, b.value)+1], known}
}

// comparisons gives each operator's value for less, equal and greater. Where && and || get
// here, both sides are true for the one, and false for the other.
var comparisons = map[string][3]int64{
	"<": {1, 0, 0}, "<=": {1, 1, 0}, "==": {0, 1, 0}, "!=": {1, 0, 1}, ">=": {0, 1, 1}, ">": {0, 0, 1},
	"&&": {1, 1, 1}, "||": {0, 0, 0},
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
		return parseNumber(e.text(t))
	case e.Tokens.Spelling(t) == "defined":
		if e.skip(token.LParen) {
			defer e.skip(token.RParen)
		}
		return e.defined()
	case e.skip(token.LParen):
		e.expression(0)
		e.skip(token.RParen)
	default:
		_, value := e.macro(e.Tokens.Spelling(t))
		return value
	}
	return number{}
}

func parseNumber(text string) number {
	value, err := strconv.ParseInt(strings.TrimRight(text, "uUlL"), 0, 64)
	return number{value, err == nil}
}

func (e *evaluator) defined() number {
	defined, _ := e.macro(e.Tokens.Spelling(e.next()))
	return defined
}

func (e *evaluator) macro(name string) (defined, value number) {
	m, known := vendorMacro(name)
	switch {
	case !known:
		return e.ownMacro(name)
	case m.vendor != e.on || m.device && e.host:
		return truth(false), truth(false)
	case m.device:
		return number{}, number{}
	case m.number != "":
		return truth(true), number{}
	}
	return truth(true), truth(true)
}

func (e *evaluator) ownMacro(name string) (defined, value number) {
	defs := e.Macros.Lookup(name)
	switch {
	case !e.noFlags:
	case defs == nil:
		return truth(name == e.flag), truth(name == e.flag)
	case len(defs) == 1 && !e.isConditional(defs[0].File, defs[0].Directive.Start):
		if body := defs[0].Body; len(body) == 1 {
			value = parseNumber(defs[0].File.Spelling(body[0]))
		}
		return truth(true), value
	}
	return number{}, number{}
}
