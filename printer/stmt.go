package printer

import "github.com/kernport/kernport/grammar/ast"

func (p *printer) statement(s ast.Stmt) {
	if s == nil {
		p.fail("the tree lacks a statement")
		return
	}
	p.seek(s.Range().Start)
	p.settle()
	switch s := s.(type) {
	case *ast.ExprStmt:
		if s.X != nil {
			p.expr(s.X, anyExpr)
		}
		p.semicolon(s.Span)
	case *ast.Declaration:
		p.declaration(s)
	case *ast.Block:
		_, step := p.style.steps(beforeControl)
		p.braced(s.List, s.Span, step, true)
	case *ast.If:
		p.ifChain(s)
	case *ast.For:
		p.forLoop(s)
	case *ast.Jump:
		if p.word(s.Keyword); s.X != nil {
			p.space()
			p.expr(s.X, anyExpr)
		}
		p.semicolon(s.Span)
	case *ast.Function:
		p.function(s)
	case *ast.While:
		p.head("while", nil, s.Cond)
		p.body(s.Body)
	case *ast.Do:
		p.word("do")
		p.continuing(p.body(s.Body), p.style.wraps&beforeWhile != 0)
		p.head("while", nil, s.Cond)
		p.semicolon(s.Span)
	case *ast.Switch:
		p.switchStatement(s)
	case *ast.Case:
		if s.Value == nil {
			p.word("default")
		} else {
			p.word("case")
			p.space()
			p.expr(s.Value, noComma)
		}
		p.word(":")
	default:
		p.rareStatement(s)
	}
}

func (p *printer) rareStatement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.MacroStmt:
		if p.expr(s.X, postfixed); s.Body != nil {
			p.shortBlock(s.Body, beforeControl)
		}
	case *ast.RangeFor:
		p.openHead("for")
		g := p.open(chain)
		p.param(s.Var, variable)
		p.space()
		p.word(":")
		p.soft()
		p.expr(s.Over, anyExpr)
		p.close(g)
		p.word(")")
		p.body(s.Body)
	case *ast.Label:
		p.word(s.Name)
		p.word(":")
	case *ast.Try:
		p.word("try")
		p.block(s.Body, beforeControl, 0)
		p.handlers(s.Handlers)
	case *ast.Attributed:
		if p.specs(s.Attrs, false); !isEmpty(s.Stmt) {
			p.brace(p.newlines > 0)
		}
		p.statement(s.Stmt)
	case *ast.Asm:
		p.asm(s)
	case *ast.Template:
		p.template(s)
	case *ast.Namespace:
		p.namespace(s)
	case *ast.Linkage:
		p.linkage(s)
	case *ast.Using:
		p.using(s)
	case *ast.Opaque:
		p.replace(s.Span, s.Text)
	case *ast.Tokens:
		p.replace(s.Span, s.Text)
	case *ast.Barrier, *ast.Fence:
		p.expr(s.(ast.Expr), anyExpr)
		p.word(";")
	default:
		p.fail("cannot print a %T", s)
	}
}

// semicolon ends a statement, unless it is the last of a macro's argument and the source has none.
func (p *printer) semicolon(of ast.Span) {
	if of.End == 0 || int(of.End) > len(p.source) || p.source[of.End-1] == ';' {
		p.word(";")
	}
}

func (p *printer) openHead(keyword string) {
	p.word(keyword)
	p.space()
	p.word("(")
}

func (p *printer) head(keyword string, init ast.Stmt, condition ast.Node) {
	p.openHead(keyword)
	g := p.open(chain)
	if init != nil {
		p.statement(init)
		p.soft()
	}
	p.condition(condition)
	p.close(g)
	p.word(")")
}

func (p *printer) condition(condition ast.Node) {
	switch c := condition.(type) {
	case *ast.Param:
		p.param(c, variable)
	case ast.Expr:
		p.expr(c, anyExpr)
	default:
		p.fail("a condition cannot be a %T", c)
	}
}

// body writes what a control statement governs, and reports whether that is in braces.
// A simple statement stays on its head's line, if the source has it there and it fits.
func (p *printer) body(s ast.Stmt) (braced bool) {
	if b, ok := s.(*ast.Block); ok {
		p.block(b, beforeControl, 0)
		return true
	}
	if isEmpty(s) && p.source != "" && p.newlines == 0 && p.at(";") {
		p.statement(s)
		return false
	}
	g, from := p.here(), p.tokenEnd
	p.indent += p.style.indent
	p.line()
	p.setBlank(false)
	p.statement(s)
	p.indent -= p.style.indent
	if isSimple(s) && p.lineWidth(g) <= p.style.limit && p.continuesLine(from, s.Range().End) {
		p.joinLine(g)
	}
	return false
}

// continuing moves to where an else, a catch or the while of a do goes.
func (p *printer) continuing(afterBrace, ownLine bool) { p.brace(ownLine || !afterBrace) }

func (p *printer) ifChain(s *ast.If) {
	for {
		if s.Constexpr {
			p.word("if")
			p.space()
			p.head("constexpr", s.Init, s.Cond)
		} else {
			p.head("if", s.Init, s.Cond)
		}
		then := s.Then
		if p.format == nil && s.Else != nil && takesElse(then) {
			then = &ast.Block{List: []ast.Stmt{then}}
		}
		braced := p.body(then)
		if s.Else == nil || p.abandoned() {
			return
		}
		p.continuing(braced, p.style.wraps&beforeElse != 0)
		p.word("else")
		next, chained := s.Else.(*ast.If)
		if !chained {
			p.body(s.Else)
			return
		}
		p.brace(false)
		s = next
	}
}

// takesElse reports whether an else after s would be read as part of it.
func takesElse(s ast.Stmt) bool {
	for ; s != nil; s = governed(s) {
		if open, ok := s.(*ast.If); ok && open.Else == nil {
			return true
		}
	}
	return false
}

// governed returns the statement that ends s, or nil.
func governed(s ast.Stmt) ast.Stmt {
	switch s := s.(type) {
	case *ast.If:
		if s.Else != nil {
			return s.Else
		}
		return s.Then
	case *ast.While:
		return s.Body
	case *ast.For:
		return s.Body
	case *ast.RangeFor:
		return s.Body
	case *ast.Switch:
		return s.Body
	case *ast.Attributed:
		return s.Stmt
	}
	return nil
}

func (p *printer) forLoop(s *ast.For) {
	p.openHead("for")
	g := p.open(chain)
	if s.Init == nil {
		p.word(";")
	} else {
		p.statement(s.Init)
	}
	if s.Cond != nil {
		p.soft()
		p.condition(s.Cond)
	}
	if p.word(";"); s.Post != nil {
		p.soft()
		p.expr(s.Post, anyExpr)
	}
	p.close(g)
	p.word(")")
	p.body(s.Body)
}

func (p *printer) switchStatement(s *ast.Switch) {
	p.head("switch", s.Init, s.Cond)
	if b, ok := s.Body.(*ast.Block); ok && (p.style.indentCases || p.style.wraps&bracesWithBody != 0) {
		p.block(b, beforeControl, p.style.indent)
	} else {
		p.body(s.Body)
	}
}

func (p *printer) handlers(handlers []*ast.Catch) {
	for _, h := range handlers {
		p.continuing(true, p.style.wraps&beforeCatch != 0)
		p.handler(h)
	}
}

func (p *printer) handler(h *ast.Catch) {
	if present(p, h) {
		p.openHead("catch")
		p.param(h.Param, parameter)
		p.word(")")
		p.block(h.Body, beforeControl, 0)
	}
}

func (p *printer) asm(s *ast.Asm) {
	p.word(s.Keyword)
	for _, qualifier := range s.Qualifiers {
		p.space()
		p.word(qualifier)
	}
	p.word("(")
	g := p.open(stack)
	p.expr(s.Template, noComma)
	for i, section := range s.Sections {
		// Two colons that the source has as one token stay one.
		if i == 0 || len(s.Sections[i-1]) > 0 || p.pos > p.last || !p.at(":") {
			p.soft()
		}
		if p.word(":"); len(section) == 0 {
			continue
		}
		p.space()
		operands := p.open(chain)
		for j, operand := range section {
			p.comma(j)
			p.asmOperand(operand)
		}
		p.close(operands)
	}
	p.close(g)
	p.word(")")
	p.semicolon(s.Span)
}

func (p *printer) asmOperand(operand *ast.AsmOperand) {
	if !present(p, operand) {
		return
	}
	if operand.Name != "" {
		p.word("[")
		p.word(operand.Name)
		p.word("]")
		p.space()
	}
	if p.expr(operand.Constraint, postfixed); operand.X != nil {
		p.word("(")
		p.expr(operand.X, anyExpr)
		p.word(")")
	}
}
