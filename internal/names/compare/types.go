package compare

import (
	"regexp"
	"slices"
	"strings"
)

// A Type is a C type. References and arrays count as what they refer to and as pointers.
type Type struct {
	// Base is "" for a function, which has a Signature: its result, and then its parameters.
	Base      string
	Signature []Type
	// Const says whether the base is const, and then whether each pointer is.
	Const []bool
}

func named(base string) Type { return Type{Base: base, Const: []bool{false}} }

var (
	typeToken = regexp.MustCompile(`[\w:]+(<.*>)?|\*|\[`)
	extent    = regexp.MustCompile(`\[\w*\]`)
)

// parseType reads a type as clang prints it.
func parseType(text string) Type {
	if open := strings.IndexByte(text, '('); open >= 0 && !strings.Contains(text, "(unnamed") && !strings.Contains(text, "(anonymous") {
		return parseFunctionType(text[:open], text[open:])
	}
	t := named("")
	for _, word := range typeToken.FindAllString(extent.ReplaceAllString(text, "["), -1) {
		switch word {
		case "*", "[":
			t.Const = append(t.Const, false)
		case "const":
			t.Const[len(t.Const)-1] = true
		case "struct", "union", "enum", "class", "volatile", "restrict", "__restrict":
		default:
			t.Base = strings.TrimSpace(t.Base + " " + word)
		}
	}
	return t
}

func parseFunctionType(result, rest string) Type {
	t := Type{Signature: []Type{parseType(result)}, Const: []bool{false}}
	if strings.HasPrefix(rest, "(*") {
		var pointers string
		pointers, rest, _ = strings.Cut(rest, ")")
		t.Const = make([]bool, 1+strings.Count(pointers, "*"))
	}
	depth, start := 0, 1
	for i, c := range rest {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if c == ',' && depth == 1 || c == ')' && depth == 0 {
			if parameter := strings.TrimSpace(rest[start:i]); parameter != "" && parameter != "void" {
				t.Signature = append(t.Signature, parseType(parameter))
			}
			if start = i + 1; depth == 0 {
				break
			}
		}
	}
	return t
}

func (t Type) pointers() int { return len(t.Const) - 1 }

// over returns t with another type in place of its base.
func (t Type) over(base Type) Type {
	base.Const = slices.Concat(base.Const, t.Const[1:])
	last := len(base.Const) - len(t.Const)
	base.Const[last] = base.Const[last] || t.Const[0]
	return base
}

func (t Type) withSignature(change func(Type) Type) Type {
	t.Signature = slices.Clone(t.Signature)
	for i, part := range t.Signature {
		t.Signature[i] = change(part)
	}
	return t
}

// String spells the type as a cast would, so with no const of its own.
func (t Type) String() string {
	var pointers string
	for level, isConst := range t.Const[1:] {
		if pointers += "*"; isConst && level+1 < t.pointers() {
			pointers += "const "
		}
	}
	if t.Signature != nil {
		var parameters []string
		for _, parameter := range t.Signature[1:] {
			parameters = append(parameters, parameter.String())
		}
		if pointers != "" {
			pointers = "(" + pointers + ")"
		}
		return t.Signature[0].String() + " " + pointers + "(" + strings.Join(parameters, ", ") + ")"
	}
	text := strings.TrimSpace(t.Base + " " + pointers)
	if t.Const[0] && t.pointers() > 0 {
		return "const " + text
	}
	return text
}

var integerSizes = map[string]int{
	"bool": 1, "char": 1, "signed char": 1, "unsigned char": 1, "short": 2, "unsigned short": 2, "int": 4, "unsigned int": 4,
	"long": 8, "unsigned long": 8, "long long": 8, "unsigned long long": 8,
}

// representation says what a canonical type is: a pointer, an integer, a float, an enumeration or a struct.
func (api *API) representation(t Type) string {
	switch {
	case t.pointers() > 0:
		return "pointer"
	case integerSizes[t.Base] > 0:
		return "integer"
	case t.Base == "float" || t.Base == "double":
		return "float"
	case api.Enumerations[t.Base] != nil:
		return "enumeration"
	case t.Base == "void":
		return "void"
	}
	return "struct"
}
