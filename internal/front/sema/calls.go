package sema

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

// Definitions returns the file's own definitions that a call may reach: several
// for overloads, or for #if branches.
func (in *Info) Definitions(call *ast.Call) (found []*Function) {
	fun := call.Fun
	if launch, ok := fun.(*ast.Launch); ok {
		fun = launch.Kernel
	}
	for _, s := range in.Resolve(fun) {
		if definition, ok := s.Node.(*ast.Function); ok && s.Info == in {
			if f := in.FunctionAt(definition.Start); f != nil && f.Definition == definition {
				found = append(found, f)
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
type CallGraph map[*Function][]Edge

// Calls builds the file's call graph. Launches are not calls.
func (in *Info) Calls() CallGraph {
	graph := CallGraph{}
	for _, f := range in.Functions {
		if f.Definition == nil {
			continue
		}
		ast.Walk(f.Definition.Body, func(node ast.Node) bool {
			if call, ok := node.(*ast.Call); ok {
				if _, isLaunch := call.Fun.(*ast.Launch); !isLaunch {
					for _, callee := range in.Definitions(call) {
						graph[f] = append(graph[f], Edge{call, callee})
					}
				}
			}
			return true
		})
	}
	return graph
}

// Reach returns a function and all that it calls, directly or not.
func (g CallGraph) Reach(from *Function) []*Function {
	reached, seen := []*Function{from}, map[*Function]bool{from: true}
	for i := 0; i < len(reached); i++ {
		for _, edge := range g[reached[i]] {
			if !seen[edge.Callee] {
				seen[edge.Callee], reached = true, append(reached, edge.Callee)
			}
		}
	}
	return reached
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
		if space := dialect.Space(word, in.Dialect); space != ast.SpaceNone {
			spaces = append(spaces, space)
		}
	})
	return spaces
}
