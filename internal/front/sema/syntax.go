package sema

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

// LastName returns the last identifier of a name such as a::b<c>, or "".
func LastName(name ast.Expr) string {
	if id := LastIdent(name); id != nil {
		return id.Name
	}
	return ""
}

// LastIdent is LastName's node, or nil.
func LastIdent(name ast.Expr) *ast.Ident {
	switch n := name.(type) {
	case *ast.Ident:
		return n
	case *ast.Qualified:
		return LastIdent(n.Name)
	case *ast.Instance:
		return LastIdent(n.Name)
	}
	return nil
}

// Path spells a name without its template arguments or leading ::, as in "cuda::atomic".
// Rules ask at each :: of a name, so one of very many parts is cut to "...::y::z".
func Path(name ast.Expr) string {
	const mostParts = 16
	return lastParts(name, mostParts)
}

func lastParts(name ast.Expr, count int) string {
	if count == 0 {
		return "..."
	}
	if q, ok := name.(*ast.Qualified); ok && q.Scope != nil {
		return lastParts(q.Scope, count-1) + "::" + LastName(q.Name)
	}
	return LastName(name)
}

// HasKeyword reports whether a plain keyword is among specifiers.
func HasKeyword(specs []ast.Spec, text string) bool {
	return slices.ContainsFunc(specs, func(s ast.Spec) bool {
		k, ok := s.(*ast.Keyword)
		return ok && k.Text == text
	})
}

// TypeName returns the name by which specifiers give their type, or nil.
func TypeName(specs []ast.Spec) ast.Expr {
	for _, spec := range specs {
		switch s := spec.(type) {
		case *ast.TypeName:
			return s.Name
		case *ast.Record:
			return s.Name
		case *ast.Enum:
			return s.Name
		}
	}
	return nil
}

// StoredTo returns what an assignment, ++ or -- changes, or nil for any other node.
func StoredTo(node ast.Node) ast.Expr {
	switch n := node.(type) {
	case *ast.Binary:
		if dialect.Precedence(n.Op) == dialect.AssignmentPrecedence {
			return n.X
		}
	case *ast.Unary:
		if n.Op == "++" || n.Op == "--" {
			return n.X
		}
	}
	return nil
}

// Bare returns an expression without the parentheses around it.
func Bare(x ast.Expr) ast.Expr {
	for {
		paren, ok := x.(*ast.Paren)
		if !ok {
			return x
		}
		x = paren.X
	}
}

// IsComparison reports whether an infix operator compares.
func IsComparison(op string) bool {
	precedence := dialect.Precedence(op)
	return precedence == dialect.Precedence("==") || precedence == dialect.Precedence("<")
}

// Depth counts the levels of pointer that a declarator's steps write. An array is one only as a parameter.
func Depth(derived []ast.Derivation, parameter bool) (depth int) {
	for _, step := range derived {
		switch step := step.(type) {
		case *ast.Pointer:
			if step.Op == "*" {
				depth, parameter = depth+1, false
			}
		case *ast.Array:
			if parameter {
				depth, parameter = depth+1, false
			}
		case *ast.Signature:
			parameter = false
		}
	}
	return depth
}

// templateArguments returns the list that ends a name such as a::b<c>, and whether there is one.
func templateArguments(name ast.Expr) ([]ast.Expr, bool) {
	switch n := name.(type) {
	case *ast.Qualified:
		return templateArguments(n.Name)
	case *ast.Member:
		return templateArguments(n.Name)
	case *ast.Instance:
		return n.Args, true
	}
	return nil, false
}

// qualifierOf returns the a::b of a::b::c, or nil.
func qualifierOf(name ast.Expr) ast.Expr {
	switch n := name.(type) {
	case *ast.Qualified:
		return n.Scope
	case *ast.Instance:
		return qualifierOf(n.Name)
	}
	return nil
}

// isPack reports whether a parameter takes any number of arguments.
func isPack(d *ast.Declarator) bool {
	return slices.ContainsFunc(d.Derived, func(step ast.Derivation) bool { _, is := step.(*ast.Pack); return is })
}

// isExpansion recognises args..., which stands for any number of arguments.
func isExpansion(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Unary:
		return x.Op == "..."
	case *ast.Type:
		return isPack(&ast.Declarator{Derived: x.Derived})
	}
	return LastName(x) == "__VA_ARGS__"
}

// CalledName returns the last name of the function or method that is called.
func CalledName(call *ast.Call) string { return selectedName(Called(call)) }

// Called returns what a call or a launch names.
func Called(call *ast.Call) ast.Expr {
	if launch, ok := call.Fun.(*ast.Launch); ok {
		return Bare(launch.Kernel)
	}
	return Bare(call.Fun)
}
