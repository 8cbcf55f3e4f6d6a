package survey

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/report"
)

// inclusions holds the absolute paths that inputs include.
type inclusions struct{ byOpenCL, byOthers map[string]bool }

func (s *Survey) findInclusions() inclusions {
	found := inclusions{map[string]bool{}, map[string]bool{}}
	for _, in := range s.inputs {
		paths := found.byOthers
		if dialect.OfPath(in.Path) == ast.OpenCL {
			paths = found.byOpenCL
		} else if s.target != ast.OpenCL {
			continue
		}
		in.load(func(u *unit.Unit) {
			for _, h := range u.Headers {
				paths[h.Path] = true
			}
		})
	}
	return found
}

// IsIncludedByOpenCL reports whether an input in OpenCL C includes the file, which plain C in it would not show.
func (v *View) IsIncludedByOpenCL() bool { return v.included().byOpenCL[v.file.Absolute] }

var unitExtensions = []string{".cu", ".hip", ".cpp", ".cc", ".cxx", ".c++"}

// HasKernelsFile reports whether an input that goes to OpenCL is compiled by itself. A file that another includes is not.
func (s *Survey) HasKernelsFile(in Input) bool {
	return slices.Contains(unitExtensions, strings.ToLower(filepath.Ext(in.Path))) && !s.included().byOthers[in.Loader.Absolute(in.Path)]
}

// Definer returns the unit that defines a device function with external linkage, or nil.
func (s *Survey) Definer(function string) *unit.Header {
	if in, found := s.definers()[function]; found {
		return in.Loader.Read(in.Path)
	}
	return nil
}

func (s *Survey) findDefiners() map[string]Input {
	definers := map[string]Input{}
	for _, in := range s.inputs {
		if !s.HasKernelsFile(in) {
			continue
		}
		in.read(func(h *unit.Header) {
			outline := h.Outline(ast.CUDA)
			for _, f := range outline.Members {
				if f.IsDefinition() && outline.Execution(f.Specs)&ast.OnDevice != 0 && !sema.HasKeyword(f.Specs, "static") {
					definers[kept(f.Name)] = in
				}
			}
		})
	}
	return definers
}

// IsDeclaredExtern reports whether any input declares a device variable extern.
func (s *Survey) IsDeclaredExtern(variable string) bool { return s.externals()[variable] }

func (s *Survey) findExternals() map[string]bool {
	externals := map[string]bool{}
	for _, in := range s.inputs {
		in.read(func(h *unit.Header) {
			if h.Tokens.Find("extern") == 0 {
				return
			}
			outline := h.Outline(ast.CUDA)
			for _, v := range outline.Members {
				if v.Kind == sema.Variable && sema.HasKeyword(v.Specs, "extern") && outline.Placed(v.Specs) != ast.SpaceNone {
					externals[kept(v.Name)] = true
				}
			}
		})
	}
	return externals
}

// read visits an input as a header. A fault in it is reported when it is translated itself.
func (in Input) read(visit func(*unit.Header)) {
	_ = report.Guard(in.Path, func() {
		if h := in.Loader.Read(in.Path); h != nil {
			visit(h)
		}
	})
}
