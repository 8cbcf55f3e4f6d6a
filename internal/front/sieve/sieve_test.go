package sieve_test

import (
	"maps"
	"testing"

	"pgregory.net/rapid"

	"github.com/kernport/kernport/internal/front/sieve"
)

func TestAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching("[ab_]{0,6}")
		want := rapid.MapOf(name, rapid.Int()).Draw(t, "entries")
		var m sieve.Map[int]
		for name, value := range want {
			m.Set(name, value)
		}
		if !maps.Equal(maps.Collect(m.All()), want) {
			t.Fatal("the entries differ")
		}
		for _, name := range rapid.SliceOf(name).Draw(t, "asked") {
			if got := m.Get(name); got != want[name] {
				t.Fatalf("%q is %d, and should be %d", name, got, want[name])
			}
		}
	})
}
