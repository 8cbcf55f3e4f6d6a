package runtimeoveropencl

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/kernport/kernport/internal/headers/includes"
	"github.com/kernport/kernport/internal/headers/librariesovercuda"
	"github.com/kernport/kernport/internal/headers/toolkitoverclang"
)

//go:embed include
var embedded embed.FS

const (
	folder        = "opencl/"
	toolkitFolder = folder + "toolkit/"

	cudaRuntime = "cuda_runtime.h"
	hipRuntime  = "hip/hip_runtime.h"
	groups      = "cooperative_groups.h"
)

// DeclaredEntries is the path of the header after which the runtime only declares its entries.
const DeclaredEntries = folder + "runtime/declared_entries.h"

// headers maps each toolkit header to the one that stands in for it.
var headers = map[string]string{
	"builtin_types.h":                   cudaRuntime,
	"channel_descriptor.h":              cudaRuntime,
	"cuda_surface_types.h":              cudaRuntime,
	"cuda_texture_types.h":              cudaRuntime,
	"surface_functions.h":               cudaRuntime,
	"surface_indirect_functions.h":      cudaRuntime,
	"surface_types.h":                   cudaRuntime,
	"texture_fetch_functions.h":         cudaRuntime,
	"texture_indirect_functions.h":      cudaRuntime,
	"texture_types.h":                   cudaRuntime,
	"cooperative_groups.h":              groups,
	"cooperative_groups/memcpy_async.h": groups,
	"cooperative_groups/reduce.h":       groups,
	"cooperative_groups/scan.h":         groups,
	"cuComplex.h":                       "cuComplex.h",
	"cuda.h":                            cudaRuntime,
	"cuda_bf16.h":                       "cuda_bf16.h",
	"cuda_fp16.h":                       "cuda_fp16.h",
	"cuda_profiler_api.h":               cudaRuntime,
	"cuda_runtime.h":                    cudaRuntime,
	"cuda_runtime_api.h":                cudaRuntime,
	"device_atomic_functions.h":         cudaRuntime,
	"device_functions.h":                cudaRuntime,
	"device_launch_parameters.h":        cudaRuntime,
	"device_types.h":                    cudaRuntime,
	"driver_functions.h":                cudaRuntime,
	"driver_types.h":                    cudaRuntime,
	"host_defines.h":                    cudaRuntime,
	"library_types.h":                   cudaRuntime,
	"math_constants.h":                  "toolkit/math_constants.h",
	"math_functions.h":                  cudaRuntime,
	"vector_functions.h":                cudaRuntime,
	"vector_types.h":                    cudaRuntime,

	"hip/channel_descriptor.h":     hipRuntime,
	"hip/hip_texture_types.h":      hipRuntime,
	"hip/surface_types.h":          hipRuntime,
	"hip/texture_types.h":          hipRuntime,
	"hip/device_functions.h":       hipRuntime,
	"hip/driver_types.h":           hipRuntime,
	"hip/hip_bf16.h":               "hip/hip_bf16.h",
	"hip/hip_bfloat16.h":           "hip/hip_bfloat16.h",
	"hip/hip_common.h":             hipRuntime,
	"hip/hip_complex.h":            "hip/hip_complex.h",
	"hip/hip_cooperative_groups.h": groups,
	"hip/hip_fp16.h":               "hip/hip_fp16.h",
	"hip/hip_profile.h":            hipRuntime,
	"hip/hip_runtime.h":            hipRuntime,
	"hip/hip_runtime_api.h":        hipRuntime,
	"hip/hip_vector_types.h":       hipRuntime,
	"hip/hip_version.h":            hipRuntime,
	"hip/math_functions.h":         hipRuntime,
}

// deviceOnly lists the prelude's headers that only clang's CUDA and HIP modes read.
var deviceOnly = map[string]bool{toolkitFolder + "prelude/nvptx.h": true, toolkitFolder + "prelude/amdgcn.h": true}

// Header returns the path, under the support folder, of what host code includes in place of a
// toolkit header as written in #include.
func Header(include string) (path string, ok bool) {
	if path, ok = headers[include]; ok {
		return folder + path, true
	}
	return "", false
}

// Files returns the headers at paths and all that they include, keyed by path under the support
// folder. A path that is not the runtime's is left out.
func Files(paths ...string) map[string]string { return includes.Reader(read).Files(paths...) }

// texts holds the headers that have been read, since every unit of a tree asks for them.
var texts sync.Map

func read(name string) string {
	text, known := texts.Load(name)
	if !known {
		text, _ = texts.LoadOrStore(name, forHost(name))
	}
	return text.(string)
}

func forHost(name string) string {
	var text []byte
	if rest, ok := strings.CutPrefix(name, toolkitFolder); ok {
		text, _ = fs.ReadFile(toolkitoverclang.Files(), rest)
	} else if rest, ok := strings.CutPrefix(name, folder); ok {
		if text, _ = embedded.ReadFile("include/" + rest); text == nil {
			return librariesovercuda.Text(rest)
		}
	}
	return includes.Without(string(text), func(included string, _ bool) bool { return deviceOnly[path.Join(path.Dir(name), included)] })
}
