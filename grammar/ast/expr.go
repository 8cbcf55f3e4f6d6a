package ast

// An Ident is an unqualified name. That includes this, true, nullptr, a
// destructor ("~Box"), an operator ("operator+=") and the ... of a fold.
type Ident struct {
	Span
	Name string
}

// Qualified is Scope::Name. Scope is nil in ::Name.
type Qualified struct {
	Span
	Scope    Expr
	Template bool // Scope::template Name
	Name     Expr
}

// An Instance is a template with its arguments: Name<Args>.
type Instance struct {
	Span
	Name Expr
	Args []Expr
}

// A Conversion is the name of a conversion function: operator Type.
type Conversion struct {
	Span
	Type *Type
}

// A Binding is the [a, b] of a structured binding.
type Binding struct {
	Span
	Names []Expr
}

// A LiteralKind tells literals apart.
type LiteralKind uint8

// The kinds of literal.
const (
	Number LiteralKind = iota
	String
	Char
)

// A Literal is a number, string or character, as written.
type Literal struct {
	Span
	Kind LiteralKind
	Text string
}

// Concat is adjacent strings, and macros that stand for strings.
type Concat struct {
	Span
	Parts []Expr
}

// Unary is a prefix or postfix operator. Op may be a word: sizeof, throw, delete[].
type Unary struct {
	Span
	Op      string
	X       Expr
	Postfix bool
}

// Binary is an infix operator, assignments and the comma included.
type Binary struct {
	Span
	Op   string
	X, Y Expr
}

// A Conditional is Cond ? Then : Else. Then is nil in GNU's a ?: b.
type Conditional struct {
	Span
	Cond, Then, Else Expr
}

// A Paren is an expression, or the type of a sizeof, in parentheses.
type Paren struct {
	Span
	X Expr
}

// A Call is Fun(Args): a call, a functional cast, or a use of a macro.
type Call struct {
	Span
	Fun  Expr
	Args []Expr
}

// A Launch is Kernel<<<Config>>>. It is the Fun of the Call that gives its arguments.
type Launch struct {
	Span
	Kernel Expr
	Config []Expr
	// Open and Close are the brackets, which may have spaces in them.
	Open, Close Span
}

// Index is X[Index].
type Index struct {
	Span
	X, Index Expr
}

// A Member is X.Name or X->Name.
type Member struct {
	Span
	X        Expr
	Arrow    bool
	Template bool // X.template Name
	Name     Expr
}

// A Cast is (Type)X. A named cast such as static_cast<T>(x) is a Call of an Instance.
type Cast struct {
	Span
	Type *Type
	X    Expr
}

// An InitList is {Elems} or Type{Elems}.
type InitList struct {
	Span
	Type          Expr
	Elems         []Expr
	TrailingComma bool
}

// Designated is .field = Value or [index] = Value in an InitList.
// Target is a chain of Member and Index whose innermost X is nil.
type Designated struct {
	Span
	Target Expr
	Assign bool
	Value  Expr
}

// A Lambda is [Captures] Specs (parameters) Body.
type Lambda struct {
	Span
	// Captures has the defaults as the Idents "=" and "&".
	Captures  []Expr
	Template  *Template // its Decl is nil
	Specs     []Spec
	Signature *Signature // nil without a parameter list
	Body      *Block
}

// New is new (Placement) Type, with an initializer in parentheses or braces.
type New struct {
	Span
	Global    bool
	Placement *Arguments
	Type      Expr
	Init      Expr
}

// Arguments is a list in parentheses that is not a call's: the initializer in T x(1, 2).
type Arguments struct {
	Span
	Args []Expr
}

// Statements is code where an expression is expected: a macro's argument, or
// what is inside the parentheses of GNU's ({ ... }).
type Statements struct {
	Span
	List []Stmt
}

// An Excerpt stands in a tree built by hand for an expression of some source,
// whose text is to be kept. Its span is that of X.
type Excerpt struct{ X Expr }

// Range returns the span of the expression.
func (e *Excerpt) Range() Span { return e.X.Range() }

func (*Excerpt) expr()     {}
func (*Ident) expr()       {}
func (*Qualified) expr()   {}
func (*Instance) expr()    {}
func (*Conversion) expr()  {}
func (*Binding) expr()     {}
func (*Literal) expr()     {}
func (*Concat) expr()      {}
func (*Unary) expr()       {}
func (*Binary) expr()      {}
func (*Conditional) expr() {}
func (*Paren) expr()       {}
func (*Call) expr()        {}
func (*Launch) expr()      {}
func (*Index) expr()       {}
func (*Member) expr()      {}
func (*Cast) expr()        {}
func (*InitList) expr()    {}
func (*Designated) expr()  {}
func (*Lambda) expr()      {}
func (*New) expr()         {}
func (*Arguments) expr()   {}
func (*Statements) expr()  {}
func (*Type) expr()        {}
