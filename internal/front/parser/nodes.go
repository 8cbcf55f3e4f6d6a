package parser

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/slab"
)

// Nodes holds the commonest nodes of a tree, and its lists.
type Nodes struct {
	idents       slab.Slab[ast.Ident]
	literals     slab.Slab[ast.Literal]
	unaries      slab.Slab[ast.Unary]
	binaries     slab.Slab[ast.Binary]
	calls        slab.Slab[ast.Call]
	indexes      slab.Slab[ast.Index]
	members      slab.Slab[ast.Member]
	parens       slab.Slab[ast.Paren]
	scopedNames  slab.Slab[ast.Qualified]
	words        slab.Slab[ast.Keyword]
	typeNames    slab.Slab[ast.TypeName]
	types        slab.Slab[ast.Type]
	pointers     slab.Slab[ast.Pointer]
	signatures   slab.Slab[ast.Signature]
	declarators  slab.Slab[ast.Declarator]
	params       slab.Slab[ast.Param]
	declarations slab.Slab[ast.Declaration]
	functions    slab.Slab[ast.Function]
	exprStmts    slab.Slab[ast.ExprStmt]
	blocks       slab.Slab[ast.Block]
	ifs          slab.Slab[ast.If]
	fors         slab.Slab[ast.For]
	directives   slab.Slab[ast.Directive]

	exprs          slab.Slab[ast.Expr]
	stmts          slab.Slab[ast.Stmt]
	specs          slab.Slab[ast.Spec]
	steps          slab.Slab[ast.Derivation]
	declaratorList slab.Slab[*ast.Declarator]
	paramList      slab.Slab[*ast.Param]
}

// Reset makes the memory free for another tree.
func (n *Nodes) Reset() {
	for _, s := range []interface{ Reset() }{
		&n.idents, &n.literals, &n.unaries, &n.binaries, &n.calls, &n.indexes, &n.members, &n.parens, &n.scopedNames,
		&n.words, &n.typeNames, &n.types, &n.pointers, &n.signatures, &n.declarators, &n.params, &n.declarations,
		&n.functions, &n.exprStmts, &n.blocks, &n.ifs, &n.fors, &n.directives,
		&n.exprs, &n.stmts, &n.specs, &n.steps, &n.declaratorList, &n.paramList,
	} {
		s.Reset()
	}
}
