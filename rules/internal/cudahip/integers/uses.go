package integers

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/pass"
)

type hooks = []pass.Hook[*pass.Pass]

// allCodeIf is pass.AllCodeIf for the toolkit's names alone.
func allCodeIf(cares func(name string, to ast.Dialect) bool) *pass.Cues {
	return pass.AllCodeIf(func(name string, to ast.Dialect) bool { return mayBeToolkits(name) && cares(name, to) })
}

func mayBeToolkits(name string) bool {
	if len(name) < len("cudaError") {
		return false
	}
	start := name[:2]
	return start == "cu" || start == "CU" || start == "hi" || start == "HI" || start == "nc" || start == "mi"
}

// around returns the three nodes nearest above the one being visited, without parentheses.
func around(p *pass.Pass) (nodes [3]ast.Node) {
	i := 0
	for node := range p.Ancestors() {
		if _, isParen := node.(*ast.Paren); !isParen {
			if nodes[i], i = node, i+1; i == len(nodes) {
				break
			}
		}
	}
	return nodes
}

func is(part ast.Node, x ast.Expr) bool {
	written, ok := part.(ast.Expr)
	return ok && sema.Bare(written) == x
}

// typeOf also knows the elements of std's containers.
func typeOf(p *pass.Pass, x ast.Expr) sema.Type {
	var container sema.Type
	switch x := x.(type) {
	case *ast.Index:
		container = p.Info.TypeOf(x.X)
	case *ast.Call:
		container = objectOf(p, x, "at", "front", "back")
	}
	if element := elementOf(container); element.Known() {
		return element
	}
	return p.Info.TypeOf(x)
}

// objectOf returns the type whose method is called, if that has one of some names.
func objectOf(p *pass.Pass, call *ast.Call, methods ...string) sema.Type {
	if member, ok := call.Fun.(*ast.Member); ok && member.X != nil && slices.Contains(methods, sema.LastName(member.Name)) {
		return p.Info.Owner(member)
	}
	return sema.Type{}
}

// elementArgument gives the position, from 1, of the type that a container holds.
var elementArgument = map[string]int{"vector": 1, "array": 1, "deque": 1, "list": 1, "map": 2, "unordered_map": 2}

func elementOf(container sema.Type) sema.Type {
	if container.Kind == sema.Opaque {
		if i := elementArgument[strings.TrimPrefix(container.Name(), "std::")]; i > 0 && i <= len(container.Args()) {
			return container.Args()[i-1]
		}
	}
	return sema.Type{}
}

// castOf recognises a cast of any form, also T(x) for a type that is no class.
func castOf(p *pass.Pass, n ast.Node) (to sema.Type, operand ast.Expr, ok bool) {
	x, _ := n.(ast.Expr)
	if to, operand, ok = p.Info.CastType(x); ok {
		return to, operand, true
	}
	call, isCall := n.(*ast.Call)
	if !isCall || len(call.Args) != 1 {
		return to, nil, false
	}
	if _, isType := call.Fun.(*ast.Type); !isType {
		if own := p.Info.Resolve(call.Fun); !pass.IsName(call.Fun) || own != nil && !own[0].IsType() {
			return to, nil, false
		}
	}
	to = p.Info.AsType(call.Fun)
	_, isHandle := handleType(p, to)
	return to, call.Args[0], to.IsArithmetic() || isHandle || enumerationType(p, to) != nil
}

// destination returns the type that the expression being visited initializes, or is assigned, passed or returned as.
func destination(p *pass.Pass, x ast.Expr) sema.Type {
	up := around(p)
	position := func(list []ast.Expr) int {
		return slices.IndexFunc(list, func(each ast.Expr) bool { return is(each, x) })
	}
	switch user := up[0].(type) {
	case *ast.Declarator:
		if is(user.Init, x) {
			return declared(p, user, up[1])
		}
	case *ast.Arguments:
		if d, ok := up[1].(*ast.Declarator); ok && len(user.Args) == 1 {
			return declared(p, d, up[2])
		}
	case *ast.InitList:
		whole, i := p.Info.AsType(user.Type), position(user.Elems)
		if d, ok := up[1].(*ast.Declarator); ok && user.Type == nil {
			whole = declared(p, d, up[2])
		}
		switch parts := p.Info.Elements(whole); {
		case i < 0:
		case whole.IsArray():
			return whole.Elem()
		case i < len(parts):
			return parts[i]
		case len(user.Elems) == 1:
			return whole
		}
	case *ast.Binary:
		if user.Op == "=" && is(user.Y, x) {
			return typeOf(p, user.X)
		}
	case *ast.Jump:
		return p.Info.ResultAt(user.Start)
	case *ast.Call:
		if _, isInitializer := up[1].(*ast.Function); isInitializer && len(user.Args) == 1 && is(user.Args[0], x) {
			return p.Info.TypeOf(user.Fun)
		} else if i := position(user.Args); i >= 0 {
			if element := elementOf(objectOf(p, user, "push_back", "emplace_back")); element.Known() {
				return element
			}
			return p.Info.ParameterType(user, i)
		}
	}
	return sema.Type{}
}

func declared(p *pass.Pass, d *ast.Declarator, in ast.Node) sema.Type {
	switch in := in.(type) {
	case *ast.Declaration:
		if !sema.HasKeyword(in.Specs, "auto") {
			return p.Info.Declared(in.Specs, d.Derived)
		}
	case *ast.Param:
		return p.Info.Declared(in.Specs, d.Derived)
	case *ast.Enum:
		return sema.Builtin("int")
	}
	return sema.Type{}
}

// isTested reports whether the expression being visited is used as true or false.
func isTested(p *pass.Pass, x ast.Expr) bool {
	switch user := p.User().(type) {
	case *ast.If:
		return is(user.Cond, x)
	case *ast.While:
		return is(user.Cond, x)
	case *ast.Do:
		return is(user.Cond, x)
	case *ast.For:
		return is(user.Cond, x)
	case *ast.Conditional:
		return is(user.Cond, x)
	case *ast.Unary:
		return user.Op == "!"
	case *ast.Binary:
		if user.Op == "&&" || user.Op == "||" {
			return true
		}
	}
	to, operand, isCast := castOf(p, p.User())
	return isCast && is(operand, x) && to.Is("bool") || destination(p, x).Is("bool")
}

var arithmetic = strings.Fields("+ - * / % << >> & | ^")

// isComputedWith reports whether the expression being visited is an operand of arithmetic, or an index.
func isComputedWith(p *pass.Pass, x ast.Expr) bool {
	switch user := p.User().(type) {
	case *ast.Unary:
		return user.Op == "-" || user.Op == "~" || user.Op == "+"
	case *ast.Binary:
		op, isCompound := strings.CutSuffix(user.Op, "=")
		return slices.Contains(arithmetic, op) && (!isCompound || is(user.Y, x))
	case *ast.Index:
		return is(user.Index, x) && p.Info.TypeOf(user.X).IsDerived()
	}
	return false
}

// comparedWith returns what the expression being visited is compared with, by an operator or as the value of a case.
func comparedWith(p *pass.Pass, x ast.Expr) (other ast.Expr, op string) {
	switch user := p.User().(type) {
	case *ast.Binary:
		if !sema.IsComparison(user.Op) {
			break
		} else if is(user.X, x) {
			return user.Y, user.Op
		}
		return user.X, user.Op
	case *ast.Case:
		return switchedOn(p), "=="
	}
	return nil, ""
}

func switchedOn(p *pass.Pass) (x ast.Expr) {
	for node := range p.Ancestors() {
		if s, ok := node.(*ast.Switch); ok {
			x, _ = s.Cond.(ast.Expr)
			break
		}
	}
	return x
}

// toolkitFunction returns the row of the function that a node calls, if it is the source toolkit's.
func toolkitFunction(p *pass.Pass, n ast.Node) (names.Name, bool) {
	if call, ok := n.(*ast.Call); ok {
		if name, id := p.Callee(call); id != nil && mayBeToolkits(name) {
			if w := p.WordOf(name); w != nil && w.Rows != nil && w.Rows[0].Kind == names.Function {
				return w.Rows[0], true
			}
		}
	}
	return names.Name{}, false
}

// replaceWhole is Replace for text whose names are not to be translated.
func replaceWhole(p *pass.Pass, n ast.Node, text string) {
	for _, t := range p.Tokens.Within(n.Range()) {
		p.Claimed[t.Start] = true
	}
	p.Replace(n, text)
}
