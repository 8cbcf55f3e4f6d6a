//go:build toolchain

package compile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kernport/kernport/compile"
	"github.com/kernport/kernport/grammar/ast"
)

// What needs no arch. It comes before every other row too, so that an error must pick the right declaration.
const nothingForTheDevice = `#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
__global__ void declared(int);
template <typename T> __global__ void never(T) {}
template <typename T> __device__ T unusedTemplate(T v) { return v; }
inline __device__ int unusedInline() { return 1; }
static __device__ int unusedStatic() { return 1; }
inline __host__ __device__ int usedByTheHost() { return 1; }
struct Pair { __device__ int first() { return 1; } };
extern __device__ int elsewhere;
constexpr int plainConstant = 3;
const int plainTable[2] = {1, 2};
int host() { return plainTable[usedByTheHost()] + plainConstant; }
#ifdef NOT_DEFINED
__global__ void skipped() {}
#endif
`

// Each row says whether it is an error without -fgpu-rdc and with it, and what the error calls `it`.
var offloadArchRows = []struct {
	name, source, kind string
	plain, relocatable bool
}{
	{"kernel", "__global__ void it() {}", "kernel", true, true},
	{"kernel from a macro", "MAKE(it)", "kernel", true, true},
	{"instantiated kernel template", "namespace n { template <class T> __global__ void it(T) {} } void f() { n::it<<<1, 1>>>(1); }", "kernel", true, true},
	{"device variable", "__device__ int it = 42;", "device variable", true, true},
	{"static device variable", "static __device__ int it;", "device variable", true, true},
	{"constant variable", "__constant__ const float it[2] = {1, 2};", "device variable", true, true},
	{"managed variable", "__managed__ int it;", "device variable", true, true},
	{"device function", "__device__ int it(int v) { return v; }", "device function", false, true},
	{"host and device function", "__host__ __device__ int it(int v) { return v; }", "device function", false, true},
	{"nothing", "", "", false, false},
}

func TestOffloadArchRule(t *testing.T) {
	useTools(t)
	for _, compiler := range []string{"bundled", "vendor"} {
		for d, extension := range map[ast.Dialect]string{ast.CUDA: ".cu", ast.HIP: ".hip"} {
			for _, row := range offloadArchRows {
				for relocatable, fails := range map[bool]bool{false: row.plain, true: row.relocatable} {
					t.Run(fmt.Sprintf("%s/%s/%s/rdc=%t", compiler, d, row.name, relocatable), func(t *testing.T) {
						t.Parallel()
						source := write(t, t.TempDir(), "unit"+extension, nothingForTheDevice+row.source+"\n")
						options := compile.Options{
							Product: compile.Object, Relocatable: relocatable, Compiler: compiler, Defines: []string{"MAKE(name)=__global__ void name() {}"},
						}
						outputs, messages, err := try(t, options, source)
						if !fails {
							if err != nil || len(outputs) != 1 {
								t.Fatalf("%v\n%s", err, messages)
							}
							return
						}
						if !errors.Is(err, compile.ErrSource) {
							t.Fatalf("got %v\n%s", err, messages)
						}
						place := fmt.Sprintf("%s:%d:", source, strings.Count(nothingForTheDevice, "\n")+1)
						for _, want := range []string{place, "the " + row.kind + " `it", "pass --offload-arch", "[offload-arch]"} {
							if !strings.Contains(messages, want) {
								t.Errorf("the error lacks %q:\n%s", want, messages)
							}
						}
					})
				}
			}
		}
	}
}
