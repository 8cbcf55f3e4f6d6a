package printer

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

// A trivium is a comment or directive: text between the tree's tokens.
type trivium struct {
	ast.Span
	text string
	// until is the end of the region that a clang-format off comment opens.
	until     ast.Pos
	directive *ast.Directive
	// endsLine is set if no token follows on its line.
	endsLine bool
}

func (p *printer) collectTrivia(file *ast.File) {
	comments := file.Comments
	p.trivia = make([]trivium, 0, len(comments)+len(file.Directives))
	add := func(c ast.Comment) {
		p.trivia, comments = append(p.trivia, trivium{Span: c.Span, text: strings.TrimRight(c.Text, " \t")}), comments[1:]
	}
	for _, d := range file.Directives {
		if !present(p, d) {
			return
		}
		for len(comments) > 0 && comments[0].Start <= d.Start {
			add(comments[0])
		}
		t := trivium{Span: d.Span, text: d.Text, directive: d}
		for ; len(comments) > 0; comments = comments[1:] {
			if c := comments[0]; c.Start >= t.End {
				if !p.continuesLine(t.End, c.Start) || strings.Trim(p.source[t.End:c.Start], " \t") != "" {
					break
				}
				t.text, t.End = t.text+p.source[t.End:c.Start]+c.Text, c.End
			}
		}
		p.trivia = append(p.trivia, t)
	}
	for len(comments) > 0 {
		add(comments[0])
	}
	p.classifyTrivia()
}

func (p *printer) classifyTrivia() {
	on := ast.Pos(len(strings.TrimRight(p.source, " \t\r\n")))
	for i := len(p.trivia) - 1; i >= 0; i-- {
		t := &p.trivia[i]
		p.skipSpace(t.End)
		t.endsLine = t.directive != nil || p.newlines > 0 || int(p.pos) >= len(p.source) || t.End == 0 ||
			i+1 < len(p.trivia) && p.trivia[i+1].Start == p.pos && p.trivia[i+1].endsLine
		if p.format == nil || t.directive != nil {
			continue
		}
		if command, ok := strings.CutPrefix(strings.TrimLeft(t.text, "/* \t"), "clang-format "); ok {
			switch word, _, _ := strings.Cut(strings.TrimRight(command, "*/ \t"), ":"); word {
			case "on":
				on = t.End
			case "off":
				t.until = max(on, t.End)
			}
		}
	}
}

func (p *printer) writeTrivia() {
	if p.mustBreak {
		p.breakLine()
	}
	for p.triviumIsNext() {
		p.trivium()
	}
}

// trivium writes a directive, or a comment that has a line of its own or precedes a token.
func (p *printer) trivium() {
	t := &p.trivia[p.next]
	if p.muted() {
		p.advance(p.pos)
		return
	}
	if t.endsLine && (p.newlines > 0 || t.directive != nil || p.source == "") || p.mustBreak {
		p.breakLine()
	} else if last := p.lastByte(); last != '(' && last != '[' {
		p.space()
	}
	indentation, startsLine := p.indentation(t.Start)
	switch {
	case t.directive != nil:
		p.directive(t, indentation)
	case t.until == 0 && p.fresh && startsLine && t.endsLine:
		p.reindented(t.text, indentation)
	default:
		p.comment(t)
	}
	p.next++
	p.skipSpace(t.End)
	switch {
	case p.muted():
		p.advance(t.End)
		p.writeTrivia()
	case p.newlines > 0 || t.directive != nil || t.End == 0 || int(p.pos) >= len(p.source):
		p.breakLine()
	case !strings.HasSuffix(t.text, "=*/") && (p.between || !strings.ContainsRune(",;)]", rune(p.source[p.pos]))):
		p.space()
	}
}

func (p *printer) comment(t *trivium) {
	if t.until == 0 {
		p.raw(t.text)
		return
	}
	p.raw(p.source[t.Start:t.until])
	p.copied = t.until
}

// directive keeps a directive's text. One that was indented in a block follows the code.
func (p *printer) directive(t *trivium, indentation string) {
	if indentation == "" || p.indent == 0 || strings.ContainsAny(t.text, "\r\n") {
		p.keepIndentation(indentation)
	}
	p.raw(p.directiveText(t))
}

// keepIndentation gives the line just started the source's indentation.
func (p *printer) keepIndentation(indentation string) {
	if p.fresh {
		p.marks[len(p.marks)-1].margin = true
		p.raw(indentation)
	}
}

// reindented moves a comment's later lines along with its first, if all are indented as far.
func (p *printer) reindented(comment, indentation string) {
	if !strings.HasPrefix(comment, "/*") || !strings.Contains(comment, "\n") {
		p.raw(comment)
		return
	}
	lines := strings.Split(comment, "\n")
	for _, text := range lines[1:] {
		if !strings.HasPrefix(text, indentation) && strings.TrimSpace(text) != "" {
			p.raw(comment)
			return
		}
	}
	for i, text := range lines {
		if i > 0 {
			m := p.mark(forced)
			if m.inComment, m.margin = true, strings.TrimSpace(text) == ""; !m.margin {
				text = text[len(indentation):]
			}
		}
		p.raw(strings.TrimSuffix(text, "\r"))
	}
}

// trailingComment writes a comment that follows code, and the lines that continue it in its column.
// They take no room, so that a comment never makes code wrap.
func (p *printer) trailingComment() {
	t, width := &p.trivia[p.next], p.width
	opensBlock := p.lastByte() == '{'
	if len(p.text) == p.codeEnd {
		p.text = append(p.text, commentTab...)
	} else {
		p.space()
	}
	p.comment(t)
	p.next++
	p.skipSpace(t.End)
	for column := -1; p.newlines == 1 && p.triviumIsNext() && !opensBlock && !p.muted(); {
		more := &p.trivia[p.next]
		if column < 0 {
			column = p.column(t.Start)
		}
		if !strings.HasPrefix(more.text, "//") || !strings.HasPrefix(t.text, "//") || more.until > 0 || p.column(more.Start) != column {
			break
		}
		p.text = append(append(append(p.text, p.lineEnd...), commentTab...), more.text...)
		p.next++
		p.skipSpace(more.End)
	}
	p.width, p.mustBreak = width, !p.muted()
}

// turnsOffBefore reports whether the text at pos will be written as it stands.
func (p *printer) turnsOffBefore(pos ast.Pos) bool {
	for i := p.next; i < len(p.trivia) && p.trivia[i].Start < pos; i++ {
		if p.trivia[i].until > pos {
			return true
		}
	}
	return pos < p.copied
}
