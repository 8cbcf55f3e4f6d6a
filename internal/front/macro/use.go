package macro

import (
	"strings"

	"github.com/kernport/kernport/internal/front/token"
)

// LooksLikeOne reports whether a name whose definition is not in view is spelled as macros are.
func LooksLikeOne(name string) bool { return len(name) > 2 && name == strings.ToUpper(name) }

// UseEnd returns the index after the use of a macro that starts at token i, with its arguments.
func UseEnd(file *token.File, i int, def *Definition) int {
	if file.At(i+1).Kind != token.LParen || !def.Function {
		return i + 1
	}
	depth := 0
	for end := i + 1; end < len(file.Tokens); end++ {
		switch file.Tokens[end].Kind {
		case token.LParen:
			depth++
		case token.RParen:
			if depth--; depth == 0 {
				return end + 1
			}
		}
	}
	return len(file.Tokens)
}
