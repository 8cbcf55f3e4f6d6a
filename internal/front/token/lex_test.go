package token_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// doubleBytes holds sources, the words that are code in them, and what a compiler for UTF-8 must get if that differs.
var doubleBytes = []struct{ name, source, words, respelled string }{
	{"Shift-JIS comment", "// \x95\\\na", "a", "// \x95\\.\na"},
	{"Shift-JIS that looks like UTF-8 at its end", "// \x82\xcc\x95\\\r\na", "a", "// \x82\xcc\x95\\.\r\na"},
	{"Shift-JIS after narrow katakana", "// \xb1\x95\\\na", "a", "// \xb1\x95\\.\na"},
	{"Shift-JIS and a real splice", "// \x82\xa0\\\na\nb", "b", ""},
	{"GBK comment", "// \xd6\xd0\xd5\\\na", "a", "// \xd6\xd0\xd5\\.\na"},
	{"GBK and a real splice", "// \xd6\xec\\\na\nb", "b", ""},
	{"UTF-8 and a real splice", "// 表\\\na\nb", "b", ""},
	{"Latin-1 and a real splice", "// caf\xe9\\\na\nb", "b", ""},
	{"directive", "#pragma region 1\x95\\\na", "pragma region a", "#pragma region 1\x95\\.\na"},
	{"two strings", "f(\"\x95\\\", a, \"\xd5\\\")", "f a", `f("\225\134", a, "\325\134")`},
	{"before an escape", "f(\"\x95\\\\n\", a)", "f a", `f("\225\134\n", a)`},
	{"doubled for GCC", "f(\"\x95\\\\\", a)", "f a", ""},
	{"Latin-1 in quotes", "f(\"\\\"\xe0\\\" x \\\"\xe9t\xe9\\\"\", a)", "f a", ""},
	{"Latin-1 before escapes", "f(\"20\xb0\\n \xe0\\\\x\", a)", "f a", ""},
	{"raw string", "f(R\"(\x95\\ )\", a)", "f a", ""},
}

func TestSecondBytes(t *testing.T) {
	for _, c := range doubleBytes {
		file := token.Lex(c.source)
		if words := strings.Join(file.Words[1:], " "); words != c.words {
			t.Errorf("%s: the words are %q, want %q", c.name, words, c.words)
		}
		got := c.source
		for _, r := range slices.Backward(file.SecondBytes()) {
			got = got[:r.Start] + r.Text + got[r.End:]
		}
		if want := cmp.Or(c.respelled, c.source); got != want || token.Lex(got).SecondBytes() != nil {
			t.Errorf("%s: compilers get %q, want %q and no more", c.name, got, want)
		}
	}
}

// FuzzLex checks that tokens and comments do not overlap, and leave out nothing but white space and splices.
func FuzzLex(f *testing.F) {
	for _, c := range doubleBytes {
		f.Add(c.source)
	}
	paths, _ := filepath.Glob("../../../testdata/golden/*/*.txtar")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		input, _, _ := strings.Cut(string(text), "\n-- want/")
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, source string) {
		file := token.Lex(source)
		spans := slices.Clone(file.Comments)
		for _, each := range file.Tokens {
			spans = append(spans, each.Span)
		}
		slices.SortFunc(spans, func(a, b ast.Span) int { return cmp.Compare(a.Start, b.Start) })
		end := ast.Pos(len(source) - len(strings.TrimPrefix(source, token.BOM)))
		for _, s := range append(spans, ast.Span{Start: ast.Pos(len(source)), End: ast.Pos(len(source) + 1)}) {
			if s.Start < end || s.End <= s.Start || strings.Trim(source[end:s.Start], " \t\f\v\r\n\\") != "" {
				t.Fatalf("%q has %v after offset %d", source, s, end)
			}
			end = s.End
		}
		for _, d := range file.Directives {
			if file.At(d.First).Kind != token.Hash || !file.At(d.Limit-1).InDirective {
				t.Fatalf("%q has the directive %v", source, d)
			}
			file.Include(d)
		}
		file.Conditionals()
		end = 0
		for _, r := range file.SecondBytes() {
			if r.Start < end || source[r.End-1] != '\\' {
				t.Fatalf("%q has %v respelled", source, r.Span)
			}
			end = r.End
		}
	})
}
