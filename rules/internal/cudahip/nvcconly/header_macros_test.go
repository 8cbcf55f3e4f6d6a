//go:build toolchain

package nvcconly

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/toolchain"
)

const hipHeaders = `#include <hip/hip_runtime.h>
#include <hip/hip_bf16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
`

// leftDefined reads the output of -E -dD, and returns the macros that HIP's headers and clang's wrappers leave defined.
func leftDefined(preprocessed string) map[string]bool {
	defined, isHIPs := map[string]bool{}, false
	for line := range strings.Lines(preprocessed) {
		switch words := strings.Fields(line); {
		case len(words) > 2 && words[0] == "#":
			isHIPs = strings.Contains(words[2], "/include/hip/") || strings.Contains(words[2], "/cuda_wrappers/")
		case len(words) > 1 && words[0] == "#define" && isHIPs:
			name, _, _ := strings.Cut(words[1], "(")
			defined[name] = true
		case len(words) > 1 && words[0] == "#undef":
			delete(defined, words[1])
		}
	}
	return defined
}

func TestLeakedMacrosAreThoseOfTheHeaders(t *testing.T) {
	dir, found := t.TempDir(), map[string]bool{}
	if err := os.WriteFile(filepath.Join(dir, "all.hip"), []byte(hipHeaders), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, rocm := range toolchain.ROCms {
		maps.Copy(found, leftDefined(rocm.Run(t, dir, "--cuda-device-only", "-E", "-dD", "-w", "all.hip")))
	}
	maps.DeleteFunc(found, func(name string, _ bool) bool {
		_, isCUDAs := names.FromCUDA(name)
		return isCUDAs || name[0] == '_' || strings.HasPrefix(strings.ToLower(name), "hip")
	})
	if want := slices.Sorted(maps.Keys(found)); !slices.Equal(leakedMacros, want) {
		t.Errorf("the list is\n%v\nand the headers define\n%v", leakedMacros, want)
	}
}
