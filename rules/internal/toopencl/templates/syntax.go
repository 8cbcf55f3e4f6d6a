package templates

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
)

// A name is an expression such as x.a::b<c> in its parts. Those that it lacks are nil.
type name struct {
	object, qualifier ast.Expr
	id                *ast.Ident
	instance          *ast.Instance
	// last covers the identifier and its arguments.
	last ast.Span
}

func partsOf(x ast.Expr) (n name) {
	for whole := x; ; {
		switch part := x.(type) {
		case *ast.Member:
			n.object, x = part.X, part.Name
		case *ast.Qualified:
			n.qualifier, x = part.Scope, part.Name
		case *ast.Instance:
			n.instance, x = part, part.Name
		case *ast.Ident:
			n.id, n.last = part, spans.Between(part.Start, whole.Range().End)
			return n
		default:
			return n
		}
	}
}

func (n name) text() string {
	if n.id == nil {
		return ""
	}
	return n.id.Name
}

func selectedName(x ast.Expr) string { return partsOf(x).text() }

// declared returns a declaration without its template heads, or the extern "C" before it.
func declared(d ast.Stmt) ast.Stmt {
	for {
		switch n := d.(type) {
		case *ast.Template:
			d = n.Decl
		case *ast.Linkage:
			if len(n.Decls) != 1 {
				return d
			}
			d = n.Decls[0]
		default:
			return d
		}
	}
}

// headOf returns the specifiers and the first declarator of a declaration, or nils.
func headOf(d ast.Stmt) ([]ast.Spec, *ast.Declarator) {
	switch n := declared(d).(type) {
	case *ast.Function:
		return n.Specs, n.Declarator
	case *ast.Declaration:
		if len(n.Declarators) > 0 {
			return n.Specs, n.Declarators[0]
		}
	}
	return nil, nil
}

func isFunction(d ast.Stmt) bool {
	specs, declarator := headOf(d)
	return declarator != nil && declarator.Signature() != nil && !sema.HasKeyword(specs, "typedef")
}

// isCalledUnnamed is true of the operators, constructors and destructors among functions.
func isCalledUnnamed(d ast.Stmt, class string) bool {
	_, declarator := headOf(d)
	n := partsOf(declarator.Name)
	return n.id == nil || strings.HasPrefix(n.text(), "operator") || n.text()[0] == '~' || n.text() == class || n.text() == sema.LastName(n.qualifier)
}

// execution says where a declared function runs. One that is constexpr may run on the device.
func (p *program) execution(d ast.Stmt) ast.Execution {
	specs, declarator := headOf(d)
	execution := p.Info.Execution(specs)
	if f, ok := declared(d).(*ast.Function); ok {
		execution = p.Info.Runs(p.Info.FunctionAt(f.Start))
	}
	if sema.HasKeyword(specs, "constexpr") || declarator.Init != nil {
		execution |= ast.OnDevice
	}
	return execution
}

func (p *program) isHostFunction(d ast.Stmt) bool {
	return isFunction(d) && p.execution(d)&(ast.OnDevice|ast.Kernel) == 0
}

// children visits what is directly below a node.
func children(n ast.Node, visit func(ast.Node) bool) {
	ast.Walk(n, func(child ast.Node) bool {
		if child != n {
			ast.Walk(child, visit)
		}
		return child == n
	})
}
