package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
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
	for _, variable := range coordinates {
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
			if inner := between(first.Start, last.End); p.hasBareComma(inner) && p.inMacroArgument(call.Start) {
				p.replace(call, "(", inner, ")")
			} else {
				p.replace(call, inner)
			}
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
	if len(call.Args) <= launchSettings || p.isVariadic(call.Args[:launchSettings+1]) ||
		slices.ContainsFunc(call.Args[1:launchSettings+1], func(x ast.Expr) bool { return p.expandsToList(x.Range()) }) {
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
	pieces := []any{kernel}
	if !isName(kernel) {
		pieces = p.operand(kernel)
	}
	pieces = append(pieces, "<<<", p.gapAfterComma(call.Args[0].Range(), config[0].Range()),
		between(config[0].Range().Start, config[len(config)-1].Range().End), ">>>(")
	if len(args) > 0 {
		// In , ## __VA_ARGS__ the ## goes with the comma.
		first := p.Tokens.Index(last.End) + 1
		gap := p.gapAfterComma(last, p.Tokens.At(first).Span)
		if p.kind(first) == token.Paste {
			first++
		}
		pieces = append(pieces, gap, between(p.Tokens.At(first).Start, call.End-1))
	}
	if pieces = append(pieces, ")"); p.inMacroArgument(call.Start) {
		pieces = slices.Concat([]any{"("}, pieces, []any{")"})
	}
	p.replace(call, pieces...)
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
