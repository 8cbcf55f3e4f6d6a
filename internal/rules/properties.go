package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/report"
)

var propertyTypes = []string{"cudaDeviceProp", "hipDeviceProp_t"}

// queriedProperties are gone from CUDA 13's structure; runtime.h asks the device for them.
var queriedProperties = strings.Fields("clockRate memoryClockRate computeMode deviceOverlap kernelExecTimeoutEnabled " +
	"singleToDoublePrecisionPerfRatio maxTexture1DLinear")

var deviceProperties = rule{
	Name:    "device-properties",
	Doc:     "Maps the members of the device's properties that differ, and points out tests of the compute capability.",
	Targets: bothWays,
	When:    func(p *pass) bool { return slices.ContainsFunc(propertyTypes, p.anyFileMentions) },
	Node: func(p *pass, node ast.Node) {
		member, ok := node.(*ast.Member)
		if !ok || member.X == nil {
			return
		}
		name := sema.LastName(member.Name)
		if name == "major" && p.isProperties(member) && p.isComputedWith(member) {
			p.warn(report.Differs, member, "AMD GPUs report their gfx number as `major` and `minor`, so a test for a feature by them does not carry over")
		}
		if row, differs := names.Field(name); differs && p.isProperties(member) {
			p.translateProperty(member, name, row)
		}
	},
}

func (p *pass) translateProperty(member *ast.Member, name string, row names.Name) {
	switch {
	case p.To == ast.CUDA && name == "gcnArchName":
		p.rename(member.Name, "name")
		p.warn(report.Differs, member, "CUDA has no `gcnArchName`, so the device's `name` stands in for it")
	case p.To == ast.CUDA && slices.Contains(queriedProperties, name) && (!p.Chosen || p.Oldest >= row.RemovedCUDA) && p.isReadOnly(member):
		p.readThrough(member, "kernport::"+name)
	default:
		p.rename(member.Name, p.translateRow(name, row, member.Name.Range()))
	}
}

func (p *pass) ownerOf(member *ast.Member) sema.Type {
	if member.Arrow {
		return p.Info.TypeOf(member.X).Elem()
	}
	return p.Info.TypeOf(member.X)
}

// isProperties reports whether a member is surely, or very likely, one of the device's properties.
func (p *pass) isProperties(member *ast.Member) bool {
	owner := p.ownerOf(member)
	return owner.Is(propertyTypes...) ||
		!owner.Known() && !p.Info.Declares(sema.LastName(member.Name)) && slices.ContainsFunc(propertyTypes, p.anyFileMentions)
}

// mayBeProperties is also true where nothing is known, and the user has no such member.
func (p *pass) mayBeProperties(member *ast.Member) bool {
	owner := p.ownerOf(member)
	return member.X != nil && (owner.Is(propertyTypes...) || !owner.Known() && p.Info.Named(sema.LastName(member.Name)) == nil)
}

// isComputedWith reports whether an expression is an operand of a comparison or product, and not merely printed.
func (p *pass) isComputedWith(x ast.Node) bool {
	operators := []token.Kind{token.Less, token.Greater, token.GreaterEqual, token.Operator, token.Star}
	return slices.Contains(operators, p.kind(p.Tokens.Index(x.Range().End))) ||
		slices.Contains(operators, p.kind(p.Tokens.Index(x.Range().Start)-1))
}

// From this release on, HIP calls the member type, as CUDA does.
const pointerTypeSince release.Version = 600

var pointerAttributes = rule{
	Name:    "pointer-attributes",
	Doc:     "Maps the kind of memory in a pointer's attributes, which HIP 5 calls memoryType.",
	Targets: bothWays,
	When: func(p *pass) bool {
		return p.anyFileMentions("cudaPointerAttributes") || p.anyFileMentions("hipPointerAttribute_t")
	},
	Node: func(p *pass, node ast.Node) {
		member, ok := node.(*ast.Member)
		if !ok || member.X == nil {
			return
		}
		switch name := sema.LastName(member.Name); {
		case name == "memoryType" && p.To == ast.CUDA && p.ownerOf(member).Is("hipPointerAttribute_t"):
			p.rename(member.Name, "type")
		case name == "type" && p.To == ast.HIP && p.Oldest < pointerTypeSince && p.ownerOf(member).Is("cudaPointerAttributes"):
			p.readThrough(member, "kernport::memory_type")
		}
	},
}

// readThrough replaces a member with a function of runtime.h on its owner.
func (p *pass) readThrough(member *ast.Member, function string) {
	if function += "("; member.Arrow {
		function += "*"
	}
	p.replace(member, function, member.X, ")")
	p.need("runtime.h", member)
}
