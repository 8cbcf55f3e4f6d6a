package nvcconly

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

type (
	rule  = pass.Rule[*pass.Pass]
	hooks = []pass.Hook[*pass.Pass]
)

// alwaysParsed are the cues of a rule that acts only on device code and on declarations beside it, which are never skimmed.
var alwaysParsed = &pass.Cues{EveryFile: true}

const bothSides = ast.OnHost | ast.OnDevice

// refuse reports what cannot be mended.
func refuse(p *pass.Pass, at ast.Node, advice, format string, args ...any) {
	p.Fail(report.NvccOnly, at, format, args...)
	p.Advise(at, advice)
}

func startsLine(p *pass.Pass, pos ast.Pos) bool {
	return strings.TrimSpace(p.Text(spans.Between(p.LineStart(pos), pos))) == ""
}

// separator returns what goes between the statement at a place and a new one after it.
func separator(p *pass.Pass, pos ast.Pos) string {
	if startsLine(p, pos) && !p.InDirective(pos) {
		return "\n" + p.IndentAt(pos)
	}
	return " "
}

// insertDirective puts whole lines before the token at a place.
func insertDirective(p *pass.Pass, pos ast.Pos, lines ...any) {
	if startsLine(p, pos) {
		p.Insert(p.LineStart(pos), lines, "\n")
	} else {
		blanks := spans.Between(ast.Pos(len(strings.TrimRight(p.Tokens.Source[:pos], " \t"))), pos)
		p.Replace(blanks, "\n", lines, "\n"+p.IndentAt(pos))
	}
}

// mentions reports whether a span of the file has a name, itself or through macros.
func mentions(p *pass.Pass, span ast.Span, want func(name string) bool) (found bool) {
	for _, t := range p.Tokens.Within(span) {
		if name := p.Tokens.Words[t.Word]; want(name) {
			return true
		} else if t.Word != 0 && p.Macros.Lookup(name) != nil {
			p.Info.MacroWords([]ast.Spec{&ast.MacroSpec{X: pass.Name(name)}}, func(word string) { found = found || want(word) })
		}
	}
	return found
}
