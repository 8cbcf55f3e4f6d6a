package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/rules/internal/pass"
)

// From this release on, the members of __half2 are halves.
const halfMembersSince release.Version = 600

var (
	halfPairs   = []string{"half2", "__half2"}
	halfScalars = []string{"half", "__half"}
)

var halfValues = rule{
	Name: "half-values",
	Doc: "Keeps the values of halves on HIP 5, where the members of __half2 are integers that hold the bits, " +
		"and host code has no operators on __half.",
	Targets: pass.ToHIP,
	When:    (*state).usesHalves,
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			// Only the __hadd of integers differs.
			if id, ok := call.Fun.(*ast.Ident); ok && id.Name == "__hadd" &&
				slices.ContainsFunc(call.Args, func(x ast.Expr) bool { t := p.Info.TypeOf(x); return !t.Varies && t.Is(halfScalars...) }) {
				p.Claimed[id.Start] = true
			}
		}),
		pass.On(func(p *state, n *ast.Member) {
			if name := sema.LastName(n.Name); n.X != nil && (name == "x" || name == "y") && p.Oldest < halfMembersSince && p.mayBeHalfPair(n) {
				p.readHalves(n)
			}
		}),
		pass.On(func(p *state, n *ast.Binary) {
			if list, ok := n.Y.(*ast.InitList); ok && list.Type == nil && p.Info.TypeOf(n.X).Is(halfPairs...) {
				p.Wrap(list, "__half2", "")
			}
			if n.Op != "=" && p.Info.ExecutionAt(n.Start)&ast.OnHost != 0 && p.mayBe(p.Info.TypeOf(n.X), halfScalars) && p.mayBe(p.Info.TypeOf(n.Y), halfScalars) &&
				(p.Info.TypeOf(n.X).Known() || p.Info.FunctionAt(n.Start).Template) {
				p.Need("host_half.h", n)
			}
		}),
	},
}

func (p *state) usesHalves() bool {
	if p.Info == nil {
		// Before parsing, half may well be a variable.
		return p.AnyFileMentions("__half") || p.AnyFileMentions("half2") || p.AnyFileMentions("__half2")
	}
	if p.halves == nil {
		found := slices.ContainsFunc(slices.Concat(halfPairs, halfScalars), func(name string) bool {
			return p.AnyFileMentions(name) && !p.Info.Declares(name) && (name != "half" || p.knowsOfGPUs())
		})
		p.halves = &found
	}
	return *p.halves
}

// mayBeHalfPair is true of a member of a __half2, and of an unknown type in device code where those are in use.
func (p *state) mayBeHalfPair(member *ast.Member) bool {
	if p.isCoordinate(member) {
		return false
	}
	if call, ok := member.X.(*ast.Call); ok && sema.LastName(call.Fun) == "halves" {
		return false
	}
	owner := p.Info.Owner(member)
	if owner.Known() && !owner.Varies {
		return owner.Is(halfPairs...)
	}
	return slices.ContainsFunc(halfPairs, p.AnyFileMentions) && p.Info.ExecutionAt(member.Start) != ast.OnHost
}

func (p *state) readHalves(member *ast.Member) {
	open := "kernport::halves("
	if member.Arrow {
		open += "*"
	}
	p.Replace(member, open, member.X, ").", member.Name)
	p.Need("half2_members.h", member)
}

// knowsOfGPUs is false for plain C++, whose half is some other library's.
func (p *state) knowsOfGPUs() bool {
	return p.isGPUSource() || len(p.ToolkitIncludes()) > 0 || slices.ContainsFunc(p.Words, func(w *pass.Word) bool { return w != nil && w.Vendor != 0 })
}
