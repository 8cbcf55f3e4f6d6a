package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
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
				p.usedIndirectly(name, id.Span)
			case form.Arguments < 0 || form.Arguments == len(call.Args):
				p.applyForm(call, id, form)
			}
		}
	},
	Finish: func(p *pass) {
		p.eachWord(func(w token.Word, text string) bool { return p.words[w] != nil && names.Calls(text) != nil }, func(i int) {
			if p.isPassedOn(i) && p.isToolkitName(i) {
				p.usedIndirectly(p.spelling(i), p.Tokens.At(i).Span)
			}
		})
	},
}

// isPassedOn reports whether function name i is a macro's argument, so that its call is out of sight.
func (p *pass) isPassedOn(i int) bool {
	return (p.kind(i+1) == token.Comma || p.kind(i+1) == token.RParen) && p.inMacroArgument(p.Tokens.At(i).Start)
}

// usedIndirectly includes the forms of a function that the target lacks, where its call cannot be rewritten.
func (p *pass) usedIndirectly(name string, at ast.Span) {
	_, isMaskless := masklessFunctions[name]
	switch {
	case p.To == ast.CUDA && isMaskless:
		p.need("maskless.h", at)
		p.assumesWavefront(at)
	case p.To == ast.CUDA && hipMacros[name] != "":
		p.need("launch_macros.h", at)
	case names.Calls(name) == nil || p.wordOf(name).vendor != p.source():
	case slices.Contains(overloaded, name):
		p.need("overloads.h", at)
	default:
		for _, form := range names.Calls(name) {
			if form.Header != "" {
				p.need(form.Header, at)
			} else {
				p.warn(report.Differs, at, "some forms of `%s` differ in %s, and a macro hides this call's arguments", name, p.To)
			}
		}
	}
}

// overloaded lists the functions whose forms overloads.h declares.
var overloaded = strings.Fields("cudaEventCreate cudaStreamWaitEvent cudaHostAlloc cudaHostGetDevicePointer cudaMallocPitch " +
	"cudaMemcpyToSymbolAsync cudaMemcpyFromSymbolAsync cudaLaunchKernel cudaFuncGetAttributes cudaFuncSetAttribute " +
	"cudaFuncSetCacheConfig")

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
	for _, position := range form.CastArguments {
		if position > 0 && position <= len(call.Args) {
			p.castArgument(call.Args[position-1], form)
		}
	}
}

func (p *pass) castArgument(arg ast.Expr, form names.CallForm) {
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
