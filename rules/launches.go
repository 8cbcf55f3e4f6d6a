package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/macro"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/token"
)

var launchBrackets = rule{
	Name:    "launch-brackets",
	Doc:     "Joins launch brackets that have spaces in them. nvcc accepts << < and >> >, and clang does not.",
	Targets: toHIP,
	Always:  true,
	Node: func(p *pass, node ast.Node) {
		if launch, ok := node.(*ast.Launch); ok {
			p.rename(launch.Open, "<<<")
			p.rename(launch.Close, ">>>")
		}
	},
}

// hipMacros holds HIP's macros for what CUDA writes directly. Those that take arguments are marked "(".
var hipMacros = func() map[string]string {
	table := map[string]string{"hipLaunchKernelGGL": "(", "HIP_KERNEL_NAME": "(", "HIP_SYMBOL": "(", "HIP_DYNAMIC_SHARED": "("}
	for _, variable := range []string{"threadIdx", "blockIdx", "blockDim", "gridDim"} {
		for _, axis := range []string{"x", "y", "z"} {
			table["hip"+strings.ToUpper(variable[:1])+variable[1:]+"_"+axis] = variable + "." + axis
		}
	}
	return table
}()

var launchMacros = rule{
	Name:    "launch-macros",
	Doc:     "Writes hipLaunchKernelGGL as a launch with <<< >>>, and HIP's other macros as what they stand for.",
	Targets: toCUDA,
	Always:  true,
	Call: func(p *pass, call *ast.Call) {
		name, id := p.callee(call)
		if hipMacros[name] != "(" || len(call.Args) == 0 || p.claimed[id.Start] || p.Macros.Lookup(name) != nil {
			return
		}
		first, last := call.Args[0].Range(), call.Args[len(call.Args)-1].Range()
		switch {
		case name == "hipLaunchKernelGGL":
			p.claimed[id.Start] = p.writeLaunch(call)
		case name == "HIP_DYNAMIC_SHARED" && len(call.Args) == 2:
			p.claimed[id.Start] = true
			end := "[];"
			if p.kind(p.Tokens.Index(call.End)) == token.Semicolon {
				end = "[]"
			}
			p.replace(call, "extern __shared__ ", first, " ", last, end)
		case name != "HIP_DYNAMIC_SHARED":
			p.claimed[id.Start] = true
			p.replace(call, between(first.Start, last.End))
		}
	},
	Finish: func(p *pass) {
		p.eachWord(func(_ token.Word, text string) bool { return hipMacros[text] != "" && p.Macros.Lookup(text) == nil }, func(i int) {
			t, name := p.Tokens.At(i), p.spelling(i)
			switch {
			case p.claimed[t.Start]:
			case hipMacros[name] != "(":
				p.rename(t, hipMacros[name])
			default:
				p.need("launch_macros.h", t)
			}
		})
	},
}

const launchSettings = 4

func (p *pass) writeLaunch(call *ast.Call) bool {
	if len(call.Args) <= launchSettings || p.isVariadic(call.Args[:launchSettings+1]) {
		return false
	}
	kernel, config, args := call.Args[0], call.Args[1:launchSettings+1], call.Args[launchSettings+1:]
	if inner, ok := kernel.(*ast.Paren); ok && isName(inner.X) {
		kernel = inner.X
	}
	last := config[len(config)-1].Range()
	for len(config) > 2 && slices.Contains([]string{"0", "nullptr", "NULL"}, p.text(config[len(config)-1])) {
		config = config[:len(config)-1]
	}
	pieces := []any{kernel, "<<<", p.gapAfterComma(call.Args[0].Range(), config[0].Range()),
		between(config[0].Range().Start, config[len(config)-1].Range().End), ">>>("}
	if len(args) > 0 {
		pieces = append(pieces, p.gapAfterComma(last, args[0].Range()), between(args[0].Range().Start, call.End-1))
	}
	p.replace(call, append(pieces, ")")...)
	return true
}

func isName(x ast.Expr) bool {
	switch x.(type) {
	case *ast.Ident, *ast.Qualified, *ast.Instance:
		return true
	}
	return false
}

// gapAfterComma returns the line break or comment between two arguments, if there is one.
func (p *pass) gapAfterComma(before, after ast.Span) ast.Span {
	gap := between(p.Tokens.At(p.Tokens.Index(before.End)).End, after.Start)
	if strings.Trim(p.text(gap), " \t") == "" {
		return ast.Span{}
	}
	return gap
}

var launchBounds = rule{
	Name:    "launch-bounds",
	Doc:     "Keeps the first argument of __launch_bounds__, and drops the tuning arguments, which count other things in the target.",
	Targets: bothWays,
	Node: func(p *pass, node ast.Node) {
		attribute, ok := node.(*ast.Attribute)
		if !ok || len(attribute.Args) == 0 {
			return
		}
		switch first := attribute.Args[0].Range(); {
		case attribute.Name == "__maxnreg__" && p.To == ast.HIP:
			p.remove(attribute)
			p.warn(report.LaunchBounds, attribute, "`__maxnreg__` is dropped, because HIP has no such limit")
		case attribute.Name == "__cluster_dims__" && p.To == ast.HIP:
			p.fail(report.NoEquivalent, attribute, "`__cluster_dims__` has no HIP equivalent")
		case attribute.Name != "__launch_bounds__":
		case len(attribute.Args) > 1:
			p.remove(between(first.End, attribute.Args[len(attribute.Args)-1].Range().End))
			p.warn(report.LaunchBounds, attribute, "the second argument of `__launch_bounds__` is dropped: %s", boundsDiffer)
		case p.expandsToList(first):
			p.warn(report.LaunchBounds, attribute, "a macro may give `__launch_bounds__` a second argument: %s", boundsDiffer)
		}
	},
}

const boundsDiffer = "it counts blocks in CUDA, and wavefronts in HIP"

func (p *pass) expandsToList(span ast.Span) bool {
	expansion, _ := p.Macros.Expand(p.Tokens, p.Tokens.Within(span))
	depth := 0
	return slices.ContainsFunc(expansion, func(t macro.Token) bool {
		switch t.Kind {
		case token.LParen, token.Less:
			depth++
		case token.RParen, token.Greater:
			depth--
		}
		return t.Kind == token.Comma && depth == 0 || t.Text == "__VA_ARGS__"
	})
}
