package parser

import (
	"github.com/antlr4-go/antlr/v4"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// A cursor is a position in a view. The generated parser reads through it.
type cursor struct {
	lexemes []lexeme
	at      int
	// limit is the index at which input seems to end.
	limit int
	// consumed is where the text of the last token read ends.
	consumed ast.Pos
}

// kind returns the kind of lexeme i, or None at the end of input.
func (c *cursor) kind(i int) token.Kind {
	if i >= c.limit {
		return token.None
	}
	return c.lexemes[i].kind
}

func (c *cursor) here() token.Kind { return c.kind(c.at) }

func (c *cursor) mark(marker token.Kind) { c.lexemes[c.at].marker = marker }

func (c *cursor) markIf(condition bool, marker token.Kind) {
	if condition {
		c.mark(marker)
	}
}

// after returns the index that follows lexeme i, or follows its closer if it opens a bracket.
func (c *cursor) after(i int) int {
	if l := &c.lexemes[i]; l.match > 0 && closers[l.kind] != token.None {
		return int(l.match) + 1
	}
	return min(i+1, c.limit)
}

func (c *cursor) nextToken() antlr.Token { return (*antlrToken)(&c.lexemes[c.at]) }

func (c *cursor) nextType() int { return (*antlrToken)(&c.lexemes[c.at]).GetTokenType() }

func (c *cursor) consume() {
	l := &c.lexemes[c.at]
	if l.marker != token.None {
		l.marker = token.None
		return
	}
	if c.at >= c.limit {
		panic(mismatch{})
	}
	c.consumed = l.End
	c.at++
}

// Consume and Match stand in for ANTLR's own, which reach the input through interfaces.
func (p *base) Consume() antlr.Token {
	t := p.nextToken()
	p.consume()
	return t
}

func (p *base) Match(tokenType int) antlr.Token {
	if p.nextType() != tokenType {
		return p.GetErrorHandler().RecoverInline(p.rules)
	}
	return p.Consume()
}

// stream adapts a cursor to ANTLR. An LL(1) parser needs only the methods
// defined here, so the embedded interface stays nil.
type stream struct {
	antlr.TokenStream
	*cursor
}

func (s *stream) LA(int) int         { return s.nextType() }
func (s *stream) LT(int) antlr.Token { return s.nextToken() }
func (s *stream) Index() int         { return s.at }
func (s *stream) Consume()           { s.consume() }

// antlrToken adapts a lexeme to ANTLR, which asks an LL(1) parser's tokens for their type alone.
type antlrToken lexeme

func (t *antlrToken) GetTokenType() int {
	if t.marker != token.None {
		return int(t.marker)
	}
	return int(t.kind)
}

func (t *antlrToken) GetStart() int                               { return int(t.Start) }
func (t *antlrToken) GetStop() int                                { return int(t.End) - 1 }
func (t *antlrToken) GetChannel() int                             { return antlr.TokenDefaultChannel }
func (t *antlrToken) GetLine() int                                { return 0 }
func (t *antlrToken) GetColumn() int                              { return 0 }
func (t *antlrToken) GetText() string                             { return "" }
func (t *antlrToken) SetText(string)                              {}
func (t *antlrToken) GetTokenIndex() int                          { return 0 }
func (t *antlrToken) SetTokenIndex(int)                           {}
func (t *antlrToken) GetSource() *antlr.TokenSourceCharStreamPair { return nil }
func (t *antlrToken) GetTokenSource() antlr.TokenSource           { return nil }
func (t *antlrToken) GetInputStream() antlr.CharStream            { return nil }
func (t *antlrToken) String() string                              { return "" }

func lexemeOf(t antlr.Token) *lexeme { return (*lexeme)(t.(*antlrToken)) }

// mismatch is the panic that abandons a statement.
type mismatch struct{}

// bail gives up at the first error. ANTLR's own BailErrorStrategy is unfinished in Go.
type bail struct{ *antlr.DefaultErrorStrategy }

func (bail) Recover(antlr.Parser, antlr.RecognitionException) { panic(mismatch{}) }
func (bail) RecoverInline(antlr.Parser) antlr.Token           { panic(mismatch{}) }
