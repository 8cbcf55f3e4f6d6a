package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/survey"
	"github.com/kernport/kernport/rules/internal/meaning"
)

// detect tells CUDA from HIP by what the file uses outside vendors' branches, then
// by its includes, then by its extension.
func (p *state) detect() ast.Dialect {
	// An earlier translation's support header gives CUDA these names of HIP's.
	hasBuiltins := p.includesSupport(hipBuiltinsHeader)
	votes := meaning.FindEvidence(p.Pass, func(pos ast.Pos) bool {
		return !p.Frozen.Has(pos) && !p.Native.Has(pos) && (!hasBuiltins || !strings.HasPrefix(p.Spelling(p.Tokens.Index(pos)), "__hip_atomic_"))
	}).Votes()
	// A header may be translated before the file that includes it, so only the source's dialect counts there.
	if votes[ast.CUDA]+votes[ast.HIP] == 0 && dialect.OfPath(p.Path) == p.To &&
		slices.ContainsFunc(p.Headers, func(h *unit.Header) bool { return survey.DialectOfIncludes(h.Tokens) == p.Source() }) {
		return p.Source()
	}
	switch {
	case votes[p.To] > votes[p.Source()]:
		return p.To
	case votes[p.Source()] > 0 || dialect.OfPath(p.Path) != p.To:
		return p.Source()
	case p.To == ast.CUDA && p.Survey.PrevailingDialect() == ast.HIP:
		// HIP programs often keep the extension .cu.
		return ast.HIP
	}
	return p.To
}

func (p *state) includesSupport(header string) bool {
	_, inlined := p.Inlined[header]
	return inlined || slices.ContainsFunc(p.Tokens.Directives, func(d token.Directive) bool {
		include, ok := p.Tokens.Include(d)
		return ok && support.Included(include.Path) == header
	})
}
