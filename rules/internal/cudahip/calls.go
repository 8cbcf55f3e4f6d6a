package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var callForms = rule{
	Name:    "call-forms",
	Doc:     "Rewrites calls that rely on an overload or a default argument which the target lacks.",
	Targets: pass.BothWays,
	Always:  true,
	Cues:    &pass.Cues{Toolkit: true},
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			name, id := p.Callee(call)
			forms := names.Calls(name)
			if forms == nil || p.WordOf(name) == nil || p.WordOf(name).Vendor != p.Source() || p.Claimed[id.Start] || !p.IsBuiltin(name, id) {
				return
			}
			for _, form := range forms {
				switch {
				case form.Arguments >= 0 && p.IsVariadic(call.Args):
					p.usedIndirectly(name, id.Span)
				case form.Arguments < 0 || form.Arguments == len(call.Args):
					p.applyForm(call, id, form)
				}
			}
		}),
	},
	Finish: func(p *state) {
		p.EachWord(func(w token.Word, text string) bool { return p.Words[w] != nil && names.Calls(text) != nil }, func(i int) {
			if p.isPassedOn(i) && p.isToolkitName(i) {
				p.usedIndirectly(p.Spelling(i), p.Tokens.At(i).Span)
			}
		})
	},
}

// isPassedOn reports whether function name i is a macro's argument, so that its call is out of sight.
func (p *state) isPassedOn(i int) bool {
	return (p.Kind(i+1) == token.Comma || p.Kind(i+1) == token.RParen) && p.inMacroArgument(p.Tokens.At(i).Start)
}

// usedIndirectly includes the forms of a function that the target lacks, where its call cannot be rewritten.
func (p *state) usedIndirectly(name string, at ast.Span) {
	_, isMaskless := masklessFunctions[name]
	switch {
	case p.To == ast.CUDA && isMaskless:
		p.Need("maskless.h", at)
	case p.To == ast.CUDA && names.HIPMacros[name] != "":
		p.Need("launch_macros.h", at)
	case names.Calls(name) == nil || p.WordOf(name).Vendor != p.Source():
	case slices.Contains(overloaded, name):
		p.Need("overloads.h", at)
	default:
		for _, form := range names.Calls(name) {
			if form.Header != "" {
				p.Need(form.Header, at)
			} else if form.OnlyFor == "" {
				p.Warn(report.Differs, at, "some forms of `%s` differ in %s, and a macro hides this call's arguments", name, p.To)
			}
		}
	}
}

// overloaded lists the functions whose forms overloads.h declares.
var overloaded = strings.Fields("cudaEventCreate cudaStreamWaitEvent cudaHostAlloc cudaHostGetDevicePointer cudaMallocPitch " +
	"cudaMemcpyToSymbolAsync cudaMemcpyFromSymbolAsync cudaLaunchKernel cudaFuncGetAttributes cudaFuncSetAttribute " +
	"cudaFuncSetCacheConfig")

func (p *state) applyForm(call *ast.Call, id *ast.Ident, form names.CallForm) {
	if form.Rename != "" {
		p.Rename(id, form.Rename)
	}
	if form.Header != "" {
		p.Need(form.Header, call)
	}
	if form.Drop > 0 {
		p.dropArgument(call, id, form)
	}
	if form.Insert > 0 {
		p.Insert(call.Args[form.Insert-1].Range().Start, "0, ")
	}
	if form.Append != "" {
		p.Wrap(call.Args[len(call.Args)-1], "", ", "+form.Append)
	}
	for _, position := range form.CastArguments {
		if position > 0 && position <= len(call.Args) {
			p.castArgument(call.Args[position-1], form)
		}
	}
}

func (p *state) dropArgument(call *ast.Call, id *ast.Ident, form names.CallForm) {
	arg := call.Args[form.Drop-1]
	switch {
	case pass.IsNull(arg) && (form.OnlyFor == "" || pass.IsName(arg)):
		p.Remove(spans.Between(call.Args[form.Drop-2].Range().End, arg.Range().End))
	case form.OnlyFor == "" || p.Info.TypeOf(arg).Base().Is(form.OnlyFor):
		p.Fail(report.NoEquivalent, arg, "%s has no equivalent of this argument of `%s`, so it must be null", p.To, id.Name)
	}
}

func (p *state) castArgument(arg ast.Expr, form names.CallForm) {
	if t := p.Info.TypeOf(arg); !t.Base().Is("void") && !t.Is("hipDeviceptr_t") || pass.IsName(arg) && p.namesFunction(arg) ||
		t.Base().Is("void") && !t.HasFunction() && form.CastTo == "CUdeviceptr" ||
		t.HasFunction() {
		p.Cast(arg, form.CastTo)
	}
}

func (p *state) namesFunction(name ast.Expr) bool {
	symbols := p.Info.Resolve(name)
	return symbols != nil && symbols[0].Kind == sema.Func
}
