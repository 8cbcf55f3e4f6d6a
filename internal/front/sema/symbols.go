package sema

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sieve"
	"github.com/kernport/kernport/internal/front/token"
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
	// Local is set for a name that is visible only in a function, prototype or template.
	Local bool
	// Template is set if the keyword template begins its declaration.
	Template bool
	// Span is the name's, in the file that Info is of.
	ast.Span
	Info *Info
	// Scope is what it is a member of, even if it is defined outside that.
	Scope *Scope
	// Node declares it: a Declaration, Function, Param, Record, Enum, Using or Namespace.
	Node       ast.Node
	Specs      []ast.Spec
	Declarator *ast.Declarator

	// written is the scope that its declaration stands in, and body the one that it opens.
	written, body *Scope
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
func (s *Symbol) IsGlobal() bool { return s.Scope.Same(global) }

// IsClassMember reports whether the symbol is a member of a class, and not merely its friend.
func (s *Symbol) IsClassMember() bool {
	return s.Scope.Kind == ClassScope && !HasKeyword(s.Specs, "friend")
}

// QualifiedName spells the name with its namespaces and classes.
func (s *Symbol) QualifiedName() string {
	if s.Local {
		return s.Name
	}
	return s.Scope.Prefix() + s.Name
}

func (s *Symbol) isConstructor() bool {
	return s.Kind == Func && s.Scope.Kind == ClassScope && s.Name == s.Scope.Name
}

// isImported reports whether a using declaration brings in the name.
func (s *Symbol) isImported() bool {
	using, ok := s.Node.(*ast.Using)
	return ok && using.Type == nil
}

// isRedeclared reports whether #if branches declare a local twice in one scope.
func (s *Symbol) isRedeclared() bool {
	return s.hides != nil && s.hides.Kind == s.Kind && s.hides.Scope.Span == s.Scope.Span
}

// head returns the scope of the template parameters that begin its declaration, or nil.
func (s *Symbol) head() *Scope {
	if s.Template && s.written.Kind == TemplateScope {
		return s.written
	}
	return nil
}

// declaredName returns its name as the declaration writes it.
func (s *Symbol) declaredName() ast.Expr {
	if record, ok := s.Node.(*ast.Record); ok {
		return record.Name
	}
	if s.Declarator != nil {
		return s.Declarator.Name
	}
	return nil
}

// Info holds the facts about one file.
type Info struct {
	// Typer reads templates as they are written.
	*Typer
	Dialect ast.Dialect
	Macros  macro.Scope
	// Gaps holds the elements of tables that are not in the tree.
	Gaps token.Gaps
	// Includes holds the files that this one includes, directly or not.
	Includes []*Info
	// Members holds the symbols that are not local, and Functions the definitions, in source order.
	Members   []*Symbol
	Functions []*Function
	// Whole is set if the tree lacks some bodies, and gives the facts about a tree that has all.
	// It gives nil if those bodies name no template of the file.
	Whole func() *Info
	// IsIncluded tells whether other files include this one, whatever its extension. It may be nil.
	IsIncluded func() bool

	tree    *ast.File
	members sieve.Map[[]*Symbol]
	locals  map[string][]*Symbol
	// regions holds the scopes that matter to the lookup of members, and the templates, in source order.
	regions       []*Scope
	directives    []usingDirective
	hasLocalClass bool
	// enums gives each enumeration's symbol, also where it has no name.
	enums map[*ast.Enum]*Symbol
	// crowded files the members again, by scope and name, where more than a crowd share a name.
	crowded map[memberKey][]*Symbol
	// crowdedTypeNames holds those of these names that some type has.
	crowdedTypeNames map[string]bool

	// The rest is worked out on demand, and never for an outline.

	// visible remembers the members of a name here and in the includes, if those are many.
	visible map[string][]*Symbol
	// crowdedTargets remembers what a call may reach, where more than a crowd of symbols have its name.
	crowdedTargets map[symbolList]*targets
	opened         *openedNamespaces
	symbolTypes    map[boundSymbol]*symbolType
	constants      map[boundSymbol]Constant
	baseTypes      map[boundSymbol][]Type
	rivalMembers   map[rivalKey][]*Symbol
	macroUses      *macroUses
	instances      map[*Scope][]*Typer
	// nesting counts the declarations being looked into, and work those since nesting was last 0.
	nesting, work int
	// allWork counts all that were ever looked into.
	allWork int
}

type memberKey struct {
	scope scopeID
	name  string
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
	return in.locals[name] != nil || len(in.everywhere(name)) > 0
}

// Global returns the symbols of a name in the global namespace.
func (in *Info) Global(name string) []*Symbol { return in.declaredIn(global, name) }

// declaredIn returns the members of a name that the file and its includes declare in one scope.
func (in *Info) declaredIn(scope *Scope, name string) []*Symbol {
	return in.among(in.everywhere(name), scope, name)
}

// among is declaredIn for a caller that has all the members of the name.
func (in *Info) among(all []*Symbol, scope *Scope, name string) []*Symbol {
	owned := func(symbols []*Symbol) []*Symbol {
		return filter(symbols, func(s *Symbol) bool { return s.Scope.id == scope.id })
	}
	if len(all) <= crowd {
		return owned(all)
	}
	var found []*Symbol
	for _, info := range append([]*Info{in}, in.Includes...) {
		more := info.crowded[memberKey{scope.id, name}]
		if len(info.members.Get(name)) <= crowd {
			more = owned(info.members.Get(name))
		}
		found = joined(found, more)
	}
	return found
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
		all = joined(all, header.members.Get(name))
	}
	return all
}

// joined appends to a list that came from here or from filter, so it never writes to one that an outline shares.
func joined(symbols, more []*Symbol) []*Symbol {
	if symbols == nil {
		return slices.Clip(more)
	}
	return append(symbols, more...)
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
