package rules

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// removeRest removes each run of tokens that is not kept, with the comments in it and on it.
func (s *selection) removeRest() {
	var removed []ast.Span
	plan := &includePlan{pass: s.pass}
	for i := 0; i < len(s.keep); i++ {
		if s.keep[i] {
			continue
		}
		first := i
		for i+1 < len(s.keep) && !s.keep[i+1] {
			i++
		}
		span := between(s.Tokens.At(first).Start, s.Tokens.At(i).End)
		before, after := s.Tokens.At(first-1), s.Tokens.At(i+1)
		if after.Kind != token.None && !after.StartsLine {
			// Such as the extern "C" before a kernel. The lines above it go by themselves.
			line := s.Tokens.Index(s.lineStart(after.Start))
			if line > first && s.Tokens.At(line).StartsLine && endsItem(s.Tokens.At(line-1)) {
				i = line - 1
				after, span.End = s.Tokens.At(line), s.Tokens.At(i).End
			}
		}
		if after.Kind != token.None && !after.StartsLine {
			span.End = after.Start
		} else if span.End = s.nextLine(span.End); first > 0 && !s.Tokens.At(first).StartsLine {
			span = between(before.End, s.Tokens.At(i).End)
		} else {
			span = s.withBlankLines(between(max(plan.aboveComments(s.Tokens.At(first)), s.lineAfter(before)), span.End))
		}
		if last := len(removed) - 1; last >= 0 {
			span.Start = max(span.Start, removed[last].End)
		}
		removed = append(removed, span)
		s.edits = append(s.edits, s.editOf(span, ""))
	}
	s.frozen = merged(append(removed, s.frozen...))
}

func endsItem(t token.Token) bool {
	return t.InDirective || t.Kind == token.Semicolon || t.Kind == token.RBrace
}

func (s *selection) lineAfter(t token.Token) ast.Pos {
	if t.Kind == token.None {
		return 0
	}
	return s.nextLine(t.End)
}

// withBlankLines widens whole lines so that their removal leaves one blank line at most, and none at either end of the file.
func (s *selection) withBlankLines(span ast.Span) ast.Span {
	source := s.Tokens.Source
	head, tail := strings.TrimRight(source[:span.Start], " \t\f\r\n"), strings.TrimLeft(source[span.End:], " \t\f\r\n")
	if tail == "" && head != "" {
		return between(s.nextLine(ast.Pos(len(head))), ast.Pos(len(source)))
	}
	if head == "" || head == token.BOM || s.nextLine(ast.Pos(len(head))) < span.Start {
		span.End = max(span.End, s.lineStart(ast.Pos(len(source)-len(tail))))
	}
	return span
}
