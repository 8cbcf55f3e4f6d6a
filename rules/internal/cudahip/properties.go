package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var propertyTypes = []string{"cudaDeviceProp", "hipDeviceProp_t"}

// queriedProperties are gone from CUDA 13's structure; runtime.h asks the device for them.
var queriedProperties = strings.Fields("clockRate memoryClockRate computeMode deviceOverlap kernelExecTimeoutEnabled " +
	"singleToDoublePrecisionPerfRatio maxTexture1DLinear")

var deviceProperties = rule{
	Name:    "device-properties",
	Doc:     "Maps the members of the device's properties that differ, and points out tests of the compute capability.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{Match: func(*pass.Pass) func(string) bool { return isProperty }},
	When:    func(p *state) bool { return slices.ContainsFunc(propertyTypes, p.AnyFileMentions) },
	Nodes: hooks{
		pass.On(func(p *state, member *ast.Member) {
			if member.X == nil {
				return
			}
			name := sema.LastName(member.Name)
			if name == "major" && p.isProperties(member) && p.isComputedWith() && !p.isSettledTest(member) {
				p.Warn(report.Differs, member, "AMD GPUs report their gfx number as `major` and `minor`, so a test for a feature by them does not carry over")
				p.Advise(member, "gfx90a and gfx942 give 9, and later GPUs 10 and more; test `gcnArchName` or an attribute of the device")
			}
			if row, differs := names.Field(name); differs && p.isProperties(member) {
				p.translateProperty(member, name, row)
			}
		}),
	},
}

func (p *state) translateProperty(member *ast.Member, name string, row names.Name) {
	switch {
	case p.To == ast.CUDA && name == "gcnArchName":
		p.Rename(member.Name, "name")
		p.Warn(report.Differs, member, "CUDA has no `gcnArchName`, so the device's `name` stands in for it")
	case p.To == ast.CUDA && slices.Contains(queriedProperties, name) && (!p.Chosen || p.Oldest >= row.RemovedCUDA) && p.isReadOnly(member):
		p.readThrough(member, "kernport::"+name)
	default:
		p.Rename(member.Name, p.translateRow(name, row, member.Name.Range()))
	}
}

// isProperties reports whether a member is surely, or very likely, one of the device's properties.
func (p *state) isProperties(member *ast.Member) bool {
	is, isKnown := p.isMemberOf(member, propertyTypes...)
	return is || !isKnown && !p.Info.Declares(sema.LastName(member.Name))
}

// isMemberOf reports whether a member is of one of the toolkit's types in the instantiations that are in view.
// No one name suits a member that is also of another type, so that is an error.
func (p *state) isMemberOf(member *ast.Member, types ...string) (is, isKnown bool) {
	owners := p.Info.EachType(member.Start, func(t *sema.Typer) sema.Type { return t.Owner(member) })
	is = slices.ContainsFunc(owners, func(t sema.Type) bool { return t.Is(types...) })
	if i := slices.IndexFunc(owners, func(t sema.Type) bool { return t.Known() && !t.Is(types...) }); is && i >= 0 && sema.LastName(member.Name) != "major" {
		p.Fail(report.DependentType, member, "`%s` has another name in the target, but here it is also a member of `%s`", sema.LastName(member.Name), owners[i].Name())
		return false, true
	}
	return is, !slices.ContainsFunc(owners, func(t sema.Type) bool { return !t.Known() })
}

// mayBeProperties is also true where nothing is known, and the user has no such member.
func (p *state) mayBeProperties(member *ast.Member) bool {
	owner := p.Info.Owner(member)
	return member.X != nil && (owner.Is(propertyTypes...) || !owner.Known() && p.Info.Named(sema.LastName(member.Name)) == nil)
}

// isComputedWith reports whether the node being visited is an operand of a comparison or product, and not merely printed.
func (p *state) isComputedWith() bool {
	b, ok := p.User().(*ast.Binary)
	return ok && (sema.IsComparison(b.Op) || slices.Contains([]string{"*", "/", "%", "|", "^"}, b.Op))
}

// isSettledTest reports whether the major number is compared with a constant that gives AMD's GPUs, which have
// 9 and more, the answer of the architecture that the output claims.
func (p *state) isSettledTest(major *ast.Member) bool {
	const claimed, highest = 8, 99
	test := p.User().(*ast.Binary)
	other := test.Y
	if other.Range().Contains(major.Start) {
		other = test.X
	}
	bound, isConstant := p.Info.IntegerValue(other)
	isAtLeast := (test.Op == ">=" || test.Op == "<") && other == test.Y || (test.Op == "<=" || test.Op == ">") && other == test.X
	return p.To == ast.HIP && sema.IsComparison(test.Op) && isConstant && (bound < claimed || bound > highest || bound == claimed && isAtLeast)
}

// From this release on, HIP calls the member type, as CUDA does.
const pointerTypeSince release.Version = 600

var pointerAttributes = rule{
	Name:    "pointer-attributes",
	Doc:     "Maps the kind of memory in a pointer's attributes, which HIP 5 calls memoryType.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{Words: []string{"type", "memoryType"}},
	When: func(p *state) bool {
		return p.AnyFileMentions("cudaPointerAttributes") || p.AnyFileMentions("hipPointerAttribute_t")
	},
	Nodes: hooks{
		pass.On(func(p *state, member *ast.Member) {
			if member.X == nil {
				return
			}
			isOf := func(attributes string) bool { is, _ := p.isMemberOf(member, attributes); return is }
			switch name := sema.LastName(member.Name); {
			case name == "memoryType" && p.To == ast.CUDA && isOf("hipPointerAttribute_t"):
				p.Rename(member.Name, "type")
			case name == "type" && p.To == ast.HIP && p.Oldest < pointerTypeSince && isOf("cudaPointerAttributes"):
				p.readThrough(member, "kernport::memory_type")
			}
		}),
	},
}

// readThrough replaces a member with a function of runtime.h on its owner.
func (p *state) readThrough(member *ast.Member, function string) {
	if function += "("; member.Arrow {
		function += "*"
	}
	p.Replace(member, function, member.X, ")")
	p.Need("runtime.h", member)
}

func isProperty(name string) bool {
	_, differs := names.Field(name)
	return differs || name == "major"
}
