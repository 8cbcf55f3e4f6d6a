package nvcconly

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// LooseSyntax mends small liberties.
var LooseSyntax = rule{
	Name: "loose-syntax",
	Doc: "Rewrites a qualifier between an operator's name and its parameters, a member that is declared with its class's name, a macro that touches a string, " +
		"a default argument outside a class template, " +
		"this-> in a constant, and in device code a literal that does not fit its array, a pointer that is ordered against 0 and a case label that jumps past an initializer.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Words: []string{"this"}, EveryFile: true},
	When:    (*pass.Pass).IsGPUSource,
	Nodes: hooks{
		pass.On(func(p *pass.Pass, n *ast.Function) { moveQualifiers(p, n, n.Specs, n.Declarator) }),
		pass.On(func(p *pass.Pass, n *ast.Declaration) {
			if len(n.Declarators) == 1 {
				moveQualifiers(p, n, n.Specs, n.Declarators[0])
			}
		}),
		pass.On(dropOwnClass),
		pass.On(moveDefaultArguments),
		pass.On(castNarrowedLiterals),
		pass.On(nameClassInConstant),
		pass.On(comparePointerForEquality),
		pass.On(encloseCases),
	},
	Finish: separateMacrosFromStrings,
}

func moveQualifiers(p *pass.Pass, n ast.Node, specs []ast.Spec, d *ast.Declarator) {
	for _, spec := range d.Attrs {
		if signature := d.Signature(); signature != nil && spec.Range().Start < signature.Start {
			p.Insert(afterStandardAttributes(p, n.Range().Start, specs), p.Text(spec)+" ")
			p.Remove(spans.Between(p.Tokens.At(p.Tokens.Index(spec.Range().Start)-1).End, spec.Range().End))
		}
	}
}

// moveDefaultArguments mends template <class T> void A<T>::f(int n = 0) {}.
func moveDefaultArguments(p *pass.Pass, f *ast.Function) {
	name, isQualified := f.Declarator.Name.(*ast.Qualified)
	if !isQualified || f.Declarator.Signature() == nil || name.Scope == nil || !strings.HasSuffix(p.Text(name.Scope), ">") {
		return
	}
	members := p.Info.Named(sema.LastName(name))
	own := slices.IndexFunc(members, func(s *sema.Symbol) bool { return s.Node == f })
	declared := slices.IndexFunc(members, func(s *sema.Symbol) bool {
		return own >= 0 && s.Kind == sema.Func && !s.IsOutOfLine() && s.Declarator.Signature() != nil && s.Home().Same(members[own].Home()) && p.Info.Redeclares(s, members[own])
	})
	for i, param := range f.Declarator.Signature().Params {
		value := param.Declarator.Init
		if value == nil {
			continue
		}
		p.Remove(spans.Between(p.Tokens.At(p.Tokens.Index(value.Range().Start)-2).End, value.Range().End))
		if declared < 0 {
			p.Warn(report.NvccOnly, value, "this default argument is dropped, since clang takes it only in the class")
			p.Advise(value, "if a call leaves the argument out, give the default in the class")
		} else if params := members[declared].Declarator.Signature().Params; i < len(params) && params[i].Declarator.Init == nil {
			p.Insert(params[i].End, " = "+p.Text(value))
		}
	}
}

// dropOwnClass mends struct A { int A::f(); }.
func dropOwnClass(p *pass.Pass, class *ast.Record) {
	if class.Body == nil {
		return
	}
	for _, member := range class.Body.List {
		if t, ok := member.(*ast.Template); ok {
			member = t.Decl
		}
		var specs []ast.Spec
		var name ast.Expr
		switch m := member.(type) {
		case *ast.Function:
			specs, name = m.Specs, m.Declarator.Name
		case *ast.Declaration:
			if len(m.Declarators) == 1 && m.Declarators[0].Signature() != nil {
				specs, name = m.Specs, m.Declarators[0].Name
			}
		}
		if q, ok := name.(*ast.Qualified); ok && q.Scope != nil && sema.LastName(q.Scope) == sema.LastName(class.Name) && !sema.HasKeyword(specs, "friend") {
			p.Remove(spans.Between(q.Start, q.Name.Range().Start))
		}
	}
}

// nameClassInConstant mends this->N where a constant is needed. N can only be static there.
func nameClassInConstant(p *pass.Pass, n *ast.Member) {
	if this, ok := n.X.(*ast.Ident); !ok || this.Name != "this" || !needsConstant(p, n) {
		return
	}
	if class := p.Info.Owner(n); class.Kind == sema.Named && !class.IsUnnamed() {
		p.Replace(spans.Between(n.Start, p.Tokens.At(p.Tokens.Index(n.Start)+1).End), class.Symbol.Name+"::")
	}
}

func needsConstant(p *pass.Pass, member *ast.Member) bool {
	var inner ast.Node = member
	isLength := false
	for outer := range p.Ancestors() {
		switch n := outer.(type) {
		case *ast.Case:
			return true
		case *ast.Instance:
			return inner != n.Name
		case *ast.Unary:
			if n.Op == "sizeof" {
				return false
			}
		case *ast.Call:
			if name := sema.LastName(n.Fun); name == "static_assert" || name == "decltype" {
				return name == "static_assert"
			}
		case *ast.Array:
			isLength = true
		case *ast.If:
			return n.Constexpr && inner == n.Cond
		case *ast.Declaration:
			// The host's arrays may have a variable length, but then no initializer.
			isInitialized := !isDataMember(p, member) && slices.ContainsFunc(n.Declarators, func(d *ast.Declarator) bool { return d.Init != nil && d.Contains(member.Start) })
			return sema.HasKeyword(n.Specs, "constexpr") || isLength && (isInitialized || p.Info.ExecutionAt(n.Start)&ast.OnDevice != 0)
		case *ast.Block, *ast.New:
			return false
		}
		inner = outer
	}
	return false
}

// equalityFor gives the test that means the same as ordering a pointer against a 0 on its right.
var equalityFor = map[string]string{">": "!=", "<=": "=="}

func comparePointerForEquality(p *pass.Pass, n *ast.Binary) {
	zero, ok := n.Y.(*ast.Literal)
	if !ok || zero.Text != "0" || equalityFor[n.Op] == "" || p.Info.ExecutionAt(n.Start)&ast.OnDevice == 0 {
		return
	}
	if t := p.Info.TypeOf(n.X); t.Kind == sema.Pointer && !t.Varies {
		p.Replace(p.Tokens.At(p.Tokens.Index(n.X.Range().End)), equalityFor[n.Op])
	}
}

// encloseCases keeps the later labels of a switch from jumping past a variable's initializer.
func encloseCases(p *pass.Pass, n *ast.Switch) {
	body, ok := n.Body.(*ast.Block)
	if !ok || p.Info.ExecutionAt(n.Start)&ast.OnDevice == 0 {
		return
	}
	var label ast.Stmt
	for rest := body.List; ; {
		next := slices.IndexFunc(rest, func(s ast.Stmt) bool { _, is := s.(*ast.Case); return is })
		if next < 0 {
			return
		}
		if label != nil {
			encloseCase(p, label.Range(), rest[:next], spans.Between(rest[next].Range().Start, body.End))
		}
		label, rest = rest[next], rest[next+1:]
	}
}

// encloseCase puts one case's statements in braces or, if later cases use its variables, makes their initializers assignments.
func encloseCase(p *pass.Pass, label ast.Span, statements []ast.Stmt, later ast.Span) {
	var initialized []*ast.Declaration
	isUsedLater := false
	for _, s := range statements {
		if n, ok := s.(*ast.Declaration); ok {
			for _, d := range n.Declarators {
				isUsedLater = isUsedLater || mentions(p, later, func(word string) bool { return word != "" && word == sema.LastName(d.Name) })
			}
			if !sema.HasKeyword(n.Specs, "static") && slices.ContainsFunc(n.Declarators, func(d *ast.Declarator) bool { return d.Init != nil }) {
				initialized = append(initialized, n)
			}
		}
	}
	if initialized == nil {
		return
	}
	if !isUsedLater && p.BranchAround(label.Start) == p.BranchAround(later.Start) {
		p.Insert(label.End, " {")
		p.Insert(later.Start, "}"+separator(p, later.Start))
		return
	}
	for _, n := range initialized {
		d := n.Declarators[0]
		if t := p.Info.Declared(n.Specs, d.Derived); len(n.Declarators) > 1 || !d.Assign || t.Const || t.Reference || sema.HasKeyword(n.Specs, "auto") ||
			sema.HasKeyword(n.Specs, "constexpr") || !t.IsArithmetic() && t.Kind != sema.Pointer && t.Kind != sema.Vector && t.Kind != sema.Generic {
			refuse(p, n, "declare it before the switch", "a later case label jumps past this initializer, which clang rejects")
		} else {
			p.Insert(p.Tokens.At(p.Tokens.Index(d.Init.Range().Start)-2).End, ";"+separator(p, n.Start)+sema.LastName(d.Name))
		}
	}
}

// separateMacrosFromStrings mends "%"PRIu64, where clang reads the macro as a literal's suffix.
func separateMacrosFromStrings(p *pass.Pass) {
	tokens := p.Tokens.Tokens
	for i := range tokens {
		t := &tokens[i]
		if t.Kind != token.String {
			continue
		}
		end := t.Start + ast.Pos(strings.LastIndexByte(p.Tokens.Text(t.Span), '"')+1)
		suffix := p.Tokens.Source[end:t.End]
		if next := p.Tokens.At(i + 1); suffix == "" && next.Start == end {
			suffix = p.Spelling(i + 1)
		}
		if suffix != "" && (p.Macros.Lookup(suffix) != nil || strings.HasPrefix(suffix, "PRI") || strings.HasPrefix(suffix, "SCN") || suffix == "__FILE__") {
			p.Insert(end, " ")
		}
	}
}
