package ast

// A Block is { List }.
type Block struct {
	Span
	List []Stmt
}

// An ExprStmt is an expression and its semicolon. X is nil for a semicolon alone.
// static_assert is one too.
type ExprStmt struct {
	Span
	X Expr
}

// A MacroStmt is a macro that stands for a statement or declaration, with no
// semicolon, or for the head of one: FOR_EACH(i, n) Body.
type MacroStmt struct {
	Span
	X    Expr
	Body *Block
}

// If is if (Init Cond) Then else Else. Cond is an Expr or a *Param.
type If struct {
	Span
	Constexpr  bool
	Init       Stmt
	Cond       Node
	Then, Else Stmt
}

// A Switch is switch (Init Cond) Body.
type Switch struct {
	Span
	Init Stmt
	Cond Node
	Body Stmt
}

// While is while (Cond) Body.
type While struct {
	Span
	Cond Node
	Body Stmt
}

// Do is do Body while (Cond);.
type Do struct {
	Span
	Body Stmt
	Cond Expr
}

// For is for (Init Cond; Post) Body.
type For struct {
	Span
	Init Stmt
	Cond Node
	Post Expr
	Body Stmt
}

// RangeFor is for (Var : Over) Body.
type RangeFor struct {
	Span
	Var  *Param
	Over Expr
	Body Stmt
}

// A Case is case Value:, or default: if Value is nil. It stands by itself in
// its block, before the statements that it labels.
type Case struct {
	Span
	Value Expr
}

// A Label is Name: in a block, or public: in a class.
type Label struct {
	Span
	Name string
}

// A Jump is return, break, continue or goto, with its value or label.
type Jump struct {
	Span
	Keyword string
	X       Expr
}

// Try is try Body with its handlers.
type Try struct {
	Span
	Body     *Block
	Handlers []*Catch
}

// A Catch is catch (Param) Body.
type Catch struct {
	Span
	Param *Param
	Body  *Block
}

// Attributed is a statement with attributes before it.
type Attributed struct {
	Span
	Attrs []Spec
	Stmt  Stmt
}

// Asm is asm Qualifiers (Template : outputs : inputs : clobbers : labels);.
type Asm struct {
	Span
	Keyword    string
	Qualifiers []string
	Template   Expr
	// Sections holds what follows each colon.
	Sections [][]*AsmOperand
}

// An AsmOperand is [Name] "Constraint"(X). A clobber or label has only a Constraint.
type AsmOperand struct {
	Span
	Name       string
	Constraint Expr
	X          Expr
}

func (*Block) stmt()      {}
func (*ExprStmt) stmt()   {}
func (*MacroStmt) stmt()  {}
func (*If) stmt()         {}
func (*Switch) stmt()     {}
func (*While) stmt()      {}
func (*Do) stmt()         {}
func (*For) stmt()        {}
func (*RangeFor) stmt()   {}
func (*Case) stmt()       {}
func (*Label) stmt()      {}
func (*Jump) stmt()       {}
func (*Try) stmt()        {}
func (*Attributed) stmt() {}
func (*Asm) stmt()        {}
