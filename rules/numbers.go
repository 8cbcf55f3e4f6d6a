package rules

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/sema"
)

var minMax = rule{
	Name: "min-max",
	Doc: "Keeps CUDA's min and max, whose result has the type of a + b. HIP's give a double for mixed types on the " +
		"device, and convert everything to int on the host.",
	Targets: bothWays,
	Call: func(p *pass, call *ast.Call) {
		name, id := p.callee(call)
		if name != "min" && name != "max" || len(call.Args) != 2 || p.Macros.Lookup(name) != nil {
			return
		}
		a, b := p.Info.TypeOf(call.Args[0]).Promoted(), p.Info.TypeOf(call.Args[1]).Promoted()
		if p.To == ast.CUDA {
			signed := call.Args[0]
			if a.IsUnsigned() {
				signed = call.Args[1]
			}
			if _, literal := signed.(*ast.Literal); a.IsInteger() && b.IsInteger() && a.IsUnsigned() != b.IsUnsigned() && !literal && !p.isMacro(signed) {
				p.warn(report.MixedSign, id, "CUDA's min and max convert a signed argument to unsigned, where HIP's keep it negative")
			}
			return
		}
		if own := p.Info.Lookup(name, id.Start); own != nil && !own.IsGlobal() {
			return
		}
		onDevice := p.Info.ExecutionAt(id.Start)&(ast.OnHost|ast.OnDevice) == ast.OnDevice
		same := a.Base == b.Base && !a.Varies && !b.Varies && !p.isCoordinate(call.Args[0]) && !p.isCoordinate(call.Args[1])
		isClass := a.Known() && !a.IsArithmetic() && p.Info.Lookup(a.Base, id.Start) != nil || p.isVector(call.Args[0])
		if !isClass && (!same || !a.Is("int") && (!onDevice || !a.IsArithmetic())) {
			p.need("min_max.h", call)
		}
	},
}

func (p *pass) isMacro(x ast.Expr) bool { return isName(x) && p.Macros.Lookup(sema.LastName(x)) != nil }

// isCoordinate recognises threadIdx.x and its like, which are objects of a class in HIP 5.
func (p *pass) isCoordinate(x ast.Expr) bool {
	member, ok := x.(*ast.Member)
	return ok && slices.Contains([]string{"threadIdx", "blockIdx", "blockDim", "gridDim"}, sema.LastName(member.X))
}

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
	Node: func(p *pass, node ast.Node) {
		switch n := node.(type) {
		case *ast.Member:
			if name := sema.LastName(n.Name); n.X != nil && (name == "x" || name == "y") && p.Oldest < halfMembersSince && p.mayBeHalfPair(n) {
				p.readHalves(n)
			}
		case *ast.Binary:
			if !p.usesHalves() {
				return
			}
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
	if p.halves == nil {
		found := slices.ContainsFunc(slices.Concat(halfPairs, halfScalars), func(name string) bool {
			return p.anyFileMentions(name) && !p.Info.Declares(name)
		})
		p.halves = &found
	}
	return *p.halves
}

// mayBeHalfPair is true of a member of a __half2, and of an unknown type in device code where those are in use.
func (p *pass) mayBeHalfPair(member *ast.Member) bool {
	if !p.usesHalves() || p.isCoordinate(member) {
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
