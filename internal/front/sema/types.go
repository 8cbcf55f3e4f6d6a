package sema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
)

// A Type is what is known of a type once aliases and macros are seen through.
type Type struct {
	// Base is an arithmetic type in one spelling ("unsigned long"), or else the
	// name of a class or of a library's type ("float4"). It is empty if unknown.
	Base string
	// Args are the template arguments of Base.
	Args []ast.Expr
	// Derived holds Pointer, Array and Signature steps. References are dropped.
	Derived []ast.Derivation
	// Varies is set if #if branches give the type different meanings, of which this is the first.
	Varies bool
}

// ranks orders the arithmetic types by the usual conversions.
var ranks = map[string]int{
	"bool": 1, "char": 1, "signed char": 1, "unsigned char": 1, "short": 1, "unsigned short": 1,
	"int": 2, "unsigned": 3, "long": 4, "unsigned long": 5, "long long": 6, "unsigned long long": 7,
	"float": 8, "double": 9, "long double": 10,
}

var standardAliases = map[string]string{
	"int8_t": "signed char", "uint8_t": "unsigned char", "int16_t": "short", "uint16_t": "unsigned short",
	"int32_t": "int", "uint32_t": "unsigned", "int64_t": "long", "uint64_t": "unsigned long",
	"size_t": "unsigned long", "ssize_t": "long", "ptrdiff_t": "long", "intptr_t": "long", "uintptr_t": "unsigned long",
	"uchar": "unsigned char", "ushort": "unsigned short", "uint": "unsigned", "ulong": "unsigned long",
}

// maxAliases bounds a chain of typedefs, macros and autos, which may be a cycle in bad code.
const maxAliases = 16

// Is reports whether the type is exactly one of the given bases.
func (t Type) Is(bases ...string) bool { return len(t.Derived) == 0 && slices.Contains(bases, t.Base) }

// Known reports whether anything is known of the type.
func (t Type) Known() bool { return t.Base != "" || len(t.Derived) > 0 }

// IsArithmetic reports whether it is an integer or floating type.
func (t Type) IsArithmetic() bool { return len(t.Derived) == 0 && ranks[t.Base] > 0 }

// IsInteger reports whether it is an integer type.
func (t Type) IsInteger() bool { return t.IsArithmetic() && ranks[t.Base] < ranks["float"] }

// IsUnsigned reports whether it is an unsigned type that integer promotion leaves unsigned.
func (t Type) IsUnsigned() bool {
	return t.IsInteger() && strings.HasPrefix(t.Promoted().Base, "unsigned")
}

// Promoted applies the integer promotions.
func (t Type) Promoted() Type {
	if t.IsArithmetic() && ranks[t.Base] < ranks["int"] {
		t.Base = "int"
	}
	return t
}

// Narrows reports whether a conversion between arithmetic types may lose a value, as braces forbid.
func Narrows(from, to Type) bool {
	if !from.IsArithmetic() || !to.IsArithmetic() || from.Base == to.Base || from.Base == "bool" && to.IsInteger() {
		return false
	}
	if from.IsInteger() != to.IsInteger() {
		return true
	}
	isUnsigned := func(t Type) bool { return strings.HasPrefix(t.Base, "unsigned") }
	fromSize, toSize := sizeOrder(from), sizeOrder(to)
	return toSize < fromSize || isUnsigned(to) && !isUnsigned(from) || isUnsigned(from) && !isUnsigned(to) && toSize == fromSize
}

// sizeOrder ranks the integer types by size, and the floating ones likewise.
func sizeOrder(t Type) int {
	if !t.IsInteger() {
		return ranks[t.Base]
	}
	size := slices.IndexFunc([]string{"bool", "char", "short", "int", "long"}, func(word string) bool { return strings.HasSuffix(t.Base, word) })
	if size < 0 {
		return sizeOrder(Type{Base: "int"})
	}
	return size
}

// Elem returns what a pointer points to, or an array holds, or a function returns.
func (t Type) Elem() Type {
	if len(t.Derived) == 0 {
		return Type{}
	}
	t.Derived = t.Derived[1:]
	return t
}

// Vector returns the built-in vector type that t is, if it is one.
func (in *Info) Vector(t Type) (dialect.Vector, bool) {
	if len(t.Derived) > 0 {
		return dialect.Vector{}, false
	}
	v, ok := dialect.VectorType(t.Base, in.Dialect)
	return v, ok && in.Qualified("", t.Base) == nil
}

// Declared returns the type that specifiers and a declarator's steps give.
func (in *Info) Declared(specs []ast.Spec, derived []ast.Derivation) Type {
	return in.declared(in, specs, derived, 0)
}

// DeclaredBeside is Declared for specifiers that are written in the file of a symbol, which may be an include.
func (in *Info) DeclaredBeside(s *Symbol, specs []ast.Spec, derived []ast.Derivation) Type {
	return in.declared(s.Info, specs, derived, 0)
}

// SymbolType returns the type of a variable or function, or the one that an alias names.
func (in *Info) SymbolType(s *Symbol) Type { return in.symbolType(s, 0) }

func (in *Info) symbolType(s *Symbol, depth int) Type {
	switch {
	case s.Kind == Enumerator:
		return Type{Base: "int"}
	case s.Kind == Tag:
		return Type{Base: s.Name}
	case s.Kind == TypeParameter || s.Declarator == nil || depth > maxAliases:
		return Type{}
	case HasKeyword(s.Specs, "auto") && s.Info == in && s.Declarator.Init != nil && !in.deducing[s]:
		if in.deducing == nil {
			in.deducing = map[*Symbol]bool{}
		}
		in.deducing[s] = true
		defer delete(in.deducing, s)
		return in.remembered(s.Declarator.Init, in.TypeOf)
	}
	return in.declared(s.Info, s.Specs, s.Declarator.Derived, depth)
}

// declared resolves specifiers that are written in the file home.
func (in *Info) declared(home *Info, specs []ast.Spec, derived []ast.Derivation, depth int) Type {
	var t Type
	var words []string
	for _, spec := range specs {
		switch s := spec.(type) {
		case *ast.Keyword:
			words = append(words, s.Text)
		case *ast.TypeName:
			t = in.named(home, s.Name, depth+1)
		case *ast.Record:
			t = Type{Base: className(s)}
		case *ast.Enum:
			t = Type{Base: LastName(s.Name)}
		}
	}
	if base := arithmetic(words); base != "" {
		t = Type{Base: base}
	}
	if steps := essential(derived); t.Derived == nil {
		t.Derived = steps
	} else {
		t.Derived = slices.Concat(steps, t.Derived)
	}
	return t
}

func essential(derived []ast.Derivation) []ast.Derivation {
	incidental := func(step ast.Derivation) bool {
		switch s := step.(type) {
		case *ast.Pointer:
			return s.Op != "*"
		case *ast.Grouping, *ast.Pack:
			return true
		}
		return false
	}
	if !slices.ContainsFunc(derived, incidental) {
		return derived
	}
	return slices.DeleteFunc(slices.Clone(derived), incidental)
}

// arithmetic returns the one spelling of the type that keywords give, or "".
func arithmetic(words []string) string {
	var base, sign string
	longs := 0
	for _, word := range words {
		switch word {
		case "long":
			longs++
		case "unsigned", "signed":
			sign = word
		case "char", "short", "float", "double", "bool", "void":
			base = word
		case "int":
			if base == "" {
				base = word
			}
		}
	}
	switch {
	case base == "double" && longs > 0:
		return "long double"
	case longs > 0:
		base = []string{"long", "long long"}[min(longs, 2)-1]
	case sign == "unsigned" && (base == "" || base == "int"):
		return sign
	case sign != "" && base == "":
		return "int"
	}
	if sign == "unsigned" || sign == "signed" && base == "char" {
		return sign + " " + base
	}
	return base
}

func (in *Info) named(home *Info, name ast.Expr, depth int) Type {
	if call, ok := name.(*ast.Call); ok && home == in && len(call.Args) == 1 && depth < maxAliases {
		return in.TypeOf(call.Args[0])
	}
	symbols := home.Resolve(name)
	if symbols == nil && home != in {
		symbols = in.Qualified("", LastName(name))
	}
	t := in.namedBy(LastName(name), symbols, depth)
	if q, ok := name.(*ast.Qualified); ok {
		if name = q.Name; symbols == nil && !t.IsArithmetic() {
			t.Base = Path(q)
		}
	}
	if instance, ok := name.(*ast.Instance); ok && t.Args == nil {
		t.Args = instance.Args
	}
	return t
}

func (in *Info) namedBy(name string, symbols []*Symbol, depth int) Type {
	if depth > maxAliases {
		return Type{}
	}
	// A name that many branches or specializations declare is judged by the first few.
	const enough = 4
	var t Type
	meanings := 0
	add := func(meaning Type) {
		if meanings++; meanings == 1 {
			t = meaning
		}
		t.Varies = t.Varies || meaning.Varies || meaning.Base != t.Base
	}
	if len(symbols) == 0 || !symbols[0].Local {
		defs := in.Macros.Lookup(name)
		for _, def := range defs[:min(len(defs), enough)] {
			add(in.macroType(def.File, def.Body, depth+1))
		}
	}
	for _, s := range symbols {
		if t.Varies || meanings > enough {
			break
		}
		if s.IsType() && !in.resolving[s] || s.Kind == MacroParameter {
			if in.resolving == nil {
				in.resolving = map[*Symbol]bool{}
			}
			in.resolving[s] = true
			add(in.symbolType(s, depth))
			delete(in.resolving, s)
		}
	}
	if meanings == 0 {
		return Type{Base: cmp.Or(standardAliases[name], name)}
	}
	return t
}

// macroType reads a macro's body as a type made of words and stars.
func (in *Info) macroType(file *token.File, body []token.Token, depth int) Type {
	var words []string
	var stars []ast.Derivation
	for _, t := range body {
		switch t.Kind {
		case token.Ident:
			words = append(words, file.Spelling(t))
		case token.Star:
			stars = append(stars, &ast.Pointer{Op: "*"})
		default:
			return Type{}
		}
	}
	t := Type{Base: arithmetic(words)}
	if t.Base == "" && len(words) > 0 {
		last := words[len(words)-1]
		t = in.namedBy(last, in.Qualified("", last), depth)
	}
	t.Derived = slices.Concat(stars, t.Derived)
	return t
}
