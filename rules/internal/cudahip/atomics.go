package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/pass"
)

var atomicOperations = strings.Fields("atomicAdd atomicSub atomicExch atomicMin atomicMax atomicInc atomicDec " +
	"atomicCAS atomicAnd atomicOr atomicXor")

// A block-scope atomic may widen to device scope, which every release has.
var blockAtomics = rule{
	Name:    "atomic-scope",
	Doc:     "Widens atomicAdd_block and its like to device scope, since HIP has no block-scope forms.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Prefixes: atomicOperations},
	Finish: func(p *state) {
		p.EachWord(func(_ token.Word, text string) bool {
			return strings.HasSuffix(text, "_block") && slices.Contains(atomicOperations, strings.TrimSuffix(text, "_block"))
		}, func(i int) {
			if t := p.Tokens.At(i); !p.IsMember(i) && p.IsBuiltin(p.Spelling(i), t) {
				p.Rename(t, &ast.ScopedFunction{Name: strings.TrimSuffix(p.Spelling(i), "_block"), Scope: ast.ScopeBlock})
			}
		})
	},
}

// An overloadGap is a set of overloads that one dialect has, and a support header gives the other.
type overloadGap struct {
	target     ast.Dialect
	header     string
	operations []string
	pointees   []string
}

var overloadGaps = []overloadGap{
	{ast.HIP, "atomics.h", []string{"atomicCAS"}, []string{"unsigned short"}},
	{ast.HIP, "atomics.h", []string{"atomicAdd"}, append([]string{"float2", "float4"}, names.HalfTypes...)},
	{ast.HIP, "atomics.h", strings.Fields("atomicMin atomicMax atomicAnd atomicOr atomicXor"), []string{"long long"}},
	{ast.CUDA, "hip_atomics.h", strings.Fields("atomicMin atomicMax atomicSub atomicCAS"), []string{"float", "double"}},
	{ast.CUDA, "hip_atomics.h", []string{"atomicExch"}, []string{"double"}},
	{ast.CUDA, "hip_atomics.h", []string{"atomicSub"}, []string{"unsigned long long"}},
	{ast.CUDA, "hip_atomics.h", atomicOperations, []string{"unsigned long"}},
}

// typeMarks gives, for a type that is several words, the word whose presence hints at it.
var typeMarks = map[string][]string{
	"unsigned short": {"short", "uint16_t"}, "long long": {"long"},
	"unsigned long": {"long", "uint64_t"}, "unsigned long long": {"long"},
}

var atomicOverloads = rule{
	Name:    "atomic-overloads",
	Doc:     "Includes a support header for atomics on types that the target's own functions do not take.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{Prefixes: atomicOperations},
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			name, _ := p.Callee(call)
			if !strings.HasPrefix(name, "atomic") || len(call.Args) == 0 {
				return
			}
			operation, _, _ := strings.Cut(name, "_")
			pointee := p.Info.TypeOf(call.Args[0]).Elem()
			for _, gap := range overloadGaps {
				if gap.target == p.To && slices.Contains(gap.operations, operation) && p.mayBe(pointee, gap.pointees) {
					p.Need(gap.header, call)
				}
			}
		}),
	},
}

// mayBe reports whether a type is one of some bases. An unknown type may be any that the sources mention.
func (p *state) mayBe(t sema.Type, bases []string) bool {
	if t.Known() && !t.Varies {
		return t.Is(bases...)
	}
	return slices.ContainsFunc(bases, func(base string) bool {
		return !p.IsUnit() || p.AnyFileMentions(base) || slices.ContainsFunc(typeMarks[base], p.AnyFileMentions)
	})
}
