package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/report"
)

func TestEveryCommandNamesTheLimitThatIsPassed(t *testing.T) {
	includes := map[string]string{"a.cu": "#include \"0.h\"\n__global__ void k() {}\n"}
	for i := range 510 {
		includes[fmt.Sprint(i, ".h")] = fmt.Sprintf("#include \"%d.h\"\n", i+1)
	}
	macros := "#define API(x) cuda##x\n#define M0 API(Success) + __shfl(0, 0)\n"
	for i := range 40 {
		macros += fmt.Sprintf("#define M%d M%d + M%[2]d\n", i+1, i)
	}
	kernel := func(body string) map[string]string {
		return map[string]string{"a.cu": macros + "__global__ void k(int n) {\n" + body + "\n}\n"}
	}
	const translating = "translate --to hip FILE, translate --to opencl FILE, migrate --to hip --dry-run --out OUT TREE, diff --to hip TREE"
	for _, c := range []struct {
		name, message, commands string
		files                   map[string]string
	}{
		{"size", "limit of 128 MiB", translating + ", inspect FILE, fmt FILE", map[string]string{"a.cu": ""}},
		{"brackets", "more than 1000 deep", translating + ", inspect FILE, fmt FILE", kernel(strings.Repeat("(", 1001) + "n" + strings.Repeat(")", 1001) + ";")},
		{"runaway brackets", "more than 1000 deep", translating + ", inspect FILE, fmt FILE", kernel(strings.Repeat("(", 1<<20))},
		{"chain", "more than 250000 long", translating + ", fmt FILE", kernel(strings.Repeat("n+", 250_001) + "n;")},
		{"else-ifs", "more than 250000 long", "translate --to hip FILE, fmt FILE", kernel(strings.Repeat("if (n) {} else ", 250_001) + ";")},
		{"assignments", "more than 250000 long", translating + ", inspect FILE, fmt FILE", kernel(strings.Repeat("n=", 600_000) + "n;")},
		{"members", "more than 250000 long", "fmt FILE", kernel(strings.Repeat("n.", 250_001) + "n;")},
		{"includes", "more than 500 deep", translating + ", inspect FILE", includes},
		{"macro", "limit of 100000 tokens", translating, kernel(strings.Repeat("n = M40;\n", 10_000))},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree := t.TempDir()
			file := filepath.Join(tree, "a.cu")
			for name, text := range c.files {
				if err := os.WriteFile(filepath.Join(tree, name), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if c.name == "size" {
				if err := os.Truncate(file, report.MaxFileSize+1); err != nil {
					t.Fatal(err)
				}
			}
			paths := map[string]string{"FILE": file, "TREE": tree, "OUT": t.TempDir()}
			for command := range strings.SplitSeq(c.commands, ", ") {
				args := []string{"kernport"}
				for word := range strings.FieldsSeq(command) {
					args = append(args, cmp.Or(paths[word], word))
				}
				var said bytes.Buffer
				if status := run(args, nil, io.Discard, &said); status != exitFailed || !strings.Contains(said.String(), c.message) {
					t.Errorf("%s exits %d, and says %.500s", command, status, &said)
				}
			}
		})
	}
}
