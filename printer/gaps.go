package printer

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/parser"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/printer/internal/stringify"
)

// A gap says what must stand between two tokens. In the string that # makes, any white
// space is one blank, so lines may be broken and indented wherever the source has some.
type gap uint8

const (
	anyGap gap = iota
	noGap
	// A sourceGap is a space that has been written only because the source has one.
	sourceGap
)

var lineSplice = lazy.Regexp(`\\[ \t]*(\r\n?|\n)`)

// isGap reports whether the text between two tokens parts them. A line splice does not.
func isGap(between string) bool {
	return between != "" && (between[0] != '\\' || lineSplice().ReplaceAllString(between, "") != "")
}

// keepGap settles the gap after the token that ends at end, if a macro may make a string of it.
func (p *printer) keepGap(end ast.Pos) {
	p.gap = anyGap
	if len(p.quoted.Spans) == 0 || p.triviumIsNext() || !p.quoted.Hold(end) || !p.quoted.Hold(end-1) {
		return
	}
	if isGap(p.source[end:p.pos]) {
		p.space()
		p.gap = sourceGap
	} else {
		p.gap = noGap
	}
}

// keepsSpelling reports whether Fprint must write a span as the source has it. Another dialect has its own spellings.
func (p *printer) keepsSpelling(span ast.Span) bool {
	return p.from == p.to && span.End > span.Start && int(span.End) <= len(p.source) && p.quoted.Hold(span.Start)
}

// joined reports whether no space or break may be written here.
func (p *printer) joined() bool { return p.gap == noGap || p.muted() }

// quotedArguments parses a file's source again, since the tree that Fprint is given may have been changed.
func quotedArguments(file *ast.File, headers *Headers) (found *stringify.Arguments) {
	found = &stringify.Arguments{}
	if strings.Contains(file.Source, "(") {
		_ = report.Guard(file.Name, func() {
			u := headers.load(file.Name, file.Source, token.Detail{})
			macros := macro.Collect(u.Tokens)
			tree := parser.Parse(file.Name, u.Tokens, parser.Options{Dialect: file.Dialect, Macros: macro.Scope{macros}}, u.Log)
			found = stringify.Find(u.Tokens, macros, tree, u.Headers)
		})
	}
	return found
}
