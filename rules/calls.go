package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/sema"
	"github.com/kernport/kernport/internal/token"
	"github.com/kernport/kernport/rules/internal/names"
)

var callForms = rule{
	Name:    "call-forms",
	Doc:     "Rewrites calls that rely on an overload or a default argument which the target lacks.",
	Targets: bothWays,
	Always:  true,
	Call: func(p *pass, call *ast.Call) {
		name, id := p.callee(call)
		forms := names.Calls(name)
		if forms == nil || p.wordOf(name) == nil || p.wordOf(name).vendor != p.source() || p.claimed[id.Start] || !p.isBuiltin(name, id) {
			return
		}
		for _, form := range forms {
			switch {
			case form.Arguments >= 0 && p.isVariadic(call.Args):
				p.warn(report.Differs, id, "some forms of `%s` differ in %s, and the number of arguments here is not known", name, p.To)
			case form.Arguments < 0 || form.Arguments == len(call.Args):
				p.applyForm(call, id, form)
			}
		}
	},
}

func (p *pass) applyForm(call *ast.Call, id *ast.Ident, form names.CallForm) {
	if form.Rename != "" {
		p.rename(id, form.Rename)
	}
	if form.Header != "" {
		p.need(form.Header, call)
	}
	if form.Append != "" {
		p.wrap(call.Args[len(call.Args)-1], "", ", "+form.Append)
	}
	if form.CastArgument == 0 || form.CastArgument > len(call.Args) {
		return
	}
	arg := call.Args[form.CastArgument-1]
	if t := p.Info.TypeOf(arg); t.Base != "void" && !t.Is("hipDeviceptr_t") || isName(arg) && p.namesFunction(arg) ||
		t.Base == "void" && !slices.ContainsFunc(t.Derived, isSignature) && form.CastTo == "CUdeviceptr" ||
		slices.ContainsFunc(t.Derived, isSignature) {
		p.cast(arg, form.CastTo)
	}
}

func isSignature(step ast.Derivation) bool {
	_, is := step.(*ast.Signature)
	return is
}

func (p *pass) namesFunction(name ast.Expr) bool {
	symbols := p.Info.Resolve(name)
	return symbols != nil && symbols[0].Kind == sema.Func
}

var propertyTypes = []string{"cudaDeviceProp", "hipDeviceProp_t"}

// queriedProperties are gone from CUDA 13's structure; runtime.h asks the device for them.
var queriedProperties = strings.Fields("clockRate memoryClockRate computeMode deviceOverlap kernelExecTimeoutEnabled " +
	"singleToDoublePrecisionPerfRatio maxTexture1DLinear")

var deviceProperties = rule{
	Name:    "device-properties",
	Doc:     "Maps the members of the device's properties that differ, and points out tests of the compute capability.",
	Targets: bothWays,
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
	var function string
	switch {
	case p.To == ast.CUDA && name == "gcnArchName":
		p.rename(member.Name, "name")
		p.warn(report.Differs, member, "CUDA has no `gcnArchName`, so the device's `name` stands in for it")
		return
	case p.To == ast.CUDA && slices.Contains(queriedProperties, name) && (!p.Chosen || p.Oldest >= row.RemovedCUDA) && p.isReadOnly(member):
		function = "kernport::" + name + "("
	default:
		p.rename(member.Name, p.translateRow(name, row, member.Name.Range()))
		return
	}
	if member.Arrow {
		function += "*"
	}
	p.replace(member, function, member.X, ")")
	p.need("runtime.h", member)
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

func (p *pass) hasCallForms(name string) bool { return name != "" && names.Calls(name) != nil }
