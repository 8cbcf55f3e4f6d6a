package macro

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/slab"
	"github.com/kernport/kernport/internal/front/token"
)

// Limits of one expansion, far above what real macros need.
const (
	maxTokens = 100_000
	maxDepth  = 200
)

// ErrTooLarge is returned for an expansion that passes those limits.
var ErrTooLarge = fmt.Errorf("this macro's expansion passes the limit of %d tokens or %d levels", maxTokens, maxDepth)

// A Token is a token of an expansion.
type Token struct {
	Kind token.Kind
	Text string
	// Origins says where it is spelled: one place, or one for each operand of ##.
	// A string made by # has none.
	Origins []Origin
	// Spaced is set if white space comes before it.
	Spaced bool
	// Trace is set only by Scope.Trace.
	Trace *Trace

	// painted marks a macro's name met inside its own expansion, which never expands.
	painted bool
}

// IsPainted reports whether the token names a macro that it came from, which would expand again in new text.
func (t Token) IsPainted() bool { return t.painted }

// An Origin is a token in a source file.
type Origin struct {
	File *token.File
	Span ast.Span
	// Macro is the definition whose body holds it, or nil.
	Macro *Definition
}

// Text returns the token's spelling at this origin.
func (o Origin) Text() string { return o.File.Text(o.Span) }

// Join spells tokens as source text on one line.
func Join(tokens []Token) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && (t.Spaced || wouldMerge(tokens[i-1], t)) {
			text.WriteByte(' ')
		}
		text.WriteString(t.Text)
	}
	return text.String()
}

// Lines is Join with the line breaks that the tokens had. Each new line starts with indent.
func Lines(tokens []Token, indent string) string {
	var text strings.Builder
	first := 0
	for i, t := range tokens {
		if i == 0 || t.Origins == nil {
			continue
		}
		before := t.Origins[0].File.Source[:t.Origins[0].Span.Start]
		if line := strings.TrimRight(before, " \t"); strings.HasSuffix(line, "\n") {
			text.WriteString(Join(tokens[first:i]) + "\n" + indent + before[len(line):])
			first = i
		}
	}
	return text.String() + Join(tokens[first:])
}

func wouldMerge(a, b Token) bool {
	standsAlone := func(t Token) bool { return len(t.Text) == 1 && strings.ContainsAny(t.Text, "(){},;") }
	if standsAlone(a) || standsAlone(b) {
		return false
	}
	// The kind of a pasted token says little.
	isWord := func(t Token) bool { return t.Kind == token.Ident && len(t.Origins) == 1 }
	isPunctuator := func(t Token) bool { return t.Kind >= token.LParen && t.Kind < token.Stray && len(t.Origins) == 1 }
	if isWord(a) && isPunctuator(b) || isPunctuator(a) && isWord(b) {
		return false
	}
	return !slices.ContainsFunc(token.Lex(a.Text+b.Text).Tokens, func(t token.Token) bool { return int(t.Start) == len(a.Text) })
}

// Expand expands a run of tokens of the scope's own file.
func (s Scope) Expand(file *token.File, tokens []token.Token) ([]Token, error) {
	return s.expand(file, tokens, nil)
}

func (s Scope) expand(file *token.File, tokens []token.Token, tracing *token.File) ([]Token, error) {
	if len(tokens) == 0 {
		return nil, nil
	}
	// Each failure takes the limit's worth of work, and the file is refused by then.
	if _, failed := s.Overflow(); failed || len(tokens) > maxTokens {
		return nil, s.overflowAt(tokens[0])
	}
	e := expander{scope: s, pos: tokens[0].Start, tracing: tracing}
	input, output := lists.Get().(*[]Token), lists.Get().(*[]Token)
	defer release(input)
	defer release(output)
	for i := range tokens {
		*input = append(*input, e.spelled(file, tokens, i, nil, ast.Span{}))
	}
	*output = e.expand(*output, *input)
	if e.exhausted() {
		return nil, s.overflowAt(tokens[0])
	}
	return append(make([]Token, 0, len(*output)), *output...), nil
}

// lists holds empty lists with room in them, since each level of an expansion needs one.
var lists = sync.Pool{New: func() any { return new([]Token) }}

func release(list *[]Token) {
	clear(*list)
	*list = (*list)[:0]
	lists.Put(list)
}

func (s Scope) overflowAt(use token.Token) error {
	if _, failed := s.Overflow(); !failed && len(s) > 0 && s[0].overflow != nil {
		*s[0].overflow = use.Span
	}
	return ErrTooLarge
}

// Overflow returns the first use that passed the limits, in a scope that Including made. Every expansion after it fails.
func (s Scope) Overflow() (use ast.Span, failed bool) {
	if len(s) == 0 || s[0].overflow == nil {
		return use, false
	}
	return *s[0].overflow, *s[0].overflow != use
}

func (e *expander) spelled(file *token.File, tokens []token.Token, i int, def *Definition, use ast.Span) Token {
	t := tokens[i]
	spaced := i > 0 && tokens[i-1].End < t.Start
	return e.traced(Token{Kind: t.Kind, Text: file.Spelling(t), Origins: e.origins.Clone([]Origin{{file, t.Span, def}}), Spaced: spaced}, use)
}

type expander struct {
	scope  Scope
	pos    ast.Pos
	active []string
	depth  int
	work   int
	// inCondition keeps the operand of `defined` from expanding.
	inCondition bool
	// tracing is the file whose places go into traces, or nil.
	tracing *token.File

	origins slab.Slab[Origin]
	traces  slab.Slab[Trace]
	places  slab.Slab[ast.Pos]
}

func (e *expander) exhausted() bool { return e.work > maxTokens }

// expand appends to output, and leaves input as it is.
func (e *expander) expand(output, input []Token) []Token {
	e.work += len(input)
	if e.depth++; e.depth > maxDepth {
		e.work = maxTokens + 1
	}
	defer func() { e.depth-- }()
	isCopy := false
	for i := 0; i < len(input) && !e.exhausted(); i++ {
		t := input[i]
		if e.inCondition && (i > 0 && input[i-1].Text == "defined" || i > 1 && input[i-1].Text == "(" && input[i-2].Text == "defined") {
			t.painted = true
		}
		def := e.definition(&t)
		if def == nil {
			output = append(output, t)
			continue
		}
		var args [][]Token
		if def.Function {
			var length int
			if args, length = arguments(def, input[i+1:]); length == 0 {
				output = append(output, t)
				continue
			}
			i += length
		}
		start := len(output)
		if output = e.replace(output, def, args, useOf(t)); len(output) == start {
			continue
		}
		output[start].Spaced = t.Spaced
		e.standFor(output[start:], t, input[i])
		// The result may end in a macro's name whose arguments follow the use.
		if last := len(output) - 1; i+1 < len(input) && input[i+1].Kind == token.LParen {
			if !isCopy {
				input, isCopy = slices.Clone(input), true
			}
			input[i], output = output[last], output[:last]
			i--
		}
	}
	return output
}

func (e *expander) definition(t *Token) *Definition {
	if t.Kind != token.Ident || t.painted {
		return nil
	}
	if t.painted = slices.Contains(e.active, t.Text); t.painted {
		return nil
	}
	return e.scope.At(t.Text, e.pos)
}

func (e *expander) replace(output []Token, def *Definition, args [][]Token, use ast.Span) []Token {
	body := lists.Get().(*[]Token)
	*body = e.substitute(*body, def, args, use)
	e.active = append(e.active, def.Name)
	output = e.expand(output, *body)
	e.active = e.active[:len(e.active)-1]
	release(body)
	return output
}

// arguments splits the parenthesised list that input starts with, and returns its length.
func arguments(def *Definition, input []Token) (args [][]Token, length int) {
	if len(input) == 0 || input[0].Kind != token.LParen {
		return nil, 0
	}
	depth, start := 0, 1
	for i, t := range input {
		switch t.Kind {
		case token.LParen:
			depth++
		case token.RParen:
			if depth--; depth == 0 {
				return append(args, input[start:i]), i + 1
			}
		case token.Comma:
			if depth == 1 && (!def.Variadic || len(args) < len(def.Params)-1) {
				args, start = append(args, input[start:i]), i+1
			}
		}
	}
	return nil, 0
}

// substitute fills an empty list with a body that has its arguments in it.
func (e *expander) substitute(output []Token, def *Definition, args [][]Token, use ast.Span) []Token {
	body := def.Body
	kindAt := func(i int) token.Kind {
		if i < 0 || i >= len(body) {
			return token.None
		}
		return body[i].Kind
	}
	argument := func(param int) []Token {
		if param >= len(args) {
			return nil
		}
		return args[param]
	}
	leftIsEmpty := false
	for i := 0; i < len(body) && !e.exhausted(); i++ {
		if body[i].Kind == token.Paste {
			continue
		}
		pasting := kindAt(i-1) == token.Paste
		own, start := e.spelled(def.File, body, i, def, use), len(output)
		switch param := def.Param(body[i]); {
		case param >= 0 && !pasting && kindAt(i+1) != token.Paste:
			output = e.expand(output, argument(param))
			e.standFor(output[start:], own, own)
		case param >= 0:
			output = append(output, argument(param)...)
			e.standFor(output[start:], own, own)
		case body[i].Kind == token.Hash && i+1 < len(body) && def.Param(body[i+1]) >= 0:
			i++
			output = append(output, e.traced(Token{Kind: token.String, Text: strconv.Quote(Join(argument(def.Param(body[i]))))}, use))
		default:
			output = append(output, own)
		}
		left, operand := output[:start], output[start:]
		wasEmpty := len(operand) == 0
		if !wasEmpty {
			operand[0].Spaced = own.Spaced
		}
		if pasting && !leftIsEmpty && start > 0 {
			if last := &left[start-1]; e.tracing != nil && !wasEmpty && last.Kind != token.Comma {
				last.Trace = &Trace{last.Trace.Starts, operand[0].Trace.Ends, use}
			}
			output, operand = paste(left, operand)
			output = append(output, operand...)
		}
		leftIsEmpty = wasEmpty && (!pasting || leftIsEmpty)
		e.work += len(operand)
	}
	return output
}

func paste(left, right []Token) (_, _ []Token) {
	last := &left[len(left)-1]
	if last.Kind == token.Comma {
		// GNU's , ## __VA_ARGS__ drops the comma when there are no arguments.
		if len(right) == 0 {
			left = left[:len(left)-1]
		}
		return left, right
	}
	if len(right) == 0 {
		return left, nil
	}
	last.Text += right[0].Text
	last.Origins = slices.Concat(last.Origins, right[0].Origins)
	last.painted = false
	return left, right[1:]
}
