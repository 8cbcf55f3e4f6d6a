package translate_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/toolchain"
	"github.com/kernport/kernport/translate"
)

var update = flag.Bool("update", false, "rewrite the golden outputs")

// goldenPrefix starts the names of an archive's outputs. Its other files are inputs.
const goldenPrefix = "want/"

// TestGolden runs the archives of testdata/golden. The README there gives their format.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("../testdata/golden/*/*.txtar")
	if err != nil || paths == nil {
		t.Fatalf("no golden cases: %v", err)
	}
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path)) + "/" + strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runArchive(t, path)
		})
	}
}

// A tree is sources on disk: an archive's inputs, or a translation of them.
type tree struct {
	dir     string
	files   []string
	options translate.Options
	label   string
	// program is what it is built to, and prints what that must print.
	program string
	prints  []string
}

func runArchive(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before := txtar.Format(archive)
	archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return strings.HasPrefix(f.Name, goldenPrefix) })
	input := &tree{dir: t.TempDir()}
	for _, f := range archive.Files {
		input.write(t, f.Name, f.Data)
		input.files = append(input.files, f.Name)
	}
	last := input
	for line := range strings.Lines(string(archive.Comment)) {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(line, "#") {
			continue
		}
		switch verb, args := words[0], words[1:]; verb {
		case "to", "refuses":
			last = input.translate(t, args, verb == "refuses", archive)
		case "then":
			last = last.translate(t, args, false, archive)
		default:
			last.check(t, verb, args)
		}
	}
	if after := txtar.Format(archive); *update {
		if err := os.WriteFile(path, after, 0o666); err != nil {
			t.Fatal(err)
		}
	} else if !bytes.Equal(before, after) {
		t.Errorf("the output has changed; -update accepts it\n%s", diff.Diff("want", before, "got", after))
	}
}

func (tr *tree) write(t *testing.T, name string, text []byte) {
	path := filepath.Join(tr.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, text, 0o666); err != nil {
		t.Fatal(err)
	}
}

func parseOptions(t *testing.T, args []string) (options translate.Options) {
	options.To, _ = dialect.Parse(args[0])
	for _, arg := range args[1:] {
		switch name, value, _ := strings.Cut(arg, "="); name {
		case "CL1.2", "CL2.0", "CL3.0":
			options.CLStd = name
		case "cl-ext":
			options.CLExt = append(options.CLExt, value)
		case "define":
			options.Defines = append(options.Defines, value)
		case "native":
			options.NativeWarp = true
		case "hip-version":
			options.HIPVersion = value
		case "cuda-version":
			options.CUDAVersion = value
		default:
			t.Fatalf("unknown option %q", arg)
		}
	}
	return options
}

func (tr *tree) results(t *testing.T, options translate.Options) []*translate.Result {
	var paths []string
	for _, name := range tr.files {
		paths = append(paths, filepath.Join(tr.dir, name))
	}
	set, err := translate.NewSet(paths, options)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(set.Results())
}

func (tr *tree) translate(t *testing.T, args []string, refused bool, archive *txtar.Archive) *tree {
	out := &tree{dir: t.TempDir(), options: parseOptions(t, args), label: tr.label + strings.Join(args, ",") + "/"}
	var said strings.Builder
	failed := false
	for _, result := range tr.results(t, out.options) {
		failed = failed || result.Failed()
		for _, d := range result.Diagnostics {
			said.WriteString(strings.ReplaceAll(d.String(), tr.dir+string(filepath.Separator), "") + "\n")
		}
		for _, f := range result.Files {
			out.files = append(out.files, f.Path)
			archive.Files = append(archive.Files, txtar.File{Name: goldenPrefix + out.label + f.Path, Data: f.Text})
		}
		for _, f := range slices.Concat(result.Files, result.Support) {
			out.write(t, f.Path, f.Text)
		}
	}
	if said.Len() > 0 {
		archive.Files = append(archive.Files, txtar.File{Name: goldenPrefix + out.label + "diagnostics", Data: []byte(said.String())})
	}
	if failed != refused {
		t.Errorf("%s: failed = %v, want %v\n%s", out.label, failed, refused, &said)
	}
	for _, again := range out.results(t, out.options) {
		for _, f := range again.Files {
			if first, _ := os.ReadFile(filepath.Join(out.dir, f.Path)); !bytes.Equal(first, f.Text) {
				t.Errorf("%s: translating again changes it\n%s", out.label, diff.Diff("once", first, "twice", f.Text))
			}
		}
	}
	return out
}

func (tr *tree) units() []string {
	return slices.DeleteFunc(slices.Clone(tr.files), func(name string) bool {
		return dialect.OfPath(name) == 0 && filepath.Ext(name) != ".cpp"
	})
}

func (tr *tree) check(t *testing.T, verb string, args []string) {
	units := tr.units()
	target := tr.options.To
	if target == 0 {
		target = dialect.OfPath(units[0])
	}
	compiler, std := map[ast.Dialect]toolchain.Compiler{ast.CUDA: toolchain.NVCC, ast.HIP: toolchain.HIPCC}[target], tr.options.CLStd
	if std == "" {
		std = "CL3.0"
	}
	if target == ast.OpenCL {
		units = slices.DeleteFunc(units, func(name string) bool { return filepath.Ext(name) == ".cpp" })
	}
	switch {
	case verb == "compiles" && target == ast.OpenCL:
		for _, unit := range units {
			toolchain.CheckOpenCL(t, tr.dir, unit, std, args...)
		}
	case verb == "compiles":
		for _, unit := range units {
			compiler.Run(t, tr.dir, append([]string{"-c", unit, "-o", "unit.o"}, args...)...)
		}
	case verb == "prints":
		tr.prints = args
		tr.checkProgram(t)
	case verb == "grinds":
		tr.checkProgram(t, "oclgrind", "--data-races", "--check-api")
	case verb == "runs":
		compiler.Execute(t, tr.dir, append(units, args...)...)
	case verb == "computes":
		got := strings.Fields(strings.Trim(fmt.Sprint(toolchain.Probe(t, tr.dir, units[0], std)), "[]"))
		if !slices.Equal(got[:len(args)], args) {
			t.Errorf("%s computes %v, want %v", tr.label, got[:len(args)], args)
		}
		if std == "CL1.2" {
			toolchain.Grind(t, tr.dir, units[0])
		}
	default:
		t.Fatalf("unknown check %q", verb)
	}
}
