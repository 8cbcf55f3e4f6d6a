package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
)

// expandsToList reports whether macros make several arguments of one.
func (p *state) expandsToList(span ast.Span) bool {
	expansion, _ := p.Macros.Expand(p.Tokens, p.Tokens.Within(span))
	depth := 0
	return slices.ContainsFunc(expansion, func(t macro.Token) bool {
		switch t.Kind {
		case token.LParen, token.Less:
			depth++
		case token.RParen, token.Greater:
			depth--
		}
		return t.Kind == token.Comma && depth == 0 || t.Text == "__VA_ARGS__"
	})
}

// inMacroArgument reports whether a comma at a place would split the arguments of a macro.
// A name in capitals that nothing declares is taken for one.
func (p *state) inMacroArgument(pos ast.Pos) bool {
	const reach = 1000
	depth, last := 0, p.Tokens.Index(pos)-1
	for i := last; i > max(last-reach, 0) && p.Tokens.At(i).InDirective == p.Tokens.At(last+1).InDirective; i-- {
		switch p.Kind(i) {
		case token.RParen:
			depth++
		case token.LParen:
			if depth--; depth < 0 {
				name := p.Spelling(i - 1)
				return p.Macros.Lookup(name) != nil || name == "assert" || name != "" && name == strings.ToUpper(name) && !p.Info.Declares(name)
			}
		}
	}
	return false
}

// hasBareComma reports whether the preprocessor would read a span as several arguments.
func (p *state) hasBareComma(span ast.Span) bool {
	depth := 0
	return slices.ContainsFunc(p.Tokens.Within(span), func(t token.Token) bool {
		switch t.Kind {
		case token.LParen:
			depth++
		case token.RParen:
			depth--
		}
		return t.Kind == token.Comma && depth == 0
	})
}

// macroArguments splits the list after name i as the preprocessor would. It is nil if there is none.
func (p *state) macroArguments(i int) (args []ast.Span) {
	const longest = 1000
	depth, first := 0, i+2
	for j := i + 1; j < i+longest && p.Kind(i+1) == token.LParen; j++ {
		kind := p.Kind(j)
		if depth == 1 && j > first && (kind == token.Comma || kind == token.RParen) {
			args, first = append(args, spans.Between(p.Tokens.At(first).Start, p.Tokens.At(j-1).End)), j+1
		}
		switch kind {
		case token.LParen:
			depth++
		case token.RParen:
			if depth--; depth == 0 {
				return args
			}
		}
	}
	return nil
}
