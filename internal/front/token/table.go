package token

import (
	"slices"
	"sort"

	"github.com/kernport/kernport/grammar/ast"
)

// A Gap is a run of a long table's elements that has no tokens. It starts with a comma, and a comma and an element follow it.
// Each of its numbers has the Shape of one that has a token, at the same place in an earlier element of its list.
type Gap struct {
	ast.Span
	Elements int32
	// Samples is where those earlier elements start.
	Samples ast.Pos
}

// Gaps are those of a file, in order.
type Gaps []Gap

// Within returns the gaps that start inside a span.
func (g Gaps) Within(s ast.Span) Gaps {
	from := func(pos ast.Pos) int { return sort.Search(len(g), func(i int) bool { return g[i].Start >= pos }) }
	return g[from(s.Start):max(from(s.Start), from(s.End))]
}

// Before returns the gap between element i of a list and the one before it, if there is one.
func (g Gaps) Before(list *ast.InitList, i int) Gaps {
	if len(g) == 0 || i == 0 {
		return nil
	}
	return g.Within(ast.Span{Start: list.Elems[i-1].Range().End, End: list.Elems[i].Range().Start})
}

// Length counts a list's elements, with those in gaps.
func (g Gaps) Length(list *ast.InitList) int {
	length := len(list.Elems)
	for i := range list.Elems {
		for _, gap := range g.Before(list, i) {
			length += int(gap.Elements)
		}
	}
	return length
}

// Detail says which numbers the lexer may not put in gaps. The zero Detail lets it put any there.
type Detail struct {
	All    bool
	Shapes []Shape
}

// A table is looked for once in so many tokens, and is there if the last half of them may be a table's.
const tableCheck = 1024

const (
	// firstElements is how many of a list keep their tokens, since they may be a vector's lanes or a struct's fields.
	firstElements = 64
	// longestElement is the most tokens that an element in a gap has. A longer one gets gaps of its own.
	longestElement = 4096
)

var inTable = [256]bool{Number: true, Sign: true, Comma: true, LBrace: true, RBrace: true}

// An abridger finds the gaps while a file is read.
type abridger struct {
	Detail
	// active is set while each token is looked at.
	active bool
	// read counts the tokens that parens, and takesList, are about. Arguments of macros and templates stay whole.
	read, parens int
	takesList    bool
	// sampleEnd is the last byte of the last element that was read for a gap and keeps its tokens.
	sampleEnd int

	// These are about the list being read. seen holds a shape for each place in an element.
	samples ast.Pos
	commas  int
	seen    map[placedShape]bool
	shapes  []placedShape
}

type placedShape uint32

// abridge is told of a token before it is added. It returns the end of the gap that starts there, or 0.
func (l *lexer) abridge(kind Kind, start int) int {
	a := &l.abridger
	if !a.active && (a.All || len(l.Tokens)%tableCheck != 0 || !l.isInTable()) {
		return 0
	}
	switch {
	case start <= a.sampleEnd:
	case l.inDirective || !inTable[kind]:
		a.active = false
	case !a.active || kind == LBrace || kind == RBrace:
		a.active, a.samples, a.commas = true, ast.Pos(start), 0
		clear(a.seen)
	case kind == Comma && (len(l.Gaps) == 0 || l.Gaps[len(l.Gaps)-1].End <= l.Tokens[len(l.Tokens)-1].Start):
		return l.gapFrom(start)
	}
	return 0
}

func (l *lexer) isInTable() bool {
	if len(l.Tokens) == 0 {
		return false
	}
	for _, t := range slices.Backward(l.Tokens[len(l.Tokens)-tableCheck/2:]) {
		if !inTable[t.Kind] || t.InDirective {
			return false
		}
	}
	a := &l.abridger
	a.takesList = a.takesList || a.read == 0
	for ; a.read < len(l.Tokens); a.read++ {
		switch t := l.Tokens[a.read]; {
		case t.InDirective:
		case t.Kind == LParen:
			a.parens++
		case t.Kind == RParen:
			a.parens = max(a.parens-1, 0)
		case t.Kind == LBrace || t.Kind == Less || t.Kind == Semicolon:
			a.takesList = t.Kind == LBrace
		}
	}
	return a.parens == 0 && a.takesList
}

// gapFrom passes over the elements after a comma for as long as they show nothing new.
func (l *lexer) gapFrom(comma int) int {
	a, gap := &l.abridger, Gap{Span: span(comma, comma), Samples: l.abridger.samples}
	s, last := Scanner{File: l.File, at: comma + 1, keepsComments: true}, gap
	for {
		a.shapes = a.shapes[:0]
		end, isElement := a.readElement(&s, s.Next())
		if !isElement || s.Next().Kind != Comma {
			// The one before may be the last of its list.
			a.sampleEnd, gap = int(gap.End)-1, last
			break
		} else if a.isSample() {
			a.sampleEnd = int(end) - 1
			break
		}
		last, gap.End, gap.Elements = gap, end, gap.Elements+1
	}
	// The lexer reads what follows the gap again.
	for len(l.Comments) > 0 && l.Comments[len(l.Comments)-1].Start >= gap.End {
		l.Comments = l.Comments[:len(l.Comments)-1]
	}
	if gap.Elements == 0 {
		return 0
	}
	l.Gaps = append(l.Gaps, gap)
	return int(gap.End)
}

// readElement reads a number with its sign, or a list of elements, and notes their shapes.
func (a *abridger) readElement(s *Scanner, t Token) (end ast.Pos, ok bool) {
	const lastPlace = 255
	note := func(shape Shape) {
		a.shapes = append(a.shapes, placedShape(min(len(a.shapes), lastPlace))<<16|placedShape(shape))
	}
	if t.Kind != LBrace {
		start := t.Start
		if t.Kind == Sign {
			t = s.Next()
		}
		if t.Kind != Number {
			return 0, false
		}
		shape, isPlain := ShapeOf(s.Text(t.Span), s.Source[start] == '-')
		note(shape)
		return t.End, isPlain && !slices.Contains(a.Shapes, shape)
	}
	// The bound on shapes is also one on the depth.
	for note(opensList); len(a.shapes) < longestElement/2; {
		if t = s.Next(); t.Kind != RBrace {
			if _, ok = a.readElement(s, t); !ok {
				break
			}
			t = s.Next()
		}
		if t.Kind != Comma {
			note(closesList)
			return t.End, t.Kind == RBrace
		}
	}
	return 0, false
}

// isSample reports whether the element just read keeps its tokens.
func (a *abridger) isSample() (is bool) {
	if a.seen == nil {
		a.seen = map[placedShape]bool{}
	}
	for _, shape := range a.shapes {
		if !a.seen[shape] {
			a.seen[shape], is = true, true
		}
	}
	a.commas++
	return is || a.commas <= firstElements
}

// A Scanner gives the tokens of a gap.
type Scanner struct {
	*File
	at            int
	keepsComments bool
}

// Scan returns a Scanner that starts at a gap's first comma.
func (f *File) Scan(gap Gap) *Scanner {
	return &Scanner{File: &File{Source: f.Source[:gap.End]}, at: int(gap.Start)}
}

// Next returns the next token, whose kind is None at the end and for what no table has.
func (s *Scanner) Next() Token {
	for {
		start, kind := s.at, None
		switch c := s.peek(start); {
		case c == ',' || c == '{' || c == '}':
			kind, s.at = alone[c], start+1
		case c == ' ' || c == '\n' || c == '\r' || c == '\t':
			s.at++
			continue
		case isDigit(c) || c == '.' && isDigit(s.peek(start+1)):
			kind, s.at = Number, s.numberEnd(start)
		case c == '-' || c == '+':
			kind, s.at = Sign, start+1
		case c == '/' && (s.peek(start+1) == '/' || s.peek(start+1) == '*'):
			if s.at = s.comment(start); !s.keepsComments {
				s.Comments = s.Comments[:0]
			}
			continue
		}
		return Token{Span: span(start, s.at), Kind: kind}
	}
}
