//go:build toolchain

package compile_test

import (
	"debug/elf"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kernport/kernport/compile"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/toolchain"
)

// useTools points kernport at the test compilers, and at an empty cache.
func useTools(t testing.TB) {
	t.Setenv("KERNPORT_BACKEND", toolchain.Clang.Prefix(t))
	t.Setenv("NVCC", filepath.Join(toolchain.NVCC.Prefix(t), "bin", "nvcc"))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
}

func write(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

// try builds into a new folder, and returns the outputs and the messages.
func try(t testing.TB, options compile.Options, paths ...string) ([]string, string, error) {
	var messages strings.Builder
	options.Output, options.Stderr = filepath.Join(t.TempDir(), "out.bin"), &messages
	outputs, err := compile.Files(t.Context(), paths, options)
	return outputs, messages.String(), err
}

func build(t testing.TB, options compile.Options, paths ...string) []string {
	t.Helper()
	outputs, messages, err := try(t, options, paths...)
	if err != nil || messages != "" {
		t.Fatalf("%v\n%s", err, messages)
	}
	return outputs
}

func execute(t testing.TB, args ...string) string {
	t.Helper()
	out, err := exec.Command(args[0], args[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

func requireSymbol(t *testing.T, path string, machine elf.Machine, name string) {
	t.Helper()
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	symbols, _ := file.Symbols()
	if file.Machine != machine || !slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == name && s.Section != elf.SHN_UNDEF }) {
		t.Errorf("%s is for %v and has %v; want %s for %v", path, file.Machine, symbols, name, machine)
	}
}

func TestPtxasTakesThePTX(t *testing.T) {
	useTools(t)
	for compiler, arches := range map[string][]string{"bundled": {"sm_80", "sm_90a"}, "": {"sm_120"}} {
		for i, ptx := range build(t, compile.Options{Product: compile.DeviceCode, Arches: arches, Compiler: compiler}, "testdata/scale.cu") {
			execute(t, filepath.Join(toolchain.NVCC.Prefix(t), "bin", "ptxas"), "-arch="+arches[i], ptx, "-o", ptx+".cubin")
			requireSymbol(t, ptx+".cubin", elf.EM_CUDA, "scale")
		}
	}
}

func TestCodeObjectsHaveTheKernel(t *testing.T) {
	useTools(t)
	for compiler, arches := range map[string][]string{"bundled": {"gfx90a:xnack+", "gfx1100"}, "vendor": {"gfx90a"}} {
		options := compile.Options{To: ast.HIP, Product: compile.DeviceCode, Arches: arches, Compiler: compiler}
		for _, object := range build(t, options, "testdata/scale.cu") {
			requireSymbol(t, object, elf.EM_AMDGPU, "scale.kd")
		}
	}
	source := write(t, t.TempDir(), "fill.cl", "kernel void fill(global float *out) { out[get_global_id(0)] = exp(*out); }")
	requireSymbol(t, build(t, compile.Options{Arches: []string{"gfx90a"}}, source)[0], elf.EM_AMDGPU, "fill.kd")
}

func TestSpirvValTakesTheSPIRV(t *testing.T) {
	useTools(t)
	for name, text := range map[string]string{
		"fill.cl":    "kernel void fill(global int *out) { out[get_global_id(0)] = 1; }",
		"fill.clcpp": "template <int N> int get() { return N; }\nkernel void fill(global int *out) { *out = get<1>(); }",
		"fill.cu":    "__global__ void fill(int *out) { out[threadIdx.x] = 1; }",
	} {
		module := build(t, compile.Options{To: ast.OpenCL, Product: compile.DeviceCode}, write(t, t.TempDir(), name, text))[0]
		execute(t, filepath.Join(toolchain.Clang.Prefix(t), "bin", "spirv-val"), module)
		if text := execute(t, filepath.Join(toolchain.Clang.Prefix(t), "bin", "spirv-dis"), module); !strings.Contains(text, `"fill"`) {
			t.Errorf("%s has no kernel:\n%s", name, text)
		}
	}
}

func TestVendorsLinkPrograms(t *testing.T) {
	useTools(t)
	dir := filepath.Join(t.TempDir(), `it's a "$name", with; odd`)
	main := write(t, dir, "-m `a`.cu", `#include <cstdio>
#include "sub/twice.cuh"
#include <far.h>
__global__ void k(int *p) { *p = twice(*p); }
int main(int argc, char **) { if (argc > 9) k<<<1, 1>>>(0); std::printf("%s %d %d\n", TEXT, far(), __LINE__); }`)
	write(t, dir, "sub/twice.cuh", "__device__ int twice(int);")
	write(t, dir, "include/far.h", "inline int far() { return cudaSuccess + 7; }")
	other := write(t, dir, "twice.cu", "__device__ int twice(int v) { return 2 * v; }")
	for to, arch := range map[ast.Dialect]string{ast.CUDA: "sm_80", ast.HIP: "gfx90a"} {
		options := compile.Options{To: to, Product: compile.Object, Arches: []string{arch}, Relocatable: true}
		object := filepath.Join(dir, "twice.o")
		if err := os.Rename(build(t, options, other)[0], object); err != nil {
			t.Fatal(err)
		}
		options.Product, options.IncludeDirs, options.Defines = compile.Executable, []string{filepath.Join(dir, "include")}, []string{`TEXT="a, $b 'c'"`}
		if got := execute(t, build(t, options, main, object)[0]); got != "a, $b 'c' 7 5\n" {
			t.Errorf("as %s it printed %q", to, got)
		}
	}
}

func TestHostObjectsNeedNoSDK(t *testing.T) {
	useTools(t)
	dir := t.TempDir()
	source := write(t, dir, "host.cu", "#include <cstdio>\n__host__ __device__ int twice(int v) { return 2 * v; }\nint main() { std::printf(\"%d\", twice(21)); }")
	for to, arch := range map[ast.Dialect]string{ast.CUDA: "sm_80", ast.HIP: "gfx90a"} {
		object := build(t, compile.Options{To: to, Product: compile.Object, Arches: []string{arch}, Compiler: "bundled"}, source)[0]
		if got := toolchain.Host.Execute(t, dir, object); got != "42" {
			t.Errorf("as %s it printed %q", to, got)
		}
	}
}

func TestShadowsAreLoweredInTheirOwnDialect(t *testing.T) {
	useTools(t)
	source := write(t, t.TempDir(), "table.hip", "__attribute__((device_shadow)) int table[4] = {1};\n__global__ void k(void **p) { *p = &table; }")
	assembly, err := os.ReadFile(build(t, compile.Options{Product: compile.DeviceAssembly, Arches: []string{"gfx90a"}}, source)[0])
	if err != nil || !strings.Contains(string(assembly), "table_device") {
		t.Errorf("the device has no twin: %v\n%s", err, assembly)
	}
}

func TestErrorsNameTheOriginalLines(t *testing.T) {
	useTools(t)
	dir := t.TempDir()
	header := write(t, dir, "a b/inner.cuh", "// first\n__device__ int f(int v) { return __shfl_sync(~0u, v, 0) + inHeader; }\n")
	source := write(t, dir, "a b/main.cu", `#include <cuda.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include "inner.cuh"
__global__ void k(int *p) { atomicAdd_block(p, inMain); }
`)
	for _, compiler := range []string{"bundled", "vendor"} {
		_, messages, err := try(t, compile.Options{To: ast.HIP, Product: compile.DeviceCode, Arches: []string{"gfx90a"}, Compiler: compiler}, source)
		if !errors.Is(err, compile.ErrSource) || !strings.Contains(messages, "\n"+header+":2:") || !strings.Contains(messages, "\n"+source+":5:") ||
			strings.Contains(messages, os.Getenv("XDG_CACHE_HOME")) {
			t.Errorf("%s: %v\n%s", compiler, err, messages)
		}
	}
}

// BenchmarkOverhead builds one file with kernport and with the same command alone, in turns.
// It reports the ratio of their times, by the clock and by the processor.
func BenchmarkOverhead(b *testing.B) {
	program := filepath.Join(b.TempDir(), "kernport")
	execute(b, "go", "build", "-o", program, "../cmd/kernport")
	useTools(b)
	options := compile.Options{To: ast.HIP, Product: compile.DeviceCode, Arches: []string{"gfx90a"}, DryRun: true}
	_, shown, err := try(b, options, "testdata/scale.cu")
	if err != nil {
		b.Fatal(err)
	}
	output := filepath.Join(b.TempDir(), "out")
	alone := strings.Fields(shown)
	alone[len(alone)-1] = output
	whole := []string{program, "compile", "--to", "hip", "--device-only", "--offload-arch", "gfx90a", "testdata/scale.cu", "-o", output}

	var clock, processor [2]time.Duration
	for b.Loop() {
		for i, args := range [][]string{whole, alone} {
			cmd, start := exec.Command(args[0], args[1:]...), time.Now()
			if out, err := cmd.CombinedOutput(); err != nil {
				b.Fatalf("%v: %v\n%s", args, err, out)
			}
			clock[i] += time.Since(start)
			processor[i] += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		}
	}
	b.ReportMetric(float64(clock[0])/float64(clock[1]), "clock/backend")
	b.ReportMetric(float64(processor[0])/float64(processor[1]), "cpu/backend")
}
