package sema_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
)

func TestRecursionsAreTheCallsThatLeadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		functions, graph := make([]*sema.Function, 8), sema.CallGraph{}
		for i := range functions {
			functions[i] = new(sema.Function)
		}
		for _, f := range functions {
			for _, callee := range rapid.SliceOfN(rapid.IntRange(0, len(functions)-1), 0, 3).Draw(t, "callees") {
				graph[f] = append(graph[f], sema.Edge{Call: new(ast.Call), Callee: functions[callee]})
			}
		}
		found := graph.Recursions()
		for number, f := range functions {
			var want *ast.Call
			if i := slices.IndexFunc(graph[f], func(e sema.Edge) bool { return slices.Contains(slices.Collect(graph.Reach(e.Callee)), f) }); i >= 0 {
				want = graph[f][i].Call
			}
			if found[f] != want {
				t.Fatalf("function %d has the wrong recursive call", number)
			}
		}
	})
}
