package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var hostConstexpr = strings.Fields("std::min std::max std::clamp std::get std::make_pair std::make_tuple std::swap")

var constexprCalls = rule{
	Name: "constexpr-calls",
	Doc: "Deals with device code that calls constexpr functions of the host, which clang allows and nvcc does not by " +
		"default. std::numeric_limits becomes libcu++'s; other calls get a warning that names nvcc's flag.",
	Targets: pass.ToCUDA,
	// It acts only in device code, which is always parsed.
	Cues: &pass.Cues{EveryFile: true},
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			if _, qualified := call.Fun.(*ast.Qualified); !qualified && !p.Mentions("constexpr") && len(p.Headers) == 0 {
				return
			}
			if p.Info.ExecutionAt(call.Start)&ast.OnDevice == 0 {
				return
			}
			path := sema.Path(call.Fun)
			switch symbols := p.Info.Resolve(call.Fun); {
			case strings.HasPrefix(path, "std::numeric_limits::"):
				p.Insert(call.Start, "cuda::")
				p.NeedToolkit("cuda/std/limits", call)
			case slices.Contains(hostConstexpr, path), symbols != nil && !slices.ContainsFunc(symbols, p.runsOnDevice) && !p.inConstant(call):
				p.Warn(report.Differs, call.Fun, "device code calls a constexpr function of the host, which nvcc allows only with --expt-relaxed-constexpr")
				p.Advise(call.Fun, "pass that flag to nvcc")
			}
		}),
	},
}

// runsOnDevice is false only for a function that is constexpr and has no execution space.
func (p *state) runsOnDevice(s *sema.Symbol) bool {
	return s.Kind != sema.Func || !sema.HasKeyword(s.Specs, "constexpr") || p.Info.Execution(s.Specs) != 0
}

// inConstant reports whether a call is in a constant's initializer or a static assertion, where any compiler allows it.
func (p *state) inConstant(call *ast.Call) bool {
	const reach = 100
	first := p.Tokens.Index(call.Start)
	for i := first - 1; i > first-reach && p.Kind(i) != token.Semicolon && p.Kind(i) != token.LBrace; i-- {
		if p.Spelling(i) == "constexpr" || p.Spelling(i) == "static_assert" {
			return true
		}
	}
	return false
}
