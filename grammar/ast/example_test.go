package ast_test

import (
	"fmt"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/grammar/ast"
)

// Each spelling of an address space is the same value in the tree.
func ExampleWalk() {
	for _, name := range []string{"a.cu", "a.hip", "a.cl"} {
		keyword := map[string]string{"a.cu": "__shared__", "a.hip": "__attribute__((shared))", "a.cl": "__local"}[name]
		file, _ := grammar.Parse(name, []byte("void f() { "+keyword+" int tile[64]; }"), 0)
		ast.Walk(file, func(node ast.Node) bool {
			if s, ok := node.(*ast.SpaceSpec); ok {
				fmt.Println(s.Text, "is", s.Space)
			}
			return true
		})
	}
	// Output:
	// __shared__ is shared
	// __attribute__((shared)) is shared
	// __local is shared
}
