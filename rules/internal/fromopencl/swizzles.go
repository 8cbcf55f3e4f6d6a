package fromopencl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var clLaneNames = strings.Fields("x y z w s4 s5 s6 s7 s8 s9 sa sb sc sd se sf")

// pickedLanes returns the lanes that a member picks, or nil if it is not a swizzle.
func (c *state) pickedLanes(m *ast.Member) []int {
	name, owner := sema.LastName(m.Name), c.facts.Owner(m)
	shape := sema.ShapeOf(owner)
	if m.X == nil || !shape.IsVector() && (owner.Known() && c.Info.Fields(owner) != nil || c.Info.Declares(name) && c.isFieldName(name)) {
		return nil
	}
	if s := c.Info.Lookup(name, m.Start); s != nil && s.Kind == sema.MacroParameter || c.Macros.Lookup(name) != nil {
		c.checkHiddenSwizzle(m, s)
		return nil
	}
	lanes, byHalves := sema.Swizzle(name, shape), slices.Contains([]string{"lo", "hi", "even", "odd"}, name)
	switch {
	case c.certainShape(m.X).Lanes == 1 && !m.Arrow:
		c.Fail(report.InvalidOpenCL, m.Name, "`%s` has no lanes `.%s`", shape, name)
		return nil
	case byHalves && (!shape.IsVector() || owner.Varies):
		c.halveAnyVector(m, name)
		return nil
	case shape.IsVector() && !owner.Varies && !byHalves && (lanes == nil || slices.Max(lanes) >= shape.Lanes):
		c.Fail(report.InvalidOpenCL, m.Name, "`%s` has no lanes `.%s`", shape, name)
		return nil
	}
	return lanes
}

func (c *state) inMacroCall(pos ast.Pos) bool {
	if c.macroCalls == nil {
		var calls []ast.Span
		pass.EachNode(c.Pass, func(call *ast.Call) {
			if c.Macros.Lookup(sema.LastName(call.Fun)) != nil {
				calls = append(calls, call.Span)
			}
		})
		c.macroCalls = new(spans.Merge(calls))
	}
	return c.macroCalls.Has(pos)
}

// halveAnyVector translates .lo and its like, where the number of lanes is not known.
func (c *state) halveAnyVector(m *ast.Member, name string) {
	isChanged := c.Inside(func(n ast.Node) bool {
		target := sema.StoredTo(n)
		return target != nil && target.Range().Contains(m.Start)
	})
	if c.Claimed[m.Name.Range().Start] = true; isChanged || c.isStoredByMacro(m) {
		c.Fail(report.OpenCLOnly, m.Name, "`.%s` depends on the number of lanes, which is not known here", name)
		c.Advise(m.Name, "name the lanes, or pass -D or -I for the macro that gives the type")
		c.settleFor(m)
		return
	}
	c.Need(clVectorsHeader, m)
	c.Replace(m, "kernport::"+name+"("+map[bool]string{true: "*"}[m.Arrow], m.X, ")")
}

func (c *state) isFieldName(name string) bool {
	return slices.ContainsFunc(append([]*sema.Info{c.Info}, c.Info.Includes...), func(info *sema.Info) bool { return info.Named(name) != nil })
}

// checkHiddenSwizzle refuses a member that a macro names, unless the target has the same one.
func (c *state) checkHiddenSwizzle(m *ast.Member, parameter *sema.Symbol) {
	var names []string
	if parameter != nil {
		for _, arg := range c.facts.Arguments(parameter) {
			names = append(names, c.Text(arg))
		}
	} else {
		names = []string{c.FollowAliases(sema.LastName(m.Name))}
	}
	if c.mayBeVector(c.facts.TypeOf(m.X)) && slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(clLaneNames, name) && !c.isFieldName(name) }) {
		c.Fail(report.OpenCLOnly, m.Name, "a macro names these lanes, where they cannot be translated")
		c.Advise(m.Name, "pass the whole swizzle, or use x, y, z and w alone")
		c.expandAround(m)
	}
}

func (c *state) translateSwizzle(m *ast.Member) {
	if c.Claimed[m.Name.Range().Start] {
		return
	}
	lanes := c.pickedLanes(m)
	if lanes == nil {
		return
	}
	// A swizzle of a swizzle picks from the same vector.
	root := m
	for inner, ok := sema.Bare(m.X).(*ast.Member); ok && c.facts.Shape(inner.X).IsVector(); inner, ok = sema.Bare(root.X).(*ast.Member) {
		from := c.pickedLanes(inner)
		if from == nil || slices.Max(lanes) >= len(from) {
			break
		}
		for i, lane := range lanes {
			lanes[i] = from[lane]
		}
		root, c.Claimed[inner.Name.Range().Start] = inner, true
	}
	if c.Claimed[m.Name.Range().Start] = true; len(lanes) > 1 {
		c.gather(m, root, lanes)
	} else if root != m {
		c.Replace(m, spans.Between(root.Start, root.Name.Range().Start), clLaneNames[lanes[0]])
	} else if name := clLaneNames[lanes[0]]; name != c.Text(m.Name) {
		c.Replace(m.Name, name)
	}
}

// gather translates a swizzle of several lanes of the vector whose member is root.
func (c *state) gather(m, root *ast.Member, lanes []int) {
	var indices []string
	var each []any
	for _, lane := range lanes {
		indices, each = append(indices, strconv.Itoa(lane)), append(each, ", ", root.X, "."+clLaneNames[lane])
	}
	star, list := "", strings.Join(indices, ", ")
	if root.Arrow {
		star = "*"
	}
	// The commas of a template's arguments would separate those of a macro.
	opening, closing := "", ")"
	if c.InDirective(m.Start) || c.inMacroCall(m.Start) {
		opening, closing = "(", "))"
	}
	t := c.facts.TypeOf(m)
	switch stored := sema.Bare(sema.StoredTo(c.User())) == ast.Expr(m); {
	case !sema.NamedShape("int" + strconv.Itoa(len(lanes))).IsVector():
		c.Fail(report.InvalidOpenCL, m.Name, "no vector has %d lanes", len(lanes))
	case stored && len(slices.Compact(slices.Sorted(slices.Values(lanes)))) < len(lanes):
		c.Fail(report.InvalidOpenCL, m.Name, "`.%s` names a lane twice, and is assigned to", c.Text(m.Name))
	case c.isStoredByMacro(m):
		c.Fail(report.OpenCLOnly, m.Name, "a macro assigns to these lanes, where that cannot be translated")
		c.Advise(m.Name, "pass a variable, and assign it to the lanes afterwards")
		c.expandAround(m)
	case stored:
		c.Need(clVectorsHeader, m)
		c.Replace(m, opening+"kernport::lanes<"+list+">("+star, root.X, closing)
	case isNativeVector(sema.ShapeOf(t)) && !t.Varies && c.isRepeatable(root.X) && slices.Max(lanes) < c.facts.Shape(root.X).Lanes:
		c.Replace(m, slices.Concat([]any{"make_" + c.typeSpelling(sema.ShapeOf(t)) + "("}, each[1:], []any{")"})...)
	default:
		c.Need(clVectorsHeader, m)
		c.Replace(m, opening+"kernport::swizzle<"+list+">("+star, root.X, closing)
	}
}

// isStoredByMacro reports whether the node being visited is the argument for a parameter that a macro changes.
func (c *state) isStoredByMacro(x ast.Expr) bool {
	call, ok := c.Parent(0).(*ast.Call)
	if !ok {
		return false
	}
	def, i := c.Macros.At(sema.LastName(call.Fun), call.Start), slices.Index(call.Args, x)
	if def == nil || i < 0 || i >= len(def.Params) {
		return false
	}
	named := false
	for _, t := range def.Body {
		if named && (t.Kind == token.Assign || t.Kind == token.CompoundAssign || t.Kind == token.Step) {
			return true
		}
		named = def.Param(t) == i || named && t.Kind == token.RParen
	}
	return false
}
