package printer

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

const (
	anyExpr   = dialect.CommaPrecedence
	noComma   = dialect.AssignmentPrecedence
	prefixed  = dialect.UnaryPrecedence
	postfixed = dialect.UnaryPrecedence + 1
	shifting  = 11
)

func precedence(x ast.Expr) int {
	switch x := x.(type) {
	case *ast.Binary:
		return dialect.Precedence(x.Op)
	case *ast.Excerpt:
		return precedence(x.X)
	case *ast.Conditional:
		return noComma
	case *ast.Unary:
		if x.Op == "throw" {
			return noComma
		}
		if !x.Postfix {
			return prefixed
		}
	case *ast.Cast, *ast.New:
		return prefixed
	case *ast.Literal:
		if strings.HasPrefix(x.Text, "-") {
			return prefixed
		}
	}
	return postfixed
}

// expr writes an expression, in parentheses if it binds less tightly than least.
func (p *printer) expr(x ast.Expr, least int) {
	if p.format == nil && x != nil {
		if x = p.computed(x); precedence(x) < least {
			x = &ast.Paren{X: x}
		}
		p.seek(x.Range().Start)
	}
	switch x := x.(type) {
	case *ast.Ident:
		p.ident(x)
	case *ast.Literal:
		if x.Kind == ast.Number {
			p.word(x.Text)
		} else {
			p.replace(x.Span, x.Text)
		}
	case *ast.Binary:
		p.binary(x, chain)
	case *ast.Call:
		p.call(x)
	case *ast.Index:
		p.operand(x.X)
		p.word("[")
		p.expr(x.Index, anyExpr)
		p.word("]")
	case *ast.Member:
		p.member(x)
	case *ast.Paren:
		p.word("(")
		p.expr(x.X, anyExpr)
		p.word(")")
	case *ast.Unary:
		p.unary(x)
	case *ast.Cast:
		p.word("(")
		p.typ(x.Type, operand)
		p.word(")")
		p.expr(x.X, prefixed)
	case *ast.Conditional:
		p.conditional(x)
	case *ast.Type:
		p.typ(x, operand)
	default:
		p.rareExpr(x)
	}
}

func (p *printer) rareExpr(x ast.Expr) {
	switch x := x.(type) {
	case *ast.Qualified:
		p.operand(x.Scope)
		p.word("::")
		p.memberName(x.Template, x.Name)
	case *ast.Instance:
		p.instance(x)
	case *ast.Conversion:
		p.word("operator")
		p.space()
		p.typ(x.Type, operand)
	case *ast.Binding:
		p.list("[", x.Names, "]")
	case *ast.Concat:
		p.concat(x)
	case *ast.Launch:
		p.operand(x.Kernel)
		p.launch(x)
	case *ast.InitList:
		p.initList(x, false)
	case *ast.Designated:
		if p.expr(x.Target, postfixed); x.Assign {
			p.assigned("=", x.Value)
		} else {
			p.expr(x.Value, noComma)
		}
	case *ast.Lambda:
		p.lambda(x)
	case *ast.New:
		p.allocation(x)
	case *ast.Arguments:
		p.list("(", x.Args, ")")
	case *ast.Statements:
		p.statementArgument(x)
	case *ast.Tokens:
		p.replace(x.Span, x.Text)
	case *ast.ScopeName:
		p.scope(x)
	case *ast.Coordinate:
		p.coordinate(x)
	case *ast.OrderName:
		p.order(x)
	case *ast.ScopedFunction:
		p.scopedFunction(x)
	case *ast.Barrier:
		p.barrier()
	case *ast.Fence:
		p.fence(x)
	case *ast.Excerpt:
		p.excerpt(x)
	case nil:
		p.fail("the tree lacks an expression")
	default:
		p.fail("cannot print a %T", x)
	}
}

// operand writes what a postfix operator applies to, which a designator does not have.
func (p *printer) operand(x ast.Expr) {
	if x != nil {
		p.expr(x, postfixed)
	}
}

// ident closes up a name of several tokens, such as operator +.
func (p *printer) ident(x *ast.Ident) {
	switch {
	case p.format == nil && strings.HasPrefix(x.Name, "operator") && p.at("operator") && p.keepsSpelling(x.Span):
		p.verbatim(x.Span)
	case p.format == nil || p.source[x.Start:x.End] == x.Name:
		p.word(x.Name)
	case p.quoted.Hold(x.Start), len(p.format.tokens.CommentsWithin(x.Span)) > 0:
		p.verbatim(x.Span)
	case x.Name == "operator/", x.Name == "operator/=", p.format.isPlain(x.Span) && !strings.Contains(x.Name, `"`):
		p.replace(x.Span, x.Name)
	default:
		p.verbatim(x.Span)
	}
}

func (p *printer) member(x *ast.Member) {
	p.operand(x.X)
	p.spaceIf(isNumber(x.X))
	p.selection(x)
}

func (p *printer) selection(x *ast.Member) {
	if x.Arrow {
		p.word("->")
	} else {
		p.word(".")
	}
	p.memberName(x.Template, x.Name)
}

func (p *printer) memberName(template bool, name ast.Expr) {
	if template {
		p.word("template")
		p.space()
	}
	p.expr(name, postfixed)
}

func (p *printer) call(x *ast.Call) {
	var g group
	switch fun := x.Fun.(type) {
	case *ast.Member:
		if _, chained := fun.X.(*ast.Call); chained {
			p.operand(fun.X)
			g = p.open(tail)
			p.selection(fun)
		}
	case *ast.Launch:
		if isInstance(fun.Kernel) {
			p.operand(fun.Kernel)
			g = p.open(tail)
			p.launch(fun)
		}
	}
	if g.index == 0 {
		p.expr(x.Fun, postfixed)
	}
	if p.list("(", x.Args, ")"); g.index != 0 {
		p.close(g)
	}
}

func isInstance(name ast.Expr) bool {
	if qualified, ok := name.(*ast.Qualified); ok {
		name = qualified.Name
	}
	_, ok := name.(*ast.Instance)
	return ok
}

func (p *printer) launch(x *ast.Launch) {
	p.launchBracket(x.Open, "<<<")
	p.items(x.Config, rigid)
	p.launchBracket(x.Close, ">>>")
}

func (p *printer) list(opener string, items []ast.Expr, closer string) {
	p.word(opener)
	p.items(items, list)
	p.word(closer)
}

func (p *printer) items(items []ast.Expr, s shape) {
	if len(items) == 0 {
		return
	}
	g := p.open(s)
	for i, item := range items {
		if p.comma(i); len(items) > 1 {
			p.term(item, noComma, noComma)
		} else {
			p.expr(item, noComma)
		}
	}
	p.close(g)
}

// comma comes before item i of a list.
func (p *printer) comma(i int) {
	if i > 0 {
		p.word(",")
		p.soft()
	}
}

func (p *printer) instance(x *ast.Instance) {
	p.expr(x.Name, postfixed)
	args := x.Args
	if p.format == nil && slices.ContainsFunc(args, closesAngle) {
		args = slices.Clone(args)
		for i, arg := range args {
			if closesAngle(arg) {
				args[i] = &ast.Paren{X: arg}
			}
		}
	}
	p.word("<")
	// A cast's type is no place to break.
	if id, ok := x.Name.(*ast.Ident); ok && strings.HasSuffix(id.Name, "_cast") {
		p.items(args, rigid)
	} else {
		p.items(args, list)
	}
	p.word(">")
}

// closesAngle reports whether an expression has a > that would end a template's arguments.
func closesAngle(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Excerpt:
		return closesAngle(x.X)
	case *ast.Binary:
		return strings.HasPrefix(x.Op, ">") || closesAngle(x.X) || closesAngle(x.Y)
	case *ast.Conditional:
		return closesAngle(x.Cond) || closesAngle(x.Then) || closesAngle(x.Else)
	}
	return false
}

func (p *printer) unary(x *ast.Unary) {
	if x.Postfix {
		least := postfixed
		if x.Op == "..." {
			least = prefixed
		}
		p.expr(x.X, least)
		p.spaceIf(isNumber(x.X))
		p.word(x.Op)
		return
	}
	if x.Op == "" || x.Op[0] != ':' && !isWordByte(x.Op[0]) {
		p.word(x.Op)
		p.expr(x.X, prefixed)
		return
	}
	keyword, global := strings.CutPrefix(x.Op, "::")
	keyword, array := strings.CutSuffix(keyword, "[]")
	keyword, pack := strings.CutSuffix(keyword, "...")
	p.wordIf(global, "::")
	p.word(keyword)
	p.wordIf(array, "[")
	p.wordIf(array, "]")
	p.wordIf(pack, "...")
	target, least, measures := x.X, prefixed, keyword != "throw" && keyword != "delete" && keyword != "not"
	switch target.(type) {
	case *ast.Type, *ast.Cast:
		if measures && p.format == nil {
			target = &ast.Paren{X: target}
		}
	}
	if _, parenthesized := target.(*ast.Paren); !parenthesized || !measures {
		p.space()
	}
	if keyword == "throw" {
		least = noComma
	}
	p.expr(target, least)
}

func (p *printer) wordIf(condition bool, text string) {
	if condition {
		p.word(text)
	}
}

// binary writes a run of operators of one precedence as one group.
func (p *printer) binary(x *ast.Binary, s shape) {
	level := dialect.Precedence(x.Op)
	if level == noComma {
		p.expr(x.X, noComma+1)
		p.assigned(x.Op, x.Y)
		return
	}
	var room [8]*ast.Binary
	run := append(room[:0], x)
	for left, ok := x.X.(*ast.Binary); ok && dialect.Precedence(left.Op) == level; left, ok = left.X.(*ast.Binary) {
		run = append(run, left)
	}
	slices.Reverse(run)
	if x.Op == "<<" && (len(run) > 1 || isString(x.Y)) {
		p.stream(run)
		return
	}
	g := p.open(s)
	p.term(run[0].X, level, level)
	for _, link := range run {
		switch link.Op {
		case ",":
			p.comma(1)
		case ".*", "->*":
			p.word(link.Op)
		default:
			// In v<T>>1, one token closes the template and starts the operator.
			if p.format == nil || !p.isWithinToken() {
				p.space()
			}
			p.word(link.Op)
			p.soft()
		}
		p.term(link.Y, level+1, level)
	}
	p.close(g)
}

// term writes an operand of a chain or list, so that its own later lines are indented.
func (p *printer) term(x ast.Expr, least, level int) {
	if inner, ok := x.(*ast.Binary); ok && level > anyExpr && dialect.Precedence(inner.Op) >= least {
		p.binary(inner, subchain)
	} else {
		p.expr(x, least)
	}
}

// isNumber finds the token that would swallow a following . or +.
func isNumber(x ast.Expr) bool {
	literal, ok := x.(*ast.Literal)
	return ok && literal.Kind == ast.Number
}

func isString(x ast.Expr) bool {
	literal, ok := x.(*ast.Literal)
	return ok && literal.Kind == ast.String
}

// stream breaks before each << and lines them up.
func (p *printer) stream(run []*ast.Binary) {
	p.expr(run[0].X, shifting)
	p.space()
	g := p.open(list)
	for i, link := range run {
		if i > 0 {
			p.soft()
		}
		p.word(link.Op)
		p.space()
		p.expr(link.Y, shifting+1)
	}
	p.close(g)
}

func (p *printer) assigned(op string, x ast.Expr) {
	p.spaced(op)
	if elements, ok := x.(*ast.InitList); ok && elements.Type == nil {
		// The brace goes with the =, wherever the source has it.
		p.initList(elements, true)
		return
	}
	g := p.open(value)
	p.expr(x, noComma)
	p.close(g)
}

func (p *printer) conditional(x *ast.Conditional) {
	if _, chained := x.Else.(*ast.Conditional); chained {
		p.conditionals(x)
		return
	}
	outer := p.open(chain)
	p.expr(x.Cond, noComma+1)
	p.space()
	g := p.open(stack)
	if p.word("?"); x.Then != nil {
		p.space()
		p.expr(x.Then, anyExpr)
		p.soft()
	}
	p.word(":")
	p.space()
	p.expr(x.Else, noComma)
	p.close(g)
	p.close(outer)
}

// conditionals gives each choice of a ? b : c ? d : e a line, if they need more than one.
func (p *printer) conditionals(x *ast.Conditional) {
	g := p.open(ladder)
	var last ast.Expr
	for more := true; more; x, more = last.(*ast.Conditional) {
		p.expr(x.Cond, noComma+1)
		p.space()
		choice := p.open(value)
		if p.word("?"); x.Then != nil {
			p.space()
			p.expr(x.Then, anyExpr)
		}
		if p.close(choice); x.Then != nil {
			p.soft()
		}
		p.word(":")
		p.space()
		last = x.Else
	}
	p.expr(last, noComma)
	p.close(g)
}

// concat gives each of two adjacent strings a line, since that is why a string is split.
func (p *printer) concat(x *ast.Concat) {
	g := p.open(chain)
	for i, part := range x.Parts {
		switch {
		case i == 0:
		case isString(part) && isString(x.Parts[i-1]):
			p.soft()
			p.breakLine()
		case isString(part) || isString(x.Parts[i-1]):
			p.soft()
		default:
			p.space()
		}
		p.expr(part, prefixed)
	}
	p.close(g)
}

func (p *printer) allocation(x *ast.New) {
	p.wordIf(x.Global, "::")
	p.word("new")
	if p.space(); x.Placement != nil {
		p.list("(", x.Placement.Args, ")")
		p.space()
	}
	if p.expr(x.Type, postfixed); x.Init != nil {
		p.expr(x.Init, postfixed)
	}
}
