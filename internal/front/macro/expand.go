package macro

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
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
	standsAlone := func(t Token) bool { return len(t.Text) == 1 && strings.Contains("(){},;", t.Text) }
	if standsAlone(a) || standsAlone(b) {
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
	e, input := expander{scope: s, pos: tokens[0].Start, tracing: tracing}, make([]Token, len(tokens))
	for i := range tokens {
		input[i] = e.traced(spelled(file, tokens, i, nil), ast.Span{})
	}
	output := e.expand(input)
	if e.exhausted() {
		return nil, s.overflowAt(tokens[0])
	}
	return output, nil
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

func spelled(file *token.File, tokens []token.Token, i int, def *Definition) Token {
	t := tokens[i]
	spaced := i > 0 && tokens[i-1].End < t.Start
	return Token{Kind: t.Kind, Text: file.Spelling(t), Origins: []Origin{{file, t.Span, def}}, Spaced: spaced}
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
}

func (e *expander) exhausted() bool { return e.work > maxTokens }

func (e *expander) expand(input []Token) []Token {
	e.work += len(input)
	if e.depth++; e.depth > maxDepth {
		e.work = maxTokens + 1
	}
	defer func() { e.depth-- }()
	output := make([]Token, 0, len(input))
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
		result := e.replace(def, args, useOf(t))
		if len(result) == 0 {
			continue
		}
		result[0].Spaced = t.Spaced
		standFor(result, t, input[i])
		// The result may end in a macro's name whose arguments follow the use.
		if last := len(result) - 1; i+1 < len(input) && input[i+1].Kind == token.LParen {
			input[i], result = result[last], result[:last]
			i--
		}
		output = append(output, result...)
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

func (e *expander) replace(def *Definition, args [][]Token, use ast.Span) []Token {
	body := e.substitute(def, args, use)
	e.active = append(e.active, def.Name)
	defer func() { e.active = e.active[:len(e.active)-1] }()
	return e.expand(body)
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

func (e *expander) substitute(def *Definition, args [][]Token, use ast.Span) []Token {
	body := def.Body
	output := make([]Token, 0, len(body))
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
		return slices.Clone(args[param])
	}
	leftIsEmpty := false
	for i := 0; i < len(body) && !e.exhausted(); i++ {
		if body[i].Kind == token.Paste {
			continue
		}
		pasting := kindAt(i-1) == token.Paste
		own := e.traced(spelled(def.File, body, i, def), use)
		operand := []Token{own}
		if param := def.Param(body[i]); param >= 0 {
			if operand = argument(param); !pasting && kindAt(i+1) != token.Paste {
				operand = e.expand(operand)
			}
			standFor(operand, own, own)
		} else if body[i].Kind == token.Hash && i+1 < len(body) && def.Param(body[i+1]) >= 0 {
			i++
			operand = []Token{e.traced(Token{Kind: token.String, Text: strconv.Quote(Join(argument(def.Param(body[i]))))}, use)}
		}
		if len(operand) > 0 {
			operand[0].Spaced = own.Spaced
		}
		wasEmpty := len(operand) == 0
		if pasting && !leftIsEmpty && len(output) > 0 {
			if last := &output[len(output)-1]; e.tracing != nil && !wasEmpty && last.Kind != token.Comma {
				last.Trace = &Trace{last.Trace.Starts, operand[0].Trace.Ends, use}
			}
			output, operand = paste(output, operand)
		}
		leftIsEmpty = wasEmpty && (!pasting || leftIsEmpty)
		output = append(output, operand...)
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
