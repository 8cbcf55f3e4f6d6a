package openclhost

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/clext"
	"github.com/kernport/kernport/internal/front/gather"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/report"
)

// mostVariants bounds the translations of one source.
const mostVariants = 8

// A build is a source with one variant's macros, its includes read and its conditionals settled.
type build struct {
	variant
	text   *gather.Text
	tokens *token.File
}

// A sourceWork is the translation of one source.
type sourceWork struct {
	*unitWork
	*source
	dirs []string
	// headers holds the files that any variant includes.
	headers []*token.File
	// declares tells the names that the source declares under no options.
	declares func(name string) bool
}

func givenDefines(loader *unit.Loader) (all []define) {
	for _, option := range loader.Defines() {
		all = append(all, parseDefine(option))
	}
	return all
}

func defineLines(defines []define) (lines string) {
	for _, d := range defines {
		lines += strings.TrimSpace("#define "+d.name+" "+d.value) + "\n"
	}
	return lines
}

// find also looks in each folder above, since the program may run in any of them.
func (w *sourceWork) find(include token.Include, from gather.File) (gather.File, bool) {
	found := w.input.Loader.Find(include, from.Path)
	folder := filepath.Dir(w.path)
	for levels := strings.Count(w.Relative, "/"); found == nil && levels >= 0; levels, folder = levels-1, filepath.Dir(folder) {
		for _, dir := range append([]string{"."}, w.dirs...) {
			if name := filepath.Join(folder, dir, include.Path); found == nil && w.inputs[name] != nil {
				found = w.input.Loader.Read(name)
			}
		}
	}
	if found == nil {
		return gather.File{}, false
	}
	if !slices.Contains(w.headers, found.Tokens) {
		w.headers = append(w.headers, found.Tokens)
		w.readAllIncludes(gather.File{Path: found.Path, Tokens: found.Tokens})
	}
	return gather.File{Path: found.Path, Tokens: found.Tokens}, true
}

// readAllIncludes takes in the headers of every branch.
func (w *sourceWork) readAllIncludes(file gather.File) {
	for _, d := range file.Tokens.Directives {
		if include, ok := file.Tokens.Include(d); ok {
			w.find(include, file)
		}
	}
}

func (w *sourceWork) settle(v variant) build {
	text, _ := gather.Units([]gather.File{w.File}, gather.Options{
		Find: w.find, Defines: v.options(),
		Builtin: func(name string) (string, bool) { return clext.Macro(name, w.CLStd), true },
	})
	return build{v, text, token.Lex(text.Source)}
}

// choices returns the options that may reach the source, and the user's.
func (w *sourceWork) choices() (choices []choice, given []define) {
	naming, near := w.naming, w.near
	if w.host != nil {
		naming = []*host{w.host}
	}
	builders := slices.DeleteFunc(slices.Clone(naming), func(h *host) bool { return !h.builds })
	if len(builders) == 0 {
		builders = slices.DeleteFunc(slices.Clone(near), func(h *host) bool { return !h.builds })
	}
	given, w.dirs = givenDefines(w.input.Loader), w.options.dirs
	w.readAllIncludes(w.File)
	files := append([]*token.File{w.Tokens, valuesOf(given)}, w.headers...)
	w.declares = w.parse(w.settle(nil).text.Source).Info.Declares
	named := slices.Concat(w.options.inValues, w.givenInValues)
	for _, file := range files {
		named = slices.Concat(named, namedIn(file, w.options.macros), namedIn(file, macrosOf(given)))
	}
	relevant := relevance{}
	for _, name := range named {
		relevant[name] = !w.declares(name) || isTested(files, name)
	}
	return w.options.choicesFor(relevant, builders), relevant.keep(given)
}

func isTested(files []*token.File, name string) bool {
	return slices.ContainsFunc(files, func(file *token.File) bool {
		return slices.ContainsFunc(file.Directives, func(d token.Directive) bool {
			return strings.Contains(d.Name, "if") && slices.ContainsFunc(file.Operands(d), func(t token.Token) bool { return file.Spelling(t) == name })
		})
	})
}

func (w *sourceWork) parse(text string) *unit.Unit {
	u := w.plainLoader.Alone(w.Path, text)
	u.Parse(ast.OpenCL)
	return u
}

// lacks reports whether a build uses a name that nothing gives a meaning.
func (w *sourceWork) lacks(b build, name string) bool {
	_, isGiven := b.variant[name]
	return !isGiven && b.tokens.Find(name) != 0 && !w.declares(name) && !slices.ContainsFunc(b.tokens.Directives, func(d token.Directive) bool {
		return d.Name == "define" && b.tokens.Spelling(b.tokens.At(d.First+2)) == name
	})
}

// builds returns the variants that would compile or, if there is none, the fullest.
func (w *sourceWork) builds() (all []build) {
	variants, unknown := combine(w.choices())
	needed := slices.Clone(unknown)
	for _, v := range variants {
		needed = append(needed, v.sorted()...)
	}
	neededMacros := macrosOf(needed)
	var b build
	for _, v := range variants {
		b = w.settle(v)
		refuses := slices.ContainsFunc(b.tokens.Directives, func(d token.Directive) bool { return d.Name == "error" })
		if !refuses && !slices.ContainsFunc(neededMacros, func(name string) bool { return w.lacks(b, name) }) {
			all = append(all, b)
		}
	}
	for _, d := range unknown {
		entry := warning(report.BuildOption, "the value of `%s` is known only at run time", d.name)
		if all == nil {
			entry = failure(report.BuildOption, "the kernels need `%s`, whose value is known only at run time", d.name)
		}
		w.report(d.at, 1, entry)
	}
	if len(all) > mostVariants {
		w.report(w.placeOf(gather.Place{File: w.File}), 1, warning(report.BuildOption,
			"the host may ask for %d sets of macros for this source, and only %d are compiled", len(all), mostVariants))
		all = slices.Delete(all, mostVariants-1, len(all)-1)
	}
	if all == nil {
		return []build{b}
	}
	return all
}

// placeOf leads from a string to the host code that has it.
func (w *sourceWork) placeOf(at gather.Place) gather.Place {
	if w.host == nil || at.File.Path != w.Path {
		return at
	}
	return w.host.code.Origin(w.places[min(int(at.Offset), len(w.places)-1)])
}
