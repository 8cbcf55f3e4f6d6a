package rules_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// printersWord matches what only the printer may write: a space, execution space, scope, order, fence, barrier or coordinate.
var printersWord = regexp.MustCompile(`\b(__(shared|constant|device|global|host|managed)__|__(local|global|constant|private|generic|kernel)|` +
	`(memory_scope|memory_order|thread_scope|__HIP_MEMORY_SCOPE|__ATOMIC)_\w*|_block|_system|atomic[A-Z]\w+_(block|system)|` +
	`__threadfence\w*|\w*mem_fence|atomic_work_item_fence|__syncthreads|CLK_\w+_MEM_FENCE|` +
	`threadIdx|blockIdx|blockDim|gridDim|get_(local_id|group_id|local_size|num_groups|global_id|global_size))\b|\bbarrier\(`)

// readers are the functions whose strings are looked for in the source, or go into a message.
var readers = strings.Fields(`Fail Warn Advise Error Mentions AnyFileMentions Mentioning EachUse Find holdsDeclaration
	Contains ContainsFunc HasPrefix HasSuffix TrimPrefix TrimSuffix CutPrefix CutSuffix Fields FieldsSeq WordSet ByWord`)

// namesOnly holds the declarations that list the source's names in some other way, or name one in a message.
var namesOnly = strings.Fields("clSpaceName clTaken builtins")

// isRead reports whether the last node of a path is a string that is not output.
func isRead(path []ast.Node) bool {
	for i, node := range path[:len(path)-1] {
		is := false
		switch n := node.(type) {
		case *ast.FuncDecl:
			is = slices.Contains(namesOnly, n.Name.Name)
		case *ast.ValueSpec:
			is = slices.Contains(namesOnly, n.Names[0].Name)
		}
		if key, ok := node.(*ast.KeyValueExpr); is || ok && (key.Key == path[i+1] || slices.Contains([]string{"Doc", "Cues"}, lastName(key.Key))) {
			return true
		}
	}
	for _, node := range slices.Backward(path[:len(path)-1]) {
		switch n := node.(type) {
		case *ast.BinaryExpr:
			if n.Op != token.ADD {
				return true
			}
		case *ast.CompositeLit:
		case *ast.CaseClause:
			return true
		case *ast.CallExpr:
			return slices.Contains(readers, lastName(n.Fun))
		default:
			return false
		}
	}
	return false
}

func lastName(x ast.Expr) string {
	switch x := x.(type) {
	case *ast.Ident:
		return x.Name
	case *ast.SelectorExpr:
		return x.Sel.Name
	case *ast.IndexExpr:
		return lastName(x.X)
	}
	return ""
}

// ownSpellings lists the places in a Go file that spell what is the printer's to spell.
func ownSpellings(t *testing.T, path string, source any) (found []string) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	ast.PreorderStack(file, nil, func(node ast.Node, above []ast.Node) bool {
		switch n := node.(type) {
		case *ast.SelectorExpr:
			if lastName(n.X) == "dialect" && strings.HasPrefix(n.Sel.Name, "Spell") {
				found = append(found, files.Position(n.Pos()).String()+": dialect."+n.Sel.Name)
			}
		case *ast.BasicLit:
			if text, _ := strconv.Unquote(n.Value); printersWord.MatchString(text) && !isRead(append(slices.Clip(above), n)) {
				found = append(found, files.Position(n.Pos()).String()+": "+printersWord.FindString(text))
			}
		}
		return true
	})
	return found
}

func TestRulesLeaveSpellingsToThePrinter(t *testing.T) {
	read := 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".go" && !strings.HasSuffix(path, "_test.go") {
			read++
			for _, place := range ownSpellings(t, path, nil) {
				t.Errorf("%s: build a node, and let the printer spell it", place)
			}
		}
		return err
	})
	if err != nil || read == 0 {
		t.Fatalf("read %d files: %v", read, err)
	}
}

func TestOutputIsToldFromReading(t *testing.T) {
	for code, want := range map[string]int{
		`p.Insert(at, "extern __shared__ " + name)`:             1,
		`return "memory_order_" + order.String()`:               1,
		`words := map[string]string{"__global__": "__kernel"}`:  1,
		`const wait = "barrier(flags)"`:                         1,
		`p.Rename(n, dialect.SpellFence(scope))`:                1,
		`if name == "__syncthreads" { p.Rename(n, "__local") }`: 1,
		`p.Fail(kind, n, "__local needs a kernel")`:             0,
		`switch name { case "threadIdx": }`:                     0,
	} {
		if got := ownSpellings(t, "rule.go", "package p; func f() { "+code+" }"); len(got) != want {
			t.Errorf("%s: found %q, want %d", code, got, want)
		}
	}
}
