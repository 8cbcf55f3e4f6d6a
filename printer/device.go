package printer

import (
	"cmp"
	"strconv"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

func (p *printer) scope(x *ast.ScopeName) {
	if p.format != nil {
		p.verbatim(x.Span)
		return
	}
	word := p.spellScope(x.Scope)
	// Only the system scope's name depends on the version of OpenCL C.
	if p.from == p.to && dialect.Scope(x.Text) == x.Scope && (p.std != dialect.CL20 || x.Scope != ast.ScopeSystem) {
		word = x.Text
	}
	p.replace(x.Span, word)
}

func (p *printer) spellScope(scope ast.Scope) string {
	word := dialect.SpellScope(scope, p.to, p.std)
	switch {
	case scope == ast.ScopeNone || scope > ast.ScopeSystem:
		p.fail("there is no memory scope %s", scope)
	case word == "":
		p.fail("OpenCL C 1.2 has no %s scope", scope)
	}
	return word
}

func (p *printer) order(x *ast.OrderName) {
	switch word := dialect.SpellOrder(x.Order, p.to, p.std); {
	case x.Order.String() == "":
		p.fail("there is no memory order %d", x.Order)
	case word == "":
		p.fail("OpenCL C 1.2 has no memory orders")
	default:
		p.replace(x.Span, word)
	}
}

func (p *printer) scopedFunction(x *ast.ScopedFunction) {
	switch {
	case x.Scope == ast.ScopeNone || x.Scope > ast.ScopeSystem:
		p.fail("there is no memory scope %s", x.Scope)
	case p.to == ast.OpenCL:
		p.fail("OpenCL has no %s: its atomics take the scope as an argument", x.Name)
	default:
		p.word(dialect.SpellScoped(x.Name, x.Scope, p.to))
	}
}

// computed returns the arithmetic for a coordinate that the dialect has no name for, or else x.
func (p *printer) computed(x ast.Expr) ast.Expr {
	c, ok := x.(*ast.Coordinate)
	if !ok || p.to == ast.OpenCL {
		return x
	}
	along := func(q ast.Quantity) ast.Expr { return &ast.Coordinate{Quantity: q, Axis: c.Axis} }
	switch c.Quantity {
	case ast.GlobalIndex:
		return &ast.Binary{Op: "+", X: &ast.Binary{Op: "*", X: along(ast.BlockIndex), Y: along(ast.BlockSize)}, Y: along(ast.ThreadIndex)}
	case ast.GlobalSize:
		return &ast.Binary{Op: "*", X: along(ast.GridSize), Y: along(ast.BlockSize)}
	}
	return x
}

func (p *printer) coordinate(x *ast.Coordinate) {
	const axes = "xyz"
	word := &ast.Ident{Name: dialect.SpellQuantity(x.Quantity, p.to)}
	switch {
	case word.Name == "" || x.Axis < 0 || x.Axis >= len(axes):
		p.fail("there is no quantity %d along axis %d", x.Quantity, x.Axis)
	case p.to == ast.OpenCL:
		p.call(&ast.Call{Fun: word, Args: []ast.Expr{&ast.Literal{Text: strconv.Itoa(x.Axis)}}})
	default:
		p.member(&ast.Member{X: word, Name: &ast.Ident{Name: axes[x.Axis : x.Axis+1]}})
	}
}

// bothMemories is what CUDA's barriers and fences order.
var bothMemories = &ast.Binary{Op: "|", X: &ast.Ident{Name: "CLK_LOCAL_MEM_FENCE"}, Y: &ast.Ident{Name: "CLK_GLOBAL_MEM_FENCE"}}

func (p *printer) callOf(function string, args ...ast.Expr) {
	p.call(&ast.Call{Fun: &ast.Ident{Name: function}, Args: args})
}

func (p *printer) barrier() {
	if p.to == ast.OpenCL {
		p.callOf("barrier", bothMemories)
	} else {
		p.callOf("__syncthreads")
	}
}

func (p *printer) fence(x *ast.Fence) {
	switch scope := x.Scope; {
	case scope == ast.ScopeNone || scope > ast.ScopeSystem:
		p.fail("there is no memory scope %s", scope)
	case p.to != ast.OpenCL:
		p.callOf(dialect.SpellFence(scope))
	case p.std == dialect.CL12 && scope <= ast.ScopeBlock:
		p.callOf("mem_fence", bothMemories)
	default:
		p.callOf("atomic_work_item_fence", bothMemories,
			cmp.Or[ast.Expr](x.Order, &ast.OrderName{Order: ast.SeqCst}), cmp.Or[ast.Expr](x.ScopeArg, &ast.ScopeName{Scope: scope}))
	}
}
