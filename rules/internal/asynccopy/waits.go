package asynccopy

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// effects says what some code does with barriers and pipelines.
type effects uint8

const (
	arrives effects = 1 << iota
	waits
	// acquires is a producer's wait, which as a rule is for the consumers of an earlier round.
	acquires
	// waitsOften is either wait, in a loop.
	waitsOften
)

// operations gives the effects of the toolkit's functions and methods, and of those that PTX becomes. A row counts
// only where the program has one of its cues: a thread's own pipeline waits for nobody.
var operations = []struct {
	cues    string
	effects effects
	names   string
}{
	{"barrier awbarrier", arrives, "arrive arrive_and_drop"},
	{"barrier awbarrier", waits, "wait wait_parity"},
	{"barrier awbarrier", arrives | waits, "arrive_and_wait"},
	{"pipeline_shared_state", arrives, "producer_commit consumer_release"},
	{"pipeline_shared_state", waits, "consumer_wait"},
	{"pipeline_shared_state", acquires, "producer_acquire"},
	{"", arrives, "__mbarrier_arrive __mbarrier_arrive_and_drop arrive_at arrive_drop_at"},
	{"", waits, "__mbarrier_test_wait __mbarrier_test_wait_parity __mbarrier_try_wait __mbarrier_try_wait_parity await_token await_parity"},
}

var (
	arrivalPTX = lazy.Regexp(`\bmbarrier\.arrive`)
	waitPTX    = lazy.Regexp(`\bmbarrier\.(test|try)_wait`)
)

const rejoinHeader, rejoinCall = "rejoin_lanes.h", "kernport::rejoin_lanes();"

// Waits orders the branches of threads that run in step.
var Waits = pass.Rule[*pass.Pass]{
	Name: "waiting-branches",
	Doc: "Where a branch of some threads waits at a barrier or pipeline for another branch, runs that one first. " +
		"Branches that wait for each other are an error, unless they part at the edge of a wavefront.",
	Targets: []ast.Dialect{ast.HIP, ast.OpenCL},
	Stages:  pass.LowerGroups | pass.PrepareCXX,
	Cues:    &pass.Cues{Words: []string{"threadIdx", "thread_rank", "meta_group_rank"}},
	When:    usesBarriers,
	Finish: func(p *pass.Pass) {
		c := newChecker(p)
		pass.EachNode(p, func(node ast.Node) {
			switch n := node.(type) {
			case *ast.If:
				c.checkArms(n)
			case *ast.Block:
				c.checkSequence(n.List)
			case *ast.Switch:
				if c.splits(n.Cond) && c.effectsOf(n.Body)&(waits|acquires) != 0 && c.effectsOf(n.Body)&arrives != 0 {
					c.refuse(n)
				}
			}
		})
	},
}

func usesBarriers(p *pass.Pass) bool {
	return slices.ContainsFunc([]string{"awbarrier", "pipeline_shared_state", "__mbarrier_t", "await_token", "await_parity"}, p.AnyFileMentions) ||
		p.AnyFileMentions("barrier") && p.AnyFileMentions("cuda") ||
		slices.ContainsFunc(meaning.AsmKeywords, p.Mentions) && strings.Contains(p.Tokens.Source, "mbarrier.")
}

type checker struct {
	*pass.Pass
	builtin map[string]effects
	bodies  map[string][]*ast.Block
	called  map[string]effects
	known   map[ast.Node]effects
	runs    map[*sema.Symbol]run
}

func newChecker(p *pass.Pass) *checker {
	c := &checker{
		Pass: p, builtin: map[string]effects{}, bodies: map[string][]*ast.Block{}, called: map[string]effects{},
		known: map[ast.Node]effects{}, runs: map[*sema.Symbol]run{},
	}
	for _, row := range operations {
		counts := row.cues == "" || slices.ContainsFunc(strings.Fields(row.cues), c.programMentions)
		for name := range strings.FieldsSeq(row.names) {
			if c.builtin[name] = 0; counts {
				c.builtin[name] = row.effects
			}
		}
	}
	pass.EachNode(p, func(f *ast.Function) {
		if name := sema.LastName(f.Declarator.Name); f.Body != nil && !c.isShipped(f.Start) {
			c.bodies[name] = append(c.bodies[name], f.Body)
		}
	})
	return c
}

func (c *checker) isShipped(pos ast.Pos) bool { return c.Gathered != nil && c.Gathered.IsShipped(pos) }

// programMentions leaves out kernport's libraries, which a gathered text holds.
func (c *checker) programMentions(word string) (found bool) {
	if c.Gathered == nil {
		return c.AnyFileMentions(word)
	}
	c.EachUse(word, func(i int) { found = found || !c.isShipped(c.Tokens.At(i).Start) })
	return found
}

func (c *checker) effectsOf(code ast.Node) effects {
	all, isKnown := c.known[code]
	if isKnown || code == nil {
		return all
	}
	ast.Walk(code, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Call:
			all |= c.effectsOfCall(n)
		case *ast.Asm:
			template, _ := meaning.StringValue(c.Pass, n.Template)
			if arrivalPTX().MatchString(template) {
				all |= arrives
			}
			if waitPTX().MatchString(template) {
				all |= waits
			}
		case *ast.For, *ast.While, *ast.Do, *ast.RangeFor, *ast.If:
			if node != code {
				all |= c.effectsOf(node)
				return false
			}
		}
		return true
	})
	switch code.(type) {
	case *ast.For, *ast.While, *ast.Do, *ast.RangeFor:
		// A loop that only polls is one wait.
		if all&(waits|acquires) != 0 && all&arrives != 0 {
			all |= waitsOften
		}
	}
	c.known[code] = all
	return all
}

func (c *checker) effectsOfCall(call *ast.Call) effects {
	_, isMethod := call.Fun.(*ast.Member)
	name := sema.CalledName(call)
	// Cooperative groups have a free function `wait`.
	if own, isBuiltin := c.builtin[name]; isBuiltin && (isMethod || name != "wait") {
		return own
	}
	if _, isKnown := c.called[name]; !isKnown {
		c.called[name] = 0
		for _, body := range c.bodies[name] {
			c.called[name] |= c.effectsOf(body)
		}
	}
	return c.called[name]
}

// needs reports whether one branch may wait for another in the same round.
func needs(one, other effects) bool { return one&(waits|waitsOften) != 0 && other&arrives != 0 }

func (c *checker) checkArms(n *ast.If) {
	if n.Else == nil || !c.splits(n.Cond) {
		return
	}
	then, otherwise := c.effectsOf(n.Then), c.effectsOf(n.Else)
	cond, isExpression := n.Cond.(ast.Expr)
	switch thenNeeds, elseNeeds := needs(then, otherwise), needs(otherwise, then); {
	case !thenNeeds && !elseNeeds:
	case thenNeeds && elseNeeds, !isExpression, n.Init != nil, c.InDirective(n.Start), c.holdsDirective(n):
		c.refuse(n)
	case thenNeeds:
		c.runInTurn(n, cond, []any{"if (!kernport_taken) ", n.Else}, []any{"if (kernport_taken) ", n.Then})
	default:
		c.runInTurn(n, cond, []any{"if (kernport_taken) ", n.Then}, []any{"if (!kernport_taken) ", n.Else})
	}
}

// holdsDirective reports whether a directive lies between the parts of an if, where moving them would break it.
func (c *checker) holdsDirective(n *ast.If) bool {
	for _, d := range c.Tokens.Directives {
		if n.Contains(d.Start) && !n.Then.Range().Contains(d.Start) && !n.Else.Range().Contains(d.Start) {
			return true
		}
	}
	return false
}

// runInTurn makes two statements of an if with an else. AMD's compiler may run the arms of one in either order.
func (c *checker) runInTurn(n *ast.If, cond ast.Expr, first, second []any) {
	line := "\n" + c.IndentAt(n.Start)
	pieces := slices.Concat([]any{"{ const bool kernport_taken = bool(", cond, ");" + line}, first, []any{line})
	if c.To == ast.HIP {
		c.Need(rejoinHeader, n)
		pieces = append(pieces, rejoinCall+line)
	}
	c.Replace(n, c.WithComments(n, slices.Concat(pieces, second, []any{" }"})...)...)
}

// checkSequence looks at the ifs among some statements that only some threads enter. They run in the order that they have.
func (c *checker) checkSequence(list []ast.Stmt) {
	var all effects
	splitting := make([]*ast.If, len(list))
	for i, s := range list {
		if n, ok := s.(*ast.If); ok && c.effectsOf(n) != 0 && c.splits(n.Cond) {
			splitting[i] = n
			all |= c.effectsOf(n)
		}
	}
	var later, laterBranches effects
	for i := len(list) - 1; i >= 0 && all != 0; i-- {
		if n := splitting[i]; n != nil {
			own := c.effectsOf(n)
			if own&waitsOften != 0 && laterBranches&arrives != 0 || endsInReturn(n.Then) && needs(c.effectsOf(n.Then), later) {
				c.refuse(n)
			} else if c.To == ast.HIP && own&arrives != 0 && laterBranches&(waits|acquires) != 0 && !c.InDirective(n.Start) {
				// Without this, the compiler may make one if and else of the two.
				c.Need(rejoinHeader, n)
				c.Insert(c.AfterComment(n.End), "\n"+c.IndentAt(n.Start)+rejoinCall)
			}
			laterBranches |= own
		}
		later |= c.effectsOf(list[i])
	}
}

func endsInReturn(s ast.Stmt) bool {
	if block, ok := s.(*ast.Block); ok && len(block.List) > 0 {
		s = block.List[len(block.List)-1]
	}
	jump, ok := s.(*ast.Jump)
	return ok && jump.Keyword == "return"
}

func (c *checker) refuse(branch ast.Stmt) {
	keyword := c.Tokens.At(c.Tokens.Index(branch.Range().Start))
	const message = "the threads on one side of this branch wait for those on the other, which cannot run meanwhile: "
	if c.To == ast.OpenCL {
		c.Fail(report.DivergentBarrier, keyword, message+"over OpenCL a block's threads run in step")
		c.Advise(keyword, "let producers and consumers take turns in one loop")
		return
	}
	c.Fail(report.GPULimit, keyword, message+"a wavefront's %d lanes run in step", c.lanesInStep())
	c.Advise(keyword, "give each role whole wavefronts, or let producers and consumers take turns in one loop")
}
