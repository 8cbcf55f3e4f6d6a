package rules

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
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
	Targets: bothWays,
	Finish: func(p *pass) {
		for _, c := range p.conditionals {
			for _, branch := range c.Branches {
				for _, t := range p.Tokens.Operands(branch.Directive) {
					p.translateHeaderMacro(t)
				}
			}
		}
	},
}

func (p *pass) translateHeaderMacro(t token.Token) {
	name := p.text(t)
	i := slices.IndexFunc(headerMacros, func(m headerMacro) bool { return m.in(p.source()) == name })
	if i < 0 || p.Macros.Lookup(name) != nil || p.native.has(t.Start) {
		return
	}
	// A file that tests the target's macro too has been written for both.
	if m := headerMacros[i]; !p.mentions(m.in(p.To)) {
		if p.rename(t, m.in(p.To)); m.isImplicit && p.To == ast.HIP && p.isUnit() {
			p.needToolkit(p.runtimeHeader(), p.conditionals[0].Branches[0].Directive)
		}
	}
}
