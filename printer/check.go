package printer

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// firstChange compares formatted text with the source, and returns where they first
// differ in more than white space and the edits.
func (f *formatting) firstChange(out []byte) (at ast.Span, changed bool) {
	want, got := f.tokens, token.Abridge(string(out), f.detail)
	if len(f.edits) > 0 {
		want = token.Abridge(applied(want.Source, ast.Span{End: ast.Pos(len(want.Source))}, f.edits), f.detail)
	}
	if at, changed = firstDifference(want, got); !changed {
		return f.firstChangedString(got)
	}
	// Edits are in order by now, and each one before at has moved it.
	for _, e := range f.edits {
		if e.Start < at.Start {
			moved := e.End - e.Start - ast.Pos(len(e.text))
			at.Start, at.End = at.Start+moved, at.End+moved
		}
	}
	at.End = min(at.End, ast.Pos(len(f.tokens.Source)))
	at.Start = min(at.Start, at.End)
	return at, true
}

// firstChangedString finds a gap that has come or gone where a macro may make a string. The tokens are known to be the same.
func (f *formatting) firstChangedString(got *token.File) (at ast.Span, changed bool) {
	gapBefore := func(file *token.File, i int) bool {
		return isGap(file.Source[file.Tokens[i-1].End:file.Tokens[i].Start])
	}
	edits, shift := f.edits, 0
	for _, span := range f.quoted.Spans {
		for i := f.tokens.Index(span.Start) + 1; i < len(f.tokens.Tokens) && f.tokens.Tokens[i].Start < span.End; i++ {
			t := f.tokens.Tokens[i]
			for ; len(edits) > 0 && edits[0].Start < t.Start; edits = edits[1:] {
				shift += len(token.Lex(edits[0].text).Tokens) - len(f.tokens.Within(edits[0].Span))
			}
			if !t.InDirective && gapBefore(f.tokens, i) != gapBefore(got, i+shift) {
				return t.Span, true
			}
		}
	}
	return at, false
}

func firstDifference(want, got *token.File) (at ast.Span, differ bool) {
	comment := 0
	// sameComments compares those that precede a token.
	sameComments := func(wantEnd, gotEnd ast.Pos) bool {
		for ; comment < len(want.Comments) && want.Comments[comment].Start < wantEnd; comment++ {
			if comment >= len(got.Comments) || got.Comments[comment].Start >= gotEnd ||
				!sameLines(want.Text(want.Comments[comment]), got.Text(got.Comments[comment])) {
				return false
			}
		}
		return comment >= len(got.Comments) || got.Comments[comment].Start >= gotEnd
	}
	for i, w := range want.Tokens {
		if i >= len(got.Tokens) {
			return w.Span, true
		}
		g := got.Tokens[i]
		if want.Text(w.Span) != got.Text(g.Span) || w.InDirective != g.InDirective || !sameComments(w.Start, g.Start) {
			return w.Span, true
		}
		// In a directive, the space in #define F (x) matters, and so does the line's end.
		if w.InDirective && (w.StartsLine != g.StartsLine ||
			!w.StartsLine && w.Kind == token.LParen && (want.Tokens[i-1].End == w.Start) != (got.Tokens[i-1].End == g.Start)) {
			return w.Span, true
		}
	}
	for i, gap := range want.Gaps {
		if i >= len(got.Gaps) || want.Index(gap.Start) != got.Index(got.Gaps[i].Start) || !sameTokens(want.Scan(gap), got.Scan(got.Gaps[i])) {
			return gap.Span, true
		}
	}
	end := ast.Pos(len(want.Source))
	return ast.Span{Start: end, End: end}, len(got.Tokens) > len(want.Tokens) || len(got.Gaps) > len(want.Gaps) || !sameComments(maxPos, maxPos)
}

func sameTokens(want, got *token.Scanner) bool {
	for {
		w, g := want.Next(), got.Next()
		if isSame := want.Text(w.Span) == got.Text(g.Span); !isSame || w.Kind == token.None {
			return isSame
		}
	}
}

// sameLines compares two comments, whatever white space starts and ends their lines.
func sameLines(a, b string) bool {
	for a != b {
		lineA, restA, _ := strings.Cut(a, "\n")
		lineB, restB, _ := strings.Cut(b, "\n")
		if strings.Trim(lineA, " \t\r") != strings.Trim(lineB, " \t\r") {
			return false
		}
		a, b = restA, restB
	}
	return true
}
