package translate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/translation"
)

// A split says what one input of a set becomes in OpenCL.
type split struct {
	host string
	translation.Program
}

var unitExtensions = []string{".cu", ".hip", ".cpp", ".cc", ".cxx", ".c++"}

// planSplits names the host code and the kernels of each unit. A file that another includes is no unit, and keeps its name.
func (s *Set) planSplits() {
	included, taken := map[string]bool{}, map[string]bool{}
	for _, name := range s.others {
		taken[name] = true
	}
	for i, input := range s.inputs {
		if taken[s.relative[i]] = true; dialect.OfPath(input) == ast.OpenCL {
			continue
		}
		peek(input, func(source string) {
			for _, h := range s.loaderOf(input).Load(input, source).Headers {
				included[h.Path] = true
			}
		})
	}
	s.splits = map[string]*split{}
	var units []string
	for i, input := range s.inputs {
		name, extension := s.relative[i], path.Ext(s.relative[i])
		planned := &split{host: name}
		s.splits[input] = planned
		if absolute, _ := filepath.Abs(input); included[absolute] || !slices.Contains(unitExtensions, strings.ToLower(extension)) {
			continue
		}
		stem := strings.TrimSuffix(name, extension)
		isFree := func(extensions ...string) bool {
			return !slices.ContainsFunc(extensions, func(e string) bool { return taken[stem+e] })
		}
		if dialect.OfPath(name) != 0 {
			if planned.host = stem + ".cpp"; !isFree(".cpp") {
				planned.host = name + ".cpp"
			}
		}
		if !isFree(".cl", ".clcpp") || dialect.OfPath(name) == 0 && !isFree(".cu", ".hip") {
			stem = name
		}
		taken[planned.host], taken[stem+".cl"] = true, true
		planned.Stem, units = path.Base(stem), append(units, input)
	}
	definers := sync.OnceValue(func() map[string]*unit.Header { return s.deviceFunctions(units) })
	externals := sync.OnceValue(s.externalVariables)
	for _, planned := range s.splits {
		planned.IsWanted = func(variable string) bool { return externals()[variable] }
		planned.Definer = func(function string) *unit.Header { return definers()[function] }
	}
}

// deviceFunctions gives the unit that defines each device function with external linkage.
func (s *Set) deviceFunctions(units []string) map[string]*unit.Header {
	definers := map[string]*unit.Header{}
	s.eachRead(units, func(h *unit.Header) {
		outline := h.Outline(ast.CUDA)
		for _, f := range outline.Members {
			if _, defined := f.Node.(*ast.Function); defined && outline.Execution(f.Specs)&ast.OnDevice != 0 && !sema.HasKeyword(f.Specs, "static") {
				definers[f.Name] = h
			}
		}
	})
	return definers
}

// eachRead visits inputs as headers. A fault in one is reported when it is translated itself.
func (s *Set) eachRead(inputs []string, visit func(*unit.Header)) {
	for _, input := range inputs {
		_ = report.Guard(input, func() {
			if h := s.loaderOf(input).Read(input); h != nil {
				visit(h)
			}
		})
	}
}

// externalVariables holds the names of the device variables that some input declares extern.
func (s *Set) externalVariables() map[string]bool {
	names := map[string]bool{}
	s.eachRead(s.inputs, func(h *unit.Header) {
		if h.Tokens.Find("extern") != 0 {
			outline := h.Outline(ast.CUDA)
			for _, v := range outline.Members {
				if v.Kind == sema.Variable && sema.HasKeyword(v.Specs, "extern") && outline.Placed(v.Specs) != ast.SpaceNone {
					names[v.Name] = true
				}
			}
		}
	})
	return names
}

// kernelsFile returns the file of a unit's kernels, which is named after relative.
func (t *translator) kernelsFile(u *unit.Unit, kernels *translation.Kernels, relative string) File {
	stem := strings.TrimSuffix(relative, path.Ext(relative))
	if planned := t.splits[u.Path]; planned != nil {
		stem = path.Join(path.Dir(relative), planned.Stem)
	}
	file := File{Path: stem + kernels.Extension, Text: []byte(kernels.Text.Source), gathered: kernels.Text}
	if t.pretty && t.splits == nil {
		file.Text = t.prettify(u, file.Text, ast.OpenCL)
	}
	return file
}
