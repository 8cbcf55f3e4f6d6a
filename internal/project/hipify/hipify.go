package hipify

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/project/compiledb"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/save"
	"github.com/kernport/kernport/translate"
)

// Surroundings are what a run has from its program.
type Surroundings struct {
	// Read returns a file's name for diagnostics, and its content. The path - is standard input.
	Read     func(path string) (name string, source []byte, err error)
	Out, Err io.Writer
	// Version is kernport's.
	Version string
}

type run struct {
	Options
	Surroundings
	said    report.Said
	flags   map[string]translate.Flags
	batch   *save.Batch
	sources *save.Sources
}

// A job is one input on its way to its output, which is empty for standard output.
type job struct {
	input, output string
	// name and source are those of the CUDA text. In place, that is the backup if there is one.
	name      string
	source    []byte
	hasBackup bool
	translation
	err error
}

type translation struct {
	// text is nil if the input is not source.
	text        []byte
	diagnostics []diag.Diagnostic
	renames     map[string]int
	// reads holds the paths of the files that the text is made from.
	reads []string
}

// Run translates the files. It reports whether each output is whole: like hipify-perl, it does not
// count what is left to port by hand as a failure. An error is for wrong usage, or a file that cannot be used.
func Run(options Options, surroundings Surroundings) (whole bool, err error) {
	r := &run{Options: options, Surroundings: surroundings, said: report.Said{}, batch: save.NewBatch(options.files...), sources: save.NewSources(".")}
	for _, arg := range r.unknown {
		r.say("there is no option %s, so it is ignored", arg)
	}
	if err := r.readDatabase(); err != nil {
		return false, err
	}
	jobs, err := r.plan()
	if err != nil {
		return false, err
	}
	// All are translated before any is written, since one may include another.
	var workers sync.WaitGroup
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, j := range jobs {
		slots <- struct{}{}
		workers.Go(func() {
			j.translation, j.err = r.translate(j.input, j.name, j.source)
			<-slots
		})
	}
	workers.Wait()
	whole = true
	var total statistics
	for _, j := range jobs {
		if j.err != nil {
			return false, j.err
		}
		said := r.report(r.said.WithoutRepeats(j.diagnostics))
		ok, err := r.addOutputs(j)
		if err != nil {
			return false, err
		}
		if whole = whole && ok; r.printStats {
			total.add(j, said, r.Err)
		}
	}
	if err := r.batch.Commit(); err != nil {
		return false, err
	}
	if r.printStats && len(jobs) > 1 {
		total.print("GLOBAL", r.Err)
	}
	return whole, nil
}

func (r *run) say(format string, args ...any) {
	_, _ = fmt.Fprintf(r.Err, "kernport: "+format+"\n", args...)
}

func (r *run) readDatabase() error {
	if r.buildDir == "" {
		return nil
	}
	path := r.buildDir
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, compiledb.Name)
	}
	_, text, err := r.Read(path)
	if err != nil {
		return err
	}
	entries, err := compiledb.Parse(path, text)
	r.flags = map[string]translate.Flags{}
	for _, entry := range slices.Backward(entries) {
		r.flags[absolute(entry.File)] = entry.Flags
	}
	return err
}

// plan reads the inputs, and fails before anything is written if outputs would collide.
func (r *run) plan() (jobs []*job, err error) {
	inputs := map[string]bool{}
	for _, path := range r.files {
		info, err := os.Stat(path)
		switch {
		case r.excludes(path):
			r.say("%s is excluded", path)
		case err == nil && info.IsDir():
			r.say("%s is a folder, so it is skipped", path)
		case r.inPlace && isOwnFile(path), inputs[resolved(path)]:
		case path == "-" && (r.inPlace || r.outputDir != ""):
			return nil, errors.New("standard input has no name to write under; use -o")
		default:
			inputs[resolved(path)] = true
			jobs = append(jobs, &job{input: path, output: r.outputOf(path)})
		}
	}
	writers := map[string]string{}
	for _, j := range jobs {
		if earlier := writers[j.output]; earlier != "" && j.output != "" {
			return nil, fmt.Errorf("%s and %s would both be written to %s", earlier, j.input, j.output)
		} else if j.output != "" && !r.inPlace && inputs[resolved(j.output)] {
			return nil, fmt.Errorf("the output %s is an input, and would be overwritten; use -inplace", j.output)
		}
		writers[j.output] = j.input
		if j.name, j.source, err = r.Read(j.input); err != nil {
			return nil, err
		}
		if r.inPlace {
			name, source, err := r.Read(j.input + backupSuffix)
			if j.hasBackup = err == nil; j.hasBackup {
				j.name, j.source = name, source
			} else if !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	return jobs, nil
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return absolute(path)
}

func (r *run) outputOf(input string) string {
	switch {
	case r.noOutput:
		return ""
	case r.inPlace:
		return input
	case r.output != "" && r.output != "-" && !filepath.IsAbs(r.output):
		return filepath.Join(r.outputDir, r.output)
	case r.output == "" && r.outputDir != "":
		return filepath.Join(r.outputDir, filepath.Base(input)+".hip")
	case r.output == "-":
		return ""
	}
	return r.output
}

// translate reads a source as the file at path, and reports on it under a name.
func (r *run) translate(path, name string, saved []byte) (t translation, err error) {
	source, form := charset.Decode(saved)
	if failure := report.Guard(name, func() { t, err = r.translateText(path, name, source) }); failure != nil {
		return translation{diagnostics: failure}, nil
	}
	t.text = form.Encode(t.text)
	return t, err
}

func (r *run) translateText(path, name string, source []byte) (t translation, err error) {
	flags := r.flags[absolute(path)]
	options := translate.Options{
		To: ast.HIP, IncludeDirs: slices.Concat(r.includeDirs, flags.IncludeDirs), Defines: slices.Concat(flags.Defines, r.defines),
	}
	var roc rocUse
	if r.roc {
		roc = findROC(name, source)
		options.Names = roc.names
	}
	result, err := translate.Standalone(path, source, options)
	if err != nil {
		return t, err
	}
	t.diagnostics = slices.Concat(result.Diagnostics, roc.diagnostics)
	for i := range t.diagnostics {
		t.diagnostics[i].File = name
	}
	t.diagnostics = slices.DeleteFunc(t.diagnostics, func(d diag.Diagnostic) bool { return r.silences(d, source) })
	if result.Files == nil {
		return t, nil
	}
	t.reads = result.Reads
	t.text, t.renames = append([]byte{}, result.Files[0].Text...), countRenames(source, result.Files[0])
	if t.text, err = roc.includeHeaders(t.text); err == nil && r.launchesAsFunction {
		t.text, err = writeLaunchesAsCalls(t.text)
	}
	if err != nil {
		log := report.NewLog(name, "")
		log.Error(report.Internal, ast.Span{}, err.Error())
		return translation{diagnostics: log.Diagnostics()}, nil
	}
	return t, nil
}

func (r *run) silences(d diag.Diagnostic, source []byte) bool {
	about := string(source[min(d.Offset, len(source)):min(d.Offset+d.Length, len(source))])
	isListed := slices.ContainsFunc(r.whitelist, func(name string) bool { return about == name || strings.Contains(d.Message, "`"+name+"`") })
	return isListed || d.Name == report.EmptyFile.Name || d.Severity == diag.Warning && (r.quiet || r.experimental && d.Name == report.NeedsRelease.Name)
}

func (r *run) report(diagnostics []diag.Diagnostic) int {
	for _, d := range diagnostics {
		_, _ = io.WriteString(r.Err, d.Detail())
	}
	return len(diagnostics)
}
