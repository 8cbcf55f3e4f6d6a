package ast

// A Pos is a byte offset into a file's source.
type Pos int32

// A Span is the source from Start up to End.
type Span struct{ Start, End Pos }

// Range returns the span itself. Nodes embed a Span to get this method.
func (s Span) Range() Span { return s }

// Contains reports whether pos is inside the span.
func (s Span) Contains(pos Pos) bool { return s.Start <= pos && pos < s.End }

// A Node is any part of the tree.
type Node interface{ Range() Span }

// An Expr is an expression. A Type is one too, since it can be an argument.
type Expr interface {
	Node
	expr()
}

// A Stmt is a statement or a declaration.
type Stmt interface {
	Node
	stmt()
}

// A Spec is one specifier of a declaration or type: static, int, __shared__, an attribute.
type Spec interface {
	Node
	spec()
}

// A Derivation is one step of a declarator from its name towards its specifiers.
// In *a[3] the steps are an Array, then a Pointer.
type Derivation interface {
	Node
	derivation()
}

// A File is one parsed source file.
type File struct {
	Span
	Name    string
	Dialect Dialect
	// Source is the text that the spans index. It is empty in a tree built by hand.
	Source string
	Decls  []Stmt
	// Variants holds further readings of declarations that an #if cuts in the
	// middle. Decls has the reading with the first branch.
	Variants   []Stmt
	Directives []*Directive
	Comments   []Comment
}

// A Comment is a // or /* */ comment, with its delimiters.
type Comment struct {
	Span
	Text string
}

// A Directive is a preprocessor line.
type Directive struct {
	Span
	Name string // "include", "define", "if"...
	Text string // the whole line, as written
	// Body is the replacement text of a #define, if it reads as statements,
	// declarations or an expression. Otherwise it is one Tokens node.
	Body []Stmt
}

// Opaque is text that the parser could not read.
type Opaque struct {
	Span
	Text string
}

// Tokens is a macro's argument or body that is not a phrase of the language by
// itself, such as the + in REDUCE(+, x).
type Tokens struct {
	Span
	Text string
}

func (*Opaque) stmt() {}
func (*Tokens) stmt() {}
func (*Tokens) expr() {}
