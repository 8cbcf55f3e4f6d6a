package sema_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/internal/front/sema"
)

func TestCallsAndMembers(t *testing.T) {
	const declarations = `
int pick(int); float pick(float); double pick(double, int = 0); char pick(const char *); long pick(int, int, int);
template <class T> T same(T);
template <class T> T *same(T *);
template <class R, class T = short> R make(T = 0);
float4 min(float4, float4);
float operator*(float4, float4);
namespace n { struct S {}; short near(S); }
template <class T, int N = 2> struct Box { T value; typedef T *Pointer; T &operator[](int); template <class U> U as(); };
template <class T> struct Box<T *, 2> { char value; };
template <> struct Box<bool> { long value; };
template <class T> using Boxed = Box<T, 3>;
struct Derived : Box<float> {};
template <class T, int N> T open(const Box<T, N> &);
auto trailing(int x) -> decltype(x * 1.0);
auto deduced() { return 1u; }
template <class T> void f(Box<int2> box, Derived derived, const volatile float *const p, float4 v, n::S s, T any) {
  auto lambda = [](int i) { return i * 1.f; };
  decltype(box.value) copy;
`
	for expression, want := range map[string]string{
		"pick(1)": "int", "pick('a')": "int", "pick(1.f)": "float", "pick(1.0)": "double", "pick(1.f, 1)": "double", `pick("")`: "char", "pick(1, 2, 3)": "long",
		"same(1u)": "unsigned", "same(&v)": "float4*", "make<char>()": "char", "same(any)": "?", "min(1, 2u)": "unsigned", "min(v, v)": "float4",
		"v * v": "float", "v + v": "float4", "near(s)": "short", "box": "Box<int2, 2>", "box.value.x": "int", "box[0]": "int2", "box.as<long>()": "long",
		"derived.value": "float", "open(derived)": "float", "Box<int *>().value": "char", "Box<bool>().value": "long", "Boxed<bool>().value": "bool",
		"(Box<short>::Pointer)0": "short*", "Box<T>().value": "?", "trailing(1)": "double", "deduced()": "unsigned", "lambda(1)": "float",
		"copy": "int2", "p": "const volatile float* const",
	} {
		info, x := probe(t, declarations+"probe("+expression+"); }")
		if got := info.TypeOf(x); got.String() != want || got.Varies {
			t.Errorf("%s is %v (varies: %v), want %s", expression, got, got.Varies, want)
		}
	}
}

func TestInstances(t *testing.T) {
	const f = "template <class T> void f(T x) { probe(x); }\n"
	for source, want := range map[string]string{
		f: "T",
		f + "void g() { f(1); f<float>(1); f(2); }":                                       "float int",
		f + "void g(char *p) { f<<<1, 1>>>(p); }":                                         "char*",
		f + "template void f(long);":                                                      "long",
		f + "template <class U> void g(U *p) { f(*p); } void h(int2 *p) { g(p); }":        "int2",
		f + "void g() { f(1); f(unseen()); }":                                             "? int",
		f + "#define CALL(x) f(x)\nvoid g() { f(1); }":                                    "T int",
		"template <class T> struct S { void f(T x) { probe(x); } }; S<int> a; S<char> b;": "char int",
		"template <class T> struct S { void f(T); }; template struct S<int>; template <class U> void S<U>::f(U x) { probe(x); }": "int",
		"template <class T> struct S { template <class U> void f(U x) { probe(x + T()); } }; void g(S<long> s) { s.f(1); }":      "long",
		"template <class T, int N> void f(T x) { probe(x); f<T, N + 1>(x); } void g() { f<int, 0>(1); }":                         "T int",
	} {
		info, x := probe(t, source)
		var got []string
		for _, each := range info.TypesOf(x) {
			got = append(got, each.String())
		}
		if slices.Sort(got); strings.Join(slices.Compact(got), " ") != want {
			t.Errorf("%s: got %v, want %s", source, got, want)
		}
	}
}

// Under -race, this also shows that reading an outline does not change it.
func TestScopesSpanFiles(t *testing.T) {
	var outlines []*sema.Info
	for _, source := range []string{
		"namespace a::detail { typedef float V; } namespace b::detail { typedef int V; }",
		"namespace a { template <class T> struct S { detail::V v; T t; void f(); }; }",
	} {
		tree, _ := grammar.Parse("header.h", []byte(source), 0)
		outlines = append(outlines, sema.Analyze(tree, nil, nil))
	}
	var group sync.WaitGroup
	for source, want := range map[string]string{
		"using namespace a; template <class T> void S<T>::f() { probe(v); }": "float",
		"namespace a { void g(S<char> s) { probe(s.t); } }":                  "char",
		"namespace b { void g(detail::V v) { probe(v); } }":                  "int",
	} {
		info, x := probe(t, source, outlines...)
		group.Go(func() {
			if got := info.TypeOf(x).String(); got != want {
				t.Errorf("%s: got %s, want %s", source, got, want)
			}
		})
	}
	group.Wait()
}

// A look through declarations has a bound, which nesting must not use up.
func TestDeeplyNestedArguments(t *testing.T) {
	const depth = 12
	const declarations = "template <class T> struct Same { typedef T type; };\n"
	for _, layer := range [][2]string{{"Same<", ">::type"}, {"std::remove_const<", ">::type"}, {"std::decay_t<", ">"}} {
		nested := strings.Repeat(layer[0], depth) + "short" + strings.Repeat(layer[1], depth)
		info, x := probe(t, declarations+"void f("+nested+" x) { probe(x); }")
		if got := info.TypeOf(x); got.String() != "short" {
			t.Errorf("%s is %v", nested, got)
		}
	}
}
