package ast

// A Type is a type with no name declared: the operand of a cast, a template's argument.
type Type struct {
	Span
	Specs   []Spec
	Derived []Derivation
}

// A Keyword is a specifier that is one plain word: int, const, static, typedef.
type Keyword struct {
	Span
	Text string
}

// A SpaceSpec is an address space's keyword, or an attribute that says only that.
// Text is its spelling in the source, if any.
//
// Among a declaration's specifiers, CUDA's and HIP's spellings place the variable.
// OpenCL's qualify the type, and so what a pointer points to; a space among a
// Pointer's Specs places that pointer. Without Text, the File's Dialect decides,
// and without that, the space qualifies the type.
type SpaceSpec struct {
	Span
	Space  Space
	Number int // the N of address_space(N), for SpaceNumbered
	Text   string
}

// An ExecutionSpec marks a function as a kernel, or as running on the host or
// the device. Text is its spelling in the source, if any.
type ExecutionSpec struct {
	Span
	Execution Execution
	Text      string
}

// A TypeName is a type given by a name, or by a Call of decltype or typeof.
type TypeName struct {
	Span
	Name Expr
}

// An Attribute is Name(Args) among specifiers: __attribute__, __declspec, alignas,
// __launch_bounds__, noexcept. Name is empty for [[Args]]. The inner parentheses
// of __attribute__((...)) are not a node.
type Attribute struct {
	Span
	Name string
	Args []Expr
}

// A MacroSpec is a macro among specifiers. X is an Ident or a Call.
type MacroSpec struct {
	Span
	X Expr
}

// A Record is a struct, class or union.
type Record struct {
	Span
	Keyword string
	Attrs   []Spec
	Name    Expr
	Final   bool
	Bases   []*Type
	Body    *Block // nil unless it is defined here
}

// An Enum is an enumeration.
type Enum struct {
	Span
	Keyword       string // "class" or "struct" if it is scoped
	Attrs         []Spec
	Name          Expr
	Base          *Type
	Defined       bool
	Enumerators   []*Declarator
	TrailingComma bool
}

func (*Keyword) spec()       {}
func (*SpaceSpec) spec()     {}
func (*ExecutionSpec) spec() {}
func (*TypeName) spec()      {}
func (*Attribute) spec()     {}
func (*MacroSpec) spec()     {}
func (*Record) spec()        {}
func (*Enum) spec()          {}

// A Pointer is *, & or && with the qualifiers after it. Class is set in Class::*.
type Pointer struct {
	Span
	Op    string
	Class Expr
	Specs []Spec
}

// An Array is [Specs Len].
type Array struct {
	Span
	Specs []Spec
	Len   Expr
}

// A Signature is a parameter list with what follows it: (Params) Specs -> Result.
type Signature struct {
	Span
	Params []*Param
	Specs  []Spec
	Result *Type
}

// A Grouping is a pair of parentheses around the steps before it, as in (*p)[3].
// Specs are those just inside the opening one.
type Grouping struct {
	Span
	Specs []Spec
}

// A Pack is the ... before a parameter pack's name.
type Pack struct{ Span }

func (*Pointer) derivation()   {}
func (*Array) derivation()     {}
func (*Signature) derivation() {}
func (*Grouping) derivation()  {}
func (*Pack) derivation()      {}
