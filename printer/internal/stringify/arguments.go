package stringify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
)

// Arguments are the parts of a file that may become strings. The zero value has none.
type Arguments struct {
	// Spans run from the first token of a call's arguments to the last. They are in order, and outside directives.
	Spans []ast.Span

	names *names
	// inDefinitions holds the like parts of the file's own macros, and the bodies of the macros that any part names.
	inDefinitions []ast.Span
}

// Find returns the Arguments of a file, given its tree and the headers that were found for it.
func Find(tokens *token.File, macros *macro.Table, tree *ast.File, headers []*unit.Header) *Arguments {
	n := newNames(tokens, macros, sema.Analyze(tree, macro.Scope{macros}, nil), headers)
	spans, _ := (&scanner{names: n, file: tokens, tokens: tokens.Tokens}).scan()
	return &Arguments{Spans: spans, names: n}
}

// Hold reports whether the text at pos is in one of the Spans.
func (a *Arguments) Hold(pos ast.Pos) bool { return holds(a.Spans, pos) }

func holds(spans []ast.Span, pos ast.Pos) bool {
	i, _ := slices.BinarySearchFunc(spans, pos+1, func(s ast.Span, end ast.Pos) int { return cmp.Compare(s.End, end) })
	return i < len(spans) && spans[i].Start <= pos
}

// Reach is Hold for text in a #define, which may become part of a string when the macro is expanded.
func (a *Arguments) Reach(pos ast.Pos) bool {
	if a.inDefinitions == nil {
		a.followDefinitions()
	}
	return holds(a.inDefinitions, pos)
}

func (a *Arguments) followDefinitions() {
	own := a.names.own
	parts, pending := map[*macro.Definition][]ast.Span{}, slices.Clone(a.Spans)
	for _, def := range own.macros.All {
		parts[def], _ = a.names.scannerOf(def).scan()
		pending = append(pending, parts[def]...)
	}
	for seen := map[token.Word]bool{}; len(pending) > 0; pending = pending[1:] {
		for _, t := range own.tokens.Within(pending[0]) {
			if t.Kind != token.Ident || seen[t.Word] {
				continue
			}
			seen[t.Word] = true
			for _, def := range (macro.Scope{own.macros}).Lookup(own.tokens.Spelling(t)) {
				parts[def], pending = []ast.Span{def.Directive.Span}, append(pending, def.Directive.Span)
			}
		}
	}
	a.inDefinitions = []ast.Span{}
	for _, def := range own.macros.All {
		a.inDefinitions = append(a.inDefinitions, parts[def]...)
	}
}

// A scanner reads a file's code, or the body of def.
type scanner struct {
	names  *names
	file   *token.File
	tokens []token.Token
	def    *macro.Definition
}

func (n *names) scannerOf(def *macro.Definition) *scanner {
	return &scanner{names: n, file: def.File, tokens: def.Body, def: def}
}

// A parenthesis is one that is open.
type parenthesis struct {
	outer *parenthesis
	// quoted is set if what it holds may become a string, and ofMacro if it may end in a macro's name once it is expanded.
	quoted, ofMacro bool
}

// scan returns the arguments that may become strings. In a macro's body, passesOn is set if
// text from outside may become one: that of a parameter, or what follows the use.
func (s *scanner) scan() (spans []ast.Span, passesOn bool) {
	open := &parenthesis{}
	var atConditions []*parenthesis
	previous, afterMacro, inSpan := -1, false, false
	// callee judges the token before as the name of a call.
	callee := func() (quotes, isMacro bool) {
		if previous < 0 || s.tokens[previous].Kind != token.Ident {
			return afterMacro, afterMacro
		}
		return s.callee(previous)
	}
	for i, t := range s.tokens {
		if t.InDirective && s.def == nil {
			// Each branch of an #if starts with the same parentheses open.
			if t.StartsLine && t.Kind == token.Hash {
				switch name, last := s.file.Spelling(s.file.At(i+1)), len(atConditions)-1; {
				case strings.HasPrefix(name, "if"):
					atConditions = append(atConditions, open)
				case last >= 0 && strings.HasPrefix(name, "el"):
					open = atConditions[last]
				case last >= 0 && name == "endif":
					atConditions = atConditions[:last]
				}
			}
			continue
		}
		closesMacro := false
		if t.Kind == token.RParen && open.outer != nil {
			closesMacro, open = open.ofMacro, open.outer
		}
		if open.quoted && inSpan {
			spans[len(spans)-1].End = t.End
		} else if open.quoted {
			spans = append(spans, t.Span)
		}
		inSpan = open.quoted
		if s.def != nil && (s.def.Param(t) >= 0 || s.file.Spelling(t) == "__VA_OPT__") {
			// An argument may bring its own parentheses.
			quotes, _ := callee()
			passesOn = passesOn || open.quoted || quotes || previous >= 0 && s.tokens[previous].Kind == token.Hash
		}
		if t.Kind == token.LParen {
			inner := &parenthesis{outer: open, quoted: true}
			if !open.quoted {
				inner.quoted, inner.ofMacro = callee()
			}
			open = inner
		}
		previous, afterMacro = i, closesMacro
	}
	if s.def != nil && !s.def.Function {
		passesOn, _ = callee()
	}
	return spans, passesOn
}

// callee judges the name at i, if parentheses follow it.
func (s *scanner) callee(i int) (quotes, isMacro bool) {
	at := func(back int) token.Token {
		if i < back {
			return token.Token{}
		}
		return s.tokens[i-back]
	}
	u := use{name: s.file.Spelling(at(0))}
	if s.def == nil {
		u.pos = at(0).Start
	} else if s.def.Param(at(0)) >= 0 || at(1).Kind == token.Paste {
		return true, true
	}
	switch at(1).Kind {
	case token.Dot, token.Arrow:
		u.isMember = true
	case token.Scope:
		back := 2
		for back < 8 && at(back).Kind == token.Ident && at(back+1).Kind == token.Scope && at(back+2).Kind == token.Ident {
			back += 2
		}
		u.isMember, u.scope = true, s.file.Spelling(at(back))
	}
	// A macro is not expanded within itself.
	if s.def != nil && s.def.Name == u.name {
		return false, false
	}
	return s.names.judge(u)
}
