package printer_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/printer"
)

func TestArgumentsThatMayBecomeStrings(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"beside.h": "#include \"deeper.h\"\n#define wrap(x) quote(x)\n#define malloc(n) logged(#n)\n#define twice(x) (2 * (x))\nint helper(int);\n",
		"deeper.h": "#define quote(x) #x\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	const beside = `#include "beside.h"`
	for _, c := range []struct {
		before, call string
		kept         bool
	}{
		{"#define s(x) #x", "s", true},
		{"#define s(x) ((x) || fail(#x))", "s", true},
		{"#define s(...) #__VA_ARGS__", "s", true},
		{"#define s(...) #__VA_OPT__(a)", "s", true},
		{"#define a(x) b(x)\n#define b(x) c(x)\n#define c(x) d(x)\n#define d(x) e(x)\n#define e(x) #x", "a", true},
		{"#define a(x) b(x) #x\n#define b(x) a(x)\nint y = a(1);", "b", true},
		{"#define s(x) #x\n#define alias s", "alias", true},
		{"#define s(x) #x\n#define same(x) x", "same(s)", true},
		{"#define apply(f, x) f(x)", "apply", true},
		{"#define apply(x) s x", "apply", true},
		{"#define pasted(x) st##r(x)\nint r(int);", "pasted", true},
		{"#define passes(x) elsewhere(x)", "passes", true},
		{"#ifdef A\n#define s(x) x\n#else\n#define s(x) #x\n#endif", "s", true},
		{"#ifndef trace\n#define trace(x) x\n#endif", "trace", true},
		{"#ifdef A\n#include <trace.h>\n#else\nint trace(int);\n#endif", "trace", true},
		{"const char *name;", "name", true},
		{"void g(Functor name);", "name", true},
		{"REGISTER(a * b);", "REGISTER", true},
		{"BEGIN_NAMESPACE\nenrol(a * b);", "enrol", true},
		{"", "assert", true},
		{"", "cudaCheck", true},
		{"", "__STRING", true},
		{"", "object.field", true},
		{beside, "wrap", true},
		{beside, "malloc", true},

		{beside, "twice", false},
		{beside, "helper", false},
		{"int g(int);", "g", false},
		{"int g(int);\n#define G(x) g(x)", "G", false},
		{"#define ROOT sqrtf", "ROOT", false},
		{"int (*pointer)(int);", "pointer", false},
		{"struct S { int get2(int); };", "object.get2", false},
		{"", "printf", false},
		{"", "cudaFree", false},
		{"", "hipFree", false},
		{"", "cublasSgemm", false},
		{"", "atomicAdd", false},
		{"", "get_global_id", false},
		{"", "std::clamp", false},
		{"", "v.push_back", false},
		{"", "k<<<1, 1>>>", false},
	} {
		name, source := filepath.Join(dir, "x.cu"), c.before+"\nvoid f() { y="+c.call+"(a/b-c ,d); }\n"
		want := "y = " + c.call + "(a / b - c, d);"
		if c.kept {
			want = "y = " + c.call + "(a/b-c ,d);"
		}
		if got := formatted(t, name, source, printer.Config{}); !strings.Contains(got, want) {
			t.Errorf("Format gave\n%s\nwant %s", got, want)
		}
		file, _ := grammar.Parse(name, []byte(source), 0)
		if got := printed(printer.Config{}, file); !strings.Contains(got, want) {
			t.Errorf("Fprint gave\n%s\nwant %s", got, want)
		}
	}
}

func TestLayoutWithinAString(t *testing.T) {
	for source, want := range map[string]string{
		"int x=S(  a   +\n b  );":                            "int x = S(a + b);\n",
		"int x=S(f( a ) [ 1 ]);":                             "int x = S(f( a ) [ 1 ]);\n",
		"int x=S(f(\na));":                                   "int x = S(f(\n    a));\n",
		"int x=S(a\\\n+b);":                                  "int x = S(a+b);\n",
		"int x=S([]{a();b();});":                             "int x = S([]{a();b();});\n",
		"int x=S(k<< <1,1>> >());":                           "int x = S(k<< <1,1>> >());\n",
		"int x=S(a.operator +(b));":                          "int x = S(a.operator +(b));\n",
		"int x=S([] __attribute__((device)) (){});":          "int x = S([] __attribute__((device)) (){});\n",
		"#define D __attribute__((device)) int a;\nS(D);":    "#define D __attribute__((device)) int a;\nS(D);\n",
		"__attribute__((device)) int x=S(a+b),y=abs(a+b)+1;": "__device__ int x = S(a+b), y = abs(a + b) + 1;\n",
	} {
		if got := formatted(t, "x.cu", source, printer.Config{}); got != want {
			t.Errorf("Format of %q gave %q, want %q", source, got, want)
		}
		file, _ := grammar.Parse("x.cu", []byte(source), 0)
		if got := printed(printer.Config{}, file) + "\n"; got != want {
			t.Errorf("Fprint of %q gave %q, want %q", source, got, want)
		}
	}
}

func TestOtherLanguages(t *testing.T) {
	isRefused := func(name, source string) bool {
		_, err := printer.Format(name, []byte(source), printer.Config{})
		refusal, ok := errors.AsType[*printer.Error](err)
		return ok && refusal.Diagnostic.Name == "other-language"
	}
	for _, name := range strings.Fields("a.py A.YML a.java Makefile Makefile.inc CMakeLists.txt .clang-format setup.py.in") {
		if !isRefused(name, "int a;") {
			t.Errorf("%s is not refused", name)
		}
	}
	for _, source := range []string{
		"#!/bin/sh\nmake;\n",
		"x = 1;  y = 2\nif x:\n    print(x); print(y)\n",
		"# include the tools\nimport os\n\ndef f(x):\n    return {\n        1: 2,\n    }\n",
		"jobs:\n  build:\n    runs-on: ${{ matrix.os }}\n",
		"{\"a\": [1, 2]}",
		"{\n  \"a\": 1,\n  \"b\": 2\n}\n",
		"CC = gcc\nall: a.o\n\t$(CC) a.o\n",
		"project(a)\nadd_executable(a a.cu)\n",
		"[section]\nkey=value\n",
		"Some words, and then\nsome more.\n",
		"1 2 3\n4 5 6\n",
		"<a>\n  <b/>\n</a>\n",
		"package main\n\nfunc main() {\n}\n",
		"fn main() {\n    let x = 1;\n    f(x);\n}\n",
		"public class A {\n  int a;\n}\n",
		"function f(a) {\n  return a;\n}\n",
		"for f in *; do\n  echo $f\ndone\n",
	} {
		if !isRefused("<stdin>", source) || isRefused("a.inl", source) {
			t.Errorf("%q must be refused, unless its name is C's", source)
		}
	}
	for _, source := range []string{
		"", "// a comment\n", "int  a;", "void f(){}", "#pragma once\n", "1, 2,\n3, 4\n", "OP(add, 1)\nOP(sub, 2)\n",
		"template <class T>\nstruct A\n{\npublic:\n  T a;\n};\n",
		"static int\nf(int a)\n{\n  if (a)\n    return 1;\n  return 0;\n}\n",
		"for (int i=0;i<n;i++) {\n  a[i]=1;\n}\n",
		"kernel void k(global int *a){a[0]=1;}",
		"#ifndef A\n#define A @A@\n#cmakedefine B\n#endif\n",
	} {
		for _, name := range []string{"<stdin>", "vector", "a.inc", "kernel.txt"} {
			if isRefused(name, source) {
				t.Errorf("%s is refused with %q", name, source)
			}
		}
	}
}
