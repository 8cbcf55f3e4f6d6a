package meaning

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// WarpHeader is the support header that keeps CUDA's 32-lane warps.
const WarpHeader = "warp.h"

// DependsOnLanes notes a place whose meaning depends on the warp's width.
func DependsOnLanes(p *pass.Pass, at ast.Node) {
	if p.NativeWarp {
		p.Warn(report.WarpWidth, at, "warp functions span the whole wavefront here, which has 64 lanes on many AMD GPUs")
		p.Advise(at, "check literal 32s, and keep masks and ballots in 64 bits")
		return
	}
	p.Need(WarpHeader, at)
	p.Warn(report.WarpWidth, at, "this file keeps CUDA's 32-lane warps: on a 64-lane GPU each wavefront runs as two")
	p.Advise(at, "once the code is free of literal 32s, --warp-size native uses whole wavefronts")
}
