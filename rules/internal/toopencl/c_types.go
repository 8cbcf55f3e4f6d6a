package toopencl

import (
	"math"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/rules/internal/pass"
)

// signedOperators give another result if an operand is unsigned.
var signedOperators = strings.Fields("+ - * / % < > <= >= /= %= ~")

var cTypes = rule{
	Name:    "c-types",
	Doc:     "Keeps the types that C gives otherwise than C++: an enumeration computes as an int, and a character or a test has one byte.",
	Targets: pass.OpenCL,
	Stages:  pass.WriteC,
	Nodes: hooks{
		pass.On((*state).keepSize),
		pass.On(func(p *state, n *ast.Unary) {
			if slices.Contains(signedOperators, n.Op) {
				p.promoteEnumeration(n.X)
			}
		}),
		pass.On(func(p *state, n *ast.Binary) {
			if slices.Contains(signedOperators, n.Op) {
				p.promoteEnumeration(n.X)
				p.promoteEnumeration(n.Y)
			}
		}),
		pass.On(func(p *state, n *ast.Conditional) {
			if n.Then != nil && p.Info.TypeOf(n.Then).IsEnum() != p.Info.TypeOf(n.Else).IsEnum() {
				p.promoteEnumeration(n.Then)
				p.promoteEnumeration(n.Else)
			}
		}),
	},
}

// keepSize names the type in a sizeof where C would widen it to int: that of a character, a test or a choice.
func (p *state) keepSize(n *ast.Unary) {
	if n.Op != "sizeof" {
		return
	}
	if inner, ok := sema.Bare(n.X).(*ast.Unary); ok && inner.Op != "!" {
		return
	}
	switch sema.Bare(n.X).(type) {
	case *ast.Literal, *ast.Binary, *ast.Unary, *ast.Conditional:
		if t := p.Info.TypeOf(n.X); t.Kind == sema.Basic && !t.Varies && !sema.Identical(t, t.Promoted()) && t.IsInteger() {
			p.decide(n, "measure a "+t.Name(), needed)
			p.Replace(n, "sizeof("+t.Name()+")")
		}
	}
}

// promoteEnumeration casts a value that C makes unsigned, since its enumeration has no negative names. The names themselves are ints.
func (p *state) promoteEnumeration(x ast.Expr) {
	if !p.Mentions("enum") {
		return
	}
	t := p.Info.TypeOf(x)
	if !t.IsEnum() || t.Symbol == nil {
		return
	}
	enum, ok := t.Symbol.Node.(*ast.Enum)
	if named := p.Info.Resolve(sema.Bare(x)); !ok || enum.Base != nil || named != nil && named[0].Node == ast.Node(enum) {
		return
	}
	if !slices.ContainsFunc(enum.Enumerators, func(e *ast.Declarator) bool {
		value, known := p.Info.IntegerValue(e.Init)
		return known && (value < 0 || value > math.MaxInt32)
	}) {
		p.decide(x, "promote", needed)
		p.Cast(x, "int")
	}
}
