package sema

import (
	"slices"
	"sort"
	"strings"
	"unique"

	"github.com/kernport/kernport/grammar/ast"
)

// A ScopeKind is what a scope belongs to.
type ScopeKind uint8

// The kinds of scope.
const (
	NamespaceScope ScopeKind = iota
	ClassScope
	EnumScope
	TemplateScope
	BlockScope // also a function, a prototype, a loop or a macro's body
)

// A Scope is a stretch of one file in which names are declared.
type Scope struct {
	Kind ScopeKind
	// isTransparent is set if its members count as its parent's: an inline or unnamed namespace, or an anonymous union.
	isTransparent bool
	// hasConversion is set for a class with an operator T().
	hasConversion bool
	ast.Span
	Name string
	// Parent is nil for the global namespace.
	Parent *Scope
	// Symbol declares the class or enumeration. It is nil if the file cannot see that.
	Symbol *Symbol

	id scopeID
	// around is the nearest of the file's regions that holds this one.
	around *Scope
	// owner is the class or namespace of a member that is defined here, outside it.
	owner *Scope
	// ordered holds a class's data members, or a template's parameters.
	ordered []*Symbol
}

// A scopeID is the same for all the scopes that open one namespace or define one class, in any file.
type scopeID struct {
	path unique.Handle[scopePath]
	// only is set instead for a scope that no other can reopen.
	only *Scope
}

type scopePath struct {
	parent unique.Handle[scopePath]
	name   string
}

var global = &Scope{}

// Same reports whether two scopes are one namespace, class or block.
func (s *Scope) Same(other *Scope) bool {
	return s == other || s.id == other.id && s.hasMembers() && other.hasMembers()
}

func (s *Scope) hasMembers() bool { return s.Kind < TemplateScope }

// Prefix spells what qualifies a member of the scope, as in "a::B::".
func (s *Scope) Prefix() string {
	var parts []string
	for ; s.Parent != nil; s = s.Parent {
		if s.hasMembers() && !s.isTransparent {
			parts = append(parts, s.Name+"::")
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

// declaring returns the scope that gets what is declared here: a template's own holds only its parameters.
func (s *Scope) declaring() *Scope {
	for s.Kind == TemplateScope {
		s = s.Parent
	}
	return s
}

// identify gives a scope the identity of its qualified name, if it has one.
func (s *Scope) identify() {
	switch parent := s.Parent.declaring(); {
	case s.isTransparent:
		s.id = parent.id
	case s.Name == "" || !parent.hasMembers() || parent.id.only != nil:
		s.id = scopeID{only: s}
	default:
		s.id = scopeID{path: unique.Make(scopePath{parent.id.path, s.Name})}
	}
}

// next returns where an unqualified name is looked for after this region.
func (s *Scope) next() *Scope {
	switch {
	case s.owner != nil:
		return s.owner
	case s.around != nil:
		return s.around
	}
	return s.Parent
}

// namespace returns the innermost namespace that is or holds the scope.
func (s *Scope) namespace() *Scope {
	for s.Kind != NamespaceScope {
		s = s.Parent
	}
	return s
}

func (s *Scope) encloses(inner *Scope) bool {
	for inner != nil && !s.Same(inner) {
		inner = inner.Parent
	}
	return inner != nil
}

// template returns the innermost template that is or holds the scope, or nil.
func (s *Scope) template() *Scope {
	for s != nil && s.Kind != TemplateScope {
		s = s.Parent
	}
	return s
}

// regionAt returns the innermost region that holds pos.
func (in *Info) regionAt(pos ast.Pos) *Scope {
	if i := sort.Search(len(in.regions), func(i int) bool { return in.regions[i].Start > pos }); i > 0 {
		for s := in.regions[i-1]; s != nil; s = s.around {
			if s.Contains(pos) {
				return s
			}
		}
	}
	return global
}
