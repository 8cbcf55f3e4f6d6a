package main

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// A saving is a way that people save a project.
type saving struct {
	name string
	// words holds pairs of what the clean project has and what this one has for it, in names and in texts.
	words []string
	// respelled holds pairs of what the clean project has and what OpenCL's kernels get for it.
	respelled []string
	// ends are the line ends, by turns. Every file starts with mark, and is then encoded as wide.
	ends []string
	mark string
	wide encoding.Encoding
	// runs is set for those that differ most in what a compiler gets, since running takes seconds.
	runs bool
}

var savings = []saving{
	{name: "CRLF", ends: []string{"\r\n"}},
	{name: "CR", ends: []string{"\r"}},
	{name: "mixed line ends", ends: []string{"\r\n", "\n", "\n"}},
	{name: "UTF-8 with a mark", mark: "\ufeff", words: []string{"NOTE", "größe"}},
	{name: "UTF-16", mark: "\ufeff", ends: []string{"\r\n"}, wide: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), words: []string{"NOTE", "表上😀"}, runs: true},
	{name: "UTF-16BE", mark: "\ufeff", wide: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	{name: "Latin-1", words: []string{"NOTE", "\xe9t\xe9"}},
	{name: "Shift-JIS", ends: []string{"\r\n"}, words: []string{"NOTE", "\x82\xcc\x95\\"}, respelled: []string{"NOTE", "\x82\xcc\x95\\."}, runs: true},
	{name: "GBK", words: []string{"NOTE", "\xd6\xd0\xd5\\"}, respelled: []string{"NOTE", "\xd6\xd0\xd5\\."}},
	{name: "tabs", words: []string{"\n    ", "\n\t"}},
	{name: "form feeds", words: []string{"\n\n", "\n\f\n"}},
	{name: "upper case", words: []string{"main.cu", "main.CU", "scale.cuh", "scale.CUH", "wait.hip", "wait.HIP", "add.cl", "add.CL"}},
	{name: "spaces and accents", words: []string{"back/", "déjà-vu/", "scale.cuh", "mise à l’échelle.cuh", "main.", "menü."}, runs: true},
}

// Each command's result is its exit status, what it prints and the files that it leaves.
var savedCommands = []string{
	"translate --to hip --out-dir out main.cu scale.cuh",
	"translate --to opencl --out-dir out main.cu scale.cuh",
	"translate --to cuda --out-dir out back/wait.hip back/add.cl",
	"translate --to hip --out-dir out back/add.cl",
	"translate --to opencl --out-dir out back/wait.hip",
	"translate --to hip --pretty -o out/pretty.hip main.cu",
	"translate --to opencl main.cu",
	"fmt -w main.cu scale.cuh back/wait.hip back/add.cl",
	"inspect main.cu",
	"migrate --to hip --offload-arch gfx90a --in-place .",
	"migrate --to hip --in-place . ; migrate --undo .",
	"migrate --to opencl --in-place .",
	"diff --to hip . | git apply",
	"diff --to hip --only semantic --stat main.cu",
	"hipify -inplace -hip-kernel-execution-syntax main.cu scale.cuh",
}

func TestSavedAsPeopleDo(t *testing.T) { compareSavings(t, savedCommands...) }

// compareSavings checks that each command gives the same result however the project is saved.
func compareSavings(t *testing.T, commands ...string) {
	project, err := txtar.ParseFile("testdata/saved.txtar")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for _, command := range commands {
		t.Run(command, func(t *testing.T) {
			want := saving{}.result(t, project, command)
			for _, s := range savings {
				if !s.runs && strings.Contains(command, "run ") {
					continue
				}
				t.Run(s.name, func(t *testing.T) {
					t.Parallel()
					if got := s.result(t, project, command); !bytes.Equal(got, want) {
						t.Errorf("%s", diff.Diff("clean", want, s.name, got))
					}
				})
			}
		})
	}
}

func (s saving) reword(text string) string { return strings.NewReplacer(s.words...).Replace(text) }

func (s saving) save(text string) []byte {
	saved := []byte(s.mark)
	for i, line := range slices.Collect(strings.Lines(s.reword(text))) {
		if s.ends != nil {
			line = strings.Replace(line, "\n", s.ends[i%len(s.ends)], 1)
		}
		saved = append(saved, line...)
	}
	if s.wide != nil {
		saved, _ = s.wide.NewEncoder().Bytes(saved)
	}
	return saved
}

// layout is what may differ: the blanks at the start of a line and in tables, and what is made of a file's name.
var layout = regexp.MustCompile(`[ \t\f]+|KERNPORT_\w*_H\b|kernport_program_\w+`)

func (s saving) clean(text string) string {
	pairs := slices.Concat(s.words, s.respelled)
	slices.Reverse(pairs)
	text = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(text)
	return layout.ReplaceAllString(strings.NewReplacer(pairs...).Replace(text), "")
}

// result runs a command on the saved project, and returns all that came of it as the clean project would have it.
func (s saving) result(t *testing.T, project *txtar.Archive, command string) []byte {
	dir := filepath.Join(t.TempDir(), s.reword("a back/"))
	for _, f := range project.Files {
		path := filepath.Join(dir, s.reword(f.Name))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, s.save(string(f.Data)), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	texts := map[string]string{"printed": s.clean(string(s.execute(t, dir, command)))}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(name, "kernport/") || strings.HasSuffix(name, ".hipified") {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		if isKernels := filepath.Ext(name) == ".cl" && !strings.Contains(name, "add."); !isKernels {
			text = s.mustBeSavedSo(t, name, text)
		}
		texts[s.clean(name)] = s.clean(string(text))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	var all txtar.Archive
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		all.Files = append(all.Files, txtar.File{Name: name, Data: []byte(texts[name])})
	}
	return txtar.Format(&all)
}

// mustBeSavedSo checks that a file has kept its encoding, mark and line ends, and returns it decoded.
func (s saving) mustBeSavedSo(t *testing.T, name string, text []byte) []byte {
	if s.wide != nil {
		text, _ = s.wide.NewDecoder().Bytes(text)
	}
	if !bytes.HasPrefix(text, []byte(s.mark)) || len(s.ends) == 1 && strings.ContainsAny(strings.ReplaceAll(string(text), s.ends[0], ""), "\r\n") {
		t.Errorf("%s is no longer saved as it was: %q", name, text)
	}
	return text
}

func (s saving) execute(t *testing.T, dir, command string) (printed []byte) {
	command, isApplied := strings.CutSuffix(command, " | git apply")
	start := func(input []byte, program string, args ...string) []byte {
		var said bytes.Buffer
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(input), &said
		cmd.Env = append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s %q: %v\n%s", program, args, err, &said)
		}
		return out
	}
	for step := range strings.SplitSeq(command, " ; ") {
		args := strings.Fields(step)
		for i := range args {
			args[i] = s.reword(args[i])
		}
		printed = start(nil, "kernport", args...)
	}
	if isApplied {
		return start(printed, "git", "apply", "--whitespace=nowarn")
	}
	return printed
}
