package names

import (
	"regexp"
	"strings"
	"testing"
)

func TestFromCUDA(t *testing.T) {
	for _, want := range []Name{
		{CUDA: "cudaMalloc", HIP: "hipMalloc", Library: "runtime", Kind: Function},
		{CUDA: "cudaMallocAsync", HIP: "hipMallocAsync", Library: "runtime", Kind: Function, SinceCUDA: 1102},
		{CUDA: "cudaDeviceSetLimit", HIP: "hipDeviceSetLimit", Library: "runtime", Kind: Function, SinceHIP: 503},
		{CUDA: "cudaThreadExit", HIP: "hipDeviceReset", Library: "runtime", Kind: Function, RemovedCUDA: 1300},
		{CUDA: "CUresult", HIP: "hipError_t", Library: "driver", Kind: Type},
		{CUDA: "nppiAdd_8u_C1RSfs_Ctx", Library: "npp"},
		{CUDA: "CUoccupancyB2DSize", Library: "driver", Kind: Type},
		{CUDA: "CUBLAS_OP_N", HIP: "HIPBLAS_OP_N", Library: "blas", Kind: Constant},
		{CUDA: "cusolver_int_t", HIP: "int", Library: "solver", Kind: Type},
		{CUDA: "nvtxRangeEnd", HIP: "roctxRangeStop", Library: "nvtx", Kind: Function},
		{CUDA: "__isnan", HIP: "__isnan", Library: "device", Kind: Function},
	} {
		if got, _ := FromCUDA(want.CUDA); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestBestWayBack(t *testing.T) {
	for hip, cuda := range map[string]string{
		"hipError_t":                "cudaError_t",
		"hipErrorOutOfMemory":       "cudaErrorMemoryAllocation",
		"hipDeviceSynchronize":      "cudaDeviceSynchronize",
		"hipHostMalloc":             "cudaMallocHost",
		"hipHostFree":               "cudaFreeHost",
		"hipMemAllocHost":           "cudaMallocHost",
		"hipProfilerStart":          "cudaProfilerStart",
		"hipCtx_t":                  "CUcontext",
		"hipModuleLaunchKernel":     "cuLaunchKernel",
		"__hip_bfloat16":            "__nv_bfloat16",
		"hipblasZgemm":              "cublasZgemm",
		"hipblasZgemm_v2":           "cublasZgemm",
		"hipblasHandle_t":           "cublasHandle_t",
		"HIPBLAS_R_32F":             "CUDA_R_32F",
		"hiprandState":              "curandState",
		"hipExtStreamGetCUMask":     "",
		"hipDeviceAttributeGcnArch": "",
	} {
		if got := FromHIP(hip); len(got) == 0 || got[0].CUDA != cuda {
			t.Errorf("FromHIP(%s) = %+v; want %q first", hip, got, cuda)
		}
	}
}

func TestWordsOfProgramsAreUnknown(t *testing.T) {
	for _, word := range []string{"", "-", "int", "saturate", "mul24", "cudaMallocTracked", "cublasCheck", "hipCheck", "npp", "nppoints", "nvjpeg_decode", "NPPX", "cuda", "hip"} {
		if got, ok := FromCUDA(word); ok {
			t.Errorf("FromCUDA(%q) = %+v", word, got)
		}
		if got := FromHIP(word); got != nil {
			t.Errorf("FromHIP(%q) = %+v", word, got)
		}
	}
}

func TestField(t *testing.T) {
	for member, want := range map[string]Name{
		"gcnArchName":                {HIP: "gcnArchName"},
		"clockRate":                  {CUDA: "clockRate", HIP: "clockRate", RemovedCUDA: 1300},
		"regsPerMultiprocessor":      {CUDA: "regsPerMultiprocessor", HIP: "regsPerMultiprocessor", SinceHIP: 600},
		"sharedMemPerMultiprocessor": {CUDA: "sharedMemPerMultiprocessor", HIP: "maxSharedMemoryPerMultiProcessor"},
	} {
		want.Library = "runtime"
		if got, _ := Field(member); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if got, ok := Field("totalGlobalMem"); ok {
		t.Errorf("every release has %+v", got)
	}
}

// A row in the wrong file, a second row for a CUDA name, or one apart from the others of its HIP
// name would be out of reach.
func TestEveryRowIsWellFormedAndFound(t *testing.T) {
	form := regexp.MustCompile(`^(<?\w+|-)\t(>?\w+|-)\t[a-z]+\t(function|type|constant|other)(\t(\d+\.\d+|-)){3}\t([a-z0-9-]+)$`)
	for _, x := range append(indexes(), fields) {
		for r := range rows(x.table) {
			cells, name := form.FindStringSubmatch(string(r)), r.name()
			if cells == nil || (cells[6] != "-") != (name.Caveat != "") {
				t.Fatalf("malformed row %q", r)
			}
			if x == fields {
				continue
			}
			if got, _ := FromCUDA(name.CUDA); got != name && name.CUDA != "" && !strings.HasPrefix(cells[1], backOnly) {
				t.Errorf("FromCUDA misses %q", r)
			}
			found := name.HIP == "" || strings.HasPrefix(cells[2], forwardOnly)
			for _, got := range FromHIP(name.HIP) {
				found = found || got == name
			}
			if !found {
				t.Errorf("FromHIP misses %q", r)
			}
		}
	}
}

func TestLookUpsDoNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() {
		FromCUDA("cudaMalloc")
		FromHIP("hipblasSgemm")
		FromHIP("index")
		HeaderFromCUDA("stdio.h")
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestHeaders(t *testing.T) {
	for cuda, hip := range map[string]string{
		"cuda_runtime.h":                        "hip/hip_runtime.h",
		"cublas_v2.h":                           "hipblas/hipblas.h",
		"cub/block/block_scan.cuh":              "hipcub/block/block_scan.hpp",
		"thrust/system/cuda/execution_policy.h": "thrust/system/hip/execution_policy.h",
	} {
		there, _ := HeaderFromCUDA(cuda)
		back, _ := HeaderFromHIP(hip)
		if there != back || there.CUDA != cuda || there.HIP != hip {
			t.Errorf("%s and %s give %+v and %+v", cuda, hip, there, back)
		}
	}
	for path, dropped := range map[string]bool{"sm_30_intrinsics.h": true, "mma.h": false, "cuda/std/atomic": false} {
		if got, ok := HeaderFromCUDA(path); !ok || got.HIP != "" || got.Dropped != dropped {
			t.Errorf("HeaderFromCUDA(%s) = %+v, %v", path, got, ok)
		}
	}
	for _, path := range []string{"", "cuda_utils.h", "cuda/Pair.cuh", "thrust/sort.h"} {
		if got, ok := HeaderFromCUDA(path); ok {
			t.Errorf("HeaderFromCUDA(%q) = %+v", path, got)
		}
	}
	for name := range All() {
		if h := LibraryHeader(name.Library); h.CUDA == "" || h.HIP == "" {
			t.Fatalf("library %s has no main header", name.Library)
		}
	}
}

func TestCallsNameKnownFunctions(t *testing.T) {
	for name, forms := range calls() {
		_, isCUDA := FromCUDA(name)
		if !isCUDA && FromHIP(name) == nil {
			t.Errorf("%s is in no table", name)
		}
		for i, form := range forms {
			if _, ok := FromCUDA(form.Rename); form.Rename != "" && (isCUDA && FromHIP(form.Rename) == nil || !isCUDA && !ok) {
				t.Errorf("%s becomes %s, which the target lacks", name, form.Rename)
			}
			for _, other := range forms[:i] {
				if other.Arguments == form.Arguments || other.Arguments < 0 || form.Arguments < 0 {
					t.Errorf("two forms of %s apply to one call", name)
				}
			}
		}
	}
	want := CallForm{Arguments: -1, CastArguments: [2]int{1}, CastTo: "const void *"}
	if got := Calls("cudaLaunchKernel"); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func BenchmarkFirstLookUp(b *testing.B) {
	for b.Loop() {
		newIndex(coreTable).fromCUDA("cudaMalloc")
	}
}
