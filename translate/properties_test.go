package translate_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/translate"
)

// eachDirection runs a check on every seed, towards each other dialect.
func eachDirection(t *testing.T, check func(t *testing.T, name string, source []byte, options translate.Options)) {
	dialects := []ast.Dialect{ast.CUDA, ast.HIP, ast.OpenCL}
	for _, from := range dialects {
		for _, to := range slices.DeleteFunc(slices.Clone(dialects), func(d ast.Dialect) bool { return d == from }) {
			t.Run(from.String()+" to "+to.String(), func(t *testing.T) {
				t.Parallel()
				for _, seed := range seeds(t, from) {
					check(t, seed.Name, seed.Data, translate.Options{To: to})
				}
			})
		}
	}
}

// mutated deletes, repeats or swaps a token or two, the same ones on every run.
func mutated(source []byte, round int) []byte {
	var pieces []string
	copied := 0
	for _, t := range token.Lex(string(source)).Tokens {
		pieces, copied = append(pieces, string(source[copied:t.End])), int(t.End)
	}
	pieces = append(pieces, string(source[copied:]))
	random := rand.New(rand.NewPCG(uint64(len(source)), uint64(round)))
	for range 1 + round%2 {
		switch i, j := random.IntN(len(pieces)), random.IntN(len(pieces)); random.IntN(3) {
		case 0:
			pieces[i] = ""
		case 1:
			pieces[i] += " " + pieces[i]
		default:
			pieces[i], pieces[j] = pieces[j], pieces[i]
		}
	}
	return []byte(strings.Join(pieces, ""))
}

func TestDamagedSourcesChangeOnlyByEdits(t *testing.T) {
	eachDirection(t, func(t *testing.T, name string, source []byte, options translate.Options) {
		for round := range 4 {
			damaged := mutated(source, round)
			checkSound(t, damaged, alone(t, filepath.Base(name), damaged, options))
		}
	})
}

func TestTranslatingTwiceChangesNothing(t *testing.T) {
	eachDirection(t, func(t *testing.T, name string, source []byte, options translate.Options) {
		for _, text := range [][]byte{source, mutated(source, 0), mutated(source, 1)} {
			if once := alone(t, filepath.Base(name), text, options); !once.Failed() {
				first := once.Files[0]
				if twice := alone(t, first.Path, first.Text, options).Files[0]; !bytes.Equal(first.Text, twice.Text) {
					t.Errorf("%s\n%s", name, diff.Diff("once", first.Text, "twice", twice.Text))
				}
			}
		}
	})
}

func TestLineEndsChangeNothingElse(t *testing.T) {
	plain := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	eachDirection(t, func(t *testing.T, name string, source []byte, options translate.Options) {
		outcome := func(ends ...string) []byte {
			var saved, all []byte
			for i, line := range slices.Collect(strings.Lines(string(source))) {
				saved = append(saved, strings.Replace(line, "\n", ends[i%len(ends)], 1)...)
			}
			result := alone(t, filepath.Base(name), saved, options)
			for _, d := range result.Diagnostics {
				all = append(all, d.String()+"\n"...)
			}
			for _, f := range result.Files {
				all = append(all, f.Text...)
			}
			return []byte(plain.Replace(string(all)))
		}
		want := outcome("\n")
		for _, ends := range [][]string{{"\r\n"}, {"\n", "\r\n"}, {"\r\n", "\n", "\n"}, {"\r\n", "\r"}} {
			if got := outcome(ends...); !bytes.Equal(got, want) {
				t.Errorf("%s with %q\n%s", name, ends, diff.Diff("LF", want, "other", got))
				break
			}
		}
	})
}

// The workers share the golden inputs' headers, as `task race` needs.
func TestAnyNumberOfCoresGivesTheSame(t *testing.T) {
	all := &tree{dir: t.TempDir()}
	paths, _ := filepath.Glob("../testdata/golden/*/*.txtar")
	for i, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for j, f := range archive.Files {
			// Two units of one case may differ only in their extensions.
			name := fmt.Sprintf("%d/%s", i, f.Name)
			if dialect.OfPath(name) != 0 {
				name = fmt.Sprintf("%s.%d%s", name, j, filepath.Ext(name))
			}
			if !strings.HasPrefix(f.Name, goldenPrefix) {
				all.write(t, name, f.Data)
				all.files = append(all.files, name)
			}
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, to := range []ast.Dialect{ast.CUDA, ast.HIP, ast.OpenCL} {
		on := func(cores int) (out []byte) {
			runtime.GOMAXPROCS(cores)
			for _, result := range all.results(t, translate.Options{To: to}) {
				for _, f := range result.Files {
					out = append(out, f.Text...)
				}
				out = fmt.Appendln(out, result.Diagnostics)
			}
			return out
		}
		if many, one := on(8), on(1); !bytes.Equal(many, one) {
			t.Errorf("towards %s\n%s", to, diff.Diff("one core", one, "eight", many))
		}
	}
}

func TestInlinedAtomicsGoOnTheWayBack(t *testing.T) {
	const source = "#include <cuda_runtime.h>\n#include <cuda/atomic>\n__global__ void count(int *p) { cuda::atomic_ref<int>(*p)++; }\n"
	file := translate.File{Path: "count.cu", Text: []byte(source)}
	for _, to := range []ast.Dialect{ast.HIP, ast.CUDA} {
		result, err := translate.Standalone(file.Path, file.Text, translate.Options{To: to})
		if err != nil || result.Failed() {
			t.Fatal(err, result)
		}
		file = result.Files[0]
	}
	if got := strings.ReplaceAll(string(file.Text), "\n\n", "\n"); got != source {
		t.Errorf("got\n%s", got)
	}
}
