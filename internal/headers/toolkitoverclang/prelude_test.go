//go:build toolchain

package toolkitoverclang_test

import (
	"debug/elf"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/headers/toolkitoverclang"
	"github.com/kernport/kernport/internal/toolchain"
)

// A target is a dialect with one of its devices, and the SDK that the headers stand in for.
type target struct {
	dialect ast.Dialect
	name    string
	arch    string
	vendor  toolchain.Compiler
}

var (
	cuda = target{ast.CUDA, "cuda", "sm_80", toolchain.NVCC}
	hip  = target{ast.HIP, "hip", "gfx90a", toolchain.HIPCC}
)

func eachTarget(t *testing.T, test func(*testing.T, target)) {
	t.Parallel()
	for _, tg := range []target{cuda, hip} {
		t.Run(tg.name, func(t *testing.T) {
			t.Parallel()
			test(t, tg)
		})
	}
}

func headers(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, toolkitoverclang.Files()); err != nil {
		t.Fatal(err)
	}
	return dir
}

// clang builds a file of testdata over the headers, and returns the output's path.
func (tg target) clang(t *testing.T, source string, args ...string) string {
	t.Helper()
	output := filepath.Join(t.TempDir(), "output")
	flags := []string{"-x", tg.name, "--offload-arch=" + tg.arch, "-std=c++17", "-nogpuinc", "-Wall", "-Werror", "-Wno-unknown-cuda-version"}
	toolchain.Clang.Run(t, "testdata", slices.Concat(flags, toolkitoverclang.Flags(tg.dialect, headers(t)), args, []string{source, "-o", output})...)
	return output
}

func (tg target) device(t *testing.T, source string, args ...string) string {
	t.Helper()
	if tg.dialect == ast.HIP {
		libraries := "--rocm-device-lib-path=" + filepath.Join(toolchain.Clang.Prefix(t), "lib/amdgcn/bitcode")
		return tg.clang(t, source, append(args, "--cuda-device-only", "--no-gpu-bundle-output", libraries)...)
	}
	return tg.clang(t, source, append(args, "--cuda-device-only", "-S", "-nogpulib", "--cuda-feature=+ptx78",
		"-Xclang", "-mlink-builtin-bitcode", "-Xclang", filepath.Join(toolchain.NVCC.Prefix(t), "nvvm/libdevice/libdevice.10.bc"))...)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func wantSymbols(t *testing.T, path string, names ...string) {
	t.Helper()
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if !slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == name }) {
			t.Errorf("the object has no symbol %s", name)
		}
	}
}

func TestDeviceCodeBuilds(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		for _, level := range []string{"-O0", "-O2"} {
			stop := map[ast.Dialect]string{ast.CUDA: "-S", ast.HIP: "-c"}[tg.dialect]
			object := tg.device(t, "builtins.cu", level, stop)
			if tg.dialect == ast.CUDA {
				ptx := object
				object += ".cubin"
				toolchain.PTXAS.Run(t, ".", "-arch="+tg.arch, "-O0", ptx, "-o", object)
			}
			wantSymbols(t, object, "everything")
		}
	})
}

func TestHostPassCallsTheVendorsLibrary(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		object := tg.clang(t, "builtins.cu", "--cuda-host-only", "-nogpulib", "-c")
		wantSymbols(t, object, tg.name+"Malloc", tg.name+"LaunchKernel", "__"+tg.name+"PushCallConfiguration")
	})
}

func TestPlainCompilersTakeTheRuntime(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		flags := append(toolkitoverclang.HostFlags(tg.dialect, headers(t)), "-Wall", "-Werror", "-fsyntax-only")
		toolchain.Clang.Run(t, "testdata", append(flags, "-std=c99", "host.c")...)
		toolchain.Host.Run(t, "testdata", append(flags, "-std=c++11", "-x", "c++", "host.c")...)
	})
}

func TestFactsAreTheVendors(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		tg.device(t, "facts.cu", "-S")
		stop := map[ast.Dialect][]string{ast.CUDA: {"-ptx"}, ast.HIP: {"--cuda-device-only", "-S"}}[tg.dialect]
		tg.vendor.Run(t, "testdata", append(stop, "facts.cu", "-o", filepath.Join(t.TempDir(), "output"))...)
	})
}

// An SDK on the machine that runs the tests must not fill a gap.
func TestNoVendorHeaderIsRead(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		for _, path := range strings.Fields(read(t, tg.clang(t, "builtins.cu", "--cuda-device-only", "-nogpulib", "-M"))) {
			if regexp.MustCompile(`^/(usr|opt)/.*/(hip|cuda|rocm)`).MatchString(path) && !strings.Contains(path, "/clang/") {
				t.Errorf("read %s", path)
			}
		}
	})
}

func TestInstructionsAndScopes(t *testing.T) {
	kernels := regexp.MustCompile(`((?://.*\n)+)KERNEL (\w+)`).FindAllStringSubmatch(read(t, "testdata/scopes.cu"), -1)
	eachTarget(t, func(t *testing.T, tg target) {
		// AMD's scopes show in LLVM's form, and not in its instructions.
		form := map[ast.Dialect][]string{ast.CUDA: {"-O2"}, ast.HIP: {"-O2", "-S", "-emit-llvm"}}[tg.dialect]
		code := read(t, tg.device(t, "scopes.cu", form...))
		for _, kernel := range kernels {
			body := regexp.MustCompile(`(?s)[ @]` + kernel[2] + `\(.*?\n}`).FindString(code)
			for _, want := range regexp.MustCompile(`// `+tg.name+`: (.*)`).FindAllStringSubmatch(kernel[1], -1) {
				at := regexp.MustCompile(want[1]).FindStringIndex(body)
				if at == nil {
					t.Fatalf("%s lacks %s in:\n%s", kernel[2], want[1], body)
				}
				body = body[at[1]:]
			}
		}
	})
}

func TestValues(t *testing.T) {
	t.Parallel()
	toolchain.Host.Execute(t, "testdata", append(toolkitoverclang.HostFlags(ast.HIP, headers(t)), "-frounding-math", "values.cpp")...)
}

func TestEveryHeaderBuilds(t *testing.T) {
	eachTarget(t, func(t *testing.T, tg target) {
		var unit strings.Builder
		err := fs.WalkDir(toolkitoverclang.Files(), ".", func(path string, entry fs.DirEntry, err error) error {
			public := !strings.HasPrefix(path, "prelude/") && !strings.HasPrefix(path, "crt/")
			if err == nil && !entry.IsDir() && public && strings.HasPrefix(path, "hip/") == (tg.dialect == ast.HIP) {
				unit.WriteString("#include <" + path + ">\n")
			}
			return err
		})
		source := filepath.Join(t.TempDir(), "all.cu")
		if err == nil {
			err = os.WriteFile(source, []byte(unit.String()), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, std := range []string{"-std=c++11", "-std=c++20"} {
			tg.device(t, source, std, "-S")
		}
	})
}
