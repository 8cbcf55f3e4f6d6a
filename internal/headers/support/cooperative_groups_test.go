//go:build toolchain

package support_test

import "testing"

func TestCooperativeGroupValues(t *testing.T) {
	simulate(t, "cooperative_groups/values.cu")
	buildForAMD(t, "cooperative_groups/values.cu")
	buildForNVIDIA(t, "cooperative_groups/values.cu")
}

func TestCooperativeGroupsOverWholeWavefronts(t *testing.T) {
	simulate(t, "cooperative_groups/native.cu")
}
