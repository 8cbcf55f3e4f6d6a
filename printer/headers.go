package printer

import (
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
)

// Headers finds the files that sources include, to learn which of their calls may be those of macros that
// make strings. It remembers what it has read, and is safe for concurrent use.
type Headers struct{ loader *unit.Loader }

// NewHeaders returns Headers that look beside the including file, and then in a compiler's -I folders.
func NewHeaders(includeDirs ...string) *Headers {
	never := func(string) bool { return false }
	return &Headers{unit.NewLoader(unit.Search{Dirs: includeDirs, IsToolkit: never, IsSupport: never})}
}

func (h *Headers) load(name, source string, detail token.Detail) *unit.Unit {
	if h == nil {
		h = NewHeaders()
	}
	return h.loader.Abridge(name, source, detail)
}
