package macro_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
)

// expand expands the last line of a source.
func expand(source string) ([]macro.Token, error) {
	file := token.Lex(source)
	use := ast.Span{Start: ast.Pos(strings.LastIndexByte(source, '\n')), End: ast.Pos(len(source))}
	return macro.Scope{macro.Collect(file)}.Expand(file, file.Within(use))
}

func TestExpand(t *testing.T) {
	for source, want := range map[string]string{
		"#define N 4\nN + N":                                            "4 + 4",
		"#define N 4\n#undef N\n#define N 5\nN":                         "5",
		"#define F(a, b) b a\nF((1, 2), x)":                             "x (1, 2)",
		"#define F(a) a\nF + 1":                                         "F + 1",
		"#define F (a) a\nF":                                            "(a) a",
		"#define A B\n#define B A\nA":                                   "A",
		"#define F(a) a + F(a)\nF(F(1))":                                "1 + F(1) + F(1 + F(1))",
		"#define F(a) [a]\n#define G F\nG(1)":                           "[1]",
		"#define S(a) #a\n#define N 4\nS(N + \"x\")":                    `"N + \"x\""`,
		"#define P(a, b) a##b\n#define N 4\nP(N, 2) P(, x) P(y, )":      "N2 x y",
		"#define P(a, b) a##b\n#define Q(a) P(a, 2)\n#define N x\nQ(N)": "x2",
		"#define V(f, ...) f(0, ##__VA_ARGS__)\nV(g) V(g, 1, 2)":        "g(0) g(0,1, 2)",
		"#define V(rest...) f(rest)\nV(1, 2)":                           "f(1, 2)",
		"#define M -\n-M":                                               "- -",
		"#define F(a) a\nF(1":                                           "F(1",
	} {
		if got, err := expand(source); err != nil || macro.Join(got) != want {
			t.Errorf("%q gives %q, %v; want %q", source, macro.Join(got), err, want)
		}
	}
}

func TestPastedTokenKnowsItsParts(t *testing.T) {
	got, _ := expand("#define API(name) cuda##name\nAPI(Free)")
	if len(got) != 1 || len(got[0].Origins) != 2 {
		t.Fatalf("got %v", got)
	}
	body, argument := got[0].Origins[0], got[0].Origins[1]
	if body.Text() != "cuda" || body.Macro.Name != "API" || argument.Text() != "Free" || argument.Macro != nil {
		t.Errorf("got %v and %v", body, argument)
	}
}

func TestRunawayExpansionStops(t *testing.T) {
	source := "#define M0 x\n"
	for i := range 60 {
		source += fmt.Sprintf("#define M%d M%d M%d\n", i+1, i, i)
	}
	if _, err := expand(source + "M60"); !errors.Is(err, macro.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestOwnDefinitionsHideIncludedOnes(t *testing.T) {
	scope := macro.Scope{
		macro.Collect(token.Lex("#if A\n#define F(x, ...) x##1\n#else\n#define F 2\n#endif")),
		macro.Collect(token.Lex("#define F 3\n#define G 4\n#define\n")),
	}
	defs := scope.Lookup("F")
	if len(defs) != 2 || !defs[0].Pastes || !defs[0].Variadic || !slices.Equal(defs[0].Params, []string{"x", "__VA_ARGS__"}) || defs[1].Function {
		t.Errorf("F is %+v", defs)
	}
	if scope.At("G", 0) == nil || scope.At("H", 0) != nil {
		t.Error("G must be found, and H not")
	}
}
