package printer

import (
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

func (p *printer) callStatement(function string, args ...ast.Expr) {
	p.call(&ast.Call{Fun: &ast.Ident{Name: function}, Args: args})
	p.word(";")
}

func (p *printer) barrier() {
	if p.to == ast.OpenCL {
		p.callStatement("barrier", bothMemories)
	} else {
		p.callStatement("__syncthreads")
	}
}

func (p *printer) fence(scope ast.Scope) {
	switch {
	case scope == ast.ScopeNone || scope > ast.ScopeSystem:
		p.fail("there is no memory scope %s", scope)
	case p.to != ast.OpenCL:
		p.callStatement(dialect.SpellFence(scope))
	case p.std == dialect.CL12 && scope <= ast.ScopeBlock:
		p.callStatement("mem_fence", bothMemories)
	default:
		p.callStatement("atomic_work_item_fence", bothMemories, &ast.Ident{Name: "memory_order_seq_cst"}, &ast.ScopeName{Scope: scope})
	}
}
