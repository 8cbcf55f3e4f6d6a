package sema

import (
	"slices"
	"sort"

	"github.com/kernport/kernport/grammar/ast"
)

// Lookup returns what an unqualified name refers to at pos, or nil.
func (in *Info) Lookup(name string, pos ast.Pos) *Symbol {
	if found := in.Overloads(name, pos); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Overloads is Lookup with every declaration in the scope where the name is found.
func (in *Info) Overloads(name string, pos ast.Pos) []*Symbol {
	return in.followed(in.unqualified(in, name, pos))
}

// Resolve returns the symbols that a name expression may refer to.
func (t *Typer) Resolve(name ast.Expr) []*Symbol { return t.resolve(name).symbols }

// A meaning is what a name refers to.
type meaning struct {
	symbols []*Symbol
	// bindings give the arguments of the templates that hold the symbols.
	bindings *bindings
	// isUnsure is set if it is not known which specialization of a class has the member.
	isUnsure bool
	// isDependent is set if the answer waits for a template's arguments.
	isDependent bool
}

func (t *Typer) resolve(name ast.Expr) meaning {
	switch n := name.(type) {
	case *ast.Ident:
		symbols := t.in.followed(t.in.unqualified(t.home, n.Name, n.Start))
		if t.bindings != nil && len(symbols) == 1 && symbols[0].IsTemplateParameter() && t.bindings.of(symbols[0]).Named() != nil {
			return meaning{symbols: t.bindings.of(symbols[0]).Named()}
		}
		return t.inherited(symbols, n.Start)
	case *ast.Instance:
		return t.resolve(n.Name)
	case *ast.Paren:
		return t.resolve(n.X)
	case *ast.Qualified:
		if n == t.nested.name {
			return t.nested.meaning
		}
		m := t.resolveQualified(n)
		if t.in.work <= maxWork {
			t.nested.name, t.nested.meaning = n, m
		}
		return m
	}
	return meaning{}
}

func (t *Typer) resolveQualified(name *ast.Qualified) meaning {
	namespace, class := t.qualifier(name.Scope)
	if namespace != nil {
		return meaning{symbols: t.in.followed(t.in.inNamespace(namespace, LastName(name.Name)))}
	}
	return t.in.member(class, LastName(name.Name))
}

// qualifier reads what stands before a ::, which is a namespace or a type.
func (t *Typer) qualifier(name ast.Expr) (namespace *Scope, class Type) {
	if name == nil {
		return global, class
	}
	if !t.in.enter() {
		return nil, class
	}
	defer t.in.leave()
	m := t.resolve(name)
	if i := slices.IndexFunc(m.symbols, func(s *Symbol) bool { return s.Kind == Namespace }); i >= 0 {
		s := m.symbols[i]
		if alias := s.Node.(*ast.Namespace).Alias; alias != nil {
			return t.under(s.Info, nil).qualifier(alias)
		}
		return s.body, class
	}
	if len(m.symbols) > 0 && m.symbols[0].Local && !m.symbols[0].IsType() && m.symbols[0].Scope.Kind == BlockScope && m.symbols[0].Kind != MacroParameter {
		// A variable does not hide a type before ::.
		return nil, t.tagged(name)
	}
	return nil, t.typeMeant(name, m)
}

// unqualified looks up a name that is written in the file home.
func (in *Info) unqualified(home *Info, name string, pos ast.Pos) []*Symbol {
	local := home.localAt(name, pos)
	if local != nil && (!home.hasLocalClass || local[0].Scope.Kind == TemplateScope) {
		return local
	}
	all := in.everywhere(name)
	if len(all) == 0 {
		return local
	}
	// A name that is declared only later, or in a dependent base, is the last resort: a macro's body may mean it.
	var lastResort []*Symbol
	innermost, opened := home.regionAt(pos), in.openedWith(all, name)
	for s := innermost; s != nil; s = s.next() {
		if local != nil && (s.Kind == NamespaceScope || s.Start <= local[0].Start) {
			return local
		}
		if !s.hasMembers() {
			continue
		}
		found, isDoubtful := in.among(all, s, name), false
		if s.Kind == NamespaceScope {
			isDoubtful = found != nil && found[0].Info == home && found[0].Start > pos && found[len(found)-1].Info == home
			for _, namespace := range opened {
				if !s.Same(namespace) && s.encloses(namespace) && in.isOpenedBetween(innermost, s, namespace, place{home, pos}) {
					found, isDoubtful = joined(found, in.among(all, namespace, name)), false
				}
			}
		} else if found == nil && s.Symbol != nil {
			m := in.inBases(in.classOf(s), name)
			found, isDoubtful = m.symbols, m.isDependent
		}
		if found != nil && !isDoubtful {
			return found
		}
		if lastResort == nil {
			lastResort = found
		}
	}
	return lastResort
}

// InDependentBase returns the members that a name means only if lookup enters a base that depends on a template's
// parameters, which standard C++ does not. It also returns the name of the class that has that base.
func (in *Info) InDependentBase(name string, pos ast.Pos) (members []*Symbol, class string) {
	found := in.unqualified(in, name, pos)
	if len(found) == 0 || found[0].Scope.Kind != ClassScope {
		return nil, ""
	}
	for s := in.regionAt(pos); s != nil && !s.Same(found[0].Scope); s = s.next() {
		if s.Kind != ClassScope || s.Symbol == nil {
			continue
		}
		if m := in.inBases(in.classOf(s), name); m.isDependent && slices.Contains(m.symbols, found[0]) {
			return found, s.Name
		}
	}
	return nil, ""
}

func (in *Info) localAt(name string, pos ast.Pos) []*Symbol {
	locals := in.locals[name]
	if i := sort.Search(len(locals), func(i int) bool { return locals[i].Start > pos }); i > 0 {
		if pos < locals[i-1].Scope.End {
			return locals[i-1 : i : i]
		}
		for s := locals[i-1].hides; s != nil; s = s.hides {
			if pos < s.Scope.End {
				return []*Symbol{s}
			}
		}
	}
	return nil
}

// inherited adds the template arguments to the result of an unqualified lookup. A base class has its own.
func (t *Typer) inherited(symbols []*Symbol, pos ast.Pos) meaning {
	if len(symbols) > 0 && symbols[0].Scope.Kind == ClassScope && symbols[0].Scope.template() != nil {
		for s := t.home.regionAt(pos); s != nil && !s.Same(symbols[0].Scope); s = s.next() {
			if s.Kind != ClassScope || s.Symbol == nil {
				continue
			}
			if m := t.in.inBases(t.classOf(s), symbols[0].Name); m.symbols != nil {
				return m
			}
		}
	}
	return meaning{symbols: symbols, bindings: t.bindings}
}

// followed replaces using declarations with what they name, if that is in view.
func (in *Info) followed(symbols []*Symbol) []*Symbol {
	if len(symbols) > 2*crowd || !slices.ContainsFunc(symbols, (*Symbol).isImported) || !in.enter() {
		return symbols
	}
	defer in.leave()
	var found []*Symbol
	for _, s := range symbols {
		var named []*Symbol
		if s.isImported() {
			names := s.Node.(*ast.Using).Names
			name := names[slices.IndexFunc(names, func(name ast.Expr) bool { return name.Range().Contains(s.Start) })]
			// A member's type needs the arguments of its class, and using Base::Base names constructors.
			if namespace, _ := in.under(s.Info, nil).qualifier(qualifierOf(name)); namespace != nil && !namespace.Same(s.Scope) {
				named = in.followed(in.inNamespace(namespace, s.Name))
			}
		}
		if named == nil {
			named = []*Symbol{s}
		}
		found = append(found, named...)
	}
	return found
}

// Limits of one look through declarations, which may be a cycle in bad code.
const (
	maxNesting = 64
	maxWork    = 2000
)

// enter reports whether one more declaration may be looked into. If so, the caller must leave.
func (in *Info) enter() bool {
	if in.nesting == 0 {
		in.work = 0
	}
	if in.work++; in.nesting == maxNesting || in.work > maxWork {
		return false
	}
	in.nesting++
	in.allWork++
	return true
}

func (in *Info) leave() { in.nesting-- }
