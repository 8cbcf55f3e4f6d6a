package cudahip

import (
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/pass"
)

var launchBrackets = rule{
	Name:    "launch-brackets",
	Doc:     "Joins launch brackets that have spaces in them. nvcc accepts << < and >> >, and clang does not.",
	Targets: pass.ToHIP,
	Always:  true,
	Cues:    &pass.Cues{Forms: pass.Launches},
	Nodes: hooks{
		pass.On(func(p *state, launch *ast.Launch) {
			p.Rename(launch.Open, "<<<")
			p.Rename(launch.Close, ">>>")
		}),
	},
	// A launch in a statement that could not be parsed has no node.
	Finish: func(p *state) {
		for i := range p.Tokens.Tokens {
			if p.Tokens.Tokens[i].Kind != token.ShiftLeft {
				continue
			}
			if end := p.Tokens.LaunchEnd(i); end >= 0 {
				p.Rename(spans.Between(p.Tokens.At(i).Start, p.Tokens.At(i+1).End), "<<<")
				p.Rename(spans.Between(p.Tokens.At(end).Start, p.Tokens.At(end+1).End), ">>>")
			}
		}
	},
}

var launchMacros = rule{
	Name:    "launch-macros",
	Doc:     "Writes hipLaunchKernelGGL as a launch with <<< >>>, and HIP's other macros as what they stand for.",
	Targets: pass.ToCUDA,
	Always:  true,
	Cues:    &pass.Cues{Words: slices.Collect(maps.Keys(names.HIPMacros))},
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			name, id := p.Callee(call)
			if names.HIPMacros[name] != "(" || len(call.Args) == 0 || p.Claimed[id.Start] || p.Macros.Lookup(name) != nil {
				return
			}
			first, last := call.Args[0].Range(), call.Args[len(call.Args)-1].Range()
			switch {
			case name == "hipLaunchKernelGGL":
				p.Claimed[id.Start] = p.writeLaunch(call)
			case name == "HIP_DYNAMIC_SHARED" && len(call.Args) == 2:
				p.Claimed[id.Start] = true
				end := "[];"
				if s, ok := p.Parent(0).(*ast.ExprStmt); ok && p.HasSemicolon(s) {
					end = "[]"
				}
				p.Replace(call, "extern ", pass.Space(ast.SpaceShared), " ", first, " ", last, end)
			case name != "HIP_DYNAMIC_SHARED":
				p.Claimed[id.Start] = true
				if inner := spans.Between(first.Start, last.End); p.hasBareComma(inner) && p.inMacroArgument(call.Start) {
					p.Replace(call, "(", inner, ")")
				} else {
					p.Replace(call, inner)
				}
			}
		}),
	},
	Finish: func(p *state) {
		p.EachWord(func(_ token.Word, text string) bool {
			return names.HIPMacros[text] != "" && p.Macros.Lookup(text) == nil
		}, func(i int) {
			t, name := p.Tokens.At(i), p.Spelling(i)
			switch {
			case p.Claimed[t.Start]:
			case names.HIPMacros[name] != "(":
				p.Rename(t, names.HIPMacros[name])
			default:
				p.Need("launch_macros.h", t)
			}
		})
	},
}

const launchSettings = 4

func (p *state) writeLaunch(call *ast.Call) bool {
	if len(call.Args) <= launchSettings || p.IsVariadic(call.Args[:launchSettings+1]) ||
		slices.ContainsFunc(call.Args[1:launchSettings+1], func(x ast.Expr) bool { return p.expandsToList(x.Range()) }) {
		return false
	}
	kernel, config, args := call.Args[0], call.Args[1:launchSettings+1], call.Args[launchSettings+1:]
	if inner, ok := kernel.(*ast.Paren); ok && pass.IsName(inner.X) {
		kernel = inner.X
	}
	last := config[len(config)-1].Range()
	for len(config) > 2 && slices.Contains([]string{"0", "nullptr", "NULL"}, p.Text(config[len(config)-1])) {
		config = config[:len(config)-1]
	}
	pieces := []any{kernel}
	if !pass.IsName(kernel) {
		pieces = p.Operand(kernel)
	}
	pieces = append(pieces, "<<<", p.gapAfterComma(call.Args[0].Range(), config[0].Range()),
		spans.Between(config[0].Range().Start, config[len(config)-1].Range().End), ">>>(")
	if len(args) > 0 {
		// In , ## __VA_ARGS__ the ## goes with the comma.
		first := p.Tokens.Index(last.End) + 1
		gap := p.gapAfterComma(last, p.Tokens.At(first).Span)
		if p.Kind(first) == token.Paste {
			first++
		}
		pieces = append(pieces, gap, spans.Between(p.Tokens.At(first).Start, call.End-1))
	}
	if pieces = append(pieces, ")"); p.inMacroArgument(call.Start) {
		pieces = slices.Concat([]any{"("}, pieces, []any{")"})
	}
	p.Replace(call, pieces...)
	return true
}

// gapAfterComma returns the line break or comment between two arguments, if there is one.
func (p *state) gapAfterComma(before, after ast.Span) ast.Span {
	gap := spans.Between(p.Tokens.At(p.Tokens.Index(before.End)).End, after.Start)
	if strings.Trim(p.Text(gap), " \t") == "" {
		return ast.Span{}
	}
	return gap
}
