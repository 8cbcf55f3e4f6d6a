package edit

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

// An Edit replaces a span. An empty span is an insertion, and belongs to the text after it.
//
// Of two edits with one span, the first is the outer: the second shows only where
// the first has that span as a piece.
type Edit struct {
	ast.Span
	Pieces []Piece
	// Rule names the rule that made it.
	Rule string
	// Vacates marks the removal of text that is moved. It does not apply to the moved copy.
	Vacates bool
}

// A Piece is text, or else a span of the source.
type Piece struct {
	Text   string
	Source ast.Span
	// With holds edits for this copy of Source alone. They come before the others.
	With []Edit
}

// Text is a piece of new text.
func Text(text string) Piece { return Piece{Text: text} }

// Source is a piece that shows a node's source, with the edits inside it.
func Source(n ast.Node) Piece { return Piece{Source: n.Range()} }

// Replace is an edit that puts text in place of a span.
func Replace(span ast.Span, text string) Edit { return Edit{Span: span, Pieces: []Piece{Text(text)}} }

// A Segment says where a run of the output came from.
type Segment struct {
	// Output is its offset in the output. It runs to the next segment.
	Output int
	// Source is the text that it copies, or that it replaces.
	Source ast.Span
	// Rule is empty for copied text.
	Rule string
}

// A Map leads from offsets in the output back to the source.
type Map []Segment

// Source returns the source offset that an output offset came from.
func (m Map) Source(output int) ast.Pos {
	i := sort.Search(len(m), func(i int) bool { return m[i].Output > output }) - 1
	if i < 0 {
		return 0
	}
	if m[i].Rule != "" {
		return m[i].Source.Start
	}
	return m[i].Source.Start + ast.Pos(output-m[i].Output)
}

// Apply returns the edited source. New text gets lineEnd for each "\n".
// Edits that overlap in part are an error.
func Apply(source string, edits []Edit, lineEnd string) ([]byte, Map, error) {
	s := splicer{source: source, lineEnd: lineEnd, output: make([]byte, 0, len(source)+len(source)/16), active: map[*Edit]bool{}, activeAt: map[ast.Pos]int{}}
	// One past the end, so that insertions there belong to something.
	err := s.render(ordered(nil, edits), ast.Span{End: ast.Pos(len(source)) + 1})
	return s.output, s.segments, err
}

// An entry is an edit in an ordered list.
type entry struct {
	*Edit
	// inner counts the entries after it that lie inside it.
	inner int
}

// ordered sorts edits, insertions and outer edits first, and drops repeats.
func ordered(inherited []entry, edits []Edit) []entry {
	list := make([]entry, len(edits), len(edits)+len(inherited))
	for i := range edits {
		list[i].Edit = &edits[i]
	}
	list = append(list, inherited...)
	slices.SortStableFunc(list, func(a, b entry) int {
		if a.Start != b.Start {
			return cmp.Compare(a.Start, b.Start)
		}
		if a.Start == a.End || b.Start == b.End {
			return cmp.Compare(a.End, b.End)
		}
		return cmp.Compare(b.End, a.End)
	})
	kept := list[:0]
	for _, e := range list {
		if !repeats(kept, e) {
			kept = append(kept, e)
		}
	}
	for i, outer := range slices.Backward(kept) {
		next := i + 1
		for next < len(kept) && kept[next].Start < outer.End && kept[next].End <= outer.End {
			next += 1 + kept[next].inner
		}
		kept[i].inner = next - i - 1
	}
	return kept
}

func repeats(earlier []entry, e entry) bool {
	for i := len(earlier) - 1; i >= 0 && earlier[i].Span == e.Span; i-- {
		if earlier[i].Rule == e.Rule && slices.EqualFunc(earlier[i].Pieces, e.Pieces, func(a, b Piece) bool {
			return a.Text == b.Text && a.Source == b.Source && a.With == nil && b.With == nil
		}) {
			return true
		}
	}
	return false
}

type splicer struct {
	source, lineEnd string
	output          []byte
	segments        Map
	// active holds the edits whose pieces are being rendered, and activeAt counts them by their start.
	active   map[*Edit]bool
	activeAt map[ast.Pos]int
}

func (s *splicer) render(edits []entry, span ast.Span) error {
	position := span.Start
	var previous *Edit
	for i := firstAt(edits, span.Start); i < len(edits) && edits[i].Start < span.End; i++ {
		e := edits[i].Edit
		switch {
		case e.Start == span.Start && e.End > span.End:
			// Pass all the edits around the span at once: a chain has one for each link.
			around := edits[i+1:]
			i += sort.Search(len(around), func(j int) bool { return around[j].Start > span.Start || around[j].End <= span.End })
			continue
		case s.standsOutside(e, span):
			continue
		case e.Start < position && e.End <= position:
			continue // inside the previous edit
		case e.Start < position:
			return fmt.Errorf("edits of the rules %s and %s overlap at offset %d", previous.Rule, e.Rule, e.Start)
		case e.End > span.End:
			return fmt.Errorf("an edit of the rule %s at offset %d is cut by moved text", e.Rule, e.Start)
		}
		s.copy(ast.Span{Start: position, End: e.Start})
		if err := s.replace(edits, e); err != nil {
			return err
		}
		position, previous, i = e.End, e, i+edits[i].inner
	}
	s.copy(ast.Span{Start: position, End: min(span.End, ast.Pos(len(s.source)))})
	return nil
}

func firstAt(edits []entry, pos ast.Pos) int {
	return sort.Search(len(edits), func(i int) bool { return edits[i].Start >= pos })
}

// standsOutside reports whether an edit is around the span being rendered, or was put before it already.
func (s *splicer) standsOutside(e *Edit, span ast.Span) bool {
	return e.Vacates && e.Span == span || s.active[e] || e.Start == e.End && s.activeAt[e.Start] > 0
}

func (s *splicer) replace(edits []entry, e *Edit) error {
	// Most edits are plain text, with nothing inside.
	if slices.ContainsFunc(e.Pieces, func(piece Piece) bool { return piece.Text == "" }) {
		s.active[e] = true
		s.activeAt[e.Start]++
		defer func() {
			delete(s.active, e)
			s.activeAt[e.Start]--
		}()
	}
	for _, piece := range e.Pieces {
		if piece.Text != "" {
			s.segments = append(s.segments, Segment{len(s.output), e.Span, e.Rule})
			s.output = append(s.output, s.withLineEnds(piece.Text)...)
			continue
		}
		inner := edits
		if piece.With != nil {
			inner = ordered(edits[firstAt(edits, piece.Source.Start):firstAt(edits, piece.Source.End)], piece.With)
		}
		if err := s.render(inner, piece.Source); err != nil {
			return err
		}
	}
	return nil
}

func (s *splicer) withLineEnds(text string) string {
	if s.lineEnd == "\n" || strings.Contains(text, "\r") {
		return text
	}
	return strings.ReplaceAll(text, "\n", s.lineEnd)
}

func (s *splicer) copy(span ast.Span) {
	if span.Start < span.End {
		s.segments = append(s.segments, Segment{Output: len(s.output), Source: span})
		s.output = append(s.output, s.source[span.Start:span.End]...)
	}
}
