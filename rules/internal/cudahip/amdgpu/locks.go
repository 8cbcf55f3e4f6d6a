package amdgpu

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/rules/internal/pass"
)

var (
	// waits are the calls that a loop may make while it only waits.
	waits = lazy.Regexp(`(?i)sleep|fence|backoff|^clock(64)?$`)
	// ofWarp finds a test that picks one lane of each warp, and not one thread of the block.
	ofWarp = lazy.Regexp(`(?i)lane|[%&]\(?(3[12]|0x1f|\w*warp)`)
)

// SpinLocks warns of the locks that need NVIDIA's independent scheduling of threads.
var SpinLocks = rule{
	Name:    "spin-locks",
	Doc:     "Warns of a loop that does nothing but wait for a lock, unless only one lane of a wavefront reaches it.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Prefixes: []string{"atomicCAS", "atomicExch"}},
	Finish: func(p *pass.Pass) {
		var loops []ast.Stmt
		var alone []ast.Span
		calls := map[string][]ast.Pos{}
		pass.EachNode(p, func(node ast.Node) {
			switch n := node.(type) {
			case *ast.While, *ast.Do, *ast.For:
				if onlyWaitsForLock(p, n) {
					loops = append(loops, n.(ast.Stmt))
				}
			case *ast.If:
				if span := forOneLane(p, n); span.End > span.Start {
					alone = append(alone, span)
				}
			case *ast.Call:
				name := sema.CalledName(n)
				calls[name] = append(calls[name], n.Start)
			}
		})
		oneLane := spans.Merge(alone)
		isShared := func(pos ast.Pos) bool { return !oneLane.Has(pos) }
		for _, loop := range loops {
			start := loop.Range().Start
			var callers []ast.Pos
			if f := p.Info.FunctionAt(start); f != nil && f.Symbol != nil {
				callers = calls[f.Symbol.Name]
			}
			if isShared(start) && (callers == nil || slices.ContainsFunc(callers, isShared)) {
				keyword := p.Tokens.At(p.Tokens.Index(start))
				p.Warn(report.GPULimit, keyword, "if two lanes of a wavefront wait here for one lock, neither goes on: on AMD's GPUs the winner leaves the loop only with the others")
				p.Advise(keyword, "do the work and release the lock inside the loop, or let one lane take it for all")
			}
		}
	},
}

// onlyWaitsForLock reports whether a loop tries to swap one constant for another, and has no other effect on memory.
func onlyWaitsForLock(p *pass.Pass, loop ast.Node) bool {
	if counted, ok := loop.(*ast.For); ok && counted.Post != nil && counted.Cond != nil {
		return false
	}
	var locks []ast.Expr
	works, changed := false, map[string]bool{}
	ast.Walk(loop, func(node ast.Node) bool {
		if call, ok := node.(*ast.Call); ok {
			takes := takesLock(p, call)
			if works = works || !takes && !waits().MatchString(sema.CalledName(call)); takes {
				locks = append(locks, call.Args[0])
			}
			return false
		}
		if target := sema.StoredTo(node); target != nil && !pass.IsName(target) {
			works = true
		} else if target != nil {
			changed[sema.LastName(target)] = true
		}
		// A loop inside is judged by itself.
		switch node.(type) {
		case *ast.While, *ast.Do, *ast.For:
			return node == loop
		}
		return !works
	})
	// A loop that moves on to another address, as along a list, waits for nothing.
	return !works && slices.ContainsFunc(locks, func(lock ast.Expr) bool {
		return !pass.Holds(lock, func(id *ast.Ident) bool { return changed[id.Name] })
	})
}

func takesLock(p *pass.Pass, call *ast.Call) bool {
	name, _ := p.Callee(call)
	constant := func(i int) (int64, bool) { return p.Info.IntegerValue(call.Args[i]) }
	switch {
	case strings.HasPrefix(name, "atomicCAS") && len(call.Args) == 3:
		free, isConstant := constant(1)
		held, isKnown := constant(2)
		return isConstant && (!isKnown || held != free)
	case strings.HasPrefix(name, "atomicExch") && len(call.Args) == 2:
		_, isConstant := constant(1)
		return isConstant
	}
	return false
}

// forOneLane returns the code that a test such as threadIdx.x == 0 leaves to one lane of a wavefront. It may be empty.
func forOneLane(p *pass.Pass, test *ast.If) ast.Span {
	cond, ok := test.Cond.(ast.Expr)
	if !ok || test.Then == nil {
		return ast.Span{}
	}
	// Two warps of 32 lanes share a wavefront of 64.
	isWide := p.GPUs == nil || lacking(p, func(gpu translation.GPU) bool { return gpu.Lanes == 32 }) != ""
	if isWide && !p.NativeWarp && ofWarp().MatchString(code(p, cond)) {
		return ast.Span{}
	}
	if picksThread(p, cond, "==", "&&") {
		return test.Then.Range()
	}
	first := test.Then
	if block, ok := first.(*ast.Block); ok && len(block.List) == 1 {
		first = block.List[0]
	}
	jump, _ := first.(*ast.Jump)
	if f := p.Info.FunctionAt(test.Start); f != nil && jump != nil && jump.Keyword == "return" && picksThread(p, cond, "!=", "||") {
		return spans.Between(test.End, f.End)
	}
	return ast.Span{}
}

var namesThread = lazy.Regexp(`(?i)thread|tid|lane|rank|leader|master|first|^(t|tx|i|id|idx)$`)

// picksThread reports whether a condition, or one of its parts, compares a thread's index with a constant.
func picksThread(p *pass.Pass, cond ast.Expr, comparison, joiner string) bool {
	switch x := sema.Bare(cond).(type) {
	case *ast.Binary:
		if x.Op == joiner {
			return picksThread(p, x.X, comparison, joiner) || picksThread(p, x.Y, comparison, joiner)
		}
		return x.Op == comparison && (namesThread().MatchString(code(p, x.X)) || namesThread().MatchString(code(p, x.Y)))
	case *ast.Unary:
		return x.Op == "!" && namesThread().MatchString(code(p, x.X))
	default:
		return namesThread().MatchString(code(p, x))
	}
}

// code returns an expression's tokens with nothing between them.
func code(p *pass.Pass, x ast.Expr) string {
	var text strings.Builder
	for _, t := range p.Tokens.Within(x.Range()) {
		text.WriteString(p.Text(t))
	}
	return text.String()
}
