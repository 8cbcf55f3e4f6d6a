package pass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

// A State is what a direction's rules work on: a Pass, or a struct that embeds one beside data of its own.
type State interface{ pass() *Pass }

func (p *Pass) pass() *Pass { return p }

// A Rule is one kind of rewrite or check. Hooks run in three rounds over all rules: Start, the tree's nodes, then Finish.
// A rule that several directions share is a Rule[*Pass].
type Rule[S State] struct {
	Name, Doc string
	Targets   []ast.Dialect
	// Sources lists the dialects that it reads. If it is nil, they are CUDA and HIP.
	Sources []ast.Dialect
	// Always is set if it also applies to code that is written for the target already.
	// Such a rule touches only what the target would reject.
	Always bool
	// When tells cheaply whether a file may need the rule. It may be nil.
	When func(S) bool

	Start  func(S)
	Call   func(S, *ast.Call)
	Node   func(S, ast.Node) // for nodes other than calls and leaves
	Finish func(S)
}

// Any is a Rule over any State.
type Any interface {
	About() About
	// Applies reports whether the rule may act on a file.
	Applies(State) bool
	bind(State) hooks
}

// About is what a rule says of itself, apart from its hooks.
type About struct {
	Name, Doc        string
	Targets, Sources []ast.Dialect
	Always           bool
}

// About implements Any.
func (r *Rule[S]) About() About { return About{r.Name, r.Doc, r.Targets, r.Sources, r.Always} }

// Applies implements Any.
func (r *Rule[S]) Applies(state State) bool { return r.When == nil || r.When(as[S](state)) }

// as gives a direction's own rule its state, and a shared rule the Pass in it.
func as[S State](state State) S {
	if own, ok := state.(S); ok {
		return own
	}
	return State(state.pass()).(S)
}

// The usual values of Sources and Targets.
var (
	ToHIP      = []ast.Dialect{ast.HIP}
	ToCUDA     = []ast.Dialect{ast.CUDA}
	BothWays   = []ast.Dialect{ast.HIP, ast.CUDA}
	OpenCL     = []ast.Dialect{ast.OpenCL}
	AnyDialect = []ast.Dialect{ast.CUDA, ast.HIP, ast.OpenCL}
)

// Serves reports whether the rule takes part in a translation.
func (r About) Serves(from, to ast.Dialect) bool {
	reads := slices.Contains(r.Sources, from) || r.Sources == nil && from != ast.OpenCL
	return reads && slices.Contains(r.Targets, to) && (from != to || r.Always)
}

// Mentioning is the When of a rule that acts on some words.
func Mentioning[S State](words ...string) func(S) bool {
	return func(state S) bool { return slices.ContainsFunc(words, state.pass().Mentions) }
}

// Reaching is the When of a rule that acts on calls of some names, which macros may stand for.
func Reaching[S State](want func(name string) bool) func(S) bool {
	return func(state S) bool {
		p := state.pass()
		return slices.ContainsFunc(p.Tokens.Words, want) || slices.ContainsFunc(p.aliasTargets(), want)
	}
}

// Describe returns a paragraph for people to read.
func (r About) Describe() string {
	var targets []string
	for _, target := range r.Targets {
		targets = append(targets, target.String())
	}
	return fmt.Sprintf("Rule %s, towards %s: %s", r.Name, strings.Join(targets, " and "), r.Doc)
}
