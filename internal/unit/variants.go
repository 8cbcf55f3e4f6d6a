package unit

import (
	"maps"
	"slices"
)

// With returns a new Loader for other inputs. Each alias is an input too, and is read from the file that it maps to.
func (l *Loader) With(inputs []string, aliases map[string]string) *Loader {
	search := l.search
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
	other.inputs, other.aliases = l.inputs, l.aliases
	return other
}
