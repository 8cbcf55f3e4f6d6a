//go:build toolchain

package toolchain

import (
	"os"
	"path/filepath"
	"testing"
)

// PoCL can report success without running a kernel, so the other tests rest on this one.
func TestProbeRunsTheKernel(t *testing.T) {
	dir := t.TempDir()
	const source = "__kernel void probe(__global int *out) { out[get_global_id(0)] = 100 * get_group_id(0) + get_local_id(0); }"
	if err := os.WriteFile(filepath.Join(dir, "k.cl"), []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	CheckOpenCL(t, dir, "k.cl", "CL1.2")
	if values := Probe(t, dir, "k.cl", "CL3.0"); len(values) != 64 || values[5] != 5 || values[63] != 131 {
		t.Errorf("got %v", values)
	}
}
