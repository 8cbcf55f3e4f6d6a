package wavefront

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

// findSign returns the first place that is right only with 64 lanes, or nil.
func findSign(p *pass.Pass) (sign ast.Node) {
	pass.EachNode(p, func(x ast.Expr) {
		is := false
		switch x := x.(type) {
		case *ast.Call:
			e, isExchange := exchangeOf(p, x)
			is = isExchange && leavesWarp(p, e)
		case *ast.Binary:
			is = splitsThreadsBy64(p, x) && exchangesAtFixedWidth(p, p.Info.FunctionAt(x.Start))
		case *ast.Instance:
			is = isWarpCollective(x) && len(x.Args) > 1 && least(p, x.Args[1]) > warpLanes
		}
		if is && sign == nil && p.Reports(x) && !p.Inside(func(n ast.Node) bool { return isChosenByWidth(p, n) }) && p.Survey.IsBuilt(p.Absolute, x.Range().Start) {
			sign = x
		}
	})
	return sign
}

func isWarpCollective(class *ast.Instance) bool {
	return sema.LastName(class) == "WarpReduce" || sema.LastName(class) == "WarpScan"
}

// least returns a constant's value, or its least in a template's instantiations. It is 0 if that is not known,
// and for a template's argument in a file that may choose among the instantiations by the device's width.
func least(p *pass.Pass, x ast.Expr) (value int64) {
	if n, ok := p.Info.IntegerValue(x); ok {
		return n
	} else if x == nil || slices.ContainsFunc(widthQueries, p.AnyFileMentions) {
		return 0
	}
	for i, t := range p.Info.Instances(x.Range().Start) {
		n, ok := t.IntegerValue(x)
		if !ok {
			return 0
		} else if i == 0 || n < value {
			value = n
		}
	}
	return value
}

var widthQueries = []string{"warpSize", "hipDeviceAttributeWarpSize"}

// leavesWarp reports whether the shuffle being visited names a lane, a distance or a width that no warp has.
func leavesWarp(p *pass.Pass, e exchange) bool {
	if e.width != nil {
		return least(p, e.width) > warpLanes
	}
	step, isName := sema.Bare(e.operand).(*ast.Ident)
	if least(p, e.operand) >= warpLanes || !isName {
		return least(p, e.operand) >= warpLanes
	}
	return p.Inside(func(n ast.Node) bool {
		loop, isLoop := n.(*ast.For)
		if !isLoop {
			return false
		}
		if d, ok := loop.Init.(*ast.Declaration); ok && slices.ContainsFunc(d.Declarators, func(d *ast.Declarator) bool {
			return sema.LastName(d.Name) == step.Name && least(p, d.Init) >= warpLanes
		}) {
			return true
		}
		test, ok := loop.Cond.(*ast.Binary)
		return ok && sema.LastName(test.X) == step.Name &&
			(test.Op == "<" && least(p, test.Y) > warpLanes || test.Op == "<=" && least(p, test.Y) >= warpLanes)
	})
}

// splitsThreadsBy64 recognises threadIdx.x % 64 and its like, which give a lane or a wavefront.
func splitsThreadsBy64(p *pass.Pass, b *ast.Binary) bool {
	operand := map[string]int64{"%": waveLanes, "/": waveLanes, "&": waveLanes - 1, ">>": 6}[b.Op]
	return operand != 0 && isThreadIndex(p, b.X, true) && least(p, b.Y) == operand
}

func isThreadIndex(p *pass.Pass, x ast.Expr, followsVariables bool) bool {
	return pass.Holds(x, func(id *ast.Ident) bool {
		if id.Name == "threadIdx" || id.Name == "hipThreadIdx_x" {
			return true
		}
		s := p.Info.Lookup(id.Name, id.Start)
		return followsVariables && s != nil && s.Local && s.Declarator != nil && s.Declarator.Init != nil && isThreadIndex(p, s.Declarator.Init, false)
	})
}

// exchangesAtFixedWidth reports whether a function does not ask for the width, and leads to a shuffle or vote that has none of its own.
func exchangesAtFixedWidth(p *pass.Pass, f *sema.Function) bool {
	if f == nil || asksForWidth(p, f.Span) {
		return false
	}
	if f.Definition != nil && pass.Holds(f.Definition, func(x *ast.Instance) bool { return isWarpCollective(x) && len(x.Args) == 1 }) {
		return true
	}
	for reached := range p.Info.Calls().Reach(f) {
		if reached.Definition != nil && pass.Holds(reached.Definition, func(call *ast.Call) bool {
			e, isExchange := exchangeOf(p, call)
			return isExchange && e.width == nil || callsForeignExchange(p, call)
		}) {
			return true
		}
	}
	return false
}

func asksForWidth(p *pass.Pass, n ast.Node) bool {
	return slices.ContainsFunc(p.Tokens.Within(n.Range()), func(t token.Token) bool {
		name := p.FollowAliases(p.Tokens.Words[t.Word])
		if lower := strings.ToLower(name); isWidthName(name) || !strings.Contains(lower, "warp") && !strings.Contains(lower, "wave") {
			return isWidthName(name)
		}
		// A template's parameter such as WarpSize stands for the width, unless it is 64 in every instantiation.
		s := p.Info.Lookup(name, t.Start)
		return s != nil && s.Scope.Kind == sema.TemplateScope && least(p, &ast.Ident{Span: t.Span, Name: name}) != waveLanes
	})
}

// isChosenByWidth recognises a branch that may be for wavefronts alone: it tests the width, or compares something with 32 or 64 lanes.
func isChosenByWidth(p *pass.Pass, n ast.Node) bool {
	var test ast.Node
	switch n := n.(type) {
	case *ast.If:
		test = n.Cond
	case *ast.Conditional:
		test = n.Cond
	}
	return test != nil && (asksForWidth(p, test) || pass.Holds(test, func(b *ast.Binary) bool {
		lanes := least(p, b.Y)
		isWide := lanes == waveLanes && (b.Op == "==" || b.Op == ">=") || lanes == warpLanes && (b.Op == ">" || b.Op == "!=" || b.Op == "==")
		return isWide && !isThreadIndex(p, b.X, true) && least(p, b.X) < waveLanes
	}))
}
