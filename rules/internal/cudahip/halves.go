package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/rules/internal/pass"
)

// From this release on, the members of __half2 are halves.
const halfMembersSince release.Version = 600

var (
	halfPairs   = []string{"half2", "__half2"}
	halfScalars = []string{"half", "__half"}
	halfTypes   = slices.Concat(halfPairs, halfScalars)

	bfloatPairs   = []string{"nv_bfloat162", "__nv_bfloat162"}
	bfloatScalars = []string{"nv_bfloat16", "__nv_bfloat16"}
	bfloatTypes   = slices.Concat(bfloatPairs, bfloatScalars, []string{"__hip_bfloat162"})
)

var halfValues = rule{
	Name: "half-values",
	Doc: "Names the type where a pair of 16-bit floats is assigned from braces, and keeps the values of halves. " +
		"On HIP 5 the members of __half2 are integers that hold the bits, and host code has no operators on __half.",
	Targets: pass.ToHIP,
	When:    (*state).usesFloats16,
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			// Only the __hadd of integers differs.
			if id, ok := call.Fun.(*ast.Ident); ok && id.Name == "__hadd" &&
				slices.ContainsFunc(call.Args, func(x ast.Expr) bool { t := p.Info.TypeOf(x); return !t.Varies && float16Name(t) != "" }) {
				p.Claimed[id.Start] = true
			}
		}),
		pass.On(func(p *state, n *ast.Member) {
			if name := sema.LastName(n.Name); n.X != nil && p.usesHalves() && (name == "x" || name == "y") && p.Oldest < halfMembersSince && p.mayBeHalfPair(n) {
				p.readHalves(n)
			}
		}),
		pass.On(func(p *state, n *ast.Binary) {
			if list, ok := n.Y.(*ast.InitList); ok && list.Type == nil {
				p.namePair(n.X, list)
			}
			if n.Op != "=" && p.usesHalves() && p.Info.ExecutionAt(n.Start)&ast.OnHost != 0 && p.mayBe(p.Info.TypeOf(n.X), halfScalars) && p.mayBe(p.Info.TypeOf(n.Y), halfScalars) &&
				(p.Info.TypeOf(n.X).Known() || p.Info.FunctionAt(n.Start).Template) {
				p.Need("host_half.h", n)
			}
		}),
	},
}

// namePair writes the type before the braces that a pair is assigned from, since HIP's has several operators that take them.
func (p *state) namePair(target ast.Expr, list *ast.InitList) {
	isPair := func(t sema.Type) bool { return t.Is(halfPairs...) || t.Is(bfloatPairs...) }
	t := p.Info.TypeOf(target)
	switch name := p.nameAt(t, list.Start); {
	case t.Is(halfPairs...):
		p.Wrap(list, "__half2", "")
	case t.Is(bfloatPairs...):
		p.Wrap(list, p.translateName(t.Name(), list.Span), "")
	case name != nil && slices.ContainsFunc(p.Info.TypesOf(target), isPair):
		p.Replace(list, name, list)
	}
}

var halfBits = rule{
	Name:    "half-bits",
	Doc:     "Keeps the bits in __half_raw{0x3c00}. The first member of HIP's struct is a float, which would get the number 15360.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Forms: pass.BracedLists | pass.LiteralTables},
	When:    func(p *state) bool { return p.AnyFileMentions("__half_raw") || p.AnyFileMentions("__half2_raw") },
	Nodes:   onLists(func(*state, initializer) bool { return false }, (*state).keepRawBits),
}

func (p *state) keepRawBits(list bracedList) {
	raw := list.written
	first := raw.TypeOf(raw.values[0])
	if !mayBeLanes(raw.values) || first.Known() && !first.IsArithmetic() || p.isZero(raw.values[0]) && len(raw.values) == 1 {
		return
	}
	switch {
	case raw.of.Is("__half_raw"):
		p.Wrap(raw.values[0], ".x = ", "")
	case raw.of.Is("__half2_raw") && len(raw.values) == 2:
		p.Replace(argumentSpan(raw.values), "__half2_raw(__halves2half2(__ushort_as_half(", raw.values[0], "), __ushort_as_half(", raw.values[1], ")))")
	case raw.of.Is("__half2_raw") && first.IsArithmetic():
		p.Wrap(raw.values[0], "__half2_raw(__halves2half2(__ushort_as_half(", "), __ushort_as_half(0)))")
	}
}

func (p *state) usesFloats16() bool {
	return p.usesHalves() || p.AnyFile(namesBfloats)
}

func (p *state) usesHalves() bool {
	if p.Info == nil {
		// Before parsing, half may well be a variable.
		return p.AnyFileMentions("__half") || p.AnyFileMentions("half2") || p.AnyFileMentions("__half2") || p.AnyFile(namesHalfMakers)
	}
	if p.halves == nil {
		found := slices.ContainsFunc(halfTypes, func(name string) bool {
			return p.AnyFileMentions(name) && !p.Info.Declares(name) && (name != "half" || p.knowsOfGPUs())
		}) || p.AnyFile(namesHalfMakers)
		p.halves = &found
	}
	return *p.halves
}

var halfPairMakers = strings.Fields("__float2half2_rn __floats2half2_rn __float22half2_rn __half2half2 __halves2half2 make_half2")

// halfMakers give halves, so a program may have some without naming their type.
var halfMakers = func() []string {
	makers := append(strings.Fields("__float2half __double2half __short_as_half __ushort_as_half"), halfPairMakers...)
	for from := range strings.FieldsSeq("float int uint short ushort ll ull") {
		for rounding := range strings.FieldsSeq("rn rz ru rd") {
			makers = append(makers, "__"+from+"2half_"+rounding)
		}
	}
	return makers
}()

var namesHalfMakers, namesBfloats = token.HasOneOf(halfMakers), token.HasOneOf(bfloatTypes)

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
	return p.IsGPUSource() || len(p.ToolkitIncludes()) > 0 || slices.ContainsFunc(p.Words, func(w *pass.Word) bool { return w != nil && w.Vendor != 0 })
}
