package translate_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/translate"
)

// numbered repeats a text, with its number in place of each @.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "@", strconv.Itoa(i)))
	}
	return all.String()
}

// At these sizes, work that is quadratic runs into the test's time limit.
func TestLargeInputs(t *testing.T) {
	const many = 50_000
	kernel := func(body string) string { return "__global__ void k(int n, float4 v) {\n" + body + "\n}\n" }
	for name, source := range map[string]string{
		"functions":   numbered(2*many, "__device__ int f@(int x) { return min(x, @); }\n"),
		"overloads":   numbered(many/10, "struct S@ { int x; int f() { return x; } }; int g(S@ s) { return min(g(s), s.x); }\n"),
		"branches":    numbered(many, "#if __CUDA_ARCH__ > @\ncudaStream_t s@;\n#endif\n"),
		"siblings":    numbered(many/5, "#ifdef __HIPCC__\n#define A@ 1\n#endif\n#ifdef __CUDACC__\n#define B@ 1\n#endif\n"),
		"nested ifs":  numbered(many/5, "#if A@\nhipStream_t s@;\n") + numbered(many/5, "#endif\n"),
		"else chain":  "#if 0\n" + numbered(many/5, "#elif N == @\n__device__ void f() { asm(\"\"); }\n") + "#endif\n",
		"fallbacks":   kernel(numbered(many/5, "#ifdef __CUDACC__\nasm(\"pmevent 1;\");\n#endif\n")),
		"includes":    numbered(many, "#include <h@.h>\n#include <cuda.h>\n"),
		"comments":    numbered(many, "// @\n") + "cudaStream_t s;",
		"sum":         kernel("n = " + numbered(2*many, "__popc(@) + v.x + ") + "warpSize;"),
		"one line":    kernel(numbered(many, "{ register int x = warpSize + std::min(n, @); } ")),
		"table":       "float4 table[] = {" + numbered(many, "{@}, ") + "};",
		"strings":     "const char *s = " + numbered(many, "\"__device__ @\"\n") + ";",
		"macro uses":  "#define API(x) cuda##x\n#define S(x) #x\nvoid f() {\n" + numbered(many, "API(Free)(S(@));\n") + "}",
		"driver":      "void f() {\n" + numbered(many/5, "hipError_t e@ = hipInit(0); hipFree(0);\n") + "}",
		"if chain":    kernel(numbered(many/5, "if (n == @) __syncwarp(); else ") + ";"),
		"launches":    "void f() {\n" + numbered(many, "hipLaunchKernelGGL(k, @, 1, 0, 0);\n") + "}",
		"redefinings": numbered(many, "#define N @\nint a@ = min(N, 1);\n#undef N\n"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for from, to := range map[ast.Dialect]ast.Dialect{ast.CUDA: ast.HIP, ast.HIP: ast.CUDA} {
				result, err := translate.Source("large.cu", []byte(source), translate.Options{From: from, To: to})
				if err != nil || result.Failed() {
					t.Errorf("towards %s: %v, %v", to, err, result.Diagnostics[0])
				}
			}
		})
	}
}

func TestLargeInputsWithOpenCL(t *testing.T) {
	const many = 10_000
	for _, c := range []struct {
		name     string
		from, to ast.Dialect
		source   string
	}{
		{"calls.cu", ast.CUDA, ast.OpenCL, numbered(many, "__device__ int f@(int x) { return x; } __device__ int v@;\n") +
			"__global__ void k(int *p) {\n" + numbered(many, "#if A > @\np[0] = f@(v@);\n#endif\n") + "}"},
		{"macros.cu", ast.CUDA, ast.OpenCL, numbered(many, "#define WAIT@ __syncthreads()\n") + "#define LEAVE if (n) return\n" +
			"__global__ void k(int n) {\n" + numbered(many, "WAIT@;\n") + "}\n__global__ void j(int n) {\n" + numbered(many, "LEAVE;\n") + "}"},
		{"kernels.cl", ast.OpenCL, ast.CUDA, numbered(many, "typedef struct { float2 x; } S@; __kernel void k@(S@ s, __local float *l) { l[0] = s.x.x; }\n")},
		{"host.cpp", ast.OpenCL, ast.HIP, "#include <CL/cl.h>\nconst char *text =\n" + numbered(many, "\"__kernel void k@(__global int *p) {}\"\n") +
			";\nvoid f(cl_context c) { clBuildProgram(clCreateProgramWithSource(c, 1, &text, 0, 0), 0, 0, 0, 0, 0); }"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if result := inSet(t, filepath.Join(t.TempDir(), c.name), []byte(c.source), translate.Options{From: c.from, To: c.to}); result.Failed() {
				t.Error(result.Diagnostics[0])
			}
		})
	}
}
