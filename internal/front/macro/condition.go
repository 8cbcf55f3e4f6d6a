package macro

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
)

// A Value is that of a condition or a part of one. The zero Value is not known.
type Value struct {
	Number int64
	Known  bool
}

// Truth returns 1 or 0.
func Truth(b bool) Value { return Value{truth(b), true} }

// IsTrue reports whether the value is known, and not 0.
func (v Value) IsTrue() bool { return v.Known && v.Number != 0 }

// IsFalse reports whether the value is known to be 0.
func (v Value) IsFalse() bool { return v.Known && v.Number == 0 }

func (v Value) not() Value { return v.with("==", Truth(false)) }

// with applies an infix operator. One side may settle && and ||.
func (v Value) with(op string, w Value) Value {
	switch op = cmp.Or(operatorWords[op], op); {
	case op == "&&" && (v.IsFalse() || w.IsFalse()):
		return Truth(false)
	case op == "||" && (v.IsTrue() || w.IsTrue()):
		return Truth(true)
	case !v.Known || !w.Known:
		return Value{}
	}
	return Value{Compute(op, v.Number, w.Number), true}
}

// Values evaluates a list of integer expressions with commas between them.
func (s *State) Values(file *token.File, tokens []token.Token) (values []int64) {
	// A condition that cannot be expanded is false, and does not spoil later ones.
	table := s.table
	table.overflow = nil
	expansion, _ := Scope{&table}.Expand(file, tokens)
	for c := (condition{State: s, tokens: expansion}); values == nil || c.skip(","); {
		values = append(values, c.expression(dialect.CommaPrecedence).Number)
	}
	return values
}

// Holds reports whether the condition of an #if, #ifdef, #elif or #else is surely true.
func (s *State) Holds(file *token.File, d token.Directive) bool { return s.Test(file, d).IsTrue() }

// Test evaluates the condition of an #if, #ifdef, #elif or #else.
func (s *State) Test(file *token.File, d token.Directive) Value {
	operands := file.Operands(d)
	switch {
	case d.Name == "else":
		return Truth(true)
	case len(operands) == 0:
		return s.unanswered()
	case strings.HasSuffix(d.Name, "def"):
		defined, _ := s.unexpanded(file.Spelling(operands[0]))
		return defined.with("!=", Truth(strings.HasSuffix(d.Name, "ndef")))
	}
	input := make([]Token, 0, len(operands))
	for i := 0; i < len(operands); i++ {
		t := Token{Kind: operands[i].Kind, Text: file.Spelling(operands[i]), Spaced: i > 0 && operands[i-1].End < operands[i].Start}
		if value, length := s.Answer(file, operands[i:]); length > 0 {
			t, i = Token{Kind: token.Number, Text: value}, i+length-1
		}
		input = append(input, t)
	}
	return s.evaluate(input)
}

func (s *State) evaluate(input []Token) Value {
	e := expander{scope: s.Scope(), inCondition: true}
	c := condition{State: s, tokens: e.expand(nil, input)}
	if e.exhausted() {
		return s.unanswered()
	}
	return c.expression(0)
}

// Taken says which branches of a conditional may be taken.
func (s *State) Taken(file *token.File, c *token.Conditional) []bool {
	taken := make([]bool, len(c.Branches))
	for i, branch := range c.Branches {
		v := s.Test(file, branch.Directive)
		if taken[i] = !v.IsFalse(); v.IsTrue() {
			break
		}
	}
	return taken
}

// unanswered is the value of what cannot be worked out: false, unless the state admits what it does not know.
func (s *State) unanswered() Value { return Value{Known: s.Outside == nil} }

// Answer gives 1 or 0 for the __has_include that some tokens start with, and its length.
// The length is 0 if there is none, or if Finds does not know.
func (s *State) Answer(file *token.File, tokens []token.Token) (value string, length int) {
	operand, length := query(file, tokens)
	if s.Finds == nil || length == 0 {
		return "", 0
	}
	if name, ok := s.HeaderName(file, operand); ok {
		if found := s.Finds(name); found.Known {
			return strconv.FormatInt(found.Number, 10), length
		}
	}
	return "", 0
}

type condition struct {
	*State
	tokens []Token
	depth  int
}

func (c *condition) next() (t Token) {
	if len(c.tokens) > 0 {
		t, c.tokens = c.tokens[0], c.tokens[1:]
	}
	return t
}

func (c *condition) skip(text string) bool {
	found := len(c.tokens) > 0 && c.tokens[0].Text == text
	if found {
		c.next()
	}
	return found
}

func (c *condition) expression(floor int) Value {
	if c.depth++; c.depth > 2*maxDepth {
		c.tokens = nil
	}
	defer func() { c.depth-- }()
	left := c.operand()
	for len(c.tokens) > 0 && c.tokens[0].Text != ")" && c.tokens[0].Text != ":" && dialect.Precedence(c.tokens[0].Text) > floor {
		if op := c.next().Text; op != "?" {
			left = left.with(op, c.expression(dialect.Precedence(op)))
			continue
		}
		then := c.expression(0)
		c.skip(":")
		if otherwise := c.expression(0); left.IsTrue() {
			left = then
		} else if left.Known {
			left = otherwise
		}
	}
	return left
}

func (c *condition) operand() Value {
	if c.depth++; c.depth > 2*maxDepth {
		c.tokens = nil
	}
	defer func() { c.depth-- }()
	t := c.next()
	switch t.Text {
	case "!", "not":
		return c.operand().not()
	case "~":
		return c.operand().with("^", Value{-1, true})
	case "-", "+":
		return Truth(false).with(t.Text, c.operand())
	case "(":
		defer c.skip(")")
		return c.expression(0)
	case "defined":
		if c.skip("(") {
			defer c.skip(")")
		}
		defined, _ := c.unexpanded(c.next().Text)
		return defined
	case "true", "false":
		return Truth(t.Text == "true")
	}
	if c.skipArguments() {
		return c.unanswered()
	}
	if t.Kind == token.Ident {
		_, value := c.unexpanded(t.Text)
		return value
	}
	if number, ok := token.Unsigned(t.Text); ok {
		return Value{int64(number), true}
	}
	return c.unanswered()
}

// skipArguments passes over those of a query such as __has_builtin(x), and reports whether there are any.
func (c *condition) skipArguments() bool {
	if !c.skip("(") {
		return false
	}
	for depth := 1; depth > 0 && len(c.tokens) > 0; {
		t := c.next()
		depth += int(truth(t.Text == "(") - truth(t.Text == ")"))
	}
	return true
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

var operatorWords = map[string]string{"and": "&&", "or": "||"}

var operations = map[string]func(a, b int64) int64{
	"+": func(a, b int64) int64 { return a + b }, "-": func(a, b int64) int64 { return a - b },
	"*": func(a, b int64) int64 { return a * b }, "^": func(a, b int64) int64 { return a ^ b },
	"/": func(a, b int64) int64 { return a / cmp.Or(b, 1) }, "%": func(a, b int64) int64 { return a % cmp.Or(b, 1) },
	"&": func(a, b int64) int64 { return a & b }, "|": func(a, b int64) int64 { return a | b },
	"<<": func(a, b int64) int64 { return a << uint64(b) }, ">>": func(a, b int64) int64 { return a >> uint64(b) },
	"<": func(a, b int64) int64 { return truth(a < b) }, "<=": func(a, b int64) int64 { return truth(a <= b) },
	">": func(a, b int64) int64 { return truth(a > b) }, ">=": func(a, b int64) int64 { return truth(a >= b) },
	"==": func(a, b int64) int64 { return truth(a == b) }, "!=": func(a, b int64) int64 { return truth(a != b) },
	"&&": func(a, b int64) int64 { return truth(a != 0 && b != 0) }, "||": func(a, b int64) int64 { return truth(a != 0 || b != 0) },
}

// Compute applies one of the preprocessor's infix operators. Any other gives 0.
func Compute(op string, a, b int64) int64 {
	if operation := operations[cmp.Or(operatorWords[op], op)]; operation != nil {
		return operation(a, b)
	}
	return 0
}
