package pass

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
)

// IsName reports whether an expression is a name, which may be qualified or have template arguments.
func IsName(x ast.Expr) bool {
	switch x.(type) {
	case *ast.Ident, *ast.Qualified, *ast.Instance:
		return true
	}
	return false
}

// IsNull reports whether an expression is written as a null pointer.
func IsNull(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Literal:
		return x.Text == "0"
	case *ast.Ident:
		return x.Name == "NULL" || x.Name == "nullptr"
	}
	return false
}

// IsMacro reports whether an expression is the name of one of the user's macros.
func (p *Pass) IsMacro(x ast.Expr) bool { return IsName(x) && p.Macros.Lookup(sema.LastName(x)) != nil }

func (p *Pass) isMacroParameter(id *ast.Ident) bool {
	s := p.Info.Lookup(id.Name, id.Start)
	return s != nil && s.Kind == sema.MacroParameter
}

// Qualifier returns the index of the token that ends the scope before name i, or -1.
func (p *Pass) Qualifier(i int) int {
	if p.Kind(i-1) != token.Scope {
		return -1
	}
	switch p.Kind(i - 2) {
	case token.Greater, token.ShiftRight:
		if p.Tokens.At(i-2).End == p.Tokens.At(i-1).Start {
			return i - 2
		}
	case token.Ident:
		if s := p.Info.Lookup(p.Spelling(i-2), p.Tokens.At(i).Start); p.Tokens.At(i-2).End == p.Tokens.At(i-1).Start ||
			s != nil && (s.Kind == sema.Namespace || s.Kind == sema.Tag) {
			return i - 2
		}
	}
	// The tree takes the macro in PREFIX ::name for a scope too, so it is asked only about a :: b.
	if p.Tree != nil && p.Tokens.At(i-1).End < p.Tokens.At(i).Start && p.Macros.Lookup(p.Spelling(i-2)) == nil && p.hasScope(p.Tokens.At(i).Start) {
		return i - 2
	}
	return -1
}

// hasScope reports whether the tree has the name at a place as a member of a namespace or class.
func (p *Pass) hasScope(name ast.Pos) bool {
	if p.scoped == nil {
		p.scoped = map[ast.Pos]bool{}
		EachNode(p, func(q *ast.Qualified) { p.scoped[q.Name.Range().Start] = q.Scope != nil })
	}
	return p.scoped[name]
}

// IsMember reports whether token i follows a dot or an arrow.
func (p *Pass) IsMember(i int) bool { return p.Kind(i-1) == token.Dot || p.Kind(i-1) == token.Arrow }

// DefinesAt reports whether token i is the name that a directive defines or tests.
func (p *Pass) DefinesAt(i int) bool {
	if !p.Tokens.At(i).InDirective {
		return false
	}
	if p.Kind(i-2) == token.Hash && p.Tokens.At(i-2).StartsLine {
		return p.Spelling(i-1) == "define" || strings.HasSuffix(p.Spelling(i-1), "def")
	}
	return p.Spelling(i-1) == "defined" || p.Spelling(i-2) == "defined" && p.Kind(i-1) == token.LParen
}

// Callee returns the toolkit function that a call names, through macros that are
// other names for it. The identifier is the one written at the call.
func (p *Pass) Callee(call *ast.Call) (name string, id *ast.Ident) {
	fun := call.Fun
	if instance, ok := fun.(*ast.Instance); ok {
		fun = instance.Name
	}
	if global, ok := fun.(*ast.Qualified); ok && global.Scope == nil {
		fun = global.Name
	}
	id, ok := fun.(*ast.Ident)
	if !ok {
		return "", nil
	}
	if id != p.lastCallee.id {
		p.lastCallee.id, p.lastCallee.name = id, p.FollowAliases(id.Name)
	}
	return p.lastCallee.name, id
}

// aliasTargets returns the names that the file's words are macros for.
func (p *Pass) aliasTargets() []string {
	if p.aliases == nil {
		p.aliases = []string{}
		for _, word := range p.Tokens.Words {
			if target := p.FollowAliases(word); target != word {
				p.aliases = append(p.aliases, target)
			}
		}
	}
	return p.aliases
}

// FollowAliases follows macros whose body is one other name.
func (p *Pass) FollowAliases(name string) string {
	const longestChain = 4
	for range longestChain {
		defs := p.Macros.Lookup(name)
		if len(defs) != 1 || defs[0].Function || len(defs[0].Body) != 1 || defs[0].Body[0].Kind != token.Ident {
			break
		}
		name = defs[0].File.Spelling(defs[0].Body[0])
	}
	return name
}

// IsBuiltin reports whether a name at a place is not one that the user declared.
func (p *Pass) IsBuiltin(name string, at ast.Node) bool {
	return p.Macros.Lookup(name) == nil && p.Info.Lookup(name, at.Range().Start) == nil
}

// IsVariadic reports whether a list has a pack or __VA_ARGS__ in it, so that its length is not known.
func (p *Pass) IsVariadic(args []ast.Expr) bool {
	return slices.ContainsFunc(args, func(arg ast.Expr) bool {
		last := p.LastToken(arg)
		return last.Start >= arg.Range().Start && (last.Kind == token.Ellipsis || p.Text(last) == "__VA_ARGS__")
	})
}
