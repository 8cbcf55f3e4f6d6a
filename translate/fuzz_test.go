package translate_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/translate"
)

func FuzzCUDAToHIP(f *testing.F)       { fuzz(f, ast.CUDA, ast.HIP, alone) }
func FuzzHIPToCUDA(f *testing.F)       { fuzz(f, ast.HIP, ast.CUDA, alone) }
func FuzzOpenCLToCUDA(f *testing.F)    { fuzz(f, ast.OpenCL, ast.CUDA, alone) }
func FuzzOpenCLToHIP(f *testing.F)     { fuzz(f, ast.OpenCL, ast.HIP, alone) }
func FuzzCUDAToOpenCL(f *testing.F)    { fuzz(f, ast.CUDA, ast.OpenCL, alone) }
func FuzzHIPToOpenCL(f *testing.F)     { fuzz(f, ast.HIP, ast.OpenCL, alone) }
func FuzzCUDAToOpenCLSet(f *testing.F) { fuzz(f, ast.CUDA, ast.OpenCL, inSet) }
func FuzzHIPToOpenCLSet(f *testing.F)  { fuzz(f, ast.HIP, ast.OpenCL, inSet) }

var inputNames = map[ast.Dialect]string{ast.CUDA: "input.cu", ast.HIP: "input.hip", ast.OpenCL: "input.cl"}

// fuzz checks that no input makes a translation fail inside, or change bytes that no edit accounts for.
func fuzz(f *testing.F, from, to ast.Dialect, do func(testing.TB, string, []byte, translate.Options) *translate.Result) {
	for _, source := range seeds(f, from) {
		f.Add(source.Data)
	}
	f.Add([]byte("\r__global\n*;"))
	path := filepath.Join(f.TempDir(), inputNames[from])
	f.Fuzz(func(t *testing.T, source []byte) {
		checkSound(t, source, do(t, path, source, translate.Options{From: from, To: to}))
	})
}

// seeds returns the golden inputs of a dialect, and the inputs that once made a translation fail.
func seeds(t testing.TB, from ast.Dialect) (files []txtar.File) {
	paths, _ := filepath.Glob("../testdata/golden/*/*.txtar")
	for _, path := range append(paths, "testdata/finds.txtar") {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if !strings.HasPrefix(file.Name, goldenPrefix) && dialect.OfPath(file.Name) == from {
				files = append(files, txtar.File{Name: path + "/" + file.Name, Data: file.Data})
			}
		}
	}
	return files
}

func alone(t testing.TB, path string, source []byte, options translate.Options) *translate.Result {
	result, err := translate.Source(path, source, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func inSet(t testing.TB, path string, source []byte, options translate.Options) *translate.Result {
	if err := os.WriteFile(path, source, 0o666); err != nil {
		t.Fatal(err)
	}
	set, err := translate.NewSet([]string{path}, options)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(set.Results())[0]
}

func checkSound(t testing.TB, source []byte, result *translate.Result) {
	for _, d := range result.Diagnostics {
		if d.Name == report.Internal.Name {
			t.Fatalf("%s for %q", d, source)
		}
	}
	// Kernels are gathered, and have no edits.
	if result.Files == nil || strings.Contains(filepath.Ext(result.Files[0].Path), ".cl") {
		return
	}
	file := result.Files[0]
	if file.Edits() == nil && !bytes.Equal(file.Text, source) {
		t.Fatalf("with no edits, %q became %q", source, file.Text)
	}
	before, after := charset.Text(source), charset.Text(file.Text)
	// An edit may remove the only line feed, and then the output's stray CRs are read as line feeds.
	if bytes.ContainsRune(before, '\r') && !bytes.ContainsRune(file.Text, '\n') {
		after = bytes.ReplaceAll(after, []byte("\n"), []byte("\r"))
	}
	var replayed []byte
	copied := 0
	for _, e := range file.Edits() {
		replayed = append(append(replayed, before[copied:e.Before.Start]...), after[e.After.Start:e.After.End]...)
		copied = int(e.Before.End)
	}
	if !bytes.Equal(append(replayed, before[copied:]...), after) {
		t.Fatalf("the edits do not account for all that changed in %q", source)
	}
}

// FuzzOpenCLHost checks the same of host programs, whose strings hold kernels and build options.
func FuzzOpenCLHost(f *testing.F) {
	for _, statements := range []string{
		`const char *source = {"a"} b;`,
		`const char *source = "__kernel void k(__global int *p, __local int *l) {\n" " l[0] = p[0] = N;\n}"; const char *options = "-DN=4 -I .";`,
		`std::string source = R"(__kernel void k(__global T *p) { *p = N; })"; char options[99]; sprintf(options, "-D N=%d -DT=%s", 4, wide ? "double" : "float");`,
		"\n#define TEXT(...) #__VA_ARGS__\nconst char *source = TEXT(__kernel void k(float4 v) { v.xy = v.zw; });\n" + `std::ostringstream options; options << "-DN=" << n;`,
		`const char *source[] = {"__kernel void k() {", "}"}; std::string options = std::string("-cl-single-precision-constant -DA=") + std::to_string(n); load("k.cl");`,
	} {
		f.Add([]byte("#include <CL/cl.h>\nvoid build(cl_context c) {" + statements +
			"\n  clBuildProgram(clCreateProgramWithSource(c, 1, &source, 0, 0), 0, 0, options, 0, 0);\n}\n"))
	}
	path := filepath.Join(f.TempDir(), "host.cpp")
	f.Fuzz(func(t *testing.T, source []byte) {
		checkSound(t, source, inSet(t, path, source, translate.Options{From: ast.OpenCL, To: ast.HIP}))
	})
}
