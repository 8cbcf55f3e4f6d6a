package rules

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/release"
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
	Targets: toHIP,
	When:    (*pass).usesHalves,
	Call: func(p *pass, call *ast.Call) {
		// Only the __hadd of integers differs.
		if id, ok := call.Fun.(*ast.Ident); ok && id.Name == "__hadd" &&
			slices.ContainsFunc(call.Args, func(x ast.Expr) bool { t := p.Info.TypeOf(x); return !t.Varies && t.Is(halfScalars...) }) {
			p.claimed[id.Start] = true
		}
	},
	Node: func(p *pass, node ast.Node) {
		switch n := node.(type) {
		case *ast.Member:
			if name := sema.LastName(n.Name); n.X != nil && (name == "x" || name == "y") && p.Oldest < halfMembersSince && p.mayBeHalfPair(n) {
				p.readHalves(n)
			}
		case *ast.Binary:
			if list, ok := n.Y.(*ast.InitList); ok && list.Type == nil && p.Info.TypeOf(n.X).Is(halfPairs...) {
				p.wrap(list, "__half2", "")
			}
			if n.Op != "=" && p.Info.ExecutionAt(n.Start)&ast.OnHost != 0 && p.mayBe(p.Info.TypeOf(n.X), halfScalars) && p.mayBe(p.Info.TypeOf(n.Y), halfScalars) &&
				(p.Info.TypeOf(n.X).Known() || p.Info.FunctionAt(n.Start).Template) {
				p.need("host_half.h", n)
			}
		}
	},
}

func (p *pass) usesHalves() bool {
	if p.Info == nil {
		// Before parsing, half may well be a variable.
		return p.anyFileMentions("__half") || p.anyFileMentions("half2") || p.anyFileMentions("__half2")
	}
	if p.halves == nil {
		found := slices.ContainsFunc(slices.Concat(halfPairs, halfScalars), func(name string) bool {
			return p.anyFileMentions(name) && !p.Info.Declares(name) && (name != "half" || p.knowsOfGPUs())
		})
		p.halves = &found
	}
	return *p.halves
}

// mayBeHalfPair is true of a member of a __half2, and of an unknown type in device code where those are in use.
func (p *pass) mayBeHalfPair(member *ast.Member) bool {
	if p.isCoordinate(member) {
		return false
	}
	if call, ok := member.X.(*ast.Call); ok && sema.LastName(call.Fun) == "halves" {
		return false
	}
	owner := p.ownerOf(member)
	if owner.Known() && !owner.Varies {
		return owner.Is(halfPairs...)
	}
	return slices.ContainsFunc(halfPairs, p.anyFileMentions) && p.Info.ExecutionAt(member.Start) != ast.OnHost
}

func (p *pass) readHalves(member *ast.Member) {
	open := "kernport::halves("
	if member.Arrow {
		open += "*"
	}
	p.replace(member, open, member.X, ").", member.Name)
	p.need("half2_members.h", member)
}

// knowsOfGPUs is false for plain C++, whose half is some other library's.
func (p *pass) knowsOfGPUs() bool {
	return p.isGPUSource() || len(p.toolkitIncludes()) > 0 || slices.ContainsFunc(p.words, func(w *word) bool { return w != nil && w.vendor != 0 })
}
