package token

import (
	"math"
	"strconv"
	"strings"
)

// Unsigned returns the value of an integer literal in any base, with any suffix and digit separators.
func Unsigned(literal string) (value uint64, ok bool) {
	// '1' is a character, and Go's own spellings, 1_000 and 0o17, are not C's.
	if strings.HasSuffix(literal, "'") || strings.ContainsAny(literal, "_oO") {
		return 0, false
	}
	value, err := strconv.ParseUint(strings.ReplaceAll(strings.TrimRight(literal, "uUlLzZ"), "'", ""), 0, 64)
	return value, err == nil
}

// Integer is Unsigned for a literal that fits in 63 bits.
func Integer(literal string) (value int64, ok bool) {
	if value, ok := Unsigned(literal); ok && value <= math.MaxInt64 {
		return int64(value), true
	}
	return 0, false
}
