package printer

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/parser"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/printer/internal/language"
	"github.com/kernport/kernport/printer/internal/stringify"
)

// An Error is why Format refused a file.
type Error struct{ Diagnostic diag.Diagnostic }

// Error returns the diagnostic's one-line form.
func (e *Error) Error() string { return e.Diagnostic.String() }

// formatting is what Format knows beside the tree.
type formatting struct {
	tokens *token.File
	detail token.Detail
	macros macro.Scope
	quoted *stringify.Arguments
	// edits holds the only changes to tokens.
	edits []respelling
}

// drafts saves growing a draft anew for each file.
var drafts = sync.Pool{New: func() any { return new(draft) }}

// Format lays out a source file in c.Style. c.Dialect is the source's own; if it is 0,
// the name's extension gives it.
//
// Tokens, comments and directives stay as they are, except that attribute forms such as
// __attribute__((shared)) become keywords and << < is closed up. So does any string
// that a macro may make of its arguments. Format checks that against its result. If the check
// fails, or the file is binary, is plainly in another language or has an unclosed comment
// or bracket, it returns an *Error. Other text that it cannot parse is left as it is.
func Format(name string, source []byte, c Config) (out []byte, err error) {
	if isC, sure := language.ByName(name); sure && !isC {
		return nil, otherLanguage(name, "name")
	}
	source, form := charset.Decode(source)
	problems := report.Unreadable(name, source)
	if problems == nil {
		problems = report.Guard(name, func() { out, err = formatText(name, source, c, token.Detail{}) })
	}
	if problems != nil {
		return nil, &Error{problems[0]}
	}
	return form.Encode(out), err
}

func formatText(name string, source []byte, c Config, detail token.Detail) (out []byte, err error) {
	u := c.Headers.load(name, string(source), detail)
	tokens := u.Tokens
	isC, _ := language.ByName(name)
	if !isC && !language.LinesAreC(tokens) {
		return nil, otherLanguage(name, "content")
	}
	f := &formatting{tokens: tokens, detail: detail, macros: macro.Scope{macro.Collect(tokens)}}
	log := report.NewLog(name, tokens.Source)
	file := parser.Parse(name, tokens, parser.Options{Dialect: cmp.Or(c.Dialect, dialect.OfPath(name)), Macros: f.macros}, log)
	if problems := log.Diagnostics(); len(problems) > 0 {
		if problems[0].Name == report.Unclosed.Name {
			problems[0].Advice = "close it, and format again"
		}
		return nil, &Error{problems[0]}
	}
	if !isC && !language.TreeIsC(tokens, file) {
		return nil, otherLanguage(name, "content")
	}
	f.quoted = stringify.Find(tokens, f.macros[0], file, u.Headers)
	spare := drafts.Get().(*draft)
	defer drafts.Put(spare)
	p := &printer{draft: draft{text: spare.text[:0], marks: spare.marks[:0]}, style: c.Style.settled(), format: f, quoted: f.quoted}
	// Room for a blank after every comma and line spares copying a table as it grows.
	p.text = slices.Grow(p.text, len(source)+bytes.Count(source, []byte(","))+bytes.Count(source, []byte("\n"))+len(source)/64)
	p.follow(file)
	p.line()
	p.node(file)
	out = p.finish(true)
	spare.text, spare.marks = p.text, p.marks
	if p.misplaced {
		return formatText(name, source, c, token.Detail{All: true})
	}
	if at, changed := f.firstChange(out); changed {
		if i := slices.IndexFunc(tokens.Tokens, isStray); i >= 0 {
			log.Error(report.Unformatted, tokens.Tokens[i].Span, "this stray character would change its meaning if the code were laid out")
			log.Entries[0].Advice = "remove it, and format again"
		} else {
			log.Error(report.Internal, at, "formatting would change the code from here on")
		}
		return nil, &Error{log.Diagnostics()[0]}
	}
	return out, nil
}

func otherLanguage(name, evidence string) error {
	log := report.NewLog(name, "")
	log.Error(report.OtherLanguage, ast.Span{}, "by its "+evidence+", this file is not C, C++, CUDA, HIP or OpenCL")
	return &Error{log.Diagnostics()[0]}
}

// isStray finds the # that would start a directive at the start of a line, and the quote or backslash that a line's end decides.
func isStray(t token.Token) bool {
	return t.Kind == token.Stray || t.Kind == token.Hash && !t.InDirective
}

// codeBefore returns the end of the last token from start up to limit that is in no
// directive, and whether the brackets there pair up.
func (f *formatting) codeBefore(start, limit ast.Pos) (end ast.Pos, balanced bool) {
	depth := 0
	for _, t := range f.tokens.Within(ast.Span{Start: start, End: max(start, limit)}) {
		if t.InDirective {
			continue
		}
		switch end = t.End; t.Kind {
		case token.LBrace, token.LParen:
			depth++
		case token.RBrace, token.RParen:
			depth--
		}
	}
	return end, depth == 0
}
