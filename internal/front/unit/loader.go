package unit

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/parser"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

// Search says where includes are found.
type Search struct {
	// Dirs are the -I folders, and Defines the -D macros, as NAME or NAME=VALUE.
	Dirs, Defines []string
	// Inputs are the files being translated. An include that is found nowhere else may be one of them.
	Inputs []string
	// Texts holds what is read in place of some files, by their absolute paths.
	Texts map[string][]byte
	// IsToolkit reports whether a path, as an #include gives it, is that of a vendor's header.
	IsToolkit func(path string) bool
	// IsSupport reports whether it is that of one of kernport's own headers, which are never read.
	IsSupport func(path string) bool
}

// A Loader reads files and remembers their headers. It is safe for concurrent use.
type Loader struct {
	search     Search
	workingDir string
	predefined *macro.Table
	inputs     map[string][]string // by base name
	aliases    map[string]string   // path -> the file that is read for it
	headers    sync.Map            // path -> *slot
	found      sync.Map            // what Find was asked -> path
	// unreadable has the reason for each included file that is not text, by its path.
	unreadable sync.Map
	peeked     *peekedFiles
}

// A Header is an included file of the user's.
type Header struct {
	// Path is absolute.
	Path string
	// Tokens has gaps in long tables.
	Tokens *token.File
	Macros *macro.Table
	// IsInput is set if it is among the files being translated.
	IsInput bool

	includes           []string
	hasComputedInclude bool
	outlines           [2]func() *sema.Info
}

// NewLoader returns a Loader with nothing read yet.
func NewLoader(search Search) *Loader {
	l := &Loader{search: search, inputs: map[string][]string{}, peeked: new(peekedFiles)}
	l.workingDir, _ = os.Getwd()
	for _, input := range search.Inputs {
		l.inputs[filepath.Base(input)] = append(l.inputs[filepath.Base(input)], l.identity(input))
	}
	var text strings.Builder
	for _, define := range search.Defines {
		text.WriteString(DefineLine(define))
	}
	if text.Len() > 0 {
		l.predefined = macro.Collect(token.Lex(text.String()))
	}
	return l
}

// DefineLine returns the directive that does what a -D flag does.
func DefineLine(define string) string {
	name, value, given := strings.Cut(define, "=")
	if !given {
		value = "1"
	}
	return "#define " + name + " " + value + "\n"
}

func (l *Loader) identity(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.workingDir, path)
}

// lex shares the tokens of a file that is both translated and included.
func (l *Loader) lex(path, source string, detail token.Detail, m *memory) *Header {
	extension := filepath.Ext(path)
	willBeIncluded := (extension == ".cuh" || strings.HasPrefix(extension, ".h") && extension != ".hip") && slices.Contains(l.inputs[filepath.Base(path)], path)
	if _, included := l.headers.Load(path); included || willBeIncluded {
		if h := l.headerWith(path, source); h != nil && h.Tokens.Source == source && (h.Tokens.Gaps == nil || !detail.All && detail.Shapes == nil) {
			return h
		}
	}
	lex := token.Abridge
	if m != nil {
		lex = m.tokens.Abridge
	}
	tokens := lex(source, detail)
	return &Header{Tokens: tokens, Macros: macro.Collect(tokens)}
}

// find returns the path of the file that an include in the file from names, or "".
func (l *Loader) find(include token.Include, from string) string {
	name := filepath.FromSlash(strings.ReplaceAll(include.Path, `\`, "/"))
	if l.search.IsSupport(include.Path) {
		return ""
	}
	toolkit := l.search.IsToolkit(include.Path)
	dirs := l.search.Dirs
	if filepath.IsAbs(name) {
		dirs = []string{""}
	} else if include.Quoted {
		dirs = slices.Concat([]string{filepath.Dir(from)}, dirs)
	}
	for _, dir := range dirs {
		if path := l.identity(filepath.Join(dir, name)); l.isFile(path) && path != from && (!toolkit || !isToolkitDir(dir)) {
			return path
		}
	}
	if toolkit || !include.Quoted && !strings.ContainsRune(name, filepath.Separator) && !strings.EqualFold(filepath.Ext(name), ".cuh") {
		return ""
	}
	return l.nearestInput(name, from)
}

// nearestInput stands in for the -I flag that the user did not give.
func (l *Loader) nearestInput(name, from string) (nearest string) {
	longest := -1
	for _, path := range l.inputs[filepath.Base(name)] {
		shared := 0
		for shared < min(len(path), len(from)) && path[shared] == from[shared] {
			shared++
		}
		if strings.HasSuffix(path, string(filepath.Separator)+name) && path != from && shared > longest {
			nearest, longest = path, shared
		}
	}
	return nearest
}

func (l *Loader) isFile(path string) bool {
	_, read := l.headers.Load(path)
	_, peeked := l.peeked.texts.Load(path)
	return read || peeked || l.aliases[path] != "" || isFile(path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() <= report.MaxFileSize
}

// isToolkitDir recognises an SDK's include folder, which users pass with -I out of habit.
func isToolkitDir(dir string) bool {
	return isFile(filepath.Join(dir, "crt", "host_config.h")) || isFile(filepath.Join(dir, "hip", "hip_version.h"))
}

// read makes a header of a source, or if that is empty, of the file.
func (l *Loader) read(path, source string) *Header {
	if source == "" {
		text, err := l.ReadFile(cmp.Or(l.aliases[path], path))
		if err != nil {
			return nil
		}
		text = charset.Text(text)
		if problems := report.Unreadable(path, text); problems != nil {
			l.unreadable.Store(path, problems[0].Message)
			return nil
		}
		source = string(text)
	}
	h := &Header{Path: path, Tokens: token.Abridge(source, token.Detail{}), IsInput: slices.Contains(l.inputs[filepath.Base(path)], path)}
	h.Macros = macro.Collect(h.Tokens)
	for _, d := range h.Tokens.Directives {
		if include, ok := h.Tokens.Include(d); ok {
			h.includes = append(h.includes, l.find(include, path))
		}
		h.hasComputedInclude = h.hasComputedInclude || macro.IsComputedInclude(h.Tokens, d)
	}
	for i, d := range []ast.Dialect{ast.CUDA, ast.OpenCL} {
		h.outlines[i] = sync.OnceValue(func() *sema.Info {
			options := parser.Options{Dialect: d, Macros: macro.Scope{h.Macros}, Outline: true, InnerQualifiers: true}
			return sema.Analyze(parser.Parse(path, h.Tokens, options, report.NewLog(path, "")), options.Macros, nil)
		})
	}
	return h
}

// Outline returns the header's declarations, as a file of the given dialect sees them.
func (h *Header) Outline(d ast.Dialect) *sema.Info {
	if d == ast.OpenCL {
		return h.outlines[1]()
	}
	return h.outlines[0]()
}
