package dialect

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

// A Vector is a built-in vector type such as float4.
type Vector struct {
	// Element is the first part of its name: "float", "uchar".
	Element string
	Lanes   int
}

// elements gives the C type of a vector's lanes.
var elements = map[string]string{
	"char": "signed char", "uchar": "unsigned char", "short": "short", "ushort": "unsigned short",
	"int": "int", "uint": "unsigned", "long": "long", "ulong": "unsigned long",
	"longlong": "long long", "ulonglong": "unsigned long long", "float": "float", "double": "double",
}

var (
	cudaLanes   = map[string]int{"1": 1, "2": 2, "3": 3, "4": 4}
	openCLLanes = map[string]int{"2": 2, "3": 3, "4": 4, "8": 8, "16": 16}
)

// VectorType reads a name as one of a dialect's vector types.
func VectorType(name string, d ast.Dialect) (Vector, bool) {
	digits := len(name)
	for digits > 0 && name[digits-1] >= '0' && name[digits-1] <= '9' {
		digits--
	}
	if digits == len(name) {
		return Vector{}, false
	}
	v := Vector{Element: name[:digits]}
	_, known := elements[v.Element]
	if d == ast.OpenCL {
		v.Lanes = openCLLanes[name[digits:]]
		known = v.Element == "half" || (known && !strings.HasSuffix(v.Element, "longlong"))
	} else {
		v.Lanes = cudaLanes[name[digits:]]
	}
	return v, known && v.Lanes > 0
}

// ElementType returns the C type of the vector's lanes.
func (v Vector) ElementType() string { return elements[v.Element] }
