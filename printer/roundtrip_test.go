package printer_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/grammar/ast"
)

// A grower builds random trees with no spans, parentheses or groupings.
type grower struct {
	*rapid.T
	dialect ast.Dialect
	names   int
}

var values = []string{"a", "b", "a_rather_long_name"}

func pick[T any](g *grower, choices ...T) T { return rapid.SampledFrom(choices).Draw(g.T, "choice") }

func several[T any](g *grower, least, most int, one func() T) (list []T) {
	for range rapid.IntRange(least, most).Draw(g.T, "count") {
		list = append(list, one())
	}
	return list
}

func (g *grower) expr(depth int) ast.Expr {
	x := func() ast.Expr { return g.expr(depth - 1) }
	kind := pick(g, "name", "literal", "scope")
	if depth > 0 {
		kind = pick(g, kind, "binary", "binary", "prefix", "postfix", "choice", "call", "index", "member", "cast", "launch")
	}
	switch kind {
	case "literal":
		return pick(g, &ast.Literal{Text: "1"}, &ast.Literal{Text: "0xe"}, &ast.Literal{Kind: ast.Char, Text: "'c'"})
	case "scope":
		return &ast.ScopeName{Scope: pick(g, ast.ScopeBlock, ast.ScopeDevice, ast.ScopeSystem)}
	case "binary":
		return &ast.Binary{Op: pick(g, strings.Fields("* / % + - << >> < > <= >= == != & ^ | && || = += >>= ,")...), X: x(), Y: x()}
	case "prefix":
		return &ast.Unary{Op: pick(g, "-", "+", "--", "++", "!", "~", "*", "&", "sizeof"), X: x()}
	case "postfix":
		return &ast.Unary{Op: pick(g, "++", "--"), X: x(), Postfix: true}
	case "choice":
		return &ast.Conditional{Cond: x(), Then: x(), Else: x()}
	case "call":
		return &ast.Call{Fun: x(), Args: several(g, 0, 3, x)}
	case "index":
		return &ast.Index{X: x(), Index: x()}
	case "member":
		// Only the member's type could tell whether a < straight after it opens template arguments.
		return &ast.Index{X: &ast.Member{X: x(), Arrow: pick(g, false, true), Name: ident("a")}, Index: x()}
	case "cast":
		return &ast.Cast{Type: &ast.Type{Specs: g.specs(), Derived: several(g, 0, 2, g.pointer)}, X: x()}
	case "launch":
		if g.dialect != ast.OpenCL {
			return &ast.Call{Fun: &ast.Launch{Kernel: ident("a"), Config: several(g, 2, 4, x)}, Args: several(g, 0, 2, x)}
		}
	}
	return ident(pick(g, values...))
}

func (g *grower) specs() []ast.Spec {
	return pick(g, []ast.Spec{keyword("int")}, []ast.Spec{keyword("const"), keyword("float")}, []ast.Spec{&ast.TypeName{Name: ident("size_t")}})
}

func (g *grower) pointer() ast.Derivation {
	return &ast.Pointer{Op: "*", Specs: pick(g, nil, []ast.Spec{keyword("const")})}
}

func (g *grower) declaration(depth int) ast.Stmt {
	d := &ast.Declaration{Specs: g.specs()}
	if pick(g, false, true) {
		d.Specs = append([]ast.Spec{&ast.SpaceSpec{Space: pick(g, ast.SpaceGlobal, ast.SpaceShared, ast.SpaceConstant)}}, d.Specs...)
	}
	d.Declarators = several(g, 1, 3, func() *ast.Declarator {
		g.names++
		one := &ast.Declarator{Name: ident(fmt.Sprint("v", g.names))}
		one.Derived = several(g, 0, 3, func() ast.Derivation {
			if pick(g, false, true) {
				return &ast.Array{Len: g.expr(1)}
			}
			return g.pointer()
		})
		if one.Assign = pick(g, false, true); one.Assign {
			one.Init = pick(g, g.expr(depth), ast.Expr(&ast.InitList{Elems: several(g, 0, 4, func() ast.Expr { return g.expr(1) })}))
		}
		return one
	})
	return d
}

func (g *grower) block(depth int) *ast.Block {
	return &ast.Block{List: several(g, 0, 3, func() ast.Stmt { return g.stmt(depth - 1) })}
}

func (g *grower) stmt(depth int) ast.Stmt {
	kind := pick(g, "expression", "declaration", "return")
	if depth > 0 {
		kind = pick(g, kind, "block", "if", "else", "while", "do", "for", "switch")
	}
	switch kind {
	case "declaration":
		return g.declaration(2)
	case "return":
		return &ast.Jump{Keyword: "return", X: g.expr(3)}
	case "block":
		return g.block(depth)
	case "if":
		return &ast.If{Cond: g.expr(2), Then: g.stmt(depth - 1)}
	case "else":
		return &ast.If{Cond: g.expr(2), Then: g.block(depth), Else: g.stmt(depth - 1)}
	case "while":
		return &ast.While{Cond: g.expr(2), Body: g.stmt(depth - 1)}
	case "do":
		return &ast.Do{Body: g.stmt(depth - 1), Cond: g.expr(2)}
	case "for":
		return &ast.For{Init: g.declaration(1), Cond: g.expr(2), Post: g.expr(2), Body: g.stmt(depth - 1)}
	case "switch":
		return &ast.Switch{Cond: g.expr(1), Body: &ast.Block{List: []ast.Stmt{&ast.Case{Value: g.expr(0)}, g.stmt(depth - 1), &ast.Case{}, &ast.Jump{Keyword: "break"}}}}
	}
	return &ast.ExprStmt{X: g.expr(4)}
}

// essence writes a tree without what printing and parsing add to it.
func essence(out *strings.Builder, v reflect.Value) {
	switch n := v.Interface().(type) {
	case nil, ast.Span, *ast.Grouping:
	case *ast.Paren:
		essence(out, reflect.ValueOf(n.X))
	case *ast.SpaceSpec:
		fmt.Fprint(out, n.Space, " ")
	case *ast.ScopeName:
		fmt.Fprint(out, n.Scope, " ")
	case *ast.ExecutionSpec:
		fmt.Fprint(out, n.Execution, " ")
	default:
		switch v = reflect.Indirect(reflect.ValueOf(n)); v.Kind() {
		case reflect.Invalid:
		case reflect.Slice:
			for i := range v.Len() {
				essence(out, v.Index(i))
			}
		case reflect.Struct:
			out.WriteString("(" + v.Type().Name() + " ")
			for _, field := range v.Fields() {
				essence(out, field)
				out.WriteString(",")
			}
			out.WriteString(")")
		default:
			fmt.Fprint(out, v)
		}
	}
}

func TestParsingAPrintedTreeGivesThatTree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := &grower{T: t}
		g.dialect = pick(g, ast.CUDA, ast.HIP, ast.OpenCL)
		signature := &ast.Signature{}
		for _, name := range values {
			signature.Params = append(signature.Params, &ast.Param{Specs: g.specs(), Declarator: &ast.Declarator{Name: ident(name)}})
		}
		tree := &ast.File{Dialect: g.dialect, Decls: []ast.Stmt{&ast.Function{
			Specs:      []ast.Spec{&ast.ExecutionSpec{Execution: ast.Kernel}, keyword("void")},
			Declarator: &ast.Declarator{Name: ident("k"), Derived: []ast.Derivation{signature}},
			Body:       g.block(3),
		}}}
		config := styled(t, styles[pick(g, "llvm", "google", "allman-tabs", "narrow")])
		text := printed(config, tree)
		parsed, _ := grammar.Parse("k", []byte(text), g.dialect)
		var want, got strings.Builder
		essence(&want, reflect.ValueOf(tree.Decls))
		essence(&got, reflect.ValueOf(parsed.Decls))
		if got.String() != want.String() {
			t.Fatalf("%s\nwas read as\n%s\nand not as\n%s", text, &got, &want)
		}
		config.Dialect = g.dialect
		formatted(t, "k.cu", text, config)
	})
}
