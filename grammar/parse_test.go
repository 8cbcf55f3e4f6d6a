package grammar_test

import (
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/grammar/ast"
)

// checkSpans checks that each node lies within its parent.
func checkSpans(t *testing.T, parent ast.Node) {
	outer := parent.Range()
	ast.Walk(parent, func(child ast.Node) bool {
		if child == parent {
			return true
		}
		inner := child.Range()
		// An empty node, such as the declarator of an unnamed parameter, has no text to misplace.
		if inner.Start > inner.End || inner.Start < inner.End && (inner.Start < outer.Start || inner.End > outer.End) {
			t.Errorf("%T %v is not within %T %v", child, inner, parent, outer)
		}
		checkSpans(t, child)
		return false
	})
}

func countOpaque(file *ast.File) (n int) {
	ast.Walk(file, func(node ast.Node) bool {
		if _, opaque := node.(*ast.Opaque); opaque {
			n++
		}
		return true
	})
	return n
}

func TestBadInput(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{"int a;\n/* open", "x.cu:2:1: error: this `/*` is never closed [unclosed]"},
		{`auto s = R"x(open`, "x.cu:1:11: error: this `\"x(` is never closed [unclosed]"},
		{"void f() {\n  g();\n", "x.cu:1:10: error: this `{` has no matching bracket [unclosed]"},
		{"void f() { g(1; }", "x.cu:1:13: error: this `(` has no matching bracket [unclosed]"},
		{"int a;\n}", "x.cu:2:1: error: this `}` has no matching bracket [unclosed]"},
		{"int\x00", "x.cu:1:1: error: the file is binary, or is UTF-16 with no byte order mark: it has a NUL byte [not-text]"},
		{"int a = " + strings.Repeat("(", 1e6) + "1" + strings.Repeat(")", 1e6) + ";", "x.cu:1:1009: error: brackets nest more than 1000 deep [limit]"},
		{strings.Repeat("{", 1e6), "x.cu:1:1001: error: brackets nest more than 1000 deep [limit]"},
	} {
		file, problems := grammar.Parse("x.cu", []byte(c.source), 0)
		if file == nil || len(problems) != 1 || problems[0].String() != c.want {
			t.Errorf("%.40q gave %v, want %s", c.source, problems, c.want)
		}
	}
}

func TestLongChainsParse(t *testing.T) {
	const n = 100_000
	for name, body := range map[string]string{
		"else if":     strings.Repeat("if (a) b(); else ", n) + "c();",
		"sum":         "x = a" + strings.Repeat(" + a", n) + ";",
		"assignments": strings.Repeat("a = ", n) + "1;",
		"choices":     "x = " + strings.Repeat("a ? b : ", n) + "c;",
		"prefixes":    "x = " + strings.Repeat("!", n) + "a;",
		"members":     "a" + strings.Repeat(".b()", n) + ";",
		"less than":   "x = a" + strings.Repeat(" < a", 1000) + ";",
		"brackets":    "x = " + strings.Repeat("(", 990) + "1" + strings.Repeat(")", 990) + ";",
	} {
		file, problems := grammar.Parse("x.cu", []byte("void f() {"+body+"}"), 0)
		if len(problems) > 0 || countOpaque(file) > 0 {
			t.Errorf("%s: %d opaque nodes, %v", name, countOpaque(file), problems)
		}
	}
}

func TestNestingWithoutBracketsIsBounded(t *testing.T) {
	const n = 20_000
	for name, body := range map[string]string{
		"if":        strings.Repeat("if (a) ", n) + ";",
		"throw":     strings.Repeat("throw ", n) + "1;",
		"choices":   strings.Repeat("a ? ", n) + "b" + strings.Repeat(" : c", n) + ";",
		"templates": strings.Repeat("vector<", n) + "int" + strings.Repeat(">", n) + " v;",
	} {
		file, _ := grammar.Parse("x.cu", []byte("void f() {"+body+"} int after;"), 0)
		if _, ok := file.Decls[len(file.Decls)-1].(*ast.Declaration); !ok {
			t.Errorf("%s: the declaration after it was lost", name)
		}
	}
}

func TestOffsetsAreOfBytes(t *testing.T) {
	source := "\xef\xbb\xbf// caf\xe9\r\n#include <a.h>\r\nint na\\\r\nme; /* é */"
	file, _ := grammar.Parse("x.cu", []byte(source), 0)
	name := file.Decls[0].(*ast.Declaration).Declarators[0].Name.(*ast.Ident)
	if name.Name != "name" || source[name.Start:name.End] != "na\\\r\nme" {
		t.Errorf("the name is %+v", name)
	}
	if len(file.Comments) != 2 || file.Comments[0].Text != "// caf\xe9" || file.Directives[0].Text != "#include <a.h>" {
		t.Errorf("comments are %+v, and the directive is %+v", file.Comments, file.Directives[0])
	}
}

func TestCFilesMayBeEitherLanguage(t *testing.T) {
	for _, source := range []string{"int new, class;", "void f() { std::chrono::duration<double> d = a - b; }"} {
		file, _ := grammar.Parse("x.c", []byte(source), 0)
		ast.Walk(file, func(node ast.Node) bool {
			switch node.(type) {
			case *ast.Opaque, *ast.ExprStmt:
				t.Errorf("%s: read as a %T", source, node)
			}
			return true
		})
	}
}

func FuzzParse(f *testing.F) {
	eachTable(f, func(_, table string, lines []string) {
		for _, line := range lines {
			if isCase(line) {
				f.Add(sourceOf(table, line), strings.HasSuffix(table, ".cl"))
			}
		}
	})
	f.Add("template< =0>A", false)
	f.Add(")e { int a, b, c, d; g(a<b, c>d)", false)
	f.Fuzz(func(t *testing.T, source string, openCL bool) {
		name := "x.cu"
		if openCL {
			name = "x.cl"
		}
		file, _ := grammar.Parse(name, []byte(source), 0)
		checkSpans(t, file)
	})
}
