package toopencl

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/gather"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
)

// embeddingLines returns the lines that make OpenCL C a string to a host compiler. OpenCL's compilers skip them.
func embeddingLines(text string) (start, end string) {
	taken := map[string]bool{}
	for _, found := range rawStringEnd().FindAllStringSubmatch(text, -1) {
		taken[found[1]] = true
	}
	delimiter := "kernport"
	for n := 1; taken[delimiter]; n++ {
		delimiter = "kernport" + strconv.Itoa(n)
	}
	start, end = "#ifdef KERNPORT_EMBED\nR\""+delimiter+"(\n#endif\n", "#ifdef KERNPORT_EMBED\n)"+delimiter+"\",\n#endif\n"
	if strings.HasSuffix(strings.TrimRight(text, " \t\r\n"), `\`) {
		end = "\n" + end
	}
	return start, end
}

var (
	rawStringEnd = lazy.Regexp(`\)(kernport\d*)`)
	rawString    = lazy.Regexp(`(?s)^(?:u8)?R"([^(]*)\((.*)"$`)
	trigraph     = lazy.Regexp(`\?\?[=/'()!<>-]`)
)

// finishedC respells the text that C++ and OpenCL C read differently, and makes the file one that host code can embed.
func (p *state) finishedC(text *gather.Text, isEmbedded bool) *gather.Text {
	source := text.Source
	var edits []edit.Edit
	replace := func(span ast.Span, with string) {
		if with != source[span.Start:span.End] {
			edits = append(edits, edit.Edit{Span: span, Rule: openCLPrologue.Name, Pieces: []edit.Piece{edit.Text(with)}})
		}
	}
	if strings.Contains(source, "??") || strings.Contains(source, `R"`) {
		file := token.Abridge(source, token.Detail{})
		for _, comment := range file.Comments {
			replace(comment, strings.ReplaceAll(file.Text(comment), "??/", "?? /"))
		}
		for _, t := range file.Tokens {
			if d, _ := file.DirectiveAt(t.Start); (t.Kind == token.String || t.Kind == token.Char) && d.Name != "include" {
				replace(t.Span, literalForC(file.Text(t.Span)))
			}
		}
	}
	if isEmbedded {
		start, end := embeddingLines(source)
		replace(ast.Span{}, start)
		replace(spans.Between(ast.Pos(len(source)), ast.Pos(len(source))), end)
	}
	finished, _ := text.Edit(edits, p.Tokens.LineEnd()) // they do not overlap
	return finished
}

// literalForC rids a literal of trigraphs, which C has and C++17 has not, and of being raw.
func literalForC(literal string) string {
	if raw := rawString().FindStringSubmatch(literal); raw != nil {
		return stringLiteral(strings.ReplaceAll(strings.TrimSuffix(raw[2], ")"+raw[1]), "\r\n", "\n"))
	}
	return trigraph().ReplaceAllStringFunc(literal, func(found string) string { return `?\` + found[1:] })
}

// stringLiteral spells text so that C and C++ read it as it is.
func stringLiteral(text string) string {
	var literal strings.Builder
	for i, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\' || c == '?' && i > 0 && text[i-1] == '?':
			literal.WriteString(`\` + string(c))
		case c == '\n':
			literal.WriteString(`\n`)
		case c < ' ':
			fmt.Fprintf(&literal, `\%03o`, c)
		default:
			literal.WriteByte(c)
		}
	}
	return `"` + literal.String() + `"`
}
