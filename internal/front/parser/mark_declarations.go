package parser

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// A naming says whether a declarator has a name, and which steps it may have.
type naming uint8

const (
	named naming = iota
	optional
	typeParameter
	abstract
	allocated  // after new: no parentheses
	conversion // after operator: only pointers
	functional // before the ( or { of a cast: specifiers alone
)

func (p *base) atDeclarators() {
	p.markIf(p.here() != token.Semicolon && p.here() != token.None, markDeclarators)
	p.markIf(p.isEndedFromOutside(), token.Semicolon)
}

// atSpecifier decides whether a name is one more specifier, or belongs to the declarator.
func (p *base) atSpecifier(mode naming, typed bool) {
	i := p.at
	switch kind := p.here(); {
	case kind == token.LBracket:
		p.markIf(p.isBracketed(i), markBracketed)
	case kind == token.Ident && p.isMacroSpecifier(i, mode, typed):
		p.mark(markMacro)
	case kind == token.Ident && mode == abstract && isAccess.Get(p.spelling(i)) && !p.options.plainC:
		p.lexemes[i].kind = kwSpecifier
	case startsName[kind] && !typed:
		p.markIf(mode != named || p.isTypeBeforeDeclarator(i), markType)
	}
}

var isAccess = wordSet("public protected private")

func (p *base) isTypeBeforeDeclarator(i int) bool {
	end, last := p.skipName(i)
	switch p.kind(end) {
	case token.Scope:
		return false
	case token.LParen:
		return p.isPointerGroup(end) || p.kind(last) == kwDecltype ||
			p.place == inBlock || p.kind(p.after(end)) == token.LParen
	case token.Assign, token.Comma, token.LBracket:
		return p.isBracketed(end)
	}
	return true
}

func (p *base) isMacroSpecifier(i int, mode naming, typed bool) bool {
	facts := p.factsAt(i)
	if facts.role == specifierMacro {
		return !facts.takesArgs || p.kind(i+1) == token.LParen
	}
	after := i + 1
	if facts.startsWithSemicolon || p.factsAt(after).startsWithSemicolon {
		return false
	}
	if p.kind(after) == token.LParen {
		if !facts.takesArgs && (facts.role != unknownName || !p.shouts(i)) {
			return false
		}
		after = p.after(after)
		if mode != named && !typed {
			return !p.isPointerGroup(i+1) && mode < allocated
		}
		next := p.kind(after)
		return next == kwType || next == kwRecord || pointerOperator[next] && !typed ||
			(next == token.Ident || next == kwSpecifier && !typed) && p.declaresNameAt(after)
	}
	if p.kind(after) == kwType || p.kind(after) == kwRecord {
		return facts.role != typeName || typed
	}
	if mode >= abstract && (typed || p.kind(after) != token.Ident) {
		return false
	}
	if !typed {
		// The first of three names, as in EXPORT Result run().
		if p.kind(after) == kwSpecifier {
			after = p.skipPointers(after)
		}
		return facts.role != typeName && (facts.macro || p.shouts(i)) && startsName[p.kind(after)] &&
			(mode >= abstract && p.skipClass(after) == after || p.isTypeBeforeName(after))
	}
	after = p.skipAttributes(after)
	return pointerOperator[p.kind(after)] || p.kind(after) == kwSpecifier || p.kind(after) == kwOperator ||
		p.kind(after) == token.Ident && (facts.macro || p.shouts(i) || !p.shouts(after))
}

// declaresNameAt tells the rest of a declaration from what may follow a parameter list.
func (p *base) declaresNameAt(i int) bool {
	i = p.skipPointers(i)
	return p.kind(i) == kwType || p.kind(i) == token.Ident && !isSignatureWord.Get(p.spelling(i))
}

func (p *base) isTypeBeforeName(i int) bool {
	end, _ := p.skipName(i)
	end = p.skipPointers(end)
	return p.kind(end) == token.Ident || p.kind(end) == kwOperator
}

// A qualifierPlace says which words and attributes may come next.
type qualifierPlace uint8

const (
	onlyAttributes qualifierPlace = iota
	beforeTag
	afterName
	afterPointer
	inArray
	afterSignature
	afterCaptures
)

var isSignatureWord = wordSet("override final noexcept")

var endsDeclarator = setOf(token.Semicolon, token.Comma, token.Assign, token.LBrace, token.RParen, token.Colon, token.None)

func (p *base) atQualifier(where qualifierPlace) {
	i := p.at
	switch kind := p.here(); {
	case kind == kwAttribute, p.isBracketed(i), kind == kwAsm && (where == afterName || where == afterSignature):
		p.mark(markNested)
	case kind == kwSpecifier:
		p.markIf(where >= afterPointer && (where != afterSignature || !p.startsOldParameter(i)), markName)
	case kind == token.Amp || kind == token.AndAnd:
		p.markIf(where == afterSignature, markName)
	case kind == kwThrow:
		p.markIf(where == afterSignature, markNested)
	case kind != token.Ident || where == inArray:
	case where >= afterSignature && isSignatureWord.Get(p.spelling(i)):
		p.mark(markName)
		p.markIf(p.kind(i+1) == token.LParen, markNested)
	default:
		p.markIf(p.isMacroQualifier(i, where), markNested)
	}
}

func (p *base) isMacroQualifier(i int, where qualifierPlace) bool {
	facts := p.factsAt(i)
	if facts.role == specifierMacro {
		return !facts.takesArgs || p.kind(i+1) == token.LParen
	}
	if facts.startsWithSemicolon || p.factsAt(i+1).startsWithSemicolon && !facts.macro {
		return false
	}
	next := p.kind(p.skipMacro(i))
	switch where {
	case beforeTag:
		after := p.kind(p.skipMacro(i) + 1)
		return next == token.Ident && (after == token.LBrace || after == token.Colon) && p.spelling(p.skipMacro(i)) != "final" &&
			facts.role != typeName || next == token.LBrace && p.kind(i+1) == token.LParen
	case afterPointer:
		return p.kind(i+1) == token.Ident && !p.shouts(i+1) && p.factsAt(i+1).role != specifierMacro ||
			p.kind(i+1) == token.Ident && p.shouts(i) || (pointerOperator[p.kind(i+1)] || p.kind(i+1) == kwSpecifier) && p.shouts(i)
	case afterName, afterSignature:
		return (facts.macro || p.shouts(i) || strings.HasPrefix(p.spelling(i), "_") || isSignatureWord.Get(p.spelling(i))) &&
			(endsDeclarator[next] || next == token.Ident && p.shouts(p.skipMacro(i)))
	case afterCaptures:
		return true
	}
	return false
}

func (p *base) startsOldParameter(i int) bool {
	return p.kind(i+1) == kwType || p.kind(i+1) == kwRecord
}

// atAttribute picks the form of the attribute that is next.
func (p *base) atAttribute() {
	i := p.at
	switch l := &p.lexemes[i]; {
	case l.marker != token.None:
	case l.kind == token.LBracket:
		p.mark(markBracketed)
	case l.kind == token.Ident && p.spelling(i) != "noexcept":
		p.mark(markMacro)
	case l.kind == kwAttribute && p.kind(i+2) == token.LParen && isGNUAttribute.Get(p.spelling(i)):
		p.mark(markGroup)
	default:
		l.kind = kwAttribute
	}
}

var isGNUAttribute = wordSet("__attribute__ __attribute")

func (p *base) atClassBody() {
	i := p.at
	if p.spelling(i) == "final" {
		i++
	}
	p.markIf(p.kind(i) == token.LBrace || p.kind(i) == token.Colon && p.kind(i+1) != token.Number, markBody)
}

func (p *base) atEnumBase() {
	p.markIf(p.here() == token.Colon && p.kind(p.at+1) != token.Number, markType)
}

func (p *base) atTrailingComma() {
	p.markIf(p.here() == token.Comma && p.kind(p.at+1) == token.RBrace, markTrailing)
}

func (p *base) atDeclarator(mode naming) {
	i := p.at
	switch kind := p.here(); {
	case mode == functional:
	case pointerOperator[kind]:
		p.mark(markPointer)
	case kind == token.Ellipsis:
		p.lexemes[i].kind = expansion
	case mode >= allocated:
	case kind == token.LParen:
		p.markIf(mode == named || p.isPointerGroup(i) || mode == optional && p.isParenthesizedName(i), markGroup)
	case kind == token.LBracket:
		p.markIf(mode == named || mode == optional && p.kind(p.after(i)) == token.Colon, markBinding)
	case kind == token.Tilde || kind == kwOperator:
		p.mark(markName)
	case startsName[kind]:
		if end, _ := p.skipName(i); p.kind(end) == token.Scope && p.kind(end+1) == token.Star {
			p.mark(markMemberPointer)
		} else if mode != abstract {
			p.mark(markName)
			p.markIf(p.isMacroName(i), markMacro)
		}
	}
}

func (p *base) isParenthesizedName(i int) bool {
	return p.kind(i+1) == token.Ident && p.kind(i+2) == token.RParen && p.factsAt(i+1).role != typeName
}

// isMacroName recognises a macro that builds the declared name, as in void NAME(run)(int n).
func (p *base) isMacroName(i int) bool {
	if p.kind(i+1) != token.LParen {
		return false
	}
	next := p.kind(p.after(i + 1))
	return next == token.LParen && (p.factsAt(i).takesArgs || p.shouts(i)) ||
		p.factsAt(i).takesArgs && (next == token.Assign || !followsSignature[next]) && p.kind(i+2) != token.RParen && !p.startsParameters(i+1)
}

func (p *base) atSuffix(mode naming, d *ast.Declarator) {
	switch p.here() {
	case token.LBracket:
		p.markIf(mode < conversion && !p.isBracketed(p.at), markArray)
	case token.LParen:
		p.markIf(mode < allocated && (mode != named || p.isSignature(d)), markParameters)
	}
}

// isSignature tells the parentheses of T f(U) from those of T x(y).
func (p *base) isSignature(d *ast.Declarator) bool {
	i := p.at
	if _, simple := d.Name.(*ast.Ident); len(d.Derived) > 0 || p.place == inClass || p.kind(i+1) == token.RParen {
		return true
	} else if next := p.kind(p.after(i)); next != token.Semicolon && next != token.Comma && next != token.None {
		return true
	} else if p.startsParameters(i) {
		return true
	} else if p.place == inBlock && simple {
		return false
	}
	end, _ := p.skipType(i + 1)
	return end > i+1 && (p.kind(end) == token.Comma || p.kind(end) == token.RParen) && !p.shouts(i+1)
}

// startsParameters reports whether the list that opens at i can only be of parameters.
func (p *base) startsParameters(i int) bool {
	end, certain := p.skipType(i + 1)
	if end == i+1 {
		return p.kind(end) == token.Ellipsis
	}
	switch p.kind(end) {
	case token.Ident:
		_, last := p.skipName(i + 1)
		isProduct := pointerOperator[p.kind(end-1)] && p.kind(i+1) == token.Ident && p.roleOf(last) != typeName
		return !isProduct || p.place != inBlock && p.factsAt(end).role != valueName
	case token.Comma, token.RParen, token.Assign, token.Ellipsis:
		return certain
	}
	return p.isPointerGroup(end) && p.kind(p.after(end)) != token.RParen && p.kind(p.after(end)) != token.Comma
}

func (p *base) atParameter() { p.markIf(p.here() != token.RParen, markDeclaration) }

func (p *base) atDeclaratorAttributes(mode naming) {
	if mode <= optional || mode == abstract && isSignatureWord.Get(p.spelling(p.at)) {
		p.atQualifier(afterName)
		p.markIf(p.lexemes[p.at].marker != token.None, markAttributed)
	}
}

func (p *base) atWidth(mode naming) { p.markIf(mode == named && p.here() == token.Colon, markWidth) }

func (p *base) valueContext(mode naming) argumentContext {
	if mode == typeParameter {
		return ofTypeParameter
	}
	return ofList
}

func (p *base) atFunctionBody(d *ast.Declarator) {
	p.mark(markPresent)
	switch kind := p.here(); {
	case d.Signature() == nil:
		_, byMacro := d.Name.(*ast.Call)
		p.markIf(byMacro && kind == token.LBrace, markBody)
	case kind == token.LBrace, kind == token.Colon, kind == kwTry:
		p.mark(markBody)
	case p.place == inNamespace && (kind == token.Ident || startsSpecifier[kind]) && hasBareParameters(d.Signature()):
		p.mark(markBody)
	}
}

// hasBareParameters recognises the f(a, b) of a K&R definition.
func hasBareParameters(signature *ast.Signature) bool {
	for _, param := range signature.Params {
		if len(param.Specs) != 1 || param.Declarator.Name != nil {
			return false
		}
		if _, bare := param.Specs[0].(*ast.TypeName); !bare {
			return false
		}
	}
	return len(signature.Params) > 0
}

func (p *base) atOldParameter() {
	p.markIf(p.here() == token.Ident || startsSpecifier[p.here()], markDeclaration)
}
