package meaning

import (
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

// OwnNames applies the user's own mappings.
var OwnNames = rule{
	Name:    "own-names",
	Doc:     "Applies the mappings under [names] in kernport.toml, in place of kernport's own for those names.",
	Targets: pass.AnyDialect,
	Sources: pass.AnyDialect,
	Always:  true,
	Cues:    &pass.Cues{EveryFile: true},
	Stages:  pass.Kernels | pass.WriteHost,
	When:    func(p *pass.Pass) bool { return len(p.Names) > 0 },
	Start: func(p *pass.Pass) {
		p.EachWord(func(_ token.Word, text string) bool { return p.Names[text] != "" }, func(i int) {
			name := p.Tokens.At(i).Span
			p.Rename(name, p.Names[p.Spelling(i)])
			// Rules that rewrite whole calls do not ask whether a name is claimed.
			p.Frozen = p.Frozen.With(name)
		})
	},
}
