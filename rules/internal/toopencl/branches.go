package toopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/gather"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/ptx"
	"github.com/kernport/kernport/internal/report"
)

// avoidsNewerGPU passes over a branch for an architecture whose PTX has no translation, if older GPUs have an #else.
func (a *attempt) avoidsNewerGPU(file gather.File, b *token.Branch) bool {
	tokens, last := file.Tokens, b.Of.Branches[len(b.Of.Branches)-1]
	testsArch := slices.ContainsFunc(tokens.Operands(b.Directive), func(t token.Token) bool { return tokens.Spelling(t) == "__CUDA_ARCH__" })
	if !testsArch || last.Directive.Name != "else" {
		return false
	}
	depth := 0
	for _, t := range tokens.Tokens[b.First:b.Limit] {
		if d, ok := tokens.DirectiveAt(t.Start); ok && d.Start == t.Start && strings.HasPrefix(d.Name, "if") {
			depth++
		} else if ok && d.Start == t.Start && d.Name == "endif" {
			depth--
		} else if depth == 0 && t.Kind == token.String {
			if feature := ptx.MissingFeature(token.Unquote(tokens.Spelling(t))); feature != "" {
				a.notes = append(a.notes, omittedBranch(gather.Place{File: file, Offset: b.Directive.Start}, feature+" no OpenCL equivalent"))
				return true
			}
		}
	}
	return false
}

func omittedBranch(at gather.Place, reason string) note {
	entry := report.Entry{Kind: report.OmittedBranch, Severity: diag.Warning, Span: spans.Between(at.Offset, at.Offset+1)}
	entry.Message = "this branch is left out: " + reason
	return note{Entry: entry, file: at.File}
}
