package ast

// A Declaration declares variables, types or functions, without a function body.
type Declaration struct {
	Span
	Specs       []Spec
	Declarators []*Declarator
}

// A Function is a function's definition.
type Function struct {
	Span
	Specs      []Spec
	Declarator *Declarator
	OldParams  []Stmt // the declarations of a K&R definition
	Inits      []Expr // a constructor's member initializers
	Body       *Block
	Handlers   []*Catch // of a function try block
}

// A Declarator is one name of a declaration with what belongs to it alone.
type Declarator struct {
	Span
	Name    Expr // nil if abstract
	Derived []Derivation
	Attrs   []Spec
	Width   Expr // of a bit field
	Assign  bool // Init follows an =
	Init    Expr
}

// A Param is a declaration of one name with no semicolon: a parameter of a
// function or template, or a variable in a condition. The ... of a variadic
// function is a Param with no Specs and a Pack.
type Param struct {
	Span
	Template   *Template // of a template template parameter; its Decl is nil
	Specs      []Spec
	Declarator *Declarator
}

// A Template is template <Params> Decl.
type Template struct {
	Span
	// Instantiation is set for template Decl, with no angle brackets.
	Instantiation bool
	Extern        bool
	Params        []*Param
	Decl          Stmt
}

// A Namespace is namespace Name { Decls }, or namespace Name = Alias;.
type Namespace struct {
	Span
	Inline bool
	Attrs  []Spec
	Name   Expr
	Alias  Expr
	Decls  []Stmt
}

// A Linkage is extern "C" with one declaration, or several in braces.
type Linkage struct {
	Span
	Language string // with its quotes
	Braced   bool
	Decls    []Stmt
}

// Using is using Names;, using namespace Names;, or using Names = Type;.
type Using struct {
	Span
	Namespace bool
	Typename  bool
	Names     []Expr
	Attrs     []Spec
	Type      *Type
}

func (*Declaration) stmt() {}
func (*Function) stmt()    {}
func (*Template) stmt()    {}
func (*Namespace) stmt()   {}
func (*Linkage) stmt()     {}
func (*Using) stmt()       {}

// Signature returns the declarator's parameter list if it declares a function, or else nil.
func (d *Declarator) Signature() *Signature {
	for _, step := range d.Derived {
		if _, grouping := step.(*Grouping); !grouping {
			signature, _ := step.(*Signature)
			return signature
		}
	}
	return nil
}
