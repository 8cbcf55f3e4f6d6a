package pass

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/report"
)

// hooks are a rule's, bound to a state.
type hooks struct {
	about         About
	start, finish func()
	call          func(*ast.Call)
	node          func(ast.Node)
}

func (r *Rule[S]) bind(state State) hooks {
	s, h := as[S](state), hooks{about: r.About()}
	if r.Start != nil {
		h.start = func() { r.Start(s) }
	}
	if r.Call != nil {
		h.call = func(call *ast.Call) { r.Call(s, call) }
	}
	if r.Node != nil {
		h.node = func(node ast.Node) { r.Node(s, node) }
	}
	if r.Finish != nil {
		h.finish = func() { r.Finish(s) }
	}
	return h
}

// Serving returns the rules that take part in a translation.
func Serving(rules []Any, from, to ast.Dialect) []Any {
	return slices.DeleteFunc(slices.Clone(rules), func(r Any) bool { return !r.About().Serves(from, to) })
}

// Run applies rules to a file. Their order is precedence: a rule claims the names that it rewrites, and later ones leave them.
func Run(state State, rules []Any) {
	p := state.pass()
	var active []hooks
	for _, r := range rules {
		if r.Applies(state) {
			active = append(active, r.bind(state))
		}
	}
	p.each(active, func(h *hooks) func() { return h.start })
	p.walk(active)
	p.each(active, func(h *hooks) func() { return h.finish })
	p.obeyControls()
	p.reportOverflow()
}

// reportOverflow speaks for the rules that take a macro which cannot be expanded to hold nothing.
func (p *Pass) reportOverflow() {
	if use, failed := p.Macros.Overflow(); failed {
		p.Log.Entries = slices.DeleteFunc(p.Log.Entries, func(e report.Entry) bool { return e.Message == macro.ErrTooLarge.Error() })
		p.Log.Entries = append(p.Log.Entries, report.Entry{Kind: report.Limit, Severity: diag.Error, Span: use, Message: macro.ErrTooLarge.Error(), Final: true})
	}
}

func (p *Pass) each(active []hooks, hook func(*hooks) func()) {
	for i := range active {
		if run := hook(&active[i]); run != nil {
			p.Rule = &active[i].about
			run()
		}
	}
}

func (p *Pass) walk(active []hooks) {
	onCall := slices.DeleteFunc(slices.Clone(active), func(h hooks) bool { return h.call == nil })
	onNode := slices.DeleteFunc(slices.Clone(active), func(h hooks) bool { return h.node == nil })
	if p.isRefused() {
		return
	}
	ast.Walk(p.Tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Ident, *ast.Literal, *ast.Keyword:
			return false
		case *ast.Index, *ast.Paren, *ast.Block, *ast.ExprStmt, *ast.TypeName, *ast.Pointer:
			return true
		case *ast.Call:
			for i := range onCall {
				p.Rule = &onCall[i].about
				onCall[i].call(n)
			}
		default:
			for i := range onNode {
				p.Rule = &onNode[i].about
				onNode[i].node(n)
			}
		}
		return true
	})
}

// isRefused reports whether the file is too deep to have a tree.
func (p *Pass) isRefused() bool {
	return len(p.Tree.Decls) == 1 && p.Tree.Decls[0].Range() == p.Tree.Span && p.Log.HasError(report.Limit)
}
