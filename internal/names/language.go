package names

import "strings"

// HalfTypes are the 16-bit floating-point types, and their pairs.
var HalfTypes = strings.Fields("half half2 __half __half2 nv_half nv_half2 __nv_bfloat16 __nv_bfloat162 nv_bfloat16 nv_bfloat162")

// Coordinates are the built-in variables that place a thread in its launch.
var Coordinates = []string{"threadIdx", "blockIdx", "blockDim", "gridDim"}

// DeviceWords are words of the language itself, which CUDA and HIP share and C++ lacks.
var DeviceWords = strings.Fields("__global__ __device__ __host__ __shared__ __constant__ __managed__ __forceinline__ " +
	"__align__ threadIdx blockIdx dim3")

// IsToolkitHeader reports whether an #include's path is that of a CUDA or HIP header.
func IsToolkitHeader(path string) bool {
	_, inCUDA := HeaderFromCUDA(path)
	_, inHIP := HeaderFromHIP(path)
	return inCUDA || inHIP || strings.HasPrefix(path, "cooperative_groups/")
}

// HIPMacros holds HIP's macros for what CUDA writes directly. Those that take arguments are marked "(".
var HIPMacros = func() map[string]string {
	table := map[string]string{"hipLaunchKernelGGL": "(", "HIP_KERNEL_NAME": "(", "HIP_SYMBOL": "(", "HIP_DYNAMIC_SHARED": "("}
	for _, variable := range Coordinates {
		for _, axis := range []string{"x", "y", "z"} {
			table["hip"+strings.ToUpper(variable[:1])+variable[1:]+"_"+axis] = variable + "." + axis
		}
	}
	return table
}()
