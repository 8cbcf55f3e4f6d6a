package buildfile

import (
	"bytes"
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/names"
)

// sourceFacts answers the few questions about a build that only its sources can. They are read when first needed.
type sourceFacts struct {
	paths []string
	read  func(path string) []byte
	// needsCXX17 is set if some source includes Thrust or CUB, whose ports for ROCm 7 take no older standard.
	needsCXX17 func() bool
	// hostReadsToolkit is set if some source that is not named as GPU code includes a header of the toolkit.
	hostReadsToolkit func() bool
	// thrustUnits lists the C++ units that include Thrust, directly or not. A host's compiler can read NVIDIA's, and not ROCm's.
	thrustUnits func() []string
}

var (
	sourceExtensions = strings.Fields(".cu .cuh .c .cc .cpp .cxx .h .hh .hpp .hxx")
	includedPath     = lazy.Regexp(`^[ \t]*#[ \t]*include[ \t]*[<"]([^>"\n]+)`)
	directiveLine    = lazy.Regexp(`^[ \t]*#[ \t]*(include|if|endif)(.*)`)
	compilerMacro    = lazy.Regexp(`__(?:CUDACC|NVCC|CUDA_ARCH|CUDA)__`)
)

func newSourceFacts(options Options) *sourceFacts {
	s := &sourceFacts{paths: slices.Concat(slices.Sorted(maps.Keys(options.Renames)), options.Kept), read: func(string) []byte { return nil }}
	s.paths = slices.DeleteFunc(s.paths, func(name string) bool { return !slices.Contains(sourceExtensions, strings.ToLower(path.Ext(name))) })
	s.needsCXX17 = sync.OnceValue(func() bool {
		return s.anyInclude(func(_, header string) bool {
			return strings.HasPrefix(header, "thrust/") || strings.HasPrefix(header, "cub/")
		})
	})
	s.hostReadsToolkit = sync.OnceValue(func() bool {
		return s.anyInclude(func(file, header string) bool {
			return !strings.EqualFold(path.Ext(file), ".cu") && names.IsToolkitHeader(header)
		})
	})
	s.thrustUnits = sync.OnceValue(s.findThrustUnits)
	return s
}

func (s *sourceFacts) findThrustUnits() []string {
	if !s.needsCXX17() {
		return nil
	}
	byBase, includers := map[string][]string{}, map[string][]string{}
	for _, file := range s.paths {
		byBase[path.Base(file)] = append(byBase[path.Base(file)], file)
	}
	var direct []string
	for _, file := range s.paths {
		for _, header := range hostIncludes(s.text(file)) {
			tail := "/" + strings.TrimLeft(header, "./")
			if strings.HasPrefix(header, "thrust/") {
				direct = append(direct, file)
			} else if found := nearest(byBase[path.Base(header)], path.Dir(file), "$/"+header); found != "" && strings.HasSuffix("/"+found, tail) {
				includers[found] = append(includers[found], file)
			}
		}
	}
	units := slices.DeleteFunc(reach(direct, func(file string) []string { return includers[file] }), func(file string) bool {
		return !slices.Contains(cxxExtensions, path.Ext(file))
	})
	return slices.Sorted(slices.Values(units))
}

// directives yields a pattern's match in each line that starts with #. Matching the whole text is many times slower.
func directives(text []byte, pattern *regexp.Regexp) iter.Seq[[][]byte] {
	return func(yield func([][]byte) bool) {
		for line := range bytes.Lines(text) {
			if bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte("#")) {
				if m := pattern.FindSubmatch(line); m != nil && !yield(m) {
					return
				}
			}
		}
	}
}

// hostIncludes returns a source's includes, but for those in a conditional that asks for the GPU's compiler.
func hostIncludes(text []byte) (headers []string) {
	depth, hidden := 0, 0
	for m := range directives(text, directiveLine()) {
		switch name := string(m[1]); {
		case name == "endif":
			if depth--; depth < hidden {
				hidden = 0
			}
		case name != "include":
			if depth++; hidden == 0 && compilerMacro().Match(m[2]) {
				hidden = depth
			}
		case hidden == 0:
			if header := includedPath().FindSubmatch(m[0]); header != nil {
				headers = append(headers, string(header[1]))
			}
		}
	}
	return headers
}

// thrustUnitsUnder returns those in a folder, by their paths from it.
func (r *route) thrustUnitsUnder(folder string) (units []string) {
	if r.to.isClang {
		for _, file := range r.sources.thrustUnits() {
			if rest, ok := strings.CutPrefix(file, folder+"/"); ok || folder == "." {
				units = append(units, rest)
			}
		}
	}
	return units
}

func (s *sourceFacts) anyInclude(test func(file, header string) bool) bool {
	for _, file := range s.paths {
		for m := range directives(s.text(file), includedPath()) {
			if test(file, string(m[1])) {
				return true
			}
		}
	}
	return false
}

func (s *sourceFacts) text(file string) []byte {
	return bytes.TrimPrefix(charset.Text(s.read(file)), []byte(byteOrderMark))
}

// named returns the first source with a base name, or "".
func (s *sourceFacts) named(base string) string {
	if i := slices.IndexFunc(s.paths, func(name string) bool { return path.Base(name) == base }); i >= 0 {
		return s.paths[i]
	}
	return ""
}

// raisesStandard reports whether GPU code must be built with a newer C++ than a flag or number asks for.
func (r *route) raisesStandard(text string) bool {
	return r.to.isClang && (isOldStandard(text) || isOldStandard("-std=c++"+text)) && r.sources.needsCXX17()
}
