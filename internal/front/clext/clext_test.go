package clext_test

import (
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/front/clext"
)

func TestStates(t *testing.T) {
	const feature = "__opencl_c_subgroups"
	for _, c := range []struct {
		defines, lists string
		want           clext.State
	}{
		{"N=1", "+cl_khr_fp64", clext.Unstated},
		{feature, "", clext.On},
		{feature + "=1", "", clext.On},
		{"", feature, clext.On},
		{"", "-cl_khr_fp64,+" + feature, clext.On},
		{feature, "-" + feature, clext.Off},
		{"", "+" + feature + " -all", clext.Off},
		{"", "-all,+" + feature, clext.On},
	} {
		features, err := clext.Parse(strings.Fields(c.defines), strings.Fields(c.lists))
		if got := features.State(feature); err != nil || got != c.want {
			t.Errorf("-D %q -cl-ext %q: got %v, %v, want %v", c.defines, c.lists, got, err, c.want)
		}
	}
}

func TestBadLists(t *testing.T) {
	for _, list := range []string{"", "+", "+subgroups", "+cl_khr_fp64,", "+-cl_khr_fp64", "+cl_khr_fp64=1"} {
		if _, err := clext.Parse(nil, []string{list}); err == nil {
			t.Errorf("%q is accepted", list)
		}
	}
}
