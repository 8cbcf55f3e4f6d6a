//go:build toolchain

package translate_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/toolchain"
	"github.com/kernport/kernport/translate"
)

// TestNoOpenCLBuiltinIsMissed asks clang for the names of OpenCL C's functions.
func TestNoOpenCLBuiltinIsMissed(t *testing.T) {
	resources := strings.TrimSpace(toolchain.Clang.Run(t, t.TempDir(), "-print-resource-dir"))
	header, err := os.ReadFile(resources + "/include/opencl-c.h")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, match := range regexp.MustCompile(`__ovld[a-z_ ]* ([a-z]\w+)\(`).FindAllSubmatch(header, -1) {
		name := string(match[1])
		if seen[name] {
			continue
		}
		seen[name] = true
		// With a vector in the file and arguments of unknown type, no name means the same in C++.
		source := fmt.Sprintf("float4 v;\n#define USE(a, b) %s(a, b)\n", name)
		result, err := translate.Source("use.cl", []byte(source), translate.Options{To: ast.CUDA})
		if err != nil {
			t.Fatal(err)
		}
		supported := len(result.Support) > 0
		if !result.Failed() && !supported && strings.Contains(string(result.Files[0].Text), " "+name+"(") {
			t.Errorf("%s is neither translated nor refused", name)
		}
	}
	if len(seen) < 900 {
		t.Errorf("found only %d names", len(seen))
	}
}
