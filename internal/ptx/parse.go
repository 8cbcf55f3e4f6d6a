package ptx

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/internal/lazy"
)

// A program is a parsed template.
type program struct {
	instructions []instruction
	names        map[string]bool // the C++ locals taken so far
}

type instruction struct {
	name  string // the opcode and its modifiers
	guard *arg
	args  []arg
	err   error // why the arguments did not parse; an unknown opcode is reported first
}

type argKind int

const (
	operandArg argKind = iota // %0
	localArg                  // declared by .reg
	specialArg                // %laneid
	literalArg
	sinkArg    // _
	addressArg // [base+offset]
	vectorArg  // {a, b}
	pairArg    // d|p
)

type arg struct {
	kind    argKind
	text    string // a literal or a special register's name
	operand int
	width   int
	output  bool
	local   *register
	negated bool
	parts   []arg
	// offset is added to an address, and shared is set if that counts from the start of shared memory.
	offset int
	shared bool
}

// A register is one that the template declares. A predicate's width is 1.
type register struct {
	name  string
	width int
	local string // its C++ name, once it is used
}

func (a arg) isAddress() bool   { return a.kind == addressArg }
func (a arg) isPredicate() bool { return a.width == 1 }

func (a arg) usesOperand() bool {
	return a.kind == operandArg && a.width != 0 || slices.ContainsFunc(a.parts, arg.usesOperand)
}

func (a arg) writable() bool {
	if a.kind == vectorArg || a.kind == pairArg {
		return !slices.ContainsFunc(a.parts, func(p arg) bool { return !p.writable() && p.kind != sinkArg })
	}
	return a.output || a.kind == localArg && !a.negated
}

// Comments, then operands and names, then numbers, then anything else.
var tokenPattern = lazy.Regexp(`//[^\n]*|(?s:/\*.*?\*/)|%\[\w+\]|%\d+|(?:%%?|\.)?[A-Za-z_$](?:[\w$.]|::)*|` +
	`\d+\.?\d*[eE][-+]?\d+|\d[\w.]*|\S`)

type parser struct {
	tokens   []string
	operands []Operand
	scopes   []map[string]*register
}

func parse(template string, operands []Operand) (*program, error) {
	p := parser{operands: operands, scopes: []map[string]*register{{}}}
	p.tokens = slices.DeleteFunc(tokenPattern().FindAllString(template, -1), func(token string) bool {
		return strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*")
	})
	code := &program{names: map[string]bool{}}
	for len(p.tokens) > 0 {
		switch {
		case p.accept(";"):
		case p.accept("{"):
			p.scopes = append(p.scopes, map[string]*register{})
		case len(p.scopes) > 1 && p.accept("}"):
			p.scopes = p.scopes[:len(p.scopes)-1]
		case strings.HasPrefix(p.tokens[0], ".reg"):
			if err := p.declaration(); err != nil {
				code.instructions = append(code.instructions, instruction{name: ".reg", err: err})
				return code, nil
			}
		default:
			in := p.instruction()
			code.instructions = append(code.instructions, scalarAtomics(in)...)
			if in.err != nil {
				return code, nil
			}
		}
	}
	if len(p.scopes) > 1 {
		return nil, &UnsupportedError{"{", "its block ends in another asm statement"}
	}
	return code, nil
}

// A refusal is the Reason of an UnsupportedError.
type refusal string

func (r refusal) Error() string { return string(r) }

const errSyntax = refusal("its operands have a form that kernport does not translate")

func (p *parser) next() string {
	if len(p.tokens) == 0 {
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *parser) accept(token string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != token {
		return false
	}
	p.next()
	return true
}

// dotted reads a word with the modifiers after it, which may stand apart from it.
func (p *parser) dotted() string {
	word := p.next()
	for len(p.tokens) > 0 && strings.HasPrefix(p.tokens[0], ".") {
		word += p.next()
	}
	return word
}

func (p *parser) atEnd() bool { return len(p.tokens) == 0 || p.accept(";") }

// maxRegisters bounds a declaration such as r<100>.
const maxRegisters = 1024

func (p *parser) declaration() error {
	t, ok := types[strings.TrimPrefix(p.dotted(), ".reg.")]
	if !ok {
		return refusal("only scalar registers are translated")
	}
	for {
		name := registerName(p.next())
		names := []string{name}
		if p.accept("<") {
			count, err := strconv.Atoi(p.next())
			if err != nil || count > maxRegisters || !p.accept(">") {
				return errSyntax
			}
			names = nil
			for i := range count {
				names = append(names, name+strconv.Itoa(i))
			}
		}
		for _, name := range names {
			p.scopes[len(p.scopes)-1][name] = &register{name: name, width: t.width}
		}
		if p.atEnd() {
			return nil
		}
		if !p.accept(",") {
			return errSyntax
		}
	}
}

// registerName undoes the escape in %%laneid, which nvcc lets one leave out.
func registerName(token string) string { return strings.Replace(token, "%%", "%", 1) }

func (p *parser) instruction() (in instruction) {
	if p.accept("@") {
		var guard arg
		if guard, in.err = p.scalar(); in.err == nil && !guard.isPredicate() {
			in.err = errSyntax
		}
		in.guard = &guard
	}
	in.name = p.dotted()
	if p.accept(":") {
		in.name += ":"
		in.err = refusal("labels and branches are not translated")
	}
	for in.err == nil && !p.atEnd() {
		if len(in.args) > 0 && !p.accept(",") {
			in.err = errSyntax
			break
		}
		var a arg
		a, in.err = p.argument()
		in.args = append(in.args, a)
	}
	return in
}

func (p *parser) argument() (arg, error) {
	if p.accept("[") {
		return p.group(addressArg, "+", "]")
	}
	if p.accept("{") {
		return p.group(vectorArg, ",", "}")
	}
	first, err := p.scalar()
	if err != nil || !p.accept("|") {
		return first, err
	}
	second, err := p.scalar()
	return arg{kind: pairArg, parts: []arg{first, second}}, err
}

func (p *parser) group(kind argKind, separator, end string) (arg, error) {
	group := arg{kind: kind}
	for {
		part, err := p.scalar()
		if err != nil {
			return group, err
		}
		group.parts = append(group.parts, part)
		if p.accept(end) {
			return group, nil
		}
		if !p.accept(separator) {
			return group, errSyntax
		}
	}
}

func (p *parser) scalar() (arg, error) {
	negated, minus := p.accept("!"), p.accept("-")
	a, err := p.resolve(registerName(p.next()))
	if err == nil && (negated && !a.isPredicate() || minus && a.kind != literalArg) {
		err = errSyntax
	}
	a.negated = negated || minus
	return a, err
}

func (p *parser) resolve(token string) (arg, error) {
	switch {
	case token == "_":
		return arg{kind: sinkArg}, nil
	case token == "":
		return arg{}, errSyntax
	case isDigit(token[0]):
		return arg{kind: literalArg, text: token}, nil
	case strings.HasPrefix(token, "%["):
		return p.operand(token, slices.IndexFunc(p.operands, func(o Operand) bool { return "%["+o.Name+"]" == token }))
	case len(token) > 1 && token[0] == '%' && isDigit(token[1]):
		index, _ := strconv.Atoi(token[1:]) // too large a number gives the largest int
		return p.operand(token, index)
	}
	for _, scope := range slices.Backward(p.scopes) {
		if r, ok := scope[token]; ok {
			return arg{kind: localArg, local: r, width: r.width}, nil
		}
	}
	if _, ok := specials[token]; ok {
		return arg{kind: specialArg, text: token}, nil
	}
	if len(token) == 1 && (token[0] < 'a' || token[0] > 'z') && (token[0] < 'A' || token[0] > 'Z') {
		return arg{}, errSyntax
	}
	return arg{}, refusal(token + " is neither declared in this asm statement nor a register that HIP has")
}

func (p *parser) operand(token string, index int) (arg, error) {
	if index < 0 || index >= len(p.operands) {
		return arg{}, refusal("there is no operand " + token)
	}
	o := p.operands[index]
	width, ok := classWidths[o.class()]
	if !ok || width == 0 && o.isOutput() {
		return arg{}, refusal("the constraint " + strconv.Quote(o.Constraint) + " is not translated")
	}
	return arg{kind: operandArg, operand: index, width: width, output: o.isOutput()}, nil
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
