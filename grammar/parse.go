package grammar

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/grammar/internal/parser"
	"github.com/kernport/kernport/internal/charset"
	"github.com/kernport/kernport/internal/dialect"
	"github.com/kernport/kernport/internal/macro"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/token"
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
	tree := ParseTokens(name, tokens, Context{Dialect: d, Macros: macro.Scope{macro.Collect(tokens)}}, log)
	return tree, log.Diagnostics()
}

// A Context is what kernport's own stages know of a file before they parse it.
// Like ParseTokens, it is of no use outside this module.
type Context struct {
	Dialect ast.Dialect
	Macros  macro.Scope
	// Included says what the file's includes declare a name to be. It may be nil.
	Included func(name string) (isType, isTemplate, isValue bool)
	// Outline skips function bodies, tables, comments and directives.
	Outline bool
	// SkipBody is asked about each function outside macros, and one that it accepts gets an empty body. It may be nil.
	SkipBody func(body ast.Span) bool
	// SkipTables leaves long lists of literals empty.
	SkipTables bool
	// Nodes is memory for the tree, which then lasts until that is reset. It may be nil.
	Nodes *Nodes
}

// Nodes is memory that one tree after another is built in. It is for kernport's own stages.
type Nodes = parser.Nodes

// ParseTokens is Parse for kernport's own stages, which have lexed the file already.
func ParseTokens(name string, tokens *token.File, context Context, log *report.Log) *ast.File {
	extension := filepath.Ext(name)
	options := parser.Options{
		Dialect:  context.Dialect,
		PlainC:   extension == ".c" && !hasQualifiedName(tokens) || context.Dialect == ast.OpenCL && !strings.EqualFold(extension, ".clcpp"),
		Macros:   context.Macros,
		Included: context.Included,
		Outline:  context.Outline,
		Nodes:    context.Nodes,
		Skim:     parser.Skim{SkipBody: context.SkipBody, SkipTables: context.SkipTables || context.Outline},
	}
	if extension == ".c" && options.PlainC {
		// What fails in the bodies tells C from C++.
		options.SkipBody = nil
	}
	result := parser.Parse(tokens, options)
	if extension == ".c" && options.PlainC && result.Skipped > 0 {
		// Many builds compile .c files as C++.
		options.PlainC = false
		if asCXX := parser.Parse(tokens, options); asCXX.Skipped < result.Skipped {
			result = asCXX
		}
	}
	result.File.Name = name
	if len(tokens.Tokens) > maxDepth {
		if at, found := tooDeep(result.File); found {
			log.Error(report.Limit, at, fmt.Sprintf("this chain of operators or else-ifs is more than %d long", maxDepth))
			result.File = &ast.File{Span: result.File.Span, Name: name, Dialect: context.Dialect, Source: tokens.Source,
				Decls: []ast.Stmt{&ast.Opaque{Span: result.File.Span, Text: tokens.Source}}}
		}
	}
	switch {
	case tokens.Unclosed != ast.Span{}:
		log.Error(report.Unclosed, tokens.Unclosed, fmt.Sprintf("this `%s` is never closed", tokens.Text(tokens.Unclosed)))
	case result.TooDeep != ast.Span{}:
		log.Error(report.Limit, result.TooDeep, fmt.Sprintf("brackets nest more than %d deep", parser.MaxNesting))
	case result.Stray != ast.Span{}:
		log.Error(report.Unclosed, result.Stray, fmt.Sprintf("this `%s` has no matching bracket", tokens.Text(result.Stray)))
	}
	return result.File
}

// hasQualifiedName looks for the a::b that gives C++ away.
func hasQualifiedName(file *token.File) bool {
	for i, t := range file.Tokens {
		if t.Kind == token.Scope && file.At(i-1).Kind == token.Ident && file.At(i+1).Kind == token.Ident && file.At(i-2).Kind != token.LBracket {
			return true
		}
	}
	return false
}
