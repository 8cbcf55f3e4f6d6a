package deviceoveropencl_test

import (
	"testing"

	"github.com/kernport/kernport/internal/headers/deviceoveropencl"
)

func TestHeader(t *testing.T) {
	for name, want := range map[string]string{
		"sqrtf": "math", "::min": "min_max", "float4": "vectors", "half": "half", "__half": "half", "__hadd": "bits",
		"atomicAdd": "atomics", "FLT_MAX": "core", "uint8_t": "core", "std::numeric_limits": "limits", "std::clamp": "utility",
		"cuda::std::is_same": "type_traits", "cuda::std::atomic": "cuda_atomic", "cuda::memory_order_relaxed": "cuda_atomic",
		"cooperative_groups": "groups", "cooperative_groups::reduce": "groups", "kernport::ptx": "ptx", "kernport::lane_id": "ptx", "__vadd4": "simd",
		"tex2D": "", "std::vector": "", "dot": "", "float8": "", "x": "", "kernport::cl": "", "": "",
	} {
		if want != "" {
			want = "clcpp/" + want + ".h"
		}
		if got, ok := deviceoveropencl.Header(name); got != want || ok != (want != "") {
			t.Errorf("Header(%q) = %q, %v; want %q", name, got, ok, want)
		}
	}
}
