package translate_test

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/translate"
)

// misleading holds what a rule might look for in text.
const misleading = `{ & && ... // " # * << ) , = volatile shared __HIP_PLATFORM_ } ( ;`

// commented puts a comment after each token that may have one: a block, or at the end of a line a // comment.
func commented(source []byte) []byte {
	file := token.Lex(string(source))
	var text bytes.Buffer
	copied := 0
	for i, t := range file.Tokens {
		next := file.At(i + 1)
		d, _ := file.DirectiveAt(t.Start)
		// A gap would split a header's name, a macro's name from its parameters, or an operator of several tokens.
		splits := next.Start == t.End && (t.InDirective && (d.Name != "define" || i <= d.First+2) || slices.Contains(angles, t.Kind) && slices.Contains(angles, next.Kind))
		if splits || d.Name == "error" {
			continue
		}
		text.Write(source[copied:t.End])
		if copied = int(t.End); !t.InDirective && bytes.HasPrefix(source[copied:], []byte("\n")) {
			text.WriteString(" // " + misleading)
		} else {
			text.WriteString(" /* " + misleading + " */")
		}
	}
	return append(text.Bytes(), source[copied:]...)
}

var angles = []token.Kind{token.Less, token.Greater, token.ShiftLeft, token.ShiftRight}

// incidental matches what follows the source's bytes by design: the digest in a shadow's name, and a column in a message.
var incidental = regexp.MustCompile(`_device_[0-9a-f]{8}|:\d+:\d+`)

// sameTokens evens out two things that follow the layout: the brackets that close nested templates, and a list's last comma.
var sameTokens = strings.NewReplacer(">> ", "> > ", ", } ", "} ")

// essence lists a result's diagnostics and tokens.
func essence(result *translate.Result) []byte {
	var text strings.Builder
	for _, d := range result.Diagnostics {
		text.WriteString(d.String() + "\n")
	}
	for _, f := range result.Files {
		file := token.Lex(string(f.Text))
		for _, t := range file.Tokens {
			if text.WriteString(file.Spelling(t) + " "); t.Kind == token.Semicolon || t.Kind == token.LBrace {
				text.WriteString("\n")
			}
		}
	}
	return incidental.ReplaceAll([]byte(sameTokens.Replace(text.String())), nil)
}

func TestCommentsChangeNothingElse(t *testing.T) {
	eachDirection(t, func(t *testing.T, name string, source []byte, options translate.Options) {
		want := essence(alone(t, filepath.Base(name), source, options))
		if got := essence(alone(t, filepath.Base(name), commented(source), options)); !bytes.Equal(got, want) {
			t.Errorf("%s\n%s", name, diff.Diff("plain", want, "commented", got))
		}
	})
}
