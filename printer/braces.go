package printer

import (
	"github.com/kernport/kernport/grammar/ast"
)

// brace moves to where an opening brace goes.
func (p *printer) brace(ownLine bool) {
	if ownLine || p.breakIsNext() {
		p.line()
		p.setBlank(false)
	} else {
		p.space()
	}
}

// closeBrace ends a body whose lines were indented by step.
func (p *printer) closeBrace(step int32, keepBlank, tight bool) {
	if !tight || p.triviumIsNext() {
		p.space()
	}
	if p.tightLine(); p.triviumIsNext() {
		p.settle()
	}
	p.indent -= step
	p.tightLine()
	p.setBlank(keepBlank && p.newlines > 1)
	p.word("}")
}

// braced writes { list }, with the list indented by step. A namespace's list is not a block.
func (p *printer) braced(list []ast.Stmt, span ast.Span, step int32, isBlock bool) {
	p.word("{")
	if len(list) == 0 && !p.mustBreak && !p.triviumIsNext() && (p.format == nil || p.at("}")) {
		p.word("}")
		return
	}
	p.indent += step
	p.statements(list, span.End-1, isBlock)
	p.between = true
	p.seek(max(span.End-1, 0))
	p.closeBrace(step, !isBlock, false)
}

// block writes a body after its head. extra is further indentation for what is in it.
func (p *printer) block(b *ast.Block, of wrapping, extra int32) {
	if !present(p, b) {
		return
	}
	moved, step := p.style.steps(of)
	p.indent += moved
	p.brace(p.style.wraps&of != 0)
	p.braced(b.List, b.Span, step+extra, true)
	p.indent -= moved
}

// shortBlock is block, except that it keeps a body of one simple statement on its
// head's line, if the source has it there and it fits.
func (p *printer) shortBlock(b *ast.Block, of wrapping) {
	g, from := p.here(), p.tokenEnd
	if p.block(b, of, 0); b != nil && isShort(b) && p.lineWidth(g) <= p.style.limit && p.continuesLine(from, b.End) {
		p.joinLine(g)
	}
}

func isShort(b *ast.Block) bool { return len(b.List) == 0 || len(b.List) == 1 && isSimple(b.List[0]) }

func isSimple(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ExprStmt, *ast.Jump, *ast.Declaration, *ast.Asm:
		return true
	case *ast.MacroStmt:
		return s.Body == nil
	}
	return false
}

// fitsAlone reports whether what follows g would fit on a continuation line of its own.
func (p *printer) fitsAlone(g group) bool {
	return int(p.indent+p.width-g.pen.width)+2*p.style.continuation <= p.style.limit
}

// innerBlock writes a block inside an expression. It is joined from start on if it is short.
func (p *printer) innerBlock(b *ast.Block, start group) {
	if !present(p, b) {
		return
	}
	p.settle()
	g := p.nest()
	p.braced(b.List, b.Span, p.style.indent, true)
	if !isShort(b) || !p.fitsAlone(start) || len(b.List) > 0 && !p.continuesLine(b.Start, b.End) ||
		len(b.List) == 0 && len(p.marks) > g.index+1 || !p.join(g) {
		p.unnest(g)
	}
}

func (p *printer) lambda(x *ast.Lambda) {
	start := p.here()
	p.word("[")
	p.items(x.Captures, chain)
	if p.word("]"); x.Template != nil {
		p.templateHead(x.Template)
	}
	if specs, _ := p.placed(x.Specs, nil, variable); len(specs) > 0 {
		p.space()
		p.specs(specs, true)
		p.space()
	}
	if x.Signature != nil {
		p.signature(x.Signature)
	}
	p.space()
	p.innerBlock(x.Body, start)
}

// statementArgument writes code that is a macro's argument, or GNU's ({ ... }).
func (p *printer) statementArgument(x *ast.Statements) {
	if len(x.List) == 1 {
		if b, ok := x.List[0].(*ast.Block); ok {
			p.innerBlock(b, p.here())
			return
		}
	}
	if p.format != nil {
		// What the macro puts around it is not known, so neither is how to indent it.
		p.verbatim(x.Span)
		return
	}
	p.settle()
	g := p.nest()
	p.indent += p.style.indent
	for i, s := range x.List {
		if i > 0 {
			p.line()
		}
		p.statement(s)
	}
	p.indent -= p.style.indent
	p.unnest(g)
}

// initList writes a list on one line, or else with its braces on lines of their own
// and the source's rows between them, since a table's rows have a meaning.
func (p *printer) initList(x *ast.InitList, initializer bool) {
	p.operand(x.Type)
	p.settle()
	if len(x.Elems) == 0 {
		p.word("{")
		p.word("}")
		return
	}
	from, g := p.pos, p.nest()
	p.word("{")
	p.indent += p.style.indent
	p.tightLine()
	p.elements(x)
	p.closeBrace(p.style.indent, false, true)
	fits := p.fitsAlone(g)
	if initializer {
		fits = p.lineWidth(g) < p.style.limit || int(p.width-g.pen.width) < p.style.limit/4
	}
	if !fits || !p.wasOneLine(ast.Span{Start: from, End: x.End}) || !p.join(g) {
		p.unnest(g)
	}
}

// wasOneLine is true of what has no source, too.
func (p *printer) wasOneLine(span ast.Span) bool {
	return p.source == "" || span.End == 0 || p.continuesLine(span.Start, span.End)
}

func (p *printer) record(r *ast.Record) {
	p.word(r.Keyword)
	p.tag(r.Attrs, r.Name)
	if r.Final {
		p.space()
		p.word("final")
	}
	if len(r.Bases) > 0 {
		p.space()
		outer := p.open(value)
		p.word(":")
		p.space()
		g := p.open(chain)
		for i, base := range r.Bases {
			p.comma(i)
			p.typ(base, operand)
		}
		p.close(g)
		p.close(outer)
	}
	if r.Body == nil {
		return
	}
	from, g := p.tokenEnd, p.nest()
	p.block(r.Body, beforeClass, 0)
	if !isShort(r.Body) || p.lineWidth(g) >= p.style.limit || !p.continuesLine(from, r.Body.End) || !p.joinLine(g) {
		p.unnest(g)
	}
}

func (p *printer) tag(attrs []ast.Spec, name ast.Expr) {
	if len(attrs) > 0 {
		p.space()
		p.specs(attrs, false)
	}
	if name != nil {
		p.space()
		p.expr(name, postfixed)
	}
}

func (p *printer) enum(e *ast.Enum) {
	if p.word("enum"); e.Keyword != "" {
		p.space()
		p.word(e.Keyword)
	}
	if p.tag(e.Attrs, e.Name); e.Base != nil {
		p.spaced(":")
		p.typ(e.Base, operand)
	}
	if !e.Defined && len(e.Enumerators) == 0 {
		return
	}
	from, g := p.tokenEnd, p.nest()
	moved, step := p.style.steps(beforeEnum)
	p.indent += moved
	p.brace(p.style.wraps&beforeEnum != 0)
	p.word("{")
	p.indent += step
	for i, enumerator := range e.Enumerators {
		p.wordIf(i > 0, ",")
		p.line()
		p.declarator(enumerator, nil, right)
	}
	p.wordIf(e.TrailingComma && len(e.Enumerators) > 0, ",")
	p.closeBrace(step, false, len(e.Enumerators) == 0)
	p.indent -= moved
	if p.lineWidth(g) >= p.style.limit || !p.wasOneLine(ast.Span{Start: from, End: e.End}) || !p.joinLine(g) {
		p.unnest(g)
	}
}
