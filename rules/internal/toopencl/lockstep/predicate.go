package lockstep

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/report"
)

// The functions and the macro of the support headers that the output uses.
const (
	SetActive = "kernport_set_active"
	IsActive  = "kernport_is_active"
	AnyActive = "kernport_any_active"
	// When gives its second argument's value if the first is true, and else a zero of that type. It needs C++.
	When = "KERNPORT_WHEN"
)

// predication holds what the functions learn of one another. Its sets only grow, so the rounds end.
type predication struct {
	*variance
	// entered holds the functions that threads which are not active call, and flagged those that must know.
	entered, asking map[string]bool
	// newlyEntered holds the functions whose calls are yet to be followed.
	newlyEntered []*function
	// declares holds the functions that need a flag, and keeps those that need a variable for their value.
	declares, keeps map[*function]bool
	// voted holds the loops that run while any thread is in them, and turned those with a flag for each turn.
	voted, turned map[ast.Node]bool
}

// Predicate makes every thread of a block come to each meeting, and keeps those that are not active from doing anything.
func Predicate(u *unit.Unit, isShipped func(ast.Pos) bool) (edits []edit.Edit) {
	program := newProgram(u).withLibraries(isShipped)
	if !slices.ContainsFunc(program.functions, func(f *function) bool { return program.meets(f.body) }) {
		return nil
	}
	if program.checkCalls(); mayWait(u) {
		newLocks(newLocator(program)).checkMeetings()
	}
	p := &predication{
		variance: newVariance(program), entered: map[string]bool{}, asking: program.reaching(func(name string) bool { return program.role(name) >= vote }),
		declares: map[*function]bool{}, keeps: map[*function]bool{}, voted: map[ast.Node]bool{}, turned: map[ast.Node]bool{},
	}
	said := len(u.Log.Entries)
	for {
		edits, u.Log.Entries = nil, u.Log.Entries[:said]
		for _, f := range p.functions {
			if p.meets(f.body) || p.isEntered(f) {
				edits = append(edits, p.rewrite(f)...)
			}
		}
		if !p.changed {
			return edits
		}
		// Following these now spares a whole round for each link in a chain of calls.
		for ; len(p.newlyEntered) > 0; p.newlyEntered = p.newlyEntered[1:] {
			if f := p.newlyEntered[0]; p.isEntered(f) {
				p.rewrite(f)
			}
		}
		p.settle()
	}
}

// checkCalls refuses meetings whose callers cannot be found.
func (p *program) checkCalls() {
	called, followed := map[ast.Pos]bool{}, map[*function]bool{}
	for _, functions := range p.standsFor {
		for _, f := range functions {
			followed[f] = true
		}
	}
	for _, f := range p.functions {
		isSpecial := f.name == "" || strings.HasPrefix(f.name, "operator") || strings.HasPrefix(f.name, "~") || classOf(f) != nil && classOf(f).Name == f.name
		if isSpecial && p.meets(f.body) {
			p.Log.Error(report.DivergentBarrier, p.Tokens.At(p.Tokens.Index(f.Start)).Span,
				"a barrier or warp function is in an operator, a constructor or a lambda with no name, whose calls cannot be followed")
		}
	}
	ast.Walk(p.Tree, func(node ast.Node) bool {
		for _, name := range templateArguments(node) {
			called[name.Start] = called[name.Start] || p.standsFor[name.Name] != nil || slices.ContainsFunc(p.named[name.Name], func(f *function) bool { return followed[f] })
		}
		switch n := node.(type) {
		case *ast.Call:
			called[n.Fun.Range().Start] = true
			if id := sema.LastIdent(n.Fun); id != nil {
				called[id.Start] = true
			}
		case *ast.Member:
			called[n.Name.Range().Start] = true
		case *ast.Declarator:
			if id := sema.LastIdent(n.Name); id != nil {
				called[id.Start] = true
			}
		case *ast.Using, *ast.Directive:
			return false
		case *ast.Qualified:
			return p.Info.Resolve(n) != nil
		case *ast.Ident:
			if s := p.Info.Lookup(n.Name, n.Start); !called[n.Start] && p.meeting[n.Name] && s != nil && (s.Kind == sema.Func || p.holdsLambda(s)) {
				p.Log.Error(report.DivergentBarrier, n.Span, "`"+n.Name+"` has a barrier or warp function, and is passed on where its calls cannot be followed")
			}
		}
		return true
	})
}

func (p *program) holdsLambda(s *sema.Symbol) bool {
	return slices.ContainsFunc(p.named[s.Name], func(f *function) bool { return s.Declarator != nil && s.Declarator.Init == ast.Expr(f.Lambda) })
}

func (p *predication) isEntered(f *function) bool { return p.entered[f.name] && !p.isKernel(f) }

func (p *predication) enter(call *ast.Call) {
	if name := callee(call); !p.entered[name] {
		mark(p.variance, p.entered, name)
		p.newlyEntered = append(p.newlyEntered, p.named[name]...)
		for _, f := range p.standsFor[name] {
			p.entered[f.name] = true
		}
	}
}

// needsFlag reports whether a call's function asks which threads are active.
func (p *predication) needsFlag(call *ast.Call) bool {
	name := callee(call)
	return p.asking[name] || p.role(name) >= vote || slices.ContainsFunc(p.standsFor[name], func(f *function) bool { return p.asking[f.name] })
}

// A region is a function, branch or loop that holds a meeting.
type region struct {
	outer *region
	// node is the loop or switch that a break leaves, or nil.
	node ast.Node
	// flag says whether a thread is active in it. It is empty if that is as in the region around it.
	flag string
	// start is where the variables begin that end with it.
	start  ast.Pos
	isTurn bool
}

// flagged returns the innermost region with a flag, or else the function's.
func (w *writer) flagged() *region {
	r := w.region
	for r.flag == "" && r.outer != nil {
		r = r.outer
	}
	return r
}

func (w *writer) isPredicated() bool { return w.flagged().flag != "" }

// flag returns the variable that says whether a thread is active here, or "" if all are.
func (w *writer) flag() string {
	flag := w.flagged().flag
	if flag == w.active {
		mark(w.variance, w.declares, w.function)
	}
	return flag
}

func (w *writer) within(r region, write func()) {
	r.outer, w.region = w.region, &r
	write()
	w.region = r.outer
}

func (p *predication) rewrite(f *function) []edit.Edit {
	w := &writer{predication: p, function: f, region: &region{start: f.Start}, copied: f.body.Start, hoisted: map[ast.Node]string{}, names: map[string]int{}}
	if w.active, w.result = w.fresh("active"), w.fresh("result"); p.isEntered(f) {
		w.region.flag = w.active
	}
	list := f.body.List
	if len(list) == 0 {
		return nil
	}
	w.copyTo(f.body.Start + 1)
	w.declareFlags(list[0])
	last := len(list)
	for last > 0 && !p.meets(list[last-1]) {
		last--
	}
	w.statements(list[:last], f.body)
	w.rest(list[last:])
	if w.copyTo(f.body.End); !w.isChanged {
		return nil
	}
	return []edit.Edit{{Span: f.body.Span, Pieces: w.pieces}}
}

func (w *writer) declareFlags(first ast.Stmt) {
	declare := func(format string, args ...any) {
		w.newLine(first)
		w.say(format, args...)
	}
	f := w.function
	if w.isKernel(f) && w.readsFlags(f) {
		declare(SetActive + "(true);")
	}
	if w.declares[f] && w.isEntered(f) {
		mark(w.variance, w.asking, f.name)
		declare("bool %s = "+IsActive+"();", w.active)
	} else if w.declares[f] {
		declare("bool %s = true;", w.active)
	}
	if !w.isKernel(f) && w.readsFlags(f) {
		mark(w.variance, w.asking, f.name)
	}
	if w.keeps[f] {
		declare("%s %s = {};", w.resultType(), w.result)
	}
}

func (w *writer) readsFlags(f *function) (found bool) {
	ast.Walk(f.body, func(node ast.Node) bool {
		if call, ok := node.(*ast.Call); ok {
			found = found || w.needsFlag(call)
		}
		return !found
	})
	return found
}

// rest writes the statements after a function's last meeting. Threads that are not active leave before them.
func (w *writer) rest(list []ast.Stmt) {
	if !w.isPredicated() {
		return
	}
	leaves := slices.IndexFunc(list, func(s ast.Stmt) bool {
		jump, isJump := s.(*ast.Jump)
		return !w.isHarmless(s) && (!isJump || w.keeps[w.function] || !w.isSafe(jump.X))
	})
	if leaves >= 0 {
		// What comes first in an #if would be inside it.
		start := w.lead(list[0])
		if w.hasConditional(between(w.copied, start)) {
			w.afterConditional(list[0])
		} else {
			w.copyTo(start)
		}
		w.leave(list[0])
	} else if w.keeps[w.function] && !endsInReturn(w.function.body.List) {
		w.newLine(w.function.body.List[0])
		w.say("return %s;", w.result)
	}
}

// afterConditional copies up to the end of the #if around the last meeting, and starts a line there.
func (w *writer) afterConditional(next ast.Stmt) {
	end := w.copied
	for _, c := range w.Tokens.Conditionals() {
		last := c.Branches[len(c.Branches)-1]
		if closer, ok := w.Tokens.DirectiveAt(last.Body.End); ok && c.Branches[0].Body.Start > w.function.Start && c.Branches[0].Body.Start < w.copied {
			end = max(end, closer.End)
		}
	}
	if end > next.Range().Start {
		w.refuse(next, "an #if cuts across the place where the others can leave")
		return
	}
	w.copyTo(end)
	w.newLine(next)
}

func endsInReturn(list []ast.Stmt) bool {
	jump, ok := list[len(list)-1].(*ast.Jump)
	return ok && jump.Keyword == "return"
}

func (w *writer) leave(before ast.Node) {
	if w.resultType() == "void" {
		w.line(before, "if (!%s) return;", w.flag())
	} else {
		w.line(before, "if (!%s) return %s;", w.flag(), w.keptResult())
	}
}

func (w *writer) keptResult() string {
	mark(w.variance, w.keeps, w.function)
	if text := w.resultType(); text == "" {
		w.refuse(w.function.Span, "the function needs a result type that is spelled out, and no reference")
	}
	return w.result
}

var functionWords = strings.Fields("static inline __inline__ __inline __forceinline__ __noinline__ constexpr extern friend virtual const")

// resultType spells the type that the function returns, or gives "" if it cannot.
func (w *writer) resultType() string {
	f, returnsValue := w.function, false
	walkEvaluated(f.body, func(node ast.Node) bool {
		jump, ok := node.(*ast.Jump)
		returnsValue = returnsValue || ok && jump.Keyword == "return" && jump.X != nil
		return true
	})
	var signature *ast.Signature
	switch {
	case !returnsValue:
		return "void"
	case f.Lambda != nil:
		signature = f.Lambda.Signature
	default:
		signature = f.Definition.Declarator.Signature()
	}
	if signature != nil && signature.Result != nil {
		return w.text(signature.Result)
	}
	if f.Lambda != nil || sema.HasKeyword(f.Definition.Specs, "auto") || isReference(f.Definition.Declarator) {
		return ""
	}
	var words []string
	pointers := sema.Depth(f.Definition.Declarator.Derived, false)
	for _, spec := range f.Definition.Specs {
		switch spec.(type) {
		case *ast.Keyword, *ast.TypeName, *ast.Record:
			if word := w.text(spec); !slices.Contains(functionWords, word) || word == "const" && pointers > 0 {
				words = append(words, word)
			}
		}
	}
	return strings.Join(words, " ") + strings.Repeat("*", pointers)
}

func (p *program) hasConditional(span ast.Span) bool {
	return slices.ContainsFunc(p.Tokens.Within(span), func(t token.Token) bool {
		d, found := p.Tokens.DirectiveAt(t.Start)
		return found && d.Name != "pragma"
	})
}
