package rtc

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
)

// holeName stands in a text for a part that is known only at run time.
const holeName = "kernport_part"

// A text is a string that host code makes, with the place where each of its bytes is spelled.
type text struct {
	value   []byte
	origins []origin
}

type origin struct {
	ast.Span
	// in is nil for a byte that is not spelled in the file.
	in *literal
}

// A literal says how new text is spelled in a string, or in an argument that a macro makes one of.
type literal struct {
	isEscaped bool
	format    *format
	// closer ends a raw string.
	closer string
	// isOneLine is set where a line break cannot be written.
	isOneLine bool
}

// A format is the notation of a function that fills in a string.
type format struct {
	// fields matches a doubled sign, or a field.
	fields  func() *regexp.Regexp
	doubler *strings.Replacer
}

var (
	printfFormat = &format{lazy.Regexp(`^(%%|%[-+#0-9.*]*[hlzjtL]*[diuoxXeEfFgGaAcsp])`), strings.NewReplacer("%", "%%")}
	bracesFormat = &format{lazy.Regexp(`^(\{\{|\}\}|\{[^{}]*\})`), strings.NewReplacer("{", "{{", "}", "}}")}
	escaper      = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
)

func (t *text) add(value string, from origin) {
	for i := range len(value) {
		t.value, t.origins = append(t.value, value[i]), append(t.origins, from)
	}
}

// addUnspelled adds text that no edit may change. Diagnostics in it go to a place.
func (t *text) addUnspelled(value string, at ast.Span) { t.add(value, origin{Span: at}) }

func (t *text) addText(other *text) {
	t.value, t.origins = append(t.value, other.value...), append(t.origins, other.origins...)
}

// addString adds the value of a string literal.
func (t *text) addString(source string, whole ast.Span, in literal) {
	spelling := source[whole.Start:whole.End]
	start, end := strings.IndexByte(spelling, '"')+1, strings.LastIndexByte(spelling, '"')
	delimiter, _, hasBody := strings.Cut(spelling[start:], "(")
	if in.isEscaped = !strings.HasSuffix(spelling[:start], `R"`) || !hasBody; !in.isEscaped {
		in.closer, start, end = ")"+delimiter+`"`, start+len(delimiter)+1, end-len(delimiter)-1
	}
	t.addSpelled(source, spans.Between(whole.Start+ast.Pos(start), whole.Start+ast.Pos(max(start, end))), &in)
}

func (t *text) addSpelled(source string, body ast.Span, in *literal) {
	for at := body.Start; at < body.End; {
		rest := source[at:body.End]
		spelled, value, from := rest[:1], rest[:1], in
		switch {
		case strings.HasPrefix(rest, "\r\n"):
			spelled, value = rest[:2], "\n"
		case in.isEscaped && rest[0] == '\\' && len(rest) > 1:
			spelled, value = token.Escape(rest)
		case in.format != nil && strings.ContainsAny(spelled, "%{}") && in.format.fields().MatchString(rest):
			if spelled = in.format.fields().FindString(rest); spelled != value+value {
				value, from = holeName, nil
			}
		}
		t.add(value, origin{spans.Between(at, at+ast.Pos(len(spelled))), from})
		at += ast.Pos(len(spelled))
	}
}

var statementHole = lazy.Regexp(`(?:^|[;{}\n])\s*((?:` + holeName + `[ \t]*)+)(?:[\n}#]|$|extern\b|template\b|__)`)

// code returns the text for the parser. A hole that stands where whole statements do is blank.
func (t *text) code() string {
	code := slices.Clone(t.value)
	for at := statementHole().FindSubmatchIndex(code); at != nil; at = statementHole().FindSubmatchIndex(code) {
		copy(code[at[2]:at[3]], strings.Repeat(" ", at[3]-at[2]))
	}
	return string(code)
}

// place returns where a part of the text is spelled or, if that is in several strings, where it starts.
func (t *text) place(part ast.Span) ast.Span {
	first := t.origins[min(int(part.Start), len(t.origins)-1)]
	if last := t.origins[min(max(int(part.End), 1), len(t.origins))-1]; last.in == first.in && last.End > first.End {
		first.End = last.End
	}
	return first.Span
}

// respell returns the edits of the file that replace a part of the text. It fails if that has a hole, or the string cannot hold the new text.
func (t *text) respell(part ast.Span, with string) (edits []edit.Edit, ok bool) {
	replaced := t.origins[part.Start:part.End]
	if len(replaced) == 0 {
		replaced = []origin{t.insertionPoint(int(part.Start), with)}
	}
	for i, o := range replaced {
		if o.in == nil {
			return nil, false
		} else if last := len(edits) - 1; i > 0 && o.in == replaced[i-1].in {
			edits[last].End = o.End
		} else {
			edits = append(edits, edit.Edit{Span: o.Span})
		}
	}
	in := replaced[0].in
	if in.format != nil {
		with = in.format.doubler.Replace(with)
	}
	if in.isEscaped {
		with = escaper.Replace(with)
	}
	edits[0].Pieces = []edit.Piece{edit.Text(with)}
	return edits, (!in.isOneLine || !strings.Contains(with, "\n")) && (in.closer == "" || !strings.Contains(with, in.closer))
}

// insertionPoint puts what closes an expression after the byte before it, and other text before the next byte.
func (t *text) insertionPoint(at int, inserted string) origin {
	hasNext := at < len(t.origins) && t.origins[at].in != nil
	if at > 0 && t.origins[at-1].in != nil && (!hasNext || strings.IndexAny(inserted, ")]},.") == 0) {
		before := t.origins[at-1]
		return origin{spans.Between(before.End, before.End), before.in}
	} else if hasNext {
		next := t.origins[at]
		return origin{spans.Between(next.Start, next.Start), next.in}
	}
	return origin{}
}
