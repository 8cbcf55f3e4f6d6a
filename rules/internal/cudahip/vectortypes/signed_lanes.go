package vectortypes

import (
	"path"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/rules/internal/pass"
)

var charVectors = strings.Fields("char1 char2 char3 char4")

// SignedLanes keeps the type of the members of char4 and its like.
var SignedLanes = pass.Rule[*pass.Pass]{
	Name: "signed-lanes",
	Doc: "Keeps a member of char4 and its like a signed char where it is bound to a reference, has its address taken, " +
		"or chooses an overload or a type. In HIP it is a plain char.",
	Targets: pass.ToHIP,
	When: func(p *pass.Pass) bool {
		return slices.ContainsFunc(charVectors, p.AnyFileMentions) && path.Ext(p.Path) != ".c"
	},
	Nodes: []pass.Hook[*pass.Pass]{pass.On(func(p *pass.Pass, lane *ast.Member) {
		if lane.X == nil || !slices.Contains([]string{"x", "y", "z", "w"}, sema.LastName(lane.Name)) || !typeMatters(p, lane) {
			return
		}
		owners := p.Info.EachType(lane.Start, func(t *sema.Typer) sema.Type { return t.Owner(lane) })
		// The type of a macro's argument is not known.
		if slices.ContainsFunc(owners, func(t sema.Type) bool {
			return t.Kind == sema.Vector && t.Is(charVectors...) || !t.Known() && p.InDirective(lane.Start)
		}) {
			p.Wrap(lane, "kernport::signed_lane(", ")")
			p.Need("signed_lane.h", lane)
		}
	})},
}

// typeMatters reports whether the expression being visited is used for more than its value.
func typeMatters(p *pass.Pass, x ast.Expr) bool {
	isAddress := false
	for user := range p.Ancestors() {
		switch user := user.(type) {
		case *ast.Paren:
			x = user
			continue
		case *ast.Conditional:
			if user.Cond != x {
				x = user
				continue
			}
		case *ast.Unary:
			if user.Op == "&" && !isAddress {
				x, isAddress = user, true
				continue
			}
		case *ast.Cast:
			return false
		case *ast.Call:
			if _, _, isCast := p.Info.CastType(user); isCast {
				return false
			}
			return isAddress || parameterMatters(p, user, slices.Index(user.Args, x))
		case *ast.Declarator:
			continue
		case *ast.Declaration:
			return isAddress || sema.HasKeyword(user.Specs, "auto") || slices.ContainsFunc(user.Declarators, func(d *ast.Declarator) bool {
				return d.Init == x && p.Info.Declared(user.Specs, d.Derived).Reference
			})
		case *ast.Jump:
			return isAddress || p.Info.ResultAt(user.Start).Reference
		}
		break
	}
	return isAddress
}

func parameterMatters(p *pass.Pass, call *ast.Call, i int) bool {
	if i < 0 {
		return false
	}
	if p.Info.ParameterType(call, i).Reference || strings.HasPrefix(sema.Path(call.Fun), "std::") {
		return true
	}
	callees := p.Info.Resolve(call.Fun)
	return len(callees) > 0 && callees[0].Kind == sema.Func && (len(callees) > 1 || callees[0].Template)
}
