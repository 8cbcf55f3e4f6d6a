package translate

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/dialect"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/unit"
	"github.com/kernport/kernport/rules"
)

// A File is one file of the output.
type File struct {
	// Path is relative to the output's folder, with slashes.
	Path string
	Text []byte

	origins edit.Map
	edits   []edit.Edit
	source  []byte
}

// SourceOffset returns the offset in the input that the byte at an offset in Text came from.
// New text leads to the start of what it replaces.
func (f File) SourceOffset(offset int) int { return int(f.origins.Source(offset)) }

// A Result is the translation of one input.
type Result struct {
	Input string
	// Source is the input's content, in the results of a Set.
	Source []byte
	From   ast.Dialect
	// Files holds the translation. It is empty if the input could not be read as source.
	Files []File
	// Support holds the headers that Files include. Several results may hold the same one.
	Support     []File
	Diagnostics []diag.Diagnostic
}

// Failed reports whether any diagnostic is an error.
func (r *Result) Failed() bool {
	return slices.ContainsFunc(r.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
}

// Standalone translates a source text into one that needs no other file: support
// headers are inlined. The name gives its extension, and the folder of its includes.
// The error is for bad options alone.
func Standalone(name string, source []byte, options Options) (*Result, error) {
	return single(name, source, options, "")
}

// Source is Standalone with the support headers as files of their own, in a folder
// beside the translation.
func Source(name string, source []byte, options Options) (*Result, error) {
	return single(name, source, options, supportFolder)
}

const supportFolder = "kernport"

func single(name string, source []byte, options Options, supportPath string) (*Result, error) {
	t, err := newTranslator(options, nil)
	if err != nil {
		return nil, err
	}
	return t.translate(name, source, filepath.Base(name), supportPath), nil
}

type translator struct {
	settings rules.Settings
	loader   *unit.Loader
	pretty   bool
	// loaders holds those of the inputs that have flags of their own.
	loaders   map[string]*unit.Loader
	keepNames bool
}

func newTranslator(options Options, inputs []string) (*translator, error) {
	settings, err := options.settings()
	loader := unit.NewLoader(unit.Search{
		Dirs: options.IncludeDirs, Defines: options.Defines, Inputs: inputs,
		IsToolkit: rules.IsToolkitHeader, IsSupport: rules.IsSupportHeader,
	})
	return &translator{settings: settings, loader: loader, pretty: options.Pretty}, err
}

// translate does one file, whose place in the output, before renaming, is relative.
func (t *translator) translate(name string, source []byte, relative, supportPath string) (result *Result) {
	result = &Result{Input: name}
	if result.Diagnostics = report.Unreadable(name, source); result.Diagnostics != nil {
		return result
	}
	defer func() {
		if failure := recover(); failure != nil {
			result = refused(name, report.Internal, fmt.Sprint(failure))
		}
	}()
	u := cmp.Or(t.loaders[name], t.loader).Load(name, string(source))
	if len(bytes.TrimSpace(source)) == 0 {
		u.Log.Warning(report.EmptyFile, ast.Span{}, "the file is empty")
	}
	settings := t.settings
	settings.SupportPath = supportPath
	output := rules.Apply(u, settings)
	text, origins, err := edit.Apply(u.Tokens.Source, output.Edits, u.Tokens.LineEnd())
	if err != nil {
		return refused(name, report.Internal, err.Error())
	}
	if t.pretty {
		text = prettify(u, text, settings.To)
	}
	result.From, result.Diagnostics = output.From, u.Log.Diagnostics()
	result.Files = []File{{Path: t.rename(relative), Text: text, origins: origins}}
	if !t.pretty {
		result.Files[0].edits, result.Files[0].source = output.Edits, source
	}
	for _, header := range slices.Sorted(maps.Keys(output.Support)) {
		result.Support = append(result.Support, File{Path: header, Text: []byte(output.Support[header])})
	}
	return result
}

func (t *translator) rename(path string) string {
	if t.keepNames {
		return path
	}
	return dialect.Rename(path, t.settings.To)
}

func refused(name string, kind *report.Kind, message string) *Result {
	log := report.NewLog(name, "")
	log.Error(kind, ast.Span{}, message)
	return &Result{Input: name, Diagnostics: log.Diagnostics()}
}

func supportPathFrom(relative string) string {
	return path.Join(strings.Repeat("../", strings.Count(relative, "/")), supportFolder)
}
