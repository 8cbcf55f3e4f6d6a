package printer

import (
	"math"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

const maxPos = math.MaxInt32

// A cursor follows the source while its tree is printed.
type cursor struct {
	source  string
	lineEnd string
	trivia  []trivium
	place
}

// A place is where a cursor stands.
type place struct {
	// pos is the start of the next token or trivium, and last the end of the one before.
	pos, last ast.Pos
	// tokenEnd is where the last token ends.
	tokenEnd ast.Pos
	// newlines counts the line ends between the two.
	newlines int
	// next is the index of the first trivium not yet printed.
	next int
	// copied is the end of text that was written as it stands, ahead of the tree.
	copied ast.Pos
	// lost is set when the tree's text is not the source's.
	lost bool
	// gap is what must stand before the next token.
	gap gap
}

func (p *printer) muted() bool { return p.pos < p.copied }

func (p *printer) follow(file *ast.File) {
	p.source = file.Source
	p.lineEnd = (&token.File{Source: p.source}).LineEnd()
	p.collectTrivia(file)
	p.skipSpace(ast.Pos(len(p.source) - len(strings.TrimPrefix(p.source, token.BOM))))
	p.newlines = 1
}

func (p *printer) at(text string) bool {
	return int(p.pos) < len(p.source) && strings.HasPrefix(p.source[p.pos:], text)
}

func (p *printer) isWithinToken() bool {
	return p.pos == p.last && p.pos > 0 && p.source[p.pos-1] == '>' && p.format.tokens.At(p.format.tokens.Index(p.pos)-1).End > p.pos
}

// word writes a token, after the comments and directives that precede it in the source.
func (p *printer) word(text string) {
	if text == "" {
		p.fail("the tree has an empty name or operator")
		return
	}
	p.settle()
	inSource := p.at(text)
	if !inSource {
		p.gap = anyGap
	}
	if !p.muted() {
		p.separate(text[0], inSource)
		p.text = append(p.text, text...)
		p.width += int32(len(text))
	}
	p.wrote()
	if inSource {
		p.advance(p.pos + ast.Pos(len(text)))
	} else {
		p.lost, p.newlines = true, 0
	}
}

func (p *printer) wrote() { p.fresh, p.between, p.codeEnd = false, false, len(p.text) }

// spaced writes a token with a space on each side.
func (p *printer) spaced(text string) {
	p.space()
	p.word(text)
	p.space()
}

// replace writes text in place of a span of the source.
func (p *printer) replace(span ast.Span, text string) {
	p.seek(span.Start)
	p.settle()
	inSource := p.pos == span.Start && span.End > span.Start && int(span.End) <= len(p.source)
	if !inSource {
		p.gap = anyGap
	}
	if !p.muted() && text != "" {
		p.separate(text[0], inSource)
		p.raw(text)
		p.wrote()
	}
	switch {
	case inSource:
		p.passOver(span.End)
	case span.End > span.Start:
		p.lost = true
	}
}

// respell is replace for another spelling of the same thing, which a string would show.
func (p *printer) respell(span ast.Span, text string) {
	if p.keepsSpelling(span) {
		text = p.source[span.Start:span.End]
	}
	p.replace(span, text)
}

// verbatim writes a span as the source has it.
func (p *printer) verbatim(span ast.Span) {
	if p.settle(); p.muted() && span.End > p.copied {
		p.raw(p.source[p.copied:span.End])
		p.wrote()
	}
	p.replace(span, p.source[span.Start:span.End])
}

// passOver moves past text that has been written whole, with the trivia in it.
func (p *printer) passOver(end ast.Pos) {
	for ; p.next < len(p.trivia) && p.trivia[p.next].Start < end; p.next++ {
		if until := p.trivia[p.next].until; until > max(end, p.copied) {
			p.raw(p.source[max(end, p.copied):until])
			p.copied = until
		}
	}
	p.advance(end)
}

// seek finds the cursor's place again in a tree that may have been changed since it was parsed.
func (p *printer) seek(pos ast.Pos) {
	if p.format != nil || pos == 0 || pos == p.pos {
		return
	}
	for p.next < len(p.trivia) && p.trivia[p.next].Start < pos {
		if start := p.trivia[p.next].Start; start != p.pos {
			p.pos, p.newlines = start, 1
		}
		p.trivium()
	}
	p.pos, p.gap = pos, anyGap
}

func (p *printer) skipSpace(end ast.Pos) {
	i, newlines := int(end), 0
scan:
	for src := p.source; i < len(src); i++ {
		switch src[i] {
		case ' ', '\t', '\f', '\v':
		case '\n':
			newlines++
		case '\r':
			if !strings.HasPrefix(src[i:], "\r\n") {
				newlines++
			}
		case '\\':
			rest := strings.TrimLeft(src[i+1:], " \t")
			if rest == "" || rest[0] != '\n' && rest[0] != '\r' {
				break scan
			}
			if i = len(src) - len(rest); strings.HasPrefix(rest, "\r\n") {
				i++
			}
		default:
			break scan
		}
	}
	p.pos, p.last, p.newlines = ast.Pos(i), end, newlines
}

// advance moves past a token. A comment that ends its line is written at once,
// so that it comes before any break.
func (p *printer) advance(end ast.Pos) {
	p.tokenEnd = end
	p.skipSpace(end)
	p.keepGap(end)
	for p.triviumIsNext() {
		switch t := &p.trivia[p.next]; {
		case t.Start < p.copied:
			p.next++
			p.skipSpace(t.End)
			p.mustBreak = !p.muted() && p.newlines > 0
		case p.newlines == 0 && t.endsLine && t.directive == nil:
			p.trailingComment()
		default:
			return
		}
	}
}

func (p *printer) triviumIsNext() bool {
	return p.next < len(p.trivia) && p.trivia[p.next].Start <= p.pos
}

// settle writes what stands before the next token.
func (p *printer) settle() {
	if p.mustBreak || p.triviumIsNext() {
		p.writeTrivia()
	}
}

// breakIsNext reports whether a comment or directive ends the line before the next token.
func (p *printer) breakIsNext() bool {
	return p.mustBreak || p.triviumIsNext() && p.trivia[p.next].endsLine
}

// continuesLine reports whether the source has no line end from the last token written through end.
func (p *printer) continuesLine(from, end ast.Pos) bool {
	return from > 0 && from <= end && int(end) <= len(p.source) && !strings.ContainsAny(p.source[from:end], "\r\n")
}

// lineBefore returns the start of the line that holds pos, up to pos.
func (p *printer) lineBefore(pos ast.Pos) string {
	const longest = 400
	if int(pos) > len(p.source) {
		return ""
	}
	text := p.source[max(pos-longest, 0):pos]
	return strings.TrimPrefix(text[strings.LastIndexAny(text, "\r\n")+1:], token.BOM)
}

// indentation returns the white space before pos, if nothing else precedes it on its line.
func (p *printer) indentation(pos ast.Pos) (string, bool) {
	before := p.lineBefore(pos)
	if strings.Trim(before, " \t") != "" {
		return "", false
	}
	return before, true
}

func (p *printer) column(pos ast.Pos) int { return p.style.columns(p.lineBefore(pos)) }
