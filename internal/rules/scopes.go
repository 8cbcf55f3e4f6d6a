package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
)

var scopeRules = []*rule{&libcuAtomics, &amdFences, &atomicsFromOpenCL, &atomicsToOpenCL}

// A usage is what becomes of an expression's value.
type usage uint8

const (
	valueUsed   usage = iota
	valueUnused       // in a statement that is the body of another
	ownLine           // in a statement of a block, beside which more may go
)

// walkUsage walks the file, unless no word in it or its includes can be a fence, atomic, order or scope.
func (p *pass) walkUsage(visit func(ast.Node, usage) bool) {
	if !slices.ContainsFunc(p.files(), func(f *token.File) bool { return slices.ContainsFunc(f.Words, hintsAtAtomics) }) {
		return
	}
	usages := map[ast.Node]usage{}
	ast.Walk(p.Tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Statements:
			// The last statement of GNU's ({ ... }) gives its value.
			ast.Walk(n, func(inner ast.Node) bool {
				if s, ok := inner.(*ast.ExprStmt); ok {
					usages[s.X] = valueUsed
				}
				return true
			})
		case *ast.Block:
			for _, stmt := range n.List {
				if s, ok := stmt.(*ast.ExprStmt); ok && !p.inDirective(s.Start) {
					noteUsage(usages, s.X, ownLine)
				}
			}
		case *ast.ExprStmt:
			if strings.HasSuffix(p.text(n), ";") {
				noteUsage(usages, n.X, valueUnused)
			}
		}
		return visit(node, usages[node])
	})
}

func noteUsage(usages map[ast.Node]usage, x ast.Expr, u usage) {
	if _, noted := usages[x]; !noted {
		usages[x] = u
	}
}

func hintsAtAtomics(word string) bool {
	return slices.ContainsFunc([]string{"atom", "ATOMIC", "fence", "memory_order", "_scope", "_SCOPE_"}, func(part string) bool {
		return strings.Contains(word, part)
	})
}

// rewriteAtomic replaces an operation by pieces, among which are its operands. It keeps the comments
// in the rest, and claims the names there. A piece may be a list of pieces.
func (p *pass) rewriteAtomic(n ast.Node, parts ...any) {
	span, pieces := n.Range(), flattened(parts)
	isKept := func(inner ast.Span) bool {
		return slices.ContainsFunc(pieces, func(piece any) bool {
			operand, ok := piece.(ast.Node)
			return ok && within(inner, operand.Range())
		})
	}
	for _, t := range p.Tokens.Within(span) {
		if !isKept(t.Span) {
			p.claimed[t.Start] = true
		}
	}
	comments := p.Tokens.Comments
	first, _ := slices.BinarySearchFunc(comments, span.Start, func(c ast.Span, pos ast.Pos) int { return int(c.Start - pos) })
	for _, comment := range comments[first:] {
		if comment.Start >= span.End {
			break
		}
		if !isKept(comment) {
			pieces = p.withComment(pieces, comment)
		}
	}
	// With the last parenthesis apart, another rule's edit of the whole call goes around this one.
	if last := between(span.End-1, span.End); p.text(last) == ")" && !isKept(last) {
		span.End--
		p.remove(last)
	}
	p.replace(span, pieces...)
}

// withComment puts a comment before the operand that follows it, or else at the end.
func (p *pass) withComment(pieces []any, comment ast.Span) []any {
	text, isLine := strings.CutPrefix(p.text(comment), "//")
	if isLine {
		text = "/*" + strings.ReplaceAll(strings.TrimRight(text, " \r"), "*/", "* /") + " */"
	}
	for i, piece := range pieces {
		if operand, ok := piece.(ast.Node); ok && operand.Range().Start >= comment.End {
			return slices.Insert(pieces, i, any(text+" "))
		}
	}
	return append(pieces, " "+text)
}

func flattened(parts []any) (pieces []any) {
	for _, part := range parts {
		if list, ok := part.([]any); ok {
			pieces = append(pieces, flattened(list)...)
		} else if part != nil {
			pieces = append(pieces, part)
		}
	}
	return pieces
}

// invocation returns the pieces of a call. Arguments that are nil are left out.
func invocation(function any, args ...any) []any {
	pieces, separator := []any{function, "("}, ""
	for _, arg := range args {
		if arg != nil {
			pieces, separator = append(pieces, separator, arg), ", "
		}
	}
	return append(pieces, ")")
}

// prefixed returns the pieces of a cast or a prefix operator with its operand.
func (p *pass) prefixed(prefix string, x ast.Expr) []any {
	switch x := x.(type) {
	case *ast.Unary:
		if strings.HasSuffix(prefix, ")") || x.Op == "*" {
			return []any{prefix, x}
		}
	case *ast.Cast:
		return []any{prefix, x}
	}
	return []any{prefix, p.operand(x)}
}

// pointee returns the pieces of *pointer, and addressOf those of &object.
func (p *pass) pointee(pointer ast.Expr) []any {
	if u, ok := pointer.(*ast.Unary); ok && u.Op == "&" {
		return []any{u.X}
	}
	return p.prefixed("*", pointer)
}

func (p *pass) addressOf(object ast.Expr) []any {
	if u, ok := object.(*ast.Unary); ok && u.Op == "*" {
		return p.operand(u.X)
	}
	return p.prefixed("&", object)
}

// enclosed puts parentheses around an expression whose value is used.
func enclosed(u usage, pieces ...any) []any {
	if u == valueUsed {
		return []any{"(", pieces, ")"}
	}
	return pieces
}

// uncast returns a pointer without its C-style cast from another pointer.
func (p *pass) uncast(pointer ast.Expr) ast.Expr {
	if c, ok := pointer.(*ast.Cast); ok && len(p.Info.TypeOf(c.X).Derived) > 0 {
		return c.X
	}
	return pointer
}

// mayHaveEffects reports whether leaving out one of some expressions could change what the code does.
func (p *pass) mayHaveEffects(list ...ast.Expr) (effects bool) {
	for _, x := range list {
		ast.Walk(x, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.Call:
				_, _, isCast := p.Info.CastType(n)
				effects = effects || !isCast
			case *ast.Unary:
				effects = effects || n.Op == "++" || n.Op == "--"
			case *ast.Binary:
				effects = effects || dialect.Precedence(n.Op) == dialect.AssignmentPrecedence
			}
			return !effects
		})
	}
	return effects
}

// afterSettings evaluates the order and scope that an operation no longer takes, if they have effects.
func (p *pass) afterSettings(a sema.Atomic, u usage, operation []any) []any {
	var pieces []any
	for _, arg := range []ast.Expr{a.Flags, a.OrderArg, a.FailureArg, a.ScopeArg} {
		if p.mayHaveEffects(arg) {
			pieces = append(pieces, p.prefixed("(void)", arg), ", ")
		}
	}
	if pieces == nil {
		return operation
	}
	return enclosed(u, pieces, operation)
}

func builtinOrder(order sema.Order) string { return "__ATOMIC_" + strings.ToUpper(order.String()) }

func compares(op sema.Operation) bool {
	return op == sema.OpCompareExchange || op == sema.OpCompareExchangeWeak
}

// hipBuiltin returns the pieces of a call of __hip_atomic_*.
func hipBuiltin(a sema.Atomic, pointer, value any) []any {
	var failure any
	if compares(a.Operation) {
		failure = builtinOrder(a.Failure)
	}
	return invocation("__hip_atomic_"+a.Operation.Stem(), pointer, a.Expected, value, builtinOrder(a.Order), failure,
		dialect.SpellScope(a.Scope, ast.HIP, 0))
}

// valueOperand returns the pieces of an operation's value, or nil.
func (p *pass) valueOperand(a sema.Atomic) any {
	if a.ByAddress && a.Value != nil {
		return p.pointee(a.Value)
	}
	return a.Value
}

// intoResult assigns the old value, in the forms that take a pointer for it.
func (p *pass) intoResult(a sema.Atomic, u usage, operation []any) []any {
	if a.Result == nil {
		return operation
	}
	return enclosed(u, p.pointee(a.Result), " = ", operation)
}
