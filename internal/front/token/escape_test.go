package token_test

import (
	"testing"

	"github.com/kernport/kernport/internal/front/token"
)

func TestUnquote(t *testing.T) {
	for literal, want := range map[string]string{
		`"a\tb\n"`:          "a\tb\n",
		`"\101\0x\x41\x9;"`: "A\x00xA\t;",
		`"\"\\n\'\?"`:       `"\n'?`,
		"\"a\\\r\nb\\\nc\"": "abc",
		`u8"\u00e9"`:        "é",
		`R"x(\n")x"`:        `\n"`,
		`"cut short\`:       "cut short",
	} {
		if got := token.Unquote(literal); got != want {
			t.Errorf("Unquote(%s) = %q, want %q", literal, got, want)
		}
	}
}
