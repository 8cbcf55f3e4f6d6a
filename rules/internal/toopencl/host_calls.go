package toopencl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// kernelArgument gives the position of the kernel in the runtime's calls that take one.
var kernelArgument = map[string]int{
	"LaunchKernel": 0, "FuncSetAttribute": 0, "FuncSetCacheConfig": 0, "FuncSetSharedMemConfig": 0, "FuncGetAttributes": 1,
	"OccupancyMaxActiveBlocksPerMultiprocessor": 1, "OccupancyMaxPotentialBlockSize": 2,
}

var hostLaunches = rule{
	Name:    "host-launches",
	Doc:     "Writes a launch as its configuration and a call of the kernel's stub, which converts the arguments as before.",
	Targets: pass.OpenCL,
	Stages:  pass.WriteHost,
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			if _, isLaunch := call.Fun.(*ast.Launch); isLaunch {
				if i := p.Tokens.Index(call.Start); p.Kind(p.Tokens.Index(call.End)) != token.Semicolon || p.Kind(i-1) == token.Colon && p.Kind(i-2) == token.RParen {
					p.Wrap(call, "(", ")")
				}
				return
			}
			name, _ := p.Callee(call)
			for _, arg := range call.Args {
				// A macro is likely to pass it on to one of the runtime's calls.
				if to, kernel, isCast := p.Info.CastType(sema.Bare(arg)); isCast && to.Base().Is("void") && p.Macros.Lookup(name) != nil && slices.ContainsFunc(p.Info.Resolve(kernel), func(s *sema.Symbol) bool {
					return p.Info.Execution(s.Specs)&ast.Kernel != 0
				}) {
					p.Replace(sema.Bare(arg), kernel)
				}
			}
			if i, takes := kernelArgument[strings.TrimPrefix(strings.TrimPrefix(name, "cuda"), "hip")]; takes && i < len(call.Args) {
				// The runtime finds a kernel through its type.
				if to, kernel, isCast := p.Info.CastType(sema.Bare(call.Args[i])); isCast && to.Base().Is("void") {
					p.Replace(sema.Bare(call.Args[i]), kernel)
				} else if t := p.Info.TypeOf(call.Args[i]); t.Base().Is("void") && !t.HasFunction() {
					p.Fail(report.NoOpenCL, call.Args[i], "the runtime for OpenCL finds a kernel through its type, which a `void *` has lost")
					p.Advise(call.Args[i], "keep the kernel in a variable of its own type, such as `auto`")
				}
			}
		}),
		pass.On(func(p *state, launch *ast.Launch) {
			p.Replace(launch, "kernport::configure(", spans.Between(launch.Open.End, launch.Close.Start), "), ", launch.Kernel)
		}),
	},
}

var symbolFlags = map[ast.Space]string{ast.SpaceConstant: "kernport::symbol_constant", ast.SpaceManaged: "kernport::symbol_managed"}

var hostVariables = rule{
	Name:    "host-variables",
	Doc:     "Leaves of each device variable a shadow on the host, registered with its name, size and flags, so that the symbol calls find it.",
	Targets: pass.OpenCL,
	Stages:  pass.WriteHost,
	Nodes: hooks{
		pass.On(func(p *state, n *ast.SpaceSpec) {
			p.RemoveWord(n.Span)
		}),
		pass.On(func(p *state, n *ast.Declaration) {
			for i, d := range n.Declarators {
				if symbols := p.Info.Named(sema.LastName(d.Name)); !p.InDirective(n.Start) && p.MayEdit(n.Start) {
					if j := slices.IndexFunc(symbols, func(s *sema.Symbol) bool { return s.Declarator == d }); j >= 0 {
						p.register(symbols[j], n, i == 0)
					}
				}
			}
		}),
	},
	Finish: func(p *state) {
		for _, name := range p.cl.borrowed {
			p.Insert(ast.Pos(len(p.Tokens.Source)), fmt.Sprintf("\nKERNPORT_REGISTER(%s, %s, kernport::symbol_external);\n", name, name))
		}
	},
}

func (p *state) register(s *sema.Symbol, n *ast.Declaration, isFirst bool) {
	space, isExtern := p.Info.Placed(s.Specs), sema.HasKeyword(s.Specs, "extern")
	if s.Kind != sema.Variable || s.Template || space == ast.SpaceNone && !p.Info.IsDeviceShadow(s) || isExtern && s.Declarator.Init == nil {
		return
	}
	isExternal := isExtern || slices.ContainsFunc(p.Info.Overloads(s.Name, s.End), func(other *sema.Symbol) bool { return sema.HasKeyword(other.Specs, "extern") })
	// A header's variable is each unit's own. A unit's is for the others too, if they declare it.
	if isFirst && !isExternal && (p.Program.Stem == "" || !p.Survey.IsDeclaredExtern(s.Name)) && !sema.HasKeyword(s.Specs, "static") && !meaning.IsConstant(s.Specs, s.Declarator) {
		p.Insert(p.typeStart(n.Specs), "static ")
	}
	flags := cmp.Or(symbolFlags[space], "0")
	p.Insert(p.AfterComment(n.End), fmt.Sprintf("\n%sKERNPORT_REGISTER(%s, %s, %s);", p.IndentAt(n.Start), symbolID(s), s.Name, flags))
}
