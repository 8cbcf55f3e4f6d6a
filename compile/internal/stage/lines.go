package stage

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/token"
)

const byteOrderMark = "\xef\xbb\xbf"

var branchEnds = []string{"else", "elif", "elifdef", "elifndef", "endif"}

// markLines adds #line directives to a translation, so that every compiler's messages, __FILE__,
// __LINE__ and debug information name the original. origin leads from an offset in text to one in source.
func markLines(name, source, text string, origin func(int) int) []byte {
	file := token.Lex(text)
	sourceLines, textLines := report.NewLog(name, source), report.NewLog(name, text)
	var out bytes.Buffer
	fmt.Fprintf(&out, "#line 1 %s\n", quote(name))
	copied := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	// After a #line of the user's own, lines are counted from it and not from the file's start.
	end := len(text)
	if i := slices.IndexFunc(file.Directives, func(d token.Directive) bool { return d.Name == "line" }); i >= 0 {
		end = int(file.Directives[i].Start)
	}
	drift, marked, unsure := 0, false, false
	for _, t := range file.Within(ast.Span{End: ast.Pos(end)}) {
		if !t.StartsLine {
			continue
		}
		d, inDirective := file.DirectiveAt(t.Start)
		start := len(strings.TrimRight(text[:t.Start], " \t"))
		if before := text[:start]; (start == copied || endsLine(before)) && (!inDirective || d.Start == t.Start) {
			line := sourceLines.Line(ast.Pos(min(origin(int(t.Start)), len(source))))
			if now := line - textLines.Line(t.Start); now != drift || unsure {
				fmt.Fprintf(&out, "%s#line %d\n", text[copied:start], line)
				copied, drift, marked, unsure = start, now, true, false
			}
		}
		// The compiler may have skipped the branch, and the marks in it.
		unsure = unsure || marked && inDirective && slices.Contains(branchEnds, d.Name)
	}
	out.WriteString(text[copied:])
	return out.Bytes()
}

// endsLine reports whether text ends with a line end that no backslash joins to the next line.
func endsLine(text string) bool {
	line, ended := strings.CutSuffix(text, "\n")
	return ended && !strings.HasSuffix(strings.TrimRight(line, "\r \t"), `\`)
}

// quote writes a C string literal.
func quote(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\':
			out.WriteString(`\` + string(c))
		case c < ' ':
			fmt.Fprintf(&out, `\%03o`, c)
		default:
			out.WriteByte(c)
		}
	}
	return `"` + out.String() + `"`
}
