package sema_test

import (
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
)

// probe analyzes a source, and returns the argument of its call of probe.
func probe(t *testing.T, source string, includes ...*sema.Info) (info *sema.Info, argument ast.Expr) {
	t.Helper()
	tree, _ := grammar.Parse("test.cu", []byte(source), 0)
	ast.Walk(tree, func(node ast.Node) bool {
		if call, ok := node.(*ast.Call); ok && sema.LastName(call.Fun) == "probe" {
			argument = call.Args[0]
		}
		return true
	})
	if argument == nil {
		t.Fatalf("no probe in %q", source)
	}
	return sema.Analyze(tree, macro.Scope{macro.Collect(token.Lex(source))}, includes), argument
}

// In each source, the declaration that the probed name refers to follows an @.
func TestNamesResolve(t *testing.T) {
	for _, source := range []string{
		"int x; void f(int @x) { probe(x); }",
		"int @x; void f() { { int x; } probe(x); }",
		"int @x; void f() { probe(x); int x; }",
		"int @x; void f() { for (int x = 0;;) {} probe(x); }",
		"int @x; void f(int x) { probe(::x); }",
		"int x; namespace a { int @x; namespace b { void f() { probe(x); } } }",
		"namespace a { int @x; } using namespace a; void f() { probe(x); }",
		strings.Repeat("struct S { int x; }; ", 40) + "namespace a { int @x; } using namespace a; void f() { probe(x); }",
		"int x; struct S { int @x; void f(); }; void S::f() { probe(x); }",
		"int x; struct B { int @x; }; struct D : B { void f() { probe(x); } };",
		"int x; struct S { union { int @x; }; void f() { probe(x); } };",
		"enum class E { x }; enum { @x }; void f() { probe(x); }",
		"int x; template <int @x> void f() { probe(x); }",
		"int x; void f() { [@x = 1] { probe(x); }; }",
		"struct S { int x; }; void f() { probe(x); }",
		"namespace a { namespace d { int x; } } namespace b { namespace d { int @x; } } void f() { probe(b::d::x); }",
		"namespace a { int @x; } namespace b = a; void f() { probe(b::x); }",
		"namespace a { inline namespace v { int @x; } } void f() { probe(a::x); }",
		"namespace { int @x; } void f() { probe(::x); }",
		"namespace a { int @x; } namespace b { using namespace a; } using namespace b; void f() { probe(x); }",
		"namespace a { int @x; } namespace b { using a::x; } void f() { probe(b::x); }",
		"namespace a { int x; } void f() { probe(x); } using namespace a;",
		"namespace a { int x; } void g() { using namespace a; } void f() { probe(x); }",
		"int @x; namespace a { void f() { probe(x); } int x; }",
		"int @x; struct S { int x; int f(); }; decltype(probe(x)) S::f() {}",
		"int @x; template <class T> struct B { int x; }; template <class T> struct D : B<T> { void f() { probe(x); } };",
		"void f(int x) { struct S { int @x; void g() { probe(x); } }; }",
		"enum E { @x }; void f() { probe(E::x); }",
	} {
		info, name := probe(t, strings.Replace(source, "@", "", 1))
		got := -1
		if symbols := info.Resolve(name); symbols != nil {
			got = int(symbols[0].Start)
		}
		if want := strings.IndexByte(source, '@'); got != want {
			t.Errorf("%s: found offset %d, want %d", source, got, want)
		}
	}
}

func TestTypeOf(t *testing.T) {
	const declarations = `
#define N (4 * 8u)
#define REAL double
typedef float4 Colour;
using Row = Colour *;
struct Cell { Row row; short count[2]; };
long size();
template <class T> void f(Cell *cell, REAL real, uint64_t wide, std::vector<int2> list, T any) {
  auto copy = cell->row;
  auto self = self;
`
	for expression, want := range map[string]string{
		"1 + 2u": "unsigned", "0x80000000": "unsigned", "1.f * 2": "float", "1ll << 2u": "long long", "N": "unsigned",
		"real / 2": "double", "wide + 1": "unsigned long", "wide > 1": "bool", "size()": "long",
		"threadIdx.x": "unsigned", "cell->row": "float4*", "copy[1].x": "float", "*copy * 2": "float4",
		"-cell->count[0]": "int", "&real": "double*", "copy - copy": "long", "list[0]": "int2",
		"static_cast<Row>(0)": "float4*", "(char)1": "char", "make_int3(1, 2, 3)": "int3", "max(1, 2.0)": "double",
		"real ? 1 : 2.f": "float", "any + 1": "?", "unknown()": "?", "self": "?",
	} {
		info, x := probe(t, declarations+"probe("+expression+"); }")
		if got := info.TypeOf(x); got.String() != want {
			t.Errorf("%s is %+v, want %q", expression, got, want)
		}
	}
}

func TestTypeVariesBetweenBranches(t *testing.T) {
	info, x := probe(t, "#if A\ntypedef float T;\n#else\ntypedef double T;\n#endif\nvoid f(T x) { probe(x * 2); }")
	if got := info.TypeOf(x); !got.Varies {
		t.Errorf("got %+v", got)
	}
}

func TestExecutionAt(t *testing.T) {
	for source, want := range map[string]ast.Execution{
		"int x = probe(0);":                                            0,
		"void f() { probe(0); }":                                       ast.OnHost,
		"__global__ void f() { probe(0); }":                            ast.Kernel | ast.OnDevice,
		"__global__ void f() { [] { probe(0); }; }":                    ast.OnDevice,
		"void f() { [] __device__ () { probe(0); }; }":                 ast.OnDevice,
		"#define HD __host__ __device__\nHD int f() { probe(0); }":     ast.OnHost | ast.OnDevice,
		"struct S { __device__ void f(); }; void S::f() { probe(0); }": ast.OnDevice,
	} {
		if info, x := probe(t, source); info.ExecutionAt(x.Range().Start) != want {
			t.Errorf("%q runs on %b, want %b", source, info.ExecutionAt(x.Range().Start), want)
		}
	}
}
