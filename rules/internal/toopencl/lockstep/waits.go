package lockstep

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// A wait is a loop that only another thread can end.
type wait struct {
	// poll is what it reads again and again. It is nil for any other loop.
	poll ast.Expr
	// isLock is set if the poll takes a lock.
	isLock bool
}

// locks finds the waits, and the statements between the taking of a lock and its release.
type locks struct {
	*locator
	waits      map[ast.Node]wait
	holding    map[ast.Node]bool
	polling    map[string]wait
	freeing    map[string]bool
	isPossible bool
	alone      map[bool]spans.Set
	isCalled   map[aloneness]bool
}

func newLocks(l *locator) *locks {
	return &locks{
		locator: l, waits: map[ast.Node]wait{}, holding: map[ast.Node]bool{}, polling: map[string]wait{}, freeing: map[string]bool{},
		isPossible: mayWait(l.Unit), alone: map[bool]spans.Set{}, isCalled: map[aloneness]bool{},
	}
}

func mayWait(u *unit.Unit) bool {
	return slices.ContainsFunc(u.Tokens.Words, func(word string) bool { return word == "volatile" || strings.Contains(word, "atomic") })
}

func (l *locks) waitOf(loop ast.Node) wait {
	parts := partsOf(loop)
	if parts.Body == nil || !l.isPossible {
		return wait{}
	}
	return remembered(l.waits, loop, func() wait {
		var found wait
		deciding, seen := l.exitConditions(parts), map[*sema.Symbol]bool{}
		for ; len(deciding) > 0; deciding = deciding[1:] {
			movesOn := false
			walkEvaluated(deciding[0], func(node ast.Node) bool {
				if w := l.pollOf(node); w.poll != nil && l.isSameEachTurn(w.poll, loop) {
					found, movesOn = wait{w.poll, w.isLock || found.isLock}, movesOn || !w.isLock && l.writesTo(w.poll, parts.Body)
					return false
				}
				if id, ok := node.(*ast.Ident); ok && l.private(id) != nil && !seen[l.private(id)] {
					seen[l.private(id)] = true
					sources, steps := l.sourcesIn(l.private(id), loop)
					deciding, movesOn = append(deciding, sources...), movesOn || steps
				} else if call, ok := node.(*ast.Call); ok {
					_, isAtomic := l.Info.Atomic(call)
					movesOn = movesOn || isAtomic || strings.Contains(callee(call), "clock")
				}
				return true
			})
			if movesOn {
				return wait{}
			}
		}
		if found.poll == nil || found.isLock && l.releases(parts.Body, found.poll) {
			return wait{}
		}
		return found
	})
}

// exitConditions returns the conditions that decide whether a loop goes on.
func (l *locks) exitConditions(parts loopParts) (conditions []ast.Node) {
	if parts.Cond != nil {
		conditions = append(conditions, parts.Cond)
	}
	for _, e := range l.exits(parts.Body) {
		if e.Keyword != "continue" {
			conditions = append(conditions, conditionsAround(parts.Body, e.Start)...)
		}
	}
	return conditions
}

func conditionsAround(root ast.Node, pos ast.Pos) (conditions []ast.Node) {
	ast.Walk(root, func(node ast.Node) bool {
		if branch, ok := node.(*ast.If); ok && branch.Contains(pos) {
			conditions = append(conditions, branch.Cond)
		}
		return node.Range().Contains(pos)
	})
	return conditions
}

// sourcesIn returns what a loop sets a variable from, and whether it steps the variable.
func (l *locks) sourcesIn(s *sema.Symbol, loop ast.Node) (sources []ast.Node, steps bool) {
	span := loop.Range()
	if span.Contains(s.Start) && s.Declarator != nil && s.Declarator.Init != nil {
		sources = append(sources, s.Declarator.Init)
	}
	for _, change := range l.changes[s][l.changesBefore(s, span.Start):l.changesBefore(s, span.End)] {
		b, ok := change.(*ast.Binary)
		if !ok || b.Op != "=" && b.Op != "|=" && b.Op != "&=" || pass.Holds(b.Y, func(id *ast.Ident) bool { return l.private(id) == s }) {
			return nil, true
		}
		sources = slices.Concat(sources, []ast.Node{b.Y}, conditionsAround(loop, b.Start))
	}
	return sources, false
}

// isSameEachTurn is false for a search, and for an update that is tried again with what it found.
func (l *locks) isSameEachTurn(poll ast.Expr, loop ast.Node) bool {
	span := loop.Range()
	return !pass.Holds(poll, func(id *ast.Ident) bool {
		s := l.private(id)
		if s == nil {
			return false
		}
		sources, steps := l.sourcesIn(s, loop)
		return steps || slices.ContainsFunc(sources, func(source ast.Node) bool {
			return pass.Holds(source, func(from *ast.Ident) bool {
				other := l.private(from)
				return other != nil && l.changesBefore(other, span.Start) != l.changesBefore(other, span.End)
			}) || pass.Holds(source, func(x ast.Expr) bool {
				call, isCall := x.(*ast.Call)
				_, isMemory := l.place(x)
				return isMemory || isCall && !l.isCast(call) && !l.isPure(callee(call))
			})
		})
	})
}

var changingNothing = []sema.Operation{sema.OpLoad, sema.OpAdd, sema.OpSub, sema.OpOr, sema.OpXor, sema.OpMax}

// pollOf recognises a read that another thread's write can change.
func (l *locks) pollOf(node ast.Node) wait {
	x, isExpr := node.(ast.Expr)
	if !isExpr {
		return wait{}
	}
	call, isCall := x.(*ast.Call)
	if a, ok := l.place(x); ok && a.isVolatile && !isPointer(l.Info.TypeOf(x)) {
		return wait{poll: x}
	} else if _, isLoad := l.Info.ImpliedLoad(x); isLoad && isName(x) {
		return wait{poll: x}
	} else if !isCall {
		return wait{}
	}
	atomic, isAtomic := l.Info.Atomic(call)
	if !isAtomic {
		if inner := l.resultPoll(callee(call)); inner.poll != nil {
			return wait{x, inner.isLock}
		}
		return wait{}
	}
	value, isConstant := l.constant(atomic.Value)
	switch expected, isExpected := l.constant(atomic.Expected); atomic.Operation {
	case sema.OpCompareSwap:
		return wait{x, !isConstant || value != 0 && (!isExpected || value != expected)}
	case sema.OpCompareExchange, sema.OpCompareExchangeWeak:
		if isConstant {
			return wait{x, value != 0}
		}
	case sema.OpExchange, sema.OpTestAndSet:
		return wait{x, !isConstant || value != 0}
	default:
		if (atomic.Value == nil || isConstant && value == 0) && slices.Contains(changingNothing, atomic.Operation) {
			return wait{poll: x}
		} else if atomic.Operation == sema.OpOr {
			return wait{x, true}
		}
	}
	return wait{}
}

func (p *program) constant(x ast.Expr) (int64, bool) {
	if _, operand, isCast := p.Info.CastType(x); isCast {
		x = operand
	}
	return p.Info.IntegerValue(x)
}

// resultPoll returns the poll that the functions of a name make once, and give the outcome of.
func (l *locks) resultPoll(name string) wait {
	return once(l.polling, name, func() (found wait) {
		for _, f := range l.named[name] {
			if pass.Holds(f.body, func(node ast.Node) bool {
				_, isStore := l.place(sema.StoredTo(node))
				return isStore || partsOf(node).Body != nil
			}) {
				continue
			}
			walkEvaluated(f.body, func(node ast.Node) bool {
				if found.poll == nil {
					found = l.pollOf(node)
				}
				return found.poll == nil
			})
		}
		return found
	})
}

// writesTo reports whether a loop's body changes the memory that it polls, or may in a function.
func (l *locks) writesTo(poll ast.Expr, body ast.Stmt) bool {
	polled, _ := l.place(poll)
	if call, ok := poll.(*ast.Call); ok && len(call.Args) > 0 {
		polled, _ = l.pointee(call.Args[0])
	}
	return polled.root != nil && pass.Holds(body, func(x ast.Expr) bool {
		written, _ := l.place(sema.StoredTo(x))
		if call, ok := x.(*ast.Call); ok && l.pollOf(call).poll == nil {
			return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
				passed, _ := l.pointee(arg)
				return passed.root == polled.root
			})
		}
		return written.root == polled.root
	})
}

var releasing = []sema.Operation{sema.OpStore, sema.OpExchange, sema.OpCompareSwap, sema.OpClear, sema.OpAnd, sema.OpSub}

// releases reports whether code frees a lock, apart from one call in it.
func (l *locks) releases(code ast.Node, except ast.Expr) bool {
	return pass.Holds(code, func(x ast.Expr) bool {
		switch n := x.(type) {
		case *ast.Binary:
			a, ok := l.place(n.X)
			value, isConstant := l.constant(n.Y)
			return ok && n.Op == "=" && isConstant && value == 0 && !a.has(term.isRank)
		case *ast.Call:
			if atomic, ok := l.Info.Atomic(n); ok {
				return x != except && slices.Contains(releasing, atomic.Operation)
			}
			return x != except && once(l.freeing, callee(n), func() bool {
				return slices.ContainsFunc(l.named[callee(n)], func(f *function) bool { return l.releases(f.body, nil) })
			})
		}
		return false
	})
}

// acquires reports whether code ends with a lock that it has taken.
func (l *locks) acquires(code ast.Node) bool {
	return l.isPossible && code != nil && once(l.holding, code, func() bool {
		switch n := code.(type) {
		case *ast.Block:
			for i, s := range slices.Backward(n.List) {
				if l.acquires(s) {
					return !slices.ContainsFunc(n.List[i+1:], func(later ast.Stmt) bool { return l.releases(later, nil) })
				}
			}
		case *ast.If:
			return l.acquires(n.Then) || l.acquires(n.Else)
		case *ast.ExprStmt:
			if call, ok := n.X.(*ast.Call); ok {
				return slices.ContainsFunc(l.callees(call), func(f *function) bool { return l.acquires(f.body) })
			}
		}
		return l.waitOf(code).isLock
	})
}

// held returns the first statements of a list, up to the one that frees a lock.
func (l *locks) held(list []ast.Stmt) []ast.Stmt {
	if i := slices.IndexFunc(list, func(s ast.Stmt) bool { return l.releases(s, nil) }); i >= 0 {
		return list[:i+1]
	}
	return list
}

type aloneness struct {
	function string
	inBlock  bool
}

// isAlone reports whether only one thread of a block, or one of each warp, comes to a place.
func (l *locks) isAlone(pos ast.Pos, inBlock bool) bool {
	picksOne := func(cond ast.Node, holds bool) bool {
		return slices.ContainsFunc(l.guarded(nil, cond, holds), func(g guard) bool {
			return isLeader(g) && (!inBlock || !g.picks.has(func(t term) bool { return strings.ContainsAny(t.text, "%&") || strings.Contains(t.text, "lane") }))
		})
	}
	alone := remembered(l.alone, inBlock, func() spans.Set {
		var found []ast.Span
		ast.Walk(l.Tree, func(node ast.Node) bool {
			if n, ok := node.(*ast.If); ok && picksOne(n.Cond, true) {
				found = append(found, n.Then.Range())
			} else if ok && endsInJump(n.Then) && picksOne(n.Cond, false) && l.enclosing(n.Start) != nil {
				found = append(found, between(n.Then.Range().End, l.enclosing(n.Start).End))
			}
			return true
		})
		return spans.Merge(found)
	})
	f := l.enclosing(pos)
	return alone.Has(pos) || f != nil && !l.isKernel(f) && once(l.isCalled, aloneness{f.name, inBlock}, func() bool {
		return !slices.ContainsFunc(l.calls[f.name], func(call *ast.Call) bool { return !l.isAlone(call.Start, inBlock) })
	})
}

const lockAdvice = "do the work and release the lock inside the loop, or let one thread take it for all"

// isOneLock reports whether all the threads that make a poll ask for the same lock.
func (l *locks) isOneLock(poll ast.Expr) bool {
	call, isCall := poll.(*ast.Call)
	return isCall && (!isMethodCall(call) || !l.varies(call.Fun)) && (len(call.Args) == 0 || !l.varies(call.Args[0]))
}

// warn reports the waits that a device may never end.
func (l *locks) warn(onAMD bool) {
	used := map[string]bool{}
	for _, f := range l.functions {
		walkEvaluated(f.body, func(node ast.Node) bool {
			switch w := l.waitOf(node); {
			case w.poll == nil, !l.mayRun(f, used):
			case !w.isLock:
				l.Log.Warning(report.SpinWait, w.poll.Range(), "this loop waits for another thread, which OpenCL may not start until this one ends")
			case l.isAlone(node.Range().Start, false):
			case onAMD && l.isOneLock(w.poll):
				l.Log.Error(report.NotROCm, w.poll.Range(), "the lanes of a wavefront wait here for one lock, which never ends on AMD's GPUs")
				l.Log.Entries[len(l.Log.Entries)-1].Advice = lockAdvice
			default:
				l.Log.Warning(report.SpinWait, w.poll.Range(), "if two lanes of a warp wait here for one lock, a device that runs them in step never goes on")
				l.Log.Entries[len(l.Log.Entries)-1].Advice = lockAdvice
			}
			return true
		})
	}
}

// mayRun is false for a function of kernport's libraries that the program does not come to.
func (l *locks) mayRun(f *function, known map[string]bool) bool {
	isOurs := f != nil && (l.isInLibrary(f) || f.Symbol != nil && strings.HasPrefix(f.Symbol.QualifiedName(), "kernport::"))
	return !isOurs || l.isKernel(f) || once(known, f.name, func() bool {
		return slices.ContainsFunc(l.calls[f.name], func(call *ast.Call) bool { return l.mayRun(l.enclosing(call.Start), known) })
	})
}

// checkMeetings refuses a meeting under a lock that other threads of the block wait for, since they could not come to it.
func (l *locks) checkMeetings() {
	ast.Walk(l.Tree, func(node ast.Node) bool {
		block, ok := node.(*ast.Block)
		for i := 0; ok && i < len(block.List); i++ {
			if !l.acquires(block.List[i]) || !slices.ContainsFunc(block.List[i:i+1+len(l.held(block.List[i+1:]))], func(s ast.Stmt) bool { return l.meets(s) }) {
				continue
			}
			taking := block.List[i]
			for branch, is := taking.(*ast.If); is && l.acquires(branch.Then); branch, is = taking.(*ast.If) {
				taking = branch.Then
			}
			if !l.isTakenAlone(taking) {
				l.Log.Error(report.DivergentBarrier, l.Tokens.At(l.Tokens.Index(taking.Range().Start)).Span,
					"a barrier or warp function is under this lock, and the threads of the block that wait for the lock cannot come to it")
			}
		}
		return true
	})
}

func (l *locks) isTakenAlone(taking ast.Stmt) bool {
	if l.isAlone(taking.Range().Start, true) {
		return true
	}
	s, _ := taking.(*ast.ExprStmt)
	if s == nil {
		return false
	}
	return !slices.ContainsFunc(l.callees(s.X.(*ast.Call)), func(f *function) bool {
		return pass.Holds(f.body, func(loop ast.Stmt) bool { return l.waitOf(loop).isLock && !l.isAlone(loop.Range().Start, true) })
	})
}
