package openclhost

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/gather"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/openclovercuda"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/translation"
)

// An Input is one file of a program. Relative is its path in the output, with slashes.
type Input struct {
	Path, Relative string
	Loader         *unit.Loader
}

// A Port is the plan for the files of some OpenCL programs. Once made, it is safe for concurrent use.
type Port struct {
	translation.Settings
	// inputs and notes are by absolute path.
	inputs map[string]*input
	notes  map[string][]report.Entry
	hosts  []*host
	// usesBindings is set if Khronos's C++ bindings are included, which need Khronos's C headers.
	usesBindings bool
	// optionIndexes holds the results of optionsOf.
	optionIndexes sync.Map
}

type input struct {
	Input
	path string
	// isKernels is set for a file of OpenCL C, and wantsCPU for host code that asks for no other device.
	isKernels, wantsCPU bool
	// reached holds the places of the includes of libraries that a build would read.
	reached map[ast.Pos]bool
	// unit is where its sources go.
	unit    string
	sources []*source
	// strings holds the compacted texts of the sources that are strings.
	strings map[string]bool
}

func (in *input) isKhronos() bool {
	return bindingsHeader().MatchString(in.Relative) || path.Base(path.Dir(in.Relative)) == "CL"
}

// A host is a unit of host code with its includes.
type host struct {
	*input
	code    *gather.Text
	choices []choice
	// dirs are its -I options, and files the .cl files that it names.
	dirs, files []string
	// narrowing holds the places of -cl-single-precision-constant.
	narrowing []gather.Place
	builds    bool
	// creates is its first call of clCreateProgramWithSource, if it has one.
	creates gather.Place
}

// A source is the OpenCL C of one program.
type source struct {
	gather.File
	// For a string, host is the unit that has it, and places says where its bytes are in that unit's code.
	host   *host
	places []ast.Pos
}

func absolute(name string) string {
	whole, _ := filepath.Abs(name) // it fails only if there is no working folder
	return whole
}

// NewPort reads the files, and finds their kernels and build options.
func NewPort(inputs []Input, settings translation.Settings) *Port {
	p := &Port{Settings: settings, inputs: map[string]*input{}, notes: map[string][]report.Entry{}}
	var all []*input
	for _, given := range inputs {
		all = append(all, &input{Input: given, path: absolute(given.Path), reached: map[ast.Pos]bool{}, strings: map[string]bool{}})
		p.inputs[absolute(given.Path)] = all[len(all)-1]
	}
	inHost, inKernels := map[string]bool{}, map[string]bool{}
	var units []*input
	p.eachFile(all, func(in *input, file *token.File) {
		in.isKernels = !IsHost(file) && (dialect.OfPath(in.path) == ast.OpenCL || isKernelFile(file))
		p.usesBindings = p.usesBindings || includes(file, isBindings)
		matters := mayMatter(file)
		for _, h := range in.Loader.Load(in.Path, file.Source).Headers {
			inKernels[h.Path], inHost[h.Path] = inKernels[h.Path] || in.isKernels, inHost[h.Path] || !in.isKernels
			matters = matters || mayMatter(h.Tokens)
		}
		if matters && !in.isKernels && !in.isKhronos() && dialect.OfPath(in.path) == 0 {
			units = append(units, in)
		}
	})
	p.eachFile(all, func(in *input, file *token.File) {
		if in.isKernels = in.isKernels && !inHost[in.path]; in.isKernels && !inKernels[in.path] {
			in.sources = []*source{{File: gather.File{Path: in.path, Tokens: file}}}
		}
	})
	p.eachFile(slices.DeleteFunc(units, func(in *input) bool { return inHost[in.path] }), p.readHost)
	p.nameUnits(all)
	p.checkHosts()
	return p
}

// eachFile passes over the files that cannot be read, which is reported when they are translated.
func (p *Port) eachFile(inputs []*input, visit func(*input, *token.File)) {
	for _, in := range inputs {
		for _, fault := range report.Guard(in.Path, func() {
			if h := in.Loader.Read(in.Path); h != nil {
				visit(in, h.Tokens)
			}
		}) {
			p.notes[in.path] = append(p.notes[in.path], failure(report.Internal, "%s", fault.Message))
		}
	}
}

func mayMatter(file *token.File) bool {
	return IsHost(file) || holdsKernel(file.Source) || strings.Contains(file.Source, "kernel void")
}

// isKernelFile finds OpenCL C under another extension, where a kernel is no macro's argument.
func isKernelFile(file *token.File) bool {
	depth := 0
	for i, t := range file.Tokens {
		if depth += brackets[t.Kind]; depth == 0 && !t.InDirective && file.Words[t.Word] == "__kernel" && file.At(i+1).Kind == token.Ident {
			return true
		}
	}
	return false
}

// hostMacros are those of a usual build, beside the layer's.
var hostMacros = map[string]string{"__linux__": "1", "__unix__": "1", "__GNUC__": "12", "__x86_64__": "1", "__LP64__": "1", "CL_TARGET_OPENCL_VERSION": ""}

func (p *Port) readHost(in *input, file *token.File) {
	h, macros := &host{input: in}, macro.NewState()
	h.code, _ = gather.Units([]gather.File{{Path: in.path, Tokens: file}}, gather.Options{
		Defines: in.Loader.Defines(),
		Find: func(include token.Include, from gather.File) (gather.File, bool) {
			if libraryHeader().MatchString(include.Path) && p.inputs[from.Path] != nil {
				d, _ := from.Tokens.DirectiveAt(include.Span.Start)
				p.inputs[from.Path].reached[d.Start] = true
			}
			if found := in.Loader.Find(include, from.Path); found != nil && !isAPI(include) && !isBindings(include) && !openclovercuda.Owns(filepath.ToSlash(found.Path)) {
				return gather.File{Path: found.Path, Tokens: found.Tokens}, true
			}
			return gather.File{}, false
		},
		Builtin: func(name string) (string, bool) {
			if name == "__cplusplus" && path.Ext(in.Relative) != ".c" {
				return "201703L", true
			} else if value, known := hostMacros[name]; known || !strings.HasPrefix(name, "CL_") || !openclovercuda.Has(name) {
				return value, true
			}
			return "1", true
		},
	})
	flags := token.Lex(defineLines(givenDefines(in.Loader)))
	for _, d := range flags.Directives {
		macros.Apply(flags, d)
	}
	code := token.Lex(h.code.Source)
	r := readStrings(code, macros)
	h.builds = len(r.builds) > 0 || p.usesBindings && code.Find("Program") != 0
	p.hosts = append(p.hosts, h)
	p.checkNames(h, code, macros.Defined)
	for _, t := range r.texts {
		switch {
		case t.isPart || t.value == "":
		case holdsKernel(t.value):
			p.readSource(h, *t)
		default:
			h.readOptions(*t, t.isCertain && slices.Equal(r.builds, []int{t.function}))
			if dialect.OfPath(t.value) == ast.OpenCL {
				h.files = append(h.files, path.Base(t.value))
			}
		}
	}
	has := func(kind string) bool { return code.Find("CL_DEVICE_TYPE_"+kind) != 0 }
	in.wantsCPU = has("CPU") && !has("GPU") && !has("ALL") && !has("DEFAULT") && code.Find("CL_DEVICE_TYPE") == 0
	if call := code.Find("clCreateProgramWithSource"); call != 0 {
		at := code.Tokens[slices.IndexFunc(code.Tokens, func(t token.Token) bool { return t.Word == call })]
		h.creates = h.code.Origin(at.Start)
	}
}

// readSource takes a string of kernels. Lines of #define with holes, at its start, are its options.
func (p *Port) readSource(h *host, t text) {
	if last := strings.LastIndex(t.value, hole); last >= 0 {
		end := last + strings.IndexByte(t.value[last:]+"\n", '\n')
		if rest := defineLine().ReplaceAllString(t.value[:end], ""); strings.TrimSpace(pragmaLine().ReplaceAllString(rest, "")) != "" {
			p.note(h.code.Origin(t.places[last]), 1, failure(report.KernelSource, "this part of a kernel's source is made at run time"))
			return
		}
		h.readOptions(t.slice(0, end), false)
		t = t.slice(end, len(t.value))
	}
	at := h.code.Origin(t.places[0])
	if !isBalanced(t.value) {
		p.note(at, 1, warning(report.KernelSource, "this string is not the whole of a kernel's source, so it is not translated"))
		return
	}
	owner := p.inputs[at.File.Path]
	if owner == nil {
		owner = h.input
	}
	if compact := compacted(t.value); !owner.strings[compact] {
		owner.strings[compact] = true
		file := gather.File{Path: owner.path + stringSuffix, Tokens: token.Lex(t.value)}
		owner.sources = append(owner.sources, &source{File: file, host: h, places: t.places})
	}
}

// stringSuffix makes a path for a string from that of its file.
const stringSuffix = ".string.cl"

func (p *Port) nameUnits(all []*input) {
	taken := map[string]bool{}
	for _, in := range all {
		taken[in.Relative] = true
	}
	for _, in := range slices.DeleteFunc(slices.Clone(all), func(in *input) bool { return in.sources == nil }) {
		stem := strings.TrimSuffix(in.Relative, path.Ext(in.Relative))
		if !in.isKernels {
			stem += "_kernels"
		}
		for in.unit = dialect.Rename(stem+".cl", p.To); taken[in.unit]; in.unit = dialect.Rename(stem+".cl", p.To) {
			stem += "_cl"
		}
		taken[in.unit] = true
	}
}

func (p *Port) checkHosts() {
	hasSources := slices.ContainsFunc(slices.Collect(maps.Values(p.inputs)), func(in *input) bool { return in.sources != nil })
	for _, h := range p.hosts {
		if h.creates.File.Tokens != nil && !hasSources && !slices.ContainsFunc(p.notes[h.path], func(e report.Entry) bool { return e.Kind == report.KernelSource }) {
			entry := warning(report.KernelSource, "the source of this program is not among the inputs")
			entry.Advice = "translate its .cl files in the same command"
			p.note(h.creates, len("clCreateProgramWithSource"), entry)
		}
		for _, at := range h.narrowing {
			entry := warning(report.Differs, "-cl-single-precision-constant is not applied, so constants such as 0.1 stay double")
			entry.Advice = "write them as 0.1f in the kernels"
			p.note(at, 1, entry)
		}
	}
}

func (p *Port) note(at gather.Place, length int, entry report.Entry) {
	entry.Span = spanAt(at, length)
	p.notes[at.File.Path] = append(p.notes[at.File.Path], entry)
}

func spanAt(at gather.Place, length int) ast.Span {
	return ast.Span{Start: at.Offset, End: min(at.Offset+ast.Pos(length), ast.Pos(len(at.File.Tokens.Source)))}
}

func failure(kind *report.Kind, format string, args ...any) report.Entry {
	return report.Entry{Kind: kind, Severity: diag.Error, Message: fmt.Sprintf(format, args...)}
}

func warning(kind *report.Kind, format string, args ...any) report.Entry {
	return report.Entry{Kind: kind, Severity: diag.Warning, Message: fmt.Sprintf(format, args...)}
}

// hostsOf returns the units that may build a file's kernels: those that name it, and those in the nearest folder that has any.
func (p *Port) hostsOf(in *input) (naming, near []*host) {
	for _, h := range p.hosts {
		if slices.Contains(h.files, path.Base(in.Relative)) && !p.hasNearer(h, in) {
			naming = append(naming, h)
		}
	}
	for folder := in.Relative; folder != "." && !slices.ContainsFunc(near, func(h *host) bool { return h.builds }); {
		folder = path.Dir(folder)
		near = slices.DeleteFunc(slices.Clone(p.hosts), func(h *host) bool {
			return folder != "." && !strings.HasPrefix(h.Relative, folder+"/") && !slices.Contains(naming, h)
		})
	}
	return naming, near
}

// hasNearer reports whether another file of the same name shares more of its path with a host.
func (p *Port) hasNearer(h *host, in *input) bool {
	shared := func(other *input) (folders int) {
		for folder := path.Dir(other.Relative); folder != "."; folder = path.Dir(folder) {
			if strings.HasPrefix(h.Relative, folder+"/") {
				folders++
			}
		}
		return folders
	}
	for _, other := range p.inputs {
		if path.Base(other.Relative) == path.Base(in.Relative) && shared(other) > shared(in) {
			return true
		}
	}
	return false
}

// Unit returns the path of the unit that an input's kernels go to, or "".
func (p *Port) Unit(name string) string { return p.inputs[absolute(name)].unit }

// Support returns the layer's files, by path from the output's root.
func (p *Port) Support() map[string]string {
	files := map[string]string{supportFolder + openclovercuda.Launch: support.Text(openclovercuda.Launch)}
	for name, text := range openclovercuda.Files(p.To) {
		files[supportFolder+name] = text
	}
	return files
}

const supportFolder = "kernport/"
