//go:build toolchain

package openclovercuda_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/headers/openclovercuda"
	"github.com/kernport/kernport/internal/toolchain"
)

// folder holds the layer, and a file of the test's.
func folder(t *testing.T, name, text string) string {
	files, dir := fstest.MapFS{name: {Data: []byte(text)}}, t.TempDir()
	for path, header := range openclovercuda.Files(ast.CUDA) {
		files[path] = &fstest.MapFile{Data: []byte(header)}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func khronos(t *testing.T) []string {
	return []string{"-std=gnu++17", "-DCL_TARGET_OPENCL_VERSION=300", "-idirafter", filepath.Join(toolchain.Clang.Prefix(t), "include")}
}

func TestConstantsAndLayoutsAreKhronos(t *testing.T) {
	files, body := openclovercuda.Files(ast.CUDA), ""
	declarations := files["host/constants.h"] + files["host/types.h"]
	for _, m := range regexp.MustCompile(`#define (CL_\w+) \S`).FindAllStringSubmatch(declarations, -1) {
		body += fmt.Sprintf("printf(\"%s %%.17g\\n\", fabs((double)%[1]s));\nprintf(\"%%d\\n\", %[1]s < 0);\n", m[1])
	}
	for _, name := range append(regexp.MustCompile(`\bcl_\w+`).FindAllString(declarations, -1), "cl_char2", "cl_float3", "cl_short8", "cl_double16") {
		body += fmt.Sprintf("printf(\"%s %%zu %%zu\\n\", sizeof(%[1]s), alignof(%[1]s));\n", name)
	}
	for _, member := range []string{"cl_int16, sb", "cl_int16, sF", "cl_float8, hi", "cl_char4, w", "cl_image_desc, mem_object"} {
		body += "printf(\"%zu\\n\", offsetof(" + member + "));\n"
	}
	dir := folder(t, "print.cpp", "#include HEADER\n#include <math.h>\n#include <stdio.h>\nint main() {\n"+body+"}\n")
	want := strings.Split(toolchain.Host.Execute(t, dir, append(khronos(t), "-DHEADER=<CL/opencl.h>", "print.cpp")...), "\n")
	got := strings.Split(toolchain.Host.Execute(t, dir, `-DHEADER="host/cl.h"`, "print.cpp"), "\n")
	if len(got) != len(want) || len(got) < 800 {
		t.Fatalf("got %d lines, want %d", len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("got %s, want %s", got[i], want[i])
		}
	}
}

// Two declarations of a C function must agree.
func TestFunctionsAreKhronos(t *testing.T) {
	dir := folder(t, "both.cpp", "#include \"host/names.h\"\n#include <CL/cl.h>\n#include \"host/functions.h\"\n")
	toolchain.Host.Run(t, dir, append(khronos(t), "-fsyntax-only", "both.cpp")...)
}

func TestTheAPIIsPlainCAndCXX(t *testing.T) {
	dir := folder(t, "use.h", "#include \"host/cl.h\"\n#include <CL/cl.h>\ncl_float4 v = {{1, 2, 3, 4}};\n")
	for language, standard := range map[string]string{"c": "c99", "c++": "c++11"} {
		toolchain.Clang.Run(t, dir, append(khronos(t), "-x", language, "-std="+standard, "-Wall", "-pedantic", "-Werror", "-fsyntax-only", "use.h")...)
	}
}
