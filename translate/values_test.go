//go:build toolchain

package translate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/toolchain"
	"github.com/kernport/kernport/translate"
)

// NVIDIA's headers and AMD's both have host code for 16-bit floats, complex numbers and vectors, so no GPU is needed.
func TestValuesOnROCmAreCUDAs(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("testdata/values.cu")
	if err != nil {
		t.Fatal(err)
	}
	result, err := translate.Standalone("values.cu", source, translate.Options{To: ast.HIP})
	if err != nil || len(result.Diagnostics) > 0 {
		t.Fatal(err, result.Diagnostics)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "values.hip"), result.Files[0].Text, 0o666); err != nil {
		t.Fatal(err)
	}
	want := strings.Split(toolchain.NVCC.Execute(t, "testdata", "-w", "values.cu"), "\n")
	// The system's libgcc may be too old to convert to __bf16.
	lib := filepath.Join(toolchain.Clang.Prefix(t), "lib")
	for _, rocm := range toolchain.ROCms {
		t.Run(rocm.Release.String(), func(t *testing.T) {
			t.Parallel()
			object := filepath.Join(t.TempDir(), "values.o")
			rocm.Run(t, dir, "--cuda-host-only", "-fPIC", "-c", "values.hip", "-o", object)
			got := strings.Split(toolchain.Host.Execute(t, dir, object, filepath.Join(lib, "libgcc_s.so.1"), "-Wl,-rpath,"+lib), "\n")
			if len(got) != len(want) || len(want) < 2 {
				t.Fatalf("%d results, and %d from CUDA", len(got), len(want))
			}
			reported := map[string]bool{}
			for i := range want {
				if place, _, _ := strings.Cut(want[i], ":"); got[i] != want[i] && !reported[place] {
					reported[place] = true
					t.Errorf("CUDA: %s\nROCm: %s", want[i], got[i])
				}
			}
		})
	}
}
