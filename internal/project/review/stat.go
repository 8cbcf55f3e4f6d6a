package review

import (
	"fmt"
	"strconv"
	"strings"
)

// A stat counts the lines that change in one file.
type stat struct {
	title          string
	added, removed int
}

func (p *Printer) count(f *file) {
	s := stat{title: title(f.Change)}
	for _, r := range f.rows {
		if p.shows(r) {
			s.added, s.removed = s.added+min(r.New, 1), s.removed+min(r.Old, 1)
		}
	}
	p.stats = append(p.stats, s)
}

func (p *Printer) writeStats() {
	if p.stats == nil {
		return
	}
	var added, removed, most, widest int
	for _, s := range p.stats {
		added, removed = added+s.added, removed+s.removed
		most, widest = max(most, s.added+s.removed), max(widest, widthOf(s.title))
	}
	digits := len(strconv.Itoa(most))
	widest = min(widest, p.Width*2/3)
	room := max(p.Width-widest-digits-len("  |  "), fewestCells)
	bar := func(mark string, lines int) string {
		if most > room && lines > 0 {
			lines = max(lines*(room-1)/most, 1)
		}
		return strings.Repeat(mark, lines)
	}
	for _, s := range p.stats {
		padding := strings.Repeat(" ", max(widest-widthOf(s.title), 0))
		bars := p.styled(green, bar("+", s.added)) + p.styled(red, bar("-", s.removed))
		line := fmt.Sprintf(" %s%s | %*d %s", s.title, padding, digits, s.added+s.removed, bars)
		p.text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	fmt.Fprintf(&p.text, " %s changed, %s(+), %s(-)\n", Counted(len(p.stats), "file"), Counted(added, "insertion"), Counted(removed, "deletion"))
}

func widthOf(text string) (cells int) {
	for _, r := range text {
		cells += cellsOf(r)
	}
	return cells
}

// Counted writes a number with its noun.
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
