package buildfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/project/buildfile"
)

// Four times the text must not take much more than four times the allocations.
func TestAllocationsFollowSize(t *testing.T) {
	const rule = "a%[1]d.o: a.cu\n\tnvcc $(FLAGS) $(V%[1]d) -I$(V%[1]d) -c a.cu\n"
	for name, c := range map[string]struct{ first, repeated string }{
		"appended":  {"", "FLAGS += -DX%[1]d $(V%[2]d)\n" + rule},
		"chained":   {"V0 = -std=c++14\n", "V%[2]d = $(V%[1]d)\n" + rule},
		"compilers": {"C0 = nvcc\n", "C%[2]d = $(C%[1]d)\n"},
	} {
		t.Run(name, func(t *testing.T) {
			allocations := func(n int) float64 {
				text := []byte(c.first)
				for i := range n {
					text = fmt.Appendf(text, c.repeated, i, i+1)
				}
				return testing.AllocsPerRun(1, func() {
					out, _ := tree{"Makefile": text, "a.cu": nil}.migrate(buildfile.Options{To: ast.HIP}, false)
					if strings.Contains(string(out["Makefile"]), "nvcc") {
						t.Error("the makefile is not translated")
					}
				})
			}
			if small, large := allocations(200), allocations(800); large > 5*small {
				t.Errorf("%.0f allocations grow to %.0f", small, large)
			}
		})
	}
}
