package cudahip

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

// A headerMacro is one by which code asks whether a toolkit's header has been included.
type headerMacro struct {
	cuda, hip string
	// isImplicit is set if nvcc includes the header unasked.
	isImplicit bool
}

// The first row that fits is used.
var headerMacros = []headerMacro{
	{"__CUDA_RUNTIME_H__", "HIP_INCLUDE_HIP_HIP_RUNTIME_H", true},
	{"__CUDA_RUNTIME_API_H__", "HIP_INCLUDE_HIP_HIP_RUNTIME_API_H", true},
	{"__DRIVER_TYPES_H__", "HIP_INCLUDE_HIP_HIP_RUNTIME_API_H", true},
	{"__DRIVER_TYPES_H__", "HIP_INCLUDE_HIP_DRIVER_TYPES_H", true},
	{"__VECTOR_TYPES_H__", "HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H", true},
	{"__cuda_cuda_h__", "HIP_INCLUDE_HIP_HIP_RUNTIME_API_H", false},
	{"__CUDA_FP16_H__", "HIP_INCLUDE_HIP_HIP_FP16_H", false},
	{"__CUDA_BF16_H__", "_HIP_BFLOAT16_H_", false},
	{"CU_COMPLEX_H_", "HIP_INCLUDE_HIP_HIP_COMPLEX_H", false},
	{"CUBLAS_API_H_", "HIPBLAS_H", false},
	{"CUBLAS_V2_H_", "HIPBLAS_H", false},
	{"_CUFFT_H_", "HIPFFT_H_", false},
	{"CURAND_H_", "HIPRAND_H_", false},
	{"CUSOLVER_COMMON_H_", "HIPSOLVER_H", false},
	{"CUSOLVERDN_H_", "HIPSOLVER_H", false},
	// hipSPARSE's guard has changed its name between releases.
	{"CUSPARSEAPI", "HIPSPARSE_EXPORT", false},
	{"CUSPARSE_H_", "HIPSPARSE_EXPORT", false},
	{"CUSPARSE_H_", "HIPSPARSE_H", false},
	{"CUSPARSE_H_", "_HIPSPARSE_H_", false},
}

func (m headerMacro) in(d ast.Dialect) string {
	if d == ast.HIP {
		return m.hip
	}
	return m.cuda
}

var headerGuards = rule{
	Name:    "header-guards",
	Doc:     "Makes a test of whether a toolkit's header is included, such as #ifdef _CUFFT_H_, ask about the target's header.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{EveryFile: true},
	Finish: func(p *state) {
		for _, c := range p.Conditionals {
			for _, branch := range c.Branches {
				for _, t := range p.Tokens.Operands(branch.Directive) {
					p.translateHeaderMacro(t)
				}
			}
		}
	},
}

func (p *state) translateHeaderMacro(t token.Token) {
	name := p.Text(t)
	i := slices.IndexFunc(headerMacros, func(m headerMacro) bool { return m.in(p.Source()) == name })
	if i < 0 || p.Macros.Lookup(name) != nil || p.Native.Has(t.Start) {
		return
	}
	// A file that tests the target's macro too has been written for both.
	if m := headerMacros[i]; !p.Mentions(m.in(p.To)) {
		if p.Rename(t, m.in(p.To)); m.isImplicit && p.To == ast.HIP && p.IsUnit() {
			p.NeedToolkit(p.RuntimeHeader(), p.Conditionals[0].Branches[0].Directive)
		}
	}
}
