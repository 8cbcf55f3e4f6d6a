package sema

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// A basicKind is one of the types that keywords spell. They are in the order of the usual conversions.
type basicKind uint8

const (
	voidKind basicKind = iota
	boolKind
	charKind
	signedCharKind
	unsignedCharKind
	shortKind
	unsignedShortKind
	intKind
	unsignedKind
	longKind
	unsignedLongKind
	longLongKind
	unsignedLongLongKind
	floatKind
	doubleKind
	longDoubleKind
)

// basics gives each kind's one spelling, and its size on a 64-bit Linux host.
var basics = [...]struct {
	name string
	size int64
}{
	{"void", 0}, {"bool", 1}, {"char", 1}, {"signed char", 1}, {"unsigned char", 1}, {"short", 2}, {"unsigned short", 2},
	{"int", 4}, {"unsigned", 4}, {"long", 8}, {"unsigned long", 8}, {"long long", 8}, {"unsigned long long", 8},
	{"float", 4}, {"double", 8}, {"long double", 16},
}

// basicKinds has the standard library's and OpenCL's names too.
var basicKinds = func() map[string]basicKind {
	kinds := map[string]basicKind{
		"int8_t": signedCharKind, "uint8_t": unsignedCharKind, "int16_t": shortKind, "uint16_t": unsignedShortKind,
		"int32_t": intKind, "uint32_t": unsignedKind, "int64_t": longKind, "uint64_t": unsignedLongKind,
		"size_t": unsignedLongKind, "ssize_t": longKind, "ptrdiff_t": longKind, "intptr_t": longKind, "uintptr_t": unsignedLongKind,
		"uchar": unsignedCharKind, "ushort": unsignedShortKind, "uint": unsignedKind, "ulong": unsignedLongKind, "signed": intKind,
	}
	for kind, basic := range basics {
		kinds[basic.name] = basicKind(kind)
	}
	return kinds
}()

func (k basicKind) typed() Type { return Type{Kind: Basic, basic: k, name: basics[k].name} }

func (k basicKind) isUnsigned() bool { return strings.HasPrefix(basics[k].name, "unsigned") }

// IsArithmetic reports whether it is an integer or floating type.
func (t Type) IsArithmetic() bool { return t.Kind == Basic && t.basic != voidKind }

// IsInteger reports whether it is an integer type.
func (t Type) IsInteger() bool { return t.IsArithmetic() && t.basic < floatKind }

// IsUnsigned reports whether it is an unsigned type that integer promotion leaves unsigned.
func (t Type) IsUnsigned() bool { return t.IsInteger() && t.Promoted().basic.isUnsigned() }

// Promoted applies the integer promotions.
func (t Type) Promoted() Type {
	if t.IsArithmetic() && t.basic < intKind {
		t.basic, t.name = intKind, basics[intKind].name
	}
	return t
}

// Narrows reports whether a conversion between arithmetic types may lose a value, as braces forbid.
func Narrows(from, to Type) bool {
	if !from.IsArithmetic() || !to.IsArithmetic() || from.basic == to.basic || from.basic == boolKind && to.IsInteger() {
		return false
	}
	if from.IsInteger() != to.IsInteger() || to.basic == boolKind {
		return true
	}
	fromSize, toSize := basics[from.basic].size, basics[to.basic].size
	fromUnsigned, toUnsigned := from.basic.isUnsigned(), to.basic.isUnsigned()
	return toSize < fromSize || toUnsigned && !fromUnsigned || fromUnsigned && !toUnsigned && toSize == fromSize
}

// common applies the usual arithmetic conversions.
func common(a, b Type) Type {
	if !a.IsArithmetic() || !b.IsArithmetic() {
		return unknownFrom(a, b)
	}
	kind := max(a.basic, b.basic, intKind)
	if kind == longLongKind && min(a.basic, b.basic) == unsignedLongKind {
		kind = unsignedLongLongKind
	}
	t := kind.typed()
	t.Varies = a.Varies || b.Varies
	t.eitherNumber = (a.eitherNumber || b.eitherNumber) && (a.eitherNumber || a.IsInteger()) && (b.eitherNumber || b.IsInteger())
	return t
}

// keywords gathers the words that spell a basic type.
type keywords struct {
	base, sign string
	longs      int
}

func (k *keywords) add(word string) {
	switch word {
	case "long":
		k.longs++
	case "__int64":
		k.longs = 2
	case "unsigned", "signed":
		k.sign = word
	case "char", "short", "float", "double", "bool", "void":
		k.base = word
	case "int":
		if k.base == "" {
			k.base = word
		}
	}
}

// typed returns the type that the words give, if they give one.
func (k keywords) typed() (Type, bool) {
	kind := intKind
	switch {
	case k == keywords{}:
		return Type{}, false
	case k.base == "double" && k.longs > 0:
		kind = longDoubleKind
	case k.longs > 0:
		kind = []basicKind{longKind, longLongKind}[min(k.longs, 2)-1]
	case k.base == "char" && k.sign != "":
		kind = signedCharKind
	case k.base != "":
		kind = basicKinds[k.base]
	}
	if k.sign == "unsigned" && signedCharKind <= kind && kind < floatKind {
		// Each unsigned kind follows its signed one.
		kind++
	}
	return kind.typed(), true
}

func literalType(kind ast.LiteralKind, text string, d ast.Dialect) Type {
	switch {
	case kind == ast.Char && d == ast.OpenCL:
		return intKind.typed()
	case kind == ast.Char:
		return charKind.typed()
	case kind == ast.String:
		char := charKind.typed()
		char.Const = true
		return derived(Array, char)
	}
	text = strings.ToLower(text)
	hex := strings.HasPrefix(text, "0x")
	switch isReal := strings.ContainsAny(text, ".p") || !hex && strings.Contains(text, "e"); {
	case d == ast.OpenCL && strings.HasSuffix(text, "h"):
		return Builtin("half")
	case isReal && strings.HasSuffix(text, "f"):
		return floatKind.typed()
	case isReal:
		return doubleKind.typed()
	}
	digits := strings.TrimRight(text, "ul")
	words := keywords{base: "int", longs: strings.Count(text[len(digits):], "l")}
	if strings.Contains(text[len(digits):], "u") {
		words.add("unsigned")
	}
	if value, fits := token.Integer(digits); words.longs == 0 && (value >= 1<<31 || !fits && len(digits) > len("0xffffffff")) {
		// Only a decimal literal passes over unsigned int.
		if fits && value < 1<<32 && (digits[0] == '0' || words.sign != "") {
			words.add("unsigned")
		} else {
			words.add("long")
		}
	}
	t, _ := words.typed()
	return t
}
