package pass

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/printer"
)

// isBuilt tells a node that a rule has made, which has no place in the source, from a parsed one.
func isBuilt(n ast.Node) bool {
	_, isSpan := n.(ast.Span)
	return !isSpan && n.Range() == ast.Span{}
}

// Flatten turns parts into strings, edit.Pieces and nodes of the source. It opens lists, leaves
// out nil, and prints for the target each node that a rule has built.
func (p *Pass) Flatten(parts ...any) []any {
	pieces := make([]any, 0, len(parts))
	for _, part := range parts {
		switch part := part.(type) {
		case nil:
		case []any:
			pieces = append(pieces, p.Flatten(part...)...)
		case ast.Node:
			if isBuilt(part) {
				pieces = append(pieces, printed(printer.Config{Dialect: p.To, CLStd: p.CLStd.String()}, part)...)
			} else {
				pieces = append(pieces, part)
			}
		default:
			pieces = append(pieces, part)
		}
	}
	return pieces
}

// PrintedFor returns the pieces of a built node in a dialect that is not the target's: that of
// a support header, or the source's in a stage that is parsed again.
func PrintedFor(d ast.Dialect, n ast.Node) []any { return printed(printer.Config{Dialect: d}, n) }

func printed(config printer.Config, n ast.Node) (pieces []any) {
	fragments, err := config.Fragments(n)
	if err != nil {
		// The rule had to report what the target lacks. This becomes an internal error.
		panic(err)
	}
	for _, f := range fragments {
		if f.Excerpt != nil {
			pieces = append(pieces, f.Excerpt.X)
		} else if f.Text != "" {
			pieces = append(pieces, f.Text)
		}
	}
	return pieces
}

// Spelled returns the text of a built node that has no excerpt in it, or "" if the dialect has no word for it.
func Spelled(d ast.Dialect, n ast.Node) string {
	fragments, err := printer.Config{Dialect: d}.Fragments(n)
	if err != nil {
		return ""
	}
	return fragments[0].Text
}

// Space builds the specifier of an address space.
func Space(space ast.Space) *ast.SpaceSpec { return &ast.SpaceSpec{Space: space} }

// Execution builds the specifier of an execution space.
func Execution(e ast.Execution) *ast.ExecutionSpec { return &ast.ExecutionSpec{Execution: e} }

// Name builds an identifier.
func Name(name string) *ast.Ident { return &ast.Ident{Name: name} }

// Call builds a call.
func Call(function ast.Expr, args ...ast.Expr) *ast.Call { return &ast.Call{Fun: function, Args: args} }

// Keywords builds specifiers that are printed as they are given.
func Keywords(words ...string) (specs []ast.Spec) {
	for _, word := range words {
		specs = append(specs, &ast.Keyword{Text: word})
	}
	return specs
}

// ArrayOf builds the declaration of one array. Its length may be nil.
func ArrayOf(specs []ast.Spec, name, length ast.Expr) *ast.Declaration {
	return &ast.Declaration{Specs: specs, Declarators: []*ast.Declarator{{Name: name, Derived: []ast.Derivation{&ast.Array{Len: length}}}}}
}
