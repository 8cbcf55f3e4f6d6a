package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

const (
	libcuHeader        = "cuda/atomic"
	libcuSupportHeader = "cuda_atomic.h"
)

var libcuAtomics = rule{
	Name: "libcu-atomics",
	Doc: "Gives HIP cuda::atomic, cuda::atomic_ref and their fences from a support header, and gives CUDA " +
		"<cuda/atomic> back.",
	Targets: bothWays,
	Always:  true,
	Start: func(p *pass) {
		if !p.mentions("cuda") {
			return
		}
		included := p.replaceLibcuIncludes()
		p.eachUse("cuda", func(i int) {
			t := p.Tokens.At(i)
			if !p.namesLibcuAtomic(i) {
				return
			}
			p.claimed[t.Start] = true
			switch {
			case p.From == p.To || included:
			case p.To == ast.HIP:
				p.need(libcuSupportHeader, t)
			case !p.native.has(t.Start):
				p.needToolkit(libcuHeader, t)
			}
		})
	},
}

// inSupportHeader reports whether a place is in a support header that an earlier translation inlined.
func (p *pass) inSupportHeader(pos ast.Pos) bool {
	for _, header := range p.inlined {
		if header.Contains(pos) {
			return true
		}
	}
	return false
}

func isLibcuAtomicHeader(path string) bool { return path == libcuHeader || path == "cuda/std/atomic" }

// replaceLibcuIncludes reports whether the file includes libcu++'s atomics.
func (p *pass) replaceLibcuIncludes() (included bool) {
	for _, d := range p.Tokens.Directives {
		include, ok := p.Tokens.Include(d)
		if !ok || !isLibcuAtomicHeader(include.Path) || !p.open(d.Start) || p.Included[d.Start] != nil {
			continue
		}
		if included = true; p.To == ast.HIP {
			p.claimed[d.Start] = true
			p.removeLine(d.Span)
			p.need(libcuSupportHeader, d)
		}
	}
	return included
}

// namesLibcuAtomic reports whether the word cuda at i starts a name of <cuda/atomic>, or
// is in a using directive or alias that can serve for nothing else.
func (p *pass) namesLibcuAtomic(i int) bool {
	_, inlined := p.inlined[libcuSupportHeader]
	if p.isMember(i) || p.qualifier(i) >= 0 || !inlined && !p.isToolkitNamespace(i) {
		return false
	}
	last := i
	if p.kind(i+1) == token.Scope && p.spelling(i+2) == "std" {
		last += 2
	}
	if p.kind(last+1) == token.Semicolon && p.inNamespaceDirective(i) {
		return p.opensOnlyAtomics(i, last != i) || inlined
	}
	name := p.spelling(last + 2)
	return p.kind(last+1) == token.Scope && slices.ContainsFunc([]string{"atomic", "memory_order", "thread_scope"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}

func (p *pass) opensOnlyAtomics(i int, isStd bool) bool {
	var atomics, others bool
	for _, file := range p.files() {
		for _, d := range file.Directives {
			include, _ := file.Include(d)
			atomics = atomics || isLibcuAtomicHeader(include.Path) || strings.HasSuffix(include.Path, "/"+libcuSupportHeader)
			others = others || strings.HasPrefix(include.Path, "cuda/std/") && !isLibcuAtomicHeader(include.Path)
		}
	}
	if atomics && others && isStd && p.To == ast.HIP {
		p.fail(report.NoEquivalent, p.Tokens.At(i), "in HIP the atomics of `cuda::std` are not in one namespace with the rest")
		p.advise(p.Tokens.At(i), "write cuda::std:: before each name")
	}
	return atomics
}

var amdFences = rule{
	Name: "amd-fences",
	Doc: "Turns __builtin_amdgcn_fence into the __threadfence of its scope, and clang's __atomic and " +
		"__scoped_atomic built-ins in device code into ones that nvcc can build.",
	Targets: toCUDA,
	Start: func(p *pass) {
		p.walkUsage(func(node ast.Node, u usage) bool {
			if call, ok := node.(*ast.Call); ok {
				p.lowerClangAtomic(call, u)
			}
			return true
		})
		p.eachWord(func(_ token.Word, text string) bool { return strings.HasPrefix(text, "__MEMORY_SCOPE_") }, func(i int) {
			if t := p.Tokens.At(i); !p.claimed[t.Start] && scopeNumbers[p.spelling(i)] != "" && p.isBuiltin(p.spelling(i), t) && !p.definesAt(i) {
				p.rename(t, numberedScope(p.spelling(i)))
			}
		})
	},
}

func (p *pass) lowerClangAtomic(call *ast.Call, u usage) {
	a, ok := p.Info.Atomic(call)
	// The host's compiler has GCC's built-ins, so those stay in code that it may see.
	onDevice := p.Info.ExecutionAt(call.Start)&(ast.OnHost|ast.OnDevice) == ast.OnDevice
	switch {
	case !ok, a.Family != sema.HIPBuiltin && (a.Family != sema.ClangBuiltin || a.ScopeArg == nil && !onDevice):
	case a.Operation == sema.OpFence:
		p.rewriteAtomic(call, p.afterSettings(a, u, invocation(dialect.SpellFence(a.Scope))))
	case a.Family == sema.ClangBuiltin:
		p.need("hip_atomic_builtins.h", call)
		p.rewriteAtomic(call, p.afterSettings(a, u, p.intoResult(a, u, hipBuiltin(a, a.Pointer, p.valueOperand(a)))))
	}
}

// scopeNumbers gives the values in the source. A name that is not an operation's argument keeps
// its value, since the program may compare it with a number from anywhere.
var scopeNumbers = map[string]string{
	"__HIP_MEMORY_SCOPE_SINGLETHREAD": "1", "__HIP_MEMORY_SCOPE_WAVEFRONT": "2", "__HIP_MEMORY_SCOPE_WORKGROUP": "3",
	"__HIP_MEMORY_SCOPE_AGENT": "4", "__HIP_MEMORY_SCOPE_SYSTEM": "5",
	"__NV_THREAD_SCOPE_THREAD": "0", "__NV_THREAD_SCOPE_BLOCK": "1", "__NV_THREAD_SCOPE_CLUSTER": "2",
	"__NV_THREAD_SCOPE_DEVICE": "3", "__NV_THREAD_SCOPE_SYSTEM": "4",
	"__MEMORY_SCOPE_SYSTEM": "0", "__MEMORY_SCOPE_DEVICE": "1", "__MEMORY_SCOPE_WRKGRP": "2",
	"__MEMORY_SCOPE_WVFRNT": "3", "__MEMORY_SCOPE_SINGLE": "4",
	"thread_scope_system": "0", "thread_scope_device": "1", "thread_scope_block": "2", "thread_scope_thread": "10",
}

func numberedScope(name string) string {
	return scopeNumbers[name] + " /* " + sema.NamedScope(name).String() + " scope */"
}
