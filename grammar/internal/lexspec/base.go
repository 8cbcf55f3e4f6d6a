// Package lexspec is the lexer that ANTLR generates from KernelLexer.g4. Only tests
// use it, to check that the byte lexer follows that grammar.
package lexspec

import (
	"strings"

	"github.com/antlr4-go/antlr/v4"
)

// lexerBase is the generated lexer's super class.
type lexerBase struct{ *antlr.BaseLexer }

func (l *lexerBase) closeComment() { l.readThrough("*/") }

func (l *lexerBase) closeRawString() {
	_, delimiter, _ := strings.Cut(strings.TrimSuffix(l.GetText(), "("), `"`)
	l.readThrough(")" + delimiter + `"`)
}

func (l *lexerBase) readThrough(closer string) {
	var text strings.Builder
	for input := l.GetInputStream(); input.LA(1) != antlr.TokenEOF && !strings.HasSuffix(text.String(), closer); input.Consume() {
		text.WriteRune(rune(input.LA(1)))
	}
}
