package fromopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLWorkItems = rule{
	Name: "from-opencl-work-items",
	Doc: "Translates get_global_id and its like, and barriers. OpenCL's indices are size_t, so they are widened " +
		"wherever 32 bits could give another result.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Nodes: hooks{
		pass.On(func(c *state, call *ast.Call) {
			switch id := c.builtinCallee(call); {
			case id == nil:
			case id.Name == "barrier" || id.Name == "work_group_barrier":
				c.translateBarrier(call, &ast.Barrier{})
			case id.Name == "sub_group_barrier":
				c.Need(clGroupsHeader, call)
				c.translateBarrier(call, pass.Call(pass.Name("kernport::sub_group_barrier")))
			case c.HostLayer && clLaunchForms[id.Name] != nil:
			case clQuantities[id.Name] != nil:
				c.translateQuantity(call, clQuantities[id.Name])
			}
		}),
	},
}

// A clQuantity is what a work-item function gives along an axis.
// One with no formula is always left to the support header.
type clQuantity struct {
	formula    func(axis int) ast.Expr
	precedence int
}

func coordinate(q ast.Quantity) func(axis int) ast.Expr {
	return func(axis int) ast.Expr { return &ast.Coordinate{Quantity: q, Axis: axis} }
}

var clQuantities = map[string]*clQuantity{
	"get_local_id":            {coordinate(ast.ThreadIndex), dialect.UnaryPrecedence},
	"get_group_id":            {coordinate(ast.BlockIndex), dialect.UnaryPrecedence},
	"get_local_size":          {coordinate(ast.BlockSize), dialect.UnaryPrecedence},
	"get_enqueued_local_size": {coordinate(ast.BlockSize), dialect.UnaryPrecedence},
	"get_num_groups":          {coordinate(ast.GridSize), dialect.UnaryPrecedence},
	"get_global_id":           {coordinate(ast.GlobalIndex), dialect.Precedence("+")},
	"get_global_size":         {coordinate(ast.GlobalSize), dialect.Precedence("*")},
	"get_global_offset":       {func(int) ast.Expr { return &ast.Literal{Text: "0u"} }, dialect.UnaryPrecedence},
	"get_work_dim":            {},
	"get_local_linear_id":     {},
	"get_global_linear_id":    {},
}

func (c *state) translateBarrier(call *ast.Call, barrier ast.Expr) {
	c.Claimed[call.Start] = true
	if slices.ContainsFunc(call.Args, meaning.HasEffects) {
		c.Fail(report.OpenCLOnly, call, "a barrier's arguments are dropped, and these have side effects")
	}
	// A barrier orders memory for its own block. A wider scope needs a fence on both sides.
	var fence *ast.Fence
	if len(call.Args) == 2 {
		fence = &ast.Fence{Scope: ast.ScopeSystem}
		if scope, ok := call.Args[1].(*ast.ScopeName); ok && scope.Scope <= ast.ScopeBlock {
			fence = nil
		} else if ok && scope.Scope == ast.ScopeDevice {
			fence.Scope = ast.ScopeDevice
		}
	}
	for _, t := range c.Tokens.Within(call.Span) {
		c.Claimed[t.Start] = true
	}
	if fence == nil {
		c.Replace(call, barrier)
	} else {
		c.Replace(call, "(", fence, ", ", barrier, ", ", fence, ")")
	}
}

// literalAxis returns the dimension that a call asks about, if that is written as 0, 1 or 2.
func literalAxis(call *ast.Call) (int64, bool) {
	if len(call.Args) == 1 {
		if literal, ok := call.Args[0].(*ast.Literal); ok {
			if axis, ok := token.Integer(literal.Text); ok && axis <= 2 {
				return axis, true
			}
		}
	}
	return 0, false
}

// translateQuantity leaves a dimension that is not a constant to the rule for names.
func (c *state) translateQuantity(call *ast.Call, q *clQuantity) {
	axis, isFixed := literalAxis(call)
	if !isFixed || q.formula == nil {
		return
	}
	// A cast binds to the first factor, so that a product is computed in its type.
	pieces := []any{q.formula(int(axis))}
	if c.widthShows(call) {
		pieces = []any{"(size_t)", pieces}
	} else if c.To == ast.HIP && q.precedence == dialect.UnaryPrecedence && c.needsPlainValue() {
		pieces = []any{"(unsigned)", pieces}
	}
	c.replaceQuantity(call, pieces, q.precedence)
}

func (c *state) replaceQuantity(call *ast.Call, pieces []any, precedence int) {
	if c.bindsTighter(call, precedence) {
		pieces = []any{"(", pieces, ")"}
	}
	c.Claimed[call.Start] = true
	c.Replace(call, pieces...)
}

// needsPlainValue reports whether HIP's threadIdx.x, which may be an object that converts to unsigned, would not do.
func (c *state) needsPlainValue() bool {
	_, chosen := c.User().(*ast.Conditional)
	return chosen || c.hasVectors && c.facts.Shape(c.userExpr()).IsVector()
}

func (c *state) userExpr() ast.Expr {
	x, _ := c.User().(ast.Expr)
	return x
}

// bindsTighter reports whether what replaces the node being visited needs parentheses there.
func (c *state) bindsTighter(x ast.Expr, precedence int) bool {
	switch parent := c.Parent(0).(type) {
	case *ast.Binary:
		outer := dialect.Precedence(parent.Op)
		// Arithmetic beside a shift or a bitwise operator is hard to read without them.
		unclear := precedence < dialect.UnaryPrecedence && slices.Contains([]string{"<<", ">>", "&", "|", "^"}, parent.Op)
		return outer > precedence || outer == precedence && parent.Y == x && parent.Op != "+" || unclear
	case *ast.Unary, *ast.Cast:
		return precedence < dialect.UnaryPrecedence
	case *ast.Index:
		return parent.X == x
	case *ast.Member:
		return true
	case *ast.Call:
		// A macro, or the translation of an atomic function, may put an operator beside its argument.
		name := sema.LastName(parent.Fun)
		return precedence < dialect.UnaryPrecedence && (c.Macros.Lookup(name) != nil || strings.HasPrefix(name, "atom"))
	case *ast.ExprStmt:
		return precedence < dialect.UnaryPrecedence && c.InDirective(x.Range().Start)
	}
	return false
}

// widthShows reports whether computing the node being visited in 32 bits could change a result.
// It climbs while each value is exact in 32 bits, or else right in its low 32 bits.
func (c *state) widthShows(x ast.Expr) bool {
	_, exact := c.facts.RangeOf(x)
	for up := 0; ; up++ {
		var to sema.Type
		switch parent := c.Parent(up).(type) {
		case *ast.Paren:
			x = parent
			continue
		case *ast.Cast:
			// A vector literal converts each part to a lane.
			if to = c.facts.TypeOf(parent); isNativeVector(sema.ShapeOf(to)) && !to.Varies {
				to = sema.Shape{Element: sema.ShapeOf(to).Element, Lanes: 1}.Type()
			}
		case *ast.Index, *ast.If, *ast.While, *ast.For, *ast.Switch:
			return !exact
		case *ast.Declarator:
			if d, ok := c.Parent(up + 1).(*ast.Declaration); ok {
				to = c.facts.Declared(d.Specs, parent.Derived)
			}
		case *ast.Jump, *ast.Call:
			c.eachConversion(parent, func(target clTarget, value ast.Expr) {
				if value == x {
					to = target.Type
				}
			})
		case *ast.Conditional:
			if parent.Cond == x || !c.facts.Shape(parent).IsInteger() {
				return !exact
			}
			_, bounded := c.facts.RangeOf(parent)
			x, exact = parent, exact && bounded
			continue
		case *ast.Binary:
			if parent.Op == "," {
				x = parent
				continue
			}
			if parent.Op == "=" {
				to = c.facts.TypeOf(parent.X)
				break
			}
			shows, decided := c.widthShowsIn(parent, x, exact)
			if decided {
				return shows
			}
			_, bounded := c.facts.RangeOf(parent)
			x, exact = parent, bounded && (exact || parent.Op == "&")
			continue
		}
		shape := sema.ShapeOf(to)
		return shape.Lanes != 1 || !exact && (!truncates(shape) || to.Varies)
	}
}

func truncates(s sema.Shape) bool { return s.IsInteger() && s.Bits() <= 32 && s.Element != "bool" }

// clModular has the operators whose low 32 bits depend only on those of their operands.
var clModular = strings.Fields("+ - * & | ^")

// widthShowsIn is widthShows for one operator. If it decides nothing, the operator's own value does.
func (c *state) widthShowsIn(b *ast.Binary, x ast.Expr, exact bool) (shows, decided bool) {
	other := b.X
	if other == x {
		other = b.Y
	}
	beside := c.facts.TypeOf(other)
	shape := sema.ShapeOf(beside)
	_, bounded := c.facts.RangeOf(b)
	modular := shape.IsInteger() && shape.Lanes == 1 && slices.Contains(clModular, strings.TrimSuffix(b.Op, "="))
	switch {
	case isShiftOperator(b.Op) && b.Y == x:
		return false, true
	case isShiftOperator(b.Op):
		count, known := c.facts.RangeOf(b.Y)
		shows = !known || count.Max >= 32 || b.Op == ">>" && !exact
		return shows, shows
	case sema.IsComparison(b.Op), b.Op == "&&", b.Op == "||":
		// Beside a 64-bit signed number, the comparison would turn from unsigned to signed.
		return !exact || shape.Element == "long" || !beside.Known(), true
	case beside.IsDerived(), shape.IsFloat():
		return !exact, true
	case sema.StoredTo(b) != nil:
		return !modular || !exact && (!truncates(shape) || beside.Varies), true
	case modular, exact && bounded:
		return false, false
	}
	return true, true
}
