package cccl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// A pair is one thing's names in Thrust and in rocThrust.
type pair struct{ cuda, hip string }

var (
	// rocThrust has both names of each of these macros, and only the second is true of its builds.
	systemMacros = []pair{
		{"THRUST_DEVICE_SYSTEM_CUDA", "THRUST_DEVICE_SYSTEM_HIP"}, {"THRUST_DEVICE_COMPILER_NVCC", "THRUST_DEVICE_COMPILER_HIP"},
	}
	systemNames = []pair{{"cuda_category", "hip_category"}, {"cuda_cub", "hip_rocprim"}}
	// These are in the namespace of one vendor's system, and not in the other's.
	cudaOnly = strings.Fields("experimental managed_memory_pointer")
	hipOnly  = strings.Fields("par_det par_det_nosync")
)

// ThrustSystems maps what Thrust calls after its back end.
var ThrustSystems = pass.Rule[*pass.Pass]{
	Name:    "thrust-systems",
	Doc:     "Maps the macros, error categories and inner namespaces that Thrust names after its device system.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{Words: slices.Concat(bothNames(systemMacros), bothNames(systemNames), cudaOnly, hipOnly, []string{"errc"})},
	Finish: func(p *pass.Pass) {
		for _, macro := range systemMacros {
			// A file that names both has a branch for each.
			if from, to := macro.towards(p.To); !p.Mentions(to) {
				p.EachUse(from, func(i int) { p.Rename(p.Tokens.At(i), to) })
			}
		}
		for _, name := range systemNames {
			from, to := name.towards(p.To)
			eachMember(p, among([]string{from}), func(i int, _ ast.Span) { p.Rename(p.Tokens.At(i), to) }, "thrust", "thrust::system")
		}
		system, _ := pair{"cuda", "hip"}.towards(p.To)
		missing := hipOnly
		if p.To == ast.HIP {
			missing = cudaOnly
		}
		eachMember(p, among(missing), func(i int, whole ast.Span) {
			p.Fail(report.NoEquivalent, whole, "`thrust::%s::%s` has no %s equivalent", system, p.Spelling(i), p.To)
		}, "thrust::"+system, "thrust::system::"+system)
		// rocThrust passes on the type of the error codes, but not their names.
		eachMember(p, among([]string{"errc"}), func(i int, _ ast.Span) {
			if code := p.Spelling(i + 2); p.To == ast.HIP && p.Qualifier(i+2) == i && code != "errc_t" {
				p.Rename(p.Tokens.At(i+2), "errc_t::"+code)
			}
		}, "thrust::cuda", "thrust::system::cuda")
	},
}

func (n pair) towards(target ast.Dialect) (from, to string) {
	if target == ast.HIP {
		return n.cuda, n.hip
	}
	return n.hip, n.cuda
}

func bothNames(pairs []pair) (names []string) {
	for _, each := range pairs {
		names = append(names, each.cuda, each.hip)
	}
	return names
}
