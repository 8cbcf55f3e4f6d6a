package edit_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
)

// TestMain fixes rapid's seed, unless the command line gives another.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

const source = "f(a, b) + c"

// at returns the span of the first occurrence of a text in source.
func at(text string) ast.Span {
	start := strings.Index(source, text)
	return ast.Span{Start: ast.Pos(start), End: ast.Pos(start + len(text))}
}

func before(text string) ast.Span { return ast.Span{Start: at(text).Start, End: at(text).Start} }

func change(span ast.Span, pieces ...edit.Piece) edit.Edit {
	return edit.Edit{Span: span, Pieces: pieces, Rule: "test"}
}

func TestApply(t *testing.T) {
	text, copyOf := edit.Text, func(text string) edit.Piece { return edit.Source(at(text)) }
	renameA := change(at("a"), text("x"))
	end := ast.Span{Start: ast.Pos(len(source)), End: ast.Pos(len(source))}
	for _, test := range []struct {
		name, want string
		edits      []edit.Edit
	}{
		{"none", source, nil},
		{"in any order", "f(x, b) + y", []edit.Edit{change(at("c"), text("y")), renameA}},
		{"at both ends", "<f(a, b) + c>", []edit.Edit{change(end, text(">")), change(before("f"), text("<"))}},
		{"insertions keep their order", "f(12x, b) + c", []edit.Edit{renameA, change(before("a"), text("1")), change(before("a"), text("2"))}},
		{"a repeat counts once", "f(1a, b) + c", []edit.Edit{change(before("a"), text("1")), change(before("a"), text("1"))}},
		{"nested", "[f(x, b)] + c", []edit.Edit{renameA, change(at("f(a, b)"), text("["), copyOf("f(a, b)"), text("]"))}},
		{"the first of one span is outer", "f([x], b) + c", []edit.Edit{change(at("a"), text("["), copyOf("a"), text("]")), renameA}},
		{"a replacement hides what is inside", "0 + c", []edit.Edit{renameA, change(at("f(a, b)"), text("0"))}},
		{"swapped", "f(b, x) + c", []edit.Edit{renameA, change(at("a, b"), copyOf("b"), text(", "), copyOf("a"))}},
		{"moved away", " + c; f(x, b)", []edit.Edit{
			renameA, {Span: at("f(a, b)"), Vacates: true}, change(end, text("; "), copyOf("f(a, b)")),
		}},
		{"repeated with other edits", "f(x, b) * f(y, b) + c", []edit.Edit{renameA, change(at("f(a, b)"),
			copyOf("f(a, b)"), text(" * "), edit.Piece{Source: at("f(a, b)"), With: []edit.Edit{change(at("a"), text("y"))}})}},
	} {
		if got, _, err := edit.Apply(source, test.edits, "\n"); err != nil || string(got) != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}

func TestPartialOverlapIsAnError(t *testing.T) {
	for _, edits := range [][]edit.Edit{
		{change(at("f(a")), change(at("a, b"))},
		{change(at("a, b")), change(at("c"), edit.Source(at("f(a")))},
	} {
		if got, _, err := edit.Apply(source, edits, "\n"); err == nil {
			t.Errorf("%v gave %q", edits, got)
		}
	}
}

func TestOnlyNewTextGetsTheLineEnd(t *testing.T) {
	got, _, _ := edit.Apply("a\nb", []edit.Edit{change(ast.Span{}, edit.Text("new\n"))}, "\r\n")
	if want := "new\r\na\nb"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMapLeadsBackToTheSource(t *testing.T) {
	edits := []edit.Edit{change(at("a, b"), edit.Source(at("b")), edit.Text(" NEW "), edit.Source(at("a")))}
	output, back, _ := edit.Apply(source, edits, "\n")
	for text, want := range map[string]string{"f": "f", "b": "b", "a": "a", "c": "c", "EW": "a, b"} {
		if got := back.Source(strings.Index(string(output), text)); got != at(want).Start {
			t.Errorf("%q of %q leads to offset %d, want %d", text, output, got, at(want).Start)
		}
	}
}

// nest draws edits that nest inside a span, with the text that they must give.
func nest(t *rapid.T, text string, start, end int) (edits []edit.Edit, want string) {
	if end-start < 3 || rapid.IntRange(0, 4).Draw(t, "stop") == 0 {
		return nil, text[start:end]
	}
	from := rapid.IntRange(start+1, end-2).Draw(t, "from")
	to := rapid.IntRange(from+1, end-1).Draw(t, "to")
	span := ast.Span{Start: ast.Pos(from), End: ast.Pos(to)}
	left, wantLeft := nest(t, text, start, from)
	inner, wantInner := nest(t, text, from, to)
	right, wantRight := nest(t, text, to, end)
	copies := rapid.IntRange(0, 2).Draw(t, "copies")
	pieces := slices.Concat([]edit.Piece{edit.Text("<")}, slices.Repeat([]edit.Piece{edit.Source(span)}, copies))
	return slices.Concat(left, inner, right, []edit.Edit{change(span, pieces...)}),
		wantLeft + "<" + strings.Repeat(wantInner, copies) + wantRight
}

func TestNestedEditsInAnyOrder(t *testing.T) {
	const text = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	rapid.Check(t, func(t *rapid.T) {
		edits, want := nest(t, text, 0, len(text))
		got, back, err := edit.Apply(text, rapid.Permutation(edits).Draw(t, "edits"), "\n")
		if err != nil || string(got) != want {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
		for i, c := range got {
			if c != '<' && text[back.Source(i)] != c {
				t.Fatalf("offset %d of %q leads to %q", i, got, text[back.Source(i)])
			}
		}
	})
}
