package pass

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// A State is what a direction's rules work on: a Pass, or a struct that embeds one beside data of its own.
type State interface{ pass() *Pass }

func (p *Pass) pass() *Pass { return p }

// A Rule is one kind of rewrite or check. It says all that the engine needs to know of it.
// A rule that several directions share is a Rule[*Pass].
type Rule[S State] struct {
	Name, Doc string
	Targets   []ast.Dialect
	// Sources lists the dialects that it reads. If it is nil, they are CUDA and HIP.
	Sources []ast.Dialect
	// Always is set if it also applies to code that is written for the target already.
	// Such a rule touches only what the target would reject.
	Always bool
	// Stages says when it runs towards OpenCL. The default is Kernels.
	Stages Stage
	// Cues says what code must hold for the rule to act on it, between CUDA and HIP.
	// If it is nil the rule sees all code, which costs a full parse of each file that When accepts.
	Cues *Cues
	// When tells cheaply whether a file may need the rule. It may be nil. Between CUDA
	// and HIP it is also asked before the file is parsed.
	When func(S) bool

	// Start runs first, then Nodes over the tree, then Finish.
	Start  func(S)
	Nodes  []Hook[S]
	Finish func(S)
}

// The usual values of Sources and Targets.
var (
	ToHIP      = []ast.Dialect{ast.HIP}
	ToCUDA     = []ast.Dialect{ast.CUDA}
	BothWays   = []ast.Dialect{ast.HIP, ast.CUDA}
	OpenCL     = []ast.Dialect{ast.OpenCL}
	AnyDialect = []ast.Dialect{ast.CUDA, ast.HIP, ast.OpenCL}
)

// A Stage is a set of steps of a translation to OpenCL. The device code is parsed again after each step.
type Stage uint32

// The steps, in order. Device code takes those for OpenCL C, or if they refuse it, those for C++ for OpenCL.
const (
	SeparateUnits Stage = 1 << iota
	DeclareTextures
	ExpandMacros
	Instantiate
	SeparateLongs
	SelectKernels
	LowerGroups
	PrepareCXX
	LowerClasses
	LowerLambdas
	LowerReferences
	RefuseCXX
	ExpandFailures
	ReturnOnFailure
	JoinBranches
	RevealAccesses
	AddBarriers
	SimplifyControl
	PredicateControl
	LayOutControl
	AddScratch
	TypeMacros
	WriteC
	WriteCXX
	WriteHost

	// Kernels is the last step of device code, in either language.
	Kernels = WriteC | WriteCXX
)

// Cues are the words and forms near which a rule acts. They count through macros too. A rule runs only on a file
// that has one of its cues. A host function with no rule's cue gets an empty body, and a file with none is not parsed.
type Cues struct {
	// Words holds identifiers, and Prefixes their starts.
	Words, Prefixes []string
	// Calls holds names that count only where they may be a free function's.
	Calls []string
	// Match returns a test for further identifiers of a file, or nil. The test sees every one, so it must be quick.
	Match func(*Pass) func(name string) bool
	// Toolkit stands for each name that the tables translate or warn of.
	Toolkit bool
	Forms   Form
	// Declared returns names that only the file's declarations show to be cues.
	Declared func(*Pass) map[string]bool
	// EveryFile is set if the rule also runs on a file that has none of its cues, where it may get an empty tree.
	EveryFile bool
}

// AllCodeIf returns the cues of a rule that goes by types: once the file or an include has a name that it cares for, any function may need it.
func AllCodeIf(cares func(name string, to ast.Dialect) bool) *Cues {
	isCaredFor := AnyFileNames(cares)
	return &Cues{Match: func(p *Pass) func(string) bool {
		if !isCaredFor(p) {
			return nil
		}
		return func(string) bool { return true }
	}}
}

// AnyFileNames returns the test of whether a file or an include has a name that matters for the target, which is
// CUDA or HIP. It is for package-level variables, as token.HasWord is.
func AnyFileNames(matters func(name string, to ast.Dialect) bool) func(*Pass) bool {
	tests := map[ast.Dialect]func(*token.File) bool{}
	for _, to := range BothWays {
		tests[to] = token.HasWord(func(name string) bool { return matters(name, to) })
	}
	return func(p *Pass) bool { return p.AnyFile(tests[p.To]) }
}

// A Form is a set of cues that are not words.
type Form uint8

// The forms.
const (
	Launches Form = 1 << iota
	BracedLists
	// LiteralTables are long braced lists that hold only literals.
	LiteralTables
	// MemberTemplates are the likes of x.get<0> in a file with templates.
	MemberTemplates
	// Declarations stands for all that is outside function bodies.
	Declarations
)

// A Hook is a function for the nodes of one type.
type Hook[S State] struct {
	nodeType reflect.Type
	visit    func(S, ast.Node)
}

// On makes a hook. N is a type of node, such as *ast.Index, or an interface, such as ast.Expr.
// A node is visited before those inside it.
func On[S State, N ast.Node](visit func(S, N)) Hook[S] {
	return Hook[S]{
		nodeType: reflect.TypeFor[N](),
		visit:    func(state S, node ast.Node) { visit(state, node.(N)) },
	}
}

// Any is a Rule over any State.
type Any interface {
	About() About
	// Applies reports whether the rule may act on a file.
	Applies(State) bool
	bind(State) boundRule
}

// About is what a rule says of itself, apart from its hooks.
type About struct {
	Name, Doc        string
	Targets, Sources []ast.Dialect
	Always           bool
	Stages           Stage
	Cues             *Cues
}

// About implements Any.
func (r *Rule[S]) About() About {
	return About{r.Name, r.Doc, r.Targets, r.Sources, r.Always, cmp.Or(r.Stages, Kernels), r.Cues}
}

// Applies implements Any.
func (r *Rule[S]) Applies(state State) bool { return r.When == nil || r.When(as[S](state)) }

// as gives a direction's own rule its state, and a shared rule the Pass in it.
func as[S State](state State) S {
	if own, ok := state.(S); ok {
		return own
	}
	return State(state.pass()).(S)
}

// Serves reports whether the rule takes part in a translation.
func (r About) Serves(from, to ast.Dialect) bool {
	reads := slices.Contains(r.Sources, from) || r.Sources == nil && from != ast.OpenCL
	return reads && slices.Contains(r.Targets, to) && (from != to || r.Always)
}

// Serving returns the rules that take part in a translation.
func Serving(rules []Any, from, to ast.Dialect) []Any {
	return slices.DeleteFunc(slices.Clone(rules), func(r Any) bool { return !r.About().Serves(from, to) })
}

// Describe returns a paragraph for people to read.
func (r About) Describe() string {
	var targets []string
	for _, target := range r.Targets {
		targets = append(targets, target.String())
	}
	return fmt.Sprintf("Rule %s, towards %s: %s", r.Name, strings.Join(targets, " and "), r.Doc)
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
