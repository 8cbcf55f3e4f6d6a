package token

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
)

// Places holds the starts of some tokens, in order. It lets a walk pass over the nodes that have none.
type Places []ast.Pos

// Places returns those of the identifiers that want accepts.
func (f *File) Places(want func(word string) bool) (places Places) {
	wanted := make([]bool, len(f.Words))
	for i, word := range f.Words[1:] {
		wanted[i+1] = want(word)
	}
	if !slices.Contains(wanted, true) {
		return nil
	}
	for i := range f.Tokens {
		if t := &f.Tokens[i]; wanted[t.Word] {
			places = append(places, t.Start)
		}
	}
	return places
}

// AnyIn reports whether a span has one of the places.
func (p Places) AnyIn(s ast.Span) bool {
	i, _ := slices.BinarySearch(p, s.Start)
	return i < len(p) && p[i] < s.End
}
