package sema

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

// A Shape is a scalar or vector type of OpenCL C. A scalar has one lane, and any other type has none.
type Shape struct {
	// Element is OpenCL's name for a lane's type: "uint", "float".
	Element string
	Lanes   int
}

var (
	openCLBits = map[string]int{"bool": 8, "char": 8, "uchar": 8, "short": 16, "ushort": 16, "int": 32, "uint": 32,
		"long": 64, "ulong": 64, "half": 16, "float": 32, "double": 64}
	openCLElements = map[string]string{"signed char": "char", "unsigned char": "uchar", "unsigned short": "ushort",
		"unsigned": "uint", "unsigned long": "ulong", "long long": "long", "unsigned long long": "ulong"}
	signedElements = map[int]string{8: "char", 16: "short", 32: "int", 64: "long"}
)

// NamedShape reads a name such as uint or float4.
func NamedShape(name string) Shape {
	if v, ok := dialect.VectorType(name, ast.OpenCL); ok {
		return Shape(v)
	}
	if openCLBits[name] > 0 {
		return Shape{name, 1}
	}
	return Shape{}
}

// ShapeOf returns the shape of a type.
func ShapeOf(t Type) Shape {
	if element, ok := openCLElements[t.name]; ok {
		return Shape{element, 1}
	}
	return NamedShape(t.name)
}

// String returns the type's name in OpenCL C.
func (s Shape) String() string {
	if s.Lanes > 1 {
		return s.Element + strconv.Itoa(s.Lanes)
	}
	return s.Element
}

// Bits returns the width of a lane.
func (s Shape) Bits() int { return openCLBits[s.Element] }

// Bytes returns the type's size, in which three lanes count as four.
func (s Shape) Bytes() int { return s.Bits() / 8 * s.Room() }

// Room returns the number of lanes that the type has room for.
func (s Shape) Room() int {
	if s.Lanes == 3 {
		return 4
	}
	return s.Lanes
}

// IsVector reports whether there are several lanes.
func (s Shape) IsVector() bool { return s.Lanes > 1 }

// IsFloat reports whether the lanes have a floating type.
func (s Shape) IsFloat() bool {
	return s.Element == "float" || s.Element == "double" || s.Element == "half"
}

// IsHalf reports whether the lanes have the type half.
func (s Shape) IsHalf() bool { return s.Element == "half" }

// IsInteger reports whether the lanes have an integer type.
func (s Shape) IsInteger() bool { return s.Lanes > 0 && !s.IsFloat() }

// IsUnsigned reports whether the lanes have an unsigned type.
func (s Shape) IsUnsigned() bool { return strings.HasPrefix(s.Element, "u") || s.Element == "bool" }

// Type returns the type that has this shape.
func (s Shape) Type() Type {
	return builtin(s.String(), ast.OpenCL)
}

// reshaped returns the type of a changed shape, which is as certain as the type that it came from.
func reshaped(from Type, change func(*Shape)) Type {
	s := ShapeOf(from)
	if s.Lanes == 0 {
		return Type{}
	}
	change(&s)
	t := s.Type()
	t.Varies = from.Varies
	return t
}

// Swizzle returns the lanes that a member such as xy, s0F or odd picks from a vector.
// They may be beyond its end. It returns nil for a name that is no swizzle.
func Swizzle(member string, of Shape) (lanes []int) {
	half := of.Room() / 2
	if run, ok := map[string][2]int{"lo": {0, 1}, "hi": {half, 1}, "even": {0, 2}, "odd": {1, 2}}[member]; ok {
		for i := range half {
			lanes = append(lanes, run[0]+i*run[1])
		}
		return lanes
	}
	letters := "xyzw"
	switch {
	case strings.HasPrefix(member, "s"), strings.HasPrefix(member, "S"):
		letters, member = "0123456789abcdef", strings.ToLower(member[1:])
	case strings.Trim(member, "rgba") == "":
		letters = "rgba"
	}
	for _, letter := range member {
		lanes = append(lanes, strings.IndexRune(letters, letter))
	}
	if slices.Contains(lanes, -1) {
		return nil
	}
	return lanes
}
