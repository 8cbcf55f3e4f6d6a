//go:build toolchain

package compare

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/toolchain"
)

var update = flag.Bool("update", false, "rewrite the tables")

// The headers that programs include.
var (
	cudaHeaders = strings.Fields(`cuda_runtime.h cuda_runtime_api.h cuda.h cuda_profiler_api.h cudaProfiler.h library_types.h nvrtc.h cuComplex.h
		cuda_fp16.h cuda_bf16.h cuda_fp8.h math_constants.h cublas_v2.h cublasLt.h cublasXt.h cusparse.h cusolverDn.h cusolverSp.h cusolverRf.h cusolverMg.h
		curand.h curand_kernel.h curand_mtgp32_host.h cufft.h cufftXt.h cudnn.h nccl.h
		nvtx3/nvToolsExt.h nvtx3/nvToolsExtCuda.h nvtx3/nvToolsExtCudaRt.h cuda_gl_interop.h cudaGL.h npp.h nvjpeg.h nvml.h`)
	hipHeaders = strings.Fields(`hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_ext.h hip/library_types.h hip/hiprtc.h hip/hip_complex.h
		hip/hip_fp16.h hip/hip_bfloat16.h hip/hip_bf16.h hip/hip_fp8.h hip/hip_math_constants.h hipblas/hipblas.h hipblaslt/hipblaslt.h hipsparse/hipsparse.h hipsolver/hipsolver.h
		hiprand/hiprand.h hiprand/hiprand_kernel.h hiprand/hiprand_mtgp32_host.h hipfft/hipfft.h hipfft/hipfftXt.h miopen/miopen.h rccl/rccl.h
		roctracer/roctx.h hip/hip_gl_interop.h`)
)

var vendorFolder = regexp.MustCompile(`\.tools/(cuda|cuda-libraries|rocm-\d+)/(targets/[^/]+/)?include/(cccl/)?(.*)`)

func vendorFile(path string) string {
	if !strings.Contains(path, ".tools/") {
		return ""
	}
	if parts := vendorFolder.FindStringSubmatch(filepath.Clean(path)); parts != nil {
		return parts[4]
	}
	return ""
}

// Clang cannot read this toolkit's device code, but cuda_runtime.h keeps many templates for nvcc alone.
const cudaPreamble = `#include <cuda_runtime_api.h>
#include <channel_descriptor.h>
#include <driver_functions.h>
#include <vector_functions.h>
#include <library_types.h>
#include <crt/host_config.h>
#include <utility>
#define __COMMON_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#define __CUDACC__
#include <cuda_runtime.h>
#undef __CUDACC__
`

func includes(headers ...string) string {
	return "#include <" + strings.Join(headers, ">\n#include <") + ">\n"
}

func writeUnit(t *testing.T, text string) (dir string) {
	dir = t.TempDir()
	// The toolkit needs two of OpenGL's types, and nothing else of it.
	write(t, filepath.Join(dir, "GL", "gl.h"), "typedef unsigned GLuint;\ntypedef unsigned GLenum;\n")
	write(t, filepath.Join(dir, "all.cpp"), text)
	return dir
}

func write(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func readRelease(t *testing.T, compiler toolchain.Compiler, version release.Version, preamble string, headers []string, flags ...string) Release {
	run := func(dir string, args ...string) string {
		return compiler.Run(t, dir, slices.Concat(args, flags, []string{"-w", "-I.", "all.cpp"})...)
	}
	dir := writeUnit(t, preamble+includes(headers...))
	r := Release{Read(run(dir, "-fsyntax-only", "-Xclang", "-ast-dump"), run(dir, "-E", "-dD"), vendorFile), version, map[string]map[string]bool{}}
	for _, header := range headers {
		r.Brings[header] = map[string]bool{}
		for path := range strings.FieldsSeq(run(writeUnit(t, includes(header)), "-M")) {
			if file := vendorFile(path); file != "" {
				r.Brings[header][file] = true
			}
		}
	}
	return r
}

var toolkitsRead *Toolkits

func readToolkits(t *testing.T) Toolkits {
	if toolkitsRead == nil {
		k := Toolkits{CUDA: []Release{readRelease(t, toolchain.CUDAHost, toolchain.CUDARelease, cudaPreamble, cudaHeaders)}}
		for _, rocm := range toolchain.ROCms {
			// Output defines HIPBLAS_V2, for hipBLAS 2 to declare what hipBLAS 3 does.
			k.HIP = append(k.HIP, readRelease(t, rocm.Compiler, rocm.Release, "", hipHeaders, "--cuda-host-only", "-DHIPBLAS_V2"))
		}
		toolkitsRead = &k
	}
	return *toolkitsRead
}

func readRows(t *testing.T) (rows []*Row) {
	paths, err := filepath.Glob("../tables/api/*.tsv")
	if err != nil || paths == nil {
		t.Fatalf("no tables: %v", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, ParseRows(strings.TrimSuffix(filepath.Base(path), ".tsv"), string(text))...)
	}
	return rows
}

func TestTablesAgreeWithTheHeaders(t *testing.T) {
	k := readToolkits(t)
	rows := k.Complete(readRows(t))
	for folder, tables := range map[string]map[string]string{"api": FormatRows(rows), "differences": k.Differences(rows)} {
		for _, file := range slices.Sorted(maps.Keys(tables)) {
			path := filepath.Join("..", "tables", folder, file+".tsv")
			if before, _ := os.ReadFile(path); *update {
				write(t, path, tables[file])
			} else if string(before) != tables[file] {
				t.Errorf("%s is not as the headers have it; -update rewrites it\n%s", path, diff.Diff("table", before, "headers", []byte(tables[file])))
			}
		}
	}
}
