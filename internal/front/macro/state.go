package macro

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// A State is the macros that are in force at one point of a preprocessor's run.
// The zero State has none, and knows everything: what it has not been told of is not defined.
type State struct {
	table Table
	// bodiless holds the names that are Undefined or Unknown.
	bodiless map[string]Binding
	// Outside speaks for the names that have no binding, such as the compiler's macros and those
	// that a flag may set. If it is set, a query such as __has_builtin(x) has no known answer.
	Outside func(name string) (defined, value Value)
	// Finds answers __has_include. If it is nil, the operator is not defined.
	Finds func(token.Include) Value
}

// A Binding is what a State holds for one name. The zero Binding leaves the name to Outside.
type Binding struct {
	def                    *Definition
	isUndefined, isUnknown bool
}

// The bindings of a name that surely is no macro, and of one that may be any or none.
var (
	Undefined = Binding{isUndefined: true}
	Unknown   = Binding{isUnknown: true}
)

// NewState returns a State with no macros, whose Scope remembers a failed expansion.
func NewState() *State { return &State{table: Table{overflow: new(ast.Span)}} }

// Binding returns what the state holds for a name.
func (s *State) Binding(name string) Binding {
	if defs := s.table.byName.Get(name); defs != nil {
		return Binding{def: defs[0]}
	}
	return s.bodiless[name]
}

// Bind replaces what the state holds for a name.
func (s *State) Bind(name string, b Binding) {
	if b.def != nil {
		s.table.byName.Set(name, []*Definition{b.def})
		return
	}
	if s.bodiless == nil {
		s.bodiless = map[string]Binding{}
	}
	s.table.byName.Set(name, nil)
	s.bodiless[name] = b
}

// Effect returns the name that a #define or an #undef binds, and its binding. Any other directive gives "".
func Effect(file *token.File, d token.Directive) (name string, b Binding) {
	switch operands := file.Operands(d); {
	case len(operands) == 0:
	case d.Name == "define":
		return file.Spelling(operands[0]), Binding{def: define(file, d, operands)}
	case d.Name == "undef":
		return file.Spelling(operands[0]), Undefined
	}
	return "", b
}

// Apply carries out a #define or an #undef.
func (s *State) Apply(file *token.File, d token.Directive) {
	if name, b := Effect(file, d); name != "" {
		s.Bind(name, b)
	}
}

// Defined reports whether a name surely is a macro.
func (s *State) Defined(name string) bool {
	defined, _ := s.unexpanded(name)
	return defined.IsTrue()
}

// Meaning says whether a name is a macro, and what it is worth in a condition.
func (s *State) Meaning(name string) (defined, value Value) {
	defined, _ = s.unexpanded(name)
	return defined, s.evaluate([]Token{{Kind: token.Ident, Text: name}})
}

// unexpanded is Meaning for a name that is left in a condition once macros are expanded.
func (s *State) unexpanded(name string) (defined, value Value) {
	switch b := s.Binding(name); {
	case b.def != nil, name == hasInclude && s.Finds != nil:
		return Truth(true), Truth(false)
	case b.isUnknown:
		return Value{}, Value{}
	case b.isUndefined || s.Outside == nil:
		return Truth(false), Truth(false)
	}
	return s.Outside(name)
}

// Scope returns the macros that are in force. It changes with the state.
func (s *State) Scope() Scope { return Scope{&s.table} }
