package toopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/gather"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/librariesovercuda"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// gatherUnits gathers units with their includes, and with as much of kernport's libraries as they name.
func (p *state) gatherUnits(units []gather.File, omitted map[gather.Place]bool, a *attempt) (*gather.Text, bool) {
	var files []*token.File
	for _, u := range units {
		files = append(files, u.Tokens)
	}
	// The first reading finds the files, whose names the second can serve.
	texts, mentions := map[*librariesovercuda.Library]*token.File{}, func(string) bool { return false }
	find := func(include token.Include, from gather.File) (gather.File, bool) {
		if h := p.Loader.Find(include, from.Path); h != nil {
			files = append(files, h.Tokens)
			return gather.File{Path: h.Path, Tokens: h.Tokens}, true
		}
		library := librariesovercuda.For(include.Path, p.From)
		if library == nil {
			return gather.File{}, false
		}
		if texts[library] == nil {
			texts[library] = p.lexLibrary(library.DeviceText(mentions, a.isCXX))
		}
		return gather.File{Path: library.Folder, Tokens: texts[library], Shipped: true}, true
	}
	options := gather.Options{Find: find, Builtin: p.deviceMacro, Defines: p.Loader.Defines(), Omit: omitted, Avoids: a.avoidsNewerGPU}
	if text, fits := gather.Units(units, options); !fits || len(texts) == 0 {
		return text, fits
	}
	clear(texts)
	mentions = func(name string) bool {
		return slices.ContainsFunc(files, func(file *token.File) bool { return file.Find(name) != 0 })
	}
	return gather.Units(units, options)
}

// lexLibrary gives one file for a text in all attempts, so that a branch which one leaves out is known again by the next.
func (p *state) lexLibrary(text string) *token.File {
	if p.libraryFiles == nil {
		p.libraryFiles = map[string]*token.File{}
	}
	if p.libraryFiles[text] == nil {
		p.libraryFiles[text] = token.Lex(text)
	}
	return p.libraryFiles[text]
}

// isOwnText reports whether a byte of a gathered text is from the file being translated, and not from one that it includes.
func (p *state) isOwnText(text *gather.Text, pos ast.Pos) bool {
	return text.Origin(pos).File.Path == p.Path && !text.IsShipped(pos)
}

// isInLibrary reports whether host code finds a name in one of kernport's libraries.
func (p *state) isInLibrary(name string) bool { return librariesovercuda.Has(name, p.From) }

// isFunctionObject reports whether token i starts the name of one of libcu++'s function objects.
func (p *state) isFunctionObject(i int) bool {
	if p.Spelling(i+2) == "std" {
		i += 2
	}
	return p.Kind(i+1) == token.Scope && p.From == ast.CUDA && librariesovercuda.For("cuda/functional", ast.CUDA).Has(p.Spelling(i+2))
}

var (
	cubNamespaces = map[ast.Dialect]string{ast.CUDA: "cub", ast.HIP: "hipcub"}
	// cubClass matches the names that a using directive or an alias may bring from CUB.
	cubClass = lazy.Regexp(`^((Block|Warp|Device|Dispatch|Agent|Grid|Thread)[A-Z]\w+|\w+(In|Out)putIterator|CachingDeviceAllocator|DoubleBuffer|(Cub|Hipcub)Debug\w*)$`)
)

var cubNames = rule{
	Name:    "cub-names",
	Doc:     "Refuses the parts of CUB and hipCUB that kernport's version lacks, such as the algorithms over a whole device.",
	Targets: pass.OpenCL,
	Stages:  pass.SelectKernels | pass.WriteHost,
	// OpenCL C refuses them as templates, and then C++ is tried.
	When: func(p *state) bool {
		return (p.Gathered == nil || p.cl.isCXX) && p.AnyFileMentions(cubNamespaces[p.From])
	},
	Nodes: hooks{pass.On(func(p *state, sort *ast.Instance) {
		if sema.LastName(sort) != "BlockRadixSort" || len(sort.Args) == 0 || p.Gathered == nil {
			return
		}
		keys := p.Info.EachType(sort.Start, func(t *sema.Typer) sema.Type { return t.AsType(sort.Args[0]) })
		if slices.ContainsFunc(keys, func(key sema.Type) bool {
			return key.Kind == sema.Named && !key.IsEnum() && !p.Gathered.IsShipped(key.Symbol.Start) && !isLibraryType(key.Name())
		}) {
			p.Fail(report.NoOpenCL, sort, "`BlockRadixSort` of a struct needs a decomposer, which is not translated to OpenCL")
			p.Advise(sort, "sort with `BlockMergeSort` and a comparison, or pack the members into one integer")
		}
	})},
	Finish: func(p *state) {
		namespace := cubNamespaces[p.From]
		isOpened := slices.ContainsFunc(p.Files(), func(file *token.File) bool { return opensNamespace(file, namespace) })
		p.EachWord(func(token.Word, string) bool { return true }, func(i int) {
			t, name := p.Tokens.At(i), p.Spelling(i)
			isQualified := p.Kind(i-1) == token.Scope && p.Spelling(i-2) == namespace
			isUsed := p.Kind(i+1) == token.Less || p.Kind(i+1) == token.Scope || p.Kind(i+1) == token.Ident || p.Kind(i+1) == token.LParen
			if t.Kind != token.Ident || !isQualified && (!isUsed || p.IsMember(i) || !isOpened && !strings.Contains(name, "ubDebug") || !cubClass().MatchString(name)) {
				return
			}
			if !p.isInLibrary(name) && !p.Info.Declares(name) && p.Macros.Lookup(name) == nil {
				p.Fail(report.NoOpenCL, t, "`%s::%s` is not translated to OpenCL", namespace, name)
				p.Advise(t, "write it as kernels of your own; CUB's block and warp classes are translated")
			}
		})
	},
}

// opensNamespace reports whether a file has a using directive for a namespace, or an alias of it.
func opensNamespace(file *token.File, name string) bool {
	word := file.Find(name)
	for i, t := range file.Tokens {
		if word != 0 && t.Word == word && file.At(i+1).Kind == token.Semicolon {
			return true
		}
	}
	return false
}
