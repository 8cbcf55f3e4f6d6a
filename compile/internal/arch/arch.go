package arch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/lazy"
)

// An Arch is a GPU's name, such as sm_80, gfx90a or gfx90a:xnack+.
type Arch string

// Native stands for the GPUs of this machine.
const Native = "native"

// families lists the names, and whether the bundled clang knows them.
var families = []struct {
	dialect ast.Dialect
	bundled bool
	names   []string
}{
	{ast.CUDA, true, strings.Fields("sm_35 sm_37 sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 sm_80 sm_86 sm_87 sm_89 sm_90 sm_90a")},
	{ast.CUDA, false, strings.Fields(`sm_88 sm_100 sm_100a sm_100f sm_101 sm_101a sm_101f sm_103 sm_103a sm_103f
		sm_110 sm_110a sm_110f sm_120 sm_120a sm_120f sm_121 sm_121a sm_121f`)},
	{ast.HIP, true, strings.Fields(`gfx700 gfx701 gfx702 gfx703 gfx704 gfx705 gfx801 gfx802 gfx803 gfx805 gfx810
		gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90a gfx90c gfx940 gfx941 gfx942 gfx1010 gfx1011 gfx1012 gfx1013
		gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1200 gfx1201`)},
	{ast.HIP, false, strings.Fields("gfx950 gfx1153")},
}

// Example is the arch that advice names, and that a unit is read for when none is given.
var Example = map[ast.Dialect]Arch{ast.CUDA: "sm_80", ast.HIP: "gfx90a", ast.OpenCL: "gfx90a"}

var features = lazy.Regexp(`^gfx\w+(:(xnack|sramecc)[+-]){1,2}$`)

// Processor returns the name without AMD's features.
func (a Arch) Processor() string {
	name, _, _ := strings.Cut(string(a), ":")
	return name
}

func (a Arch) family() (dialect ast.Dialect, bundled bool) {
	for _, f := range families {
		if slices.Contains(f.names, a.Processor()) {
			return f.dialect, f.bundled
		}
	}
	return 0, false
}

// Bundled reports whether the bundled backend can build for it.
func (a Arch) Bundled() bool {
	_, bundled := a.family()
	return bundled
}

// Range describes the arches of a dialect that the bundled backend builds for.
func Range(d ast.Dialect) string {
	for _, f := range families {
		if f.dialect == d && f.bundled {
			return f.names[0] + " to " + f.names[len(f.names)-1]
		}
	}
	return ""
}

// Parse reads the values of --offload-arch, each of which may be a list, for code in a dialect.
func Parse(ctx context.Context, values []string, d ast.Dialect) ([]Arch, error) {
	var arches []Arch
	for _, value := range values {
		for name := range strings.SplitSeq(value, ",") {
			found := []Arch{Arch(name)}
			if name == Native {
				if found = native(ctx, d, os.DirFS("/sys")); found == nil {
					return nil, fmt.Errorf("--offload-arch native found no %s GPU here; name an arch, such as %s", vendors[Example[d].dialect()], Example[d])
				}
			}
			for _, a := range found {
				if err := a.check(d); err != nil {
					return nil, err
				}
				if !slices.Contains(arches, a) {
					arches = append(arches, a)
				}
			}
		}
	}
	return arches, nil
}

var vendors = map[ast.Dialect]string{ast.CUDA: "NVIDIA", ast.HIP: "AMD"}

func (a Arch) dialect() ast.Dialect {
	d, _ := a.family()
	return d
}

func (a Arch) check(d ast.Dialect) error {
	switch own := a.dialect(); {
	case own == 0:
		return fmt.Errorf("%q is not an offload arch; the nearest are %s", a, strings.Join(nearest(a.Processor()), ", "))
	case string(a) != a.Processor() && !features().MatchString(string(a)):
		return fmt.Errorf("%q has a feature that is not known; AMD's arches take :xnack+, :xnack-, :sramecc+ and :sramecc-", a)
	case own != Example[d].dialect():
		return fmt.Errorf("%s is an %s arch, and this is compiled as %s; pass --to %s, or an arch such as %s",
			a, vendors[own], d, strings.ToLower(own.String()), Example[d])
	}
	return nil
}

func nearest(name string) []string {
	name = strings.Replace(strings.ToLower(name), "compute_", "sm_", 1)
	var names []string
	for _, f := range families {
		names = append(names, f.names...)
	}
	distance := func(other string) int { return smetrics.WagnerFischer(name, other, 1, 1, 1) }
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(smetrics.JaroWinkler(name, b, 0, 6), smetrics.JaroWinkler(name, a, 0, 6)))
	})
	return names[:3]
}
