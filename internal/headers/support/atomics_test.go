//go:build toolchain

package support_test

import "testing"

func TestAtomicsFromCUDA(t *testing.T) {
	simulate(t, "atomics/from_cuda.cu")
	buildForAMD(t, "atomics/from_cuda.cu")
	buildForNVIDIA(t, "atomics/from_cuda.cu", "-arch=sm_90")
}

func TestAtomicsFromHIP(t *testing.T) {
	simulate(t, "atomics/from_hip.cu")
	buildForNVIDIA(t, "atomics/from_hip.cu", "-std=c++11")
}
