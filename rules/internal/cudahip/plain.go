package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/parser"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// Much of a GPU codebase is plain C and C++. Such a file is not parsed, nor are its includes for its sake.

// plainRules are the ones that can act on a plain file. They work on its tokens.
var plainRules = []pass.Any{&meaning.OwnNames, &sourceInStrings, &headerGuards, &featureTests, &meaning.Includes}

// isPlain reports whether no rule between CUDA and HIP needs a tree or a name's declaration.
func (c *cues) isPlain() bool {
	if c.isGPUSource() || c.Tokens.Unclosed != (ast.Span{}) || c.To == ast.CUDA && c.includesLibrary("runtime") {
		return false
	}
	for w := range c.Tokens.Words {
		if c.cueOf(token.Word(w)) == cueAnywhere {
			return false
		}
	}
	return !slices.ContainsFunc(c.Files(), declaresForDevice) && !c.MentionsVectors() && !c.needsAllBodies() &&
		!c.properties && !collapsedTypes.When(c.state) && c.hasPlainTokens()
}

// declaresForDevice looks for what may put a function or a variable on the device.
func declaresForDevice(file *token.File) bool {
	has := func(name string) bool { return file.Find(name) != 0 }
	return slices.ContainsFunc([]string{"__device__", "__global__", "__constant__", "__managed__", "__shared__"}, has) ||
		(has("__attribute__") || has("__declspec")) && slices.ContainsFunc([]string{"device", "global", "constant", "managed", "shared"}, has)
}

var closerOf = [256]token.Kind{token.LParen: token.RParen, token.LBracket: token.RBracket, token.LBrace: token.RBrace}

// hasPlainTokens looks for launches, calls of min and max, operators in macros, and brackets that the parser must judge.
func (c *cues) hasPlainTokens() bool {
	operator := c.Tokens.Find("operator")
	var open []token.Kind
	tokens := c.Tokens.Tokens
	for i := range tokens {
		switch t := &tokens[i]; t.Kind {
		case token.Ident:
			if t.Word == operator && t.InDirective || c.byWord[t.Word] == cueIfCalled && c.mayBeCalled(i) {
				return false
			}
		case token.Less, token.ShiftLeft:
			if before := c.Kind(i - 1); before == token.Less || before == token.ShiftLeft {
				return false
			}
		case token.LParen, token.LBracket, token.LBrace:
			if !t.InDirective {
				if open = append(open, closerOf[t.Kind]); len(open) > parser.MaxNesting {
					return false
				}
			}
		case token.RParen, token.RBracket, token.RBrace:
			if !t.InDirective {
				if len(open) == 0 || open[len(open)-1] != t.Kind {
					return false
				}
				open = open[:len(open)-1]
			}
		}
	}
	return len(open) == 0
}
