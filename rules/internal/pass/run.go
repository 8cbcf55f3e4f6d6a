package pass

import (
	"reflect"
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/translation"
)

// A boundRule is a rule whose hooks have their state.
type boundRule struct {
	About
	start, finish func()
	nodes         []boundHook
}

type boundHook struct {
	rule    *About
	accepts func(ast.Node) bool
	visit   func(ast.Node)
}

func (r *Rule[S]) bind(state State) *boundRule {
	s, bound := as[S](state), &boundRule{About: r.About()}
	if r.Start != nil {
		bound.start = func() { r.Start(s) }
	}
	for _, hook := range r.Nodes {
		bound.nodes = append(bound.nodes, boundHook{&bound.About, hook.accepts, func(node ast.Node) { hook.visit(s, node) }})
	}
	if r.Finish != nil {
		bound.finish = func() { r.Finish(s) }
	}
	return bound
}

func bindActive(state State, rules []Any) (active []*boundRule) {
	for _, r := range rules {
		if r.Applies(state) {
			active = append(active, r.bind(state))
		}
	}
	return active
}

// Run applies rules to a file in three rounds: every Start, one walk of the tree, then every Finish.
// Their order is precedence: a rule claims the names that it rewrites, and later ones leave them.
func Run(state State, rules []Any) {
	p, active := state.pass(), bindActive(state, rules)
	var hooks []boundHook
	for _, r := range active {
		p.runAs(&r.About, r.start)
		hooks = append(hooks, r.nodes...)
	}
	p.walk(hooks)
	for _, r := range active {
		p.runAs(&r.About, r.finish)
	}
	p.conclude()
}

// RunInTurn is Run where each rule is done with the whole file before the next starts.
func RunInTurn(state State, rules []Any) {
	p := state.pass()
	for _, r := range bindActive(state, rules) {
		p.runAs(&r.About, r.start)
		if r.nodes != nil && !p.isRefused() {
			p.runAs(&r.About, func() {
				EachNode(p, func(node ast.Node) {
					for _, hook := range r.nodes {
						if hook.accepts(node) {
							hook.visit(node)
						}
					}
				})
			})
		}
		p.runAs(&r.About, r.finish)
	}
	p.conclude()
}

func (p *Pass) runAs(rule *About, hook func()) {
	if hook == nil {
		return
	}
	p.Rule = rule
	if translation.Fired == nil {
		hook()
		return
	}
	effects := func() [4]int { return [4]int{len(p.Edits), len(p.Needs), len(p.Log.Entries), len(p.Claimed)} }
	before := effects()
	if hook(); effects() != before {
		translation.Fired(rule.Name)
	}
}

func (p *Pass) walk(hooks []boundHook) {
	if hooks == nil || p.isRefused() {
		return
	}
	// The key is the address of a node's type, which hashes faster than the type.
	byType := map[uintptr][]boundHook{}
	visited := 0
	ast.Walk(p.Tree, func(node ast.Node) bool {
		key := reflect.ValueOf(reflect.TypeOf(node)).Pointer()
		wanted, known := byType[key]
		if !known {
			for _, hook := range hooks {
				if hook.accepts(node) {
					wanted = append(wanted, hook)
				}
			}
			byType[key] = wanted
		}
		p.current, visited = visited, visited+1
		for _, hook := range wanted {
			p.runAs(hook.rule, func() { hook.visit(node) })
		}
		return true
	})
	p.current = 0
}

// isRefused reports whether the file is too deep to have a tree.
func (p *Pass) isRefused() bool {
	return len(p.Tree.Decls) == 1 && p.Tree.Decls[0].Range() == p.Tree.Span && p.Log.HasError(report.Limit)
}

func (p *Pass) conclude() {
	p.obeyControls()
	// Rules take a macro that cannot be expanded to hold nothing, so the error is given here, once.
	if use, failed := p.Macros.Overflow(); failed {
		p.Log.Entries = slices.DeleteFunc(p.Log.Entries, func(e report.Entry) bool { return e.Message == macro.ErrTooLarge.Error() })
		p.Log.Entries = append(p.Log.Entries, report.Entry{Kind: report.Limit, Severity: diag.Error, Span: use, Message: macro.ErrTooLarge.Error(), Final: true})
	}
}
