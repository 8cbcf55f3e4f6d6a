package toopencl

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/rules/internal/pass"
	"github.com/kernport/kernport/rules/internal/toopencl/lockstep"
)

// OpenCL needs all threads of a block to come to each barrier and warp function together. Package lockstep does the work.

var lockstepMacros = rule{
	Name:    "lockstep-macros",
	Doc:     "Expands the macros that hide a barrier, a warp function, a jump beside one, shared memory or a device function.",
	Targets: pass.OpenCL,
	Stages:  pass.ExpandMacros,
	Start: func(p *state) {
		p.Edits = append(p.Edits, lockstep.Expand(p.Unit, func(pos ast.Pos) bool { return p.Gathered.Idle(pos) != nil })...)
	},
}

var lockstepBarriers = rule{
	Name:    "lockstep-barriers",
	Doc:     "Adds barriers to code that relies on a warp's lanes running in step.",
	Targets: pass.OpenCL,
	Stages:  pass.AddBarriers,
	Start:   func(p *state) { p.Edits = append(p.Edits, lockstep.Synchronize(p.Unit)...) },
}

var lockstepHeads = rule{
	Name:    "lockstep-heads",
	Doc:     "Moves barriers, warp functions and declarations out of the heads of statements, where no flag could guard them.",
	Targets: pass.OpenCL,
	Stages:  pass.SimplifyControl,
	Start:   func(p *state) { p.Edits = append(p.Edits, lockstep.Simplify(p.Unit)...) },
}

var lockstepFlags = rule{
	Name: "lockstep",
	Doc: "Makes all threads of a block come to each barrier and warp function together: returns, branches and loops that " +
		"only some take become flags.",
	Targets: pass.OpenCL,
	Stages:  pass.PredicateControl,
	Start:   func(p *state) { p.Edits = append(p.Edits, lockstep.Predicate(p.Unit)...) },
}
