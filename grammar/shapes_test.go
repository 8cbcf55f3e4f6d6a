package grammar_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/grammar/ast"
)

var update = flag.Bool("update", false, "rewrite the expected shapes")

// shape writes a tree as nested lists: a node's type, then its fields that are set.
func shape(v reflect.Value) string {
	switch n := v.Interface().(type) {
	case *ast.Ident:
		return n.Name
	case *ast.Literal:
		return n.Text
	case *ast.Keyword:
		return n.Text
	case *ast.SpaceSpec:
		return strings.TrimSuffix(fmt.Sprintf("space:%s:%d", n.Space, n.Number), ":0")
	case *ast.ExecutionSpec:
		return map[ast.Execution]string{ast.OnHost: "on:host", ast.OnDevice: "on:device", ast.Kernel: "on:kernel"}[n.Execution]
	case *ast.ScopeName:
		return "scope:" + n.Scope.String()
	case string:
		return n
	}
	var parts []string
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			parts = append(parts, shape(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	}
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	v = v.Elem()
	if name := v.Type().Name(); name != "Binary" && name != "Unary" {
		parts = append(parts, name)
	}
	for field, value := range v.Fields() {
		switch {
		case value.IsZero() || field.Type == reflect.TypeFor[ast.Span]():
		case value.Kind() == reflect.Bool:
			parts = append(parts, strings.ToLower(field.Name))
		default:
			parts = append(parts, shape(value))
		}
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// sourceOf makes a case a file. The cases in expressions.cu.txt are a function's body.
func sourceOf(table, line string) string {
	source := strings.ReplaceAll(line, "¶", "\n")
	if strings.HasPrefix(table, "expressions") {
		return "void test() { " + source + " }"
	}
	return source
}

func shapeOfCase(t *testing.T, table, line string) string {
	file, problems := grammar.Parse(table, []byte(sourceOf(table, line)), 0)
	if len(problems) > 0 {
		t.Errorf("%s: %v", line, problems)
	}
	checkSpans(t, file)
	list := file.Decls
	if strings.HasPrefix(table, "expressions") {
		list = list[0].(*ast.Function).Body.List
	}
	var parts []string
	for _, s := range list {
		if e, ok := s.(*ast.ExprStmt); ok && e.X != nil {
			parts = append(parts, shape(reflect.ValueOf(e.X)))
		} else {
			parts = append(parts, shape(reflect.ValueOf(s)))
		}
	}
	for _, s := range file.Variants {
		parts = append(parts, "or "+shape(reflect.ValueOf(s)))
	}
	for _, d := range file.Directives {
		if d.Body != nil {
			parts = append(parts, "body "+shape(reflect.ValueOf(d.Body)))
		}
	}
	return strings.Join(parts, "; ")
}

// eachTable gives each file of testdata/shapes, where a case is one line, with ¶ for a
// line end, and the line indented under it is its tree.
func eachTable(tb testing.TB, visit func(path, table string, lines []string)) {
	paths, _ := filepath.Glob("testdata/shapes/*.txt")
	if len(paths) == 0 {
		tb.Fatal("there are no tables")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		visit(path, strings.TrimSuffix(filepath.Base(path), ".txt"), strings.Split(strings.TrimSpace(string(text)), "\n"))
	}
}

func isCase(line string) bool {
	return !strings.HasPrefix(line, "# ") && !strings.HasPrefix(line, "\t")
}

func TestShapes(t *testing.T) {
	eachTable(t, func(path, table string, lines []string) {
		var updated strings.Builder
		for i, line := range lines {
			if !strings.HasPrefix(line, "\t") {
				updated.WriteString(line + "\n")
			}
			if !isCase(line) {
				continue
			}
			got := "\t" + shapeOfCase(t, table, line)
			updated.WriteString(got + "\n")
			if want := lines[min(i+1, len(lines)-1)]; got != want && !*update {
				t.Errorf("%s:%d: %s\ngot %s\nwant%s", path, i+1, line, got, want)
			}
		}
		if *update {
			if err := os.WriteFile(path, []byte(updated.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	})
}
