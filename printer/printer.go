package printer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/printer/internal/stringify"
)

// A Config says how to print. The zero Config prints in LLVM's style.
type Config struct {
	// Dialect spells spaces, scopes, orders, coordinates, barriers and fences. If it is 0,
	// a File is printed in its own dialect, and anything else in CUDA.
	Dialect ast.Dialect
	// CLStd is the version of OpenCL C: "CL1.2", "CL2.0" or "CL3.0". Empty means 3.0.
	CLStd string
	Style Style
	// Headers finds what a file includes. If it is nil, they are looked for beside the file, anew in each call.
	Headers *Headers
}

type printer struct {
	draft
	cursor
	style Style
	// from is the dialect of the File being printed, if there is one.
	from, to ast.Dialect
	std      dialect.CLStd
	// format is set when the tree is known to be the source's own.
	format *formatting
	// quoted holds the text that must keep its spacing and spelling.
	quoted *stringify.Arguments
	// excerpts is nil unless their text is left to the caller.
	excerpts []placedExcerpt
	// misplaced is that of the layouts so far.
	misplaced bool
	err       error
}

// Fprint writes a node to w. It adds the parentheses and braces that a tree built by
// hand needs. A File ends in a newline, and has its comments and directives. A parsed one
// also keeps the spacing of arguments that a macro may make a string of.
//
// It does not translate: names and calls are printed as they are. If the dialect
// cannot spell the tree, Fprint writes nothing and returns an error.
func (c Config) Fprint(w io.Writer, node ast.Node) error {
	p, err := c.print(node)
	if err != nil {
		return err
	}
	_, whole := node.(*ast.File)
	_, err = w.Write(p.finish(whole))
	return err
}

// TypeString returns a type on one line, as a message would quote it.
func (c Config) TypeString(t *ast.Type) (string, error) {
	p, err := c.print(t)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(string(p.text)), nil
}

func (c Config) newPrinter() (*printer, error) {
	p := &printer{style: c.Style.settled(), to: cmp.Or(c.Dialect, ast.CUDA), quoted: &stringify.Arguments{}}
	if c.Dialect > ast.OpenCL {
		return nil, fmt.Errorf("there is no dialect %d", c.Dialect)
	}
	std, known := dialect.ParseCLStd(cmp.Or(c.CLStd, dialect.CL30.String()))
	if !known {
		return nil, fmt.Errorf("there is no OpenCL C version %q: give CL1.2, CL2.0 or CL3.0", c.CLStd)
	}
	p.std = std
	return p, nil
}

func (c Config) print(node ast.Node) (*printer, error) {
	p, err := c.newPrinter()
	if err != nil {
		return nil, err
	}
	if file, ok := node.(*ast.File); ok && file != nil {
		if len(file.Variants) > 0 {
			return nil, errors.New("an #if cuts a declaration in the middle, so no one tree holds the file: use Format")
		}
		p.from, p.to = file.Dialect, cmp.Or(c.Dialect, file.Dialect, ast.CUDA)
		p.quoted = quotedArguments(file, c.Headers)
		p.follow(file)
	}
	p.line()
	p.node(node)
	return p, p.err
}

func (p *printer) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

// present reports whether a part that the tree must have is there.
func present[T any](p *printer, part *T) bool {
	if part == nil {
		p.fail("the tree lacks a %T", part)
	}
	return part != nil
}

func (p *printer) node(node ast.Node) {
	switch n := node.(type) {
	case *ast.File:
		if present(p, n) {
			p.statements(n.Decls, n.End, false)
			p.line()
			p.seek(maxPos)
			p.settle()
		}
	case *ast.Type:
		p.typ(n, quoted)
	case *ast.Barrier, *ast.Fence:
		p.statements([]ast.Stmt{n.(ast.Stmt)}, 0, false)
	case ast.Expr:
		p.expr(n, dialect.CommaPrecedence)
	case ast.Stmt:
		p.statements([]ast.Stmt{n}, 0, false)
	case ast.Spec:
		specs, _ := p.placed([]ast.Spec{n}, nil, quoted)
		p.specs(specs, true)
	case ast.Derivation:
		p.derived(nil, []ast.Derivation{n}, false, p.style.pointers)
	case *ast.Declarator:
		p.declarator(n, nil, p.style.pointers)
	case *ast.Param:
		p.param(n, parameter)
	case *ast.Catch:
		p.handler(n)
	case *ast.AsmOperand:
		p.asmOperand(n)
	case *ast.Directive:
		p.raw(n.Text)
	case *ast.Comment:
		p.raw(n.Text)
	case ast.Comment:
		p.raw(n.Text)
	default:
		p.fail("cannot print a %T", node)
	}
}
