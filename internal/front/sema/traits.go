package sema

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

// standardName returns the last part of a name of std or cuda::std, with its template arguments as they are written.
func (t *Typer) standardName(name ast.Expr) (last string, written []ast.Expr) {
	written, _ = templateArguments(name)
	if qualifier := qualifierOf(name); written == nil || qualifier != nil && Path(qualifier) != "std" && Path(qualifier) != "cuda::std" {
		return "", nil
	}
	if symbols := t.Resolve(name); symbols != nil && !symbols[0].isImported() {
		return "", nil
	}
	return LastName(name), written
}

// predicates are the standard traits that say something of one type.
var predicates = map[string]func(Type) bool{
	"is_integral":       Type.IsInteger,
	"is_arithmetic":     Type.IsArithmetic,
	"is_enum":           Type.IsEnum,
	"is_array":          Type.IsArray,
	"is_floating_point": func(t Type) bool { return t.IsArithmetic() && !t.IsInteger() },
	"is_signed":         isSigned,
	"is_unsigned":       func(t Type) bool { return t.IsArithmetic() && !isSigned(t) },
	"is_pointer":        func(t Type) bool { return t.Kind == Pointer },
	"is_void":           func(t Type) bool { return t.Is("void") },
	"is_const":          func(t Type) bool { return t.Const },
}

func isSigned(t Type) bool { return t.IsArithmetic() && !t.basic.isUnsigned() && t.basic != boolKind }

// traitValue evaluates the likes of std::is_same<A, B>::value, std::is_same_v<A, B> and std::numeric_limits<T>::digits.
func (t *Typer) traitValue(name ast.Expr) (Constant, bool) {
	class := qualifierOf(name)
	if trait, written := t.standardName(class); trait == "numeric_limits" {
		return integerLimit(LastName(name), t.templateArguments(written)[0])
	} else if class != nil && LastName(name) == "value" {
		return t.predicate(class, "")
	}
	return t.predicate(name, "_v")
}

func (t *Typer) predicate(name ast.Expr, suffix string) (Constant, bool) {
	trait, written := t.standardName(name)
	trait, hasSuffix := strings.CutSuffix(trait, suffix)
	if !hasSuffix || trait != "is_same" && predicates[trait] == nil {
		return Constant{}, false
	}
	switch args := t.templateArguments(written); {
	case slices.ContainsFunc(args, func(arg Type) bool { return !arg.IsConcrete() }):
	case trait == "is_same" && len(args) == 2:
		verdict := same(args[0], args[1])
		return truth(verdict == yes), verdict != maybe
	case predicates[trait] != nil:
		return truth(!args[0].Reference && predicates[trait](args[0])), true
	}
	return Constant{}, false
}

// Limit recognises a call such as std::numeric_limits<T>::max(), and returns the function's name and the type.
func (t *Typer) Limit(call *ast.Call) (name string, of Type) { return t.limitNamed(call.Fun) }

func (t *Typer) limitNamed(function ast.Expr) (name string, of Type) {
	function = Bare(function)
	if class, written := t.standardName(qualifierOf(function)); class == "numeric_limits" {
		return LastName(function), t.templateArguments(written)[0].unqualified()
	}
	return "", Type{}
}

func integerLimit(name string, of Type) (Constant, bool) {
	if !of.IsArithmetic() || of.Varies {
		return Constant{}, false
	}
	digits, lowest := 8*basics[of.basic].size, int64(0)
	if of.basic == boolKind {
		digits = 1
	} else if isSigned(of) {
		digits--
		lowest = -1 << digits
	}
	switch name {
	case "is_signed":
		return truth(isSigned(of)), true
	case "is_integer":
		return truth(of.IsInteger()), true
	case "has_infinity":
		return truth(!of.IsInteger()), true
	case "digits":
		return Constant{digits, intKind.typed()}, of.IsInteger()
	case "max":
		return Constant{1<<digits - 1, of}, of.IsInteger()
	case "min", "lowest":
		return Constant{lowest, of}, of.IsInteger()
	}
	return Constant{0, of}, of.IsInteger() && slices.Contains([]string{"infinity", "epsilon", "quiet_NaN"}, name)
}

// transformed reads the likes of std::conditional<B, X, Y>::type and std::conditional_t<B, X, Y>.
func (t *Typer) transformed(name ast.Expr) (result Type, isTrait bool) {
	trait, written := t.standardName(name)
	trait, isAlias := strings.CutSuffix(trait, "_t")
	if !isAlias && LastName(name) == "type" {
		trait, written = t.standardName(qualifierOf(name))
	} else if !isAlias {
		return Type{}, false
	}
	if written == nil {
		return Type{}, false
	}
	args := t.templateArguments(written)
	first := args[0]
	test, isConstant := first.constant()
	switch {
	case trait == "enable_if" && len(args) == 2:
		return args[1], true
	case trait == "enable_if":
		return voidKind.typed(), true
	case trait == "conditional" && len(args) == 3 && isConstant && test != 0:
		return args[1], true
	case trait == "conditional" && len(args) == 3 && isConstant:
		return args[2], true
	case trait == "remove_const":
		first.Const = first.Const && first.Reference
	case trait == "remove_cv":
		first.Const, first.Volatile = first.Const && first.Reference, first.Volatile && first.Reference
	case trait == "remove_reference":
		first.Reference = false
	case trait == "remove_cvref":
		first = first.unqualified()
	case trait == "decay":
		first = first.decayed()
	case trait == "remove_pointer" && first.Kind == Pointer:
		first = first.Elem()
	case (trait == "make_signed" || trait == "make_unsigned") && first.IsInteger() && first.basic != boolKind:
		// Each unsigned kind follows its signed one.
		kind := max(first.basic, signedCharKind)
		if kind.isUnsigned() {
			kind--
		}
		if trait == "make_unsigned" {
			kind++
		}
		first.basic, first.name = kind, basics[kind].name
	case trait == "common_type" && len(args) == 2 && Identical(first, args[1]):
		first = first.decayed()
	case trait == "common_type" && len(args) == 2:
		first = common(first, args[1])
	case trait != "remove_pointer" || !first.IsConcrete():
		return unknownFrom(args...), true
	}
	return first, true
}

// enables evaluates each std::enable_if in a part of a declaration, also behind alias templates. A decltype may fail too.
func (t *Typer) enables(part ast.Node) verdict {
	result := yes
	if !t.in.enter() {
		return maybe
	}
	defer t.in.leave()
	ast.Walk(part, func(node ast.Node) bool {
		if call, ok := node.(*ast.Call); ok && LastName(call.Fun) == "decltype" && !t.AsType(call).IsConcrete() {
			result = min(result, maybe)
		}
		name, ok := node.(*ast.Instance)
		if !ok {
			return true
		}
		if m := t.resolve(name); len(m.symbols) == 1 && m.symbols[0].Kind == Alias {
			s := m.symbols[0]
			result = min(result, t.under(s.Info, t.explicitBindings(s, m.bindings, name)).enables(s.Node))
		} else if strings.TrimSuffix(LastName(name), "_t") == "enable_if" && name.Args != nil {
			if test, isKnown := t.IntegerValue(name.Args[0]); isKnown {
				result = min(result, verdictOf(test != 0))
			} else {
				result = min(result, maybe)
			}
		}
		return true
	})
	return result
}
