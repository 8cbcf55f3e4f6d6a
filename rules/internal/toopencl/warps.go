package toopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
	"github.com/kernport/kernport/rules/internal/toopencl/lockstep"
)

const (
	warpsHeader = "cl_warps.h"
	scratchType = "kernport_warps"
)

// usesScratch reports whether cl_warps.h has a function of a name.
func usesScratch(name string) bool {
	return slices.Contains([]string{lockstep.SetActive, lockstep.IsActive, lockstep.AnyActive}, name) ||
		lockstep.Meets(name) && name != "__syncthreads" && strings.Contains(support.Inlined(warpsHeader), strings.TrimPrefix(strings.TrimSuffix(strings.TrimPrefix(name, "__"), "_sync"), "reduce_"))
}

var warpScratch = rule{
	Name:    "warp-scratch",
	Doc:     "Gives the warp functions of OpenCL C the local memory through which lanes exchange values.",
	Targets: pass.OpenCL,
	Stages:  pass.AddScratch,
	When:    pass.Reaching[*state](usesScratch),
	Nodes: hooks{
		// It is a last argument at first, so that the others keep their places while their types are worked out.
		pass.On(func(p *state, call *ast.Call) {
			if name, id := p.Callee(call); usesScratch(name) && p.IsBuiltin(name, id) {
				p.Insert(call.End-1, strings.Repeat(", ", min(len(call.Args), 1))+p.unusedName("warps"))
			}
		}),
	},
	Finish: func(p *state) {
		plan := &meaning.IncludePlan{Pass: p.Pass}
		plan.FindTop()
		scratch := pass.ArrayOf([]ast.Spec{pass.Space(ast.SpaceShared), &ast.Keyword{Text: scratchType}}, pass.Name(p.unusedName("warps")), &ast.Literal{Text: "1"})
		// A later stage moves it into the kernels, with the source's own shared memory.
		p.Insert(plan.Top, pass.PrintedFor(ast.CUDA, scratch), "\n")
	},
}

var warpCalls = rule{
	Name:    "opencl-warps",
	Doc:     "Writes shuffles and votes as functions of a support header, which work through local memory on any device.",
	Targets: pass.OpenCL,
	Stages:  pass.WriteC,
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			name, id := p.Callee(call)
			if !usesScratch(name) || !p.IsBuiltin(name, id) || len(call.Args) == 0 {
				return
			}
			p.Claimed[id.Start] = true
			p.Need(warpsHeader, call)
			last := len(call.Args) - 1
			pieces := []any{"kernport_" + strings.TrimPrefix(strings.TrimPrefix(name, "__"), "kernport_") + "(", call.Args[last]}
			if last > 0 {
				pieces = append(pieces, ", ", spans.Between(call.Args[0].Range().Start, call.Args[last-1].Range().End))
			}
			p.Replace(call, append(pieces, ")")...)
		}),
	},
	Finish: func(p *state) {
		p.EachUse(scratchType, func(i int) { p.Claimed[p.Tokens.At(i).Start] = true })
		p.EachUse("warpSize", func(i int) {
			if t := p.Tokens.At(i); p.IsBuiltin("warpSize", t) && !p.IsMember(i) {
				p.Rename(t, "KERNPORT_LANES")
				p.Need(warpsHeader, t)
			}
		})
	},
}
