package toopencl

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/meaning"
)

// removeRest removes each run of tokens that is not kept, with the comments in it and on it.
func (s *selection) removeRest() {
	var removed []ast.Span
	plan := &meaning.IncludePlan{Pass: s.Pass}
	for i := 0; i < len(s.keep); i++ {
		if s.keep[i] {
			continue
		}
		first := i
		for i+1 < len(s.keep) && !s.keep[i+1] {
			i++
		}
		span := spans.Between(s.Tokens.At(first).Start, s.Tokens.At(i).End)
		before, after := s.Tokens.At(first-1), s.Tokens.At(i+1)
		if after.Kind != token.None && !after.StartsLine {
			// Such as the extern "C" before a kernel. The lines above it go by themselves.
			line := s.Tokens.Index(s.LineStart(after.Start))
			if line > first && s.Tokens.At(line).StartsLine && endsItem(s.Tokens.At(line-1)) {
				i = line - 1
				after, span.End = s.Tokens.At(line), s.Tokens.At(i).End
			}
		}
		if after.Kind != token.None && !after.StartsLine {
			span.End = after.Start
		} else if span.End = s.NextLine(span.End); first > 0 && !s.Tokens.At(first).StartsLine {
			span = spans.Between(before.End, s.Tokens.At(i).End)
		} else {
			span = s.withBlankLines(spans.Between(max(plan.AboveComments(s.Tokens.At(first)), s.lineAfter(before)), span.End))
		}
		if last := len(removed) - 1; last >= 0 {
			span.Start = max(span.Start, removed[last].End)
		}
		removed = append(removed, span)
		s.Edits = append(s.Edits, s.EditOf(span, ""))
	}
	s.Frozen = spans.Merge(append(removed, s.Frozen...))
}

func endsItem(t token.Token) bool {
	return t.InDirective || t.Kind == token.Semicolon || t.Kind == token.RBrace
}

func (s *selection) lineAfter(t token.Token) ast.Pos {
	if t.Kind == token.None {
		return 0
	}
	return s.NextLine(t.End)
}

// withBlankLines widens whole lines so that their removal leaves one blank line at most, and none at either end of the file.
func (s *selection) withBlankLines(span ast.Span) ast.Span {
	source := s.Tokens.Source
	head, tail := strings.TrimRight(source[:span.Start], " \t\f\r\n"), strings.TrimLeft(source[span.End:], " \t\f\r\n")
	if tail == "" && head != "" {
		return spans.Between(s.NextLine(ast.Pos(len(head))), ast.Pos(len(source)))
	}
	if head == "" || head == token.BOM || s.NextLine(ast.Pos(len(head))) < span.Start {
		span.End = max(span.End, s.LineStart(ast.Pos(len(source)-len(tail))))
	}
	return span
}
