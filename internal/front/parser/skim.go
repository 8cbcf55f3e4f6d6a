package parser

import (
	"sort"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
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
	if p.lenient || p.here() != token.LBrace || closer <= 0 {
		return
	}
	body := ast.Span{Start: p.position(), End: p.lexemes[closer].End}
	if p.wasRead(body.End) {
		p.unwanted = p.at + 1
	} else if p.options.Outline || p.options.SkipBody != nil && p.options.SkipBody(body) {
		p.unwanted, p.passed = p.at+1, append(p.passed, body)
	}
}

// wasRead reports whether an earlier reading had all of the declaration in hand, up to an offset.
func (p *base) wasRead(end ast.Pos) bool {
	return p.fresh != nil && (p.place == inNamespace || p.place == inClass) && !overlaps(p.fresh, ast.Span{Start: p.declarationStart, End: end})
}

// overlaps reports whether a span shares text with one of some that are in order and apart.
func overlaps(spans []ast.Span, span ast.Span) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > span.Start })
	return i < len(spans) && spans[i].Start < span.End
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
