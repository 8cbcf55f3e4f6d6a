package cudahip

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

const hipBuiltinsHeader = "hip_atomic_builtins.h"

var libcuAtomics = rule{
	Name: "libcu-atomics",
	Doc: "Turns an operation on a cuda::atomic_ref that is made in place into HIP's __hip_atomic built-in. Gives HIP the " +
		"rest of libcu++'s atomics from a support header, and gives CUDA <cuda/atomic> back.",
	Targets: pass.BothWays,
	Always:  true,
	Cues:    &pass.Cues{Words: []string{"cuda"}},
	Start: func(p *state) {
		// Where some uses have gone, only those that are left ask for the support header.
		included := p.replaceLibcuIncludes(!p.writeHipBuiltins())
		p.EachUse("cuda", func(i int) {
			t := p.Tokens.At(i)
			if p.Claimed[t.Start] || !meaning.NamesLibcuAtomic(p.Pass, i) {
				return
			}
			p.Claimed[t.Start] = true
			switch {
			case p.From == p.To || included:
			case p.To == ast.HIP:
				p.Need(meaning.LibcuSupportHeader, t)
			case !p.Native.Has(t.Start):
				p.NeedToolkit(meaning.LibcuHeader, t)
			}
		})
	},
}

// inSupportHeader reports whether a place is in a support header that an earlier translation inlined.
func (p *state) inSupportHeader(pos ast.Pos) bool {
	for _, header := range p.Inlined {
		if header.Contains(pos) {
			return true
		}
	}
	return false
}

// replaceLibcuIncludes takes <cuda/atomic> out of HIP, and with withSupport set puts the support header
// in its place. It reports whether the output has one of the two from that.
func (p *state) replaceLibcuIncludes(withSupport bool) (included bool) {
	for _, d := range p.Tokens.Directives {
		include, ok := p.Tokens.Include(d)
		if !ok || !meaning.IsLibcuAtomicHeader(include.Path) || !p.MayEdit(d.Start) || p.Included[d.Start] != nil {
			continue
		}
		if included = withSupport; p.To == ast.HIP {
			p.Claimed[d.Start] = true
			if p.RemoveLine(d.Span); withSupport {
				p.Need(meaning.LibcuSupportHeader, d)
			}
		}
	}
	return included
}

var amdFences = rule{
	Name: "amd-fences",
	Doc: "Turns __builtin_amdgcn_fence into the __threadfence of its scope, and clang's __hip_atomic, __atomic " +
		"and __scoped_atomic built-ins in device code into cuda::atomic_ref, or for older releases into a support header's.",
	Targets: pass.ToCUDA,
	Cues:    &pass.Cues{Prefixes: strings.Fields("__builtin_amdgcn_fence __hip_atomic_ __atomic_ __scoped_atomic_ __opencl_atomic_ __MEMORY_SCOPE_")},
	Start: func(p *state) {
		meaning.WalkUsage(p.Pass, func(node ast.Node, u meaning.Usage) bool {
			if call, ok := node.(*ast.Call); ok {
				p.lowerClangAtomic(call, u)
			}
			return true
		})
		p.EachWord(func(_ token.Word, text string) bool { return strings.HasPrefix(text, "__MEMORY_SCOPE_") }, func(i int) {
			if t := p.Tokens.At(i); !p.Claimed[t.Start] && meaning.ScopeNumbers[p.Spelling(i)] != "" && p.IsBuiltin(p.Spelling(i), t) && !p.DefinesAt(i) {
				p.Rename(t, meaning.NumberedScope(p.Spelling(i)))
			}
		})
	},
}

func (p *state) lowerClangAtomic(call *ast.Call, u meaning.Usage) {
	a, ok := p.Info.Atomic(call)
	// The host's compiler has GCC's built-ins, so those stay in code that it may see.
	onDevice := p.Info.ExecutionAt(call.Start)&(ast.OnHost|ast.OnDevice) == ast.OnDevice
	switch {
	case !ok, a.Family != sema.HIPBuiltin && (a.Family != sema.ClangBuiltin || a.ScopeArg == nil && !onDevice):
	case a.Operation == sema.OpFence:
		meaning.RewriteAtomic(p.Pass, call, meaning.AfterSettings(p.Pass, a, u, &ast.Fence{Scope: a.Scope}))
	case p.writeAtomicRef(call, a, u):
	case a.Family == sema.ClangBuiltin:
		p.Need(hipBuiltinsHeader, call)
		meaning.RewriteAtomic(p.Pass, call, meaning.AfterSettings(p.Pass, a, u, meaning.IntoResult(p.Pass, a, u, meaning.HipBuiltin(a, a.Pointer, meaning.ValueOperand(p.Pass, a)))))
	}
}
