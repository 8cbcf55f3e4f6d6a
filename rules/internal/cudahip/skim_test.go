package cudahip

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/rules/internal/pass"
)

// skimmed translates a text both ways, with and without skimming, and fails if that matters.
// It returns how many edits, support headers and diagnostics there were, and how many bodies were left empty.
func skimmed(t *testing.T, path, source string) (findings, empty int) {
	t.Helper()
	loader := unit.NewLoader(unit.Search{IsToolkit: names.IsToolkitHeader, IsSupport: support.IsHeader})
	for to, oldest := range map[ast.Dialect]release.Version{ast.HIP: release.OldestHIP, ast.CUDA: release.OldestCUDA} {
		full, quick := loader.Load(path, source), loader.Borrow(path, source, token.Detail{})
		full.Parse(ast.CUDA)
		whole := pass.New(full, translation.Settings{To: to, Oldest: oldest, SupportPath: "kernport", Loader: loader})
		whole.Translate = Translate
		want := (&state{Pass: whole}).run(Rules)
		got := Translate(pass.New(quick, translation.Settings{To: to, Oldest: oldest, SupportPath: "kernport", Loader: loader}))
		if !reflect.DeepEqual(got.Support, want.Support) || got.From != want.From || len(got.Edits) != len(want.Edits) ||
			slices.ContainsFunc(got.Edits, func(e edit.Edit) bool {
				return !slices.ContainsFunc(want.Edits, func(other edit.Edit) bool { return e.Span == other.Span && reflect.DeepEqual(e, other) })
			}) {
			t.Errorf("%s towards %s: the edits are\n%v\nand should be\n%v", path, to, got.Edits, want.Edits)
		}
		if got, want := quick.Log.Diagnostics(), full.Log.Diagnostics(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s towards %s: the diagnostics are\n%v\nand should be\n%v", path, to, got, want)
		}
		findings += len(want.Edits) + len(want.Support) + len(full.Log.Entries)
		for _, f := range quick.Info.Functions {
			if f.Definition != nil && f.Definition.Body.List == nil {
				empty++
			}
		}
		quick.Release()
	}
	return findings, empty
}

func TestSkimmingSkipsPlainHostCode(t *testing.T) {
	source := "template <class T> T f(T a) { for (int i = 0; i < 4; i++) { a += std::min(a, i); } return a; }\n"
	if _, empty := skimmed(t, "host.cu", source); empty != 2 {
		t.Errorf("%d bodies were skipped, want one each way", empty)
	}
	u := unit.NewLoader(unit.Search{IsToolkit: names.IsToolkitHeader, IsSupport: support.IsHeader}).Load("plain.cpp", source)
	if Translate(pass.New(u, translation.Settings{To: ast.HIP})); u.Tree.Decls != nil {
		t.Error("a plain file was parsed")
	}
}

// Each of these is a header with no name of the toolkit's in it.
func TestFilesThatOnlySeemPlain(t *testing.T) {
	for name, source := range map[string]string{
		"launch":            "void f() { k<< <1, 1>> >(); }",
		"min":               "float f(float a) { return min(a, 1.0); }",
		"min in a macro":    "#define LEAST min\nfloat f(float a) { return LEAST(a, 1.0); }",
		"operator":          "#define ADD(T) T operator+(T a, T b);\n",
		"atomic in a macro": "#define SWAP(p) atomicCAS((unsigned short *)p, 0, 1)\n",
		"attribute":         "__attribute__((device)) int n;\nvoid f() { n = 1; }",
		"unclosed bracket":  "void f() { g(; }",
		"deep brackets":     "int x = " + strings.Repeat("(", 1001) + "1" + strings.Repeat(")", 1001) + ";",
		"source in string":  `const char *s = "__global__ void k() {}";`,
		"quoted source":     "#define S(x) #x\nvoid f() { g(S(.target sm_80)); }",
		"header guard":      "#ifdef _CUFFT_H_\nint x;\n#endif\n",
		"include":           "#include <cuda_runtime.h>\nint x;",
	} {
		t.Run(name, func(t *testing.T) {
			if findings, _ := skimmed(t, "case.h", source); findings == 0 {
				t.Error("no rule acts on this case")
			}
		})
	}
}

// Each of these needs a body that has no name of the toolkit's in it.
func TestSkimmingKeepsWhatRulesNeed(t *testing.T) {
	for name, source := range map[string]string{
		"narrowing":         "void f(long n) { int a[] = {n}; }",
		"compound literal":  "struct S { int x; }; void f(long n) { g((S){n}); }",
		"member template":   "template <class T> void f(T t) { t.get<0>(); }",
		"spaced launch":     "void f() { k<< <1, 1>> >(); }",
		"min in a macro":    "#define LEAST min\nvoid f(float a) { LEAST(a, 1.0); }",
		"global min":        "void f(float a) { return ::min(a, 1.0); }",
		"host shadow":       "__device__ int counter;\nvoid f() { counter = 1; }",
		"device by another": "struct S { __device__ void f(); };\nvoid S::f() { 1 2; }",
		"device by a macro": "#define HD __host__ __device__\nHD void f() { 1 2; }",
		"short vector":      "typedef float4 V;\nvoid f() { V v = {1}; }",
		"vector operator":   "hipError_t e;\ntypedef float4 V;\nvoid f(V a, V b) { a + b; }",
		"table of vectors":  "float4 t[] = {" + strings.Repeat("{1}, ", 40) + "};",
		"bad table":         "__global__ void k() { int t[] = {" + strings.Repeat("1, ", 40) + "1 2}; }",
		"half":              "typedef half H;\nH f(H a) { return a + a; }",
		"dim3":              "uint3 u; dim3 d;\nvoid f() { d = u; }",
		"property":          "cudaDeviceProp p;\nbool f() { return p.major > 6; }",
		"memory type":       "cudaPointerAttributes a;\nint f() { return a.type; }",
		"quoted source":     "#define S(x) #x\nvoid f() { g(S(.target sm_80)); }",
	} {
		t.Run(name, func(t *testing.T) {
			baseline, _ := skimmed(t, "case.cu", "int x;")
			if findings, _ := skimmed(t, "case.cu", source); findings <= baseline {
				t.Error("no rule acts on this case")
			}
		})
	}
}

// It also reads the folders that the pattern $KERNPORT_CORPUS matches.
func TestSkimmingChangesNothing(t *testing.T) {
	roots, _ := filepath.Glob(cmp.Or(os.Getenv("KERNPORT_CORPUS"), "../../../testdata/examples"))
	extensions := strings.Fields(".cu .cuh .hip .h .hpp .c .cc .cpp .cxx")
	compared := 0
	for _, root := range append(roots, "../../../testdata/golden") {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if extension := filepath.Ext(path); err != nil || entry.IsDir() || extension != ".txtar" && !slices.Contains(extensions, extension) {
				return err
			}
			text, err := os.ReadFile(path)
			files := []txtar.File{{Name: path, Data: text}}
			if filepath.Ext(path) == ".txtar" {
				files = txtar.Parse(text).Files
			}
			for _, file := range files {
				if slices.Contains(extensions, filepath.Ext(file.Name)) {
					skimmed(t, file.Name, string(file.Data))
					compared++
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if compared == 0 {
		t.Error("there was nothing to compare")
	}
}
