package printer

import (
	"strings"
	"unicode/utf8"
)

// A markKind says what may or must happen at a place in a draft.
type markKind uint8

const (
	erased markKind = iota
	soft            // the group may break here
	forced          // the group breaks here
	line            // a statement starts its line here
	opening
	closing
	// A nest is a braced body inside an expression or type. Its lines follow the
	// indentation of the line that opens it, and it adds nothing to that line's width.
	nesting
	unnesting
	// The text before a laidOut mark has its line breaks already, and indent is the column that it ends at.
	laidOut
)

// A shape says how a group breaks when it does not fit.
type shape uint8

const (
	chain    shape = iota // fills lines, aligned with its start
	subchain              // a chain that is an operand: indented from its start
	rigid                 // a chain that breaks only as a last resort
	row                   // fills lines at the statement's indentation
	ladder                // breaks everywhere, aligned with its start
	list                  // a chain that may move to the next line instead
	stack                 // a ladder that may move to the next line instead
	value                 // may move to the next line, and would rather do so than break
	tail                  // a call after a call, or a launch after a template: a value that costs more to move
	name                  // may move to the next line, with no indentation
)

type mark struct {
	// at is an offset in the text, and width the columns written before it.
	at, width int32
	// end is the index of the mark that ends a group or nest.
	end    int32
	reach  int32
	indent int32
	kind   markKind
	shape  shape
	// blank puts an empty line first; margin leaves the line unindented.
	blank, margin bool
	// inComment keeps the white space that ends the line before.
	inComment bool
	// A hung group must start on a new line, and a broken one has a forced break.
	hung, broken, hasNest bool
}

// commentTab stands in the text before a comment that is aligned with its neighbours.
// No source has it, since a file with a NUL is binary.
const commentTab = "\x00"

// A draft is text with no line breaks chosen yet.
type draft struct {
	text  []byte
	marks []mark
	// spare is where the rows of a table are laid out.
	spare []byte
	pen
}

// A pen is the state of a draft's last line.
type pen struct {
	width, indent int32
	// lineMark is the index of the mark that starts the current statement's line.
	lineMark int
	// codeEnd is the offset after the last token.
	codeEnd        int
	forceds, nests int
	// fresh is set at the start of a line, and between while no statement has begun.
	fresh, between bool
	// mustBreak is set after a comment or directive that ends its line.
	mustBreak bool
}

func (p *printer) mark(kind markKind) *mark {
	p.marks = append(p.marks, mark{at: int32(len(p.text)), width: p.width, indent: p.indent, kind: kind})
	return &p.marks[len(p.marks)-1]
}

func (p *printer) lastByte() byte {
	if len(p.text) == 0 {
		return ' '
	}
	return p.text[len(p.text)-1]
}

func (p *printer) space() {
	if p.gap == sourceGap {
		p.gap = anyGap
	}
	if !p.fresh && p.lastByte() != ' ' && !p.joined() {
		p.text = append(p.text, ' ')
		p.width++
	}
}

// raw writes text that may span lines or hold more than ASCII. Its first line counts as its width.
func (p *printer) raw(text string) {
	if p.format == nil && strings.Contains(text, commentTab) {
		p.fail("%q has a NUL byte", text)
	}
	first, _, _ := strings.Cut(text, "\n")
	p.text = append(p.text, text...)
	p.width += int32(utf8.RuneCountInString(first))
	p.fresh = false
}

// line starts a statement's line, after a blank one if the source has it.
func (p *printer) line() {
	p.space()
	p.tightLine()
}

// tightLine is a line that leaves no space behind if it is joined.
func (p *printer) tightLine() {
	if p.between = true; p.joined() {
		return
	}
	if !p.fresh || p.marks[len(p.marks)-1].kind != line {
		p.mark(line)
	}
	p.lineMark = len(p.marks) - 1
	m := &p.marks[p.lineMark]
	m.indent, m.blank = p.indent, p.newlines > 1
	p.fresh, p.mustBreak = true, false
}

func (p *printer) setBlank(blank bool) {
	if p.fresh {
		p.marks[len(p.marks)-1].blank = blank
	}
}

// breakLine starts a line wherever the draft is.
func (p *printer) breakLine() {
	if p.between {
		p.line()
		return
	}
	if p.mustBreak = false; p.fresh || p.joined() {
		return
	}
	switch last := &p.marks[len(p.marks)-1]; {
	case int(last.at) == len(p.text) && last.kind == soft:
		last.kind = forced
	case int(last.at) == len(p.text) && last.kind == opening && last.shape >= list:
		last.hung = true
	default:
		p.mark(forced)
	}
	p.forceds++
	p.fresh = true
}

// soft writes a space at which the current group may break.
func (p *printer) soft() {
	if p.fresh || p.joined() {
		return
	}
	p.space()
	p.mark(soft)
	p.keepBreak()
}

// keepBreak keeps the source's own line break, when no column limit would make one.
func (p *printer) keepBreak() {
	if p.style.limit == noLimit && p.newlines > 0 {
		p.breakLine()
	}
}

// A group is an open group or nest.
type group struct {
	index int
	pen   pen
}

func (p *printer) open(s shape) group {
	if s < list {
		p.settle()
	}
	g := group{len(p.marks), p.pen}
	// Where only the source has a gap, it is a line break if the source's is.
	if s >= list && (p.fresh || p.joined() || p.gap == sourceGap && p.newlines == 0) {
		s = chain
	}
	p.mark(opening).shape = s
	if s >= list && p.gap == sourceGap {
		p.breakLine()
	} else if s >= list {
		p.keepBreak()
	}
	return g
}

func (p *printer) close(g group) {
	p.mark(closing)
	m := &p.marks[g.index]
	m.end, m.broken, m.hasNest = int32(len(p.marks)-1), p.forceds > g.pen.forceds, p.nests > g.pen.nests
}

func (p *printer) nest() group {
	p.mark(nesting)
	return group{len(p.marks) - 1, p.pen}
}

func (p *printer) unnest(g group) {
	p.mark(unnesting)
	p.marks[g.index].end = int32(len(p.marks) - 1)
	p.width, p.forceds, p.lineMark = g.pen.width, g.pen.forceds, g.pen.lineMark
	p.nests++
}

// here is the place from which join may later put everything on one line.
func (p *printer) here() group { return group{len(p.marks), p.pen} }

// lineWidth is how long the line that was current at g would be with all that follows.
func (p *printer) lineWidth(g group) int {
	start := p.marks[g.pen.lineMark]
	return int(start.indent + p.width - start.width)
}

// join puts what follows g on one line that cannot break, unless some of it must break.
func (p *printer) join(g group) bool {
	if p.forceds > g.pen.forceds || p.nests > g.pen.nests {
		return false
	}
	for i := g.index; i < len(p.marks); i++ {
		p.marks[i].kind = erased
	}
	p.lineMark = g.pen.lineMark
	return true
}

// joinLine joins what follows g to its line, if that fits.
func (p *printer) joinLine(g group) bool {
	if p.lineWidth(g) > p.style.limit {
		return false
	}
	for _, m := range p.marks[g.pen.lineMark:g.index] {
		if m.kind == forced || m.kind == nesting || m.hung {
			return false
		}
	}
	return p.join(g)
}

// fusing holds the pairs of bytes that would make one token, or a digraph or comment, if they met.
var fusing = func() (pairs [128][128]bool) {
	for pair := range strings.FieldsSeq("++ -- && || << :: .. // /* == += -= *= /= %= ^= &= |= != <= >= -> .* ## <: <%") {
		pairs[pair[0]][pair[1]] = true
	}
	for a := range pairs {
		for b := range pairs {
			pairs[a][b] = pairs[a][b] || isWordByte(byte(a)) && (isWordByte(byte(b)) || b == '"' || b == '\'')
		}
	}
	return pairs
}()

func isWordByte(c byte) bool {
	return c >= 0x80 || c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// separate keeps a token that starts with next apart from the one before it.
func (p *printer) separate(next byte, inSource bool) {
	if inSource && p.pos == p.last {
		return
	}
	last := p.lastByte()
	if last >= 0x80 {
		last = 'a'
	}
	if next >= 0x80 {
		next = 'a'
	}
	// Before C++11, the > > of nested templates needs its space.
	if fusing[last][next] || inSource && last == next && (next == '>' || next == '[') {
		p.space()
	}
}
