package macro

import (
	"cmp"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
)

// A State is the macros that are in force at one point of a preprocessor's run.
type State struct {
	table Table
	// Finds answers __has_include. If it is nil, the operator is not defined and nothing is found.
	Finds func(token.Include) bool
}

// NewState returns a State with no macros.
func NewState() *State { return &State{table: Table{overflow: new(ast.Span)}} }

// Apply carries out a #define or an #undef.
func (s *State) Apply(file *token.File, d token.Directive) {
	switch operands := file.Operands(d); {
	case len(operands) == 0:
	case d.Name == "define":
		def := define(file, d, operands)
		s.table.byName.Set(def.Name, []*Definition{def})
	case d.Name == "undef":
		s.table.byName.Set(file.Spelling(operands[0]), nil)
	}
}

// Defined reports whether a name is a macro.
func (s *State) Defined(name string) bool {
	return s.table.byName.Get(name) != nil || name == hasInclude && s.Finds != nil
}

// Scope returns the macros that are in force. It changes with the state.
func (s *State) Scope() Scope { return Scope{&s.table} }

// Values evaluates a list of integer expressions with commas between them.
func (s *State) Values(file *token.File, tokens []token.Token) (values []int64) {
	// A condition that cannot be expanded is false, and does not spoil later ones.
	table := s.table
	table.overflow = nil
	expansion, _ := Scope{&table}.Expand(file, tokens)
	for c := (condition{State: s, tokens: expansion}); values == nil || c.skip(","); {
		values = append(values, c.expression(dialect.CommaPrecedence))
	}
	return values
}

// Holds evaluates the condition of an #if, #ifdef, #elif or #else.
func (s *State) Holds(file *token.File, d token.Directive) bool {
	operands := file.Operands(d)
	switch {
	case d.Name == "else":
		return true
	case len(operands) == 0:
		return false
	case strings.HasSuffix(d.Name, "def"):
		return s.Defined(file.Spelling(operands[0])) != strings.HasSuffix(d.Name, "ndef")
	}
	var input []Token
	for i := 0; i < len(operands); i++ {
		t, n := spelled(file, operands, i, nil), len(input)
		t.painted = n > 0 && input[n-1].Text == "defined" || n > 1 && input[n-1].Text == "(" && input[n-2].Text == "defined"
		if value, length := s.Answer(file, operands[i:]); length > 0 {
			t, i = Token{Kind: token.Number, Text: value}, i+length-1
		}
		input = append(input, t)
	}
	e := expander{scope: Scope{&s.table}}
	c := condition{State: s, tokens: e.expand(input)}
	return c.expression(0) != 0
}

// Answer gives 1 or 0 for the __has_include that some tokens start with, and its length. The length
// is 0 if there is none, or if it may ask for a header of the system's, which Finds cannot see.
func (s *State) Answer(file *token.File, tokens []token.Token) (value string, length int) {
	if s.Finds == nil {
		return "", 0
	}
	operand, length := query(file, tokens)
	switch name, ok := s.HeaderName(file, operand); {
	case ok && s.Finds(name):
		return "1", length
	case ok && name.Quoted:
		return "0", length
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

func (c *condition) expression(floor int) int64 {
	left := c.operand()
	for len(c.tokens) > 0 && c.tokens[0].Text != ")" && c.tokens[0].Text != ":" && dialect.Precedence(c.tokens[0].Text) > floor {
		if op := c.next().Text; op != "?" {
			left = Compute(op, left, c.expression(dialect.Precedence(op)))
			continue
		}
		then := c.expression(0)
		c.skip(":")
		if otherwise := c.expression(0); left == 0 {
			then = otherwise
		}
		left = then
	}
	return left
}

func (c *condition) operand() int64 {
	if c.depth++; c.depth > maxDepth {
		c.tokens = nil
	}
	defer func() { c.depth-- }()
	switch t := c.next(); t.Text {
	case "!", "not":
		return truth(c.operand() == 0)
	case "~":
		return ^c.operand()
	case "-", "+":
		return Compute(t.Text, 0, c.operand())
	case "(":
		defer c.skip(")")
		return c.expression(0)
	case "defined":
		if c.skip("(") {
			defer c.skip(")")
		}
		return truth(c.Defined(c.next().Text))
	default:
		// Any other query, such as __has_builtin(x), is taken to fail.
		if c.skip("(") {
			for len(c.tokens) > 0 && c.next().Text != ")" {
				continue
			}
		}
		value, _ := token.Unsigned(t.Text)
		return int64(value) | truth(t.Text == "true")
	}
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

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
	if operation := operations[cmp.Or(map[string]string{"and": "&&", "or": "||"}[op], op)]; operation != nil {
		return operation(a, b)
	}
	return 0
}
