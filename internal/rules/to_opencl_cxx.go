package rules

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/deviceoveropencl"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/report"
)

var cxxLimits = rule{
	Name:    "cxx-limits",
	Doc:     "Refuses what C++ for OpenCL cannot do: recursion, virtual functions, pointers to functions, the heap and launches. A string outside printf gets a copy that a generic pointer can reach.",
	Targets: openCL,
	Start: func(p *pass) {
		recursions := p.Info.Calls().Recursions()
		for _, f := range p.Info.Functions {
			if recursions[f] != nil && f.Symbol != nil && !f.Template && !sema.HasKeyword(f.Symbol.Specs, "constexpr") && len(slices.DeleteFunc(slices.Clone(p.Info.Named(f.Symbol.Name)), func(s *sema.Symbol) bool {
				return !isDefinition(s)
			})) == 1 && !p.isKnownToOpenCL(f.Symbol.Name) {
				p.fail(report.NoOpenCL, recursions[f], "`%s` is recursive, which OpenCL does not allow", f.Symbol.Name)
			}
		}
		ast.Walk(p.Tree, p.checkCXX)
	},
}

func (p *pass) checkCXX(node ast.Node) bool {
	what := ""
	switch n := node.(type) {
	case *ast.Call:
		if name, _ := p.callee(n); name == "printf" && len(n.Args) > 0 {
			p.printFormat(n)
			p.checkPrintedStrings(n)
		}
		if name := sema.LastName(n.Fun); strings.Contains(strings.ToLower(name), "assert") || name == "printf" || name == "_Pragma" || p.Macros.Lookup(name) != nil {
			return false
		}
	case *ast.Directive, *ast.Attribute, *ast.Asm:
		return false
	case *ast.Keyword:
		what = map[string]string{"virtual": "virtual functions"}[n.Text]
	case *ast.Launch:
		what = "launches from device code"
	case *ast.Try:
		what = "exceptions"
	case *ast.New:
		if n.Placement == nil {
			what = "heap"
		}
	case *ast.Declarator:
		if n.Signature() == nil && slices.ContainsFunc(n.Derived, isSignature) && p.Info.FunctionAt(n.Start) != nil {
			what = "pointers to functions"
		} else if _, isList := n.Init.(*ast.InitList); isArrayDeclarator(n) && (!isList || sema.Depth(n.Derived, false) == 0) {
			return false
		}
	case *ast.Literal, *ast.Concat:
		if literal, ok := n.(*ast.Literal); !ok || literal.Kind == ast.String {
			p.wrap(n, "KERNPORT_STRING(", ")")
			return false
		}
	}
	if what != "" {
		p.fail(report.NoOpenCL, node, "OpenCL has no %s", what)
	}
	return true
}

// checkPrintedStrings refuses %s of anything but literals, which is all that OpenCL's printf takes.
func (p *pass) checkPrintedStrings(call *ast.Call) {
	for _, arg := range call.Args {
		if t := p.Info.TypeOf(arg); t.Base == "char" && len(t.Derived) == 1 && !strings.Contains(p.text(arg), `"`) {
			p.fail(report.NoOpenCL, arg, "OpenCL's printf takes only literal strings")
		}
	}
}

var cxxQualifiers = rule{
	Name: "cxx-qualifiers",
	Doc: "Drops execution and address spaces in C++ for OpenCL, where pointers are generic and variables global by default. " +
		"Kernels become functions, which `kernport compile` wraps.",
	Targets: openCL,
	Node: func(p *pass, node ast.Node) {
		switch n := node.(type) {
		case *ast.ExecutionSpec:
			if n.Execution == ast.Kernel {
				p.rename(n, "KERNPORT_KERNEL")
			} else {
				p.removeWord(n.Span)
			}
		case *ast.SpaceSpec:
			if n.Space != ast.SpaceNumbered && n.Space != ast.SpaceShared {
				p.removeWord(n.Span)
			}
		case *ast.Record:
			p.openToFriends(n)
		case *ast.Attribute:
			if n.Name == "__launch_bounds__" || n.Name == "__maxnreg__" {
				p.translateAttribute(n)
			}
		}
	},
}

// openToFriends makes a class public in place of its friends' prototypes, which clang takes for other functions in OpenCL.
func (p *pass) openToFriends(r *ast.Record) {
	isFriend := func(member ast.Stmt) bool {
		specs, d := functionOf(member)
		_, defined := withoutTemplate(member).(*ast.Function)
		return d != nil && !defined && sema.HasKeyword(specs, "friend")
	}
	if r.Body == nil || !slices.ContainsFunc(r.Body.List, isFriend) {
		return
	}
	p.insert(r.Body.Start+1, " public:")
	for _, member := range r.Body.List {
		if label, ok := member.(*ast.Label); ok {
			p.replace(label, "public:")
		} else if isFriend(member) {
			p.removeLine(member.Range())
		}
	}
}

// ptxHeaders drops the needs of the step that lowers PTX: the library's headers go by the names that it wrote.
var ptxHeaders = rule{
	Name: "inline-ptx",
	Node: func(p *pass, node ast.Node) {
		if asm, ok := node.(*ast.Asm); ok {
			if template, whole := p.stringValue(asm.Template); whole && strings.TrimSpace(template) == "" {
				p.edits = slices.Insert(p.edits, 0, p.editOf(asm.Span, "(void)0"+strings.Repeat(";", strings.Count(p.text(between(asm.End-1, asm.End)), ";"))))
			} else if amdPattern().MatchString(template) {
				p.fail(report.InlinePTX, asm, "AMD's assembly has no OpenCL equivalent")
			}
		}
	},
}

var cxxNames = rule{
	Name: "cxx-names",
	Doc: "Includes the headers of the device library that C++ for OpenCL names, makes long long 64 bits, and renames " +
		"those names of yours that OpenCL reserves. Any other name of the toolkit or of std is an error.",
	Targets: openCL,
	Finish: func(p *pass) {
		renamed := map[string]bool{}
		p.eachWord(func(token.Word, string) bool { return true }, func(i int) {
			if t := p.Tokens.At(i); !p.claimed[t.Start] && p.open(t.Start) && !p.isDirectiveWord(i) {
				p.nameForCXX(i, renamed)
			}
		})
		p.shortenLongs()
		p.writeLibraryIncludes(slices.Sorted(maps.Keys(renamed)))
	},
}

var (
	cxxWordFor = map[string]string{"__global__": "KERNPORT_KERNEL", "__constant__": "", "__managed__": "", "__device__": "", "__host__": ""}
	// keptByCXX are reserved in OpenCL C, and mean in C++ for OpenCL what they do in CUDA.
	keptByCXX   = wordSet("half private restrict uniform uchar ushort uint ulong")
	writtenHere = wordSet("barrier get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups")
)

func (p *pass) nameForCXX(i int, renamed map[string]bool) {
	t, name := p.Tokens.At(i), p.spelling(i)
	_, isVector := dialect.VectorType(name, ast.OpenCL)
	own := p.Info.Lookup(name, t.Start)
	isOwn := own != nil || p.Macros.Lookup(name) != nil
	header, inLibrary := p.libraryHeader(i)
	spelling, respelled := cxxWordFor[name]
	switch value, isSettled := p.deviceMacro(name); {
	case name == "long" && (p.spelling(i+1) == "double" || p.spelling(i+1) == "long"):
		p.remove(between(t.Start, p.Tokens.At(i+1).Start))
	case respelled && spelling == "" && !p.definesAt(i), name == "register":
		p.removeWord(t.Span)
	case respelled:
		p.rename(t, spelling)
	case isSettled && value != "" && !isOwn:
		p.rename(t, value)
	case writtenHere()[name] && p.Info.Declares(name):
		p.rename(t, p.unusedName(name+"_"))
	case reservedWords()[name] && !keptByCXX()[name] && !inLibrary, isVector && isOwn && !inLibrary,
		own != nil && (name == "half" && own.IsType() || keptByCXX()[name] && !p.repeatsBuiltin(own)):
		renamed[name] = true
	case p.isMember(i):
	case inLibrary && (own == nil || own.Kind == sema.Func || p.kind(i-1) == token.Scope && !own.IsType()):
		p.need(header, t)
	case isOwn || p.definesAt(i) || p.kind(i+1) == token.Paste || p.kind(i-1) == token.Paste || p.isAttributeWord(i):
	default:
		p.refuseName(i)
	}
}

func (p *pass) isAttributeWord(i int) bool {
	return strings.HasPrefix(p.spelling(i), "__attribute") || p.inAttributeList(i) || p.spelling(i) == "__launch_bounds__"
}

// qualifiedAt spells the name that ends with token i, through aliases of namespaces.
func (p *pass) qualifiedAt(i int) string {
	name := p.spelling(i)
	for ; p.kind(i-1) == token.Scope && p.kind(i-2) == token.Ident; i -= 2 {
		name = p.spelling(i-2) + "::" + name
	}
	return name
}

// libraryHeader finds the header of the device library that defines the name at token i.
func (p *pass) libraryHeader(i int) (string, bool) {
	name := p.qualifiedAt(i)
	if header, ok := deviceoveropencl.Header(name); ok || strings.Contains(name, "::") {
		return header, ok
	}
	if p.kind(i+1) != token.Scope && p.Info.Lookup(name, p.Tokens.At(i).Start) != nil && !p.isUsingName(i) {
		return "", false
	}
	return deviceoveropencl.Header("std::" + name)
}

func (p *pass) isUsingName(i int) bool {
	s := p.Info.Lookup(p.spelling(i), p.Tokens.At(i).Start)
	using, ok := s.Node.(*ast.Using)
	return ok && using.Type == nil
}

var (
	textureFunction   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(tex|surf)([123]D|Cubemap)`) })
	libraryNamespaces = wordSet("thrust cub hipcub rocprim nvcuda wmma rocwmma nv")
	clangWords        = wordSet("__typeof__ __alignof__ __alignof __declspec __has_builtin __has_attribute __is_same __volatile__ __restrict__ __inline__ __asm__")
)

func (p *pass) refuseName(i int) {
	t, name, whole := p.Tokens.At(i), p.spelling(i), p.qualifiedAt(i)
	scope, _, _ := strings.Cut(whole, "::")
	isVendors := strings.HasPrefix(name, "__builtin_amdgcn") || strings.HasPrefix(name, "__nv") ||
		strings.HasPrefix(name, "__") && !strings.HasPrefix(name, "__builtin") && !clangWords()[name] && p.kind(i+1) == token.LParen
	switch isStandard := scope == "std" || scope == "cuda"; {
	case isStandard && (whole == "std::"+name || whole == "cuda::"+name && name != "std" || whole == "cuda::std::"+name) && !p.Info.Declares(name):
		p.fail(report.NoOpenCL, t, "`%s` is not in the device library for OpenCL", whole)
	case libraryNamespaces()[name] && p.kind(i+1) == token.Scope:
		p.fail(report.NoOpenCL, t, "the library `%s` is not translated to OpenCL", name)
	case whole != name || p.kind(i-1) == token.Scope && p.kind(i-2) == token.Greater:
	case p.words[t.Word] != nil, isVendors, textureFunction().MatchString(name), hostFunctions()[name] && name != "this":
		p.fail(report.NoOpenCL, t, "`%s` is not translated to OpenCL", name)
	}
}

const kernelsHeader = "clcpp/kernels.h"

func (p *pass) writeLibraryIncludes(renamed []string) {
	headers, files := []string{deviceoveropencl.Core, kernelsHeader}, map[string]string{}
	for _, header := range append(p.neededHeaders(), p.cl.hostTypes...) {
		if header == symbolsHeader {
			header = "clcpp/" + header
			files[header] = support.Text(symbolsHeader)
		}
		if !slices.Contains(headers, header) {
			headers = append(headers, header)
		}
	}
	maps.Copy(files, deviceoveropencl.Files(headers...))
	deviceoveropencl.Borrow(files, support.Text)
	// OpenCL C's copy has lines around it that would hide all of it from C++.
	for name, text := range files {
		files[name] = strings.ReplaceAll(text, `"../`+warpsHeader, `"`+warpsHeader)
	}
	if files["clcpp/"+warpsHeader] = files[warpsHeader]; files[warpsHeader] == "" {
		delete(files, "clcpp/"+warpsHeader)
	}
	delete(files, warpsHeader)

	text := strings.Repeat("#define KERNPORT_HIP 1\n", map[ast.Dialect]int{ast.HIP: 1}[p.From])
	p.cl.extension, p.cl.support, p.cl.needs = ".clcpp", map[string]string{}, []string{"needs_svm"}
	if p.SupportPath == "" {
		text = inlineAll(files, headers, text)
	} else {
		for _, header := range headers {
			text += `#include "` + path.Join(p.SupportPath, header) + "\"\n"
		}
		for name, content := range files {
			p.cl.support[path.Join(support.Folder, name)] = content
		}
	}
	if len(renamed) > 0 {
		text += "\n// OpenCL reserves these names.\n"
	}
	for _, name := range renamed {
		text += "#undef " + name + "\n#define " + name + " " + p.unusedName(name+"_") + "\n"
	}
	p.insertAtTop(text)
}
