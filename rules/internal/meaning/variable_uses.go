package meaning

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/rules/internal/pass"
)

// A variableUse is a name in an expression, with the nodes around it from the nearest outwards.
type variableUse struct {
	name   ast.Expr
	symbol *sema.Symbol
	around []ast.Node
}

// variableNames returns the names of some variables, of those that the file mentions.
func variableNames(p *pass.Pass, want func(*sema.Symbol) bool) map[string]bool {
	wanted := map[string]bool{}
	for _, info := range append([]*sema.Info{p.Info}, p.Info.Includes...) {
		for _, s := range info.Members {
			if s.Kind == sema.Variable && want(s) && p.Mentions(s.Name) {
				wanted[s.Name] = true
			}
		}
	}
	return wanted
}

func eachVariableUse(p *pass.Pass, want func(*sema.Symbol) bool, visit func(variableUse)) {
	wanted := variableNames(p, want)
	if len(wanted) == 0 {
		return
	}
	var stack []ast.Node
	ast.Walk(p.Tree, func(node ast.Node) bool {
		for len(stack) > 0 && !spans.Within(node.Range(), stack[len(stack)-1].Range()) {
			stack = stack[:len(stack)-1]
		}
		if x, ok := node.(ast.Expr); ok && pass.IsName(x) && wanted[sema.LastName(x)] && !p.IsMember(p.Tokens.Index(x.Range().Start)) {
			if symbols := p.Info.Resolve(x); symbols != nil && want(symbols[0]) && (symbols[0].Info != p.Info || symbols[0].Span != x.Range()) {
				around := slices.Clone(stack)
				slices.Reverse(around)
				visit(variableUse{x, symbols[0], around})
			}
			return false
		}
		stack = append(stack, node)
		return true
	})
}

// An access is what a use needs of a variable.
type access int

// The accesses.
const (
	accessValue access = iota
	accessAddress
	accessSize
)

var unevaluated = strings.Fields("sizeof alignof __alignof__ __alignof decltype typeof __typeof__")

// accessOf follows a use outwards through members and elements, to where its address, size or value is taken.
func accessOf(p *pass.Pass, use variableUse) access {
	for _, node := range use.around {
		if u, ok := node.(*ast.Unary); ok && slices.Contains(unevaluated, u.Op) {
			return accessSize
		} else if call, ok := node.(*ast.Call); ok && slices.Contains(unevaluated, sema.LastName(call.Fun)) {
			return accessSize
		}
	}
	part := use.name
	for _, node := range use.around {
		isArray := p.Info.TypeOf(part).IsArray()
		switch n := node.(type) {
		case *ast.Paren:
			part = n
			continue
		case *ast.Member:
			if !n.Arrow {
				part = n
				continue
			}
			isArray = false
		case *ast.Index:
			if isArray = isArray && n.X == part; isArray {
				part = n
				continue
			}
		case *ast.Unary:
			isArray = n.Op == "&"
		case *ast.Binary:
			if isArray && (n.Op == "+" || n.Op == "-") && isDereferenced(n, use.around) {
				return accessValue
			}
		case *ast.RangeFor:
			isArray = false
		}
		if isArray {
			return accessAddress
		}
		break
	}
	return accessValue
}

func isDereferenced(x ast.Node, around []ast.Node) bool {
	for _, node := range around[slices.Index(around, x)+1:] {
		if _, isParen := node.(*ast.Paren); !isParen {
			u, isUnary := node.(*ast.Unary)
			_, isIndex := node.(*ast.Index)
			return isIndex || isUnary && u.Op == "*"
		}
	}
	return false
}

// symbolCall reports whether a use is the symbol that a call such as cudaMemcpyToSymbol is given.
func symbolCall(p *pass.Pass, use variableUse) bool {
	for _, node := range use.around {
		call, ok := node.(*ast.Call)
		if !ok || sema.LastName(call.Fun) == "HIP_SYMBOL" {
			continue
		}
		name, _ := p.Callee(call)
		position := 1
		if strings.Contains(name, "ToSymbol") {
			position = 0
		}
		return strings.Contains(name, "Symbol") && position < len(call.Args) && spans.Within(use.name.Range(), call.Args[position].Range())
	}
	return false
}
