package meaning

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// WarpHeader is the support header that keeps CUDA's 32-lane warps.
const WarpHeader = "warp.h"

const wideAdvice = "check literal 32s, and keep masks and ballots in 64 bits"

// NeedsOneWidth refuses a place that programs of two widths share.
func NeedsOneWidth(p *pass.Pass, at ast.Node) {
	if p.Warp.Dissenter != "" {
		p.Fail(report.WarpWidth, at, "this file is shared by a program that uses whole wavefronts (%s), and by %s, which keeps 32-lane warps", p.Warp.Cause, p.Warp.Dissenter)
		p.Advise(at, "translate the two programs apart, or give both whole wavefronts with --warp-size native")
	}
}

// DependsOnLanes notes a place whose meaning depends on the warp's width. With 32 lanes it is kept, and there is nothing to say.
func DependsOnLanes(p *pass.Pass, at ast.Node) {
	if NeedsOneWidth(p, at); p.Warp.Wavefront {
		p.Warn(report.WarpWidth, at, "warp functions span the whole wavefront here, as the program's own code for AMD does at %s", p.Warp.Cause)
		p.Advise(at, wideAdvice)
		return
	} else if p.NativeWarp {
		p.Warn(report.WarpWidth, at, "warp functions span the whole wavefront here, which has 64 lanes on many AMD GPUs")
		p.Advise(at, wideAdvice)
		return
	}
	p.Need(WarpHeader, at)
}
