package pass

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
)

// InDirective reports whether a place is in a preprocessor directive.
func (p *Pass) InDirective(pos ast.Pos) bool {
	_, inside := p.Tokens.DirectiveAt(pos)
	return inside
}

// LineStart returns the offset at which the line that holds pos starts, after a byte order mark.
func (p *Pass) LineStart(pos ast.Pos) ast.Pos {
	start := int(p.Tokens.LineStart(pos))
	if start == 0 && strings.HasPrefix(p.Tokens.Source, token.BOM) {
		start = min(len(token.BOM), int(pos))
	}
	return ast.Pos(start)
}

// NextLine returns the offset after the end of the line that holds pos, and of any comment that runs on from it.
func (p *Pass) NextLine(pos ast.Pos) ast.Pos {
	source := p.Tokens.Source
	for {
		length := strings.IndexAny(source[pos:], "\r\n")
		if length < 0 {
			return ast.Pos(len(source))
		}
		pos += ast.Pos(length)
		comment, inside := spans.Set(p.Tokens.Comments).At(pos)
		if !inside {
			break
		}
		pos = comment.End
	}
	if strings.HasPrefix(source[pos:], "\r\n") {
		return pos + 2
	}
	return pos + 1
}

// IndentAt returns the white space that the line holding pos starts with.
func (p *Pass) IndentAt(pos ast.Pos) string {
	line := p.Tokens.Source[p.LineStart(pos):pos]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// AfterComment returns the end of the comment that follows a place on its line, or else that place.
func (p *Pass) AfterComment(pos ast.Pos) ast.Pos {
	if comment, ok := spans.Set(p.Tokens.Comments).At(ast.Pos(len(p.Tokens.Source) - len(strings.TrimLeft(p.Tokens.Source[pos:], " \t")))); ok {
		return comment.End
	}
	return pos
}
