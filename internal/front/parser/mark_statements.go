package parser

import "github.com/kernport/kernport/internal/front/token"

func (p *base) end() { p.mark(markEnd) }

// atOptional marks the presence of something that may be left out.
func (p *base) atOptional() {
	kind := p.here()
	if kind == token.Ident && p.factsAt(p.at).startsWithSemicolon && p.kind(p.at-1) == kwJump {
		return
	}
	p.markIf(kind == token.Comma || !endsArgument[kind] && kind != token.Colon, markPresent)
}

// atSemicolon stands in for a semicolon that a macro supplies, or that the end of a macro's text may lack.
func (p *base) atSemicolon() {
	if p.here() != token.Semicolon {
		p.markIf(p.isEndedFromOutside() || p.followsStatementMacro() || p.isUnknownStatementMacro(p.at), token.Semicolon)
	}
}

// isEndedFromOutside reports whether the next semicolon is in a macro, or after the use of the one being read.
func (p *base) isEndedFromOutside() bool {
	return p.lenient && p.here() == token.None || p.here() == token.Ident && p.factsAt(p.at).startsWithSemicolon
}

// followsStatementMacro reports whether the text just read ends in a macro that ends in a semicolon, as in n = NEXT(p).
func (p *base) followsStatementMacro() bool {
	i := p.at - 1
	if i > 0 && p.kind(i) == token.RParen {
		for depth := nesting[token.RParen]; depth < 0 && i > 1; depth += nesting[p.kind(i)] {
			i--
		}
		i--
	}
	return i >= 0 && p.kind(i) == token.Ident && p.factsAt(i).role == statementMacro
}

// isUnknownStatementMacro recognises a macro from a header that was not read, on a line of its own in a block.
func (p *base) isUnknownStatementMacro(i int) bool {
	if p.place != inBlock || p.kind(i) != token.Ident || p.factsAt(i).macro || p.factsAt(i).role != unknownName || !p.shouts(i) {
		return false
	}
	after := p.skipMacro(i)
	return p.lexemes[i].startsLine && (p.lexemes[after].startsLine || p.kind(after) == token.Semicolon)
}

func (p *base) atBraced() {
	p.mark(markPresent)
	p.markIf(p.here() == token.LBrace, markBraced)
}

func (p *base) atElse() { p.markIf(p.here() == kwElse && p.kind(p.at+1) == kwIf, markNested) }

func (p *base) atInit() {
	p.end()
	p.markIf(p.find(p.at, token.Semicolon) >= 0, markInit)
}

func (p *base) atForHeader() {
	p.mark(markInit)
	p.markIf(p.find(p.at, token.Semicolon) < 0, markRange)
}

func (p *base) atCondition() {
	p.mark(markExpression)
	if end, _ := p.skipType(p.at); end > p.at && p.kind(end) == token.Ident {
		p.markIf(p.kind(end+1) == token.Assign || p.kind(end+1) == token.LBrace, markDeclaration)
	}
}

func (p *base) atStatement() {
	i := p.at
	switch kind, next := p.here(), p.kind(i+1); {
	case kind == token.None && p.lenient:
		p.mark(token.Semicolon)
	case startsStatement[kind], kind == token.Semicolon, kind == token.None:
	case kind == token.LBrace:
		p.markIf(p.place == inMacro && p.holdsValues(i), markExpression)
	case kind == kwSpecifier && next == token.String:
		p.mark(markLinkage)
	case kind == kwSpecifier && next == kwNamespace:
		p.mark(markNested)
	case kind == kwSpecifier && next == kwTemplate:
		p.mark(markExtern)
	case kind == token.Ident && next == token.Colon && (p.place != inClass || p.kind(i+2) != token.Number):
		p.mark(markLabel)
	case kind == token.Ident && p.isMacroStatement(i):
		p.mark(markMacro)
	case (kind == kwAttribute || p.isBracketed(i)) && p.isAttributedStatement(i):
		p.mark(markAttributed)
	case p.startsDeclaration(i) || p.place != inBlock && p.startsSpecialFunction(i):
		p.mark(markDeclaration)
	default:
		p.mark(markExpression)
	}
}

// holdsValues tells the braces of an initializer from those of a block.
func (p *base) holdsValues(brace int) bool {
	first := p.kind(brace + 1)
	if first == token.LBrace {
		return p.kind(p.after(brace+1)) == token.Comma || p.kind(p.after(brace+1)) == token.RBrace && p.holdsValues(brace+1)
	}
	return first != token.RBrace && !startsStatement[first] && p.find(brace+1, token.Semicolon) < 0
}

func (p *base) isAttributedStatement(i int) bool {
	next := p.kind(p.skipAttributes(i))
	return startsStatement[next] || next == token.Semicolon || next == token.LBrace
}

var followsSignature = setOf(token.LBrace, token.Colon, token.Assign, token.Arrow, kwSpecifier, kwAttribute, kwThrow, kwTry)

// startsSpecialFunction recognises a function with no return type, such as a constructor.
func (p *base) startsSpecialFunction(i int) bool {
	if i = p.skipAttributes(i); p.kind(i) == token.Tilde || p.kind(i) == kwOperator {
		return p.place == inClass || p.kind(i) == kwOperator
	}
	if !startsName[p.kind(i)] {
		return false
	}
	end, last := p.skipName(i)
	switch next := p.kind(end); {
	case next == token.Scope:
		return true
	case next != token.LParen:
		// Outside functions, two names in a row are a declaration even if the first seems to be a value.
		return p.place != inMacro && (next == token.Ident || pointerOperator[next])
	case p.factsAt(last).takesArgs:
		return false
	case p.kind(p.after(end)) == token.Semicolon:
		return p.place == inClass && p.factsAt(last).role == typeName
	}
	after := p.after(end)
	return followsSignature[p.kind(after)] && p.place != inMacro || p.kind(after) == token.LBrace ||
		p.kind(after) == token.Ident || p.kind(after) == kwType
}

// isMacroStatement reports whether name i is a macro that stands with no semicolon after it.
func (p *base) isMacroStatement(i int) bool {
	facts, after := p.factsAt(i), p.skipMacro(i)
	next, called := p.kind(after), after > i+1
	switch {
	case facts.takesArgs && !called, !facts.macro && (facts.role != unknownName || p.factsAt(after).startsWithSemicolon):
		return false
	case next == token.None:
		return !p.lenient
	case called && p.kind(after-2) == token.Semicolon && p.place == inBlock:
		// Its argument is whole statements, as in IF_DEBUG(log();).
		return next != token.Semicolon
	case next == token.RBrace, next == kwDelete, startsStatement[next] && (next != kwTry || p.place == inBlock) && (next != kwAsm || p.place == inBlock):
		return true
	case facts.role == statementMacro:
		return next != token.Semicolon
	case facts.role == specifierMacro:
		return next != token.Semicolon && !p.startsDeclaration(i) && (p.place == inBlock || !p.startsSpecialFunction(i))
	case next == token.LBrace:
		return facts.role != typeName && (facts.macro || p.place == inBlock && (called || p.shouts(i)))
	case next != token.Ident && !startsSpecifier[next], facts.role == typeName:
		return false
	case !called:
		return p.place == inBlock && p.lexemes[after].startsLine && (facts.macro || p.shouts(i)) && !p.isLoneDeclarator(after)
	case !facts.macro && !p.shouts(i) && p.spelling(i) != "_Pragma":
		return p.place == inMacro && !p.startsDeclaration(i) && next != kwSpecifier || p.place == inBlock && p.lexemes[after].startsLine
	}
	return p.lexemes[after].startsLine || p.spelling(i) == "_Pragma" || !p.startsDeclaration(i) ||
		p.place != inNamespace && next == token.Ident && p.factsAt(after).role == valueName
}

func (p *base) isLoneDeclarator(i int) bool {
	return p.kind(i) == token.Ident && p.factsAt(i).role != valueName && p.kind(i+1) != token.LParen && followsDeclaredName[p.kind(i+1)]
}

// atTemplateHead opens a template's parameter list, if one is next.
func (p *base) atTemplateHead() bool {
	if p.here() != token.Less {
		return false
	}
	if !p.openAngle() {
		panic(mismatch{})
	}
	return true
}

func (p *base) atTemplateParameter() {
	p.mark(markDeclaration)
	if p.here() != kwRecord && p.spelling(p.at) != "typename" {
		return
	}
	i := p.at + 1
	if p.kind(i) == token.Ellipsis {
		i++
	}
	if p.kind(i) == token.Ident {
		i++
	}
	p.markIf(endsArgument[p.kind(i)] || p.kind(i) == token.Assign, markTypeParameter)
}

func (p *base) atMacroArguments() {
	p.markIf(p.skipMacro(p.at-1) > p.at && !p.startsLambdaParameters(p.at), markParameters)
}

// startsLambdaParameters recognises the parenthesis of [] DEVICE (int i) {, where the macro is not in view.
func (p *base) startsLambdaParameters(paren int) bool {
	if paren < 2 || p.kind(paren-2) != token.RBracket || p.factsAt(paren-1).macro {
		return false
	}
	next := p.kind(p.after(paren))
	return next == token.Arrow || next == token.LBrace && p.startsDeclaration(paren+1)
}
