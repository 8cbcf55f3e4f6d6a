package printer

import (
	"cmp"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/parser"
	"github.com/kernport/kernport/internal/front/token"
)

// mostMarks is how many marks the rows of a long table may gather before they are laid out.
const mostMarks = 1 << 12

// rows writes the elements of a braced list.
type rows struct {
	*printer
	current group
	// start is the index of the mark from which the rows are not laid out yet, or 0 if they are left to the end.
	start int
	// nestsBefore is the count of nests before the last element.
	nestsBefore int
}

// elements keeps the source's rows, and fills lines with each.
func (p *printer) elements(x *ast.InitList) {
	var gaps token.Gaps
	if p.format != nil {
		gaps = p.format.tokens.Gaps.Within(x.Span)
	}
	r := rows{printer: p, current: p.open(row)}
	// With no limit, a list on one line stays there.
	if len(gaps) > 0 && !p.joined() && (p.style.limit != noLimit || !p.wasOneLine(x.Span)) {
		r.start = r.current.pen.lineMark
	}
	for i, element := range x.Elems {
		for _, gap := range gaps.Before(x, i) {
			r.gap(gap)
		}
		if i > 0 {
			r.separate()
		}
		r.write(element)
	}
	p.wordIf(x.TrailingComma, ",")
	p.close(r.current)
}

func (r *rows) gap(gap token.Gap) {
	if r.muted() && gap.End < r.copied {
		r.passOver(gap.End)
		return
	}
	for element := range parser.Elements(r.format.tokens, gap) {
		r.separate()
		r.write(element)
	}
}

func (r *rows) write(element ast.Expr) {
	r.nestsBefore = r.nests
	r.expr(element, noComma)
}

func (r *rows) separate() {
	r.word(",")
	isFull := r.start > 0 && len(r.marks)-r.start > mostMarks && !r.joined()
	switch {
	case r.newlines > 0 || r.mustBreak:
		if r.close(r.current); isFull {
			r.layOut()
		}
		r.line()
		r.current = r.open(row)
	case isFull && r.style.limit != noLimit && int(r.width-r.current.pen.width) > r.style.limit:
		// The row goes on as a new group, which breaks where the whole would: also after an element of several lines.
		r.close(r.current)
		r.layOut()
		r.current = group{len(r.marks), r.pen}
		r.mark(opening).shape = row
		r.forceds++
		if r.soft(); r.nests > r.nestsBefore {
			r.marks[len(r.marks)-1].kind = forced
		}
	default:
		r.soft()
	}
}

// layOut replaces the text and marks of the rows so far by their lines, since marks take many times a table's memory.
func (r *rows) layOut() {
	first := r.marks[r.start]
	r.mark(line)
	l := layout{style: r.style, lineEnd: cmp.Or(r.lineEnd, "\n"), text: r.text, marks: r.marks, out: r.spare[:0]}
	if l.written, l.origin = first.at, int(first.width-first.indent); first.margin {
		l.origin = int(first.width)
	}
	if first.kind == laidOut {
		// The comma before it keeps a new line from being taken for the file's first.
		l.written--
	} else {
		r.start++
	}
	from := l.written
	l.findReaches(r.start)
	l.statements(r.start, len(r.marks)-1, frame{block: int(r.indent), base: int(r.indent)})
	r.misplaced = r.misplaced || l.misplaced
	l.out = append(l.out, l.text[l.written:]...)
	r.spare = l.out
	r.text, r.marks = append(r.text[:from], r.spare...), r.marks[:r.start]
	r.mark(laidOut).indent = r.width - int32(l.origin)
	r.lineMark, r.codeEnd = r.start, -1
}
