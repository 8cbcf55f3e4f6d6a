package cudahip

import (
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var vectorValues = rule{
	Name: "vector-values",
	Doc: "Keeps the value of a vector that is given too few lanes in braces, or designators. CUDA's vectors are plain structs, where missing lanes " +
		"are zero; HIP's have constructors, where one value fills every lane.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{Forms: pass.BracedLists | pass.LiteralTables},
	When: func(p *state) bool {
		return p.MentionsVectors() || p.AnyFile(namesComplex) || p.Mentions("template") && p.Survey.IsIncluded()
	},
	Nodes: onLists(func(p *state, list initializer) bool {
		return (list.of.IsDependent() || list.of.Kind == sema.Vector && list.TypeOf(list.values[0]).IsDependent()) && p.mayGetVectors()
	}, (*state).fillLanes),
}

const mostLanes = 4

// mayGetVectors reports whether any code that could instantiate the file's templates names a vector type.
func (p *state) mayGetVectors() bool {
	return p.MentionsVectors() || p.Survey.NamedByIncluders().Vectors
}

var namesComplex = token.HasOneOf(slices.Collect(maps.Keys(complexVectors)))

// A laneEdit is what a list needs in one instantiation.
type laneEdit struct {
	// zeros counts the lanes to add, and braces is set if they need braces too.
	zeros  int
	braces bool
	// splat is the vector whose lanes all get the one value.
	splat string
	// isUnsure is set if that depends on a type that is not known.
	isUnsure bool
}

func (p *state) laneEditOf(list initializer) laneEdit {
	first, isAlone := list.TypeOf(list.values[0]), len(list.values) == 1
	isZero := isAlone && p.isZero(list.values[0])
	v, isVector := p.Info.Vector(list.of)
	switch {
	case !mayBeLanes(list.values), isAlone && first.Known() && !first.IsArithmetic() && !first.Varies:
	case p.To == ast.CUDA && (!isAlone || list.elided || isZero):
	case !list.of.Known():
		// Without direct initialization, the target's compiler rejects a vector that needs the edit.
		return laneEdit{isUnsure: !isZero && len(list.values) < mostLanes && (p.To == ast.HIP || list.isDirect) &&
			!sema.Identical(first, list.of) && p.mayGetVectors()}
	case list.of.Varies && list.of.MayBeVector():
		return laneEdit{isUnsure: (isAlone || len(list.values) < v.Lanes) && !list.elided}
	case !isVector:
	case isAlone && !first.IsArithmetic():
		return laneEdit{isUnsure: true}
	case p.To == ast.HIP:
		return laneEdit{zeros: max(v.Lanes-len(list.values), 0), braces: list.elided}
	default:
		return laneEdit{splat: list.of.Name()}
	}
	return laneEdit{}
}

func (p *state) isZero(x ast.Expr) bool {
	literal, ok := x.(*ast.Literal)
	return ok && strings.Trim(literal.Text, "0.fFuU") == ""
}

// mayBeLanes is false for values that no vector takes, and for those that an earlier translation wrote.
func mayBeLanes(values []ast.Expr) bool {
	return !slices.ContainsFunc(values, func(x ast.Expr) bool {
		switch x := x.(type) {
		case *ast.InitList:
			return x.Type == nil
		case *ast.Designated:
			return true
		case *ast.Unary:
			return x.Op == "..."
		case *ast.Call:
			return slices.Contains([]string{"kernport::braced", "kernport::filled", "kernport::splat"}, sema.Path(x.Fun))
		}
		return false
	})
}

func (p *state) fillLanes(list bracedList) {
	first := list.instances[0]
	if _, isDesignated := first.values[0].(*ast.Designated); isDesignated && p.To == ast.HIP {
		p.placeDesignated(list)
		return
	}
	edit, isUniform, isNeeded := p.laneEditOf(first), list.isInAll, false
	for _, each := range list.instances {
		other := p.laneEditOf(each)
		isUniform, isNeeded = isUniform && other == edit && len(each.values) == len(first.values), isNeeded || other != laneEdit{} && !other.isUnsure
		edit.isUnsure = edit.isUnsure || other.isUnsure
	}
	last := first.values[len(first.values)-1]
	values, zeros := spans.Between(first.values[0].Range().Start, last.Range().End), strings.Repeat(", 0", edit.zeros)
	switch {
	case !isNeeded && !edit.isUnsure:
	case !isUniform || edit.isUnsure:
		p.fillAnyLanes(list, values, isNeeded)
	case edit.braces:
		p.Wrap(values, "{", zeros+"}")
	case edit.splat != "":
		p.Wrap(last, p.splat(first.of, last), ")")
	default:
		p.Wrap(last, "", zeros)
	}
}

// placeDesignated writes {.y = 2} as {0, 2, 0, 0}, since a class with constructors takes no designators.
func (p *state) placeDesignated(list bracedList) {
	if !slices.ContainsFunc(list.instances, func(each initializer) bool { return each.of.Kind == sema.Vector }) {
		return
	}
	first := list.instances[0]
	values := argumentSpan(first.values)
	v, _ := p.Info.Vector(first.of)
	if slices.ContainsFunc(list.instances, func(each initializer) bool {
		other, isVector := p.Info.Vector(each.of)
		return !isVector || other.Lanes != v.Lanes
	}) {
		p.Fail(report.DependentType, values, "HIP's vectors take no designators, and the instantiations do not all have a vector of one length here")
		p.Advise(values, "assign the members one by one")
		return
	}
	lanes, lane := slices.Repeat([]any{"0"}, v.Lanes), -1
	for _, value := range first.values {
		lane++
		if designated, ok := value.(*ast.Designated); ok {
			lane, value = -1, designated.Value
			if member, ok := designated.Target.(*ast.Member); ok {
				lane = slices.Index([]string{"x", "y", "z", "w"}, sema.LastName(member.Name))
			}
		}
		if lane < 0 || lane >= v.Lanes {
			p.Fail(report.NoEquivalent, value, "HIP's vectors take no designators, and this is none of the lanes of `%s`", first.of.Name())
			return
		}
		lanes[lane] = value
	}
	var pieces []any
	for i, value := range lanes {
		// The text between two values stays, with its comments and line breaks.
		if i > 0 && i < len(first.values) {
			pieces = append(pieces, spans.Between(first.values[i-1].Range().End, first.values[i].Range().Start))
		} else if i > 0 {
			pieces = append(pieces, ", ")
		}
		pieces = append(pieces, value)
	}
	if v.Lanes == 1 {
		// The constructor from one value is explicit.
		pieces = []any{"make_" + first.of.Name() + "(", pieces, ")"}
	}
	p.Replace(values, pieces...)
}

// fillAnyLanes writes a list so that it is right whether or not its type is a vector.
func (p *state) fillAnyLanes(list bracedList, values ast.Span, isNeeded bool) {
	first := list.instances[0]
	isAlone := !slices.ContainsFunc(list.instances, func(each initializer) bool { return len(each.values) > 1 })
	var name any
	switch {
	case isAlone && p.isZero(first.values[0]) && first.isDirect:
		return
	case first.elided && isAlone && p.isZero(first.values[0]) && p.Kind(p.Tokens.Index(values.End)) == token.RBrace:
		// Empty braces give zero to a scalar and a vector alike.
		p.Replace(values, "{}")
		return
	case first.elided:
	case first.spelling != nil:
		name = first.spelling
	case list.written.of.Kind == sema.Vector && !list.written.of.Varies:
		name = list.written.of.Name()
	default:
		name = p.nameAt(list.written.of, values.Start)
	}
	switch {
	case name != nil && p.To == ast.HIP:
		p.callForAnyVector(values, "braced", name, values)
	case name != nil:
		p.callForAnyVector(values, "filled", name, values)
	case isNeeded:
		p.Fail(report.DependentType, values, "these values are the lanes of a vector only in some instantiations, and their type has no name here")
		p.Advise(values, "give each vector its own braces, with its type before them")
	}
}

// callForAnyVector replaces a node with a function of any_vector.h.
func (p *state) callForAnyVector(at ast.Node, function string, typeName any, values ast.Node) {
	p.Replace(at, "kernport::"+function+"<", typeName, ">(", values, ")")
	p.Need("any_vector.h", at)
}
