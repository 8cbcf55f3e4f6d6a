package sema

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
)

// orderNumbers is the same for GCC's built-ins, nvcc's and clang's OpenCL.
var orderNumbers = map[string]ast.Order{"0": ast.Relaxed, "1": ast.Acquire, "2": ast.Acquire, "3": ast.Release, "4": ast.AcqRel, "5": ast.SeqCst}

// NamedOrder returns the order that an unqualified name of any dialect stands for.
func NamedOrder(name string) (ast.Order, bool) {
	for _, prefix := range []string{"memory_order_", "__ATOMIC_", "__NV_ATOMIC_"} {
		rest, ok := strings.CutPrefix(name, prefix)
		if !ok {
			continue
		}
		for _, order := range []ast.Order{ast.Relaxed, ast.Acquire, ast.Release, ast.AcqRel, ast.SeqCst} {
			if strings.EqualFold(rest, order.String()) {
				return order, true
			}
		}
		return ast.Acquire, strings.EqualFold(rest, "consume")
	}
	return ast.Relaxed, false
}

// builtinScopes holds nvcc's names and clang's. A cluster widens to the device.
var builtinScopes = map[string]ast.Scope{
	"__MEMORY_SCOPE_SINGLE": ast.ScopeThread, "__MEMORY_SCOPE_WVFRNT": ast.ScopeWarp, "__MEMORY_SCOPE_WRKGRP": ast.ScopeBlock,
	"__MEMORY_SCOPE_DEVICE": ast.ScopeDevice, "__MEMORY_SCOPE_SYSTEM": ast.ScopeSystem,
	"__NV_THREAD_SCOPE_THREAD": ast.ScopeThread, "__NV_THREAD_SCOPE_BLOCK": ast.ScopeBlock, "__NV_THREAD_SCOPE_CLUSTER": ast.ScopeDevice,
	"__NV_THREAD_SCOPE_DEVICE": ast.ScopeDevice, "__NV_THREAD_SCOPE_SYSTEM": ast.ScopeSystem,
}

// hipScopes holds the numbers of __hip_atomic_* and the strings of __builtin_amdgcn_fence.
var hipScopes = map[string]ast.Scope{
	"1": ast.ScopeThread, "2": ast.ScopeWarp, "3": ast.ScopeBlock, "4": ast.ScopeDevice, "5": ast.ScopeSystem,
	`"singlethread"`: ast.ScopeThread, `"wavefront"`: ast.ScopeWarp, `"workgroup"`: ast.ScopeBlock,
	`"agent"`: ast.ScopeDevice, `""`: ast.ScopeSystem,
}

// NamedScope returns the scope that an unqualified name of any dialect stands for, or ScopeNone.
func NamedScope(name string) ast.Scope {
	if strings.HasPrefix(name, "thread_scope_") {
		name = libcuPrefix + name
	}
	return max(dialect.Scope(name), builtinScopes[name])
}

func (in *Info) orderOf(x ast.Expr) (ast.Order, bool) {
	if words, known := in.constantWords(x, 0); known && len(words) == 1 {
		if order, ok := NamedOrder(words[0]); ok {
			return order, true
		}
		if order, ok := orderNumbers[words[0]]; ok {
			return order, true
		}
	}
	return ast.SeqCst, false
}

func (t *Typer) scopeOf(x ast.Expr, family Family) (ast.Scope, bool) {
	if words, known := t.constantWords(x, 0); known && len(words) == 1 {
		scope := NamedScope(words[0])
		if scope == ast.ScopeNone && family == HIPBuiltin {
			scope = hipScopes[strings.NewReplacer("-one-as", "", "one-as", "").Replace(words[0])]
		}
		if scope != ast.ScopeNone {
			return scope, true
		}
	}
	return ast.ScopeSystem, false
}

// constantWords returns the names and literals that an expression may stand for, through
// macros and constants. There are several if #if branches differ.
func (t *Typer) constantWords(x ast.Expr, depth int) (words []string, known bool) {
	if _, operand := castOperands(x); operand != nil {
		return t.constantWords(operand, depth)
	}
	switch x := x.(type) {
	case *ast.Paren:
		return t.constantWords(x.X, depth)
	case *ast.Literal:
		return []string{x.Text}, true
	case *ast.ScopeName:
		return []string{strings.TrimSpace(x.Text[strings.LastIndexByte(x.Text, ':')+1:])}, true
	case *ast.Ident, *ast.Qualified:
		if q, ok := x.(*ast.Qualified); ok && LastName(q.Scope) == "memory_order" {
			return []string{"memory_order_" + strings.TrimPrefix(LastName(q), "memory_order_")}, true
		}
		return t.in.wordsOfName(LastName(x), t.Resolve(x), depth+1)
	}
	return nil, false
}

func (in *Info) wordsOfName(name string, symbols []*Symbol, depth int) (words []string, known bool) {
	const deepest = 6
	defs := in.Macros.Lookup(name)
	if depth > deepest {
		return nil, false
	}
	if defs == nil && symbols == nil {
		return []string{name}, true
	}
	for _, def := range defs {
		last, ok := soleOperand(def.File, def.Body)
		more, known := in.wordsOfName(last, in.Global(last), depth+1)
		if !ok || !known || def.Function || isDefault(def) {
			return nil, false
		}
		words = append(words, more...)
	}
	for _, s := range symbols {
		if _, imported := s.Node.(*ast.Using); imported {
			words = append(words, name)
			continue
		}
		if !s.isConstant() {
			return nil, false
		}
		more, known := in.under(s.Info, nil).constantWords(s.Declarator.Init, depth)
		if !known {
			return nil, false
		}
		words = append(words, more...)
	}
	slices.Sort(words)
	return slices.Compact(words), true
}

func (s *Symbol) isConstant() bool {
	if s.Declarator == nil || s.Declarator.Init == nil {
		return false
	}
	// The host may write to CUDA's constant memory, so that keyword alone does not count.
	fixed := HasKeyword(s.Specs, "const") || HasKeyword(s.Specs, "constexpr")
	return s.Kind == Enumerator || fixed && (s.Kind == Variable || s.Kind == Field && HasKeyword(s.Specs, "static"))
}

// soleOperand returns the last word of a macro's body that is one name or literal, perhaps in parentheses.
func soleOperand(file *token.File, body []token.Token) (last string, ok bool) {
	for i, t := range body {
		switch t.Kind {
		case token.LParen, token.RParen, token.Scope:
		case token.Ident, token.Number, token.String:
			if last != "" && body[i-1].Kind != token.Scope {
				return "", false
			}
			last = file.Text(t.Span)
		default:
			return "", false
		}
	}
	return last, last != ""
}

// isDefault recognises a #define that follows a test of its own name, and so yields to a -D.
func isDefault(def *macro.Definition) bool {
	if def.Directive.First == 0 {
		return false
	}
	before, ok := def.File.DirectiveAt(def.File.Tokens[def.Directive.First-1].Start)
	return ok && strings.HasPrefix(before.Name, "if") && slices.ContainsFunc(def.File.Operands(before), func(t token.Token) bool {
		return def.File.Spelling(t) == def.Name
	})
}
