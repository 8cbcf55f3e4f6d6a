package toopencl

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/survey"
	"github.com/kernport/kernport/rules/internal/meaning"
)

// detectVendor is detect where neither CUDA nor HIP is the target.
func (p *state) detectVendor() ast.Dialect {
	var portable spans.Set
	if dialect.OfPath(p.Path) != 0 {
		portable = survey.CompilerTests(p.Tokens)
	}
	votes := meaning.FindEvidence(p.Pass, func(pos ast.Pos) bool { return !portable.Has(pos) }).Votes()
	if votes[ast.HIP] > votes[ast.CUDA] || votes[ast.HIP] == votes[ast.CUDA] && p.isAmongHIP() {
		return ast.HIP
	}
	return ast.CUDA
}

func (p *state) isAmongHIP() bool {
	return dialect.OfPath(p.Path) == ast.HIP || p.Survey.PrevailingDialect() == ast.HIP ||
		slices.ContainsFunc(p.Headers, func(h *unit.Header) bool { return survey.DialectOfIncludes(h.Tokens) == ast.HIP })
}
