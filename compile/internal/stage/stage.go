package stage

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/compile/internal/store"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/survey"
	"github.com/kernport/kernport/rules"
	"github.com/kernport/kernport/translate"
)

// A Source is a file that the user named, read with its includes.
type Source struct {
	Name string
	// Dialect is the one that it is written in. Plain is set if nothing in it shows one.
	Dialect ast.Dialect
	Plain   bool
	// Diagnostics holds the error, if the file is not source text.
	Diagnostics []diag.Diagnostic

	// names holds the file and then its headers, and tokens their content.
	names  []string
	tokens map[string]*token.File
}

// Read reads a file. Of the options it uses From, IncludeDirs and Defines.
func Read(name string, options translate.Options) (*Source, error) {
	if info, err := os.Stat(name); err == nil && (!info.Mode().IsRegular() || info.Size() > report.MaxFileSize) {
		return nil, fmt.Errorf("%s is not a plain file of at most %d MiB", name, report.MaxFileSize>>20)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	text = charset.Text(text)
	s := &Source{Name: name, Diagnostics: report.Unreadable(name, text), names: []string{name}}
	if s.Diagnostics == nil {
		s.Diagnostics = report.Guard(name, func() { s.load(text, options) })
	}
	return s, nil
}

// Paths returns those of the file and of its headers.
func (s *Source) Paths() []string { return s.names }

func (s *Source) load(text []byte, options translate.Options) {
	name := s.Name
	u := unit.NewLoader(unit.Search{
		Dirs: options.IncludeDirs, Defines: options.Defines, IsToolkit: names.IsToolkitHeader, IsSupport: support.IsHeader,
	}).Load(name, string(text))
	s.tokens = map[string]*token.File{name: u.Tokens}
	included := survey.DialectOfIncludes(u.Tokens)
	for _, h := range u.Headers {
		s.names = append(s.names, unit.Shown(h.Path))
		s.tokens[unit.Shown(h.Path)] = h.Tokens
		if included == 0 {
			included = survey.DialectOfIncludes(h.Tokens)
		}
	}
	switch {
	case options.From != 0:
		s.Dialect = options.From
	case IsCXXForOpenCL(name):
		s.Dialect = ast.OpenCL
	case dialect.OfPath(name) == 0 && included != 0:
		s.Dialect = included
	default:
		if s.Dialect = rules.Read(u, 0); s.Dialect == ast.OpenCL && dialect.OfPath(name) == 0 && onlyQuotesKernels(u.Tokens) {
			s.Dialect = ast.CUDA
		}
		s.Plain = s.Dialect == ast.CUDA && dialect.OfPath(name) == 0
		// HIP programs often keep the extension .cu, and include the runtime in a header.
		if s.Dialect == ast.CUDA && included == ast.HIP {
			s.Dialect = ast.HIP
		}
	}
}

// onlyQuotesKernels tells host code whose kernels are all in the arguments of macros that make strings.
func onlyQuotesKernels(file *token.File) bool {
	depth, quotes, inQuote := 0, false, false
	for i, t := range file.Tokens {
		switch {
		case t.Kind == token.LParen:
			if depth++; depth == 1 {
				before := file.At(i - 2).Kind
				inQuote = before == token.Assign || before == token.String || before == token.RParen || file.Spelling(file.At(i-2)) == "return"
			}
		case t.Kind == token.RParen:
			depth--
		case dialect.Execution(file.Words[t.Word], ast.OpenCL) != ast.Kernel:
		case depth == 0 || !inQuote:
			return false
		default:
			quotes = true
		}
	}
	return quotes
}

// IsCXXForOpenCL tells C++ for OpenCL by its extension.
func IsCXXForOpenCL(name string) bool { return strings.EqualFold(filepath.Ext(name), ".clcpp") }

// Place returns a diagnostic at a word on a line of one of the files. With no line it is
// at the word's first use.
func (s *Source) Place(kind *report.Kind, path string, line int, word, message, advice string) diag.Diagnostic {
	names := s.names
	if line > 0 {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return absolute(name) != absolute(path) })
	}
	found, span := s.Name, ast.Span{}
search:
	for _, name := range names {
		file := s.tokens[name]
		lines := report.NewLog(name, file.Source)
		for _, t := range file.Tokens {
			onLine := line > 0 && lines.Line(t.Start) == line
			if isWord := file.Spelling(t) == word; isWord && (onLine || line == 0 && !t.InDirective) {
				found, span = name, t.Span
				break search
			} else if onLine && span == (ast.Span{}) {
				found, span = name, t.Span
			}
		}
	}
	log := report.NewLog(found, s.tokens[found].Source)
	log.Entries = []report.Entry{{Kind: kind, Severity: diag.Error, Span: span, Message: message, Advice: advice}}
	return log.Diagnostics()[0]
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// A Unit is what a compiler is given.
type Unit struct {
	// Path is the file to compile. Dirs are for -I, and QuoteDirs for quoted includes alone.
	Path            string
	Dirs, QuoteDirs []string
}

var unsafe = lazy.Regexp(`[^\w./+-]`)

// Prepare translates the source. If nothing changes, the unit is the user's own file. With
// plainNames its paths have nothing in them that a shell would read: the vendors' compilers use one.
// There is no unit if a diagnostic is an error. Scratch is a folder that outlives the compilation.
func (s *Source) Prepare(options translate.Options, plainNames bool, scratch string) (*Unit, []diag.Diagnostic, error) {
	if s.Dialect == options.To || s.Dialect == ast.OpenCL {
		options.From = s.Dialect
	} else if options.To == ast.OpenCL {
		return s.prepareKernels(options, scratch)
	}
	set, err := translate.NewSet(s.names, options)
	if err != nil {
		return nil, nil, err
	}
	var diagnostics []diag.Diagnostic
	var results []*translate.Result
	failed, changed := false, false
	for r := range set.Results() {
		for _, d := range r.Diagnostics {
			if d.Name != report.EmptyFile.Name || r.Input == s.Name {
				diagnostics = append(diagnostics, d)
			}
		}
		failed, results = failed || r.Failed() || r.Files == nil, append(results, r)
		changed = changed || r.Files != nil && !bytes.Equal(forCompilers(r.Files[0].Text), r.Source)
	}
	if failed {
		return nil, diagnostics, nil
	}
	isUnsafe := func(path string) bool { return plainNames && unsafe().MatchString(filepath.ToSlash(path)) }
	// Clang passes the base name on by itself, and then reads one that starts with @ as a file of flags.
	misread := strings.HasPrefix(filepath.Base(s.Name), "@")
	if results == nil || !changed && !misread && !isUnsafe(s.Name) && !slices.ContainsFunc(options.IncludeDirs, isUnsafe) {
		u := &Unit{Path: operand(s.Name)}
		for _, dir := range options.IncludeDirs {
			u.Dirs = append(u.Dirs, operand(dir))
		}
		return u, diagnostics, nil
	}
	u, err := s.mirror(results, options.IncludeDirs, scratch)
	if err == nil && plainNames {
		err = u.linkPlainly(scratch)
	}
	return u, diagnostics, err
}

// SingleSource is Prepare for a unit of a single-source port. A short unit in the cache includes it, since the
// vendor's compiler goes by a file's extension.
func (s *Source) SingleSource(options translate.Options, plainNames bool, scratch string) (*Unit, []diag.Diagnostic, error) {
	path := absolute(s.Name)
	text := `#include "` + filepath.ToSlash(path) + "\"\n"
	if strings.ContainsAny(path, "\"\r\n") {
		return nil, nil, fmt.Errorf("no #include can name %q", path)
	} else if dialect.OfPath(path) != 0 {
		text = "#include <cuda_runtime.h>\n" + text
	}
	const name = "unit.hip"
	root, err := store.Put("sources", map[string][]byte{name: []byte(text)}, scratch)
	u := &Unit{Path: filepath.Join(root, name), QuoteDirs: []string{root}}
	for _, dir := range options.IncludeDirs {
		u.Dirs = append(u.Dirs, absolute(dir))
	}
	if err == nil && plainNames {
		err = u.linkPlainly(scratch)
	}
	return u, nil, err
}

// operand keeps a compiler from taking a path for a flag or for a file of flags.
func operand(path string) string {
	if path == "" || strings.ContainsAny(path[:1], "-@=") {
		return "./" + path
	}
	return path
}

// rooted is a path's place in a mirror of the whole file system.
func rooted(path string) string {
	path = absolute(path)
	volume := filepath.VolumeName(path)
	return filepath.Join(unsafe().ReplaceAllString(volume, ""), path[len(volume):])
}

func (s *Source) mirror(results []*translate.Result, dirs []string, scratch string) (*Unit, error) {
	files := map[string][]byte{}
	var main string
	for _, r := range results {
		output := r.Files[0]
		name := unsafe().ReplaceAllString(filepath.Base(output.Path), "_")
		dir := filepath.Dir(rooted(r.Input))
		text := markFile(output, r.Input)
		if r.Input == s.Name {
			main = filepath.Join(dir, name)
			files[main] = text
		}
		files[filepath.Join(dir, filepath.Base(output.Path))] = text
		for _, header := range r.Support {
			files[filepath.Join(dir, strings.Repeat("../", strings.Count(output.Path, "/")), header.Path)] = header.Text
		}
	}
	root, err := store.Put("sources", files, scratch)
	// The originals come after the mirror, for includes that only the compiler can work out.
	u := &Unit{Path: filepath.Join(root, main), QuoteDirs: []string{filepath.Dir(absolute(s.Name))}}
	for _, dir := range dirs {
		u.Dirs = append(u.Dirs, filepath.Join(root, rooted(dir)), absolute(dir))
	}
	return u, err
}

// linkPlainly reaches each folder that has an unsafe name through a link.
func (u *Unit) linkPlainly(scratch string) error {
	links, err := os.MkdirTemp(scratch, "links")
	folder := filepath.Dir(u.Path)
	paths := []*string{&folder, &u.QuoteDirs[0]}
	for i := range u.Dirs {
		paths = append(paths, &u.Dirs[i])
	}
	for i, path := range paths {
		if err == nil && unsafe().MatchString(filepath.ToSlash((*path)[len(filepath.VolumeName(*path)):])) {
			link := filepath.Join(links, fmt.Sprint(i))
			err, *path = os.Symlink(*path, link), link
		}
	}
	u.Path = filepath.Join(folder, filepath.Base(u.Path))
	return err
}
