package review

import (
	"bytes"
	"io"
	"strings"

	"github.com/kernport/kernport/internal/diff"
	"github.com/kernport/kernport/internal/project/migrate"
)

// A Layout is a way to print changes.
type Layout int

// The layouts.
const (
	Unified Layout = iota
	SideBySide
	Stat
)

// A Printer writes changes as text. With only Out set, it writes a patch.
type Printer struct {
	Out    io.Writer
	Layout Layout
	// Semantic hides plain renames. Their lines show, as they will be, only around other changes.
	Semantic bool
	Color    bool
	// Terminal keeps source text from driving Out, at the price of exact bytes. So does Color.
	Terminal bool
	// Prefix is put before the paths of a patch. It is empty, or ends in a slash.
	Prefix string
	// Width is the number of columns for SideBySide and Stat.
	Width int

	text    bytes.Buffer
	stats   []stat
	differs bool
}

// Terminals' codes for styles.
const (
	bold      = "\x1b[1m"
	faint     = "\x1b[2m"
	red       = "\x1b[31m"
	green     = "\x1b[32m"
	cyan      = "\x1b[36m"
	markOn    = "\x1b[7m"
	markOff   = "\x1b[27m"
	styleDone = "\x1b[m"
)

// Print writes one change. Finish must follow the last.
func (p *Printer) Print(c migrate.Change) error {
	if !c.Differs() || p.Semantic && isSupport(c) {
		return nil
	}
	if p.Layout == Unified && !p.Semantic && !p.Color && !p.Terminal {
		p.differs = true
		_, err := p.Out.Write(p.prefixed(c).Patch())
		return err
	}
	f := layOut(c)
	hunks := f.hunks(p.shows)
	if p.Semantic && hunks == nil {
		return nil
	}
	p.differs = true
	switch p.Layout {
	case Stat:
		p.count(f)
	case SideBySide:
		p.sideBySide(f, hunks)
	case Unified:
		if steps := versions(c).Steps(); len(steps) == 1 {
			p.unified(f, hunks)
		} else {
			for _, s := range steps {
				f = layOut(migrate.Change{OldPath: s.OldPath, NewPath: s.NewPath, Mode: s.Mode, Before: s.Before, After: s.After})
				p.unified(f, f.hunks(p.shows))
			}
		}
	}
	_, err := p.text.WriteTo(p.Out)
	return err
}

// Finish writes what was held back, and reports whether there was any change to show.
func (p *Printer) Finish() (differs bool, err error) {
	p.writeStats()
	_, err = p.text.WriteTo(p.Out)
	return p.differs, err
}

func (p *Printer) prefixed(c migrate.Change) diff.File {
	f := versions(c)
	for _, path := range []*string{&f.OldPath, &f.NewPath} {
		if *path != "" {
			*path = p.Prefix + *path
		}
	}
	return f
}

func (p *Printer) shows(r row) bool { return r.Changed && (!p.Semantic || !r.plain) }

func (p *Printer) styled(style, text string) string {
	if !p.Color || style == "" || text == "" {
		return text
	}
	return style + text + styleDone
}

func (p *Printer) safe(text string) string {
	if p.Color || p.Terminal {
		return Visible(text)
	}
	return text
}

func (p *Printer) unified(f *file, hunks []hunk) {
	for _, line := range p.prefixed(f.Change).Header() {
		p.text.WriteString(p.styled(bold, p.safe(line)) + "\n")
	}
	for _, h := range hunks {
		// A hidden rename is context, so each side counts the lines that are written.
		h.To = h.From
		for _, r := range h.rows {
			if p.shows(r) && r.Old != 0 || !p.shows(r) && r.New != 0 {
				h.To++
			}
		}
		p.text.WriteString(p.styled(cyan, h.Heading()) + "\n")
		var below strings.Builder
		for _, r := range h.rows {
			if p.shows(r) {
				removed, added := f.words(r)
				p.text.WriteString(p.line("-", red, f.old.line(r.Old), removed))
				below.WriteString(p.line("+", green, f.updated.line(r.New), added))
			} else {
				p.text.WriteString(below.String() + p.line(" ", "", f.updated.line(r.New), nil))
				below.Reset()
			}
		}
		p.text.WriteString(below.String())
	}
}

func (p *Printer) line(sign, style, line string, marks []diff.Range) string {
	if line == "" {
		return ""
	}
	text, at := withoutEnd(line), 0
	end := line[len(text):]
	if !strings.HasSuffix(end, "\n") {
		end += "\n" + diff.NoNewline + "\n"
	}
	if p.Color {
		for _, m := range marks {
			sign += Visible(text[at:m.Start]) + markOn + Visible(text[m.Start:m.End]) + markOff
			at = m.End
		}
	}
	return p.styled(style, sign+p.safe(text[at:])) + end
}

// title names a change for people.
func title(c migrate.Change) string {
	switch c.OldPath {
	case "":
		return Visible(c.NewPath) + " (new)"
	case c.NewPath:
		return Visible(c.NewPath)
	}
	return Visible(c.OldPath + " => " + c.NewPath)
}
