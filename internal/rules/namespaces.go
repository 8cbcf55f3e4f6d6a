package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/report"
)

var namespaces = rule{
	Name: "namespaces",
	Doc: "Maps cub to hipcub, thrust::cuda to thrust::hip and cuda::std to std, and gives the names of kernport's " +
		"support headers back their native spelling.",
	Targets: bothWays,
	Always:  true,
	Call:    (*pass).unwrapSupport,
	Finish: func(p *pass) {
		p.eachWord(func(_ token.Word, text string) bool { return namespaceActions[text] != nil }, func(i int) {
			isScope := p.kind(i+1) == token.Scope || (p.kind(i+1) == token.Semicolon || p.kind(i+1) == token.LBrace) && p.inNamespaceDirective(i)
			if isScope && !p.isMember(i) && !p.claimed[p.Tokens.At(i).Start] {
				namespaceActions[p.spelling(i)](p, i)
			}
		})
		if p.To == ast.HIP && p.mentions("cooperative_groups") {
			p.eachWord(func(_ token.Word, text string) bool { return slices.Contains(missingGroups, text) }, func(i int) {
				if name := p.spelling(i); !p.Info.Declares(name) && (name != "experimental" || p.spelling(i-2) != "std") {
					p.fail(report.NoEquivalent, p.Tokens.At(i).Span, "cooperative groups' `%s` has no HIP equivalent", name)
				}
			})
		}
	},
}

var namespaceActions = map[string]func(p *pass, i int){
	"cub":          func(p *pass, i int) { p.renameNamespace(i, ast.HIP, "hipcub") },
	"hipcub":       func(p *pass, i int) { p.renameNamespace(i, ast.CUDA, "cub") },
	"cuda":         (*pass).cudaNamespace,
	"hip":          func(p *pass, i int) { p.thrustSystem(i, ast.CUDA, "cuda") },
	"nvcuda":       func(p *pass, i int) { p.missingNamespace(i, ast.HIP) },
	"nvtx3":        func(p *pass, i int) { p.missingNamespace(i, ast.HIP) },
	"rocprim":      func(p *pass, i int) { p.missingNamespace(i, ast.CUDA) },
	"rocwmma":      func(p *pass, i int) { p.missingNamespace(i, ast.CUDA) },
	support.Folder: (*pass).supportName,
}

var missingGroups = strings.Fields("multi_grid_group this_multi_grid cluster_group this_cluster block_tile_memory " +
	"experimental reduce_update_async reduce_store_async inclusive_scan_update exclusive_scan_update")

// hostOnlyInStd holds the parts of cuda::std whose counterparts in std cannot run on a device.
var hostOnlyInStd = strings.Fields("atomic atomic_ref atomic_flag barrier latch counting_semaphore binary_semaphore " +
	"chrono complex mdspan")

// inNamespaceDirective recognises the name in using namespace N;, namespace A = N; and namespace N {.
func (p *pass) inNamespaceDirective(i int) bool {
	for p.kind(i-1) == token.Scope {
		i -= 2
	}
	return p.spelling(i-1) == "namespace" || p.kind(i-1) == token.Assign && p.spelling(i-3) == "namespace"
}

func (p *pass) isToolkitNamespace(i int) bool {
	return p.qualifier(i) < 0 && p.isBuiltin(p.spelling(i), p.Tokens.At(i))
}

func (p *pass) renameNamespace(i int, target ast.Dialect, name string) {
	// A program may add to the library's namespace.
	if p.To == target && (p.isToolkitNamespace(i) || p.qualifier(i) < 0 && p.includesLibrary("cub") && p.isNamespace(i)) {
		p.rename(p.Tokens.At(i), name)
	}
}

func (p *pass) missingNamespace(i int, target ast.Dialect) {
	if p.To == target && p.isToolkitNamespace(i) {
		p.fail(report.NoEquivalent, p.Tokens.At(i), "the namespace `%s` has no %s equivalent", p.spelling(i), p.To)
	}
}

func (p *pass) thrustSystem(i int, target ast.Dialect, name string) {
	if scope := p.spelling(p.qualifier(i)); p.To == target && (scope == "thrust" || scope == "system" && p.spelling(i-4) == "thrust") {
		p.rename(p.Tokens.At(i), name)
	}
}

func (p *pass) cudaNamespace(i int) {
	p.thrustSystem(i, ast.HIP, "hip")
	if p.To != ast.HIP || !p.isToolkitNamespace(i) || !p.includesLibrary("libcu++") && p.spelling(i+2) != "std" {
		return
	}
	name := p.spelling(i + 2)
	if name == "std" {
		if !slices.Contains(hostOnlyInStd, p.spelling(i+4)) {
			p.remove(between(p.Tokens.At(i).Start, p.Tokens.At(i+2).Start))
			return
		}
		name += "::" + p.spelling(i+4)
	}
	p.fail(report.NoEquivalent, p.Tokens.At(i), "`cuda::%s` has no HIP equivalent", name)
}

func (p *pass) isNamespace(i int) bool {
	s := p.Info.Lookup(p.spelling(i), p.Tokens.At(i).Start)
	if s == nil {
		return false
	}
	n, ok := s.Node.(*ast.Namespace)
	return ok && n.Alias == nil
}

// supportWrappers are calls that only HIP needs around a value.
var supportWrappers = []string{"kernport::halves", "kernport::host_warp_size", "kernport::to_dim3", "kernport::to_uint3"}

func (p *pass) unwrapSupport(call *ast.Call) {
	q, ok := call.Fun.(*ast.Qualified)
	if ok && p.To == ast.CUDA && p.From != p.To && len(call.Args) == 1 && slices.Contains(supportWrappers, p.text(q)) {
		p.claimed[q.Start] = true
		p.replace(call, p.operand(call.Args[0])...)
	}
}

// supportName deals with kernport::NAME in code that was translated before.
func (p *pass) supportName(i int) {
	if p.inSupportHeader(p.Tokens.At(i).Start) {
		return
	}
	last := i
	var shims []support.Shim
	for shims == nil && p.kind(last+1) == token.Scope && p.kind(last+2) == token.Ident {
		last += 2
		p.claimed[p.Tokens.At(last).Start] = true
		shims = support.Spelled(strings.Replace(p.text(between(p.Tokens.At(i).Start, p.Tokens.At(last).End)), "native::", "", 1))
	}
	span := between(p.Tokens.At(i).Start, p.Tokens.At(last).End)
	// The user's overloads stand beside a using declaration, and HIP's own lanes are not those of warp.h.
	if shims == nil || shims[0].Target == p.To || p.spelling(i-1) == "using" || p.To == ast.HIP && shims[0].Header == warpHeader {
		if p.supportNames == nil {
			p.supportNames = map[string]bool{}
		}
		p.supportNames[p.spelling(last)] = true
		return
	}
	p.replace(span, shims[0].Name)
	if shims[0].Name == "cooperative_groups" {
		p.needToolkit("cooperative_groups.h", span)
	}
}
