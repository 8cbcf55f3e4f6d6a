//go:build toolchain

package diff_test

import "testing"

func TestPatchAppliesIt(t *testing.T) { applyRandomPatches(t, "patch", "-p1") }
