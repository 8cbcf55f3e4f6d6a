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

// A boundRule is a rule with its state.
type boundRule interface {
	about() *About
	start()
	finish()
	// appendHooks adds the rule's hooks for nodes to a list, and visit calls one of them.
	appendHooks([]boundHook) []boundHook
	visit(hook int, node ast.Node)
}

type boundHook struct {
	rule     boundRule
	index    int
	nodeType reflect.Type
}

type binding[S State] struct {
	About
	rule  *Rule[S]
	state S
}

func (r *Rule[S]) bind(state State) boundRule { return &binding[S]{r.About(), r, as[S](state)} }

func (b *binding[S]) about() *About { return &b.About }

func (b *binding[S]) start() {
	if b.rule.Start != nil {
		b.rule.Start(b.state)
	}
}

func (b *binding[S]) finish() {
	if b.rule.Finish != nil {
		b.rule.Finish(b.state)
	}
}

func (b *binding[S]) appendHooks(hooks []boundHook) []boundHook {
	for i, hook := range b.rule.Nodes {
		hooks = append(hooks, boundHook{b, i, hook.nodeType})
	}
	return hooks
}

func (b *binding[S]) visit(hook int, node ast.Node) { b.rule.Nodes[hook].visit(b.state, node) }

func bindActive(state State, rules []Any) []boundRule {
	active := make([]boundRule, 0, len(rules))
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
	for _, r := range active {
		p.runAs(r, r.start)
	}
	p.walk(active)
	for _, r := range active {
		p.runAs(r, r.finish)
	}
	p.conclude()
}

// RunInTurn is Run where each rule is done with the whole file before the next starts.
func RunInTurn(state State, rules []Any) {
	p := state.pass()
	for _, r := range bindActive(state, rules) {
		p.runAs(r, r.start)
		if d := p.newDispatcher(r); d != nil {
			EachNode(p, d.dispatch)
		}
		p.runAs(r, r.finish)
	}
	p.conclude()
}

func (p *Pass) runAs(rule boundRule, hook func()) {
	p.Rule = rule.about()
	if translation.Fired == nil {
		hook()
		return
	}
	effects := func() [4]int { return [4]int{len(p.Edits), len(p.Needs), len(p.Log.Entries), len(p.Claimed)} }
	before := effects()
	if hook(); effects() != before {
		translation.Fired(p.Rule.Name)
	}
}

func (p *Pass) walk(rules []boundRule) {
	d, visited := p.newDispatcher(rules...), 0
	if d == nil {
		return
	}
	ast.Walk(p.Tree, func(node ast.Node) bool {
		p.current, visited = visited, visited+1
		d.dispatch(node)
		return true
	})
	p.current = 0
}

// A dispatcher hands each node to the hooks for its type.
type dispatcher struct {
	*Pass
	hooks []boundHook
	// seen holds the hooks of each type that has come up, in a hash table whose key is the type's address.
	// A map would cost as much as the walk itself. There are far fewer types of node than slots.
	seen [256]struct {
		key   uintptr
		hooks []boundHook
	}
}

// newDispatcher returns nil if there is nothing to visit.
func (p *Pass) newDispatcher(rules ...boundRule) *dispatcher {
	var hooks []boundHook
	for _, r := range rules {
		hooks = r.appendHooks(hooks)
	}
	if hooks == nil || p.isRefused() {
		return nil
	}
	return &dispatcher{Pass: p, hooks: hooks}
}

func (d *dispatcher) dispatch(node ast.Node) {
	nodeType := reflect.TypeOf(node)
	key := reflect.ValueOf(nodeType).Pointer()
	slot := uint8(key >> 5)
	for d.seen[slot].key != key && d.seen[slot].key != 0 {
		slot++
	}
	entry := &d.seen[slot]
	if entry.key == 0 {
		entry.key = key
		for _, hook := range d.hooks {
			if hook.nodeType == nodeType || hook.nodeType.Kind() == reflect.Interface && nodeType.Implements(hook.nodeType) {
				entry.hooks = append(entry.hooks, hook)
			}
		}
	}
	for _, hook := range entry.hooks {
		d.runAs(hook.rule, func() { hook.rule.visit(hook.index, node) })
	}
}

// isRefused reports whether the file is too deep to have a tree.
func (p *Pass) isRefused() bool {
	return len(p.Tree.Decls) == 1 && p.Tree.Decls[0].Range() == p.Tree.Span && p.Log.HasError(report.Limit)
}

func (p *Pass) conclude() {
	p.obeyControls()
	p.askForDetail()
	// Rules take a macro that cannot be expanded to hold nothing, so the error is given here, once.
	if use, failed := p.Macros.Overflow(); failed {
		p.Log.Entries = slices.DeleteFunc(p.Log.Entries, func(e report.Entry) bool { return e.Message == macro.ErrTooLarge.Error() })
		p.Log.Entries = append(p.Log.Entries, report.Entry{Kind: report.Limit, Severity: diag.Error, Span: use, Message: macro.ErrTooLarge.Error(), Final: true})
	}
}
