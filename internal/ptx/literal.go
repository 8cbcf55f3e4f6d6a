package ptx

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const errLiteral = refusal("a constant does not suit the instruction's type")

// literal spells a constant in C++, for an instruction that reads type t.
func literal(a arg, t valueType) (string, error) {
	text := strings.ToLower(a.text)
	if n, err := strconv.ParseUint(strings.TrimSuffix(text, "u"), 0, 64); err == nil {
		if t.float {
			return "", errLiteral
		}
		return integer(n, a.negated, !strings.HasPrefix(text, "0x") && !strings.HasPrefix(text, "0b")), nil
	}
	x, err := floatValue(text)
	// ptxas does not widen a float's bits to the same number as a double.
	if err != nil || t.width < 32 || t.width == 64 && strings.HasPrefix(text, "0f") {
		return "", errLiteral
	}
	if a.negated {
		x = -x
	}
	if t.width == 32 {
		x = float64(float32(x))
	}
	// C++ has no literal for these, but a register takes their bits.
	if math.IsNaN(x) || math.IsInf(x, 0) {
		if t.width == 32 {
			return fmt.Sprintf("%#x", math.Float32bits(float32(x))), nil
		}
		return fmt.Sprintf("%#x", math.Float64bits(x)), nil
	}
	spelled := strconv.FormatFloat(x, 'g', -1, t.width)
	if !strings.ContainsAny(spelled, ".e") {
		spelled += ".0"
	}
	if t.width == 32 {
		spelled += "f"
	}
	return spelled, nil
}

// integer keeps a negative constant decimal, since C++ reads -0x80000000 as positive.
func integer(n uint64, negated, decimal bool) string {
	if n <= math.MaxInt64 && negated {
		return "-" + strconv.FormatUint(n, 10)
	}
	if n <= math.MaxInt64 && decimal {
		return strconv.FormatUint(n, 10)
	}
	if negated {
		n = -n
	}
	return fmt.Sprintf("%#x", n)
}

// floatValue reads 1.5, or a float's or double's bits after 0f or 0d.
func floatValue(text string) (float64, error) {
	if digits, ok := strings.CutPrefix(text, "0f"); ok {
		bits, err := strconv.ParseUint(digits, 16, 32)
		return float64(math.Float32frombits(uint32(bits))), err
	}
	if digits, ok := strings.CutPrefix(text, "0d"); ok {
		bits, err := strconv.ParseUint(digits, 16, 64)
		return math.Float64frombits(bits), err
	}
	if !strings.ContainsAny(text, ".e") {
		return 0, errLiteral
	}
	return strconv.ParseFloat(text, 64)
}
