package amdgpu

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// From this release on, the last error outlasts the calls that succeed, as in CUDA.
const lastErrorStaysSince release.Version = 700

var lastErrorQueries = []string{"cudaGetLastError", "cudaPeekAtLastError"}

// LastError warns of the checks that miss an error before HIP 7.
var LastError = rule{
	Name: "last-error",
	Doc: "Warns of a cudaGetLastError that is the only check of a launch, and has another call of the runtime before it. " +
		"Before HIP 7.0, a call that succeeds clears the last error.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Words: lastErrorQueries},
	When:    func(p *pass.Pass) bool { return p.Oldest < lastErrorStaysSince },
	Nodes: hooks{
		pass.On(func(p *pass.Pass, f *ast.Function) {
			if f.Body != nil {
				(&errorFlow{Pass: p}).walk(f.Body)
			}
		}),
	},
}

// An errorFlow follows one function's calls in the order in which they are written.
type errorFlow struct {
	*pass.Pass
	// unchecked is set if there has been a launch since the last check.
	unchecked bool
	// clearer is a call since that launch. It has surely run wherever the code is within its block.
	clearer      string
	clearerBlock ast.Span
}

// walk visits a block, or a statement that a branch or a loop has in the place of one.
func (f *errorFlow) walk(block ast.Node) {
	var discarded ast.Expr
	ast.Walk(block, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Block:
			if node != block {
				f.walk(n)
				return false
			}
		case *ast.If:
			for _, part := range []ast.Node{n.Init, n.Cond, n.Then, n.Else} {
				if part != nil {
					f.walk(part)
				}
			}
			return false
		case *ast.ExprStmt:
			discarded = n.X
			if cast, ok := n.X.(*ast.Cast); ok {
				discarded = cast.X
			}
		case *ast.Launch:
			f.unchecked, f.clearer = true, ""
		case *ast.Call:
			name := sema.LastName(n.Fun)
			if definitions := f.Macros.Lookup(name); definitions == nil {
				f.call(name, n, block.Range(), n != discarded)
			} else {
				for _, t := range definitions[0].Body {
					if t.Kind == token.Ident {
						f.call(definitions[0].File.Spelling(t), n, block.Range(), true)
					}
				}
			}
		}
		return true
	})
}

func (f *errorFlow) call(name string, at *ast.Call, block ast.Span, isUsed bool) {
	switch {
	case slices.Contains(lastErrorQueries, name):
		if isUsed && f.clearer != "" && f.clearerBlock.Contains(at.Start) {
			f.Warn(report.LastErrorCleared, at, "before HIP 7.0 `%s` clears the error of the launch before it, so this check misses a launch that is refused", f.clearer)
		}
		f.unchecked, f.clearer = false, ""
	case strings.HasPrefix(name, "cudaLaunch"):
		f.unchecked, f.clearer = !isUsed, ""
	case f.unchecked && (f.clearer == "" || !f.clearerBlock.Contains(at.Start)):
		if w := f.WordOf(name); w != nil && strings.HasPrefix(name, "cuda") && !strings.HasPrefix(name, "cudaGetError") && len(w.Rows) > 0 && w.Rows[0].Kind == names.Function {
			f.clearer, f.clearerBlock = name, block
		}
	}
}
