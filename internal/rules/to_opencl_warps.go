package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/rules/internal/lockstep"
)

const (
	warpsHeader = "cl_warps.h"
	scratchType = "kernport_warps"
)

// usesScratch reports whether cl_warps.h has a function of a name.
func usesScratch(name string) bool {
	return slices.Contains([]string{lockstep.SetActive, lockstep.IsActive, lockstep.AnyActive}, name) ||
		lockstep.Meets(name) && name != "__syncthreads" && strings.Contains(headerForC(warpsHeader), strings.TrimPrefix(strings.TrimSuffix(strings.TrimPrefix(name, "__"), "_sync"), "reduce_"))
}

var warpScratch = rule{
	Name:    "warp-scratch",
	Doc:     "Gives the warp functions of OpenCL C the local memory through which lanes exchange values.",
	Targets: openCL,
	When:    reaching(usesScratch),
	// It is a last argument at first, so that the others keep their places while their types are worked out.
	Call: func(p *pass, call *ast.Call) {
		if name, id := p.callee(call); usesScratch(name) && p.isBuiltin(name, id) {
			p.insert(call.End-1, strings.Repeat(", ", min(len(call.Args), 1))+p.unusedName("warps"))
		}
	},
	Finish: func(p *pass) {
		plan := &includePlan{pass: p}
		plan.findTop()
		p.insert(plan.top, "__shared__ "+scratchType+" "+p.unusedName("warps")+"[1];\n")
	},
}

var warpCalls = rule{
	Name:    "opencl-warps",
	Doc:     "Writes shuffles and votes as functions of a support header, which work through local memory on any device.",
	Targets: openCL,
	Call: func(p *pass, call *ast.Call) {
		name, id := p.callee(call)
		if !usesScratch(name) || !p.isBuiltin(name, id) || len(call.Args) == 0 {
			return
		}
		p.claimed[id.Start] = true
		p.need(warpsHeader, call)
		last := len(call.Args) - 1
		pieces := []any{"kernport_" + strings.TrimPrefix(strings.TrimPrefix(name, "__"), "kernport_") + "(", call.Args[last]}
		if last > 0 {
			pieces = append(pieces, ", ", between(call.Args[0].Range().Start, call.Args[last-1].Range().End))
		}
		p.replace(call, append(pieces, ")")...)
	},
	Finish: func(p *pass) {
		p.eachUse(scratchType, func(i int) { p.claimed[p.Tokens.At(i).Start] = true })
		p.eachUse("warpSize", func(i int) {
			if t := p.Tokens.At(i); p.isBuiltin("warpSize", t) && !p.isMember(i) {
				p.rename(t, "KERNPORT_LANES")
				p.need(warpsHeader, t)
			}
		})
	},
}
