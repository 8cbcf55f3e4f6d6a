package meaning

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// HostOnlyInStd holds the parts of cuda::std whose counterparts in std cannot run on a device.
var HostOnlyInStd = strings.Fields("atomic atomic_ref atomic_flag barrier latch counting_semaphore binary_semaphore " +
	"chrono complex mdspan")

// InNamespaceDirective recognises the name in using namespace N;, namespace A = N; and namespace N {.
func InNamespaceDirective(p *pass.Pass, i int) bool {
	for p.Kind(i-1) == token.Scope {
		i -= 2
	}
	return p.Spelling(i-1) == "namespace" || p.Kind(i-1) == token.Assign && p.Spelling(i-3) == "namespace"
}

// IsToolkitNamespace reports whether name i is an outermost namespace that the user did not declare.
func IsToolkitNamespace(p *pass.Pass, i int) bool {
	return p.Qualifier(i) < 0 && p.IsBuiltin(p.Spelling(i), p.Tokens.At(i))
}

// The header of libcu++'s atomics, and the support header that stands in for it.
const (
	LibcuHeader        = "cuda/atomic"
	LibcuSupportHeader = "cuda_atomic.h"
)

// IsLibcuAtomicHeader reports whether an include's path is that of libcu++'s atomics.
func IsLibcuAtomicHeader(path string) bool { return path == LibcuHeader || path == "cuda/std/atomic" }

// NamesLibcuAtomic reports whether the word cuda at i starts a name of <cuda/atomic>, or
// is in a using directive or alias that can serve for nothing else.
func NamesLibcuAtomic(p *pass.Pass, i int) bool {
	_, inlined := p.Inlined[LibcuSupportHeader]
	if p.IsMember(i) || p.Qualifier(i) >= 0 || !inlined && !IsToolkitNamespace(p, i) {
		return false
	}
	last := i
	if p.Kind(i+1) == token.Scope && p.Spelling(i+2) == "std" {
		last += 2
	}
	if p.Kind(last+1) == token.Semicolon && InNamespaceDirective(p, i) {
		return opensOnlyAtomics(p, i, last != i) || inlined
	}
	name := p.Spelling(last + 2)
	return p.Kind(last+1) == token.Scope && slices.ContainsFunc([]string{"atomic", "memory_order", "thread_scope"}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}

func opensOnlyAtomics(p *pass.Pass, i int, isStd bool) bool {
	var atomics, others bool
	for _, file := range p.Files() {
		for _, d := range file.Directives {
			include, _ := file.Include(d)
			atomics = atomics || IsLibcuAtomicHeader(include.Path) || strings.HasSuffix(include.Path, "/"+LibcuSupportHeader)
			others = others || strings.HasPrefix(include.Path, "cuda/std/") && !IsLibcuAtomicHeader(include.Path)
		}
	}
	if atomics && others && isStd && p.To == ast.HIP {
		p.Fail(report.NoEquivalent, p.Tokens.At(i), "in HIP the atomics of `cuda::std` are not in one namespace with the rest")
		p.Advise(p.Tokens.At(i), "write cuda::std:: before each name")
	}
	return atomics
}

// The releases of CUDA that have atomic_ref for integers, and for floats.
const integerRefs, floatRefs release.Version = 1106, 1200

// HasAtomicRef reports whether the chosen release of CUDA has atomic_ref for an arithmetic type of 4 or 8 bytes.
func HasAtomicRef(p *pass.Pass, value sema.Type) bool {
	return p.Oldest >= floatRefs || p.Oldest >= integerRefs && value.IsInteger()
}

// LibcuClass builds the name of cuda::atomic or cuda::atomic_ref, for a type of value at a scope.
func LibcuClass(class, value string, scope ast.Scope) ast.Expr {
	args := []ast.Expr{&ast.Type{Specs: pass.Keywords(value)}, &ast.ScopeName{Scope: scope}}
	return &ast.Qualified{Scope: pass.Name("cuda"), Name: &ast.Instance{Name: pass.Name(class), Args: args}}
}
