package printer

import (
	"github.com/kernport/kernport/grammar/ast"
)

// statements writes a list whose closing brace is at end. Its labels stand out to the
// left if it is indented.
func (p *printer) statements(list []ast.Stmt, end ast.Pos, indented bool) {
	if p.format == nil {
		list = p.splitBySpace(list)
	}
	outer := p.indent
	var previous ast.Stmt
	for i := 0; i < len(list) && !p.abandoned(); i++ {
		s := list[i]
		if s == nil {
			p.fail("the tree lacks a statement")
			return
		}
		if !indented || !p.isMacroBody(previous, s) {
			p.indent = outer
		} else {
			p.indent += p.style.indent
		}
		if isLabel(s) && p.indent >= p.style.indent {
			i += p.labelled(s, list[i+1:])
		} else {
			p.startItem(previous, s, indented)
			p.item(s, indented)
		}
		previous = list[i]
	}
	p.indent = outer
	if p.format != nil && p.pos < end {
		p.line()
		p.unread(end, indented)
	}
}

func isLabel(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.Case, *ast.Label:
		return true
	}
	return false
}

func isOpaque(s ast.Stmt) bool {
	_, opaque := s.(*ast.Opaque)
	return opaque
}

func isEmpty(s ast.Stmt) bool {
	e, ok := s.(*ast.ExprStmt)
	return ok && e.X == nil
}

// lastMacro returns the macro with no semicolon or body that s ends in, or nil.
func lastMacro(s ast.Stmt) *ast.MacroStmt {
	for ; s != nil; s = governed(s) {
		if m, ok := s.(*ast.MacroStmt); ok && m.Body == nil {
			return m
		}
	}
	return nil
}

// isMacroBody reports whether the source indents s under a macro, as under a loop's head.
func (p *printer) isMacroBody(previous, s ast.Stmt) bool {
	if lastMacro(previous) == nil || p.newlines == 0 || isLabel(s) {
		return false
	}
	return p.column(s.Range().Start) > p.column(previous.Range().Start)
}

// startItem moves to where a list's statement begins.
func (p *printer) startItem(previous, s ast.Stmt, indented bool) {
	switch {
	case previous == nil || p.newlines > 0 || p.mustBreak || p.source == "" || s.Range().Start != p.pos:
	case isEmpty(s):
		return
	case isOpaque(previous) || isOpaque(s) || lastMacro(previous) != nil:
		if p.pos > p.last || lastMacro(previous) != nil {
			p.space()
		}
		return
	}
	p.line()
	if !indented && previous != nil && (p.source == "" || s.Range().End == 0) && (isDefinition(previous) || isDefinition(s)) {
		p.setBlank(true)
	}
	if !indented && previous == nil && p.source == "" && p.triviumIsNext() {
		p.settle()
		p.setBlank(true)
	}
}

func isDefinition(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.Function, *ast.Template, *ast.Namespace, *ast.Linkage:
		return true
	case *ast.Declaration:
		return definesType(s.Specs)
	}
	return false
}

// labelled writes a label, and what shares its line. It returns how many of rest that is.
func (p *printer) labelled(label ast.Stmt, rest []ast.Stmt) int {
	// A comment indented past the label belongs to the statements before it.
	for start := label.Range().Start; p.triviumIsNext() && p.column(p.pos) > p.column(start) && !p.turnsOffBefore(start); {
		p.line()
		p.trivium()
	}
	p.indent -= p.style.indent
	p.line()
	p.item(label, true)
	if _, isCase := label.(*ast.Case); isCase && len(rest) > 0 && p.style.wraps&beforeControl == 0 && !p.breakIsNext() {
		if _, isBlock := rest[0].(*ast.Block); isBlock {
			p.space()
			p.item(rest[0], true)
			p.indent += p.style.indent
			return 1
		}
	}
	p.indent += p.style.indent
	n := 0
	for n < len(rest) && isSimple(rest[n]) {
		n++
	}
	if _, isCase := label.(*ast.Case); !isCase || n == 0 || n < len(rest) && !isLabel(rest[n]) || !p.continuesLine(p.tokenEnd, rest[n-1].Range().End) {
		return 0
	}
	g := p.here()
	for _, s := range rest[:n] {
		p.line()
		p.item(s, true)
	}
	p.joinLine(g)
	return n
}

// item writes a list's statement. When formatting, one whose tree is not the whole of
// its text, because an #if cuts it, is left as it is.
func (p *printer) item(s ast.Stmt, inBlock bool) {
	if p.format == nil {
		p.statement(s)
		if end := s.Range().End; end > p.tokenEnd && int(end) <= len(p.source) {
			p.seek(end - 1)
			p.advance(end)
		}
		return
	}
	span := s.Range()
	if p.unread(span.Start, inBlock); p.lost {
		return
	}
	if !isOpaque(s) {
		pen, place, text, marks, edits := p.pen, p.place, len(p.text), len(p.marks), len(p.format.edits)
		if p.statement(s); !p.lost && p.tokenEnd == span.End {
			return
		}
		p.pen, p.place, p.text, p.marks, p.format.edits = pen, place, p.text[:text], p.marks[:marks], p.format.edits[:edits]
	}
	p.untouched(span)
}

// abandoned reports whether formatting has lost the source, and will leave the enclosing statement as it is.
func (p *printer) abandoned() bool { return p.lost && p.format != nil }

func (p *printer) untouched(span ast.Span) {
	if indentation, startsLine := p.indentation(span.Start); startsLine && !p.muted() {
		p.keepIndentation(indentation)
	}
	p.verbatim(span)
}

// unread writes what precedes limit and is not in the tree: an #if branch that the parser left out.
func (p *printer) unread(limit ast.Pos, inBlock bool) {
	if p.settle(); p.pos == limit || p.lost {
		return
	}
	end, balanced := p.format.codeBefore(p.pos, limit)
	if end <= p.pos || !balanced && inBlock {
		p.lost = true
		return
	}
	p.untouched(ast.Span{Start: p.pos, End: end})
	p.line()
	p.settle()
}
