package lockstep

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/rules/internal/pass"
)

// addedBarrier is in the source's dialect, since a later stage translates all barriers alike.
var addedBarrier = pass.Spelled(ast.CUDA, &ast.ExprStmt{X: &ast.Barrier{}})

const (
	// mostAccesses bounds a summary, so that long functions take linear time.
	mostAccesses = 64
	warpWidth    = 32
)

// A synchronizer finds where one thread reads what another wrote, with no barrier between. It cannot be
// sure of that; a barrier too many costs only time.
type synchronizer struct {
	*variance
	// reassigned holds the variables that change by more than steps, and scaled the names of those that are halved or doubled.
	reassigned map[*sema.Symbol]bool
	scaled     map[string]bool
	// shared holds the pointers that are given shared memory, and inStep the memory through which lanes pass values.
	shared, inStep map[*sema.Symbol]bool
	// passedTo gives the parameters that each other pointer is an argument for.
	passedTo map[*sema.Symbol][]*parameters
	// contested holds the volatile memory that a loop writes and reads back, to see whose write has won.
	contested map[*sema.Symbol]bool
	summaries map[*function]summary
	edits     []edit.Edit
	// scalings holds the places of the source's operators that may halve or double.
	scalings []ast.Pos

	// These remember what has been worked out. An access with no root stands for none.
	indices           map[signedTerm]index
	pointees, records map[ast.Expr]access
	origins           map[ast.Expr]origins
}

// A summary holds the accesses of some code before its first barrier and after its last.
type summary struct {
	first, last []access
	// waits is set if every way through it has a barrier.
	waits bool
}

var scalingOperators = strings.Fields("* / << >> *= /= <<= >>=")

// Synchronize adds the barriers that code leaves out because the lanes of a warp run in step.
func Synchronize(u *unit.Unit) []edit.Edit {
	s := &synchronizer{
		variance: newVariance(newProgram(u)), reassigned: map[*sema.Symbol]bool{}, scaled: map[string]bool{},
		shared: map[*sema.Symbol]bool{}, inStep: map[*sema.Symbol]bool{}, contested: map[*sema.Symbol]bool{},
		passedTo: map[*sema.Symbol][]*parameters{},
		indices:  map[signedTerm]index{}, pointees: map[ast.Expr]access{}, records: map[ast.Expr]access{}, origins: map[ast.Expr]origins{},
	}
	for _, t := range u.Tokens.Tokens {
		if t.Word == 0 && slices.Contains(scalingOperators, u.Tokens.Spelling(t)) {
			s.scalings = append(s.scalings, t.Start)
		}
	}
	ast.Walk(u.Tree, s.noteAssignment)
	for s.changed = true; s.changed; {
		s.changed, s.edits, s.summaries = false, nil, map[*function]summary{}
		for _, f := range s.functions {
			s.summaryOf(f)
		}
	}
	return append(s.edits, s.initialValues()...)
}

// initialValues zeroes the variables that go into a meeting. Some threads may have set none, and
// a compiler may assume that no thread passes such a value.
func (p *program) initialValues() (edits []edit.Edit) {
	ast.Walk(p.Tree, func(node ast.Node) bool {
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

func (s *synchronizer) noteAssignment(node ast.Node) bool {
	if b, ok := node.(*ast.Binary); ok && isAssignment(b) && b.Op != "+=" && b.Op != "-=" && isName(b.X) {
		s.reassigned[s.private(b.X.(*ast.Ident))] = true
		if i, _ := slices.BinarySearch(s.scalings, b.Start); i < len(s.scalings) && s.scalings[i] < b.End {
			s.scaled[s.text(b.X)] = true
		}
	}
	return true
}

func (s *synchronizer) summaryOf(f *function) summary {
	if _, known := s.summaries[f]; !known {
		s.summaries[f] = summary{}
		s.summaries[f] = s.statement(f.body, "")
	}
	return s.summaries[f]
}

// isShared is also true of a pointer variable that kernport cannot follow, if dynamic shared memory may be behind it.
func (s *synchronizer) isShared(root *sema.Symbol) bool {
	return s.shared[root] || s.Info.Placed(root.Specs) == ast.SpaceShared ||
		root.Kind == sema.Variable && root.Local && root.Declarator.Init != nil && s.namesShared(root.Declarator.Init)
}

func (s *synchronizer) namesShared(x ast.Expr) bool {
	text := strings.ToLower(s.text(x))
	return strings.Contains(text, "shared") || strings.Contains(text, "smem")
}

// mayBePrivate is true of a function's pointer. Its accesses count once they are bound to a kernel's.
func (s *synchronizer) mayBePrivate(root *sema.Symbol) bool {
	return root.Local && s.Info.ExecutionAt(root.Start)&ast.Kernel == 0 || root.Kind == sema.Field
}

// passesValue reports whether a read seems meant to see another lane's write.
func (s *synchronizer) passesValue(write, read access, acrossTurns bool) bool {
	switch isShared := s.isShared(write.root); {
	case write.leader != "" && write.leader == read.leader, !isShared && !write.isVolatile && s.mayBePrivate(write.root):
		return false
	case isShared && (write.isVolatile || read.isVolatile):
		return true
	case write.leader != "":
		isOwnPlace := slices.ContainsFunc(write.indices, func(i index) bool {
			return i.own != nil && strings.Contains(write.leader, strings.Join(i.own, "+")+"==")
		})
		return !acrossTurns && (write.samePlace(read) && !isOwnPlace || isShared && !write.samePlace(read) && write.sameThreadTerms(read))
	case !write.isPerThread():
		return false
	case !write.sameThreadTerms(read):
		return !acrossTurns && (isShared || read.leader != "" || write.isVolatile)
	case !isShared && !write.isVolatile:
		return false
	}
	a, b := write.indices[len(write.indices)-1], read.indices[len(read.indices)-1]
	if a.own == nil || !slices.ContainsFunc(a.own, func(term string) bool { return !strings.ContainsAny(term, "*<") }) {
		return false
	}
	distance := max(a.offset-b.offset, b.offset-a.offset)
	return slices.Equal(a.common, b.common) && distance > 0 && distance <= warpWidth || slices.ContainsFunc(b.common, func(term string) bool {
		return s.scaled[strings.TrimPrefix(term, "-")] && len(b.common) > len(a.common)
	})
}

// needsBarrier reports whether a barrier must come between two groups of accesses.
func (s *synchronizer) needsBarrier(earlier, later []access, acrossTurns bool) (needs bool) {
	for _, a := range earlier {
		for _, b := range later {
			if a.root != b.root || a.isWrite == b.isWrite {
				continue
			}
			if a.isWrite && s.passesValue(a, b, acrossTurns) {
				mark(s.variance, s.inStep, a.root)
				needs = true
			}
			needs = needs || s.inStep[a.root] && !a.samePlace(b) && (a.leader == "" || a.leader != b.leader) || s.contested[a.root]
		}
	}
	return needs
}

func joined(a, b []access) []access {
	all := slices.Concat(a, b)
	return all[max(0, len(all)-mostAccesses):]
}

// then returns the summary of some code with more after it.
func (a summary) then(b summary) summary {
	if !a.waits {
		a.first = joined(a.first, b.first)
	}
	if b.waits {
		a.last = nil
	}
	return summary{a.first, joined(a.last, b.last), a.waits || b.waits}
}

func (s *synchronizer) insert(pos ast.Pos, pieces ...edit.Piece) {
	s.edits = append(s.edits, edit.Edit{Span: between(pos, pos), Pieces: pieces})
}

func (s *synchronizer) barrierBefore(statement ast.Stmt) {
	s.insert(s.lead(statement), edit.Text(addedBarrier+"\n"+s.indentAt(statement.Range().Start)))
}

func (s *synchronizer) statement(node ast.Stmt, leader string) summary {
	switch n := node.(type) {
	case nil:
		return summary{}
	case *ast.Block:
		var all summary
		for _, inner := range n.List {
			next := s.statement(inner, leader)
			if s.needsBarrier(all.last, next.first, false) {
				s.barrierBefore(inner)
				all = all.then(summary{waits: true})
			}
			all = all.then(next)
		}
		return all
	case *ast.If:
		a, b := s.statement(n.Then, cmp.Or(leader, s.leaderOf(n.Cond))), s.statement(n.Else, leader)
		// A barrier under a condition is there for the accesses around it.
		return s.expression(n.Cond, leader).then(summary{joined(a.first, b.first), joined(a.last, b.last), a.waits || b.waits})
	case *ast.For, *ast.While, *ast.Do:
		parts := PartsOf(n)
		body := s.statement(parts.Body, leader)
		for _, read := range s.expression(parts.Cond, leader).first {
			if read.isVolatile && read.isPerThread() && s.isShared(read.root) && slices.ContainsFunc(body.last, func(a access) bool {
				return a.isWrite && a.root == read.root && a.samePlace(read)
			}) {
				mark(s.variance, s.contested, read.root)
			}
		}
		if s.needsBarrier(body.last, body.first, true) {
			s.barrierAfter(parts.Body)
			body = body.then(summary{waits: true})
		}
		return s.expression(parts.Init, leader).then(s.expression(parts.Cond, leader)).then(body)
	case *ast.RangeFor:
		return s.statement(n.Body, leader)
	case *ast.Switch:
		return s.statement(n.Body, leader)
	case *ast.ExprStmt:
		return s.assignment(n, leader)
	}
	return s.expression(node, leader)
}

func (s *synchronizer) barrierAfter(body ast.Stmt) {
	if block, ok := body.(*ast.Block); ok {
		last := block.List[len(block.List)-1]
		s.insert(s.Tokens.At(s.Tokens.Index(block.End)-2).End, edit.Text("\n"+s.indentAt(last.Range().Start)+addedBarrier))
		return
	}
	start := s.lead(body)
	opening := "{ "
	if start < body.Range().Start {
		opening = "{\n"
	}
	// It goes before the edits inside, to be the outer one.
	span := between(start, body.Range().End)
	s.edits = slices.Insert(s.edits, 0, edit.Edit{Span: span, Rule: "loop", Pieces: []edit.Piece{edit.Text(opening), edit.Source(span), edit.Text(" " + addedBarrier + " }")}})
}

// assignment splits one in which every lane reads another's place before it writes its own.
func (s *synchronizer) assignment(n *ast.ExprStmt, leader string) summary {
	whole := s.expression(n.X, leader)
	b, ok := n.X.(*ast.Binary)
	if !ok || !isAssignment(b) || whole.waits {
		return whole
	}
	target, isShared := s.place(b.X)
	target.isWrite, target.leader = true, leader
	reads := s.expression(b.Y, leader)
	if isShared && target.isVolatile && s.isShared(target.root) && target.isPerThread() {
		mark(s.variance, s.inStep, target.root)
	}
	if !isShared || !s.needsBarrier(reads.last, []access{target}, false) {
		return whole
	}
	value := "seen"
	for s.Tokens.Find(value) != 0 {
		value += "_"
	}
	s.edits = append(s.edits, edit.Edit{Span: n.Span, Pieces: []edit.Piece{
		edit.Text("{ auto " + value + " = "), edit.Source(b.Y), edit.Text("; " + addedBarrier + " "), edit.Source(b.X), edit.Text(" " + b.Op + " " + value + "; }"),
	}})
	return summary{reads.first, []access{target}, true}
}

func (s *synchronizer) expression(root ast.Node, leader string) (all summary) {
	note := func(a access, isWrite bool) {
		a.isWrite, a.leader = isWrite, leader
		all = all.then(summary{first: []access{a}, last: []access{a}})
	}
	var visit func(node ast.Node) bool
	inside := func(x ast.Expr) {
		if index, ok := x.(*ast.Index); ok {
			walkEvaluated(index.Index, visit)
		}
	}
	visit = func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Call:
			all = all.then(s.call(n, leader))
			return false
		case *ast.Arguments:
			all = all.then(s.call(&ast.Call{Fun: &ast.Ident{}, Args: n.Args}, leader))
			return false
		case *ast.Binary:
			if a, ok := s.place(n.X); ok && isAssignment(n) {
				if walkEvaluated(n.Y, visit); n.Op != "=" {
					note(a, false)
				}
				inside(n.X)
				note(a, true)
				return false
			}
		case *ast.Unary:
			if a, ok := s.place(n.X); ok && isStep(n) {
				note(a, false)
				note(a, true)
			}
			if n.Op == "&" || isStep(n) {
				inside(n.X)
				return false
			}
		}
		x, isExpr := node.(ast.Expr)
		if a, ok := s.place(x); isExpr && ok && !s.Info.TypeOf(x).IsArray() {
			inside(x)
			note(a, false)
			return false
		}
		return true
	}
	walkEvaluated(root, visit)
	return all
}

// call gives a callee's accesses in terms of the arguments.
func (s *synchronizer) call(call *ast.Call, leader string) (all summary) {
	callees := s.named[callee(call)]
	for _, arg := range call.Args {
		all = all.then(s.expression(arg, leader))
		// A constructor or method that one thread hands a pointer to is likely to read through it.
		if a, ok := s.pointee(arg); ok && leader != "" && !strings.HasPrefix(callee(call), "atomic") {
			a = a.shifted(index{isUnknown: true})
			a.leader = leader
			all = all.then(summary{first: []access{a}})
		}
	}
	if len(callees) == 0 || s.isKernel(callees[0]) {
		return all.then(summary{waits: s.isMeeting(call)})
	}
	for i, arg := range call.Args {
		if a, ok := s.pointee(arg); ok && s.isShared(a.root) {
			s.share(s.parametersFor(call, i))
		} else if ok {
			s.passedTo[a.root] = append(s.passedTo[a.root], s.parametersFor(call, i))
		}
	}
	inner := s.summaryOf(callees[0])
	return all.then(summary{s.bind(inner.first, callees[0], call, leader), s.bind(inner.last, callees[0], call, leader), inner.waits || s.isMeeting(call)})
}

// share notes that parameters are given shared memory, and so are all that they are passed on to.
func (s *synchronizer) share(taking *parameters) {
	if taking.isShared {
		return
	}
	taking.isShared = true
	for _, param := range taking.all {
		pointer := s.private(sema.LastIdent(param.Declarator.Name))
		mark(s.variance, s.shared, pointer)
		for _, next := range s.passedTo[pointer] {
			s.share(next)
		}
	}
}

func (s *synchronizer) bind(accesses []access, f *function, call *ast.Call, leader string) (bound []access) {
	for _, a := range accesses {
		a.leader = cmp.Or(leader, a.leader)
		i := slices.IndexFunc(f.params, func(param *ast.Param) bool { return param.Declarator == a.root.Declarator })
		if i >= 0 && i < len(call.Args) {
			base, ok := s.pointee(call.Args[i])
			if !ok {
				continue
			}
			a.root, a.isVolatile = base.root, a.isVolatile || base.isVolatile
			a.indices = slices.Concat(base.shifted(a.indices[0]).indices, a.indices[1:])
		}
		bound = append(bound, a)
	}
	return bound
}
