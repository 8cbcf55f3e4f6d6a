package printer_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/printer"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestMain fixes rapid's seed, unless the command line gives another.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var styles = map[string]string{
	"llvm":        "",
	"google":      "BasedOnStyle: Google",
	"webkit":      "BasedOnStyle: WebKit",
	"gnu":         "BasedOnStyle: GNU",
	"allman-tabs": "{BreakBeforeBraces: Allman, UseTab: Always, IndentWidth: 4, TabWidth: 4, PointerAlignment: Middle}",
	"whitesmiths": "{BreakBeforeBraces: Whitesmiths, IndentWidth: 4}",
	"narrow":      "{BreakBeforeBraces: Custom, BraceWrapping: {AfterFunction: true, BeforeElse: true}, ColumnLimit: 40}",
}

func styled(t rapid.TB, text string) printer.Config {
	style, err := printer.ParseStyle(text)
	if err != nil {
		t.Fatal(err)
	}
	return printer.Config{Style: style}
}

func read(t rapid.TB, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// formatted formats a source, and checks that a second run changes nothing.
func formatted(t rapid.TB, name, source string, c printer.Config) string {
	t.Helper()
	once, err := printer.Format(name, []byte(source), c)
	if err != nil {
		t.Fatalf("%v in\n%.4000s", err, source)
	}
	if twice, err := printer.Format(name, once, c); err != nil || string(twice) != string(once) {
		t.Fatalf("a second run changed\n%.4000s\nto\n%.4000s\n%v", once, twice, err)
	}
	return string(once)
}

func checkGolden(t *testing.T, path, got string) {
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got != read(t, path) {
		t.Errorf("%s differs; with -update it would be\n%s", path, got)
	}
}

func inputs() []string {
	paths, _ := filepath.Glob("testdata/format/*.c[ul]")
	return paths
}

func TestGoldens(t *testing.T) {
	for _, path := range inputs() {
		source := read(t, path)
		got := formatted(t, path, source, printer.Config{})
		checkGolden(t, path+".golden", got)
		crlf := strings.NewReplacer("\n", "\r\n")
		if formatted(t, path, crlf.Replace(source), printer.Config{}) != crlf.Replace(got) {
			t.Errorf("%s comes out differently with CRLF", path)
		}
		for _, style := range styles {
			formatted(t, path, source, styled(t, style))
		}
	}
}

func TestStyles(t *testing.T) {
	for name, style := range styles {
		got := formatted(t, "input.cu", read(t, "testdata/styles/input.cu"), styled(t, style))
		checkGolden(t, "testdata/styles/"+name+".golden", got)
	}
}

func TestFprintOfAParsedFileAgreesWithFormat(t *testing.T) {
	for _, path := range []string{"testdata/format/classes.cu", "testdata/format/kernels.cl"} {
		file, _ := grammar.Parse(path, []byte(read(t, path)), 0)
		if got, want := printed(printer.Config{}, file)+"\n", read(t, path+".golden"); got != want {
			t.Errorf("%s: got\n%s", path, got)
		}
	}
}

func TestBytes(t *testing.T) {
	for source, want := range map[string]string{
		"":                                 "",
		" \n\n":                            "",
		"\xef\xbb\xbfint  a;":              "\xef\xbb\xbfint a;\n",
		"int  caf\xe9; // \xe9t\xe9\r\n":   "int caf\xe9; // \xe9t\xe9\r\n",
		"int a;\rint  b;":                  "int a;\rint b;\r",
		"int \\\n  a;":                     "int a;\n",
		"int  na\\\nme;":                   "int na\\\nme;\n",
		"auto s=R\"( a \n  b )\";":         "auto s = R\"( a \n  b )\";\n",
		"// clang-format off\nint   a;\n":  "// clang-format off\nint   a;\n",
		"int a=b/ *p,c=- -d,e=f& &g;":      "int a = b / *p, c = - -d, e = f & &g;\n",
		"#define F (x)\n#define G(x)  x\n": "#define F (x)\n#define G(x)  x\n",
	} {
		if got := formatted(t, "x.cu", source, printer.Config{}); got != want {
			t.Errorf("%q gave %q, want %q", source, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]string{
		"int a; /* open": "unclosed",
		"void f() {":     "unclosed",
		"\x00":           "not-text",
		// The newline that ends the file would make this backslash a line splice.
		"int a; \\": "unformatted",
	} {
		out, err := printer.Format("x.cu", []byte(source), printer.Config{})
		if refusal, ok := errors.AsType[*printer.Error](err); !ok || refusal.Diagnostic.Name != want || out != nil {
			t.Errorf("%q gave %q, %v; want %s", source, out, err, want)
		}
	}
}

func TestLongAndDeepInput(t *testing.T) {
	const n = 20_000
	for _, body := range []string{
		strings.Repeat("if (a) b(); else ", n) + "c();",
		"x = a" + strings.Repeat(" + a", n) + ";",
		"x = " + strings.Repeat("a ? b : ", n) + "c;",
		strings.Repeat("a = ", n) + "1;",
		"a" + strings.Repeat(".b()", n) + ";",
		"int t[] = {" + strings.Repeat("1, ", n) + "};",
		strings.Repeat("f(argument, ", 900) + "1" + strings.Repeat(")", 900) + ";",
		strings.Repeat("f(argument, [] { g(); ", 200) + strings.Repeat("});", 200),
		strings.Repeat("/* c */ ", n),
	} {
		formatted(t, "x.cu", "void f() {"+body+"}", printer.Config{})
	}
}

// Format's own check of tokens and comments is what this relies on.
func TestTriviaInAnyPosition(t *testing.T) {
	trivia := []string{
		"/* c */", " // c\n", " // c \n", "\n// c\n", "/* c */\n", "\n/* c\n   d */\n", "/* c\n d */", "\n#pragma p\n", "\n  #pragma p // c\n",
		"\n", "\n\n\n", "\n// clang-format off\n", "/* clang-format on */",
	}
	rapid.Check(t, func(t *rapid.T) {
		path := rapid.SampledFrom(inputs()).Draw(t, "path")
		source := read(t, path)
		for range rapid.IntRange(1, 4).Draw(t, "insertions") {
			tokens := token.Lex(source).Tokens
			if at := rapid.SampledFrom(tokens).Draw(t, "before"); !at.InDirective {
				source = source[:at.Start] + " " + rapid.SampledFrom(trivia).Draw(t, "trivium") + source[at.Start:]
			}
		}
		style := rapid.SampledFrom([]string{"llvm", "allman-tabs", "webkit", "narrow"}).Draw(t, "style")
		formatted(t, path, source, styled(t, styles[style]))
	})
}

func FuzzFormat(f *testing.F) {
	for _, path := range inputs() {
		for paragraph := range strings.SplitSeq(read(f, path), "\n\n") {
			f.Add(paragraph)
		}
	}
	for _, found := range []string{"{ convert<int>>(n); }", " {# }"} {
		f.Add(found)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := printer.Format("x.cu", []byte(source), printer.Config{}); err != nil && strings.HasSuffix(err.Error(), "[internal]") {
			t.Error(err)
		}
		file, _ := grammar.Parse("x.cu", []byte(source), 0)
		for _, c := range targets {
			printed(c, file)
		}
	})
}
