package stage

import (
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/report"
)

// In each source, @ becomes two new lines, and ~ goes away with its line end.
func TestMarkLines(t *testing.T) {
	for source, want := range map[string]string{
		"a\nb\n":                   "a\nb\n",
		"\xef\xbb\xbfa\n":          "a\n",
		"a\n@b\nc\n":               "a\nnew\n#line 2\nnew\n#line 2\nb\nc\n",
		"~\n  a\n":                 "#line 2\n  a\n",
		"a\r\n~\nb\r\n":            "a\r\n#line 3\nb\r\n",
		"#if 0\n~\na\n#endif\nb\n": "#if 0\n#line 3\na\n#endif\n#line 5\nb\n",
		"#define A \\\n~\n a\nb\n": "#define A \\\n a\n#line 4\nb\n",
		"/*\n~\n*/ a\nb\n":         "/*\n*/ a\n#line 4\nb\n",
		"a = R\"(\n~\nb)\";\nc\n":  "a = R\"(\nb)\";\n#line 4\nc\n",
		"#line 50 \"g.y\"\n~\na\n": "#line 50 \"g.y\"\na\n",
		"#if 0\n#endif\na\n":       "#if 0\n#endif\na\n",
	} {
		var edits []edit.Edit
		for i, c := range []byte(source) {
			switch start := ast.Pos(i); c {
			case '@':
				edits = append(edits, edit.Edit{Span: ast.Span{Start: start, End: start + 1}, Pieces: []edit.Piece{edit.Text("new\nnew\n")}, Rule: "add"})
			case '~':
				edits = append(edits, edit.Edit{Span: ast.Span{Start: start, End: start + 2}, Rule: "remove"})
			}
		}
		text, origins, err := edit.Apply(source, edits, "\n")
		if err != nil {
			t.Fatal(err)
		}
		marked := markLines(`a "b".cu`, string(text), func(offset int) (string, int) {
			return `a "b".cu`, report.NewLog("", source).Line(origins.Source(offset))
		})
		if got, named := strings.CutPrefix(string(marked), `#line 1 "a \"b\".cu"`+"\n"); !named || got != want {
			t.Errorf("%q gives %q, want %q", source, marked, want)
		}
	}
}
