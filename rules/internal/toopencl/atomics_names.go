package toopencl

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
)

// findSettingMacros gives OpenCL's names to the macros that are only ever an operation's order or scope.
// Any other is left with its number, and the operations that use it get what it stands for.
func (l *atomicLowering) findSettingMacros() {
	if l.CLStd == dialect.CL12 || !l.IsUnit() {
		return
	}
	uses := map[string]int{}
	meaning.WalkUsage(l.Pass, func(node ast.Node, _ meaning.Usage) bool {
		if call, ok := node.(*ast.Call); ok {
			if a, ok := l.atomicCall(call); ok && a.OrderKnown && a.ScopeKnown && a.Order|a.Failure == a.Order {
				for _, arg := range []ast.Expr{a.OrderArg, a.FailureArg, a.ScopeArg} {
					uses[sema.LastName(arg)]++
				}
			}
		}
		return true
	})
	l.settingMacros = map[string]bool{}
	for _, def := range l.Macros[0].All {
		if uses[def.Name] == 0 || len(l.Macros.Lookup(def.Name)) > 1 {
			continue
		}
		mentions := 0
		l.EachUse(def.Name, func(int) { mentions++ })
		if name := settingName(def); name != nil && mentions == uses[def.Name]+1 {
			l.settingMacros[def.Name] = true
			meaning.RewriteAtomic(l.Pass, spans.Between(def.Body[0].Start, def.Body[len(def.Body)-1].End), name)
		}
	}
}

// settingName returns the order or scope that a macro's body ends in, or nil.
func settingName(def *macro.Definition) ast.Expr {
	for i := len(def.Body) - 1; i >= 0; i-- {
		if def.Body[i].Kind == token.RParen {
			continue
		}
		word := def.File.Spelling(def.Body[i])
		if order, ok := sema.NamedOrder(word); ok {
			return &ast.OrderName{Order: order}
		}
		if scope := sema.NamedScope(word); scope != ast.ScopeNone {
			return &ast.ScopeName{Scope: scope}
		}
		break
	}
	return nil
}

// orderValues gives the numbers that every spelling of an order has in the source.
var orderValues = map[string]string{"relaxed": "0", "consume": "1", "acquire": "2", "release": "3", "acq_rel": "4", "seq_cst": "5"}

// lowerOtherNames deals with the names outside the operations that were rewritten.
func (l *atomicLowering) lowerOtherNames() {
	l.EachWord(func(_ token.Word, text string) bool { return meaning.HintsAtAtomics(text) }, func(i int) {
		t, name := l.Tokens.At(i), l.Spelling(i)
		if l.Claimed[t.Start] || l.IsMember(i) || l.DefinesAt(i) || l.Info.ExecutionAt(t.Start) == ast.OnHost || l.isOwnName(name, t) {
			return
		}
		first := i
		for l.Qualifier(first) >= 0 {
			first = l.Qualifier(first)
		}
		inLibcu := l.Spelling(first) == "cuda" || first == i && l.mayUseLibcu()
		if first != i && !inLibcu {
			return
		}
		if inLibcu && (name == "memory_order" || name == "thread_scope") && l.Kind(i+1) == token.Scope {
			if name += "_" + strings.TrimPrefix(l.Spelling(i+2), name+"_"); l.Kind(i+2) == token.Ident {
				i += 2
			}
		}
		l.lowerName(name, spans.Between(l.Tokens.At(first).Start, l.Tokens.At(i).End), inLibcu)
	})
}

func (l *atomicLowering) isOwnName(name string, at ast.Node) bool {
	if s := l.Info.Lookup(name, at.Range().Start); s != nil {
		_, imported := s.Node.(*ast.Using)
		return !imported
	}
	return l.Macros.Lookup(name) != nil
}

func (l *atomicLowering) lowerName(name string, span ast.Span, inLibcu bool) {
	_, isOrder := sema.NamedOrder(name)
	family, reserved := sema.AtomicFamily(name), strings.HasPrefix(name, "__")
	switch {
	case isOrder && (inLibcu || reserved):
		order := strings.ToLower(name[len(name)-len("relaxed"):])
		meaning.RewriteAtomic(l.Pass, span, orderValues[order]+" /* "+order+" */")
	case meaning.ScopeNumbers[name] != "" && (inLibcu || reserved):
		meaning.RewriteAtomic(l.Pass, span, meaning.NumberedScope(name))
	case inLibcu && (name == "memory_order" || name == "thread_scope"):
		meaning.RewriteAtomic(l.Pass, span, "int")
	case name == "ATOMIC_FLAG_INIT":
		meaning.RewriteAtomic(l.Pass, span, "0")
	case family != 0 && family < sema.OpenCL1 && l.isAliasBody(span):
		// The calls through the alias are rewritten, and nothing refers to it any more.
		l.Claimed[span.Start] = true
	case family != 0 && family < sema.OpenCL1, l.Text(span) != name && strings.HasPrefix(name, "atomic"):
		l.Fail(report.UnsupportedAtomic, span, "`%s` is translated only where its operands and their class can be read", l.Text(span))
		meaning.RewriteAtomic(l.Pass, span, l.Text(span))
	}
}

// isAliasBody reports whether a name is all of a macro whose every use is a call.
func (l *atomicLowering) isAliasBody(span ast.Span) bool {
	for _, def := range l.Macros[0].All {
		if def.Function || len(def.Body) != 1 || def.Body[0].Span != span {
			continue
		}
		rewritten := true
		l.EachUse(def.Name, func(i int) { rewritten = rewritten && (l.DefinesAt(i) || l.Claimed[l.Tokens.At(i).Start]) })
		return rewritten
	}
	return false
}
