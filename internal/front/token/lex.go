package token

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
)

// BOM is UTF-8's byte order mark, which may open a file.
const BOM = "\xef\xbb\xbf"

const maxRawDelimiter = 16

var startsWord, wordBytes = func() (starts, continues [256]bool) {
	for c := range starts {
		starts[c] = c >= 0x80 || c == '_' || c == '$' || (c|0x20 >= 'a' && c|0x20 <= 'z')
		continues[c] = starts[c] || isDigit(byte(c))
	}
	return starts, continues
}()

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

type lexer struct {
	*File
	startsLine  bool
	inDirective bool
	// room is how many tokens there may be before the next call of makeRoom.
	room     int
	chains   chainFinder
	abridger abridger
}

// Lex splits a source of at most 2 GiB into tokens. It accepts any bytes.
func Lex(source string) *File { return Abridge(source, Detail{All: true}) }

// Abridge is Lex that leaves gaps in long tables of numbers, whose tokens would take many times the source's memory.
func Abridge(source string, detail Detail) *File {
	b := buffers.Get().(*Buffer)
	defer buffers.Put(b)
	file := b.Abridge(source, detail)
	if cap(file.Tokens) <= largestBuffer {
		file.Tokens = slices.Clone(file.Tokens)
	}
	return file
}

// A Buffer is memory that one file after another is read into.
type Buffer struct{ tokens []Token }

var buffers = sync.Pool{New: func() any { return new(Buffer) }}

// largestBuffer is the most tokens that a Buffer keeps room for.
const largestBuffer = 1 << 17

// Abridge returns a file whose tokens last until the buffer's next use.
func (b *Buffer) Abridge(source string, detail Detail) *File {
	const bytesPerToken, bytesPerWord = 5, 64
	if expected := min(len(source)/bytesPerToken+8, largestBuffer); cap(b.tokens) < expected {
		b.tokens = make([]Token, 0, expected)
	}
	words := min(len(source)/bytesPerWord+8, 1024)
	l := lexer{startsLine: true, File: &File{Source: source, Tokens: b.tokens[:0], Words: make([]string, 1, words), index: newWordIndex(words)}}
	l.abridger.Detail = detail
	l.run(len(source) - len(strings.TrimPrefix(source, BOM)))
	if cap(l.Tokens) <= largestBuffer {
		b.tokens = l.Tokens
	}
	return l.File
}

// mostOpen is far above the parser's limit, since brackets in all #if branches count here.
const mostOpen = 100_000

var opens = [256]int8{'(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1}

func (l *lexer) run(i int) {
	src, open := l.Source, 0
	for i < len(src) {
		// One blank is the usual gap, and passing it without a branch spares the processor a wrong guess.
		if i += int(isSpace[src[i]]); i == len(src) {
			break
		}
		var word Word
		c, end := src[i], i+1
		kind := alone[c]
		switch {
		case kind != None:
			if open = max(open+int(opens[c]), 0); open > mostOpen {
				l.Abandoned, src = span(i, end), ""
			}
		case startsWord[c]:
			kind, end, word = l.word(i)
		case c == '\n' || c == '\r':
			l.endLine()
			i = blanksEnd(src, end)
			continue
		case c == ' ' || c == '\t' || c == '\f' || c == '\v':
			i = blanksEnd(src, end)
			continue
		case isDigit(c) || (c == '.' && isDigit(l.peek(end))):
			kind, end = Number, l.numberEnd(i)
		case c == '"' || c == '\'':
			if kind, end = quoteKind(c), l.quotedEnd(i); end == 0 {
				kind, end = Stray, i+1
			}
		case c == '/' && (l.peek(end) == '/' || l.peek(end) == '*'):
			i = l.comment(i)
			continue
		case c == '\\' && l.spliceEnd(i) > i:
			i = l.spliceEnd(i)
			continue
		default:
			kind, end = punctuator(c, l.peek(i+1), l.peek(i+2))
			end += i
			l.inDirective = l.inDirective || kind == Hash && l.opensDirective(i)
		}
		if len(l.Tokens) == l.room {
			if gapEnd := l.abridge(kind, i); gapEnd > 0 {
				l.startsLine, i = false, gapEnd
				continue
			} else if !l.makeRoom(end) {
				break
			}
		}
		l.Tokens = l.Tokens[:len(l.Tokens)+1]
		t := &l.Tokens[len(l.Tokens)-1]
		t.Span, t.Word, t.Kind, t.StartsLine, t.InDirective = span(i, end), word, kind, l.startsLine, l.inDirective
		l.startsLine, i = false, end
	}
	if l.endLine(); len(l.Tokens) > MaxChain {
		l.chains.scan(l.File)
	}
}

// makeRoom also looks for long chains every so often, and reports false if one ends the reading.
func (l *lexer) makeRoom(read int) bool {
	if len(l.Tokens) > MaxChain {
		if l.chains.scan(l.File); l.Abandoned != (ast.Span{}) {
			return false
		}
	}
	if len(l.Tokens) == cap(l.Tokens) {
		l.grow(read)
	}
	if l.room = len(l.Tokens) + 1; !l.abridger.active {
		l.room = min(cap(l.Tokens), (len(l.Tokens)/tableCheck+1)*tableCheck)
	}
	return true
}

var isSpace = [256]uint8{' ': 1}

// blanksEnd passes over spaces, eight at a time.
func blanksEnd(src string, i int) int {
	const spaces = 0x2020202020202020
	for ; i+8 <= len(src); i += 8 {
		if others := eightBytes(src[i:i+8]) ^ spaces; others != 0 {
			return i + bits.TrailingZeros64(others)/8
		}
	}
	return i
}

// eightBytes is one load, once compiled.
func eightBytes(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

func (f *File) peek(i int) byte {
	if i < len(f.Source) {
		return f.Source[i]
	}
	return 0
}

func span(start, end int) ast.Span { return ast.Span{Start: ast.Pos(start), End: ast.Pos(end)} }

// grow makes room for the rest of the source to be a little denser than what has been read.
// Left to append, a table of numbers would be copied several times.
func (l *lexer) grow(read int) {
	expected := int64(len(l.Tokens)) * int64(len(l.Source)-read) / int64(read)
	// A dense start may mislead, so a large file is believed a step at a time.
	more := min(int(expected+expected/8)+32, max(16*len(l.Tokens), largestBuffer))
	l.Tokens = append(make([]Token, 0, len(l.Tokens)+more), l.Tokens...)
}

func (l *lexer) opensDirective(start int) bool {
	if !l.startsLine {
		return false
	}
	l.Directives = append(l.Directives, Directive{Span: span(start, start), First: len(l.Tokens)})
	return true
}

func (l *lexer) endLine() {
	l.startsLine = true
	if !l.inDirective {
		return
	}
	l.inDirective = false
	d := &l.Directives[len(l.Directives)-1]
	d.Limit = len(l.Tokens)
	d.End = l.Tokens[d.Limit-1].End
	d.Name = l.Words[l.At(d.First+1).Word]
}

// spliceEnd returns the offset after the backslash-newline at i, or i if there is none.
func (f *File) spliceEnd(i int) int {
	if f.peek(i) != '\\' || IsSecondByte(f.Source, i) {
		return i
	}
	return f.lineEndAfter(i)
}

// lineEndAfter returns the offset of the next line if only blanks follow the byte at i, or else i.
func (f *File) lineEndAfter(i int) int {
	j := i + 1
	for f.peek(j) == ' ' || f.peek(j) == '\t' {
		j++
	}
	switch {
	case f.peek(j) == '\r' && f.peek(j+1) == '\n':
		return j + 2
	case f.peek(j) == '\r' || f.peek(j) == '\n':
		return j + 1
	}
	return i
}

func (f *File) wordEnd(i int) int {
	for src := f.Source; i < len(src) && wordBytes[src[i]]; {
		i++
	}
	return i
}

func (l *lexer) word(start int) (Kind, int, Word) {
	end := l.wordEnd(start + 1)
	text := l.Source[start:end]
	switch next := l.peek(end); next {
	case '"', '\'':
		if literalEnd := l.prefixedEnd(text, end); literalEnd > 0 {
			return quoteKind(next), literalEnd, 0
		}
	case '\\':
		text, end = l.splicedWord(text, end)
	}
	return Ident, end, l.intern(text)
}

func (l *lexer) splicedWord(head string, end int) (string, int) {
	text := []byte(head)
	for next := l.spliceEnd(end); next > end && wordBytes[l.peek(next)]; next = l.spliceEnd(end) {
		end = l.wordEnd(next)
		text = append(text, l.Source[next:end]...)
	}
	return string(text), end
}

func quoteKind(quote byte) Kind {
	if quote == '"' {
		return String
	}
	return Char
}

// prefixedEnd returns the end of a literal such as u8"x" or R"(x)", or 0.
func (l *lexer) prefixedEnd(prefix string, quote int) int {
	switch prefix {
	case "L", "u", "U", "u8":
		return l.quotedEnd(quote)
	case "R", "LR", "uR", "UR", "u8R":
		return l.rawEnd(quote)
	}
	return 0
}

func (l *lexer) rawEnd(quote int) int {
	rest := l.Source[quote+1:]
	open := strings.IndexAny(rest[:min(len(rest), maxRawDelimiter+1)], "()\\\" \t\r\n")
	if l.Source[quote] != '"' || open < 0 || rest[open] != '(' {
		return 0
	}
	closer := ")" + rest[:open] + `"`
	length := strings.Index(rest, closer)
	if length < 0 {
		l.Unclosed = span(quote, quote+open+2)
		return len(l.Source)
	}
	return quote + 1 + length + len(closer)
}

// quotedEnd returns the end of the literal that opens at i, or 0 if its line ends first.
func (l *lexer) quotedEnd(i int) int {
	quote, open, bytewise := l.Source[i], i, false
	for i++; i < len(l.Source); i++ {
		switch l.Source[i] {
		case quote:
			return i + 1
		case '\n', '\r':
			return 0
		case '\\':
			if !bytewise && IsSecondByte(l.Source, i) {
				if end := doubleByteEnd(l.Source, open, i); end > 0 {
					return end
				}
				bytewise = true
			}
			i = max(l.lineEndAfter(i)-1, i+1)
		}
	}
	return 0
}

func (f *File) numberEnd(i int) int {
	for i++; ; i++ {
		i = f.wordEnd(i)
		switch c := f.peek(i); {
		case c == '.':
		case (c == '+' || c == '-') && (f.Source[i-1]|0x20 == 'e' || f.Source[i-1]|0x20 == 'p'):
		case c == '\'' && wordBytes[f.peek(i+1)]:
		default:
			return i
		}
	}
}

var endsComment = [256]bool{'\n': true, '\r': true, '\\': true}

func (f *File) comment(start int) int {
	end := start + 2
	if f.Source[start+1] == '/' {
		for src := f.Source; end < len(src); end++ {
			if !endsComment[src[end]] {
				continue
			} else if src[end] != '\\' {
				break
			}
			end = max(f.spliceEnd(end)-1, end)
		}
	} else if length := strings.Index(f.Source[end:], "*/"); length >= 0 {
		end += length + 2
	} else {
		f.Unclosed, end = span(start, end), len(f.Source)
	}
	f.Comments = append(f.Comments, span(start, end))
	return end
}
