package instances

import (
	"strings"
	"testing"
)

// GCC and clang spell one instance differently.
func TestKernels(t *testing.T) {
	for _, signature := range []string{
		"T, C, R\nvoid n::k(T*, size_t, R ...) [with T = long long unsigned int; char C = ';'; R = {{anonymous}::Q, W<int, 2>}; size_t = long unsigned int]\n" +
			"static constexpr auto& Types<Values>::name() [with Values = {float (*)[3], W<int, 2>}]",
		"T, C, R\nvoid n::k(T *, size_t, R...) [T = long long unsigned int, C = ';', R = <(anonymous namespace)::Q, W<int, 2>>]\n" +
			"static auto &Types<float (*)[3], W<int, 2>>::name() [Values = <float (*)[3], W<int, 2>>]",
	} {
		record := marker + signature + "\x00"
		text, err := Kernels([]byte("\x7fELF" + record + record))
		want := "n::k<long unsigned int, ';', Q, W<int, 2>>(kernport::cl::argument<float (*)[3]>::of(kernport_0), kernport::cl::argument<W<int, 2>>::of(kernport_1));"
		if err != nil || strings.Count(text, want) != 1 {
			t.Errorf("%q gives %v:%s", signature, err, text)
		}
	}
}

func TestLambdaIsRefused(t *testing.T) {
	if _, err := Kernels([]byte(marker + "F\nvoid each(F) [with F = main()::<lambda()>]\nname() [with Values = {}]\x00")); err == nil {
		t.Error("a lambda of host code was taken")
	}
}
