package parser

import (
	"cmp"
	"slices"
	"sync"

	"github.com/antlr4-go/antlr/v4"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
)

// MaxNesting is the deepest that brackets and statements may nest.
const MaxNesting = 1000

// maxReadings bounds how often a file is parsed again for its other #if branches.
const maxReadings = 8

// Options is what the parser knows beside the file's own text.
type Options struct {
	Dialect ast.Dialect
	Macros  macro.Scope
	// Included says what the file's includes declare a name to be. It may be nil.
	Included func(name string) (isType, isTemplate, isValue bool)
	// Outline skips function bodies, macro bodies and tables.
	Outline bool
	// InnerQualifiers reads operator() __device__ (int), as nvcc does. The qualifiers join the declarator's
	// attributes, so the tree would be printed in another order.
	InnerQualifiers bool
	Skim
	// Nodes is where the tree is built. It may be nil.
	Nodes *Nodes

	// plainC leaves C++'s keywords free to be names.
	plainC bool
}

// An outcome is a tree, and what is wrong with the file's brackets.
type outcome struct {
	File *ast.File
	// Stray is a bracket with no partner, where no #if or macro can account for it.
	Stray ast.Span
	// TooDeep is the bracket that passes MaxNesting.
	TooDeep ast.Span
	// Skipped counts the statements that became opaque.
	Skipped int
}

// base is the generated parser's super class.
type base struct {
	*antlr.BaseParser
	cursor
	names
	expressions
	*Nodes
	// gathered and listed hold the lists being read.
	gathered []ast.Expr
	listed   []ast.Stmt

	rules   *KernelParser
	file    *token.File
	options Options
	place   place
	depth   int
	// lenient lets the last semicolon be missing, as in a macro's body or argument.
	lenient bool
	skipped int
	// unwanted is the index after the brace of a body to pass over, and tableEnd where the last table stopped being one.
	unwanted, tableEnd int
	// passed holds the bodies that this reading has passed over.
	passed []ast.Span
	// fresh holds the text that no earlier reading had. It is nil in the first.
	fresh            []ast.Span
	declarationStart ast.Pos
	// innerQualifiers holds those that follow an operator's name, by the end of the name.
	innerQualifiers map[ast.Pos][]ast.Spec
}

// viewers saves allocating a view for each file. No tree points into one.
var viewers = sync.Pool{New: func() any { return new(viewer) }}

// read parses a file in one language, and again for as long as #if branches are unread.
func read(file *token.File, options Options) outcome {
	p := newBase(file, options)
	tree := &ast.File{Span: ast.Span{End: ast.Pos(len(file.Source))}, Dialect: options.Dialect, Source: file.Source}
	result := outcome{File: tree}
	view := viewers.Get().(*viewer)
	defer viewers.Put(view)
	view.keywords = p.keywords
	choices := newBranches(file)
	for choices.readings == 0 || (len(choices.unread) > 0 && choices.readings < maxReadings) {
		hidden, fresh := choices.next()
		view.reset(len(file.Tokens))
		choices.read(view, hidden)
		p.load(view.finish(tree.End))
		if result.TooDeep = cmp.Or(view.tooDeep, file.Abandoned); result.TooDeep != (ast.Span{}) {
			tree.Decls = []ast.Stmt{&ast.Opaque{Span: tree.Span, Text: file.Source}}
			return result
		}
		if choices.readings > 1 {
			p.fresh = fresh
			tree.Variants = append(tree.Variants, overlapping(p.statements(inNamespace), fresh)...)
		} else {
			tree.Decls = p.statements(inNamespace)
			result.Skipped = p.skipped
			if !choices.lopsided && !hasLopsidedMacro(view.stray, options.Macros) {
				result.Stray = view.stray
			}
		}
		choices.forget(p.passed)
	}
	for _, c := range choices.conditionals {
		for _, branch := range c.Branches {
			if choices.unread[branch] {
				tree.Variants = append(tree.Variants, &ast.Opaque{Span: branch.Body, Text: file.Text(branch.Body)})
			}
		}
	}
	if !options.Outline {
		p.addTrivia(tree, view)
	}
	return result
}

func newBase(file *token.File, options Options) *base {
	input := &stream{}
	rules := NewKernelParser(input)
	rules.BuildParseTrees = false
	rules.SetErrorHandler(bail{antlr.NewDefaultErrorStrategy()})
	p := &rules.base
	input.cursor = &p.cursor
	p.rules, p.file, p.options = rules, file, options
	if p.Nodes = options.Nodes; p.Nodes == nil {
		p.Nodes = new(Nodes)
	}
	p.learnWords()
	return p
}

func (p *base) load(view []lexeme) {
	p.cursor = cursor{lexemes: view, limit: len(view) - padding}
	p.unwanted, p.tableEnd, p.passed, p.fresh = 0, 0, p.passed[:0], nil
}

// overlapping keeps the declarations that have some of the given text in them.
func overlapping(decls []ast.Stmt, text []ast.Span) []ast.Stmt {
	return slices.DeleteFunc(decls, func(d ast.Stmt) bool {
		switch d := d.(type) {
		case *ast.Namespace:
			d.Decls = overlapping(d.Decls, text)
		case *ast.Linkage:
			d.Decls = overlapping(d.Decls, text)
		}
		return !overlaps(text, d.Range())
	})
}

func hasLopsidedMacro(stray ast.Span, macros macro.Scope) bool {
	if stray == (ast.Span{}) {
		return false
	}
	for _, table := range macros {
		for _, def := range table.All {
			var depth int32
			for _, t := range def.Body {
				depth += nesting[t.Kind]
			}
			if depth != 0 {
				return true
			}
		}
	}
	return false
}

func (p *base) addTrivia(tree *ast.File, view *viewer) {
	tree.Comments = make([]ast.Comment, len(p.file.Comments))
	for i, span := range p.file.Comments {
		tree.Comments[i] = ast.Comment{Span: span, Text: p.file.Text(span)}
	}
	var defines []*macro.Definition
	if len(p.options.Macros) > 0 {
		defines = p.options.Macros[0].All
	}
	tree.Directives = make([]*ast.Directive, len(p.file.Directives))
	for i, d := range p.file.Directives {
		tree.Directives[i] = p.directives.Put(ast.Directive{Span: d.Span, Name: d.Name, Text: p.file.Text(d.Span)})
		if len(defines) > 0 && defines[0].Directive == d {
			tree.Directives[i].Body, defines = p.macroBody(defines[0], view), defines[1:]
		}
	}
}

// macroBody reads a replacement text as statements, or failing that as a list of expressions.
func (p *base) macroBody(def *macro.Definition, view *viewer) []ast.Stmt {
	if len(def.Body) == 0 {
		return nil
	}
	span := ast.Span{Start: def.Body[0].Start, End: def.Directive.End}
	outer := p.openScope()
	defer p.closeScope(outer)
	for _, param := range def.Params {
		p.setRole(p.file.Find(param), unknownName)
	}
	p.lenient = true
	for _, asList := range []bool{false, true} {
		view.reset(len(def.Body))
		view.add(def.Body)
		if p.load(view.finish(span.End)); view.stray != (ast.Span{}) || view.tooDeep != (ast.Span{}) {
			break
		}
		if !asList {
			// One bad statement in a function does not spoil the rest of the body.
			if list := p.statements(inMacro); !slices.ContainsFunc(list, isOpaque) {
				return list
			}
		} else if x := p.wholeExpression(); x != nil {
			return []ast.Stmt{&ast.ExprStmt{Span: span, X: x}}
		}
	}
	return []ast.Stmt{&ast.Tokens{Span: span, Text: p.file.Text(span)}}
}

func isOpaque(s ast.Stmt) bool {
	_, opaque := s.(*ast.Opaque)
	return opaque
}

func (p *base) wholeExpression() (x ast.Expr) {
	if !p.attempt(func() { x = p.rules.CommaExpression() }) || p.here() != token.None {
		return nil
	}
	return x
}
