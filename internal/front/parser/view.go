package parser

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// A lexeme is a token as the parser sees it.
type lexeme struct {
	ast.Span
	word token.Word
	// match is the index of the closer, for an opening bracket that has one.
	// For a <, it is where template arguments would end, or notAngle.
	match int32
	kind  token.Kind
	// marker is a token with no text that the parser reads before this one.
	marker     token.Kind
	startsLine bool
}

const notAngle = -1

// padding is how many end markers follow a view, so that look-ahead needs no bounds checks.
const padding = 8

// A viewer builds a view from runs of tokens.
type viewer struct {
	keywords []token.Kind // by word
	lexemes  []lexeme
	open     []int32
	// stray is the first bracket that has no partner, and tooDeep the first past MaxNesting.
	stray   ast.Span
	tooDeep ast.Span
}

var closers = [256]token.Kind{
	token.LParen: token.RParen, token.LBracket: token.RBracket, token.LBrace: token.RBrace, launchOpen: launchClose,
}

func (v *viewer) reset(capacity int) {
	if cap(v.lexemes) < capacity+padding {
		v.lexemes = make([]lexeme, 0, capacity+capacity/16+padding)
	}
	v.lexemes, v.open, v.stray, v.tooDeep = v.lexemes[:0], v.open[:0], ast.Span{}, ast.Span{}
}

func (v *viewer) last() token.Kind {
	if len(v.lexemes) == 0 {
		return token.None
	}
	return v.lexemes[len(v.lexemes)-1].kind
}

func (v *viewer) push(kind token.Kind, span ast.Span) {
	v.lexemes = append(v.lexemes, lexeme{Span: span, kind: kind})
}

// add appends tokens, which hold no directive.
func (v *viewer) add(tokens []token.Token) {
	for i := v.addPlain(tokens); i < len(tokens); i += 1 + v.addPlain(tokens[i+1:]) {
		t := &tokens[i]
		kind := t.Kind
		switch kind {
		case token.Ident:
			kind = v.keywords[t.Word]
		case token.LParen, token.LBracket, token.LBrace:
			v.opened(t.Span)
		case token.RParen, token.RBracket, token.RBrace:
			v.closed(kind, t.Span)
		case token.Less, token.ShiftLeft:
			if n, width := angles(tokens[i:], token.Less, token.ShiftLeft); width == 3 && v.last() != kwOperator {
				v.opened(t.Span)
				v.push(launchOpen, ast.Span{Start: t.Start, End: tokens[i+n-1].End})
				i += n - 1
				continue
			}
		case token.Greater, token.ShiftRight, token.ShiftRightAssign:
			v.addGreater(tokens[i:])
			continue
		case token.Paste, token.Hash:
			if t.InDirective && i+1 < len(tokens) {
				i += v.addOperator(tokens[i:])
				continue
			}
		}
		// Filled in place: copying a literal's narrow fields as one wide value stalls the processor.
		v.lexemes = append(v.lexemes, lexeme{})
		l := &v.lexemes[len(v.lexemes)-1]
		l.Span, l.word, l.kind, l.startsLine = t.Span, t.Word, kind, t.StartsLine
	}
}

var needsCare = setOf(token.LParen, token.LBracket, token.LBrace, token.RParen, token.RBracket, token.RBrace,
	token.Less, token.ShiftLeft, token.Greater, token.ShiftRight, token.ShiftRightAssign, token.Paste, token.Hash)

// addPlain appends tokens for as long as each is one lexeme whatever is around it, and there is room. It returns how many.
func (v *viewer) addPlain(tokens []token.Token) int {
	free, keywords := v.lexemes[len(v.lexemes):cap(v.lexemes)], v.keywords
	n := 0
	for ; n < len(tokens) && n < len(free) && !needsCare[tokens[n].Kind]; n++ {
		t, l := &tokens[n], &free[n]
		kind := t.Kind
		if keyword := keywords[t.Word]; kind == token.Ident {
			kind = keyword
		}
		l.Span, l.word, l.match, l.kind, l.marker, l.startsLine = t.Span, t.Word, 0, kind, token.None, t.StartsLine
	}
	v.lexemes = v.lexemes[:len(v.lexemes)+n]
	return n
}

// angles measures the run of single and double brackets that tokens start with, up to four.
func angles(tokens []token.Token, single, double token.Kind) (count, width int) {
	for ; count < len(tokens) && width <= 3; count++ {
		switch tokens[count].Kind {
		case single:
			width++
		case double:
			width += 2
		default:
			return count, width
		}
	}
	return count, width
}

// addGreater splits >> in two, since it may close two templates. The last three
// of a run close a launch.
func (v *viewer) addGreater(tokens []token.Token) {
	t := tokens[0]
	first, rest := ast.Span{Start: t.Start, End: t.Start + 1}, ast.Span{Start: t.Start + 1, End: t.End}
	v.push(token.Greater, first)
	switch t.Kind {
	case token.ShiftRight:
		v.push(token.Greater, rest)
	case token.ShiftRightAssign:
		v.push(token.GreaterEqual, rest)
	}
	if len(v.open) == 0 || v.lexemes[v.open[len(v.open)-1]].kind != launchOpen {
		return
	}
	if more, _ := angles(tokens[1:], token.Greater, token.ShiftRight); more > 0 {
		return
	}
	if run := len(v.lexemes) - 3; run > 0 && v.lexemes[run].kind == token.Greater && v.lexemes[run+1].kind == token.Greater {
		span := ast.Span{Start: v.lexemes[run].Start, End: t.End}
		v.lexemes = v.lexemes[:run]
		v.closed(launchClose, span)
		v.push(launchClose, span)
	}
}

// addOperator reads a macro body's #x as a string and a ## b as one token.
// It returns how many further tokens it took.
func (v *viewer) addOperator(tokens []token.Token) int {
	operand := tokens[1]
	if tokens[0].Kind == token.Hash {
		v.push(token.String, ast.Span{Start: tokens[0].Start, End: operand.End})
		return 1
	}
	if operand.Kind != token.Ident && operand.Kind != token.Number || len(v.lexemes) == 0 {
		return 0
	}
	left := &v.lexemes[len(v.lexemes)-1]
	if left.word != 0 {
		left.kind, left.word = token.Ident, 0
	} else if left.kind != token.Ident && left.kind != token.Number && left.kind != token.String {
		return 0
	}
	left.End = operand.End
	return 1
}

func (v *viewer) opened(span ast.Span) {
	v.open = append(v.open, int32(len(v.lexemes)))
	if len(v.open) == MaxNesting+1 {
		v.tooDeep = span
	}
}

// closed pairs a closer with its opener. A few openers between the two are taken to be unclosed.
func (v *viewer) closed(kind token.Kind, span ast.Span) {
	const reach = 4
	for depth := len(v.open) - 1; depth >= max(len(v.open)-reach, 0); depth-- {
		opener := &v.lexemes[v.open[depth]]
		if closers[opener.kind] == kind {
			opener.match = int32(len(v.lexemes))
			v.abandon(depth + 1)
			v.open = v.open[:depth]
			return
		}
		if opener.kind == token.LBrace {
			break
		}
	}
	v.noteStray(span)
}

func (v *viewer) abandon(depth int) {
	if depth < len(v.open) {
		v.noteStray(v.lexemes[v.open[len(v.open)-1]].Span)
	}
}

func (v *viewer) noteStray(span ast.Span) {
	if v.stray == (ast.Span{}) {
		v.stray = span
	}
}

// finish returns the view, with end at the offset given.
func (v *viewer) finish(end ast.Pos) []lexeme {
	v.abandon(0)
	for range padding {
		v.push(token.None, ast.Span{Start: end, End: end})
	}
	return v.lexemes
}
