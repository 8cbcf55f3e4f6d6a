package survey

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/lazy"
)

// programMakers holds the calls by which the source's side compiles kernels at run time, by target.
var programMakers = map[ast.Dialect][]string{
	ast.HIP:  {"nvrtcCreateProgram"},
	ast.CUDA: {"hiprtcCreateProgram", "rtc_create_program"},
}

func makesPrograms(text []byte, target ast.Dialect) bool {
	return slices.ContainsFunc(programMakers[target], func(name string) bool { return bytes.Contains(text, []byte(name)) })
}

// CompilesAtRunTime reports whether any input, or the file's includes, calls NVRTC or hiprtc.
func (v *View) CompilesAtRunTime() bool {
	if len(v.inputs) > 1 {
		return v.hasProgramMaker()
	}
	return slices.ContainsFunc(filesOf(v.file), func(f source) bool {
		return slices.ContainsFunc(programMakers[v.target], func(name string) bool { return f.Find(name) != 0 })
	})
}

func (s *Survey) findProgramMaker() bool {
	for _, n := range s.graph().files {
		if n.makesPrograms {
			return true
		}
	}
	return false
}

// A Loading says whether a program reads a file, to compile it while it runs.
type Loading uint8

const (
	// NotLoaded is a file that launches kernels, has main, or shows no sign of being read.
	NotLoaded Loading = iota
	// MaybeLoaded is a file of kernels that no string names, or one that it includes.
	MaybeLoaded
	// Loaded is a file that a string names, or one that it includes.
	Loaded
)

// Loading is for a program that compiles at run time.
func (v *View) Loading() Loading {
	if len(v.inputs) <= 1 {
		return NotLoaded
	}
	return v.loadings()[v.file.Absolute]
}

var fileName = lazy.Regexp(`[\w+-]+(\.\w+)+`)

func (s *Survey) findLoadings() map[string]Loading {
	named, candidates := map[string]bool{}, map[string]Loading{}
	for _, in := range s.inputs {
		in.peek(func(source string) {
			file, path := token.Abridge(source, token.Detail{}), in.Loader.Absolute(in.Path)
			launches := false
			for i, t := range file.Tokens {
				launches = launches || t.Kind == token.ShiftLeft && file.At(i+1).Kind == token.Less
				if t.Kind != token.String || t.InDirective && file.Spelling(file.At(i-1)) == "include" {
					continue
				}
				for _, name := range fileName().FindAllString(file.Text(t.Span), -1) {
					named[strings.Clone(name)] = true
				}
			}
			if n := s.graph().files[path]; launches || n.hasMain || n.makesPrograms {
				return
			}
			if candidates[path] = NotLoaded; file.Find("__global__") != 0 {
				candidates[path] = MaybeLoaded
			}
		})
	}
	loadings := map[string]Loading{}
	for path, loading := range candidates {
		if named[filepath.Base(path)] {
			loading = Loaded
		}
		for _, n := range s.graph().files[path].closure(func(n *node) []*node { return n.includes }) {
			loadings[n.Path] = max(loadings[n.Path], loading)
		}
	}
	return loadings
}

// RunTimeSupport gathers the support headers that the inputs' kernels need at run time. Only the first caller's function is asked.
func (s *Survey) RunTimeSupport(of func(*unit.Unit) []string) []string {
	s.runTimeOnce.Do(func() {
		for i := 0; i < len(s.inputs) && len(s.inputs) > 1; i++ {
			s.inputs[i].load(func(u *unit.Unit) { s.runTimeSupport = append(s.runTimeSupport, of(u)...) })
		}
		slices.Sort(s.runTimeSupport)
		s.runTimeSupport = slices.Compact(s.runTimeSupport)
	})
	return s.runTimeSupport
}
