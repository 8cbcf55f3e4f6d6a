package parser

import (
	"strings"

	"github.com/antlr4-go/antlr/v4"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
)

func (p *base) specifier(t antlr.Token) ast.Spec {
	if text := p.text(t); text[0] == '_' || p.options.Dialect == ast.OpenCL {
		if spec := p.meaning(text, lexemeOf(t).Span, text); spec != nil {
			return spec
		}
	}
	return p.keyword(t)
}

// meaning reads __device__ as an execution space; placeOnDevice corrects that for variables.
func (p *base) meaning(keyword string, span ast.Span, text string) ast.Spec {
	if execution := dialect.Execution(keyword, p.options.Dialect); execution != 0 {
		return &ast.ExecutionSpec{Span: span, Execution: execution, Text: text}
	}
	if space := dialect.Space(keyword, p.options.Dialect); space != ast.SpaceNone {
		return &ast.SpaceSpec{Span: span, Space: space, Text: text}
	}
	return nil
}

func placeOnDevice(specs []ast.Spec) {
	for i, spec := range specs {
		if e, ok := spec.(*ast.ExecutionSpec); ok && e.Execution == ast.OnDevice {
			specs[i] = &ast.SpaceSpec{Span: e.Span, Space: ast.SpaceGlobal, Text: e.Text}
		}
	}
}

func (p *base) attribute(keyword antlr.Token, args []ast.Expr) ast.Spec {
	span, name := p.from(keyword), p.text(keyword)
	if len(args) == 1 && (isGNUAttribute.Get(name) || name == "__declspec") {
		switch arg := args[0].(type) {
		case *ast.Ident:
			if word := dialect.AttributeKeyword(arg.Name); word != "" && p.options.Dialect != ast.OpenCL {
				return p.meaning(word, span, p.file.Text(span))
			}
		case *ast.Call:
			if n, ok := addressSpace(arg); ok {
				return &ast.SpaceSpec{Span: span, Space: ast.SpaceNumbered, Number: n, Text: p.file.Text(span)}
			}
		}
	}
	return &ast.Attribute{Span: span, Name: name, Args: args}
}

func addressSpace(call *ast.Call) (n int, ok bool) {
	name, _ := call.Fun.(*ast.Ident)
	if name == nil || strings.Trim(name.Name, "_") != "address_space" || len(call.Args) != 1 {
		return 0, false
	}
	literal, ok := call.Args[0].(*ast.Literal)
	if !ok {
		return 0, false
	}
	number, ok := token.Integer(literal.Text)
	return int(number), ok
}

// scopeOf leaves OpenCL's names to the user in the other dialects. libcu++'s need their cuda::.
func (p *base) scopeOf(name string) (scope ast.Scope, namesScope bool) {
	if name[0] == '_' || p.options.Dialect == ast.OpenCL {
		scope = dialect.Scope(name)
	}
	return scope, scope != ast.ScopeNone || strings.HasPrefix(name, "thread_scope_") && dialect.Scope("cuda::"+name) != ast.ScopeNone
}

// word is an operand of one token.
func (p *base) word(t antlr.Token) ast.Expr {
	if l := lexemeOf(t); p.facts[l.word].scope != ast.ScopeNone {
		return &ast.ScopeName{Span: l.Span, Scope: p.facts[l.word].scope, Text: p.text(t)}
	}
	return p.ident(t)
}

// scoped recognises libcu++'s scopes, which may be named through their enumeration too.
func (p *base) scoped(name ast.Expr) ast.Expr {
	q, ok := name.(*ast.Qualified)
	if !ok {
		return name
	}
	if id, ok := q.Name.(*ast.Ident); ok && strings.HasPrefix(id.Name, "thread_scope_") {
		text := p.file.Code(q.Span)
		word := strings.Replace(strings.TrimPrefix(joined(text), "::"), "::thread_scope::", "::", 1)
		if scope := dialect.Scope(word); scope != ast.ScopeNone {
			return &ast.ScopeName{Span: q.Span, Scope: scope, Text: text}
		}
	}
	return name
}
