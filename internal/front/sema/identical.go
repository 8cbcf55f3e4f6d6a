package sema

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

// A verdict answers a question about types that may be partly unknown. Of several, the least holds.
type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

func verdictOf(is bool) verdict {
	if is {
		return yes
	}
	return no
}

// Identical reports whether two types are surely the same, apart from their outermost qualifiers.
func Identical(a, b Type) bool { return same(a.unqualified(), b.unqualified()) == yes }

func same(a, b Type) verdict { return (*deduction)(nil).match(a, b, 0) }

// maxTypeDepth bounds the comparison of types, which aliases can make exponentially large.
const maxTypeDepth = 8

// match compares a pattern with a type. The parameters being deduced, if any, take what stands in their place.
func (d *deduction) match(pattern, t Type, depth int) verdict {
	if d != nil && pattern.Symbol != nil && pattern.Symbol.Scope == d.template && pattern.Kind != Named {
		return d.take(pattern, t)
	}
	switch {
	case pattern.Kind == Generic && t.Kind == Generic && pattern.Symbol == t.Symbol:
		return verdictOf(sameQualifiers(pattern, t))
	case !pattern.Known() || !t.Known() || depth > maxTypeDepth:
		return maybe
	case pattern.Kind == Value && t.Kind == Value:
		return sameValue(pattern, t)
	case pattern.Kind != t.Kind || pattern.canonicalName() != t.canonicalName():
		// A name that is not in view may be an alias of anything.
		if pattern.IsUnseen() || t.IsUnseen() || pattern.Varies || t.Varies {
			return maybe
		}
		return no
	case !sameQualifiers(pattern, t), pattern.Kind == Named && !sameEntity(pattern.Symbol, t.Symbol):
		return no
	case pattern.parts == t.parts && d == nil:
		return yes
	}
	result := yes
	if pattern.IsDerived() {
		result = d.match(pattern.parts.elem, t.parts.elem, depth+1)
	}
	if pattern.Kind == Array && pattern.parts.written != nil && t.parts.written != nil {
		result = min(result, d.match(pattern.length(), t.length(), depth+1))
	}
	if len(pattern.Args()) != len(t.Args()) {
		result = min(result, maybe)
	}
	for i, arg := range pattern.Args()[:min(len(pattern.Args()), len(t.Args()))] {
		result = min(result, d.match(arg, t.Args()[i], depth+1))
	}
	return result
}

// length returns an array's length as a template's argument.
func (t Type) length() Type { return t.parts.reader.templateArgument(t.parts.written) }

func sameQualifiers(a, b Type) bool {
	return a.Const == b.Const && a.Volatile == b.Volatile && a.Reference == b.Reference
}

// sameEntity is true of the definitions that #if branches or specializations give one class.
func sameEntity(a, b *Symbol) bool {
	return a == b || a.Scope.Same(b.Scope) && (a.Info == b.Info || !strings.HasPrefix(a.Name, unnamedPrefix))
}

func sameValue(a, b Type) verdict {
	x, hasX := a.constant()
	y, hasY := b.constant()
	switch {
	case hasX && hasY:
		return verdictOf(x == y)
	case a.Named() != nil && b.Named() != nil:
		return verdictOf(a.Named()[0] == b.Named()[0])
	case a.parts == b.parts, a.Symbol != nil && a.Symbol == b.Symbol:
		return yes
	}
	return maybe
}

// alike is true of types that cannot be told apart by what is known of them.
func alike(a, b Type, depth int) bool {
	if a.Kind != b.Kind || a.name != b.name || len(a.Args()) != len(b.Args()) || a.Kind == Named && !sameEntity(a.Symbol, b.Symbol) {
		return false
	}
	if a.parts == b.parts || depth > maxTypeDepth {
		return a.parts == b.parts
	}
	if a.Kind == Value {
		x, hasX := a.constant()
		y, hasY := b.constant()
		return hasX == hasY && (!hasX || x == y) && slices.Equal(a.Named(), b.Named())
	}
	for i, arg := range a.Args() {
		if !alike(arg, b.Args()[i], depth+1) {
			return false
		}
	}
	return !a.IsDerived() || alike(a.parts.elem, b.parts.elem, depth+1)
}

// A choice sums up the types that something has under different macros, overloads or #if branches.
type choice struct {
	Type
	count int
}

// add keeps the first type that is known. In OpenCL C a vector prevails, since code for one also suits a scalar.
func (c *choice) add(other Type, d ast.Dialect) {
	varies := c.Varies || other.Varies || c.count > 0 && !alike(c.Type, other, 0)
	mayBeVector := c.MayBeVector() || other.MayBeVector()
	eitherNumber := c.eitherNumber || other.eitherNumber || c.IsArithmetic() && other.IsArithmetic() && c.IsInteger() != other.IsInteger()
	if c.count++; !c.Known() && (other.Known() || !c.IsDependent()) || d == ast.OpenCL && other.Kind == Vector {
		c.Type = other
	}
	c.Varies, c.mayBeVector, c.eitherNumber = varies, mayBeVector && varies, eitherNumber
}
