package parser

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

// Parse builds the tree of a file, whose name tells C from C++. What is wrong with its brackets goes to the log.
func Parse(name string, tokens *token.File, options Options, log *report.Log) *ast.File {
	refuse := func(at ast.Span) *ast.File {
		log.Error(report.Limit, at, fmt.Sprintf("this chain of operators or else-ifs is more than %d long", maxDepth))
		whole := ast.Span{End: ast.Pos(len(tokens.Source))}
		return &ast.File{Span: whole, Name: name, Dialect: options.Dialect, Source: tokens.Source, Decls: []ast.Stmt{&ast.Opaque{Span: whole, Text: tokens.Source}}}
	}
	if tokens.LongChain != (ast.Span{}) {
		return refuse(tokens.LongChain)
	}
	extension := filepath.Ext(name)
	mayBeC := extension == ".c" && (options.Dialect == ast.OpenCL || !hasQualifiedName(tokens))
	options.plainC = mayBeC || options.Dialect == ast.OpenCL && !strings.EqualFold(extension, ".clcpp")
	options.SkipTables = options.SkipTables || options.Outline
	if mayBeC {
		// What fails in the bodies tells C from C++.
		options.SkipBody = nil
	}
	result := read(tokens, options)
	if mayBeC && result.Skipped > 0 {
		// Many builds compile .c files as C++.
		options.plainC = false
		if asCXX := read(tokens, options); asCXX.Skipped < result.Skipped {
			result = asCXX
		}
	}
	result.File.Name = name
	if len(tokens.Tokens) > maxDepth {
		if at, found := tooDeep(result.File); found {
			result.File = refuse(at)
		}
	}
	switch {
	case tokens.Unclosed != ast.Span{}:
		log.Error(report.Unclosed, tokens.Unclosed, fmt.Sprintf("this `%s` is never closed", tokens.Text(tokens.Unclosed)))
	case result.TooDeep != ast.Span{}:
		log.Error(report.Limit, result.TooDeep, fmt.Sprintf("brackets nest more than %d deep", MaxNesting))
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
