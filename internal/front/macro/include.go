package macro

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// IsComputedInclude reports whether a directive is an #include whose file a macro names.
func IsComputedInclude(file *token.File, d token.Directive) bool {
	return strings.HasPrefix(d.Name, "include") && len(file.Operands(d)) > 0 && file.Operands(d)[0].Kind == token.Ident
}

// HeaderName reads the operand of an #include or a __has_include, which a macro may make.
func (s *State) HeaderName(file *token.File, operand []token.Token) (token.Include, bool) {
	table := s.table
	table.overflow = nil
	return Scope{&table}.headerName(file, operand)
}

func (s Scope) headerName(file *token.File, operand []token.Token) (token.Include, bool) {
	if len(operand) == 0 {
		return token.Include{}, false
	} else if operand[0].Kind != token.Ident {
		return file.HeaderName(ast.Span{Start: operand[0].Start, End: operand[len(operand)-1].End})
	}
	expansion, _ := s.Expand(file, operand)
	name := Join(expansion)
	return (&token.File{Source: name}).HeaderName(ast.Span{End: ast.Pos(len(name))})
}

// HeaderNames is HeaderName where it is not known which definitions are in force. Each is tried in turn.
func (s Scope) HeaderNames(file *token.File, operand []token.Token) (names []token.Include) {
	const maxDefinitions = 64
	var defs []*Definition
	seen := map[string]bool{}
	follow := func(file *token.File, tokens []token.Token) {
		for _, t := range tokens {
			if name := file.Spelling(t); t.Kind == token.Ident && !seen[name] {
				seen[name] = true
				for _, table := range s {
					defs = append(defs, table.byName.Get(name)...)
				}
			}
		}
	}
	if operand[0].Kind != token.Ident {
		name, _ := s.headerName(file, operand)
		return []token.Include{name}
	}
	follow(file, operand)
	for i := 0; i < min(len(defs), maxDefinitions); i++ {
		follow(defs[i].File, defs[i].Body)
		chosen := &Table{}
		chosen.byName.Set(defs[i].Name, defs[i:i+1])
		if name, ok := append(Scope{chosen}, s...).headerName(file, operand); ok {
			names = append(names, name)
		}
	}
	return names
}

// Queries returns the operand of each __has_include in a file's conditions.
func Queries(file *token.File) (operands [][]token.Token) {
	if file.Find(hasInclude) == 0 {
		return nil
	}
	for _, d := range file.Directives {
		for tokens := file.Operands(d); len(tokens) > 0 && d.Name != "define"; {
			operand, length := query(file, tokens)
			if tokens = tokens[max(length, 1):]; len(operand) > 0 {
				operands = append(operands, operand)
			}
		}
	}
	return operands
}

// query returns the operand of the __has_include at the start of some tokens, and how many tokens the whole query has.
func query(file *token.File, tokens []token.Token) (operand []token.Token, length int) {
	if len(tokens) < 2 || file.Spelling(tokens[0]) != hasInclude || tokens[1].Kind != token.LParen {
		return nil, 0
	}
	depth := 0
	for i, t := range tokens {
		switch t.Kind {
		case token.LParen:
			depth++
		case token.RParen:
			if depth--; depth == 0 {
				return tokens[2:i], i + 1
			}
		}
	}
	return nil, len(tokens)
}

// hasInclude is the operator that asks whether a header exists.
const hasInclude = "__has_include"
