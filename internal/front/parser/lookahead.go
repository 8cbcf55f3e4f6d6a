package parser

import "github.com/kernport/kernport/internal/front/token"

// A kindSet is a set of token kinds.
type kindSet [256]bool

func setOf(kinds ...token.Kind) *kindSet {
	var set kindSet
	for _, kind := range kinds {
		set[kind] = true
	}
	return &set
}

var (
	startsStatement = setOf(kwIf, kwElse, kwSwitch, kwCase, kwDefault, kwWhile, kwDo, kwFor, kwJump, kwTry, kwAsm,
		kwNamespace, kwUsing, kwTemplate)
	startsSpecifier = setOf(kwType, kwSpecifier, kwAttribute, kwRecord, kwEnum)
	startsName      = setOf(token.Ident, token.Scope, kwDecltype)
	pointerOperator = setOf(token.Star, token.Amp, token.AndAnd)
	endsArgument    = setOf(token.Comma, token.RParen, token.RBracket, token.RBrace, angleClose, launchClose,
		token.Semicolon, token.None)
	// followsInstance holds what can come after a<b> but not after a comparison a > b's operator.
	followsInstance = setOf(token.LParen, token.Scope, token.LBrace, token.Comma, token.RParen, token.RBrace,
		token.Semicolon, token.Ellipsis, token.Assign, token.None, launchOpen, angleClose, kwSpecifier)
)

// maxAngleNesting bounds the search for the end of template arguments.
const maxAngleNesting = 64

// angleEnd returns the index of the > that would close the < at i, or notAngle.
func (p *base) angleEnd(i, depth int) int {
	l := &p.lexemes[i]
	if l.match == 0 {
		l.match = notAngle
		if depth < maxAngleNesting {
			l.match = int32(p.findAngleEnd(i+1, depth))
		}
	}
	// A match that was found earlier may lie beyond the macro's argument being read.
	if int(l.match) >= p.limit {
		return notAngle
	}
	return int(l.match)
}

func (p *base) findAngleEnd(i, depth int) int {
	const longest = 2000
	for range longest {
		switch kind := p.kind(i); {
		case kind == token.Greater:
			return i
		case kind == token.Less && (p.kind(i-1) == kwTemplate || p.mayBeTemplate(i-1)):
			if i = p.angleEnd(i, depth+1); i == notAngle {
				return notAngle
			}
			i++
		case kind == token.Semicolon, kind == token.None, kind == launchClose, nesting[kind] < 0:
			return notAngle
		default:
			i = p.after(i)
		}
	}
	return notAngle
}

func (p *base) mayBeTemplate(i int) bool {
	facts := p.factsAt(i)
	return p.kind(i) == token.Ident && !facts.namesScope && (facts.template || facts.role != valueName || p.isSelected(i))
}

// isSelected reports whether name i is looked up in some class or namespace.
func (p *base) isSelected(i int) bool {
	return i > 0 && (p.kind(i-1) == token.Scope || p.kind(i-1) == token.Dot || p.kind(i-1) == token.Arrow)
}

// opensArguments reports whether the < after name i, in an expression, opens template arguments.
func (p *base) opensArguments(i int) bool {
	if p.kind(i+1) != token.Less || p.options.plainC || !p.mayBeTemplate(i) {
		return false
	}
	end := p.angleEnd(i+1, 0)
	if end == notAngle {
		return false
	}
	facts, next := p.factsAt(i), p.kind(end+1)
	if facts.template && next != token.Number && next != token.Ident || p.kind(i+2) == kwType && p.kind(i+3) != token.LParen {
		return true
	}
	for j := i + 2; j < end; j = p.after(j) {
		if kind := p.kind(j); kind == token.AndAnd || kind == token.OrOr || kind == token.Question {
			return false
		}
	}
	if next == token.Greater {
		// a < b >> c is a shift, unless these brackets are inside others.
		return !p.startsOperand(end+2) || p.kind(end+2) == token.LParen && p.startsArgument(i)
	}
	return followsInstance[next] || !p.startsOperand(end+1)
}

// startsArgument reports whether name i could start a template's argument.
func (p *base) startsArgument(i int) bool {
	for i > 1 && p.kind(i-1) == token.Scope {
		i -= 2
	}
	return i > 0 && (p.kind(i-1) == angleOpen || p.kind(i-1) == token.Comma)
}

var operandStarts = setOf(token.Ident, token.Number, token.String, token.Char, token.LParen, token.LBrace, token.Sign,
	token.Step, token.Not, token.Tilde, token.Star, token.Amp, token.Scope, kwSizeof, kwNew, kwType, kwDecltype)

func (p *base) startsOperand(i int) bool { return operandStarts[p.kind(i)] }

// skipName passes over a possibly qualified name, read as a type would be.
// It returns the index after it, and that of its last identifier.
func (p *base) skipName(i int) (end, last int) {
	if p.kind(i) == token.Scope {
		i++
	}
	for last = i; ; i++ {
		if p.kind(i) == kwTemplate {
			i++
		}
		switch p.kind(i) {
		case kwDecltype:
			last, i = i, p.after(i+1)
		case token.Ident:
			last, i = i, i+1
			if p.kind(i) == token.Less && !p.options.plainC && p.mayBeTemplate(last) && p.angleEnd(i, 0) != notAngle {
				i = p.angleEnd(i, 0) + 1
			}
		default:
			return i, last
		}
		if p.kind(i) != token.Scope || p.kind(i+1) != token.Ident && p.kind(i+1) != kwTemplate {
			return i, last
		}
	}
}

// roleOf returns the role of a name whose last identifier is at i.
func (p *base) roleOf(i int) role {
	facts := p.factsAt(i)
	switch {
	case p.kind(i) == kwDecltype:
		return typeName
	case facts.namesScope:
		return valueName
	case !p.isSelected(i) || facts.macro:
		return facts.role
	case facts.everType && facts.role != valueName:
		return typeName
	}
	return unknownName
}

// skipMacro passes over name i, and its arguments unless it is known to take none.
func (p *base) skipMacro(i int) int {
	if facts := p.factsAt(i); p.kind(i+1) == token.LParen && (facts.takesArgs || !facts.macro) {
		return p.after(i + 1)
	}
	return i + 1
}

func (p *base) isBracketed(i int) bool {
	return p.kind(i) == token.LBracket && p.kind(i+1) == token.LBracket && p.lexemes[i].match == p.lexemes[i+1].match+1
}

// skipAttributes passes over attributes, and macros known to stand for specifiers.
func (p *base) skipAttributes(i int) int {
	for {
		switch kind := p.kind(i); {
		case kind == kwAttribute:
			i = p.after(i + 1)
		case kind == token.Ident && p.factsAt(i).role == specifierMacro:
			i = p.skipMacro(i)
		case p.isBracketed(i):
			i = p.after(i)
		default:
			return i
		}
	}
}

func (p *base) skipPointers(i int) int {
	for {
		if i = p.skipAttributes(i); !pointerOperator[p.kind(i)] && p.kind(i) != kwSpecifier {
			return i
		}
		i++
	}
}

// skipClass passes over the Class:: of a pointer to member.
func (p *base) skipClass(i int) int {
	if p.kind(i) == token.Ident {
		if end, _ := p.skipName(i); p.kind(end) == token.Scope && p.kind(end+1) == token.Star {
			return end + 1
		}
	}
	return i
}

// isPointerGroup reports whether the parenthesis at i is that of (*p), (&a) or (Class::*m).
func (p *base) isPointerGroup(i int) bool {
	if p.kind(i) != token.LParen {
		return false
	}
	j := p.skipAttributes(i + 1)
	for p.kind(j) == kwSpecifier {
		j++
	}
	if p.kind(j) == token.Ident {
		if j, _ = p.skipName(j); p.kind(j) == token.Scope {
			j++
		} else if !p.shouts(i+1) || p.kind(p.after(i)) != token.LParen || p.kind(j+2) != token.RParen {
			return false
		}
	}
	return pointerOperator[p.kind(j)]
}

// skipType passes over what could be a type with no name declared. It returns i if
// there is none. The type is certain unless it could be an expression too.
func (p *base) skipType(start int) (end int, certain bool) {
	i, typed := start, false
specifiers:
	for {
		switch i = p.skipAttributes(i); {
		case p.kind(i) == kwRecord && p.kind(i+1) == token.LBrace:
			i, certain, typed = p.after(i+1), true, true
		case p.kind(i) == kwSpecifier, p.kind(i) == kwRecord, p.kind(i) == kwEnum:
			i, certain = i+1, true
		case p.kind(i) == kwType:
			i, certain, typed = i+1, true, true
		case startsName[p.kind(i)] && !typed:
			next, last := p.skipName(i)
			r := p.roleOf(last)
			if !certain && (r == valueName || r == statementMacro) {
				return start, false
			}
			if facts := p.factsAt(last); facts.takesArgs && r == typeName {
				next = p.skipMacro(last)
			}
			i, certain, typed = next, certain || r == typeName, r == typeName || !p.shouts(last) || !p.continuesType(next)
		default:
			break specifiers
		}
	}
	if !typed && !certain {
		return start, false
	}
	if next := p.skipPointers(p.skipClass(i)); next > i {
		i, certain = next, true
	}
	if p.isPointerGroup(i) && p.skipPointers(p.skipClass(i+1)) == p.after(i)-1 {
		if i, certain = p.after(i), true; p.kind(i) == token.LParen {
			i = p.skipPointers(p.after(i))
		}
	}
	for p.kind(i) == token.LBracket && (certain || p.kind(i+1) == token.RBracket) {
		i, certain = p.after(i), true
	}
	return i, certain
}

// continuesType reports whether name i is more likely a type after a macro than a declared name.
func (p *base) continuesType(i int) bool {
	next := p.kind(i + 1)
	return p.kind(i) == token.Ident &&
		(p.roleOf(i) == typeName || next == token.Ident || next == token.Scope || next == token.Less || pointerOperator[next])
}

// startsDeclaration reports whether a block's statement at i declares something.
func (p *base) startsDeclaration(i int) bool {
	i = p.skipAttributes(i)
	if p.kind(i) == kwType && p.kind(i+1) == token.LParen {
		return p.isDeclaratorGroup(i+1, true)
	}
	if !startsName[p.kind(i)] {
		return startsSpecifier[p.kind(i)] && !p.startsTemporary(i)
	}
	end, last := p.skipName(i)
	r := p.roleOf(last)
	if r == valueName {
		return false
	}
	switch next := p.kind(end); {
	case next == token.Ident && p.factsAt(last).qualifies && !p.factsAt(end).qualifies:
		return p.startsDeclaration(end)
	case next == token.Ident, startsSpecifier[next], next == kwOperator:
		return !p.factsAt(end).startsWithSemicolon
	case next == token.Scope:
		return p.kind(end+1) == token.Star
	case next == token.LParen:
		if p.factsAt(last).takesArgs || r == unknownName && p.shouts(last) && p.kind(p.after(end)) == token.Ident {
			return p.startsDeclarators(p.after(end)) || startsSpecifier[p.kind(p.after(end))]
		}
		return p.isDeclaratorGroup(end, r == typeName)
	case pointerOperator[next]:
		return r == typeName || p.startsDeclarators(end) && (next == token.Star || p.kind(end+2) != token.Semicolon)
	}
	return false
}

// startsTemporary tells typename T::Ref(p).put(1) and int{n} from declarations.
func (p *base) startsTemporary(i int) bool {
	if p.kind(i) != kwSpecifier || p.spelling(i) != "typename" {
		return p.kind(i) == kwType && p.kind(i+1) == token.LBrace
	}
	end, _ := p.skipName(i + 1)
	if p.kind(end) != token.LParen || p.place < inBlock {
		return p.kind(end) == token.LBrace
	}
	return !p.isDeclaratorGroup(end, true) && (!p.isParenthesizedName(end) || p.kind(end+3) != token.Semicolon)
}

var followsDeclaredName = setOf(token.Assign, token.Semicolon, token.Comma, token.LBracket, token.LBrace, token.LParen,
	token.Colon, kwAttribute, token.None)

func (p *base) startsDeclarators(i int) bool {
	if i = p.skipPointers(i); p.kind(i) == token.Ident && p.kind(i+1) == token.Ident {
		i++
	}
	return p.kind(i) == token.Ident && followsDeclaredName[p.kind(i+1)] || p.isDeclaratorGroup(i, false)
}

// isDeclaratorGroup tells T (*p)[3] and T (x); from calls.
func (p *base) isDeclaratorGroup(i int, afterType bool) bool {
	next := p.kind(p.after(i))
	if !p.isPointerGroup(i) {
		return afterType && p.kind(i+1) == token.Ident && p.kind(i+2) == token.RParen && next == token.Assign
	}
	name := p.skipPointers(i + 1)
	if afterType {
		return next == token.LBracket || next == token.LParen || next == token.Assign
	}
	return p.kind(name) == token.Ident && p.factsAt(name).role != valueName && p.kind(name+1) == token.RParen &&
		(next == token.LBracket || next == token.LParen)
}

// find returns the index of the first lexeme of a kind from i to the end of its brackets, or -1.
func (p *base) find(i int, kind token.Kind) int {
	for k := p.kind(i); k != token.None && nesting[k] >= 0; k = p.kind(i) {
		if k == kind {
			return i
		}
		i = p.after(i)
	}
	return -1
}
