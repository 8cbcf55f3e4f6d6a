package meaning

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// SkippedText warns of GPU code that has no tree.
var SkippedText = rule{
	Name:    "skipped-text",
	Doc:     "Points out GPU code that the parser could not read, where only names are translated.",
	Targets: pass.AnyDialect,
	Cues:    &pass.Cues{Toolkit: true, Words: slices.Concat(names.DeviceWords, AsmKeywords, []string{"__maxnreg__"}), Forms: pass.Launches},
	Nodes: hooks{
		pass.On(func(p *pass.Pass, node *ast.Opaque) {
			if p.InDirective(node.Range().Start) && !holdsGPUCode(p, node.Range(), false) {
				return
			}
			if p.Info.ExecutionAt(node.Range().Start)&ast.OnDevice != 0 || holdsGPUCode(p, node.Range(), true) {
				p.Warn(report.Unparsed, node, "this text could not be parsed, so only the names in it are translated")
			}
		}),
		pass.On(func(p *pass.Pass, node *ast.Tokens) {
			if holdsGPUCode(p, node.Range(), false) {
				p.Warn(report.Unparsed, node, "this macro text is not whole code, so only the names in it are translated")
			}
		}),
	},
}

// holdsGPUCode looks for what only the tree's rules can translate, or with anyName set, for any of the toolkit's names.
func holdsGPUCode(p *pass.Pass, span ast.Span, anyName bool) bool {
	first := p.Tokens.Index(span.Start)
	for i, t := range p.Tokens.Within(span) {
		word := p.Tokens.Words[t.Word]
		spacedLaunch := t.Kind == token.ShiftLeft && p.Kind(first+i+1) == token.Less && t.End < p.Tokens.At(first+i+1).Start
		isDeviceAsm := word == "asm" && slices.ContainsFunc(p.Tokens.Within(span), func(t token.Token) bool {
			return t.Kind == token.String && ptxPattern().MatchString(p.Text(t))
		})
		if spacedLaunch || isDeviceAsm || word == "__maxnreg__" ||
			anyName && (p.VendorOf(t) != 0 || slices.Contains(names.DeviceWords, word)) {
			return true
		}
	}
	return false
}
