package stage

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/compile/internal/store"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/translate"
)

// A Program is CUDA or HIP sources as host code and kernels for OpenCL, or as a HIP port, in a folder that is named after its content.
type Program struct {
	Root string
	// Units holds the host code of each source that no other includes. Dirs are for -I.
	Units, Dirs []string
	// Sources gives the user's file for each of Units.
	Sources []string
	// Runtimes gives, for each of Units that starts by including the runtime for OpenCL, that header's path under the support folder.
	Runtimes map[string]string
	// HasKernels is set if a unit for OpenCL has some.
	HasKernels bool
}

// forMaintainers are the warnings that matter only to one who keeps the translation.
var forMaintainers = []string{report.EmptyFile.Name, report.NeedsCompile.Name, report.LaunchBounds.Name}

// PrepareProgram translates sources, and the headers that they include. There is no program if a diagnostic is an error.
func PrepareProgram(sources []*Source, options translate.Options, scratch string) (*Program, []diag.Diagnostic, error) {
	names, included := withHeaders(sources, options)
	set, err := translate.NewSet(names, options)
	if err != nil {
		return nil, nil, err
	}
	var diagnostics []diag.Diagnostic
	files, p, failed := map[string][]byte{}, &Program{Runtimes: map[string]string{}}, false
	var top string
	for r := range set.Results() {
		for _, d := range r.Diagnostics {
			if !slices.Contains(forMaintainers, d.Name) && !slices.Contains(diagnostics, d) {
				diagnostics = append(diagnostics, d)
			}
		}
		if failed = failed || r.Failed() || r.Files == nil; failed {
			continue
		}
		top = filepath.Join(filepath.Dir(rooted(r.Input)), strings.Repeat("../", strings.Count(r.Files[0].Path, "/")))
		for _, f := range r.Files {
			// A port for another vendor is translated again, and its own lines are those to name then.
			if files[filepath.Join(top, f.Path)] = f.Text; options.To == ast.OpenCL {
				files[filepath.Join(top, f.Path)] = markFile(f, r.Input)
			}
		}
		for _, header := range r.Support {
			files[filepath.Join(top, header.Path)] = header.Text
			p.HasKernels = p.HasKernels || strings.HasSuffix(header.Path, support.RuntimeFolder+"stubs.h")
		}
		if !included[absolute(r.Input)] {
			p.Units, p.Sources = append(p.Units, filepath.Join(top, r.Files[0].Path)), append(p.Sources, r.Input)
		}
	}
	if failed {
		return nil, diagnostics, nil
	}
	p.Root, err = store.Put("sources", files, scratch)
	for i, path := range p.Units {
		p.Units[i] = filepath.Join(p.Root, path)
		p.Runtimes[p.Units[i]] = leadingRuntime(files[path])
	}
	for _, dir := range options.IncludeDirs {
		p.Dirs = append(p.Dirs, filepath.Join(p.Root, rooted(dir)), absolute(dir))
	}
	return p, diagnostics, err
}

var runtimeInclude = lazy.Regexp(`(?:^|/)kernport/(opencl/(?:cuda|hip/hip)_runtime\.h)$`)

// leadingRuntime returns the runtime's header if a unit includes it before anything that it could change, or be changed by.
func leadingRuntime(text []byte) string {
	file, next := token.Lex(string(text)), 0
	for _, d := range file.Directives {
		include, _ := file.Include(d)
		found := runtimeInclude().FindStringSubmatch(include.Path)
		switch {
		case d.First != next:
			return ""
		case found != nil:
			return found[1]
		case d.Name != "line" && !compilerMark().MatchString(file.Text(d.Span)):
			return ""
		}
		next = d.Limit
	}
	return ""
}

// compilerMark matches the definition that stands for __CUDACC__ or __HIPCC__, which the runtime does not read.
var compilerMark = lazy.Regexp(`^#define KERNPORT_(CUDA|HIP)CC 1\s*$`)

// withHeaders lists the sources and all that they include, the support headers of an earlier translation too.
func withHeaders(sources []*Source, options translate.Options) (paths []string, included map[string]bool) {
	for _, s := range sources {
		paths = append(paths, s.Name)
	}
	loader := unit.NewLoader(unit.Search{Dirs: options.IncludeDirs, Defines: options.Defines, IsToolkit: names.IsToolkitHeader, IsSupport: support.IsForOpenCL})
	included = map[string]bool{}
	for _, s := range sources {
		u := loader.Load(s.Name, s.tokens[s.Name].Source)
		for _, h := range slices.Concat(u.Headers, askedFor(loader, u)) {
			if !included[h.Path] {
				included[h.Path], paths = true, append(paths, unit.Shown(h.Path))
			}
		}
	}
	return paths, included
}

// askedFor returns the headers that a unit's __has_include finds. The mirror must have them, even if nothing includes them.
func askedFor(loader *unit.Loader, u *unit.Unit) (headers []*unit.Header) {
	for _, from := range append([]*unit.Header{{Path: u.Path, Tokens: u.Tokens}}, u.Headers...) {
		for _, operand := range macro.Queries(from.Tokens) {
			for _, name := range u.Macros.HeaderNames(from.Tokens, operand) {
				if h := loader.Find(name, from.Path); h != nil {
					headers = append(headers, h)
				}
			}
		}
	}
	return headers
}

// IsHostCodeForOpenCL reports whether the source is what a translation to OpenCL wrote for the host.
func (s *Source) IsHostCodeForOpenCL() bool {
	file := s.tokens[s.Name]
	return slices.ContainsFunc(file.Directives, func(d token.Directive) bool {
		include, _ := file.Include(d)
		return support.IsForOpenCL(include.Path) && strings.Contains(include.Path, "/opencl/")
	})
}

var vectorSize = lazy.Regexp(`vector_size(__)?\s*\(`)

// DeclaresVectors reports whether the source or one of its headers may have vector types of the compiler's own.
func (s *Source) DeclaresVectors() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.tokens)), func(file *token.File) bool {
		return strings.Contains(file.Source, "ext_vector_type") || strings.Contains(file.Source, "vector_size") && vectorSize().MatchString(file.Source)
	})
}

// Includes reports whether the source or one of its headers includes a file, in a branch that a build with some -D flags may take.
func (s *Source) Includes(header string, defines []string) bool {
	flags := macro.State{Outside: func(name string) (defined, value macro.Value) {
		mayBeSet := strings.HasPrefix(name, "__") || slices.ContainsFunc(slices.Collect(maps.Values(s.tokens)), func(file *token.File) bool {
			return macro.Scope{macro.Collect(file)}.Lookup(name) != nil
		})
		return macro.Value{Known: !mayBeSet}, macro.Value{Known: !mayBeSet}
	}}
	for _, define := range defines {
		if line := token.Lex(unit.DefineLine(define)); len(line.Directives) > 0 {
			flags.Apply(line, line.Directives[0])
		}
	}
	for _, file := range s.tokens {
		for _, d := range file.Directives {
			if include, _ := file.Include(d); include.Path == header && !slices.ContainsFunc(file.Conditionals(), func(c *token.Conditional) bool {
				i := slices.IndexFunc(c.Branches, func(b *token.Branch) bool { return b.Body.Contains(d.Start) })
				return i >= 0 && !flags.Taken(file, c)[i]
			}) {
				return true
			}
		}
	}
	return false
}

// prepareKernels translates a source's device code alone. There is no unit if a diagnostic is an error.
func (s *Source) prepareKernels(options translate.Options, scratch string) (*Unit, []diag.Diagnostic, error) {
	r, err := translate.Source(s.Name, []byte(s.tokens[s.Name].Source), options)
	if err != nil {
		return nil, nil, err
	}
	diagnostics := slices.DeleteFunc(r.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Name == report.HostCode.Name || d.Name == report.NeedsCompile.Name
	})
	if r.Failed() || r.Files == nil {
		return nil, diagnostics, nil
	}
	name := unsafe().ReplaceAllString(r.Files[0].Path, "_")
	files := map[string][]byte{name: markFile(r.Files[0], s.Name)}
	for _, header := range r.Support {
		files[header.Path] = header.Text
	}
	root, err := store.Put("sources", files, scratch)
	return &Unit{Path: filepath.Join(root, name)}, diagnostics, err
}
