//go:build toolchain

package deviceoveropencl_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/headers/deviceoveropencl"
)

func TestLocalMemoryThatCannotBePlaced(t *testing.T) {
	for name, c := range map[string]struct{ source, complaint string }{
		"recursion":   {"int deep(int n) { return n ? deep(n - 1) : KERNPORT_LOCAL(int); }", "_Z4deepi is recursive"},
		"a variable":  {"void *some(int n) { return kernport_local_memory(n, 4); }", "constant size"},
		"a huge size": {"char first() { return KERNPORT_LOCAL(char[1ul << 32])[0]; }", "under 4 GiB"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := installed(t, deviceoveropencl.Core)
			write(t, filepath.Join(dir, "unit.clcpp"), c.source)
			_, err := deviceoveropencl.PlaceLocalMemory([]byte(clang(t, dir, "-include", deviceoveropencl.Core, "-S", "-emit-llvm", "unit.clcpp", "-o", "-")))
			if err == nil || !strings.Contains(err.Error(), c.complaint) {
				t.Errorf("got %v, want an error with %q", err, c.complaint)
			}
		})
	}
}

func TestOnlyKernelsThatReadDynamicMemorySetIt(t *testing.T) {
	dir := installed(t, deviceoveropencl.Core)
	write(t, filepath.Join(dir, "unit.clcpp"), `
int first() { return *(int *)kernport::dynamic_local(); }
void start(__local void *memory) { kernport::set_dynamic_local(memory); }
__kernel void reads(__global int *out, __local void *memory) { start(memory), *out = first(); }
__kernel void ignores(__global int *out, __local void *memory) { kernport::set_dynamic_local(memory), *out = 1; }`)
	placed, err := deviceoveropencl.PlaceLocalMemory([]byte(clang(t, dir, "-include", deviceoveropencl.Core, "-S", "-emit-llvm", "unit.clcpp", "-o", "-")))
	if err != nil {
		t.Fatal(err)
	}
	before, ignores, _ := strings.Cut(string(placed), "@ignores(")
	const call = "call spir_func void @_ZN8kernport17set_dynamic_local"
	if !strings.Contains(before, call) || strings.Contains(ignores, call) {
		t.Errorf("only start should set the pointer:\n%s", placed)
	}
}
