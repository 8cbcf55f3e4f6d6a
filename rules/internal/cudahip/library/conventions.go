package library

import (
	"strings"

	"github.com/kernport/kernport/rules/internal/pass"
)

var conventions = strings.Fields("CUDART_CB CUDA_CB CUDAAPI CUDARTAPI CUBLASWINAPI CUDNNWINAPI CURANDAPI CUSOLVERAPI NVTX_API")

// CallingConventions may drop these macros because they are empty on every system that HIP runs on.
var CallingConventions = rule{
	Name:    "calling-conventions",
	Doc:     "Removes CUDART_CB and its like from callbacks. They matter only on 32-bit Windows, and HIP has none.",
	Targets: pass.ToHIP,
	Always:  true,
	Cues:    &pass.Cues{Words: conventions},
	Finish: func(p *pass.Pass) {
		for _, name := range conventions {
			p.EachUse(name, func(i int) {
				if t := p.Tokens.At(i); p.IsBuiltin(name, t) && !p.DefinesAt(i) && !p.IsMember(i) {
					p.Claimed[t.Start] = true
					p.RemoveSpecifier(t)
				}
			})
		}
	},
}
