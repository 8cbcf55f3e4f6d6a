package grammar

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/parser"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

// Parse reads one file by itself. If d is 0, the name's extension gives the dialect.
//
// It always returns a tree. Text that it cannot read is an ast.Opaque node; the
// diagnostics are for a binary or oversized file, and unclosed comments and brackets.
// UTF-16 is read as UTF-8, and positions count that text's bytes.
func Parse(name string, source []byte, d ast.Dialect) (*ast.File, []diag.Diagnostic) {
	if d == 0 {
		d = dialect.OfPath(name)
	}
	source = charset.Text(source)
	if problems := report.Unreadable(name, source); problems != nil {
		return &ast.File{Name: name, Dialect: d}, problems
	}
	tokens := token.Lex(string(source))
	log := report.NewLog(name, tokens.Source)
	tree := parser.Parse(name, tokens, parser.Options{Dialect: d, Macros: macro.Scope{macro.Collect(tokens)}}, log)
	return tree, log.Diagnostics()
}
