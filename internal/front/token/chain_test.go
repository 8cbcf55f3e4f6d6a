package token_test

import (
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

func TestReadingStopsInAChainThatIsFarTooLong(t *testing.T) {
	const links = 4 * token.MaxChain
	for _, link := range []string{"x+", "x=", "x+=", "x<", "x?1:", "!", "(int)", "sizeof ", "x.", "x->", "x::", "[0]", "()", "x,", "if (x) {} else "} {
		source := "void f() { " + strings.Repeat(link, links) + "x; }"
		file := token.Lex(source)
		if read := int(file.Tokens[len(file.Tokens)-1].End); file.LongChain == (ast.Span{}) || file.Abandoned != file.LongChain || read > len(source)*4/5 {
			t.Errorf("%q: the chain is at %v, and %d of %d bytes were read", link, file.LongChain, read, len(source))
		}
	}
}

func TestListsAreNoChains(t *testing.T) {
	for _, c := range [][3]string{
		{"int a[] = {", "-1,", "};"},
		{"void f() { x; p = (T){", "N,", "}; }"},
		{"void f() { g(", "x,", "x); }"},
		{"void f() { int ", "x = 1,", "x; }"},
		{"enum {", "A = 1,", "};"},
		{"void f() {", "x = 1;", "}"},
		{"", "MACRO(x) ", ""},
	} {
		if file := token.Lex(c[0] + strings.Repeat(c[1], token.MaxChain+1) + c[2]); file.LongChain != (ast.Span{}) {
			t.Errorf("%q is taken for a chain", c)
		}
	}
	if file := token.Lex(strings.Repeat("a.b[0].c < 1 && ", token.MaxChain-1) + "x"); file.LongChain != (ast.Span{}) {
		t.Error("the operands of a chain are counted as its links")
	}
}

func TestLineStartOfLongLines(t *testing.T) {
	long := strings.Repeat("x ", 1000)
	source := long + "\r\n" + long + "\rx\n\n" + long
	file := token.Lex(source)
	for pos := range len(source) + 1 {
		if got, want := file.LineStart(ast.Pos(pos)), strings.LastIndexAny(source[:pos], "\r\n")+1; int(got) != want {
			t.Fatalf("the line of %d starts at %d, not %d", pos, want, got)
		}
	}
}
