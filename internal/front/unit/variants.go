package unit

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

// With returns a new Loader for other inputs. Each alias is an input too, and is read from the file that it maps to.
// The texts are read in place of their files.
func (l *Loader) With(inputs []string, aliases map[string]string, texts map[string][]byte) *Loader {
	search := l.search
	search.Texts = map[string][]byte{}
	for path, text := range texts {
		search.Texts[l.identity(path)] = text
	}
	search.Inputs = slices.Concat(inputs, slices.Sorted(maps.Keys(aliases)))
	other := NewLoader(search)
	other.aliases = map[string]string{}
	for alias, path := range aliases {
		other.aliases[l.identity(alias)] = path
	}
	return other
}

// Under returns a new Loader for the same inputs, with other -I and -D flags.
func (l *Loader) Under(dirs, defines []string) *Loader {
	search := l.search
	search.Dirs, search.Defines, search.Inputs = dirs, defines, nil
	other := NewLoader(search)
	other.inputs, other.aliases, other.peeked = l.inputs, l.aliases, l.peeked
	return other
}

// Find returns the user's file that an #include in another file names, or nil.
func (l *Loader) Find(include token.Include, from string) *Header {
	type question struct {
		path, from string
		quoted     bool
	}
	// Every unit that includes a header asks again about that header's includes.
	path, known := l.found.Load(question{include.Path, from, include.Quoted})
	if !known {
		path = l.Resolve(include, from)
		l.found.Store(question{strings.Clone(include.Path), from, include.Quoted}, path)
	}
	return l.header(path.(string))
}

// Resolve is Find without reading the file. It returns the absolute path, or "".
func (l *Loader) Resolve(include token.Include, from string) string {
	return l.find(include, l.identity(from))
}

// Absolute returns the path by which the loader knows a file.
func (l *Loader) Absolute(path string) string { return l.identity(path) }

// LoadedBy returns the loader that a unit came from.
func (u *Unit) LoadedBy() *Loader { return u.loader }

// Defines returns the -D macros.
func (l *Loader) Defines() []string { return l.search.Defines }

// Alone returns a unit of a text that has its includes in it already.
func (l *Loader) Alone(path, source string) *Unit {
	return l.AbridgeAlone(path, source, token.Detail{All: true})
}

// AbridgeAlone is Alone that leaves gaps in long tables.
func (l *Loader) AbridgeAlone(path, source string, detail token.Detail) *Unit {
	return l.alone(path, token.Abridge(source, detail), nil)
}

func (l *Loader) alone(path string, tokens *token.File, m *memory) *Unit {
	u := &Unit{Path: path, Absolute: l.identity(path), loader: l, Tokens: tokens, Log: report.NewLog(path, tokens.Source), memory: m}
	if u.Macros = macro.Collect(u.Tokens).Including(nil); l.predefined != nil {
		u.Macros = append(u.Macros, l.predefined)
	}
	return u
}

// Shown returns a path as the user would type it.
func Shown(path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

// Read returns a file as an #include would find it, or nil.
func (l *Loader) Read(path string) *Header { return l.header(l.identity(path)) }
