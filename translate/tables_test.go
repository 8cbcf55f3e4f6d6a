package translate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/translate"
)

// Most of a long table has no tokens. Its elements must still come out as those of a short one do.
func TestLongTables(t *testing.T) {
	const kernel = "__global__ void k(int *x) { *x = sizeof t; }\n"
	for _, c := range []struct {
		name        string
		to          ast.Dialect
		form        string
		usual, rare string
		// The last two are what usual and rare become.
		newUsual, newRare string
	}{
		{"a.cu", ast.HIP, "__device__ int t[] = {%s};\n" + kernel, "7,", "0xffffffff,", "7,", "(int)0xffffffff,"},
		{"a.cu", ast.HIP, "__device__ char t[] = {%s};\n" + kernel, "-128,", "-129,", "-128,", "(char)-129,"},
		{"a.cu", ast.HIP, "__device__ int2 t[] = {%s};\n" + kernel, "{7, 8},", "{9},", "{7, 8},", "{9, 0},"},
		{"a.cu", ast.HIP, "__device__ int2 t[] = {%s};\n" + kernel, "7, 8,", "9, 9,", "{7, 8},", "{9, 9},"},
		{"a.cu", ast.OpenCL, "__constant__ long t[] = {%s};\n" + kernel, "7LL, /* LL */", "9'000ull,", "7L, /* LL */", "9000ul,"},
		{"a.cl", ast.CUDA, "__constant long t[] = {%s};\n", "7L,", "9.5,", "7LL,", "(long long)9.5,"},
		{"a.cl", ast.HIP, "typedef struct { char a; int b; } S;\n__constant S t[] = {%s};\n", "{7, 200},", "{200, 7},", "{7, 200},", "{(signed char)200, 7},"},
	} {
		table := func(usual, rare string) string { return strings.Repeat(strings.Repeat(usual, 900)+rare, 4) }
		result, err := translate.Source(c.name, fmt.Appendf(nil, c.form, table(c.usual, c.rare)), translate.Options{To: c.to})
		if err != nil || result.Failed() {
			t.Fatal(err, result)
		}
		if text := string(result.Files[0].Text); !strings.Contains(text, "{"+table(c.newUsual, c.newRare)+"}") {
			t.Errorf("%s with %s and %s does not become %s and %s: it ends in\n%s", c.form, c.usual, c.rare, c.newUsual, c.newRare, text[len(text)-120:])
		}
	}
}

func TestLengthOfLongTable(t *testing.T) {
	source := "__device__ int t[] = {" + strings.Repeat("1, 2, 3, ", 1000) + "};\n" +
		"__global__ void k(int *x) { for (int e : t) *x += e; }\n"
	result, err := translate.Source("a.cu", []byte(source), translate.Options{To: ast.OpenCL})
	if err != nil || result.Failed() {
		t.Fatal(err, result)
	}
	if text := string(result.Files[0].Text); !strings.Contains(text, "< 3000;") {
		t.Errorf("the loop is not over 3000 elements:\n%s", text[len(text)-300:])
	}
}
