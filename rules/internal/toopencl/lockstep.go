package toopencl

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/rules/internal/pass"
	"github.com/kernport/kernport/rules/internal/toopencl/lockstep"
	"github.com/kernport/kernport/rules/internal/toopencl/rocm"
)

// OpenCL needs all threads of a block to come to each barrier and warp function together. Package lockstep does the work.

var lockstepMacros = rule{
	Name:    "lockstep-macros",
	Doc:     "Expands the macros that hide a barrier, a warp function, a jump beside one, shared memory, a pointer's type or a device function.",
	Targets: pass.OpenCL,
	Stages:  pass.ExpandMacros,
	Start:   func(p *state) { p.Edits = append(p.Edits, lockstep.Expand(p.Unit, p.isIdle, p.isSupport)...) },
}

func (p *state) isIdle(pos ast.Pos) bool { return p.Gathered.Idle(pos) != nil }

func (p *state) isSupport(pos ast.Pos) bool {
	// The macros of version.h are numbers, which flags may choose.
	header := support.Included(filepath.ToSlash(p.Gathered.Origin(pos).File.Path))
	return header != "" && header != "version.h"
}

var lockstepBranches = rule{
	Name:    "lockstep-branches",
	Doc:     "Makes one call of the shuffles, votes or barriers through which the two branches of an `if` meet.",
	Targets: pass.OpenCL,
	Stages:  pass.JoinBranches,
	Start:   func(p *state) { p.Edits = append(p.Edits, lockstep.Join(p.Unit)...) },
}

var lockstepAccesses = rule{
	Name: "lockstep-accesses",
	Doc: "Expands the macros that hide uses of memory in code that needs barriers. Warns of loops that wait for another " +
		"thread, or for a lock that a warp's lanes contend for.",
	Targets: pass.OpenCL,
	Stages:  pass.RevealAccesses,
	Start: func(p *state) {
		p.Edits = append(p.Edits, lockstep.Reveal(p.Unit, p.isIdle, p.Gathered.IsShipped, p.parseAlone, rocm.RefusesLocks(p.Pass))...)
	},
}

var lockstepBarriers = rule{
	Name:    "lockstep-barriers",
	Doc:     "Adds barriers to code that relies on a warp's lanes running in step.",
	Targets: pass.OpenCL,
	Stages:  pass.AddBarriers,
	Start:   func(p *state) { p.Edits = append(p.Edits, lockstep.Synchronize(p.Unit, p.Gathered.IsShipped)...) },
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
	Start:   func(p *state) { p.Edits = append(p.Edits, lockstep.Predicate(p.Unit, p.Gathered.IsShipped)...) },
}

var lockstepLines = rule{
	Name:    "lockstep-lines",
	Doc:     "Gives each statement that is added for a barrier's sake a line of its own.",
	Targets: pass.OpenCL,
	Stages:  pass.LayOutControl,
	Start: func(p *state) {
		// A function with barriers may be laid out, token by token.
		if p.Tokens.Gaps != nil && slices.ContainsFunc(p.Tokens.Words, lockstep.Meets) {
			for _, f := range p.Info.Functions {
				p.NeedTablesIn(f.Span)
			}
		}
		p.Edits = append(p.Edits, lockstep.LayOut(p.Unit, func(t token.Token) bool {
			origin := p.Gathered.Origin(t.Start)
			return !p.Gathered.IsShipped(t.Start) && !strings.HasPrefix(origin.File.Tokens.Source[origin.Offset:], p.Text(t))
		})...)
	},
}
