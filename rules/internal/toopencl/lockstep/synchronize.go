package lockstep

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/rules/internal/pass"
)

// addedBarrier is in the source's dialect, since a later stage translates all barriers alike.
var addedBarrier = pass.Spelled(ast.CUDA, &ast.ExprStmt{X: &ast.Barrier{}})

// whyAdded comes before the first barrier that a function is given.
const whyAdded = "// Barriers added: this code relies on a warp's lanes running in step."

// A synchronizer finds where a lane may rely on what another has done, with no barrier between. It cannot
// be sure of that; a barrier too many costs only time.
type synchronizer struct {
	*storage
	locks     *locks
	summaries map[*function]summary
	// edits holds the inner ones first, and given the functions that they are in.
	edits []edit.Edit
	given map[*function]bool
	// setByAll holds the fixed places in shared memory that every thread assigns, and isSetBySome the variables with other stores.
	setByAll    []ast.Expr
	isSetBySome map[*sema.Symbol]bool
}

// A walk is the synchronizer in one function.
type walk struct {
	*synchronizer
	function *function
	// stores and meetings hold its assignments and meetings, in source order.
	stores   []ast.Expr
	meetings []ast.Pos
	// names counts the variables that it is given, and firstBarrier is the edit that gets the comment.
	names        map[string]int
	firstBarrier *edit.Piece
	firstAt      ast.Pos
	hasLabels    bool
}

// Synchronize adds the barriers that code leaves out because the lanes of a warp run in step.
func Synchronize(u *unit.Unit, isShipped func(ast.Pos) bool) []edit.Edit {
	p := newProgram(u).withLibraries(isShipped)
	if !p.mayHaveHazards() {
		return p.initialValues()
	}
	s := synchronized(p)
	slices.Reverse(s.edits)
	return slices.Concat(s.edits, s.initialValues(), s.volatileStores())
}

func synchronized(p *program) *synchronizer {
	s := &synchronizer{storage: newStorage(p), summaries: map[*function]summary{}, given: map[*function]bool{}, isSetBySome: map[*sema.Symbol]bool{}}
	s.locks = newLocks(s.locator)
	for _, f := range s.functions {
		s.summaryOf(f)
	}
	return s
}

// initialValues zeroes the variables that go into a meeting. Some threads may have set none, and
// a compiler may assume that no thread passes such a value.
func (p *program) initialValues() (edits []edit.Edit) {
	ast.Walk(p.Tree, func(node ast.Node) bool {
		if !p.cues.AnyIn(node.Range()) {
			return false
		}
		if call, ok := node.(*ast.Call); ok && p.isMeeting(call) {
			for _, t := range p.Tokens.Within(call.Span) {
				s := p.private(&ast.Ident{Span: t.Span, Name: p.Tokens.Words[t.Word]})
				if s == nil || s.Kind != sema.Variable || s.Declarator == nil || s.Declarator.Init != nil {
					continue
				}
				if of := p.Info.SymbolType(s); of.IsArithmetic() || !of.Known() {
					edits = append(edits, edit.Edit{Span: between(s.Declarator.End, s.Declarator.End), Pieces: []edit.Piece{edit.Text(" = {}")}})
				}
			}
		}
		return true
	})
	return edits
}

// volatileStores keeps a shared variable shared. If each thread sets one before it reads it, PoCL's optimizer gives
// each its own copy, and what another thread stores later is lost.
func (s *synchronizer) volatileStores() (edits []edit.Edit) {
	for _, target := range s.setByAll {
		a, _ := s.place(target)
		isScalar := !slices.ContainsFunc(s.Info.TypesOf(target), func(t sema.Type) bool { return !t.IsArithmetic() })
		mayChange := s.isSetBySome[a.root] || slices.ContainsFunc(s.flows[a.root], func(to *sema.Symbol) bool {
			return !sema.HasKeyword(to.Specs, "const")
		})
		isSmall := s.Info.SizeOf(a.root) <= mostSplitBytes && !sema.HasKeyword(a.root.Specs, "extern")
		if t := s.Info.TypeOf(target); isScalar && mayChange && isSmall && t.Name() != "" && !t.Varies {
			edits = append(edits, edit.Edit{Span: target.Range(), Pieces: []edit.Piece{edit.Text("*(volatile " + t.Name() + " *)&"), edit.Source(target)}})
		}
	}
	return edits
}

// mostSplitBytes is the size of the largest array that LLVM splits into variables: 16 elements.
const mostSplitBytes = 16 * 8

func (s *synchronizer) summaryOf(f *function) summary {
	return once(s.summaries, f, func() summary {
		if s.isInLibrary(f) || f.Symbol != nil && (strings.HasPrefix(f.Symbol.QualifiedName(), "kernport::libcu::") || strings.HasPrefix(f.Symbol.QualifiedName(), "cuda::")) {
			// kernport's libraries, and the atomic classes that a HIP port brings, rely on no order of lanes.
			return summary{}
		}
		w := &walk{synchronizer: s, function: f, names: map[string]int{}}
		walkEvaluated(f.body, func(node ast.Node) bool {
			switch node.(type) {
			case *ast.Label, *ast.Case:
				w.hasLabels = true
			}
			if target := sema.StoredTo(node); target != nil {
				w.stores = append(w.stores, target)
			} else if s.isMeeting(node) {
				w.meetings = append(w.meetings, node.Range().Start)
			}
			return true
		})
		var guards []guard
		if s.calls[f.name] != nil && s.Tokens.Find("__shared__") != 0 && s.locks.isAlone(f.body.Start, false) {
			guards = []guard{{text: f.name, picks: index{terms: []term{{text: f.name, origins: fromIndex | byLane}}}}}
		}
		whole := s.landed(s.then(w.initializers(guards), w.statement(f.body, guards)), toCaller)
		if w.firstBarrier != nil {
			w.firstBarrier.Text = whyAdded + "\n" + w.firstBarrier.Text
			s.given[f] = true
		}
		return whole
	})
}

// initializers gives what a constructor reads to make its members.
func (w *walk) initializers(guards []guard) (all summary) {
	if w.function.Definition == nil {
		return all
	}
	for _, init := range w.function.Definition.Inits {
		if call, ok := init.(*ast.Call); ok && (w.field(callee(call)) == nil || !w.holdsAddress(w.field(callee(call)))) {
			all = w.then(all, w.head(call, guards))
		}
	}
	return all
}

// wrap puts pieces around a statement, outside those that it has been given so far.
func (w *walk) wrap(span ast.Span, before []edit.Piece, after ...edit.Piece) {
	pieces := slices.Concat(before, []edit.Piece{edit.Source(span)}, after)
	w.edits = append(w.edits, edit.Edit{Span: span, Rule: "barrier" + strconv.Itoa(len(w.edits)), Pieces: pieces})
	for i, piece := range pieces {
		at := span.Start
		if i > len(before) {
			at = span.End
		}
		if piece.Text == addedBarrier && (w.firstBarrier == nil || at <= w.firstAt) {
			w.firstBarrier, w.firstAt = &pieces[i], at
			break
		}
	}
}

func (w *walk) whole(s ast.Node) ast.Span { return between(w.lead(s), s.Range().End) }

func (w *walk) lineBreak(like ast.Node) edit.Piece {
	return edit.Text("\n" + w.indentAt(like.Range().Start))
}

func (w *walk) barrierBefore(s ast.Node) {
	w.wrap(w.whole(s), []edit.Piece{edit.Text(addedBarrier), w.lineBreak(s)})
}

// A body is what a branch or loop controls, and may have to become a block.
type body struct {
	ast.Stmt
	summary
	edited bool
}

func (w *walk) body(s ast.Stmt, guards []guard) body {
	b := body{Stmt: s, summary: w.statement(s, guards)}
	b.edited = s != nil && len(w.edits) > 0 && w.edits[len(w.edits)-1].Span == w.whole(s)
	return b
}

// finish adds barriers at the start and the end of a body.
func (w *walk) finish(b body, atStart, atEnd bool) summary {
	first, last := b.Stmt, b.Stmt
	block, isBlock := b.Stmt.(*ast.Block)
	if b.Stmt == nil || isBlock && len(block.List) == 0 {
		return b.summary
	} else if isBlock {
		first, last = block.List[0], block.List[len(block.List)-1]
	}
	if atStart {
		span := w.whole(first)
		if isBlock && w.hasConditional(between(block.Start, span.Start)) {
			w.wrap(between(block.Start, block.Start+1), nil, w.lineBreak(first), edit.Text(addedBarrier))
		} else {
			w.barrierBefore(first)
		}
		b.summary = w.then(waiting, b.summary)
	}
	if atEnd {
		if isBlock {
			w.wrap(between(block.End-1, block.End), []edit.Piece{edit.Text(addedBarrier), edit.Text(" ")})
		} else {
			w.wrap(w.whole(last), nil, edit.Text(" "), edit.Text(addedBarrier))
		}
		b.summary = w.then(b.summary, waiting)
	}
	if !isBlock && (b.edited || atStart || atEnd) {
		w.wrap(w.whole(first), []edit.Piece{edit.Text("{"), w.lineBreak(first)}, edit.Text(" }"))
	}
	return b.summary
}

func (w *walk) statement(node ast.Stmt, guards []guard) summary {
	switch n := node.(type) {
	case nil:
		return summary{}
	case *ast.Block:
		return w.block(n, guards)
	case *ast.Attributed:
		return w.statement(n.Stmt, guards)
	case *ast.If:
		return w.branches(n, guards)
	case *ast.For, *ast.While, *ast.Do, *ast.RangeFor:
		return w.loop(n, guards)
	case *ast.Switch:
		inner := w.landed(w.statement(n.Body, w.guarded(guards, n.Cond, true)), toLoop)
		return w.then(w.head(n.Cond, guards), w.either(inner, summary{}))
	case *ast.Jump:
		all := w.simple(n, guards)
		if to := map[string]int{"return": toCaller}[n.Keyword]; !w.divergent[n] {
			all.jumps[to] = skipping{all.last, !all.waits}
		}
		return all
	}
	return w.simple(node, guards)
}

func (w *walk) block(n *ast.Block, guards []guard) (all summary) {
	for i := 0; i < len(n.List); i++ {
		inner := n.List[i]
		if w.locks.acquires(inner) {
			// A lock orders the accesses under it, and the threads that wait for it could not come to a barrier.
			i += len(w.locks.held(n.List[i+1:]))
			continue
		}
		next := w.statement(inner, guards)
		if _, isCase := inner.(*ast.Case); isCase {
			all.waits = false
		} else if w.needsBarrier(all.last, next.first) {
			w.barrierBefore(inner)
			all = w.then(all, waiting)
		}
		all = w.then(all, next)
		if branch, ok := inner.(*ast.If); ok && branch.Else == nil && endsInJump(branch.Then) {
			guards = w.guarded(guards, branch.Cond, false)
		}
	}
	return all
}

func endsInJump(s ast.Stmt) bool {
	if block, ok := s.(*ast.Block); ok && len(block.List) > 0 {
		s = block.List[len(block.List)-1]
	}
	_, is := s.(*ast.Jump)
	return is
}

func (w *walk) branches(n *ast.If, guards []guard) summary {
	head := w.then(w.head(n.Init, guards), w.head(n.Cond, guards))
	var ways [2]summary
	for i, branch := range []ast.Stmt{n.Then, n.Else} {
		b := w.body(branch, w.guarded(guards, n.Cond, i == 0))
		ways[i] = w.finish(b, w.needsBarrier(head.last, b.first), false)
	}
	all := w.either(ways[0], ways[1])
	if w.varies(n.Cond) {
		// All threads will come to the barriers of both.
		all.waits = ways[0].waits || ways[1].waits
	}
	return w.then(head, all)
}

func (w *walk) loop(loop ast.Stmt, guards []guard) summary {
	parts := partsOf(loop)
	if over, ok := loop.(*ast.RangeFor); ok {
		parts.Body = over.Body
	}
	_, isDo := loop.(*ast.Do)
	inside := guards
	if !isDo {
		inside = w.guarded(guards, parts.Cond, true)
	}
	start, test, b := w.head(parts.Init, guards), w.head(parts.Cond, guards), w.body(parts.Body, inside)
	next := w.then(w.head(parts.Post, inside), test)
	turn := w.landed(b.summary, toLoop)
	// The vote on whether any thread goes on is a barrier.
	next.waits = next.waits || turn.waits && w.varies(parts.Cond)
	atEnd := w.needsBarrier(turn.last, next.first) || !next.waits && w.needsBarrier(w.ofEarlierTurn(turn.last, loop), turn.first)
	// A continue would pass a barrier at the end.
	skipsEnd := atEnd && slices.ContainsFunc(w.exits(parts.Body), func(e exit) bool { return e.Keyword == "continue" && !w.divergent[e.Jump] })
	turn = w.landed(w.finish(b, skipsEnd || w.needsBarrier(next.last, b.first), atEnd), toLoop)
	if isDo {
		return w.then(turn, next)
	}
	if turn = w.then(turn, next); !w.varies(parts.Cond) && !w.startsTrue(parts) {
		turn.waits = false
	}
	return w.then(w.then(start, test), turn)
}

// startsTrue reports whether a loop surely takes a turn, or is meant to: it counts up from zero, or down to it.
func (w *walk) startsTrue(parts loopParts) bool {
	test, isTest := parts.Cond.(*ast.Binary)
	if !isTest {
		return parts.Cond == nil
	}
	counter := w.private(sema.LastIdent(test.X))
	if counter == nil || counter.Declarator == nil || counter.Declarator.Init == nil {
		return false
	}
	from, isFrom := w.Info.IntegerValue(counter.Declarator.Init)
	to, isTo := w.Info.IntegerValue(test.Y)
	return isFrom && isTo && (test.Op[0] == '<' && from < to || test.Op[0] == '>' && from > to)
}

// head is for the clauses of a statement, in which no barrier has a place.
func (w *walk) head(node ast.Node, guards []guard) summary {
	e := &evaluation{walk: w, guards: guards, fixed: 1}
	e.visit(node)
	return e.all
}

// simple splits a statement in which every lane reads before any writes.
func (w *walk) simple(s ast.Stmt, guards []guard) (all summary) {
	parts := []ast.Node{s}
	if n, ok := s.(*ast.ExprStmt); ok {
		parts = nil
		x := n.X
		for list, ok := x.(*ast.Binary); ok && list.Op == ","; list, ok = x.(*ast.Binary) {
			parts, x = append(parts, list.Y), list.X
		}
		parts = append(parts, x)
		slices.Reverse(parts)
	}
	isSplit := false
	for _, part := range parts {
		e := &evaluation{walk: w, guards: guards}
		if e.visit(part); w.needsBarrier(all.last, e.all.first) {
			e.before, all = slices.Concat([]edit.Piece{edit.Text(addedBarrier), edit.Text(" ")}, e.before), w.then(all, waiting)
		}
		if all = w.then(all, e.all); e.before != nil && len(parts) == 1 {
			w.wrap(w.whole(s), e.before)
		} else if e.before != nil {
			w.wrap(part.Range(), e.before)
		}
		isSplit = isSplit || e.before != nil
	}
	if !isSplit {
		return all
	}
	for _, part := range parts[:len(parts)-1] {
		if comma := w.Tokens.At(w.Tokens.Index(part.Range().End)); comma.Kind == token.Comma {
			w.edits = append(w.edits, edit.Replace(comma.Span, ";"))
		}
	}
	if _, declares := s.(*ast.Declaration); !declares && (w.hasLabels || len(parts) > 1) {
		w.wrap(w.whole(s), []edit.Piece{edit.Text("{ ")}, edit.Text(" }"))
	}
	return all
}
