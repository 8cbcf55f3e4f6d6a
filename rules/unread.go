package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/token"
)

var skippedText = rule{
	Name:    "skipped-text",
	Doc:     "Points out GPU code that the parser could not read, where only names are translated.",
	Targets: bothWays,
	Node: func(p *pass, node ast.Node) {
		switch node.(type) {
		case *ast.Opaque:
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
		if spacedLaunch || isDeviceAsm || word == "__launch_bounds__" || p.hasCallForms(word) ||
			names && (p.vendorOf(t) != 0 || slices.Contains(deviceWords, word)) {
			return true
		}
	}
	return false
}

var sourceInStrings = rule{
	Name:    "source-in-string",
	Doc:     "Points out kernel source, PTX and compiler options that are held in strings.",
	Targets: bothWays,
	Finish: func(p *pass) {
		compiles := p.mentions("nvrtcCompileProgram") || p.mentions("hiprtcCompileProgram")
		for _, t := range p.Tokens.Tokens {
			if t.Kind != token.String {
				continue
			}
			switch text := p.text(t); {
			case holdsDeclaration(text, "__global__"), holdsDeclaration(text, "__device__"):
				p.warn(report.SourceInString, t, "this string holds kernel source, which is not translated")
			case p.To == ast.HIP && (strings.Contains(text, ".visible .entry") || strings.Contains(text, ".target sm_")):
				p.warn(report.SourceInString, t, "this string holds PTX, which AMD GPUs cannot load")
			case compiles && slices.ContainsFunc(vendorOptions, func(option string) bool { return strings.HasPrefix(text, `"`+option) }):
				p.warn(report.SourceInString, t, "this option for run-time compilation is not translated")
				p.advise(t, "give the target compiler's own option")
			}
		}
	},
}

var vendorOptions = strings.Fields("-arch --gpu-architecture --offload-arch --fmad --use_fast_math -rdc --relocatable-device-code " +
	"--maxrregcount -default-device -lineinfo")

// holdsDeclaration tells source from a message that mentions a keyword: in source, a type follows it.
func holdsDeclaration(text, keyword string) bool {
	_, rest, found := strings.Cut(text, keyword)
	words := strings.Fields(escapes.Replace(rest[:min(len(rest), 200)]))
	return found && (len(words) == 0 || words[0] == `"` && strings.Contains(text, `\n`) || words[0] == "void" ||
		strings.Contains(rest, "(") && strings.ContainsAny(rest, "{;"))
}
