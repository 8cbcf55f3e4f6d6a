package parser

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sieve"
	"github.com/kernport/kernport/internal/front/token"
)

// A role is what a name is known to be at the parser's position.
type role uint8

const (
	unknownName role = iota
	valueName
	typeName
	// A specifierMacro stands for specifiers or attributes, or for nothing.
	specifierMacro
	// A statementMacro stands for a whole statement, or for the head of one.
	statementMacro
)

type wordFacts struct {
	role role
	// template and everType outlive scopes, for names after :: and . whose scope is not known.
	template, everType bool
	macro, takesArgs   bool
	// startsWithSemicolon is set for a macro that ends the statement before it.
	startsWithSemicolon bool
	// qualifies is set for a macro that ends in ::.
	qualifies bool
	// namesScope is set for a memory scope, which is a value however it is qualified.
	namesScope bool
	scope      ast.Scope
}

type binding struct {
	word   token.Word
	hidden role
}

// names is what the parser needs to know to tell (T)*p from (x)*p, and g(a<b, c>d) from f<b, c>(d).
type names struct {
	keywords []token.Kind
	facts    []wordFacts
	bindings []binding
	// usedAsType is by word, and nil until a cast is in doubt.
	usedAsType []bool
	// declaresTemplate is set from a template's head to the name that it declares.
	declaresTemplate bool
}

var (
	libraryTypes = wordSet("uchar ushort uint ulong half __half __half2 half2 dim3 FILE string __nv_bfloat16 " +
		"cuComplex cuFloatComplex cuDoubleComplex")
	libraryTemplates = wordSet("static_cast dynamic_cast const_cast reinterpret_cast vector numeric_limits " +
		"unique_ptr shared_ptr make_unique make_shared duration_cast is_same enable_if enable_if_t conditional " +
		"conditional_t is_same_v integral_constant tiled_partition thread_block_tile")
)

func wordSet(words string) *sieve.Map[bool] {
	set := new(sieve.Map[bool])
	for word := range strings.FieldsSeq(words) {
		set.Set(word, true)
	}
	return set
}

func (p *base) learnWords() {
	table := language{p.options.Dialect, !p.options.plainC}.keywords()
	p.keywords, p.facts = make([]token.Kind, len(p.file.Words)), make([]wordFacts, len(p.file.Words))
	for word, text := range p.file.Words[1:] {
		kind := table.Get(text)
		if text == sizedInteger && !p.declaresSizedInteger(token.Word(word+1)) {
			kind = kwType
		}
		if kind == token.None {
			kind, p.facts[word+1] = token.Ident, p.factsOf(text, table, 0)
			p.facts[word+1].scope, p.facts[word+1].namesScope = p.scopeOf(text)
		}
		p.keywords[word+1] = kind
	}
}

// sizedInteger is a keyword of Microsoft's, which programs for other compilers may declare.
const sizedInteger = "__int64"

func (p *base) declaresSizedInteger(word token.Word) bool {
	if facts := p.factsOf(sizedInteger, language{p.options.Dialect, !p.options.plainC}.keywords(), 0); facts.macro || facts.everType {
		return true
	}
	for i, t := range p.file.Tokens {
		if next := p.file.At(i + 1).Kind; t.Word == word && (next == token.Semicolon || next == token.Assign) {
			return true
		}
	}
	return false
}

func (p *base) factsOf(name string, keywords *keywordTable, depth int) wordFacts {
	const maxAliases = 4
	if defs := p.options.Macros.Lookup(name); defs != nil && depth < maxAliases {
		facts := wordFacts{macro: true, takesArgs: defs[0].Function, role: specifierMacro}
		// An empty definition says least, so any other decides.
		if i := slices.IndexFunc(defs, func(d *macro.Definition) bool { return len(d.Body) > 0 }); i >= 0 {
			facts.role = p.macroRole(defs[i], keywords, depth)
			facts.qualifies = !facts.takesArgs && defs[i].Body[len(defs[i].Body)-1].Kind == token.Scope
		}
		if slices.ContainsFunc(defs, p.startsWithSemicolon) {
			facts.role, facts.startsWithSemicolon = statementMacro, true
		}
		return facts
	}
	var facts wordFacts
	var isValue bool
	if p.options.Included != nil {
		facts.everType, facts.template, isValue = p.options.Included(name)
	}
	_, isVector := dialect.VectorType(name, p.options.Dialect)
	facts.template = facts.template || libraryTemplates.Get(name)
	switch {
	case isValue && !facts.everType:
		facts.role = valueName
	case facts.everType || isVector || libraryTypes.Get(name) || strings.HasSuffix(name, "_t"):
		facts.role, facts.everType = typeName, true
	}
	return facts
}

func (p *base) macroRole(def *macro.Definition, keywords *keywordTable, depth int) role {
	const longestSpecifiers = 64
	if p.endsStatement(def) {
		return statementMacro
	}
	found, nested := specifierMacro, int32(0)
	for i, t := range def.Body[:min(len(def.Body), longestSpecifiers)] {
		text := def.File.Spelling(t)
		kind, part := keywords.Get(text), unknownName
		switch nested += nesting[t.Kind]; {
		case i == 0 && (t.Kind == token.LBrace || t.Kind == token.RBrace || startsStatement[kind]):
			return statementMacro
		case i > 0 && (nested > 0 || nesting[t.Kind] < 0) && found == specifierMacro,
			kind == kwSpecifier, kind == kwAttribute, t.Kind == token.LBracket && i == 0,
			t.Kind == token.String && i > 0, text == "_Pragma", text == "noexcept", text == "override":
			continue
		case kind == kwType, t.Kind == token.Star && found == typeName:
			part = typeName
		case t.Kind == token.Ident && kind == token.None && def.Param(t) < 0 && text != def.Name && i < 4:
			part = p.factsOf(text, keywords, depth+1).role
		case t.Kind == token.Number && i == 0:
			return valueName
		}
		if part == statementMacro && i == 0 {
			return part
		}
		if part != typeName && part != specifierMacro {
			return unknownName
		}
		found = min(found, part)
	}
	return found
}

// startsWithSemicolon reports whether a body starts with a semicolon, or with a macro that does.
func (p *base) startsWithSemicolon(def *macro.Definition) bool {
	for range maxChain {
		if len(def.Body) == 0 || def.Body[0].Kind != token.Ident {
			return len(def.Body) > 0 && def.Body[0].Kind == token.Semicolon
		}
		defs := p.options.Macros.Lookup(def.File.Spelling(def.Body[0]))
		if defs == nil {
			break
		}
		def = defs[0]
	}
	return false
}

// maxChain bounds how many macros are followed to find what a body starts or ends with.
const maxChain = 8

// endsStatement reports whether a body ends in a semicolon or an open block, or in a macro that does.
func (p *base) endsStatement(def *macro.Definition) bool {
	for range maxChain {
		last := len(def.Body) - 1
		if last < 0 {
			break
		}
		if kind := def.Body[last].Kind; kind == token.Semicolon || kind == token.LBrace {
			return true
		}
		for depth := nesting[def.Body[last].Kind]; depth < 0 && last > 0; depth += nesting[def.Body[last].Kind] {
			last--
		}
		if def.Body[last].Kind == token.LParen && last > 0 {
			last--
		}
		defs := p.options.Macros.Lookup(def.File.Spelling(def.Body[last]))
		if defs == nil {
			break
		}
		def = defs[0]
	}
	return false
}

func (p *base) factsAt(i int) wordFacts { return p.facts[p.lexemes[i].word] }

// isUsedAsType reports whether the file anywhere has name i where only a type can be: (T)x, or T x =.
func (p *base) isUsedAsType(i int) bool {
	if p.usedAsType == nil {
		p.usedAsType = make([]bool, len(p.facts))
		for j, t := range p.file.Tokens {
			if t.Kind != token.Ident || t.InDirective {
				continue
			}
			outer, before, next, after := p.file.At(j-2), p.file.At(j-1), p.file.At(j+1), p.file.At(j+2)
			isName := func(t token.Token) bool { return t.Kind == token.Ident && p.keywords[t.Word] == token.Ident }
			cast := outer.Kind != token.Ident && before.Kind == token.LParen && next.Kind == token.RParen &&
				(isName(after) || after.Kind == token.Number)
			p.usedAsType[t.Word] = p.usedAsType[t.Word] || cast || isName(next) && !next.StartsLine && after.Kind == token.Assign
		}
	}
	return p.usedAsType[p.lexemes[i].word]
}

func (p *base) spelling(i int) string { return p.file.Words[p.lexemes[i].word] }

// shouts reports whether name i is in capitals or between double underscores, as a macro from an unread header would be.
func (p *base) shouts(i int) bool {
	name := p.spelling(i)
	return len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") ||
		len(name) > 2 && !strings.ContainsFunc(name, func(r rune) bool { return r >= 'a' && r <= 'z' })
}

func (p *base) openScope() int { return len(p.bindings) }

func (p *base) closeScope(outer int) {
	for _, b := range slices.Backward(p.bindings[outer:]) {
		p.facts[b.word].role = b.hidden
	}
	p.bindings = p.bindings[:outer]
}

func (p *base) setRole(word token.Word, r role) {
	if word != 0 {
		p.bindings = append(p.bindings, binding{word, p.facts[word].role})
		p.facts[word].role = r
	}
}

func (p *base) declare(name ast.Expr, r role) {
	template := p.declaresTemplate
	p.declaresTemplate = false
	id, ok := name.(*ast.Ident)
	if !ok {
		return
	}
	if word := p.file.Find(id.Name); word != 0 && !p.facts[word].macro {
		p.setRole(word, r)
		p.facts[word].template = p.facts[word].template || template
		p.facts[word].everType = p.facts[word].everType || r == typeName
	}
}

func (p *base) declareTag(name ast.Expr) { p.declare(name, typeName) }

func (p *base) declareTypeParameter(param *ast.Param) {
	p.declaresTemplate = param.Template != nil
	p.declare(param.Declarator.Name, typeName)
}

// declared records the name of a declarator. A constructor's leaves its class a type.
func (p *base) declared(specs []ast.Spec, d *ast.Declarator) {
	r := unknownName
	for _, spec := range specs {
		switch spec := spec.(type) {
		case *ast.Keyword:
			if spec.Text == "typedef" {
				p.declare(d.Name, typeName)
				return
			}
			if p.keywords[p.file.Find(spec.Text)] == kwType {
				r = valueName
			}
		case *ast.TypeName, *ast.Record, *ast.Enum:
			r = valueName
		}
	}
	if id, ok := d.Name.(*ast.Ident); ok && p.place == inClass && d.Signature() != nil && p.facts[p.file.Find(id.Name)].role == typeName {
		r = unknownName
	}
	if r == valueName {
		p.declare(d.Name, r)
	}
	p.declaresTemplate = false
}

func (p *base) openParameters(signature *ast.Signature) int {
	outer := p.openScope()
	if signature != nil {
		for _, param := range signature.Params {
			p.declare(param.Declarator.Name, valueName)
		}
	}
	return outer
}

// closeTemplate ends the scope of a template's parameters, and keeps the name it declared.
func (p *base) closeTemplate(outer int) {
	var kept []binding
	for _, b := range p.bindings[outer:] {
		if facts := p.facts[b.word]; facts.template {
			kept = append(kept, binding{b.word, facts.role})
		}
	}
	p.closeScope(outer)
	for _, b := range kept {
		p.setRole(b.word, b.hidden)
	}
	p.declaresTemplate = false
}
