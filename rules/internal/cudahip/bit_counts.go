package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var bitCountFunctions = []string{"__popc", "__popcll", "__ffs", "__ffsll"}

var bitCounts = rule{
	Name: "bit-counts",
	Doc: "Casts the results of __popc and __ffs to int where the sign matters, as in __ffs(m) - 1 < 0. They are int in " +
		"CUDA and unsigned in HIP.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Words: bitCountFunctions},
	Start: func(p *state) {
		c := &counting{state: p, plain: map[*ast.Call]bool{}}
		c.uses = p.Tokens.Places(func(word string) bool { return slices.Contains(bitCountFunctions, p.FollowAliases(word)) })
		ast.Walk(p.Tree, c.visit)
	},
}

// counting finds, from the outside in, the bit counts whose sign cannot matter.
type counting struct {
	*state
	plain map[*ast.Call]bool
	// uses holds the places that name one.
	uses token.Places
}

func (c *counting) visit(node ast.Node) bool {
	if !c.uses.AnyIn(node.Range()) {
		return false
	}
	switch n := node.(type) {
	case *ast.Declaration:
		for _, d := range n.Declarators {
			if d.Init != nil && !sema.HasKeyword(n.Specs, "auto") {
				c.converted(d.Init, c.Info.Declared(n.Specs, d.Derived))
			}
		}
	case *ast.Cast:
		c.converted(n.X, c.Info.AsType(n.Type))
	case *ast.Jump:
		c.converted(n.X, c.Info.ResultAt(n.Start))
	case *ast.Index:
		c.settle(n.Index, c.Info.TypeOf(n.X).IsArray())
	case *ast.If:
		c.settle(n.Cond, true)
	case *ast.Binary:
		c.binary(n)
	case *ast.Call:
		c.call(n)
	}
	return true
}

func (c *counting) binary(b *ast.Binary) {
	switch {
	case b.Op == "/=" || b.Op == "%=":
	case meaning.IsAssignment(b.Op):
		c.converted(b.Y, c.Info.TypeOf(b.X))
	case b.Op == "<<" || b.Op == ">>":
		c.settle(b.Y, true)
	case sema.IsComparison(b.Op):
		for _, sides := range [][2]ast.Expr{{b.X, b.Y}, {b.Y, b.X}} {
			if wraps := (b.Op == "==" || b.Op == "!=") && fits32(c.Info.TypeOf(sides[1])); wraps || c.neverNegative(sides[1]) {
				c.settle(sides[0], wraps)
			}
		}
	}
}

func (c *counting) call(call *ast.Call) {
	name, id := c.Callee(call)
	if to, operand, ok := c.Info.CastType(call); ok {
		c.converted(operand, to)
	}
	for i, arg := range call.Args {
		switch {
		case strings.HasPrefix(name, "__shfl"):
			if value := strings.Count(name, "_sync"); i != value {
				c.settle(arg, true)
			}
		case strings.HasPrefix(name, "atomic"), name == "printf":
			c.settle(arg, false)
		case c.Info.ParameterType(call, i).IsArithmetic():
			c.converted(arg, c.Info.ParameterType(call, i))
		}
	}
	if !slices.Contains(bitCountFunctions, name) || len(call.Args) != 1 || !c.IsBuiltin(name, id) {
		return
	}
	if !c.plain[call] {
		c.Wrap(call, "(int)", "")
	}
	// HIP has two overloads of each, so that any other wide type is ambiguous.
	t := c.Info.TypeOf(call.Args[0]).Promoted()
	if name == "__ffsll" && !t.Is("long long", "unsigned long long") {
		c.Cast(call.Args[0], "long long")
	} else if name == "__ffs" && slices.ContainsFunc(c.Info.TypesOf(call.Args[0]), func(t sema.Type) bool {
		return (t.IsArithmetic() || t.IsDependent()) && !fits32(t)
	}) {
		c.Cast(call.Args[0], "int")
	}
}

func fits32(t sema.Type) bool { return !t.Varies && t.Promoted().Is("int", "unsigned") }

func (c *counting) converted(x ast.Expr, to sema.Type) { c.settle(x, fits32(to)) }

// settle marks the counts in a value that is the same for either sign: one that cannot be
// negative or, if it wraps, one of which only the low 32 bits are used.
func (c *counting) settle(value ast.Node, wraps bool) {
	switch x := value.(type) {
	case *ast.Call:
		c.plain[x] = true
	case *ast.Paren:
		c.settle(x.X, wraps)
	case *ast.Unary:
		if wraps && (x.Op == "-" || x.Op == "~") {
			c.settle(x.X, wraps)
		}
	case *ast.Conditional:
		c.settleOperands(x.Then, x.Else, wraps)
	case *ast.Binary:
		switch x.Op {
		case "+", "*", "&", "|", "^", "<<":
			c.settleOperands(x.X, x.Y, wraps)
		case "-":
			if wraps && c.Info.TypeOf(x).IsInteger() {
				c.settleOperands(x.X, x.Y, wraps)
			}
		case "/", "%", ">>":
			c.settleOperands(x.X, x.Y, false)
		}
	}
}

func (c *counting) settleOperands(a, b ast.Expr, wraps bool) {
	for _, sides := range [][2]ast.Expr{{a, b}, {b, a}} {
		other := c.Info.TypeOf(sides[1])
		if integer := other.IsInteger(); integer && wraps || c.neverNegative(sides[1]) || other.IsArithmetic() && !fits32(other) {
			c.settle(sides[0], wraps && integer)
		}
	}
}

func (c *counting) neverNegative(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Literal:
		return true
	case *ast.Call:
		if slices.Contains(bitCountFunctions, sema.LastName(x.Fun)) {
			return true
		}
	}
	return c.Info.TypeOf(x).IsUnsigned()
}
