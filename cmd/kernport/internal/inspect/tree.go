package inspect

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

// Tree writes a node and all below it, one to a line, with byte offsets and the fields that are not nodes.
func Tree(root ast.Node) string {
	var text strings.Builder
	var dump func(node ast.Node, depth int)
	dump = func(node ast.Node, depth int) {
		// Indentation is capped, or a long chain of operators would make the output quadratic.
		const deepest = 100
		value := reflect.ValueOf(node).Elem()
		fmt.Fprintf(&text, "%s%s %d-%d%s\n", strings.Repeat("  ", min(depth, deepest)), value.Type().Name(), node.Range().Start, node.Range().End, plainFields(value))
		ast.Walk(node, func(child ast.Node) bool {
			if child != node {
				dump(child, depth+1)
			}
			return child == node
		})
	}
	dump(root, 0)
	return text.String()
}

func plainFields(node reflect.Value) (text string) {
	for i := range node.NumField() {
		switch name, field := node.Type().Field(i).Name, node.Field(i); {
		case field.IsZero() || name == "Source":
		case field.Kind() == reflect.String:
			text += fmt.Sprintf(" %s=%q", name, field)
		case field.Kind() == reflect.Bool:
			text += " " + name
		case field.CanInt() || field.CanUint():
			text += fmt.Sprintf(" %s=%v", name, field)
		}
	}
	return text
}
