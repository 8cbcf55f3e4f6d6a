//go:build toolchain

package support_test

import (
	"testing"

	"github.com/kernport/kernport/internal/toolchain"
)

const runtimeHeaders = "-I../../between-cuda-and-hip"

func TestVectorOperatorsAreHIPs(t *testing.T) {
	t.Parallel()
	toolchain.HIPCC.Execute(t, "testdata/runtime", "-I../../vectors-between-cuda-and-hip", "vectors.cu")
	toolchain.NVCC.Execute(t, "testdata/runtime", "-I../../vectors-between-cuda-and-hip", "vectors.cu")
}

func TestRuntimeCallsBuild(t *testing.T) {
	t.Parallel()
	toolchain.HIPCC.Execute(t, "testdata/runtime", runtimeHeaders, "-std=c++11", "--cuda-host-only", "to_hip.hip")
	toolchain.NVCC.Run(t, "testdata/runtime", runtimeHeaders, "-c", "-o", t.TempDir()+"/calls.o", "to_cuda.cu")
	toolchain.Host.Run(t, "between-cuda-and-hip", "-std=c++11", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-x", "c++",
		"cuda11_calls.h", "cuda13_calls.h", "runtime.h", "../vectors-between-cuda-and-hip/vector_operators.h")
}
