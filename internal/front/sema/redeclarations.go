package sema

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
)

// IsOutOfLine reports whether a member is declared outside its class or namespace, by a qualified name.
func (s *Symbol) IsOutOfLine() bool {
	return qualifierOf(s.declaredName()) != nil && s.written.declaring().Kind != ClassScope
}

// IsSpecialization reports whether a function's declaration is an explicit specialization or instantiation.
func (s *Symbol) IsSpecialization() bool { return s.Template && s.head() == nil }

// Home returns what the symbol is a member of. For a friend, that is the namespace around the class.
func (s *Symbol) Home() *Scope {
	if s.Scope.Kind == ClassScope && !s.IsClassMember() && qualifierOf(s.declaredName()) == nil {
		return s.Scope.namespace()
	}
	return s.Scope
}

// Redeclares reports whether two functions of one name and scope surely have the same signature.
func (in *Info) Redeclares(a, b *Symbol) bool {
	x, y := a.Declarator.Signature(), b.Declarator.Signature()
	if a == b {
		return true
	}
	if !a.IsClassMember() && a.Template != b.Template || HasKeyword(x.Specs, "const") != HasKeyword(y.Specs, "const") {
		return false
	}
	if a.ownHead() != nil && b.ownHead() != nil && len(a.ownHead().ordered) != len(b.ownHead().ordered) {
		return false
	}
	return slices.Equal(in.signatureKey(a), in.signatureKey(b))
}

// signatureKey spells a function's parameters, and a template's result too, since templates may differ in that alone.
func (in *Info) signatureKey(s *Symbol) (key []string) {
	spell := func(specs []ast.Spec, steps []ast.Derivation) string {
		t := in.DeclaredBeside(s, specs, steps)
		if t.IsArray() {
			t = derived(Pointer, t.Elem())
		} else if !t.Reference {
			t = t.unqualified()
		}
		text := t.String()
		if name := TypeName(specs); name != nil && (!t.Base().Known() && t.Base().Kind != Generic || len(t.Base().Args()) > 0 || t.Base().Kind == Opaque) &&
			(t.Base().Symbol == nil || t.Base().Symbol != s.Scope.Symbol) {
			text += " " + s.Info.tree.Source[name.Range().Start:name.Range().End]
		}
		if t.Reference {
			text += "&"
		}
		return text
	}
	for _, param := range s.Declarator.Signature().Params {
		if !HasKeyword(param.Specs, "void") || len(param.Declarator.Derived) > 0 {
			key = append(key, spell(param.Specs, param.Declarator.Derived))
		}
	}
	if s.Template && !s.IsClassMember() {
		key = append(key, spell(s.Specs, s.Declarator.Derived[1:]))
	}
	return key
}

// Methods returns a class's own member functions of a name, in a list that the caller may change.
func (in *Info) Methods(class Type, name string) []*Symbol {
	if class.Kind != Named || class.Symbol.body == nil {
		return nil
	}
	return slices.Clone(filter(in.declaredIn(class.Symbol.body, name), func(s *Symbol) bool { return s.Kind == Func }))
}

// Subobjects returns the types of a class's bases and data members.
func (in *Info) Subobjects(class Type) []Type {
	types := slices.Clone(in.bases(class))
	for _, field := range in.Fields(class) {
		types = append(types, in.boundType(field, class.bindings()))
	}
	return types
}
