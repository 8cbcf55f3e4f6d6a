package translate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"pgregory.net/rapid"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/translate"
)

// movable holds the parts of a program in order. Each part is one of its alternatives, and may move to a header whole.
// Text between << and >> may also move alone, and leave its #if behind.
var movable = [][]string{
	{
		"#define WIDTH 32\n",
		"#ifdef __HIP_PLATFORM_AMD__\n<<#define WIDTH 64\n>>#else\n<<#define WIDTH 32\n>>#endif\n",
		"#ifdef USE_ROCM\n<<constexpr int WIDTH = 64;\n>>#else\nconstexpr int WIDTH = 32;\n#endif\n",
		"constexpr int lanes() {\n#if defined(__HIPCC__)\nreturn 64;\n#else\nreturn 32;\n#endif\n}\n#define WIDTH lanes()\n",
	},
	{"#define HOPPER 900\n", "#define HOPPER 800\n"},
	{"#if __CUDA_ARCH__ >= HOPPER\n<<#define HAS_EVENTS\n>>#endif\n", "#if CUDART_VERSION >= 12040\n<<#define HAS_EVENTS\n>>#endif\n", ""},
	{"#ifdef HAS_EVENTS\n<<__device__ void event() { asm(\"pmevent 1;\"); }\n>>#endif\n", ""},
	{"#if __has_include(<nvml.h>)\n<<#include <nvml.h>\n>>#endif\nint sensors;\n", ""},
	{
		"#ifdef THIRD_VENDOR\n<<#define cudaGetErrorName thirdErrorName\n>>#endif\n",
		"#ifdef THIRD_VENDOR\n<<struct cudaStream_t {};\n>>#endif\n",
		"#ifdef __HIPCC__\n<<#define cudaGetErrorName(e) hipGetErrorString(e)\n>>#endif\n",
		"",
	},
	{
		"#ifdef ON_AMD\n<<__device__ int __vadd4(int a, int b) { return hipThreadIdx_x; }\n>>#endif\n",
		"#ifdef __HIPCC__\n<<#define __shfl_down_sync(mask, v, step) __shfl_down(v, step)\n>>#endif\n",
		"",
	},
	{"typedef cudaDeviceProp Device;\n", "using Device = cudaDeviceProp;\n", "#define Device cudaDeviceProp\n"},
	{"__device__ int sum(int v) {\nfor (int step = WIDTH / 2; step > 0; step /= 2) v += __shfl_down_sync(~0u, v, step);\nreturn __vadd4(v, 1);\n}\n"},
	{"int width() {\nDevice d;\ncudaGetDeviceProperties(&d, 0);\nreturn d.warpSize;\n}\n"},
	{"const char *text(cudaError_t e, cudaStream_t) { return cudaGetErrorName(e); }\n"},
}

var (
	movablePart = regexp.MustCompile(`(?s)<<(.*?)>>`)
	ownInclude  = regexp.MustCompile(`#include "(part\d+\.h)"\n`)
	// addedLines are those that a translation puts in each file that needs them.
	addedLines = regexp.MustCompile(`(?m)^(#include ["<](kernport|hip)/.*|#if defined\(__HIPCC__\) && !defined\(__CUDACC__\).*\n.*\n#endif)\n`)
)

// meaningOf translates a unit with its headers. It returns their text as one, the lines that were added, and the errors.
func meaningOf(t *rapid.T, dir string, files map[string]string) string {
	var paths []string
	for name, text := range files {
		paths = append(paths, filepath.Join(dir, name))
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	slices.Sort(paths)
	set, err := translate.NewSet(paths, translate.Options{To: ast.HIP})
	if err != nil {
		t.Fatal(err)
	}
	outputs := map[string]string{}
	var notes []string
	for result := range set.Results() {
		outputs[result.Files[0].Path] = string(result.Files[0].Text)
		for _, d := range result.Diagnostics {
			if d.Severity == diag.Error {
				notes = append(notes, d.Message)
			}
		}
	}
	text := outputs["unit.hip"]
	for ownInclude.MatchString(text) {
		text = ownInclude.ReplaceAllStringFunc(text, func(line string) string { return outputs[ownInclude.FindStringSubmatch(line)[1]] })
	}
	notes = append(notes, addedLines.FindAllString(text, -1)...)
	slices.Sort(notes)
	return strings.Join(strings.FieldsFunc(addedLines.ReplaceAllString(text, ""), func(c rune) bool { return c == '\n' }), "\n") + "\n" + strings.Join(slices.Compact(notes), "")
}

func TestMovingDeclarationsToHeadersChangesNothing(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		files := map[string]string{}
		move := func(text string) string {
			if !rapid.Bool().Draw(t, "moves") {
				return text
			}
			name := fmt.Sprintf("part%d.h", len(files))
			files[name] = text
			return `#include "` + name + "\"\n"
		}
		whole, split := "", ""
		for _, alternatives := range movable {
			part := rapid.SampledFrom(alternatives).Draw(t, "part")
			whole += movablePart.ReplaceAllString(part, "$1")
			split += move(movablePart.ReplaceAllStringFunc(part, func(inner string) string { return move(inner[2 : len(inner)-2]) }))
			// All that has come so far may move too, so headers nest.
			if rapid.IntRange(0, 3).Draw(t, "nests") == 3 {
				split = move(split)
			}
		}
		files["unit.cu"] = split
		if want, got := meaningOf(t, dir, map[string]string{"unit.cu": whole}), meaningOf(t, dir, files); got != want {
			t.Fatalf("%q\n%s", files, diff.Diff("one file", []byte(want), "several", []byte(got)))
		}
	})
}
