package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var launchBounds = rule{
	Name:    "launch-bounds",
	Doc:     "Keeps the first argument of __launch_bounds__, and drops the tuning arguments, which count other things in the target.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{Words: tunings, Prefixes: []string{"amdgpu_"}},
	Nodes: hooks{
		pass.On(func(p *state, attribute *ast.Attribute) {
			if len(attribute.Args) == 0 {
				return
			}
			switch {
			case attribute.Name == "__maxnreg__" && p.To == ast.HIP:
				p.RemoveSpecifier(attribute)
				p.Warn(report.LaunchBounds, attribute, "`__maxnreg__` is dropped, because HIP has no such limit")
			case attribute.Name == "__cluster_dims__" && p.To == ast.HIP:
				p.Fail(report.NoEquivalent, attribute, "`__cluster_dims__` has no HIP equivalent")
			case attribute.Name == "__attribute__" && p.To == ast.CUDA && len(attribute.Args) == 1:
				p.amdTuning(attribute)
			case attribute.Name == "__launch_bounds__":
				p.Claimed[attribute.Start] = true
				p.keepFirstBound(attribute.Span, attribute.Args[0].Range(), attribute.Args[len(attribute.Args)-1].Range().End)
			}
		}),
	},
	// A macro's body may be the attribute alone, which the tree does not have.
	Finish: func(p *state) {
		p.EachUse("__launch_bounds__", func(i int) {
			if t := p.Tokens.At(i); !p.Claimed[t.Start] && !p.DefinesAt(i) {
				if args := p.macroArguments(i); args != nil {
					p.keepFirstBound(t.Span, args[0], args[len(args)-1].End)
				}
			}
		})
	},
}

func (p *state) keepFirstBound(attribute, first ast.Span, end ast.Pos) {
	if first.End < end {
		p.Remove(spans.Between(first.End, end))
		// At least one block is what any kernel gets.
		if rest := p.Tokens.Within(spans.Between(first.End, end)); len(rest) != 2 || !slices.Contains([]string{"0", "1"}, p.Text(rest[1])) {
			p.Warn(report.LaunchBounds, attribute, "the second argument of `__launch_bounds__` is dropped: %s", boundsDiffer)
		}
	} else if p.expandsToList(first) {
		p.Warn(report.LaunchBounds, attribute, "a macro may give `__launch_bounds__` a second argument: %s", boundsDiffer)
	}
	// HIP's is a macro that counts its arguments.
	if p.To == ast.HIP && p.hasBareComma(first) {
		p.Wrap(first, "(", ")")
	}
}

var tunings = []string{"__launch_bounds__", "__maxnreg__", "__cluster_dims__"}

const boundsDiffer = "it counts blocks in CUDA, and wavefronts in HIP"

var amdTunings = strings.Fields("amdgpu_waves_per_eu amdgpu_num_vgpr amdgpu_num_sgpr")

func (p *state) amdTuning(attribute *ast.Attribute) {
	call, ok := attribute.Args[0].(*ast.Call)
	if !ok {
		return
	}
	switch name := sema.LastName(call.Fun); {
	case name == "amdgpu_flat_work_group_size" && len(call.Args) == 2:
		p.Replace(attribute, "__launch_bounds__(", call.Args[1], ")")
	case slices.Contains(amdTunings, name):
		p.RemoveSpecifier(attribute)
		p.Warn(report.LaunchBounds, attribute, "`%s` is dropped, because CUDA has no such limit", name)
	}
}
