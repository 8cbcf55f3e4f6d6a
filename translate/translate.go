package translate

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/gather"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/openclhost"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/printer"
)

// A File is one file of the output.
type File struct {
	// Path is relative to the output's folder, with slashes.
	Path string
	// Text is in the input's encoding; new files are never in UTF-16. For UTF-16, the offsets
	// of Origin, Edits and diagnostics count the bytes that the text has in UTF-8.
	Text []byte

	origins  edit.Map
	gathered *gather.Text
	edits    []edit.Edit
	source   []byte
	frozen   []ast.Span
}

// Origin returns the offset of the source that the byte at an offset in Text came from. New text leads to the
// start of what it replaces. The path is empty for the input itself: OpenCL's kernels also come from its headers.
func (f File) Origin(offset int) (path string, sourceOffset int) {
	if f.gathered == nil {
		return "", int(f.origins.Source(offset))
	}
	place := f.gathered.Origin(ast.Pos(offset))
	if place.File.Path == f.gathered.Main() {
		return "", int(place.Offset)
	}
	return place.File.Path, int(place.Offset)
}

// A Result is the translation of one input.
type Result struct {
	Input string
	// Source is the input's content, in the results of a Set.
	Source []byte
	From   ast.Dialect
	// Files holds the translation. It is empty if the input could not be read as source. Towards
	// OpenCL, a Set gives the host code and then any kernels; a single translation gives the kernels.
	// In a Set of OpenCL host programs, a file keeps its name, and any kernels in it follow as a unit of their own.
	Files []File
	// Support holds the headers that Files include. Several results may hold the same one.
	Support     []File
	Diagnostics []diag.Diagnostic
	// Reads holds the paths of the input and of the other files whose text may be in Files, such as its headers. A path may come twice.
	Reads []string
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
	if openclhost.IsLoneHost(name, charset.Text(source), options.From, options.To) {
		return refuseLoneHost(name), nil
	}
	return t.translate(name, source, filepath.Base(name), supportPath), nil
}

type translator struct {
	settings translation.Settings
	loader   *unit.Loader
	pretty   bool
	// headers serves the formatter.
	headers *printer.Headers
	// loaders holds those of the inputs that have flags of their own.
	loaders   map[string]*unit.Loader
	keepNames bool
	// splits holds what each input of a set becomes, towards OpenCL.
	splits map[string]*split
	// port is set if the inputs are those of OpenCL host programs.
	port     *openclhost.Port
	programs []openclhost.Program
}

func (t *translator) loaderOf(name string) *unit.Loader { return cmp.Or(t.loaders[name], t.loader) }

// isSupport tells the headers that are no inputs. Those for CUDA and HIP must go to OpenCL like the user's own.
func isSupport(to ast.Dialect) func(path string) bool {
	if to == ast.OpenCL {
		return support.IsForOpenCL
	}
	return support.IsHeader
}

func newTranslator(options Options, inputs []string) (*translator, error) {
	settings, err := options.settings()
	loader := unit.NewLoader(unit.Search{
		Dirs: options.IncludeDirs, Defines: options.Defines, Inputs: inputs,
		IsToolkit: names.IsToolkitHeader, IsSupport: isSupport(options.To),
	})
	return &translator{settings: settings, loader: loader, pretty: options.Pretty, programs: options.Programs, headers: printer.NewHeaders(options.IncludeDirs...)}, err
}

// translate does one file, whose place in the output, before renaming, is relative.
func (t *translator) translate(name string, source []byte, relative, supportPath string) (result *Result) {
	source, form := charset.Decode(source)
	problems := report.Unreadable(name, source)
	if problems == nil {
		problems = report.Guard(name, func() {
			for tables := new(translation.Tables); result == nil; tables.Read = tables.Wanted {
				result = t.translateText(name, source, form, relative, supportPath, tables)
			}
		})
	}
	if problems != nil {
		return &Result{Input: name, Diagnostics: problems}
	}
	return result
}

// translateText returns nil if the rules need more of the file's tables than it has read.
func (t *translator) translateText(name string, source []byte, form charset.Form, relative, supportPath string, tables *translation.Tables) *Result {
	result := &Result{Input: name, Reads: []string{name}}
	u := t.loaderOf(name).Borrow(name, string(source), tables.Read)
	defer u.Release()
	if u.Tokens.Abandoned != (ast.Span{}) {
		// Most of it has no tokens, so all that can be done is to say where.
		u.Parse(ast.CUDA)
		return &Result{Input: name, Diagnostics: u.Log.Diagnostics()}
	}
	if len(bytes.TrimSpace(source)) == 0 {
		u.Log.Warning(report.EmptyFile, ast.Span{}, "the file is empty")
	}
	settings := t.settings
	settings.SupportPath, settings.Loader = supportPath, t.loaderOf(name)
	if planned := t.splits[name]; planned != nil {
		settings.Program = &planned.Program
	}
	settings.Tables = tables
	output := t.apply(u, settings)
	if tables.Wanted.All != tables.Read.All || len(tables.Wanted.Shapes) > len(tables.Read.Shapes) {
		return nil
	}
	for _, h := range u.Headers {
		result.Reads = append(result.Reads, h.Path)
	}
	text, origins, err := edit.Apply(u.Tokens.Source, output.Edits, u.Tokens.LineEnd())
	if err != nil {
		return refused(name, report.Internal, err.Error())
	}
	if own := (File{Path: t.rename(name, relative), Text: text, origins: origins}); output.Kernels == nil || t.splits != nil {
		if t.pretty {
			own.Text = t.prettify(u, text, settings.To)
		} else {
			own.edits, own.source, own.frozen = output.Edits, source, slices.Clone(output.Frozen)
		}
		own.Text = form.Encode(own.Text)
		result.Files = []File{own}
	}
	if output.Kernels != nil {
		// The way back from the kernels leads through them.
		u.KeepTokens()
		result.Files, result.Diagnostics = append(result.Files, t.kernelsFile(u, output.Kernels, relative)), output.Kernels.Diagnostics
		result.Reads = append(result.Reads, output.Kernels.Text.Paths()...)
	}
	// A kernel's parameters are in the host code too, and a feature that both sides use is refused once.
	isSameRefusal := func(a, b diag.Diagnostic) bool {
		return a.Name == report.NoOpenCL.Name && a.File == b.File && a.Message == b.Message
	}
	own := u.Log.Listed(t.settings.EveryPlace)
	all := slices.Concat(own, slices.DeleteFunc(result.Diagnostics, func(d diag.Diagnostic) bool {
		return slices.ContainsFunc(own, func(said diag.Diagnostic) bool {
			said.Repeat = d.Repeat
			return said == d || isSameRefusal(d, said) && said.Line == d.Line
		})
	}))
	for i, d := range all {
		all[i].Repeat = d.Repeat || slices.ContainsFunc(all, func(first diag.Diagnostic) bool { return isSameRefusal(first, d) && first.Line < d.Line })
	}
	result.From, result.Diagnostics = output.From, slices.DeleteFunc(all, func(d diag.Diagnostic) bool { return d.Repeat && !t.settings.EveryPlace })
	for _, header := range slices.Sorted(maps.Keys(output.Support)) {
		result.Support = append(result.Support, File{Path: header, Text: []byte(output.Support[header])})
	}
	t.addKernels(result, supportPath)
	return result
}

func (t *translator) rename(name, path string) string {
	if planned := t.splits[name]; planned != nil {
		return planned.host
	} else if t.keepNames || t.settings.Kept[t.loader.Absolute(name)] {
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
