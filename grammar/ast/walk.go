package ast

// Walk calls visit for node and, if that returns true, for each node below it.
// Children come in source order, except that a declarator's steps run from its
// name outwards, and a file's variants and directives follow its declarations.
func Walk(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	switch node.(type) {
	case *Ident, *Literal, *Keyword:
	default:
		// Each of these hands on to the next what it does not know: that is faster than asking for an interface.
		walkExpr(node, visit)
	}
}

func walkAll[N Node](nodes []N, visit func(Node) bool) {
	for _, n := range nodes {
		Walk(n, visit)
	}
}

// walkSet walks a field of pointer type, where nil would make a non-nil Node.
func walkSet[N interface {
	Node
	comparable
}](n N, visit func(Node) bool) {
	var unset N
	if n != unset {
		Walk(n, visit)
	}
}

func walkExpr(node Node, visit func(Node) bool) {
	switch n := node.(type) {
	case *Qualified:
		Walk(n.Scope, visit)
		Walk(n.Name, visit)
	case *Instance:
		Walk(n.Name, visit)
		walkAll(n.Args, visit)
	case *Conversion:
		walkSet(n.Type, visit)
	case *Binding:
		walkAll(n.Names, visit)
	case *Concat:
		walkAll(n.Parts, visit)
	case *Unary:
		Walk(n.X, visit)
	case *Binary:
		Walk(n.X, visit)
		Walk(n.Y, visit)
	case *Conditional:
		Walk(n.Cond, visit)
		Walk(n.Then, visit)
		Walk(n.Else, visit)
	case *Paren:
		Walk(n.X, visit)
	case *Call:
		Walk(n.Fun, visit)
		walkAll(n.Args, visit)
	case *Launch:
		Walk(n.Kernel, visit)
		walkAll(n.Config, visit)
	case *Index:
		Walk(n.X, visit)
		Walk(n.Index, visit)
	case *Member:
		Walk(n.X, visit)
		Walk(n.Name, visit)
	case *Cast:
		walkSet(n.Type, visit)
		Walk(n.X, visit)
	case *InitList:
		Walk(n.Type, visit)
		walkAll(n.Elems, visit)
	case *Designated:
		Walk(n.Target, visit)
		Walk(n.Value, visit)
	case *Lambda:
		walkAll(n.Captures, visit)
		walkSet(n.Template, visit)
		walkAll(n.Specs, visit)
		walkSet(n.Signature, visit)
		walkSet(n.Body, visit)
	case *New:
		walkSet(n.Placement, visit)
		Walk(n.Type, visit)
		Walk(n.Init, visit)
	case *Arguments:
		walkAll(n.Args, visit)
	case *Statements:
		walkAll(n.List, visit)
	case *Type:
		walkAll(n.Specs, visit)
		walkAll(n.Derived, visit)
	case *Excerpt:
		Walk(n.X, visit)
	case *Fence:
		Walk(n.Order, visit)
		Walk(n.ScopeArg, visit)
	default:
		walkStmt(n, visit)
	}
}

func walkStmt(node Node, visit func(Node) bool) {
	switch n := node.(type) {
	case *Block:
		walkAll(n.List, visit)
	case *ExprStmt:
		Walk(n.X, visit)
	case *MacroStmt:
		Walk(n.X, visit)
		walkSet(n.Body, visit)
	case *If:
		Walk(n.Init, visit)
		Walk(n.Cond, visit)
		Walk(n.Then, visit)
		Walk(n.Else, visit)
	case *Switch:
		Walk(n.Init, visit)
		Walk(n.Cond, visit)
		Walk(n.Body, visit)
	case *While:
		Walk(n.Cond, visit)
		Walk(n.Body, visit)
	case *Do:
		Walk(n.Body, visit)
		Walk(n.Cond, visit)
	case *For:
		Walk(n.Init, visit)
		Walk(n.Cond, visit)
		Walk(n.Post, visit)
		Walk(n.Body, visit)
	case *RangeFor:
		walkSet(n.Var, visit)
		Walk(n.Over, visit)
		Walk(n.Body, visit)
	case *Case:
		Walk(n.Value, visit)
	case *Jump:
		Walk(n.X, visit)
	case *Try:
		walkSet(n.Body, visit)
		walkAll(n.Handlers, visit)
	case *Attributed:
		walkAll(n.Attrs, visit)
		Walk(n.Stmt, visit)
	case *Asm:
		Walk(n.Template, visit)
		for _, section := range n.Sections {
			walkAll(section, visit)
		}
	default:
		walkDecl(n, visit)
	}
}

func walkDecl(node Node, visit func(Node) bool) {
	switch n := node.(type) {
	case *Declaration:
		walkAll(n.Specs, visit)
		walkAll(n.Declarators, visit)
	case *Function:
		walkAll(n.Specs, visit)
		walkSet(n.Declarator, visit)
		walkAll(n.OldParams, visit)
		walkAll(n.Inits, visit)
		walkSet(n.Body, visit)
		walkAll(n.Handlers, visit)
	case *Template:
		walkAll(n.Params, visit)
		Walk(n.Decl, visit)
	case *Namespace:
		walkAll(n.Attrs, visit)
		Walk(n.Name, visit)
		Walk(n.Alias, visit)
		walkAll(n.Decls, visit)
	case *Linkage:
		walkAll(n.Decls, visit)
	case *Using:
		walkAll(n.Names, visit)
		walkAll(n.Attrs, visit)
		walkSet(n.Type, visit)
	default:
		walkPart(n, visit)
	}
}

func walkPart(node Node, visit func(Node) bool) {
	switch n := node.(type) {
	case *Declarator:
		Walk(n.Name, visit)
		walkAll(n.Derived, visit)
		walkAll(n.Attrs, visit)
		Walk(n.Width, visit)
		Walk(n.Init, visit)
	case *Param:
		walkSet(n.Template, visit)
		walkAll(n.Specs, visit)
		walkSet(n.Declarator, visit)
	case *TypeName:
		Walk(n.Name, visit)
	case *Attribute:
		walkAll(n.Args, visit)
	case *MacroSpec:
		Walk(n.X, visit)
	case *Record:
		walkAll(n.Attrs, visit)
		Walk(n.Name, visit)
		walkAll(n.Bases, visit)
		walkSet(n.Body, visit)
	case *Enum:
		walkAll(n.Attrs, visit)
		Walk(n.Name, visit)
		walkSet(n.Base, visit)
		walkAll(n.Enumerators, visit)
	case *Pointer:
		Walk(n.Class, visit)
		walkAll(n.Specs, visit)
	case *Array:
		walkAll(n.Specs, visit)
		Walk(n.Len, visit)
	case *Signature:
		walkAll(n.Params, visit)
		walkAll(n.Specs, visit)
		walkSet(n.Result, visit)
	case *Grouping:
		walkAll(n.Specs, visit)
	case *Catch:
		walkSet(n.Param, visit)
		walkSet(n.Body, visit)
	case *AsmOperand:
		Walk(n.Constraint, visit)
		Walk(n.X, visit)
	case *Directive:
		walkAll(n.Body, visit)
	case *File:
		walkAll(n.Decls, visit)
		walkAll(n.Variants, visit)
		walkAll(n.Directives, visit)
	}
}
