package rules

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/runtimeoveropencl"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/report"
)

const (
	runtimeFolder = "opencl/"
	stubsHeader   = runtimeFolder + "stubs.h"
)

// compilerNames stand for the macros by which code asks for the vendor's compiler, since libraries must not see those.
var compilerNames = map[ast.Dialect]string{ast.CUDA: "KERNPORT_CUDACC", ast.HIP: "KERNPORT_HIPCC"}

var hostNames = rule{
	Name: "host-names",
	Doc: "Points the host code's includes at the runtime for OpenCL, and embeds the kernels. A name of the toolkit " +
		"that this runtime lacks is an error.",
	Targets: openCL,
	Finish: func(p *pass) {
		for _, d := range p.Tokens.Directives {
			if include, ok := p.Tokens.Include(d); ok && p.Included[d.Start] == nil && IsToolkitHeader(include.Path) && p.open(d.Start) {
				p.includeRuntime(d, include)
			}
		}
		p.eachWord(func(w token.Word, text string) bool {
			_, isVendors := vendorMacro(text)
			_, isQualifier := cxxWordFor[text]
			return isVendors || isQualifier || p.vendorOf(token.Token{Word: w}) != 0 || slices.Contains(textureWords, text) || text == "__noinline__" ||
				libraryNamespaces()[text] || text == "cuda"
		}, p.nameForHost)
		if p.hasPrologue() {
			p.insertAtTop(p.hostPrologue())
		}
	},
}

var textureWords = []string{"texture", "surface"}

func (p *pass) hasPrologue() bool { return p.cl.extension != "" || p.isUnit() && p.Program.Stem != "" }

func (p *pass) hostRuntime() string {
	header, _ := runtimeoveropencl.Header(map[ast.Dialect]string{ast.CUDA: "cuda_runtime.h", ast.HIP: "hip/hip_runtime.h"}[p.From])
	return header
}

func (p *pass) includeRuntime(d token.Directive, include token.Include) {
	header, ok := runtimeoveropencl.Header(include.Path)
	quoted := between(include.Span.Start-1, include.Span.End+1)
	// The device library stands in for libcu++, and each use of another library is an error of its own.
	if !ok && !strings.HasPrefix(include.Path, "cuda/") {
		p.warn(report.NoOpenCL, quoted, "`%s` is not translated to OpenCL, so this include is dropped", include.Path)
	}
	if !ok || header == p.hostRuntime() && p.hasPrologue() {
		p.removeLine(d.Span)
		return
	}
	p.replace(quoted, strconv.Quote(path.Join(p.SupportPath, header)))
	p.support = append(p.support, header)
}

func (p *pass) nameForHost(i int) {
	t, name := p.Tokens.At(i), p.spelling(i)
	m, isVendors := vendorMacro(name)
	_, isQualifier := cxxWordFor[name]
	switch value, _ := p.deviceMacro(name); {
	case p.claimed[t.Start] || !p.isBuiltin(name, t) || p.isMember(i):
	case isVendors && (m.device || value == "" || m.vendor == ast.HIP && (m.platform || m.number != "") || strings.HasPrefix(name, "CUDA")):
	case isVendors && m.number != "" && !p.definesAt(i):
		p.rename(t, value)
	case isVendors:
		p.rename(t, compilerNames[p.From])
	case isQualifier, name == "__noinline__":
		if !p.definesAt(i) && !p.inAttributeList(i) {
			p.removeWord(t.Span)
		}
	case slices.Contains(textureWords, name):
		if p.kind(i+1) == token.Less {
			p.fail(report.NoOpenCL, t, "textures and surfaces are not translated to OpenCL")
		}
	case libraryNamespaces()[name] || name == "cuda":
		if p.kind(i+1) == token.Scope || p.spelling(i-1) == "namespace" && p.kind(i+1) == token.Semicolon {
			p.fail(report.NoOpenCL, t, "the library `%s` is not translated to OpenCL's host code", name)
		}
	case !runtimeoveropencl.Has(name):
		p.fail(report.NoOpenCL, t, "`%s` is not translated to OpenCL", name)
	case p.kind(i+1) == token.LParen && filepath.Ext(p.Path) == ".c":
		p.fail(report.NoOpenCL, t, "the runtime for OpenCL is C++, so a C file cannot call it")
		p.advise(t, "rename the file to .cpp")
	}
}

// hostPrologue gives a unit what the vendor's compiler would, and its kernels.
func (p *pass) hostPrologue() string {
	include := func(header string) string {
		return "#include " + strconv.Quote(path.Join(p.SupportPath, header)) + "\n"
	}
	p.support = append(p.support, p.hostRuntime())
	text := include(p.hostRuntime())
	if slices.ContainsFunc(p.files(), p.asksForCompiler) {
		text = "#define " + compilerNames[p.From] + " 1\n" + text
	}
	if p.cl.extension == "" {
		return text
	}
	p.support = append(p.support, stubsHeader)
	file, needs := strconv.Quote(p.Program.Stem+p.cl.extension), ""
	for _, need := range slices.Compact(slices.Sorted(slices.Values(p.cl.needs))) {
		needs += " | kernport::" + need
	}
	text += include(stubsHeader)
	if needs = strings.Replace(needs, " | ", ", ", 1); p.cl.extension != ".cl" {
		return text + "\nKERNPORT_COMPILED_KERNELS(" + file + needs + ")\n"
	}
	text += "\nstatic kernport::Program &kernport_kernels() {\n  static kernport::Program program(" + file + ", {\n"
	for _, flag := range p.cl.flags {
		text += "#ifdef " + flag + "\n    KERNPORT_DEFINE(" + flag + "),\n#endif\n"
	}
	for _, header := range p.cl.headers {
		text += include(header)
	}
	return text + "#include \"" + p.Program.Stem + p.cl.extension + "\"\n  }" + needs + ");\n  return program;\n}\n"
}

func (p *pass) asksForCompiler(file *token.File) bool {
	return slices.ContainsFunc(file.Words, func(word string) bool {
		m, known := vendorMacro(word)
		return known && m.vendor == p.From && !m.device
	})
}

func (p *pass) addRuntimeFiles(files map[string]string) {
	for name, text := range runtimeoveropencl.Files(p.support...) {
		files[path.Join(support.Folder, name)] = text
	}
}

// isTranslatedHostCode recognises what an earlier translation to OpenCL wrote.
func (p *pass) isTranslatedHostCode() bool {
	return strings.EqualFold(filepath.Ext(p.Path), ".clcpp") || slices.ContainsFunc(p.Tokens.Directives, func(d token.Directive) bool {
		include, _ := p.Tokens.Include(d)
		return strings.Contains(include.Path, support.Folder+"/"+runtimeFolder)
	})
}

// IsOpenCLSupport reports whether a path is that of a support header of OpenCL output.
func IsOpenCLSupport(name string) bool {
	_, inside, found := strings.Cut("/"+filepath.ToSlash(name), "/"+support.Folder+"/")
	for found && strings.Contains(inside, support.Folder+"/") {
		_, inside, _ = strings.Cut(inside, support.Folder+"/")
	}
	return found && (strings.HasPrefix(inside, runtimeFolder) || strings.HasPrefix(inside, "clcpp/") || strings.HasPrefix(inside, "cl_"))
}
