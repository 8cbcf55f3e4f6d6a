package review

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/kernport/kernport/internal/diff"
)

const (
	tabStop      = 4
	fewestCells  = 12
	columnBorder = " | "
)

func (p *Printer) sideBySide(f *file, hunks []hunk) {
	digits := len(strconv.Itoa(max(len(f.old.lines), len(f.updated.lines))))
	margin := digits + len(" - ")
	cells := max((p.Width-len(columnBorder))/2-margin, fewestCells)
	column := func(number int, sign, style, line string, marks []diff.Range) []string {
		if number == 0 {
			return nil
		}
		parts := p.wrap(withoutEnd(line), marks, cells)
		for i := range parts {
			label := ""
			if i == 0 {
				label = strconv.Itoa(number)
			}
			parts[i] = p.styled(faint, fmt.Sprintf("%*s ", digits, label)) + p.styled(style, sign+" "+parts[i])
		}
		return parts
	}
	p.text.WriteString(p.styled(bold, title(f.Change)) + "\n")
	for _, h := range hunks {
		p.text.WriteString(p.styled(cyan, h.Heading()) + "\n")
		for _, r := range h.rows {
			var left, right []string
			if p.shows(r) {
				removed, added := f.words(r)
				left = column(r.Old, "-", red, f.old.line(r.Old), removed)
				right = column(r.New, "+", green, f.updated.line(r.New), added)
			} else if r.New != 0 {
				left = column(r.Old, " ", "", f.updated.line(r.New), nil)
				right = column(r.New, " ", "", f.updated.line(r.New), nil)
			}
			for i := range max(len(left), len(right)) {
				left, right = append(left, strings.Repeat(" ", margin+cells)), append(right, "")
				p.text.WriteString(strings.TrimRight(left[i]+p.styled(faint, columnBorder)+right[i], " ") + "\n")
			}
		}
	}
	p.text.WriteString("\n")
}

// wrap cuts a line into parts that fill a column exactly, so that nothing is hidden.
func (p *Printer) wrap(line string, marks []diff.Range, cells int) (parts []string) {
	var part strings.Builder
	used, marked := 0, false
	setMark := func(on bool) {
		switch {
		case !p.Color || on == marked:
		case on:
			part.WriteString(markOn)
		default:
			part.WriteString(markOff)
		}
		marked = on
	}
	finish := func() {
		setMark(false)
		parts = append(parts, part.String()+strings.Repeat(" ", cells-used))
		part.Reset()
		used = 0
	}
	write := func(text string, on bool) {
		for _, r := range Visible(text) {
			shown, size := string(r), cellsOf(r)
			if r == '\t' {
				size = tabStop - used%tabStop
				shown = strings.Repeat(" ", size)
			}
			if used+size > cells {
				finish()
			}
			setMark(on)
			part.WriteString(shown)
			used += size
		}
	}
	at := 0
	for _, m := range marks {
		write(line[at:m.Start], false)
		write(line[m.Start:m.End], true)
		at = m.End
	}
	write(line[at:], false)
	finish()
	return parts
}

// cellsOf returns how many columns of a terminal a character takes.
func cellsOf(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}
