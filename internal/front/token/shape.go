package token

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// A Shape is what the translation of a table's number can depend on: its sign, type and base, and the powers of two around it.
type Shape uint16

// The bits below these hold the number's length in bits.
const (
	powerOfTwo Shape = 1 << (7 + iota)
	negative
	floating
	notDecimal
	separated
	suffixShift = 7 + iota

	opensList, closesList Shape = math.MaxUint16, math.MaxUint16 - 1
)

var suffixes = []string{"", "u", "l", "ul", "lu", "ll", "ull", "llu", "f", "h"}

// ShapeOf returns the shape of a number. It is false for one that is malformed, or has an unusual suffix.
func ShapeOf(number string, isNegative bool) (shape Shape, ok bool) {
	if isNegative {
		shape = negative
	}
	if value, isSmall := smallDecimal(number); isSmall {
		return shape | sizeOf(value), true
	}
	if strings.IndexByte(number, '\'') >= 0 {
		number, shape = strings.ReplaceAll(number, "'", ""), shape|separated
	}
	isFloat, end := IsFloating(number), len(number)
	for c := number[end-1] | 0x20; c == 'u' || c == 'l' || isFloat && (c == 'f' || c == 'h'); c = number[end-1] | 0x20 {
		end--
	}
	suffix := 0
	for suffix < len(suffixes) && !strings.EqualFold(suffixes[suffix], number[end:]) {
		suffix++
	}
	if shape |= Shape(suffix) << suffixShift; suffix == len(suffixes) || strings.IndexByte(number, '_') >= 0 {
		return 0, false
	}
	if isFloat {
		value, err := strconv.ParseFloat(number[:end], 64)
		if _, exponent := math.Frexp(value); value != 0 {
			shape |= Shape(min(max(exponent, 0), 65) + 1)
		}
		return shape | floating, err == nil
	}
	if number[0] == '0' {
		shape |= notDecimal
	}
	value, err := strconv.ParseUint(number[:end], 0, 64)
	return shape | sizeOf(value), err == nil
}

// IsFloating reports whether a number has a point or an exponent.
func IsFloating(number string) bool {
	isHex := len(number) > 1 && number[0] == '0' && number[1]|0x20 == 'x'
	for i := range len(number) {
		if c := number[i] | 0x20; c == '.' || c == 'p' || c == 'e' && !isHex {
			return true
		}
	}
	return false
}

// smallDecimal is the usual case, in a fraction of the time.
func smallDecimal(number string) (value uint64, ok bool) {
	for i := range len(number) {
		if !isDigit(number[i]) {
			return 0, false
		}
		value = 10*value + uint64(number[i]-'0')
	}
	return value, len(number) == 1 || len(number) < 19 && number[0] != '0'
}

func sizeOf(value uint64) Shape {
	if bits.OnesCount64(value) == 1 {
		return Shape(bits.Len64(value)) | powerOfTwo
	}
	return Shape(bits.Len64(value))
}
