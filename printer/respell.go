package printer

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
)

// A respelling is a change of spelling that Format allows itself.
type respelling struct {
	ast.Span
	text string
}

// applied returns a span of the source with the edits made.
func applied(source string, span ast.Span, edits []respelling) string {
	var inSpan []edit.Edit
	for _, e := range edits {
		if e.End < span.End && isWordByte(source[e.End]) && isWordByte(e.text[0]) {
			e.text += " "
		}
		inSpan = append(inSpan, edit.Replace(ast.Span{Start: e.Start - span.Start, End: e.End - span.Start}, e.text))
	}
	text, _, _ := edit.Apply(source[span.Start:span.End], inSpan, "\n") // specifiers do not overlap
	return string(text)
}

// keywordOf returns the keyword for a specifier that is written as an attribute, or "".
func keywordOf(spec ast.Spec) string {
	switch s := spec.(type) {
	case *ast.SpaceSpec:
		if strings.HasSuffix(s.Text, ")") {
			return dialect.SpellSpace(s.Space, ast.CUDA)
		}
	case *ast.ExecutionSpec:
		if strings.HasSuffix(s.Text, ")") {
			return dialect.SpellExecution(s.Execution, ast.CUDA)
		}
	}
	return ""
}

// isPlain reports whether a span has no comment, directive or line splice in it.
func (f *formatting) isPlain(span ast.Span) bool {
	return !strings.ContainsAny(f.tokens.Text(span), `/\#`)
}

// mayRespell reports whether a keyword means the same as the attribute at span. It does
// not if the file defines it as something else, or has yet to define it.
func (f *formatting) mayRespell(span ast.Span, keyword string) bool {
	attribute := strings.Trim(keyword, "_")
	defs := f.macros.Lookup(keyword)
	if keyword == "" || !f.isPlain(span) || f.macros.Lookup(attribute) != nil || len(defs) > 0 && defs[0].Directive.End > span.Start {
		return false
	}
	return !slices.ContainsFunc(defs, func(def *macro.Definition) bool {
		var body strings.Builder
		for _, t := range def.Body {
			body.WriteString(f.tokens.Spelling(t))
		}
		return !strings.HasSuffix(strings.TrimRight(body.String(), ")_"), attribute) || !strings.HasPrefix(body.String(), "__")
	})
}

func (p *printer) respelled(span ast.Span, keyword string, leading bool) {
	if p.settle(); !leading || p.muted() || p.quoted.Hold(span.Start) || !p.format.mayRespell(span, keyword) {
		p.verbatim(span)
		return
	}
	p.format.edits = append(p.format.edits, respelling{span, keyword})
	p.replace(span, keyword)
}

// launchBracket writes <<< or >>> as one word.
func (p *printer) launchBracket(span ast.Span, text string) {
	switch p.settle(); {
	case p.format == nil:
		p.respell(span, text)
	case int(span.End-span.Start) == len(text) || p.muted() || p.quoted.Hold(span.Start) || !p.format.isPlain(span):
		p.verbatim(span)
	default:
		p.format.edits = append(p.format.edits, respelling{span, text})
		p.replace(span, text)
	}
}

// directiveEdits respells the attribute forms in a macro's body, but for keywords that
// the file defines: their own definitions may be made of this macro.
func (f *formatting) directiveEdits(d *ast.Directive) (edits []respelling) {
	if !strings.Contains(d.Text, "__attribute") && !strings.Contains(d.Text, "__declspec") {
		return nil
	}
	var params []string
	if i := slices.IndexFunc(f.macros[0].All, func(def *macro.Definition) bool { return def.Directive.Start == d.Start }); i >= 0 {
		params = f.macros[0].All[i].Params
	}
	ast.Walk(d, func(node ast.Node) bool {
		var specs []ast.Spec
		switch n := node.(type) {
		case *ast.Declaration:
			specs = n.Specs
		case *ast.Function:
			specs = n.Specs
		case *ast.Lambda:
			specs = n.Specs
		}
		for _, spec := range specs {
			keyword := keywordOf(spec)
			if f.mayRespell(spec.Range(), keyword) && f.macros.Lookup(keyword) == nil && !slices.Contains(params, strings.Trim(keyword, "_")) &&
				!f.quoted.Reach(spec.Range().Start) {
				edits = append(edits, respelling{spec.Range(), keyword})
			}
		}
		return true
	})
	return edits
}

// directiveText returns a directive's text with what follows it on its line.
func (p *printer) directiveText(t *trivium) string {
	if p.format == nil {
		return t.text
	}
	edits := p.format.directiveEdits(t.directive)
	if edits == nil {
		return t.text
	}
	p.format.edits = append(p.format.edits, edits...)
	return applied(p.source, t.Span, edits)
}
