package pass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/report"
)

const controlPrefix = "kernport:"

// controls holds what a file's comments ask for.
type controls struct {
	off     spans.Set
	ignored map[string][]ast.Span // by diagnostic
}

// ReadControls freezes the text between kernport:off and kernport:on, and notes each kernport:ignore.
func (p *Pass) ReadControls() {
	if !strings.Contains(p.Tokens.Source, controlPrefix) {
		return
	}
	end, isOff := ast.Pos(len(p.Tokens.Source)), false
	for _, comment := range p.Tokens.Comments {
		text, isControl := strings.CutPrefix(strings.TrimLeft(p.Text(comment), "/*! \t"), controlPrefix)
		if !isControl || strings.HasPrefix(text, ":") {
			continue
		}
		text, _, _ = strings.Cut(strings.TrimSuffix(text, "*/"), " --")
		words := strings.Fields(strings.ReplaceAll(text, ",", " "))
		switch {
		case len(words) == 0:
		case words[0] == "off" && !isOff:
			p.controls.off, isOff = append(p.controls.off, spans.Between(comment.End, end)), true
		case words[0] == "on" && isOff:
			p.controls.off[len(p.controls.off)-1].End, isOff = comment.Start, false
		case words[0] == "on", words[0] == "off":
			p.Log.Warning(report.Control, comment, "translation is "+words[0]+" here already")
		case words[0] == "ignore":
			p.readIgnore(comment, words[1:])
		case text[0] != ' ': // "kernport: this is..." is prose
			p.Log.Warning(report.Control, comment, fmt.Sprintf("there is no comment `%s%s`", controlPrefix, words[0]))
		}
	}
	p.Frozen = spans.Merge(slices.Concat(p.Frozen, p.controls.off))
}

// readIgnore notes a comment that speaks of its own line or, if it stands alone, of the next line with code.
func (p *Pass) readIgnore(comment ast.Span, names []string) {
	lines := spans.Between(p.LineStart(comment.Start), p.NextLine(comment.End))
	if next := p.Tokens.At(p.Tokens.Index(lines.Start)); next.Start >= lines.End {
		lines.End = p.NextLine(next.Start)
	}
	if len(names) == 0 {
		p.Log.Warning(report.Control, comment, "`kernport:ignore` needs the name of a diagnostic")
	}
	if p.controls.ignored == nil {
		p.controls.ignored = map[string][]ast.Span{}
	}
	for _, name := range names {
		if !slices.ContainsFunc(report.Kinds, func(k *report.Kind) bool { return k.Name == name }) {
			p.Log.Warning(report.Control, comment, fmt.Sprintf("there is no diagnostic `%s`; a reason goes after ` -- `", name))
			return
		}
		p.controls.ignored[name] = append(p.controls.ignored[name], lines)
	}
}

// obeyControls drops the diagnostics that are ignored, and the edits that got past p.frozen.
func (p *Pass) obeyControls() {
	p.Log.Entries = slices.DeleteFunc(p.Log.Entries, func(e report.Entry) bool {
		return slices.ContainsFunc(p.controls.ignored[e.Kind.Name], func(lines ast.Span) bool {
			return lines.Start <= e.Span.Start && e.Span.Start < lines.End
		})
	})
	p.Edits = slices.DeleteFunc(p.Edits, func(e edit.Edit) bool { return e.Start < e.End && p.controls.off.Holds(e.Span) })
}
