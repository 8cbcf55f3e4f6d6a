package library

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/pass"
)

// These take the compute type as their last argument but one.
var takeComputeType = []string{"cublasGemmEx", "cublasGemmBatchedEx", "cublasGemmStridedBatchedEx"}

// computeTypes is as cuBLAS reads a data type there.
var computeTypes = map[string]string{
	"CUDA_R_16F": "HIPBLAS_COMPUTE_16F", "CUDA_R_32I": "HIPBLAS_COMPUTE_32I",
	"CUDA_R_32F": "HIPBLAS_COMPUTE_32F", "CUDA_C_32F": "HIPBLAS_COMPUTE_32F",
	"CUDA_R_64F": "HIPBLAS_COMPUTE_64F", "CUDA_C_64F": "HIPBLAS_COMPUTE_64F",
}

// ComputeTypes serves the overloads that cuBLAS keeps from before CUDA 11.
var ComputeTypes = rule{
	Name:    "compute-types",
	Doc:     "Gives hipBLAS a compute type where cublasGemmEx and its like are given a data type for one.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Words: takeComputeType},
	Nodes: hooks{
		pass.On(func(p *pass.Pass, call *ast.Call) {
			if name, _ := callee(p, call); !slices.Contains(takeComputeType, name) || len(call.Args) < 2 || p.IsVariadic(call.Args) {
				return
			}
			arg := call.Args[len(call.Args)-2]
			if id, isName := arg.(*ast.Ident); isName && computeTypes[id.Name] != "" && p.IsBuiltin(id.Name, id) {
				p.Rename(id, computeTypes[id.Name])
			} else if !isComputeType(p, arg) {
				// It takes either type.
				p.Wrap(arg, "kernport::compute_type(", ")")
				p.Need("blas.h", arg)
			}
		}),
	},
}

func isComputeType(p *pass.Pass, x ast.Expr) bool {
	const name = "cublasComputeType_t"
	if choice, ok := sema.Bare(x).(*ast.Conditional); ok {
		return isComputeType(p, choice.Else)
	}
	if id, ok := x.(*ast.Ident); ok {
		if n, known := names.NumberOf(p.FollowAliases(id.Name), p.To); known {
			return slices.Contains(n.Enumeration, name)
		}
	}
	return p.Info.TypeOf(x).Is(name)
}
