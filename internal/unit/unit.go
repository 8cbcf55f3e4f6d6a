package unit

import (
	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/macro"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/sema"
	"github.com/kernport/kernport/internal/token"
)

// A Unit is a file ready for the rules.
type Unit struct {
	Path   string
	Tokens *token.File
	Macros macro.Scope
	// Headers holds the user's files that it includes, directly or not.
	Headers []*Header
	// Included gives the file that each #include directive finds, by the directive's offset.
	Included map[ast.Pos]*Header
	Log      *report.Log

	// Tree and Info are set by Parse.
	Tree *ast.File
	Info *sema.Info
}

// Load lexes a file and reads its includes.
func (l *Loader) Load(path, source string) *Unit {
	self := l.identity(path)
	own := l.lex(self, source)
	u := &Unit{Path: path, Tokens: own.Tokens, Log: report.NewLog(path, source), Included: map[ast.Pos]*Header{}}
	var tables []*macro.Table
	seen := map[*Header]bool{}
	var reach func(h *Header)
	reach = func(h *Header) {
		if seen[h] || h.Path == self {
			return
		}
		seen[h] = true
		u.Headers, tables = append(u.Headers, h), append(tables, h.Macros)
		for _, path := range h.includes {
			if next := l.header(path); next != nil {
				reach(next)
			}
		}
	}
	for _, d := range u.Tokens.Directives {
		if include, ok := u.Tokens.Include(d); ok {
			if h := l.header(l.find(include, self)); h != nil {
				u.Included[d.Start] = h
				reach(h)
			}
		}
	}
	if l.predefined != nil {
		tables = append(tables, l.predefined)
	}
	u.Macros = own.Macros.Including(tables)
	return u
}

// Parse builds the tree and resolves its names.
func (u *Unit) Parse(d ast.Dialect) {
	outlines := make([]*sema.Info, len(u.Headers))
	for i, h := range u.Headers {
		outlines[i] = h.Outline(d)
	}
	included := func(name string) (isType, isTemplate, isValue bool) {
		for _, outline := range outlines {
			for _, s := range outline.Named(name) {
				isType, isTemplate = isType || s.IsType(), isTemplate || s.Template
				isValue = isValue || s.IsGlobal() && !s.IsType() && s.Kind != sema.Namespace && s.Declarator != nil
			}
		}
		return isType, isTemplate, isValue
	}
	u.Tree = grammar.ParseTokens(u.Path, u.Tokens, grammar.Context{Dialect: d, Macros: u.Macros, Included: included}, u.Log)
	u.Info = sema.Analyze(u.Tree, u.Macros, outlines)
}
