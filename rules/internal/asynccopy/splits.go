package asynccopy

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/translation"
)

// A run says how many threads in a row share a value. Its length is 0 where all are taken to.
type run struct {
	length int64
	// counts is set if the value is the thread's index divided by the length.
	counts bool
}

const warpLanes = 32

// threadValues gives the members that differ among a block's threads. A row of a block is taken to be a warp.
var threadValues = map[string]run{
	"threadIdx.x": {1, true}, "threadIdx.y": {warpLanes, true}, "threadIdx.z": {warpLanes, true},
	"thread_rank": {1, true}, "meta_group_rank": {warpLanes, true},
}

func (c *checker) lanesInStep() int64 {
	if c.GPUs != nil && !slices.ContainsFunc(c.GPUs, func(gpu translation.GPU) bool { return gpu.Lanes != warpLanes }) {
		return warpLanes
	}
	return 2 * warpLanes
}

// splits reports whether a condition may part threads that run in step.
func (c *checker) splits(cond ast.Node) bool {
	if cond == nil || c.isShipped(cond.Range().Start) {
		return false
	}
	length := c.runOf(cond).length
	return length != 0 && (c.To == ast.OpenCL || length%c.lanesInStep() != 0)
}

func (c *checker) runOf(node ast.Node) run {
	if x, ok := node.(ast.Expr); ok {
		node = sema.Bare(x)
	}
	switch n := node.(type) {
	case *ast.Member:
		if own, ok := threadValues[sema.LastName(n.X)+"."+sema.LastName(n.Name)]; ok {
			return own
		}
	case *ast.Call:
		name := sema.CalledName(n)
		if own, ok := threadValues[name]; ok {
			return own
		}
	case *ast.Ident:
		return c.runOfVariable(c.Info.Lookup(n.Name, n.Start))
	case *ast.Binary:
		left := c.runOf(n.X)
		if bound, ok := c.constant(n.Y); ok && left.counts && bound >= 0 {
			return left.after(n.Op, bound)
		}
		return left.with(c.runOf(n.Y))
	}
	var all run
	ast.Walk(node, func(part ast.Node) bool {
		if part != node {
			all = all.with(c.runOf(part))
		}
		return part == node
	})
	return all
}

// runOfVariable goes by a local variable's first value.
func (c *checker) runOfVariable(s *sema.Symbol) run {
	if _, isKnown := c.runs[s]; !isKnown && s != nil && s.Local && s.Declarator != nil && s.Declarator.Init != nil {
		c.runs[s] = run{}
		c.runs[s] = c.runOf(s.Declarator.Init)
	}
	return c.runs[s]
}

func (c *checker) constant(x ast.Expr) (int64, bool) {
	if sema.LastName(x) == "warpSize" && !c.NativeWarp {
		return warpLanes, true
	}
	return c.Info.IntegerValue(x)
}

// after gives the run of a count that is divided by a constant, or compared with one.
func (r run) after(op string, constant int64) run {
	const mostThreads = 1024
	if constant > mostThreads || r.length > mostThreads {
		return run{length: r.length}
	}
	switch op {
	case "/":
		return run{r.length * constant, true}
	case ">>":
		return run{r.length << min(constant, 10), true}
	case "<", ">=":
		return run{length: r.length * constant}
	case "<=", ">":
		return run{length: r.length * (constant + 1)}
	}
	return run{length: r.length}
}

// with gives the run of a value that is made of two.
func (r run) with(other run) run {
	a, b := r.length, other.length
	for b != 0 {
		a, b = b, a%b
	}
	return run{length: a}
}
