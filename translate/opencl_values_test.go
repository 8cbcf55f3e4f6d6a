package translate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/toolchain"
	"github.com/kernport/kernport/translate"
)

const openCLValues = "../testdata/opencl-values"

// TestOpenCLKeepsValues runs the kernels of testdata/opencl-values before and after translation.
func TestOpenCLKeepsValues(t *testing.T) {
	paths, err := filepath.Glob(openCLValues + "/*.cl")
	if err != nil || paths == nil {
		t.Fatalf("no kernels: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			cuda, hip := translateKernel(t, path, ast.CUDA), translateKernel(t, path, ast.HIP)
			want := toolchain.Probe(t, openCLValues, filepath.Base(path), "CL3.0")
			got := strings.Fields(toolchain.Host.Execute(t, openCLValues, "mock/main.cpp", "-Imock", `-DKERNEL="`+cuda+`"`, "-std=c++20",
				"-funsigned-char", "-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all"))
			for i, value := range want {
				if got[i] != fmt.Sprint(value) {
					t.Errorf("out[%d] = %s, and %d on PoCL", i, got[i], value)
				}
			}
			toolchain.NVCC.Run(t, t.TempDir(), "-ptx", cuda)
			toolchain.HIPCC.Run(t, t.TempDir(), "-std=c++11", "-fsyntax-only", "--cuda-device-only", hip)
		})
	}
}

// translateKernel returns the path of a translation that needs no other file.
func translateKernel(t *testing.T, path string, to ast.Dialect) string {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	result, err := translate.Standalone(path, source, translate.Options{To: to})
	if err != nil || result.Failed() {
		t.Fatalf("translating to %s: %v %v", to, err, result)
	}
	output := filepath.Join(t.TempDir(), result.Files[0].Path)
	if err := os.WriteFile(output, result.Files[0].Text, 0o666); err != nil {
		t.Fatal(err)
	}
	return output
}
