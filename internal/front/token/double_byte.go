package token

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/kernport/kernport/grammar/ast"
)

// In Shift-JIS, GBK and Big5, a character's second byte may be that of a backslash, as in 表 and 誠. It
// then joins no lines and escapes nothing. No file says its encoding, so the bytes around it decide.

// doubleByteReach bounds how far from a backslash they are looked at.
const doubleByteReach = 512

// IsSecondByte reports whether the backslash at i is the end of a two-byte character.
func IsSecondByte(source string, i int) bool {
	return i > 0 && source[i-1] > 0x80 && endsInFirstByte(source[max(i-doubleByteReach, 0):i])
}

func endsInFirstByte(text string) bool {
	// Bytes below @ are characters by themselves in all of these encodings.
	start := len(text)
	for start > 0 && text[start-1] >= '@' {
		start--
	}
	run := text[start:]
	if utf8.ValidString(run) || isLatinWord(run) {
		return false
	}
	// Shift-JIS has katakana of one byte where the others have first bytes.
	return overruns(run, isGBKFirst) || hasShiftJIS(run) && overruns(run, isShiftJISFirst)
}

func isGBKFirst(c byte) bool { return c > 0x80 && c < 0xff }

func isShiftJISFirst(c byte) bool { return c > 0x80 && c < 0xa0 || c >= 0xe0 && c < 0xfd }

// hasShiftJIS looks for a first byte that is common in Shift-JIS, and rare in the others.
func hasShiftJIS(run string) bool {
	for i := 0; i < len(run); i++ {
		if run[i] > 0x80 && run[i] < 0xa0 {
			return true
		} else if run[i] >= 0xe0 {
			i++
		}
	}
	return false
}

// overruns reports whether the last byte of a run starts a character.
func overruns(run string, isFirst func(byte) bool) bool {
	i := 0
	for ; i < len(run); i++ {
		if isFirst(run[i]) {
			i++
		}
	}
	return i > len(run)
}

// isLatinWord knows café and été by their accents, which stand alone among letters.
func isLatinWord(run string) bool {
	for i := range len(run) {
		if run[i] >= 0x80 && (run[i] < 0xc0 || i > 0 && run[i-1] >= 0x80) {
			return false
		}
	}
	return len(run) > 1 && run[len(run)-2]|0x20 >= 'a' && run[len(run)-2]|0x20 <= 'z'
}

// doubleByteEnd returns the end of a literal if second bytes from an offset on escape nothing, or 0 if
// its line's quotes do not pair up then. They do not in "\"à\"", nor where the byte is doubled for GCC's sake.
func doubleByteEnd(source string, open, from int) (end int) {
	quote := source[open]
	for i := from; i < len(source) && (end == 0 || i < end+doubleByteReach); i++ {
		switch c := source[i]; {
		case c == '\n' || c == '\r':
			if quote != 0 {
				return 0
			}
			return end
		case c == '\\' && IsSecondByte(source, i):
		case c == '\\' && quote != 0:
			i++
		case c == quote:
			if quote = 0; end == 0 {
				end = i + 1
			}
		case quote != 0:
		case c == '\\' && !strings.ContainsAny(source[i+1:min(i+2, len(source))], "\r\n"):
			return 0
		case c == '"' || c == '\'':
			quote = c
		case strings.HasPrefix(source[i:], "//") || strings.HasPrefix(source[i:], "/*"):
			return end
		}
	}
	return end
}

// A Respelling gives other text for a span.
type Respelling struct {
	ast.Span
	Text string
}

// SecondBytes respells the two-byte characters that a compiler for UTF-8 would misread. In a literal
// one becomes escapes for the same bytes, and at the end of a line it gets a full stop after it.
func (f *File) SecondBytes() (all []Respelling) {
	l := lexer{File: f}
	for i := 0; ; i++ {
		next := strings.IndexByte(f.Source[i:], '\\')
		if next < 0 {
			return all
		}
		if i += next; !IsSecondByte(f.Source, i) {
			continue
		}
		t := f.At(f.Index(ast.Pos(i)) - 1)
		if open := int(t.Start) + strings.IndexAny(f.Text(t.Span), `"'`); int(t.End) <= i || t.Kind != String && t.Kind != Char {
			if l.lineEndAfter(i) > i {
				all = append(all, Respelling{span(i, i+1), `\.`})
			}
		} else if !strings.HasSuffix(f.Source[t.Start:open], "R") && !mayEscape(f.Source, i) && doubleByteEnd(f.Source, open, i) == int(t.End) {
			all = append(all, Respelling{span(i-1, i+1), fmt.Sprintf(`\%o\134`, f.Source[i-1])})
		}
	}
}

// mayEscape reports whether a backslash within a literal is more likely one after a letter of Latin-1, as in "à\n".
func mayEscape(source string, i int) bool {
	isLone := source[i-1] >= 0xa0 && source[i-2] < 0x80 && source[i-2] != '\\'
	return isLone && source[i+1] == '\\' || strings.IndexByte("abefnrtvx01234567'?", source[i+1]) >= 0
}
