package printer_test

import (
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/printer"
)

// refused stands in a table for a tree that the dialect cannot spell.
const refused = "refused"

func printed(c printer.Config, node ast.Node) string {
	var text strings.Builder
	if err := c.Fprint(&text, node); err != nil {
		return refused + text.String()
	}
	return strings.TrimSpace(text.String())
}

func ident(name string) ast.Expr   { return &ast.Ident{Name: name} }
func keyword(text string) ast.Spec { return &ast.Keyword{Text: text} }

func declare(specs []ast.Spec, steps ...ast.Derivation) *ast.Declaration {
	return &ast.Declaration{Specs: specs, Declarators: []*ast.Declarator{{Name: ident("x"), Derived: steps}}}
}

func TestSpaces(t *testing.T) {
	star := func(specs ...ast.Spec) ast.Derivation { return &ast.Pointer{Op: "*", Specs: specs} }
	four := &ast.Array{Len: &ast.Literal{Text: "4"}}
	in := func(s ast.Spec) []ast.Spec { return []ast.Spec{s, keyword("int")} }
	plain := []ast.Spec{keyword("int")}
	param := func(specs []ast.Spec, steps ...ast.Derivation) ast.Node {
		return &ast.Param{Specs: specs, Declarator: &ast.Declarator{Name: ident("x"), Derived: steps}}
	}
	// In the patterns, @ is the space's own keyword, and % what CUDA keeps of it behind a pointer.
	forms := []struct {
		build        func(ast.Spec) ast.Node
		cuda, openCL string
		// own is set if the declared thing is itself in the space.
		own, parameter bool
	}{
		{func(s ast.Spec) ast.Node { return declare(in(s)) }, "@int x;", "@int x;", true, false},
		{func(s ast.Spec) ast.Node { return declare(in(s), four) }, "@int x[4];", "@int x[4];", true, false},
		{func(s ast.Spec) ast.Node { return declare(in(s), star()) }, "%int *x;", "@int *x;", false, false},
		{func(s ast.Spec) ast.Node { return declare(plain, star(s)) }, "@int *x;", "int *@x;", true, false},
		{func(s ast.Spec) ast.Node { return declare(in(s), star(), star()) }, "%int **x;", "@int **x;", false, false},
		{func(s ast.Spec) ast.Node { return declare(plain, star(), star(s)) }, "int *%*x;", "int *@*x;", false, false},
		{func(s ast.Spec) ast.Node { return declare(plain, star(s), star()) }, "@int **x;", "int **@x;", true, false},
		{func(s ast.Spec) ast.Node { return declare(in(s), four, star()) }, "%int *x[4];", "@int *x[4];", false, false},
		{func(s ast.Spec) ast.Node { return declare(plain, four, star(s)) }, "@int *x[4];", "int *@x[4];", true, false},
		{func(s ast.Spec) ast.Node { return declare(in(s), star(), four) }, "%int (*x)[4];", "@int (*x)[4];", false, false},
		{func(s ast.Spec) ast.Node { return declare(in(s), &ast.Signature{}, star()) }, "%int *x();", "@int *x();", false, false},
		{func(s ast.Spec) ast.Node { return param(in(s), star()) }, "%int *x", "@int *x", false, true},
		{func(s ast.Spec) ast.Node { return param(in(s), four) }, "%int x[4]", "@int x[4]", false, true},
		{func(s ast.Spec) ast.Node { return param(in(s)) }, "int x", "@int x", true, true},
	}
	const numbered = "__attribute__((address_space(7))) "
	for space, words := range map[ast.Space]struct{ cuda, pointee, openCL string }{
		ast.SpaceGlobal:   {"__device__ ", "", "__global "},
		ast.SpaceConstant: {"__constant__ ", "const ", "__constant "},
		ast.SpaceShared:   {"__shared__ ", "", "__local "},
		ast.SpacePrivate:  {"", "", ""},
		ast.SpaceGeneric:  {"", "", "__generic "},
		ast.SpaceManaged:  {"__managed__ ", "", refused},
		ast.SpaceNumbered: {numbered, numbered, numbered},
	} {
		for _, form := range forms {
			for _, d := range []ast.Dialect{ast.CUDA, ast.HIP, ast.OpenCL} {
				want := strings.NewReplacer("@", words.cuda, "%", words.pointee).Replace(form.cuda)
				if d == ast.OpenCL || space == ast.SpaceNumbered {
					want = strings.ReplaceAll(form.openCL, "@", words.openCL)
				}
				named := space != ast.SpacePrivate && space != ast.SpaceNumbered
				if strings.Contains(want, refused) || form.own && (space == ast.SpaceGeneric || form.parameter && named) {
					want = refused
				}
				if got := printed(printer.Config{Dialect: d}, form.build(&ast.SpaceSpec{Space: space, Number: 7})); got != want {
					t.Errorf("%s in %s as %s: got %q, want %q", space, d, form.openCL, got, want)
				}
			}
		}
	}
}

var targets = []printer.Config{
	{Dialect: ast.CUDA}, {Dialect: ast.HIP},
	{Dialect: ast.OpenCL, CLStd: "CL1.2"}, {Dialect: ast.OpenCL, CLStd: "CL2.0"}, {Dialect: ast.OpenCL},
}

func checkTargets(t *testing.T, node ast.Node, want ...string) {
	t.Helper()
	for i, c := range targets {
		if got := strings.Join(strings.Fields(printed(c, node)), " "); got != want[i] {
			t.Errorf("%+v in %s %s: got %q, want %q", node, c.Dialect, c.CLStd, got, want[i])
		}
	}
}

func TestScopes(t *testing.T) {
	const both = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"
	for scope, w := range map[ast.Scope]struct{ cuda, hip, cl20, cl30, fence string }{
		ast.ScopeThread: {"thread", "SINGLETHREAD", "work_group", "work_group", "_block"},
		ast.ScopeWarp:   {"block", "WAVEFRONT", "sub_group", "sub_group", "_block"},
		ast.ScopeBlock:  {"block", "WORKGROUP", "work_group", "work_group", "_block"},
		ast.ScopeDevice: {"device", "AGENT", "device", "device", ""},
		ast.ScopeSystem: {"system", "SYSTEM", "all_svm_devices", "all_devices", "_system"},
	} {
		checkTargets(t, &ast.ScopeName{Scope: scope},
			"cuda::thread_scope_"+w.cuda, "__HIP_MEMORY_SCOPE_"+w.hip, refused, "memory_scope_"+w.cl20, "memory_scope_"+w.cl30)
		fence, old := "__threadfence"+w.fence+"();", "mem_fence("+both+");"
		if scope > ast.ScopeBlock {
			old = refused
		}
		const scoped = "atomic_work_item_fence(" + both + ", memory_order_seq_cst, memory_scope_"
		checkTargets(t, &ast.Fence{Scope: scope}, fence, fence, old, scoped+w.cl20+");", scoped+w.cl30+");")
	}
}

func TestExecutionSpacesAndCoordinates(t *testing.T) {
	function := func(e ast.Execution) ast.Node {
		return declare([]ast.Spec{&ast.ExecutionSpec{Execution: e}, keyword("void")}, &ast.Signature{})
	}
	for _, c := range []struct {
		node         ast.Node
		cuda, openCL string
	}{
		{function(ast.Kernel), "__global__ void x();", "__kernel void x();"},
		{function(ast.OnDevice), "__device__ void x();", "void x();"},
		{function(ast.OnHost | ast.OnDevice), "__host__ __device__ void x();", "void x();"},
		{function(ast.OnHost), "__host__ void x();", refused},
		{function(ast.Kernel | ast.OnHost), refused, refused},
		{&ast.Coordinate{Quantity: ast.ThreadIndex}, "threadIdx.x", "get_local_id(0)"},
		{&ast.Coordinate{Quantity: ast.BlockIndex, Axis: 1}, "blockIdx.y", "get_group_id(1)"},
		{&ast.Coordinate{Quantity: ast.BlockSize, Axis: 2}, "blockDim.z", "get_local_size(2)"},
		{&ast.Coordinate{Quantity: ast.GridSize}, "gridDim.x", "get_num_groups(0)"},
		{&ast.Coordinate{Axis: 3}, refused, refused},
		{&ast.Coordinate{Quantity: ast.GlobalIndex, Axis: 1}, "blockIdx.y * blockDim.y + threadIdx.y", "get_global_id(1)"},
		{&ast.Unary{Op: "-", X: &ast.Coordinate{Quantity: ast.GlobalSize}}, "-(gridDim.x * blockDim.x)", "-get_global_size(0)"},
		{&ast.ScopedFunction{Name: "atomicOr", Scope: ast.ScopeSystem}, "atomicOr_system", refused},
	} {
		checkTargets(t, c.node, c.cuda, c.cuda, c.openCL, c.openCL, c.openCL)
	}
}

func TestParsedSpacesKeepTheirMeaning(t *testing.T) {
	for _, c := range []struct {
		name, source string
		to           int
		want         string
	}{
		{"a.cl", "__local float *p;", 0, "float *p;"},
		{"a.cl", "static float *local p;", 0, "static __shared__ float *p;"},
		{"a.cl", "__local float a, *p;", 1, "__shared__ float a;\nfloat *p;"},
		{"a.cl", "void f() { for (__local int a, *p;;); }", 0, refused},
		{"a.cl", "typedef __local float L;", 0, refused},
		{"a.cl", "int a = *(global int *)p;", 0, "int a = *(int *)p;"},
		{"a.cl", "kernel void k(global int *p) { private int i; }", 4, "kernel void k(global int *p) { private int i; }"},
		{"a.cl", "generic int *p;", 2, refused},
		{"a.cl", "global local int *p;", 4, refused},
		{"a.cl", "int s = memory_scope_all_devices;", 3, "int s = memory_scope_all_svm_devices;"},
		{"a.cu", "__shared__ float *p;", 4, "float *__local p;"},
		{"a.cu", "__shared__ float *p;", 1, "__shared__ float *p;"},
		{"a.cu", "__device__ __constant__ int c = 1; // why", 4, "__constant int c = 1; // why"},
		{"a.cu", "__attribute__((shared)) int s;", 0, "__shared__ int s;"},
		{"a.cu", "extern __shared__ int s[];", 4, refused},
		{"a.cu", "int s __attribute__((shared));", 4, refused},
		{"a.cu", "// a\n\n__host__ __device__ int f(/* b */);", 4, "// a\n\nint f(/* b */);"},
		{"a.cu", "int a =\n#if A\n1\n#else\n2\n#endif\n;", 0, refused},
	} {
		file, _ := grammar.Parse(c.name, []byte(c.source), 0)
		if got := printed(targets[c.to], file); got != c.want {
			t.Errorf("%s to %s: got %q, want %q", c.source, targets[c.to].Dialect, got, c.want)
		}
	}
}

func TestHandBuiltTrees(t *testing.T) {
	a, b := ident("a"), ident("b")
	run := &ast.ExprStmt{X: &ast.Call{Fun: a}}
	integer := &ast.Type{Specs: []ast.Spec{keyword("int")}}
	shared := declare([]ast.Spec{&ast.SpaceSpec{Space: ast.SpaceShared}, keyword("int")}, &ast.Pointer{Op: "*"})
	for _, c := range []struct {
		node ast.Node
		want string
	}{
		{&ast.Binary{Op: "-", X: a, Y: &ast.Binary{Op: "-", X: a, Y: b}}, "a - (a - b)"},
		{&ast.Unary{Op: "-", X: &ast.Literal{Text: "-1"}}, "- -1"},
		{&ast.Unary{Op: "sizeof", X: integer}, "sizeof(int)"},
		{&ast.Instance{Name: a, Args: []ast.Expr{&ast.Binary{Op: ">>", X: a, Y: b}}}, "a<(a >> b)>"},
		{&ast.If{Cond: a, Then: &ast.If{Cond: b, Then: run}, Else: run}, "if (a) {\n  if (b)\n    a();\n} else\n  a();"},
		{&ast.For{Body: &ast.Block{}}, "for (;;) {}"},
		{&ast.File{Dialect: ast.CUDA, Decls: []ast.Stmt{shared}}, "__shared__ int *x;"},
		{&ast.File{Directives: []*ast.Directive{{Text: "#include <a.h>"}}, Decls: []ast.Stmt{run}}, "#include <a.h>\n\na();"},
		{nil, refused},
		{&ast.Binary{Op: "+", X: a}, refused},
		{&ast.Ident{}, refused},
		{&ast.Cast{X: a}, refused},
		{&ast.Function{}, refused},
		{&ast.While{Cond: a}, refused},
		{&ast.Block{List: []ast.Stmt{nil}}, refused},
		{&ast.ScopeName{}, refused},
		{&ast.Fence{}, refused},
		{&ast.SpaceSpec{}, refused},
	} {
		if got := printed(printer.Config{}, c.node); got != c.want {
			t.Errorf("%#v: got %q, want %q", c.node, got, c.want)
		}
	}
	if got := printed(printer.Config{CLStd: "CL9"}, a); got != refused {
		t.Errorf("an unknown version gave %q", got)
	}
}
