package grammar_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/antlr4-go/antlr/v4"
	"pgregory.net/rapid"

	"github.com/kernport/kernport/grammar/internal/lexspec"
	"github.com/kernport/kernport/internal/front/token"
)

// TestMain fixes rapid's seed, unless the command line gives another.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A lexed is a token, or a comment if its kind is None.
type lexed struct {
	kind       token.Kind
	start, end int
}

func bySpecification(source string) (all []lexed) {
	runes := make([]rune, len(source))
	for i := range runes {
		runes[i] = rune(source[i])
	}
	for _, t := range lexspec.NewKernelLexer(antlr.NewInputStream(string(runes))).GetAllTokens() {
		kind := token.Kind(t.GetTokenType())
		if t.GetChannel() == antlr.TokenHiddenChannel {
			kind = token.None
		}
		all = append(all, lexed{kind, t.GetStart(), t.GetStop() + 1})
	}
	return all
}

func byBytes(source string) (all []lexed) {
	file := token.Lex(source)
	for _, t := range file.Tokens {
		all = append(all, lexed{t.Kind, int(t.Start), int(t.End)})
	}
	for _, c := range file.Comments {
		all = append(all, lexed{token.None, int(c.Start), int(c.End)})
	}
	slices.SortFunc(all, func(a, b lexed) int { return a.start - b.start })
	return all
}

func compareLexers(t rapid.TB, source string) {
	if got, want := byBytes(source), bySpecification(source); !slices.Equal(got, want) {
		t.Errorf("%q\nbyte lexer %v\ngrammar    %v", source, got, want)
	}
}

func TestLexerFollowsItsGrammar(t *testing.T) {
	for _, source := range []string{
		"", "a+++++b", "k<<<1,2>>>(x)", "k<< <a>> >", "a<=>b <<= c >>= d", "p->*m .* ... .. . ::: ## # @ ` \\",
		"1'000'000 0x1p-3 1e+5 1.e-2f .5 1..2 0xe+1 1'e+2 1' 1'_",
		`L"w" u8"s" u'c' U"x" u8'c' x"s" "a\"b" '\'' "\\" "open`, "'open\n'x'", "\"a\\\nb\" \"a\\ \r\nb\"",
		`R"(a)" R"x(a)"b)x" u8R"--(a)--" R"a b(" R"(open`, `R")(" R"()" R'x'`,
		`R"0123456789abcdef(a)0123456789abcdef" R"0123456789abcdefg(a)0123456789abcdefg"`,
		"/**/ /*/ */ /* * / */ a", "/* open", "// a\\\nb\nc", "// a\\ \r\nb\r\nc", "// a\rb", "a//",
		"na\\\nme a\\\n\\\nb a\\\n+", "a \\\n b", "caf\xe9 $x \xff", "\f\v\t",
	} {
		compareLexers(t, source)
	}
}

func TestLexerFollowsItsGrammarOnRandomInput(t *testing.T) {
	pieces := append(strings.Fields(`a e p R L u8 _ 0 1 . ' " \ / * // /* */ R"( )" R"x( )x" + - < > = ! & | ^ % # : ? ~ ( ) [ ] { } ; , @`),
		" ", "\t", "\n", "\r", "\r\n", "\\\n", "\\ \r\n", "\x80", "\x01")
	rapid.Check(t, func(t *rapid.T) {
		compareLexers(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 24).Draw(t, "pieces"), ""))
	})
}
