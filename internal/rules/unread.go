package rules

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

var skippedText = rule{
	Name:    "skipped-text",
	Doc:     "Points out GPU code that the parser could not read, where only names are translated.",
	Targets: bothWays,
	Node: func(p *pass, node ast.Node) {
		switch node.(type) {
		case *ast.Opaque:
			if p.inDirective(node.Range().Start) && !p.holdsGPUCode(node.Range(), false) {
				return
			}
			if p.Info.ExecutionAt(node.Range().Start)&ast.OnDevice != 0 || p.holdsGPUCode(node.Range(), true) {
				p.warn(report.Unparsed, node, "this text could not be parsed, so only the names in it are translated")
			}
		case *ast.Tokens:
			if p.holdsGPUCode(node.Range(), false) {
				p.warn(report.Unparsed, node, "this macro text is not whole code, so only the names in it are translated")
			}
		}
	},
}

// holdsGPUCode looks for what only the tree's rules can translate, or with names set, for any of the toolkit's names.
func (p *pass) holdsGPUCode(span ast.Span, names bool) bool {
	first := p.Tokens.Index(span.Start)
	for i, t := range p.Tokens.Within(span) {
		word := p.Tokens.Words[t.Word]
		spacedLaunch := t.Kind == token.ShiftLeft && p.kind(first+i+1) == token.Less && t.End < p.Tokens.At(first+i+1).Start
		isDeviceAsm := word == "asm" && slices.ContainsFunc(p.Tokens.Within(span), func(t token.Token) bool {
			return t.Kind == token.String && ptxPattern().MatchString(p.text(t))
		})
		if spacedLaunch || isDeviceAsm || word == "__maxnreg__" ||
			names && (p.vendorOf(t) != 0 || slices.Contains(deviceWords, word)) {
			return true
		}
	}
	return false
}
