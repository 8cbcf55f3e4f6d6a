package inputs

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kernport/kernport/compile/internal/process"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
)

// A Recorder collects the inputs of one build. A nil one records nothing.
type Recorder struct {
	// scratch holds what the build itself makes.
	scratch string
	start   time.Time
	// depfiles are where the compilers list what they read.
	depfiles, programs, linked []string
	includeDirs, libraryDirs   []string
	defines                    []string
	// parts are the lists of earlier builds whose products this one uses.
	parts []List
	// incomplete is set if a tool did not say what it reads.
	incomplete bool
	links      bool
}

// clockTick is more than the step of the clock that stamps files, which lags the true time.
const clockTick = 20 * time.Millisecond

// NewRecorder starts a record. It waits for the clock to move on, so that an edit which a compiler may miss is stamped later than the start.
func NewRecorder(scratch string) *Recorder {
	r := &Recorder{scratch: scratch, start: time.Now()}
	time.Sleep(clockTick)
	return r
}

// DependencyFlags returns the flags that make one run of a compiler list what it reads, in a new file.
func (r *Recorder) DependencyFlags(depfile string) []string {
	if r == nil {
		return nil
	}
	r.depfiles = append(r.depfiles, depfile)
	return []string{"-MD", "-MT", "object", "-MF", depfile}
}

// Uses notes that the build takes the product of another, and so depends on what that read.
func (r *Recorder) Uses(part List, complete bool) {
	r.parts, r.incomplete = append(r.parts, part), r.incomplete || !complete
}

// Ran notes a command's program.
func (r *Recorder) Ran(program string) {
	if r != nil {
		r.programs = append(r.programs, program)
	}
}

var (
	missingDir = lazy.Regexp(`^ignoring nonexistent directory "(.*)"$`)
	subprogram = lazy.Regexp(`^ (?:"([^"]+)"|(\S+)) .*-E\b`)
)

// AskCompiler learns where a compiler looks for files, and which programs it runs. flags starts with the compiler.
func (r *Recorder) AskCompiler(ctx context.Context, flags []string, language string) (isGCC bool) {
	if r == nil {
		return false
	}
	ask := func(args ...string) string {
		out, err := process.Command{Args: args, Env: []string{"LC_ALL=C"}}.Output(ctx)
		r.incomplete = r.incomplete || err != nil
		return strings.ReplaceAll(out, "\r\n", "\n")
	}
	answer, inList := ask(slices.Concat(flags, []string{"-E", "-v", "-x", language, os.DevNull})...), false
	r.incomplete = r.incomplete || !strings.Contains(answer, "\nEnd of search list.")
	for line := range strings.SplitSeq(answer, "\n") {
		if missing := missingDir().FindStringSubmatch(line); missing != nil {
			r.includeDirs = append(r.includeDirs, missing[1])
		} else if !strings.HasPrefix(line, " ") {
			inList = strings.HasSuffix(line, "search starts here:")
		} else if inList {
			r.includeDirs = append(r.includeDirs, line[1:])
		} else if program := subprogram().FindStringSubmatch(line); program != nil {
			r.Ran(program[1] + program[2])
		}
	}
	for _, name := range []string{"as", "ld"} {
		if path, err := exec.LookPath(strings.TrimSpace(ask(flags[0], "-print-prog-name="+name))); err == nil {
			r.Ran(path)
		}
	}
	_, libraries, _ := strings.Cut(ask(flags[0], "-print-search-dirs"), "\nlibraries: =")
	r.libraryDirs = slices.Concat(r.libraryDirs, filepath.SplitList(strings.TrimSpace(libraries)), filepath.SplitList(os.Getenv("LIBRARY_PATH")))
	for _, flag := range flags {
		if strings.HasPrefix(flag, "-D") {
			r.defines = append(r.defines, flag)
		}
	}
	return strings.Contains(answer, "\ngcc version ")
}

// LinkerFlags returns the flags that make a linker print what it reads. Given twice, -t names a thin archive's members too.
func (r *Recorder) LinkerFlags(libraryDir string) []string {
	if r == nil {
		return nil
	}
	r.libraryDirs, r.links = append(r.libraryDirs, libraryDir), true
	return []string{"-Wl,-t,-t"}
}

// member matches the ways to name a file in an archive, and a library with the flag that found it.
var member = lazy.Regexp(`^\((.+)\)[^()]+$|^-l\S+ \((.+)\)$|^(.+)\([^()]+\)$`)

// Linked takes the names of files out of what a linker printed, and returns the rest.
func (r *Recorder) Linked(messages string) string {
	if r == nil {
		return messages
	}
	var rest strings.Builder
	for line := range strings.Lines(messages) {
		path := strings.TrimRight(line, "\r\n")
		if parts := member().FindStringSubmatch(path); parts != nil && kind(path) != file {
			path = parts[1] + parts[2] + parts[3]
		}
		if kind(path) == file {
			r.linked = append(r.linked, path)
		} else {
			rest.WriteString(line)
		}
	}
	return rest.String()
}

// Finish returns the list, given the files that the user named for the linker. It is not
// complete if some input is unknown, or may have changed while the build read it.
func (r *Recorder) Finish(libraries []string) (list List, complete bool) {
	list = List{Read: map[string]string{}, Sought: map[string]string{}, Searched: map[string]bool{}}
	var sources []string
	for _, depfile := range r.depfiles {
		rule, _ := os.ReadFile(depfile)
		paths := prerequisites(string(rule))
		sources, r.incomplete = append(sources, paths...), r.incomplete || paths == nil
	}
	sources, r.includeDirs, r.libraryDirs = distinct(sources), distinct(r.includeDirs), distinct(r.libraryDirs)
	for _, source := range sources {
		r.seekHeaders(list, source, sources)
	}
	for _, define := range r.defines {
		r.seek(list, r.includeDirs, headerNames(define)...)
	}
	for _, path := range distinct(r.linked) {
		if stem, _, _ := strings.Cut(filepath.Base(path), "."); strings.HasPrefix(stem, "lib") {
			r.seek(list, r.libraryDirs, stem+".so", stem+".a")
		}
	}
	r.seek(list, filepath.SplitList(os.Getenv("PATH")), "as", "ld")
	for _, path := range slices.Concat(sources, r.programs, r.linked, libraries) {
		if !strings.HasPrefix(path, r.scratch+string(filepath.Separator)) {
			// A name that a tool could not spell, such as one with a line break, leads to no file.
			stamp, changed := examine(path)
			list.Read[path], r.incomplete = stamp, r.incomplete || stamp == "" || r.isSinceStart(changed)
		}
	}
	for _, part := range r.parts {
		r.seek(list, r.includeDirs, slices.Collect(maps.Keys(part.Searched))...)
		maps.Copy(list.Read, part.Read)
		maps.Copy(list.Sought, part.Sought)
	}
	maps.DeleteFunc(list.Sought, func(path, _ string) bool { return list.Read[path] != "" })
	return list, !r.incomplete && (r.linked != nil || !r.links)
}

func distinct(paths []string) []string { return slices.Compact(slices.Sorted(slices.Values(paths))) }

func (r *Recorder) isSinceStart(changed time.Time) bool {
	// Some file systems round down to one or two seconds.
	if changed.Nanosecond() == 0 {
		changed = changed.Add(2 * time.Second)
	}
	return changed.After(r.start)
}

// headerName matches what a macro or a condition may use as one: a quoted name, or a bare one that # would quote.
var headerName = lazy.Regexp(`"([^"\s]+)"|<([^<>\s]+)>|([\w./+-]+\.(?:h|hh|hpp|cuh|inc))\b`)

func headerNames(text string) (names []string) {
	for _, parts := range headerName().FindAllStringSubmatch(text, -1) {
		names = append(names, parts[1]+parts[2]+parts[3])
	}
	return names
}

// seekHeaders notes the places where a source's #include and __has_include may have looked, in any branch.
func (r *Recorder) seekHeaders(list List, source string, all []string) {
	text, _ := os.ReadFile(source)
	tokens := token.Lex(string(text))
	// The assembler reads these, and does not say so.
	r.incomplete = r.incomplete || strings.Contains(tokens.Source, ".incbin")
	own, _ := filepath.Split(source)
	seekAngled := func(name string) {
		r.seek(list, r.includeDirs, name)
		list.Searched[name] = true
	}
	seekQuoted := func(name string) {
		if r.seek(list, []string{own}, name); kind(own+name) != file {
			seekAngled(name)
		}
	}
	seekEither := func(name string) {
		r.seek(list, []string{own}, name)
		seekAngled(name)
	}
	for _, d := range tokens.Directives {
		switch include, isLiteral := tokens.Include(d); {
		case isLiteral && include.Quoted && d.Name == "include":
			seekQuoted(include.Path)
		case isLiteral:
			seekAngled(include.Path)
		case strings.HasPrefix(d.Name, "include"):
			// A macro makes the name, so it may be that of any file that was found.
			for _, path := range all {
				for _, dir := range r.includeDirs {
					if name, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, "/")+"/"); ok {
						seekEither(name)
					}
				}
			}
		case d.Name == "if" || d.Name == "elif" || d.Name == "define":
			for _, name := range headerNames(tokens.Text(d.Span)) {
				seekEither(name)
			}
		}
	}
}

// seek notes what each folder has under some names. A missing folder stands for all that would be in it.
func (r *Recorder) seek(list List, dirs []string, names ...string) {
	for _, name := range names {
		for _, dir := range dirs {
			// Paths are not cleaned: after a link, .. leads elsewhere.
			path := name
			if dir != "" && !filepath.IsAbs(name) {
				path = strings.TrimSuffix(dir, "/") + "/" + name
			}
			for end := max(len(path)-len(name)-1, 1); end <= len(path); end++ {
				if end < len(path) && path[end] != '/' {
					continue
				}
				if r.note(list, path[:end]) != folder {
					break
				}
			}
		}
	}
}

func (r *Recorder) note(list List, path string) string {
	found, known := list.Sought[path]
	if !known && !strings.HasPrefix(path, r.scratch) {
		if found = kind(path); found == file {
			_, changed := examine(path)
			r.incomplete = r.incomplete || r.isSinceStart(changed)
		}
		list.Sought[path] = found
	}
	return found
}
