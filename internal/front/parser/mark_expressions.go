package parser

import (
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// fuse joins n lexemes into one of the given kind.
func (p *base) fuse(n int, kind token.Kind) {
	start := p.position()
	p.at += n - 1
	l := &p.lexemes[p.at]
	l.Start, l.kind, l.word, l.match = start, kind, 0, 0
}

// atOperand marks how an operand starts. A parenthesis after sizeof is never a cast.
func (p *base) atOperand(mayCast bool) {
	i := p.at
	switch kind, next := p.here(), p.kind(i+1); kind {
	case token.Ident:
		p.markIf(next == token.Scope || p.opensArguments(i), markName)
		// Only a type has room for a macro before its name.
		p.markIf(next == token.Ident && p.factsAt(i).qualifies, markType)
	case token.LParen:
		p.markIf(mayCast && p.isCast(i), markCast)
	case token.LBracket:
		p.mark(markLambda)
	case token.Scope:
		if next == kwNew || next == kwDelete {
			p.fuse(2, next)
			p.atOperand(mayCast)
			return
		}
		p.mark(markName)
	case kwDecltype, kwOperator:
		p.mark(markName)
	case kwType, kwSpecifier, kwRecord:
		p.markIf(kind != kwType || next == kwType, markType)
	case kwSizeof:
		if next == token.Ellipsis {
			p.fuse(2, kind)
		}
	case kwDelete, kwDefault, kwThrow:
		if endsArgument[next] {
			p.lexemes[i].kind = token.Ident
		} else if kind == kwDelete && next == token.LBracket && p.kind(i+2) == token.RBracket {
			p.fuse(3, kind)
		}
	}
}

func (p *base) isCast(paren int) bool {
	end, certain := p.skipType(paren + 1)
	if end == paren+1 || end != int(p.lexemes[paren].match) || !p.startsOperand(end+1) {
		return false
	}
	switch p.kind(end + 1) {
	case token.Sign, token.Star, token.Amp:
		return certain || end == paren+2 && p.roleOf(paren+1) == unknownName && p.isUsedAsType(paren+1)
	case token.LParen:
		return p.kind(end+2) != token.RParen
	case token.Step:
		return certain || p.kind(end+2) == token.Ident
	}
	return true
}

func (p *base) atPostfix(x ast.Expr) {
	i := p.at
	switch p.here() {
	case token.Ellipsis:
		if endsArgument[p.kind(i+1)] {
			p.lexemes[i].kind = expansion
		}
	case token.Greater:
		if next := p.kind(i + 1); (next == token.Greater || next == token.GreaterEqual) && p.lexemes[i].End == p.lexemes[i+1].Start {
			p.fuse(2, token.Operator)
		}
	case token.LBrace:
		p.markIf(namesType(x), markBraced)
	case token.String:
		p.mark(markAdjacent)
	case token.Ident:
		facts := p.factsAt(i)
		p.markIf(p.kind(i-1) == token.String || facts.macro && facts.role != statementMacro && !p.lexemes[i].startsLine, markAdjacent)
	}
}

func namesType(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Ident, *ast.Qualified, *ast.Instance, *ast.Type:
		return true
	case *ast.Call:
		id, ok := x.Fun.(*ast.Ident)
		return ok && id.Name == "decltype"
	}
	return false
}

func (p *base) atMemberName() {
	i := p.at
	p.markIf(p.here() != token.Ident || p.kind(i+1) == token.Scope || p.kind(i-1) == kwTemplate || p.opensArguments(i), markName)
}

func (p *base) atNested() {
	if p.here() == token.Scope && p.kind(p.at+1) != token.Star {
		p.mark(markNested)
	}
}

// atNamePart joins the tokens of a destructor's or an operator's name.
func (p *base) atNamePart() {
	i := p.at
	switch kind, next := p.here(), p.kind(i+1); {
	case kind == token.Tilde && next == token.Ident:
		p.fuse(2, token.Ident)
	case kind != kwOperator || startsName[next] || startsSpecifier[next] || next == token.None:
	case next == kwNew || next == kwDelete:
		if p.kind(i+2) == token.LBracket {
			p.fuse(4, token.Ident)
		} else {
			p.fuse(2, token.Ident)
		}
	case next == token.LParen && p.kind(i+2) == token.RParen, next == token.LBracket && p.kind(i+2) == token.RBracket,
		next == token.String && p.kind(i+2) == token.Ident,
		next == token.Greater && (p.kind(i+2) == token.Greater || p.kind(i+2) == token.GreaterEqual):
		p.fuse(3, token.Ident)
	case nesting[next] == 0:
		p.fuse(2, token.Ident)
	}
	if p.at > i && p.options.InnerQualifiers {
		p.passInnerQualifiers()
	}
}

// passInnerQualifiers moves the operator's name that is next past the qualifiers before its parameters.
func (p *base) passInnerQualifiers() {
	var specs []ast.Spec
	i := p.at + 1
	for ; p.kind(i) == kwSpecifier || p.kind(i) == token.Ident && p.shouts(i) || p.kind(i) == token.Ident && p.factsAt(i).role == specifierMacro; i++ {
		word, span := p.spelling(i), p.lexemes[i].Span
		spec := p.meaning(word, span, word)
		if spec == nil {
			spec = &ast.MacroSpec{Span: span, X: &ast.Ident{Span: span, Name: word}}
		}
		specs = append(specs, spec)
	}
	if specs == nil || p.kind(i) != token.LParen {
		return
	}
	if p.innerQualifiers == nil {
		p.innerQualifiers = map[ast.Pos][]ast.Spec{}
	}
	p.innerQualifiers[p.lexemes[p.at].End] = specs
	p.lexemes[i-1], p.at = p.lexemes[p.at], i-1
}

func (p *base) atAngle(inType bool) {
	if p.here() == token.Less && !p.options.plainC && (inType || p.opensArguments(p.at-1)) {
		p.openAngle()
	}
}

func (p *base) openAngle() bool {
	end := p.angleEnd(p.at, 0)
	if end != notAngle {
		p.lexemes[p.at].kind, p.lexemes[end].kind = angleOpen, angleClose
	}
	return end != notAngle
}

func (p *base) atParenthesized() {
	end, certain := p.skipType(p.at)
	switch {
	case certain && p.kind(end) == token.RParen:
		p.mark(markType)
	case p.here() == token.LBrace && !p.holdsValues(p.at):
		p.mark(markStatements)
	default:
		p.mark(markExpression)
	}
}

func (p *base) atPlacement() {
	if p.here() == token.LParen {
		next := p.kind(p.after(p.at))
		p.markIf(startsName[next] || startsSpecifier[next], markInit)
	} else {
		p.atNewType()
	}
}

func (p *base) atNewType() { p.mark(markType) }

// An argumentContext says what a list's items may be, beside expressions.
type argumentContext uint8

const (
	ofList argumentContext = iota
	ofCall
	ofTemplate
	ofTypeParameter
	ofCapture
	ofAttribute
	ofMacro
)

// callContext is for the parenthesis just read.
func (p *base) callContext(callee ast.Expr) argumentContext {
	if _, simple := callee.(*ast.Ident); simple && (p.factsAt(p.at-2).macro || p.shouts(p.at-2)) {
		return ofMacro
	}
	return ofCall
}

// attributeContext lets keywords be plain words in __declspec(__device__).
func (p *base) attributeContext(name antlr.Token) argumentContext {
	if p.text(name) == "__declspec" {
		return ofAttribute
	}
	return ofCall
}

func (p *base) atArgument(context argumentContext) {
	i, kind := p.at, p.here()
	p.mark(markExpression)
	switch {
	case kind == token.Number && context != ofMacro:
	case context == ofTypeParameter:
		p.mark(markType)
	case context == ofList:
		p.markIf(kind == token.Dot || kind == token.LBracket && p.isDesignator(i), markDesignator)
	case context == ofCapture:
		if endsArgument[p.kind(i+1)] {
			p.lexemes[i].kind = token.Ident
		}
	case context == ofAttribute:
		if p.lexemes[i].word != 0 {
			p.lexemes[i].kind = token.Ident
		}
	case p.isTypeArgument(context):
		p.mark(markType)
	case context == ofMacro:
		p.mark(p.macroArgument())
	}
}

func (p *base) isDesignator(bracket int) bool {
	next := p.kind(p.after(bracket))
	return next == token.Assign || next == token.Dot || next == token.LBracket
}

func (p *base) isTypeArgument(context argumentContext) bool {
	end, certain := p.skipType(p.at)
	if end == p.at || !certain {
		return false
	}
	if context == ofTemplate && p.kind(end) == token.LParen && (p.kind(end+1) == token.RParen || p.startsParameters(end)) {
		end = p.after(end)
	}
	if p.kind(end) == token.Ellipsis {
		end++
	}
	return endsArgument[p.kind(end)] && p.kind(end) != token.Semicolon
}

var endsOperand = setOf(token.Ident, token.Number, token.String, token.Char, token.RParen, token.RBracket, token.RBrace,
	token.Step, token.Greater, token.Ellipsis, launchClose)

// macroArgument tells code, an expression and loose tokens apart.
func (p *base) macroArgument() token.Kind {
	i, first := p.at, p.here()
	end := p.argumentEnd(i)
	for j := i; j < end; j = p.after(j) {
		if p.kind(j) == token.Semicolon {
			return markStatements
		}
	}
	switch {
	case end == i, p.isFunctionType(i, end):
		return markRaw
	case startsStatement[first] && end > i+1, first == kwJump, first == token.LBrace && !p.holdsValues(i):
		return markStatements
	case first == token.LBracket && p.after(i) < end, first == kwDelete, first == kwThrow:
		return markExpression
	case end > i+1 && p.startsDeclaration(i) && (!pointerOperator[p.kind(i+1)] || p.factsAt(i).role == typeName):
		return markStatements
	case !operandStarts[first] && first != kwSpecifier, !endsOperand[p.kind(end-1)], first == token.Step && end == i+1:
		return markRaw
	}
	return markExpression
}

// isFunctionType recognises void(stream_t s) and (stream_t s) as a macro's argument.
func (p *base) isFunctionType(i, end int) bool {
	if p.kind(end-1) != token.RParen {
		return false
	}
	if i, _ = p.skipType(i); p.kind(i) != token.LParen || p.after(i) != end {
		return false
	}
	name, certain := p.skipType(i + 1)
	return certain && p.kind(name) == token.Ident && endsArgument[p.kind(name+1)] && p.factsAt(name).role != valueName &&
		(!pointerOperator[p.kind(name-1)] || p.kind(i+1) != token.Ident || p.roleOf(i+1) == typeName)
}

// joined spells a fused lexeme without the white space in it.
func joined(text string) string {
	words := strings.Fields(text)
	if len(words) > 1 && words[0] == "operator" && (strings.HasPrefix(words[1], "new") || strings.HasPrefix(words[1], "delete")) {
		words[0] += " "
	}
	return strings.Join(words, "")
}
