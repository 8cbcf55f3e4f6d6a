package sema

import (
	"iter"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

// The targets of a call are what it may reach.
type targets struct {
	definitions []*Function
	// isDeclaredElsewhere is set if another file declares the name.
	isDeclaredElsewhere bool
}

// A symbolList identifies the result of looking up a name.
type symbolList struct {
	first, last *Symbol
	count       int
}

// Definitions returns the file's own definitions that a call may reach: several
// for overloads, or for #if branches. The caller must not change the list.
func (in *Info) Definitions(call *ast.Call) []*Function { return in.targetsOf(call).definitions }

// targetsOf gives the same value for all calls of a crowded name, so that work on it need be done only once.
func (in *Info) targetsOf(call *ast.Call) *targets {
	fun := call.Fun
	if launch, ok := fun.(*ast.Launch); ok {
		fun = launch.Kernel
	}
	symbols, found := in.Resolve(fun), &targets{}
	if len(symbols) > crowd {
		key := symbolList{symbols[0], symbols[len(symbols)-1], len(symbols)}
		if known := in.crowdedTargets[key]; known != nil {
			return known
		}
		if in.crowdedTargets == nil {
			in.crowdedTargets = map[symbolList]*targets{}
		}
		in.crowdedTargets[key] = found
	}
	for _, s := range symbols {
		if s.Info != in {
			found.isDeclaredElsewhere = true
		} else if definition, ok := s.Node.(*ast.Function); ok {
			if f := in.FunctionAt(definition.Start); f != nil && f.Definition == definition {
				found.definitions = append(found.definitions, f)
			}
		}
	}
	return found
}

// An Edge of the call graph is one call of one of the file's own functions.
type Edge struct {
	Call   *ast.Call
	Callee *Function
}

// A CallGraph gives each function's calls in source order. A lambda's count as those of the function around it.
//
// The calls of a name with very many definitions lead to one Function with no Definition, which calls them all.
// That keeps the graph as small as the source.
type CallGraph map[*Function][]Edge

// Calls builds the file's call graph. Launches are not calls.
func (in *Info) Calls() CallGraph {
	graph, groups := CallGraph{}, map[*targets]*Function{}
	callees := func(call *ast.Call) []*Function {
		to := in.targetsOf(call)
		if len(to.definitions) <= crowd {
			return to.definitions
		}
		if groups[to] == nil {
			groups[to] = &Function{}
			for _, callee := range to.definitions {
				graph[groups[to]] = append(graph[groups[to]], Edge{call, callee})
			}
		}
		return []*Function{groups[to]}
	}
	for _, f := range in.Functions {
		if f.Definition == nil {
			continue
		}
		ast.Walk(f.Definition.Body, func(node ast.Node) bool {
			if call, ok := node.(*ast.Call); ok {
				if _, isLaunch := call.Fun.(*ast.Launch); !isLaunch {
					for _, callee := range callees(call) {
						graph[f] = append(graph[f], Edge{call, callee})
					}
				}
			}
			return true
		})
	}
	return graph
}

// Reach yields some functions and all that they call, directly or not, each once.
func (g CallGraph) Reach(from ...*Function) iter.Seq[*Function] {
	return func(yield func(*Function) bool) {
		var reached []*Function
		seen := map[*Function]bool{}
		visit := func(f *Function) bool {
			if seen[f] {
				return true
			}
			seen[f], reached = true, append(reached, f)
			return yield(f)
		}
		for _, f := range from {
			if !visit(f) {
				return
			}
		}
		for i := 0; i < len(reached); i++ {
			for _, edge := range g[reached[i]] {
				if !visit(edge.Callee) {
					return
				}
			}
		}
	}
}

// Reversed returns the graph that leads from each function to its callers.
func (g CallGraph) Reversed() CallGraph {
	callers := CallGraph{}
	for caller, edges := range g {
		for _, edge := range edges {
			callers[edge.Callee] = append(callers[edge.Callee], Edge{edge.Call, caller})
		}
	}
	return callers
}

// Recursions gives, for each recursive function, its first call by which it comes to call itself.
func (g CallGraph) Recursions() map[*Function]*ast.Call {
	// This is Tarjan's search. A cycle is named by the number of the first function seen in it.
	numbers, cycles, found := map[*Function]int{}, map[*Function]int{}, map[*Function]*ast.Call{}
	var open []*Function
	var visit func(*Function) int
	visit = func(f *Function) int {
		lowest, height := len(numbers)+1, len(open)
		numbers[f], open = lowest, append(open, f)
		for _, edge := range g[f] {
			if numbers[edge.Callee] == 0 {
				lowest = min(lowest, visit(edge.Callee))
			} else if cycles[edge.Callee] == 0 {
				lowest = min(lowest, numbers[edge.Callee])
			}
		}
		if lowest == numbers[f] {
			for _, member := range open[height:] {
				cycles[member] = lowest
			}
			open = open[:height]
		}
		return lowest
	}
	for f, edges := range g {
		if numbers[f] == 0 {
			visit(f)
		}
		if i := slices.IndexFunc(edges, func(e Edge) bool { return cycles[e.Callee] == cycles[f] }); i >= 0 {
			found[f] = edges[i].Call
		}
	}
	return found
}

// Placed returns the address space in which CUDA's and HIP's specifiers put a
// variable, through macros. It is SpaceNone if they name none.
func (in *Info) Placed(specs []ast.Spec) ast.Space {
	spaces := in.Placements(specs)
	if len(spaces) == 0 {
		return ast.SpaceNone
	}
	// __device__ may accompany any other, and adds nothing then.
	return slices.Max(spaces)
}

// Placements returns every address space among specifiers, through macros.
func (in *Info) Placements(specs []ast.Spec) (spaces []ast.Space) {
	for _, spec := range specs {
		if s, ok := spec.(*ast.SpaceSpec); ok {
			spaces = append(spaces, s.Space)
		}
	}
	in.MacroWords(specs, func(word string) {
		// A macro may have a definition for OpenCL, or for another compiler that has such a word.
		isForeign := (in.Dialect == ast.CUDA || in.Dialect == ast.HIP) && !strings.HasSuffix(word, "__")
		if space := dialect.Space(word, in.Dialect); space != ast.SpaceNone && !isForeign {
			spaces = append(spaces, space)
		}
	})
	return spaces
}
