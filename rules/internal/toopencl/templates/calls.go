package templates

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
)

func (w *rewriter) call(call *ast.Call) {
	callee := sema.Called(call)
	n := partsOf(callee)
	if w.foldsLimit(call) || w.constructs(call, call.Fun, call.Args) {
		return
	}
	defer w.walkAll(call.Args)
	w.callsMethod(call, n.text())
	symbols, isSure := w.it.Candidates(call)
	s := firstTemplate(symbols)
	switch {
	case s != nil && s.Kind == sema.Func && s.Name != s.Scope.Name:
		w.function(call, callee)
		return
	case n.object != nil && (symbols == nil || !isSure) && w.hasMemberTemplate(n.text()) && !w.it.Owner(callee.(*ast.Member)).IsConcrete():
		w.failToTell(n.id, n.text())
	case symbols != nil && symbols[0].Kind == sema.Func:
		w.follow(call, symbols)
	case w.templates["operator()"] && (symbols == nil && n.id == nil || symbols != nil && !symbols[0].IsType()):
		w.operator(call, "()", callee)
	}
	w.walk(call.Fun)
}

func (w *rewriter) hasMemberTemplate(name string) bool {
	return w.templates[name] && slices.ContainsFunc(w.Info.Named(name), func(s *sema.Symbol) bool { return s.IsTemplate() && s.IsClassMember() })
}

// foldsLimit writes the likes of std::numeric_limits<T>::max() as a constant.
func (w *rewriter) foldsLimit(call *ast.Call) bool {
	limit, of := w.it.Limit(call)
	if limit == "" {
		return false
	}
	text := realLimit(limit, of)
	if c, ok := w.it.Evaluate(call); ok {
		text = w.spell(call).constant(c)
	}
	if text != "" {
		w.decide(call)
		w.replace(call, text)
	}
	return text != ""
}

// constructs writes T(x), T{x} and T() for a type that is no class as a cast, since its name may have several words.
func (w *rewriter) constructs(whole, name ast.Expr, args []ast.Expr) bool {
	if written, ok := name.(*ast.Type); ok && written.Derived == nil && sema.TypeName(written.Specs) != nil {
		name = sema.TypeName(written.Specs)
	}
	if partsOf(name).id == nil || partsOf(name).object != nil || len(args) > 1 {
		return false
	}
	if partsOf(name).instance != nil && len(args) == 0 && w.it.Resolve(name) == nil {
		if c, isTrait := w.it.Evaluate(whole); isTrait {
			w.decide(whole)
			w.replace(whole, w.spell(whole).constant(c))
			return true
		}
	}
	t, ok := w.replacedType(name)
	if !ok || !t.IsArithmetic() && t.Kind != sema.Pointer {
		return false
	}
	t.Const, t.Volatile = false, false
	cast, span := "("+w.spell(name).typed(t)+")", whole.Range()
	before, after := cast+"(", ")"
	if len(args) == 1 && isPrimary(args[0]) && w.Macros.Lookup(sema.LastName(args[0])) == nil {
		before, after = cast, ""
	}
	if next := w.Tokens.Spelling(w.Tokens.At(w.Tokens.Index(span.End))); t.Kind == sema.Pointer && (next == "[" || next == "->") || w.followsSizeof(span.Start) {
		before, after = "("+before, after+")"
	}
	if len(args) == 0 {
		w.replace(whole, cast+"0")
		return true
	}
	w.replace(spans.Between(span.Start, args[0].Range().Start), before)
	w.walk(args[0])
	w.replace(spans.Between(args[0].Range().End, span.End), after)
	return true
}

func (w *rewriter) followsSizeof(pos ast.Pos) bool {
	return w.Tokens.Spelling(w.Tokens.At(w.Tokens.Index(pos)-1)) == "sizeof"
}

func isPrimary(x ast.Expr) bool {
	switch x.(type) {
	case *ast.Ident, *ast.Literal, *ast.Paren, *ast.Index, *ast.Member:
		return true
	}
	return false
}

// function rewrites a call or a name that may mean a function template.
func (w *rewriter) function(use, name ast.Expr) {
	n := partsOf(name)
	call, isCall := use.(*ast.Call)
	s, ok := w.it.Chosen(use)
	w.decide(use)
	switch hasRival := isCall && n.instance == nil && n.object == nil && isToolkitFunction(n.text()) && (s.Symbol == nil || s.Symbol.IsGlobal()); {
	case hasRival && (ok && s.Symbol == nil || w.toolkitWins(call, n.text())):
		w.parts(n)
	case hasRival && ok && s.Symbol.IsTemplate() && !w.takesClass(call), !ok, s.Symbol == nil:
		w.failToTell(name, n.text())
	case !s.Symbol.IsTemplate():
		w.follow(use, []*sema.Symbol{s.Symbol})
		w.parts(n)
	case w.isHostFunction(s.Symbol.Node.(ast.Stmt)):
		w.fail(name, "`%s` is a host function", n.text())
	case isCall && lacksDefault(s.Symbol, len(call.Args)):
		w.fail(name, "the default arguments of `%s` are not in its definition", n.text())
	default:
		if it := w.instance(s, name); it != nil {
			w.refer(name, it)
		}
	}
}

func lacksDefault(f *sema.Symbol, given int) bool {
	params := f.Declarator.Signature().Params
	return given < len(params) && params[given].Declarator.Init == nil && (params[given].Declarator.Derived != nil || !sema.HasKeyword(params[given].Specs, "void"))
}

// isToolkitFunction reports whether the toolkit has functions of a name, which overloading may prefer to the user's template.
func isToolkitFunction(name string) bool {
	_, isMath := dialect.MathFunction(name)
	return isMath || dialect.ResultOf(name) != "" || sema.AtomicFamily(name) == sema.Runtime
}

// toolkitWins reports whether one of the toolkit's functions takes a call's arguments as they are.
func (w *rewriter) toolkitWins(call *ast.Call, name string) bool {
	_, isMath := dialect.MathFunction(name)
	isMinMax := name == "min" || name == "max"
	for _, arg := range call.Args {
		t := w.it.TypeOf(arg)
		isTaken := t.Is("float", "double") && !strings.HasSuffix(name, "f") || isMinMax && t.IsInteger() && sema.Identical(t, t.Promoted()) || name == "abs" && t.Is("int", "long", "long long")
		if !isTaken || !sema.Identical(t, w.it.TypeOf(call.Args[0])) {
			return false
		}
	}
	return isMinMax && len(call.Args) == 2 || name == "abs" && len(call.Args) == 1 || isMath && !isMinMax && len(call.Args) == 1
}

// takesClass reports whether a call has an argument that the toolkit's functions do not take.
func (w *rewriter) takesClass(call *ast.Call) bool {
	return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		t := w.it.TypeOf(arg)
		return t.Base().Kind == sema.Named && !t.Base().IsEnum() || t.Kind == sema.Vector
	})
}

// follow puts a copy after the functions that it calls, which its arguments may bring in from later in the text.
func (w *rewriter) follow(use ast.Node, candidates []*sema.Symbol) {
	isLater := func(s *sema.Symbol) bool {
		return s.Kind == sema.Func && s.Start > w.it.home.Range().End && !s.IsClassMember() && !s.IsTemplate()
	}
	if !w.it.isCopy || !slices.ContainsFunc(candidates, isLater) {
		return
	}
	if s, ok := w.it.Chosen(use); ok && s.Symbol != nil {
		candidates = []*sema.Symbol{s.Symbol}
	}
	for _, s := range candidates {
		if isLater(s) {
			all := w.Info.Named(s.Name)
			first := all[slices.IndexFunc(all, func(other *sema.Symbol) bool {
				return other.Kind == sema.Func && other.Scope.Same(s.Scope) && w.Info.Redeclares(other, s)
			})]
			w.spell(use).require(need{place: first.Start})
		}
	}
}

// operator instantiates the operator template that an expression calls. Its copies are overloads, so the expression stays.
func (w *rewriter) operator(use ast.Expr, op string, operands ...ast.Expr) {
	name := "operator" + op
	if w.methods[name] && op != "()" && w.mayBeClass(operands[0]) {
		w.callsMethod(use, name)
	}
	candidates := w.Info.Named(name)
	if candidates == nil || !w.templates[name] && !w.it.isCopy || !slices.ContainsFunc(operands, w.mayBeClass) {
		return
	}
	if !w.templates[name] {
		if slices.ContainsFunc(operands, func(x ast.Expr) bool { return w.it.TypeOf(x).Known() }) {
			w.follow(use, candidates)
		}
		return
	}
	switch s, ok := w.it.Chosen(use); {
	case !ok || slices.ContainsFunc(operands, func(x ast.Expr) bool { return !w.it.TypeOf(x).Known() }):
		w.failToTell(use, name)
	case s.Symbol == nil:
	case !s.Symbol.IsTemplate():
		w.follow(use, candidates)
	default:
		if it := w.instance(s, use); it != nil {
			w.decide(use)
			w.spell(use).require(need{copy: it})
		}
	}
}

func (w *rewriter) mayBeClass(x ast.Expr) bool {
	t := w.it.TypeOf(x)
	return x != nil && !t.IsArithmetic() && !t.IsDerived()
}
