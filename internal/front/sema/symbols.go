package sema

import (
	"slices"
	"sort"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sieve"
)

// A Kind is what a symbol declares.
type Kind uint8

// The kinds of symbol.
const (
	Variable Kind = iota
	Parameter
	Field
	Enumerator
	Func
	Alias // typedef or using
	Tag   // struct, class, union or enum
	TypeParameter
	Namespace
	MacroParameter
)

// A Symbol is one declaration of a name.
type Symbol struct {
	Name string
	Kind Kind
	// Span is the name's, in the file that Info is of.
	ast.Span
	Info *Info
	// Owner is the namespace or class that it is a member of, as in "a::B::".
	Owner string
	// Local is set for a name that is visible only in a function, prototype or template.
	Local    bool
	Template bool
	// Node declares it: a Declaration, Function, Param, Record, Enum, Using or Namespace.
	Node       ast.Node
	Specs      []ast.Spec
	Declarator *ast.Declarator

	visibleUntil ast.Pos
	// hides is the local of the same name whose scope holds this one's.
	hides *Symbol
}

// IsType reports whether the symbol names a type.
func (s *Symbol) IsType() bool { return s.Kind == Alias || s.Kind == Tag || s.Kind == TypeParameter }

// IsDefinition reports whether the symbol is a function with its body.
func (s *Symbol) IsDefinition() bool {
	_, is := s.Node.(*ast.Function)
	return is
}

// IsGlobal reports whether the symbol is a member of the global namespace.
func (s *Symbol) IsGlobal() bool { return !s.Local && s.Owner == "" }

// A region is text whose unqualified names are looked up in a namespace or class.
type region struct {
	ast.Span
	owner string
	outer *region
}

// Info holds the facts about one file.
type Info struct {
	Dialect ast.Dialect
	Macros  macro.Scope
	// Includes holds the files that this one includes, directly or not.
	Includes []*Info
	// Members holds the symbols that are not local, and Functions the definitions, in source order.
	Members   []*Symbol
	Functions []*Function

	members sieve.Map[[]*Symbol]
	locals  map[string][]*Symbol
	// fields gives the data members by their record's name.
	fields  func() map[string][]*Symbol
	regions []*region
	// crowded files the members again, by owner and name, where more than a crowd share a name.
	crowded map[[2]string][]*Symbol
	// crowdedTypeNames holds those of these names that some type has.
	crowdedTypeNames map[string]bool
	// visible remembers the members of a name here and in the includes, if those are many.
	visible map[string][]*Symbol
	// crowdedTargets remembers what a call may reach, where more than a crowd of symbols have its name.
	crowdedTargets map[symbolList]*targets
	// opened lists the namespaces that a using directive names.
	opened []string
	bases  map[string][]string
	types  map[ast.Expr]Type
	// deducing guards against auto x = x.
	deducing map[*Symbol]bool
	// resolving guards against typedef struct S S.
	resolving map[*Symbol]bool
}

const crowd = 32

// Named returns the file's own symbols of a name that are not local.
func (in *Info) Named(name string) []*Symbol { return in.members.Get(name) }

// NamesType reports whether any of Named's symbols is a type.
func (in *Info) NamesType(name string) bool {
	if symbols := in.Named(name); len(symbols) <= crowd {
		return slices.ContainsFunc(symbols, (*Symbol).IsType)
	}
	return in.crowdedTypeNames[name]
}

// Locals returns the file's local symbols of a name.
func (in *Info) Locals(name string) []*Symbol { return in.locals[name] }

// Declares reports whether the file or its includes declare a name in any scope that it can see.
func (in *Info) Declares(name string) bool {
	return in.locals[name] != nil || in.isMemberName(name)
}

// Lookup returns what an unqualified name refers to at pos, or nil.
func (in *Info) Lookup(name string, pos ast.Pos) *Symbol {
	if found := in.Overloads(name, pos); len(found) > 0 {
		return found[0]
	}
	return nil
}

// Overloads is Lookup with every declaration in the scope where the name is found.
func (in *Info) Overloads(name string, pos ast.Pos) []*Symbol {
	locals := in.locals[name]
	if i := sort.Search(len(locals), func(i int) bool { return locals[i].Start > pos }); i > 0 {
		if pos < locals[i-1].visibleUntil {
			return locals[i-1 : i]
		}
		for s := locals[i-1].hides; s != nil; s = s.hides {
			if pos < s.visibleUntil {
				return []*Symbol{s}
			}
		}
	}
	if !in.isMemberName(name) {
		return nil
	}
	for owner := in.ownerAt(pos); ; owner = enclosing(owner) {
		if found := in.membersOf(lastPart(owner), name, 0); found != nil {
			return found
		}
		if owner == "" {
			return in.inOpenedNamespaces(name)
		}
	}
}

// Qualified returns the symbols that scope::name may refer to. An empty scope is the global one.
func (in *Info) Qualified(scope, name string) []*Symbol {
	owned := func(symbols []*Symbol) []*Symbol {
		return filter(symbols, func(s *Symbol) bool { return ownedBy(s, scope) })
	}
	if all := in.everywhere(name); len(all) <= crowd {
		return owned(all)
	}
	var found []*Symbol
	for _, info := range append([]*Info{in}, in.Includes...) {
		more := info.crowded[[2]string{scope, name}]
		if len(info.members.Get(name)) <= crowd {
			more = owned(info.members.Get(name))
		}
		if found == nil {
			found = slices.Clip(more)
		} else {
			found = append(found, more...)
		}
	}
	return found
}

func (in *Info) isMemberName(name string) bool { return len(in.everywhere(name)) > 0 }

// Resolve returns the symbols that a name expression may refer to.
func (in *Info) Resolve(name ast.Expr) []*Symbol {
	switch n := name.(type) {
	case *ast.Ident:
		return in.Overloads(n.Name, n.Start)
	case *ast.Instance:
		return in.Resolve(n.Name)
	case *ast.Paren:
		return in.Resolve(n.X)
	case *ast.Qualified:
		return in.Qualified(LastName(n.Scope), LastName(n.Name))
	}
	return nil
}

func (in *Info) everywhere(name string) []*Symbol {
	if in.visible == nil {
		return in.gather(name)
	}
	all, known := in.visible[name]
	if !known {
		all = in.gather(name)
		in.visible[name] = all
	}
	return all
}

func (in *Info) gather(name string) []*Symbol {
	all := slices.Clip(in.members.Get(name))
	for _, header := range in.Includes {
		if more := header.members.Get(name); all == nil {
			all = slices.Clip(more)
		} else {
			all = append(all, more...)
		}
	}
	return all
}

func filter(symbols []*Symbol, keep func(*Symbol) bool) []*Symbol {
	if len(symbols) > 0 && !slices.ContainsFunc(symbols, func(s *Symbol) bool { return !keep(s) }) {
		return slices.Clip(symbols)
	}
	var kept []*Symbol
	for _, s := range symbols {
		if keep(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// membersOf finds a name in a class or namespace, or failing that in a base class. A base
// class, or the class of an out-of-line member, is known by its last part only.
func (in *Info) membersOf(class, name string, depth int) []*Symbol {
	const deepestInheritance = 8
	found := in.Qualified(class, name)
	if found != nil || class == "" || depth == deepestInheritance {
		return found
	}
	for i := -1; i < len(in.Includes); i++ {
		info := in
		if i >= 0 {
			info = in.Includes[i]
		}
		for _, base := range info.bases[class] {
			if found := in.membersOf(base, name, depth+1); base != class && found != nil {
				return found
			}
		}
	}
	return nil
}

func (in *Info) inOpenedNamespaces(name string) []*Symbol {
	all := in.everywhere(name)
	opensIt := func(info *Info) bool {
		return slices.ContainsFunc(info.opened, func(namespace string) bool { return in.Qualified(namespace, name) != nil })
	}
	if len(all) > crowd && !opensIt(in) && !slices.ContainsFunc(in.Includes, opensIt) {
		return nil
	}
	return filter(all, in.isOpened)
}

func (in *Info) isOpened(s *Symbol) bool {
	opens := func(info *Info) bool { return slices.Contains(info.opened, lastPart(s.Owner)) }
	return opens(in) || slices.ContainsFunc(in.Includes, opens)
}

func (in *Info) ownerAt(pos ast.Pos) string {
	i := sort.Search(len(in.regions), func(i int) bool { return in.regions[i].Start > pos })
	if i == 0 {
		return ""
	}
	for r := in.regions[i-1]; r != nil; r = r.outer {
		if r.Contains(pos) {
			return r.owner
		}
	}
	return ""
}

func ownedBy(s *Symbol, name string) bool { return lastPart(s.Owner) == name }

func enclosing(owner string) string {
	return strings.TrimSuffix(strings.TrimSuffix(owner, "::"), lastPart(owner))
}

func lastPart(owner string) string {
	owner = strings.TrimSuffix(owner, "::")
	return owner[strings.LastIndexByte(owner, ':')+1:]
}

// LastName returns the last identifier of a name such as a::b<c>, or "".
func LastName(name ast.Expr) string {
	if id := LastIdent(name); id != nil {
		return id.Name
	}
	return ""
}

// LastIdent is LastName's node, or nil.
func LastIdent(name ast.Expr) *ast.Ident {
	switch n := name.(type) {
	case *ast.Ident:
		return n
	case *ast.Qualified:
		return LastIdent(n.Name)
	case *ast.Instance:
		return LastIdent(n.Name)
	}
	return nil
}

// Path spells a name without its template arguments or leading ::, as in "cuda::atomic".
// Rules ask at each :: of a name, so one of very many parts is cut to "...::y::z".
func Path(name ast.Expr) string {
	const mostParts = 16
	return lastParts(name, mostParts)
}

func lastParts(name ast.Expr, count int) string {
	if count == 0 {
		return "..."
	}
	if q, ok := name.(*ast.Qualified); ok && q.Scope != nil {
		return lastParts(q.Scope, count-1) + "::" + LastName(q.Name)
	}
	return LastName(name)
}
