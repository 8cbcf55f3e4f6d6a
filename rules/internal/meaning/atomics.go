package meaning

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

// A Usage is what becomes of an expression's value.
type Usage uint8

// The usages.
const (
	ValueUsed   Usage = iota
	valueUnused       // in a statement that is the body of another
	OwnLine           // in a statement of a block, beside which more may go
)

// WalkUsage walks the file, unless no word in it or its includes can be a fence, atomic, order or scope.
func WalkUsage(p *pass.Pass, visit func(ast.Node, Usage) bool) {
	if !slices.ContainsFunc(p.Files(), func(f *token.File) bool { return slices.ContainsFunc(f.Words, HintsAtAtomics) }) {
		return
	}
	usages := map[ast.Node]Usage{}
	ast.Walk(p.Tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Statements:
			// The last statement of GNU's ({ ... }) gives its value.
			ast.Walk(n, func(inner ast.Node) bool {
				if s, ok := inner.(*ast.ExprStmt); ok {
					usages[s.X] = ValueUsed
				}
				return true
			})
		case *ast.Block:
			for _, stmt := range n.List {
				if s, ok := stmt.(*ast.ExprStmt); ok && !p.InDirective(s.Start) {
					noteUsage(usages, s.X, OwnLine)
				}
			}
		case *ast.ExprStmt:
			if p.HasSemicolon(n) {
				noteUsage(usages, n.X, valueUnused)
			}
		}
		return visit(node, usages[node])
	})
}

func noteUsage(usages map[ast.Node]Usage, x ast.Expr, u Usage) {
	if _, noted := usages[x]; !noted {
		usages[x] = u
	}
}

// HintsAtAtomics reports whether a word may be a fence, an atomic, an order or a scope.
func HintsAtAtomics(word string) bool {
	return slices.ContainsFunc([]string{"atom", "ATOMIC", "fence", "memory_order", "_scope", "_SCOPE_"}, func(part string) bool {
		return strings.Contains(word, part)
	})
}

// RewriteAtomic replaces an operation by pieces, among which are its operands. It keeps the comments
// in the rest, and claims the names there.
func RewriteAtomic(p *pass.Pass, n ast.Node, parts ...any) {
	span, pieces := n.Range(), p.WithComments(n, parts...)
	for _, t := range p.Tokens.Within(span) {
		if !pass.Shows(pieces, t.Span) {
			p.Claimed[t.Start] = true
		}
	}
	// With the last parenthesis apart, another rule's edit of the whole call goes around this one.
	if last := spans.Between(span.End-1, span.End); p.LastToken(span).Kind == token.RParen && !pass.Shows(pieces, last) {
		span.End--
		p.Remove(last)
	}
	p.Replace(span, pieces...)
}

// Invocation returns the pieces of a call. Arguments that are nil are left out.
func Invocation(function any, args ...any) []any {
	pieces, separator := []any{function, "("}, ""
	for _, arg := range args {
		if arg != nil {
			pieces, separator = append(pieces, separator, arg), ", "
		}
	}
	return append(pieces, ")")
}

// Prefixed returns the pieces of a cast or a prefix operator with its operand.
func Prefixed(p *pass.Pass, prefix string, x ast.Expr) []any {
	switch x := x.(type) {
	case *ast.Unary:
		if strings.HasSuffix(prefix, ")") || x.Op == "*" {
			return []any{prefix, x}
		}
	case *ast.Cast:
		return []any{prefix, x}
	}
	return []any{prefix, p.Operand(x)}
}

// Pointee returns the pieces of *pointer, and addressOf those of &object.
func Pointee(p *pass.Pass, pointer ast.Expr) []any {
	if u, ok := pointer.(*ast.Unary); ok && u.Op == "&" {
		return []any{u.X}
	}
	return Prefixed(p, "*", pointer)
}

// AddressOf returns the pieces of &object.
func AddressOf(p *pass.Pass, object ast.Expr) []any {
	if u, ok := object.(*ast.Unary); ok && u.Op == "*" {
		return p.Operand(u.X)
	}
	return Prefixed(p, "&", object)
}

// Enclosed puts parentheses around an expression whose value is used.
func Enclosed(u Usage, pieces ...any) []any {
	if u == ValueUsed {
		return []any{"(", pieces, ")"}
	}
	return pieces
}

// Uncast returns a pointer without its C-style cast from another pointer.
func Uncast(p *pass.Pass, pointer ast.Expr) ast.Expr {
	if c, ok := pointer.(*ast.Cast); ok && p.Info.TypeOf(c.X).IsDerived() {
		return c.X
	}
	return pointer
}

// MayHaveEffects reports whether leaving out one of some expressions could change what the code does.
func MayHaveEffects(p *pass.Pass, list ...ast.Expr) (effects bool) {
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

// AfterSettings evaluates the order and scope that an operation no longer takes, if they have effects.
func AfterSettings(p *pass.Pass, a sema.Atomic, u Usage, operation any) any {
	var pieces []any
	for _, arg := range []ast.Expr{a.Flags, a.OrderArg, a.FailureArg, a.ScopeArg} {
		if MayHaveEffects(p, arg) {
			pieces = append(pieces, Prefixed(p, "(void)", arg), ", ")
		}
	}
	if pieces == nil {
		return operation
	}
	return Enclosed(u, pieces, operation)
}

// Compares reports whether an operation has an order for failure too.
func Compares(op sema.Operation) bool {
	return op == sema.OpCompareExchange || op == sema.OpCompareExchangeWeak
}

// HipBuiltin returns the pieces of a call of __hip_atomic_*. Its names are HIP's in CUDA too, where a support header has them.
func HipBuiltin(a sema.Atomic, pointer, value any) []any {
	var failure any
	if Compares(a.Operation) {
		failure = pass.PrintedFor(ast.HIP, &ast.OrderName{Order: a.Failure})
	}
	return Invocation("__hip_atomic_"+a.Operation.Stem(), pointer, a.Expected, value,
		pass.PrintedFor(ast.HIP, &ast.OrderName{Order: a.Order}), failure, pass.PrintedFor(ast.HIP, &ast.ScopeName{Scope: a.Scope}))
}

// ValueOperand returns the pieces of an operation's value, or nil.
func ValueOperand(p *pass.Pass, a sema.Atomic) any {
	if a.ByAddress && a.Value != nil {
		return Pointee(p, a.Value)
	}
	return a.Value
}

// IntoResult assigns the old value, in the forms that take a pointer for it.
func IntoResult(p *pass.Pass, a sema.Atomic, u Usage, operation []any) []any {
	if a.Result == nil {
		return operation
	}
	return Enclosed(u, Pointee(p, a.Result), " = ", operation)
}

// ScopeNumbers gives the values in the source. A name that is not an operation's argument keeps
// its value, since the program may compare it with a number from anywhere.
var ScopeNumbers = map[string]string{
	"__HIP_MEMORY_SCOPE_SINGLETHREAD": "1", "__HIP_MEMORY_SCOPE_WAVEFRONT": "2", "__HIP_MEMORY_SCOPE_WORKGROUP": "3",
	"__HIP_MEMORY_SCOPE_AGENT": "4", "__HIP_MEMORY_SCOPE_SYSTEM": "5",
	"__NV_THREAD_SCOPE_THREAD": "0", "__NV_THREAD_SCOPE_BLOCK": "1", "__NV_THREAD_SCOPE_CLUSTER": "2",
	"__NV_THREAD_SCOPE_DEVICE": "3", "__NV_THREAD_SCOPE_SYSTEM": "4",
	"__MEMORY_SCOPE_SYSTEM": "0", "__MEMORY_SCOPE_DEVICE": "1", "__MEMORY_SCOPE_WRKGRP": "2",
	"__MEMORY_SCOPE_WVFRNT": "3", "__MEMORY_SCOPE_SINGLE": "4",
	"thread_scope_system": "0", "thread_scope_device": "1", "thread_scope_block": "2", "thread_scope_thread": "10",
}

// NumberedScope writes a scope's name as its number in the source, with a comment.
func NumberedScope(name string) string {
	return ScopeNumbers[name] + " /* " + sema.NamedScope(name).String() + " scope */"
}
