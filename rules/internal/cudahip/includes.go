package cudahip

import (
	"slices"

	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
)

// hasSupport reports whether the source has a support header from an earlier translation.
func (p *state) hasSupport(header string) bool {
	if p.sourceSupport == nil {
		p.sourceSupport = map[string]bool{}
		for _, d := range p.Tokens.Directives {
			if include, ok := p.Tokens.Include(d); ok {
				p.sourceSupport[support.Included(include.Path)] = true
			}
		}
	}
	_, inlined := p.Inlined[header]
	return inlined || p.sourceSupport[header]
}

func (p *state) includesLibrary(library string) bool {
	return slices.ContainsFunc(p.ToolkitIncludes(), func(h names.Header) bool { return h.Library == library })
}
