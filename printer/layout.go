package printer

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/kernport/kernport/internal/front/token"
)

// What a layout pays for. Of two ways to lay out a group, the cheaper is taken.
const (
	breakCost    = 10
	depthCost    = 2 // more for each group around the break
	rigidCost    = 30
	overflowCost = 50
	shiftCost    = 3 // for each column by which a lambda's body moves right
)

// hangCosts is the price of moving a whole group to the next line.
var hangCosts = [...]int{list: 19, stack: 14, value: 9, tail: 9, name: 30}

// maxTrials bounds how many nested groups are each tried both ways.
const maxTrials = 6

// A layout chooses a draft's line breaks.
type layout struct {
	style   Style
	lineEnd string
	text    []byte
	marks   []mark
	out     []byte
	trials  int
	// misplaced is set if rows that were laid out early needed another indentation.
	misplaced bool
	progress
}

type progress struct {
	// written is how much of the text is in out.
	written int32
	// origin is the width at which the current line would have column 0.
	origin      int
	lines, cost int
}

// A frame is what a group inherits.
type frame struct {
	// block is the statement's indentation, and base that of the innermost part on a line of its own.
	block, base int
	// shift is how far a nest has moved its lines.
	shift, depth int
}

// finish returns the draft laid out. A whole file ends its last line.
func (p *printer) finish(whole bool) []byte {
	p.mark(line)
	l := layout{style: p.style, lineEnd: cmp.Or(p.lineEnd, "\n"), text: p.text, marks: p.marks}
	l.out = make([]byte, 0, len(p.text)+len(p.text)/3+16)
	l.findReaches(0)
	l.statements(0, len(l.marks)-1, frame{})
	p.misplaced = p.misplaced || l.misplaced
	out := bytes.TrimRight(append(l.out, l.text[l.written:]...), " \t")
	if whole && len(out) > 0 {
		if out = bytes.TrimRight(out, "\r\n"); len(out) > 0 {
			out = append(out, l.lineEnd...)
		}
	}
	out = alignComments(out, p.style)
	if strings.HasPrefix(p.source, token.BOM) {
		out = append([]byte(token.BOM), out...)
	}
	return out
}

func (l *layout) column(i int) int { return int(l.marks[i].width) - l.origin }

// overflow is how far the line passes the limit if it ends at mark i.
func (l *layout) overflow(i int) int {
	over := l.column(i) - l.style.limit
	if at := l.marks[i].at; at > 0 && l.text[at-1] == ' ' {
		over--
	}
	return max(over, 0)
}

// reach returns the first mark from i on at which the line could end.
func (l *layout) reach(i int) int { return int(l.marks[i].reach) }

func (l *layout) findReaches(from int) {
	var next int32
	for i := len(l.marks) - 1; i >= from; i-- {
		m := &l.marks[i]
		if m.kind != erased && m.kind != closing && (m.kind != opening || m.shape >= list) {
			next = int32(i)
		}
		m.reach = next
	}
}

func (l *layout) newline(i, indent int, f frame) {
	m := &l.marks[i]
	l.cost += overflowCost * l.overflow(i)
	end := m.at
	for !m.inComment && end > l.written && (l.text[end-1] == ' ' || l.text[end-1] == '\t') {
		end--
	}
	if end > l.written || m.inComment {
		l.out = append(l.out, l.text[l.written:end]...)
	} else {
		l.out = bytes.TrimRight(l.out, " \t")
	}
	if len(l.out) > 0 {
		if l.out = append(l.out, l.lineEnd...); m.blank {
			l.out = append(l.out, l.lineEnd...)
		}
	}
	if m.margin {
		indent = 0
	}
	spaces := indent
	if l.style.tabs {
		for n := min(f.block, indent) / l.style.tabWidth; n > 0; n-- {
			l.out = append(l.out, '\t')
			spaces -= l.style.tabWidth
		}
	}
	l.out = pad(l.out, spaces)
	l.written, l.origin = m.at, int(m.width)-indent
	l.lines++
}

func pad(out []byte, n int) []byte {
	const spaces = "                                "
	for ; n > 0; n -= len(spaces) {
		out = append(out, spaces[:min(n, len(spaces))]...)
	}
	return out
}

// statements lays out marks that are in no group.
func (l *layout) statements(from, to int, f frame) {
	for i := from; i < to; i++ {
		switch m := &l.marks[i]; m.kind {
		case line, forced:
			f.block = int(m.indent) + f.shift
			f.base = f.block
			l.newline(i, f.block, f)
		case laidOut:
			l.origin, l.misplaced = int(m.width-m.indent), l.misplaced || f.shift != 0
		case opening, nesting:
			i = l.inner(i, f)
		}
	}
}

// inner lays out the group or nest that opens at i, and returns the index of its end.
func (l *layout) inner(i int, f frame) int {
	m := &l.marks[i]
	end := int(m.end)
	switch {
	case m.kind == nesting:
		// Of a body, only its place counts towards a choice outside it.
		cost := l.cost + overflowCost*l.overflow(l.reach(i+1)) + shiftCost*(f.base-f.block)
		l.statements(i+1, end, frame{block: f.block, base: f.base, shift: f.base - int(m.indent)})
		l.origin -= int(l.marks[end].width - m.width)
		l.cost = cost
	case m.broken || l.overflow(l.reach(end)) > 0:
		l.choose(i, f)
	case m.hasNest:
		for j := i + 1; j < end; j++ {
			if l.marks[j].kind == nesting {
				j = l.inner(j, f)
			}
		}
	}
	return end
}

// choose lays out a group that does not fit, where it stands or on the next line.
func (l *layout) choose(i int, f frame) {
	m := &l.marks[i]
	indent := f.base + l.style.continuation
	if m.shape == name {
		indent = f.base
	}
	indent = min(indent, max(l.style.limit, f.block))
	switch {
	case m.hung, (m.shape == list || m.shape == tail) && l.trials >= maxTrials && l.column(i) > indent+l.style.limit/4:
		l.hang(i, indent, f)
		return
	case m.shape < list || l.column(i) <= indent || l.trials >= maxTrials:
		l.stay(i, f)
		return
	}
	l.trials++
	start, length := l.progress, len(l.out)
	l.stay(i, f)
	stayed, stayCost := l.progress, l.total(int(m.end))
	if stayCost > start.cost+hangCosts[m.shape] {
		// The second way is written after the first, from a copy of the line's start.
		line := bytes.LastIndexAny(l.out[:length], "\r\n") + 1
		middle := len(l.out)
		l.progress, l.out = start, append(l.out, l.out[line:length]...)
		if l.hang(i, indent, f); l.total(int(m.end)) < stayCost {
			l.out = append(l.out[:line], l.out[middle:]...)
		} else {
			l.progress, l.out = stayed, l.out[:middle]
		}
	}
	l.trials--
}

// total is the cost so far, with that of the line that goes on past mark i.
func (l *layout) total(i int) int { return l.cost + overflowCost*l.overflow(l.reach(i)) }

func (l *layout) hang(i, indent int, f frame) {
	l.newline(i, indent, f)
	l.cost += hangCosts[l.marks[i].shape] + depthCost*f.depth
	f.base = indent
	l.fill(i, indent, f)
}

func (l *layout) stay(i int, f frame) {
	align := min(l.column(i), max(l.style.limit, f.block))
	switch l.marks[i].shape {
	case value, tail, name:
		align = f.base + l.style.continuation
	case row:
		align = int(l.marks[i].indent) + f.shift
		f.block = align
	case subchain:
		f.base = align
		align += l.style.continuation
	case list:
		if _, more, _ := l.part(i+1, int(l.marks[i].end)); more {
			f.base = align
		}
	default:
		f.base = align
	}
	l.fill(i, align, f)
}

// part finds the end of a group's part that starts at i: its next break, if there is one.
func (l *layout) part(i, end int) (next int, more, broken bool) {
	for ; i < end; i++ {
		switch m := &l.marks[i]; m.kind {
		case soft, forced, line:
			return i, true, broken
		case opening, nesting:
			i, broken = int(m.end), broken || m.broken
		}
	}
	return l.reach(end), false, broken
}

// fill breaks a group before each part that does not fit, and after one that took several lines.
func (l *layout) fill(open, align int, f frame) {
	shape, end := l.marks[open].shape, int(l.marks[open].end)
	everywhere := shape == ladder || shape == stack
	if l.style.limit == noLimit {
		everywhere = false
	}
	f.depth++
	lines := l.lines
	for i := open + 1; i < end; i++ {
		switch kind := l.marks[i].kind; kind {
		case opening, nesting:
			i = l.inner(i, f)
		case soft, forced, line:
			if kind == soft && !everywhere {
				next, _, broken := l.part(i+1, end)
				if l.overflow(next) == 0 && (l.style.limit == noLimit || !broken && l.lines == lines) {
					continue
				}
			}
			l.newline(i, align, f)
			l.cost += breakCost + depthCost*(f.depth-1)
			if shape == rigid {
				l.cost += rigidCost
			}
			lines, f.base = l.lines, align
		}
	}
}
