package cudahip

import (
	"slices"

	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/pass"
)

var lostIncludes = rule{
	Name:    "lost-includes",
	Doc:     "Includes the header for a name that the source's headers declare in passing and the target's do not, as cublas_v2.h does __half.",
	Targets: pass.BothWays,
	Cues:    &pass.Cues{EveryFile: true},
	Finish: func(p *state) {
		included := func(path string) bool {
			return slices.ContainsFunc(p.ToolkitIncludes(), func(h names.Header) bool { return p.HeaderPath(h) == path })
		}
		if len(p.ToolkitIncludes()) == 0 {
			return
		}
		for _, lost := range names.LostIncludes(p.To) {
			if included(lost.Header) || !slices.ContainsFunc(lost.Through, included) {
				continue
			}
			p.EachWord(func(word token.Word, text string) bool {
				w := p.Words[word]
				return w != nil && w.Rows != nil && w.Shims == nil && p.Counterpart(w.Rows[0]) != "" && lost.Declares(text, w.Rows[0].Library)
			}, func(i int) {
				if p.isToolkitName(i) && !p.DefinesAt(i) {
					p.NeedToolkit(lost.Header, p.Tokens.At(i))
				}
			})
		}
	},
}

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
