package translation

import (
	"fmt"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/lazy"
)

// A GPU is what one of AMD's architectures has.
type GPU struct {
	Name string
	// Images is set if it has textures and surfaces, and OCPFloat8 if HIP converts to NVIDIA's e4m3 and e5m2 on it.
	Images, OCPFloat8 bool
	// SharedBytes is the shared memory that a block can have, and Lanes the default width of a wavefront.
	SharedBytes int64
	Lanes       int
}

// gpus is by the start of a name. The first row that fits is used.
var gpus = []GPU{
	{"gfx950", false, true, 160 << 10, 64},
	{"gfx94", false, false, 64 << 10, 64},
	{"gfx9-4", false, false, 64 << 10, 64},
	{"gfx1", true, true, 64 << 10, 32},
	{"gfx", true, true, 64 << 10, 64},
}

// archForms are loose, since a build file may be for a newer compiler than kernport knows.
var archForms = map[ast.Dialect]struct {
	pattern lazy.Pattern
	example string
}{
	ast.CUDA: {lazy.Regexp(`^(native|(sm|compute)_\d+[a-z]?)$`), "sm_80"},
	ast.HIP:  {lazy.Regexp(`^(native|gfx\d[\w-]*(:\w+[+-])*)$`), "gfx90a"},
}

// SplitArches takes lists with commas apart, and refuses what is no GPU of the target's.
func SplitArches(lists []string, to ast.Dialect) (arches []string, err error) {
	for _, list := range lists {
		for arch := range strings.SplitSeq(list, ",") {
			if form, ok := archForms[to]; ok && !form.pattern().MatchString(arch) {
				return nil, fmt.Errorf("--offload-arch for %s takes a name such as %s, not %q", to, form.example, arch)
			}
			arches = append(arches, arch)
		}
	}
	return arches, nil
}

// GPUs describes those of AMD's among some architectures.
func GPUs(arches []string) (found []GPU) {
	for _, arch := range arches {
		for _, gpu := range gpus {
			if strings.HasPrefix(arch, gpu.Name) {
				gpu.Name, _, _ = strings.Cut(arch, ":")
				found = append(found, gpu)
				break
			}
		}
	}
	return found
}
