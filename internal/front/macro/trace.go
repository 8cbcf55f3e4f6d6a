package macro

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// A Trace tells which text of the scope's own file a token of an expansion stands for.
type Trace struct {
	// Starts holds the start of each thing whose expansion begins with the token: the token itself, a parameter
	// in a body, or a macro's use. Ends holds the end of each whose expansion ends with it.
	Starts, Ends []ast.Pos
	// Use is the name, outside any body, of the macro that brought the token. It is empty for a token that is written there.
	Use ast.Span
}

// Trace is Expand, and gives each token its Trace.
func (s Scope) Trace(file *token.File, tokens []token.Token) ([]Token, error) {
	return s.expand(file, tokens, file)
}

// traced gives a token its own trace, if traces are wanted.
func (e *expander) traced(t Token, use ast.Span) Token {
	if e.tracing == nil {
		return t
	}
	if t.Trace = e.traces.Put(Trace{Use: use}); len(t.Origins) > 0 && t.Origins[0].File == e.tracing {
		t.Trace.Starts, t.Trace.Ends = e.places.Clone([]ast.Pos{t.Origins[0].Span.Start}), e.places.Clone([]ast.Pos{t.Origins[0].Span.End})
	}
	return t
}

// useOf returns the Use of the tokens that a macro's name brings.
func useOf(name Token) ast.Span {
	switch {
	case name.Trace == nil:
		return ast.Span{}
	case name.Trace.Use.End > 0:
		return name.Trace.Use
	}
	return name.Origins[0].Span
}

// standFor notes that some tokens take the place of those from first to last. Copies of a token share a Trace, so it makes new ones.
func (e *expander) standFor(tokens []Token, first, last Token) {
	if first.Trace == nil || len(tokens) == 0 {
		return
	}
	head, tail := &tokens[0], &tokens[len(tokens)-1]
	head.Trace = e.traces.Put(Trace{slices.Concat(head.Trace.Starts, first.Trace.Starts), head.Trace.Ends, head.Trace.Use})
	tail.Trace = e.traces.Put(Trace{tail.Trace.Starts, slices.Concat(tail.Trace.Ends, last.Trace.Ends), tail.Trace.Use})
}
