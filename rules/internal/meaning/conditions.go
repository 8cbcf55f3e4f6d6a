package meaning

import (
	"cmp"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/pass"
)

// TakenOn says which branches of a conditional, as written, a dialect's compiler may take. The caller must not change the list.
func TakenOn(p *pass.Pass, c *token.Conditional, d ast.Dialect) []bool {
	return takenIn(p, pass.Compilation{Of: c, On: d})
}

func takenIn(p *pass.Pass, c pass.Compilation) []bool {
	if p.TakenBranches == nil {
		p.TakenBranches = map[pass.Compilation][]bool{}
	}
	if p.TakenBranches[c] == nil {
		p.TakenBranches[c] = Evaluator{Pass: p, On: c.On, Host: c.Host}.Taken(c.Of)
	}
	return p.TakenBranches[c]
}

// Taken says which branches of a conditional the compiler may take.
func (e Evaluator) Taken(c *token.Conditional) []bool {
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
		if taken[i] = !v.Known || v.Value != 0; v.Known && taken[i] {
			break
		}
	}
	return taken
}

// A number is the value of a condition, which is not known if it depends on the user's macros.
type number struct {
	Value int64
	Known bool
}

func truth(b bool) number {
	if b {
		return number{1, true}
	}
	return number{0, true}
}

func (n number) not() number {
	if !n.Known {
		return n
	}
	return truth(n.Value == 0)
}

// An Evaluator works out an #if as far as the vendors' macros settle it.
type Evaluator struct {
	*pass.Pass
	On ast.Dialect
	// Host is set for the compiler's pass over host code, and clear for either pass.
	Host bool
	// With noFlags, the user's macros are as the sources define them, and flag is 1.
	NoFlags bool
	Flag    string

	tokens []token.Token
	depth  int
}

func (e *Evaluator) next() (t token.Token) {
	if len(e.tokens) > 0 {
		t, e.tokens = e.tokens[0], e.tokens[1:]
	}
	return t
}

func (e *Evaluator) skip(kind token.Kind) bool {
	found := len(e.tokens) > 0 && e.tokens[0].Kind == kind
	if found {
		e.next()
	}
	return found
}

func (e *Evaluator) expression(floor int) number {
	left := e.operand()
	for len(e.tokens) > 0 && e.tokens[0].Kind != token.RParen {
		op := e.Text(e.tokens[0])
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
	is := func(n number, value bool) bool { return n.Known && (n.Value != 0) == value }
	switch {
	case op == "&&" && (is(a, false) || is(b, false)):
		return truth(false)
	case op == "||" && (is(a, true) || is(b, true)):
		return truth(true)
	case !a.Known || !b.Known:
		return number{}
	}
	outcomes, known := comparisons[op]
	return number{outcomes[cmp.Compare(a.Value, b.Value)+1], known}
}

// comparisons gives each operator's value for less, equal and greater. Where && and || get
// here, both sides are true for the one, and false for the other.
var comparisons = map[string][3]int64{
	"<": {1, 0, 0}, "<=": {1, 1, 0}, "==": {0, 1, 0}, "!=": {1, 0, 1}, ">=": {0, 1, 1}, ">": {0, 0, 1},
	"&&": {1, 1, 1}, "||": {0, 0, 0},
}

func (e *Evaluator) operand() number {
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
		return ParseNumber(e.Text(t))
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

// ParseNumber reads an integer literal.
func ParseNumber(text string) number {
	value, ok := token.Integer(text)
	return number{value, ok}
}

func (e *Evaluator) defined() number {
	defined, _ := e.macro(e.Tokens.Spelling(e.next()))
	return defined
}

func (e *Evaluator) macro(name string) (defined, value number) {
	m, known := names.VendorMacro(name)
	switch {
	case !known:
		return e.ownMacro(name)
	case m.Vendor != e.On || m.Device && e.Host:
		return truth(false), truth(false)
	case m.Device:
		return number{}, number{}
	case m.Number != "":
		return truth(true), number{}
	}
	return truth(true), truth(true)
}

func (e *Evaluator) ownMacro(name string) (defined, value number) {
	defs := e.Macros.Lookup(name)
	switch {
	case !e.NoFlags:
	case defs == nil:
		return truth(name == e.Flag), truth(name == e.Flag)
	case len(defs) == 1 && !e.IsConditional(defs[0].File, defs[0].Directive.Start):
		if body := defs[0].Body; len(body) == 1 {
			value = ParseNumber(defs[0].File.Spelling(body[0]))
		}
		return truth(true), value
	}
	return number{}, number{}
}

// InDeviceBranch reports whether the source's compiler sees a place only while it compiles for the device.
func InDeviceBranch(p *pass.Pass, pos ast.Pos) bool {
	if p.DeviceBranches == nil {
		p.DeviceBranches = pass.BranchSearch{}
	}
	return p.DeviceBranches.From(p.BranchAround(pos), func(b *token.Branch) bool {
		return !takenIn(p, pass.Compilation{Of: b.Of, On: p.Source(), Host: true})[b.Index] && TakenOn(p, b.Of, p.Source())[b.Index]
	}) != nil
}
