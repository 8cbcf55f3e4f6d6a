package slab_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/kernport/kernport/internal/front/slab"
)

func TestListsNeverShareValues(t *testing.T) {
	var s slab.Slab[int]
	rapid.Check(t, func(t *rapid.T) {
		s.Reset()
		want := rapid.SliceOf(rapid.SliceOfN(rapid.Int(), 0, 300)).Draw(t, "lists")
		got := make([][]int, len(want))
		for i, list := range want {
			if fresh := s.New(); *fresh != 0 {
				t.Fatalf("a new value is %d", *fresh)
			}
			got[i] = s.Clone(list[:len(list)/2])
		}
		for i, list := range want {
			for _, value := range list[len(list)/2:] {
				got[i] = s.Append(got[i], *s.Put(value))
			}
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %v", got)
		}
	})
}
