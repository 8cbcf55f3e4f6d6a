package token_test

import (
	"math"
	"testing"

	"github.com/kernport/kernport/internal/front/token"
)

func TestInteger(t *testing.T) {
	for literal, want := range map[string]int64{"0": 0, "32u": 32, "010": 8, "0xFFull": 255, "0b101": 5, "1'000L": 1000, "64uz": 64} {
		if got, ok := token.Integer(literal); !ok || got != want {
			t.Errorf("%s is %d, %v", literal, got, ok)
		}
	}
	for _, literal := range []string{"", "u", "-1", "1.0", "1e3", "08", "1_000", "0o17", "'1'", "L'1'", "0x8000000000000000"} {
		if got, ok := token.Integer(literal); ok {
			t.Errorf("%s is %d", literal, got)
		}
	}
	if got, ok := token.Unsigned("0xffffffffffffffff"); !ok || got != math.MaxUint64 {
		t.Errorf("the largest literal is %d, %v", got, ok)
	}
}
