package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var vectorLayout = rule{
	Name:    "vector-layout",
	Doc:     "Points out structs and casts whose layout depends on the alignment of double4 and its like.",
	Targets: pass.BothWays,
	When: func(p *state) bool {
		return slices.ContainsFunc(strings.Fields("double4 long4 ulong4 longlong4 ulonglong4"), p.AnyFileMentions)
	},
	Nodes: hooks{
		pass.On(func(p *state, n *ast.Record) {
			p.checkMembers(n)
		}),
		pass.On(func(p *state, n *ast.Cast) {
			p.checkPointerCast(n)
		}),
		pass.On(func(p *state, call *ast.Call) {
			if _, isInstance := call.Fun.(*ast.Instance); isInstance {
				p.checkPointerCast(call)
			}
			// A copy of bytes asks for no alignment.
			if name, _ := p.Callee(call); strings.Contains(name, "emcpy") || strings.Contains(name, "emset") {
				for _, arg := range call.Args {
					if _, _, isCast := p.Info.CastType(arg); isCast {
						p.Claimed[arg.Range().Start] = true
					}
				}
			}
		}),
	},
}

func (p *state) checkMembers(record *ast.Record) {
	if record.Body == nil || record.Keyword == "union" {
		return
	}
	var wide ast.Node
	var base string
	mixed := false
	for _, member := range record.Body.List {
		d, ok := member.(*ast.Declaration)
		if !ok || sema.HasKeyword(d.Specs, "static") || sema.HasKeyword(d.Specs, "typedef") {
			continue
		}
		for _, declarator := range d.Declarators {
			t := p.Info.Declared(d.Specs, declarator.Derived)
			isValue := t.Pointers(false) == 0 && !t.HasFunction()
			if isValue && meaning.AlignsTo32(p.Pass, t.Base()) {
				wide, base = declarator, t.Base().Name()
			} else {
				mixed = mixed || declarator.Signature() == nil
			}
		}
	}
	if wide != nil && mixed {
		p.Warn(report.VectorLayout, wide, "`%s` aligns to 16 bytes in CUDA and 32 in HIP, so this struct's layout may change", base)
	}
}

func (p *state) checkPointerCast(cast ast.Expr) {
	to, operand, ok := p.Info.CastType(cast)
	if !ok || p.Claimed[cast.Range().Start] || p.To != ast.HIP || len(to.Steps()) != 1 || !meaning.AlignsTo32(p.Pass, to.Base()) {
		return
	}
	if from := p.Info.TypeOf(operand); !from.Base().Is("void") && from.Base().Name() != to.Base().Name() {
		p.Warn(report.VectorLayout, cast, "HIP takes a pointer to `%s` to be aligned to 32 bytes, where CUDA asks for 16", to.Base().Name())
	}
}
