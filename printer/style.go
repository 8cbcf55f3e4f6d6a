package printer

import (
	"cmp"
	"unicode/utf8"
)

// A Style is a choice of indentation, braces and line length. The zero Style is LLVM's:
// two spaces, attached braces, 80 columns, and int *p.
type Style struct {
	indent                        int32
	limit, tabWidth, continuation int
	tabs, indentCases             bool
	wraps                         wrapping
	pointers                      alignment
}

// noLimit is the limit of a style that keeps the source's line breaks.
const noLimit = 1 << 30

// An alignment is the side of a declaration that * and & lean to.
type alignment uint8

const (
	right alignment = iota
	left
	middle
)

// A wrapping is a set of places at which braces and keywords start a line.
type wrapping uint16

const (
	beforeFunction wrapping = 1 << iota
	beforeClass
	beforeEnum
	beforeNamespace
	beforeLinkage
	beforeControl
	beforeElse
	beforeCatch
	beforeWhile
	// bracesIndented puts a control statement's braces half way between it and its body.
	bracesIndented
	// bracesWithBody indents all braces as far as what is in them.
	bracesWithBody
)

func (s Style) settled() Style {
	s.indent, s.limit, s.tabWidth, s.continuation = cmp.Or(s.indent, 2), cmp.Or(s.limit, 80), cmp.Or(s.tabWidth, 8), cmp.Or(s.continuation, 4)
	return s
}

// steps returns how far a body's braces are indented, and how much further what is in them.
func (s Style) steps(of wrapping) (braces, body int32) {
	switch {
	case s.wraps&bracesWithBody != 0:
		return s.indent, 0
	case s.wraps&bracesIndented != 0 && of == beforeControl:
		return s.indent, s.indent
	}
	return 0, s.indent
}

// columns returns the width of text that starts a line.
func (s Style) columns(text string) (n int) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\t':
			n += s.tabWidth - n%s.tabWidth
		case c >= utf8.RuneSelf:
			_, size := utf8.DecodeRuneInString(text[i:])
			i += size - 1
			fallthrough
		default:
			n++
		}
	}
	return n
}
