package parser

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// A place is the kind of list that a statement is in.
type place uint8

const (
	inNamespace place = iota
	inClass
	inBlock
	inMacro
)

// statements reads up to the brace that closes the list, or to the end of input.
func (p *base) statements(where place) []ast.Stmt {
	end := p.limit
	if p.at > 0 && p.lexemes[p.at-1].kind == token.LBrace && p.lexemes[p.at-1].match > 0 {
		end = int(p.lexemes[p.at-1].match)
	}
	if where == inBlock && (p.options.Outline || p.at == p.unwanted) ||
		where != inBlock && p.at > 0 && p.place == inNamespace && (where == inNamespace || p.kind(end+1) == token.Semicolon) && p.wasRead(p.lexemes[end].End) {
		p.at = end
		return nil
	}
	return p.statementsUntil(end, where)
}

func (p *base) statementsUntil(end int, where place) []ast.Stmt {
	outerPlace, outerScope := p.place, p.openScope()
	floor, outerStart := len(p.listed), p.declarationStart
	for p.at < end {
		p.place, p.declarationStart = where, p.position()
		start := p.at
		var s ast.Stmt
		if !p.attempt(func() { s = p.rules.Statement() }) || p.at == start || p.at > end {
			s = p.skipStatement(start, end)
		}
		p.listed = append(p.listed, s)
	}
	if p.place, p.declarationStart = outerPlace, outerStart; where != inNamespace {
		p.closeScope(outerScope)
	}
	list := p.stmts.Clone(p.listed[floor:])
	p.listed = p.listed[:floor]
	return list
}

// attempt runs a rule. If the input does not match, it puts the parser's state back,
// except for the position.
func (p *base) attempt(rule func()) (matched bool) {
	depth, scope := p.depth, p.openScope()
	pending, prefixes, gathered := len(p.pending), len(p.prefixes), len(p.gathered)
	defer func() {
		if matched {
			return
		}
		if failure := recover(); failure != (mismatch{}) {
			panic(failure)
		}
		p.mark(token.None)
		p.closeScope(scope)
		p.depth = depth
		p.pending, p.prefixes, p.gathered = p.pending[:pending], p.prefixes[:prefixes], p.gathered[:gathered]
	}()
	rule()
	return true
}

// skipStatement passes over a statement that failed. A block that the parser had
// not reached is left to be read by itself, so a bad header does not cost the body.
func (p *base) skipStatement(start, end int) ast.Stmt {
	p.skipped++
	reached, i := p.at, start
	for i < end {
		kind := p.kind(i)
		if kind == token.LBrace && i > start && i >= reached && p.kind(i-1) != token.Assign {
			break
		}
		i = min(p.after(i), end)
		if kind == token.Semicolon || (nesting[kind] < 0 || kind == token.LBrace) && p.kind(i) != token.Semicolon {
			break
		}
	}
	// Lexemes that the failed attempt has retagged cannot be read again.
	p.at = min(max(i, reached), end)
	p.consumed = p.lexemes[p.at-1].End
	span := ast.Span{Start: p.lexemes[start].Start, End: p.consumed}
	return &ast.Opaque{Span: span, Text: p.file.Text(span)}
}

// argumentEnd returns the index of the comma or closer that ends a macro's argument.
func (p *base) argumentEnd(i int) int {
	for k := p.kind(i); k != token.None && k != token.Comma && nesting[k] >= 0; k = p.kind(i) {
		i = p.after(i)
	}
	return i
}

// statementArgument reads a macro's argument that is code.
func (p *base) statementArgument() ast.Expr {
	start, limit, lenient := p.position(), p.limit, p.lenient
	p.limit, p.lenient = p.argumentEnd(p.at), true
	ender := &p.lexemes[p.limit]
	kind := ender.kind
	ender.kind = token.None
	list := p.statementsUntil(p.limit, inMacro)
	ender.kind, p.limit, p.lenient = kind, limit, lenient
	return &ast.Statements{Span: ast.Span{Start: start, End: p.consumed}, List: list}
}

// rawArgument takes a macro's argument as it is.
func (p *base) rawArgument() ast.Expr {
	span := ast.Span{Start: p.position(), End: p.position()}
	if end := p.argumentEnd(p.at); end > p.at {
		p.at, p.consumed = end, p.lexemes[end-1].End
		span.End = p.consumed
	}
	return &ast.Tokens{Span: span, Text: p.file.Text(span)}
}

// descend and ascend bound recursion that no bracket shows, as in if (a) if (b) ...
func (p *base) descend() {
	if p.depth++; p.depth > 2*MaxNesting {
		panic(mismatch{})
	}
}

func (p *base) ascend() { p.depth-- }
