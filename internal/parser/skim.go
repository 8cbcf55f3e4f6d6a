package parser

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/token"
)

// Skim says what the caller has no use for.
type Skim struct {
	// SkipBody is asked about each function outside macros. It may be nil.
	SkipBody func(body ast.Span) bool
	// SkipTables leaves long lists of literals empty.
	SkipTables bool
}

// atBody asks whether the function's body that comes next is wanted.
func (p *base) atBody() {
	closer := p.lexemes[p.at].match
	if p.options.SkipBody == nil || p.lenient || p.here() != token.LBrace || closer <= 0 {
		return
	}
	if p.options.SkipBody(ast.Span{Start: p.position(), End: p.lexemes[closer].End}) {
		p.unwanted = p.at + 1
	}
}

var (
	literals      = setOf(token.Number, token.Char, token.String)
	startsElement = setOf(token.Number, token.Char, token.String, token.Sign, token.LBrace)
	// followsInTable holds what may come after each kind of token in a table.
	followsInTable = func() (follows [256]*kindSet) {
		endsElement := setOf(token.Comma, token.RBrace)
		follows[token.Number], follows[token.Char], follows[token.String] = endsElement, endsElement, endsElement
		follows[token.RBrace], follows[token.Sign], follows[token.LBrace] = endsElement, literals, startsElement
		afterComma := *startsElement
		afterComma[token.RBrace] = true
		follows[token.Comma] = &afterComma
		return follows
	}()
)

// skipTable passes over the elements of the list just opened, if they are many, well formed, and all literals or such lists.
func (p *base) skipTable() {
	const shortest = 16
	closer := int(p.lexemes[p.at-1].match)
	if !p.options.SkipTables || closer < p.at+shortest || p.at <= p.tableEnd && p.tableEnd <= closer {
		return
	}
	for i := p.at; i <= closer; i++ {
		if !followsInTable[p.lexemes[i-1].kind][p.lexemes[i].kind] {
			p.tableEnd = i
			return
		}
	}
	p.at = closer
}
