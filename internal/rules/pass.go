package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
)

// A pass is one run of the rules over one file.
type pass struct {
	*unit.Unit
	Settings
	vendorBranches
	collapse
	cl     openCLOutput
	fromCL *fromCL

	controls controls

	// plain is set if the file has been left unparsed.
	plain bool
	rule  *rule
	words []*word
	edits []edit.Edit
	// claimed holds the offsets of names that a rule has dealt with.
	claimed map[ast.Pos]bool
	needs   []need
	// support lists the support headers that the output includes.
	support []string
	// supportNames holds the names of support headers that the source had, and that the output keeps.
	supportNames map[string]bool
	// These are worked out when first asked for.
	toolkit                  []names.Header
	vectors, halves, shadows *bool
	allFiles                 []*token.File
	aliases                  []string
	sourceSupport            map[string]bool
	macroExecution           []ast.Execution // by word
	useIndex                 useIndex
	// wholeConditionals gives the span of the conditional that has a directive at each place.
	wholeConditionals map[ast.Pos]ast.Span
	// lastCallee spares each rule following the macros of one call again.
	lastCallee struct {
		id   *ast.Ident
		name string
	}
}

// A need is a header that some place in the output depends on.
type need struct {
	ast.Span
	header string
	// toolkit is set for a vendor's header, and clear for a support header.
	toolkit bool
}

func (p *pass) text(n ast.Node) string { return p.Tokens.Text(n.Range()) }

func (p *pass) spelling(i int) string { return p.Tokens.Words[p.Tokens.At(i).Word] }

func (p *pass) kind(i int) token.Kind { return p.Tokens.At(i).Kind }

func (p *pass) mentions(name string) bool { return p.Tokens.Find(name) != 0 }

// open reports whether the current rule may act at a place.
func (p *pass) open(pos ast.Pos) bool {
	return !p.frozen.has(pos) && (p.rule.Always || !p.native.has(pos))
}

// replace puts pieces in place of a node. A piece is a string, a node for its
// source with the edits inside it, or an edit.Piece.
func (p *pass) replace(n ast.Node, pieces ...any) {
	span := n.Range()
	if !p.open(span.Start) {
		return
	}
	e := edit.Edit{Span: span, Rule: p.rule.Name, Pieces: make([]edit.Piece, 0, len(pieces))}
	for _, piece := range pieces {
		switch piece := piece.(type) {
		case string:
			e.Pieces = append(e.Pieces, edit.Text(piece))
		case edit.Piece:
			e.Pieces = append(e.Pieces, piece)
		case ast.Node:
			e.Pieces = append(e.Pieces, edit.Source(piece))
		}
	}
	p.edits = append(p.edits, e)
}

// rename replaces a name, and keeps other rules from it.
func (p *pass) rename(n ast.Node, text string) {
	if start := n.Range().Start; !p.claimed[start] && p.open(start) {
		p.claimed[start] = true
		if text != p.text(n) {
			p.replace(n, text)
		}
	}
}

func (p *pass) insert(pos ast.Pos, pieces ...any) {
	p.replace(ast.Span{Start: pos, End: pos}, pieces...)
}

func (p *pass) wrap(n ast.Node, before, after string) { p.replace(n, before, n, after) }

func (p *pass) remove(n ast.Node) { p.replace(n) }

// removeSpecifier removes a specifier with the blanks after it.
func (p *pass) removeSpecifier(n ast.Node) {
	rest := p.Tokens.Source[n.Range().End:]
	p.remove(between(n.Range().Start, ast.Pos(len(p.Tokens.Source)-len(strings.TrimLeft(rest, " \t")))))
}

func between(start, end ast.Pos) ast.Span { return ast.Span{Start: start, End: end} }

func (p *pass) need(header string, at ast.Node) {
	if p.open(at.Range().Start) {
		p.needs = append(p.needs, need{Span: at.Range(), header: header})
	}
}

func (p *pass) needToolkit(header string, at ast.Node) {
	if header != "" && p.open(at.Range().Start) {
		p.needs = append(p.needs, need{at.Range(), header, true})
	}
}

func (p *pass) reports(at ast.Node) bool {
	return p.open(at.Range().Start) && !p.disabled.has(at.Range().Start)
}

func (p *pass) warn(kind *report.Kind, at ast.Node, format string, args ...any) {
	if p.reports(at) {
		p.Log.Warning(kind, at.Range(), fmt.Sprintf(format, args...))
	}
}

func (p *pass) fail(kind *report.Kind, at ast.Node, format string, args ...any) {
	if p.reports(at) {
		p.Log.Error(kind, at.Range(), fmt.Sprintf(format, args...))
	}
}

// advise replaces the advice of the diagnostic just made at a place.
func (p *pass) advise(at ast.Node, advice string) {
	if last := len(p.Log.Entries) - 1; last >= 0 && p.Log.Entries[last].Span == at.Range() {
		p.Log.Entries[last].Advice = advice
	}
}

// caveat reports a sentence from a table.
func (p *pass) caveat(at ast.Node, sentence string) {
	if sentence != "" {
		p.warn(report.Differs, at, "%s", strings.TrimSuffix(sentence, "."))
	}
}

// callee returns the toolkit function that a call names, through macros that are
// other names for it. The identifier is the one written at the call.
func (p *pass) callee(call *ast.Call) (name string, id *ast.Ident) {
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
		p.lastCallee.id, p.lastCallee.name = id, p.aliased(id.Name)
	}
	return p.lastCallee.name, id
}

// aliasTargets returns the names that the file's words are macros for.
func (p *pass) aliasTargets() []string {
	if p.aliases == nil {
		p.aliases = []string{}
		for _, word := range p.Tokens.Words {
			if target := p.aliased(word); target != word {
				p.aliases = append(p.aliases, target)
			}
		}
	}
	return p.aliases
}

// aliased follows macros whose body is one other name.
func (p *pass) aliased(name string) string {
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

// isBuiltin reports whether a name at a place is not one that the user declared.
func (p *pass) isBuiltin(name string, at ast.Node) bool {
	return p.Macros.Lookup(name) == nil && p.Info.Lookup(name, at.Range().Start) == nil
}

// isVariadic reports whether a list has a pack or __VA_ARGS__ in it, so that its length is not known.
func (p *pass) isVariadic(args []ast.Expr) bool {
	return slices.ContainsFunc(args, func(arg ast.Expr) bool {
		text := p.text(arg)
		return strings.HasSuffix(text, "__VA_ARGS__") || strings.HasSuffix(text, "...")
	})
}

// operand returns pieces for an expression that is safe beside any operator.
func (p *pass) operand(x ast.Expr) []any {
	switch x := x.(type) {
	case *ast.Binary, *ast.Conditional, *ast.Unary, *ast.Cast, *ast.Tokens:
		return []any{"(", x, ")"}
	case *ast.Ident:
		if p.isMacroParameter(x) {
			return []any{"(", x, ")"}
		}
	}
	return []any{x}
}

// cast puts a C-style cast before an expression.
func (p *pass) cast(x ast.Expr, to string) {
	if _, tight := x.(*ast.Unary); tight {
		p.wrap(x, "("+to+")", "")
		return
	}
	p.replace(x, append([]any{"(" + to + ")"}, p.operand(x)...)...)
}

func (p *pass) inDirective(pos ast.Pos) bool {
	_, inside := p.Tokens.DirectiveAt(pos)
	return inside
}

// lineStart returns the offset at which the line that holds pos starts, after a byte order mark.
func (p *pass) lineStart(pos ast.Pos) ast.Pos {
	start := strings.LastIndexAny(p.Tokens.Source[:pos], "\r\n") + 1
	if start == 0 && strings.HasPrefix(p.Tokens.Source, token.BOM) {
		start = min(len(token.BOM), int(pos))
	}
	return ast.Pos(start)
}

// nextLine returns the offset after the end of the line that holds pos, and of any comment that runs on from it.
func (p *pass) nextLine(pos ast.Pos) ast.Pos {
	source := p.Tokens.Source
	for {
		length := strings.IndexAny(source[pos:], "\r\n")
		if length < 0 {
			return ast.Pos(len(source))
		}
		pos += ast.Pos(length)
		comment, inside := spans(p.Tokens.Comments).at(pos)
		if !inside {
			break
		}
		pos = comment.End
	}
	if strings.HasPrefix(source[pos:], "\r\n") {
		return pos + 2
	}
	return pos + 1
}

// indentAt returns the white space that the line holding pos starts with.
func (p *pass) indentAt(pos ast.Pos) string {
	line := p.Tokens.Source[p.lineStart(pos):pos]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// removeLine removes a span, with its line if nothing else is on it.
func (p *pass) removeLine(span ast.Span) {
	line := between(p.lineStart(span.Start), p.nextLine(span.End))
	if strings.TrimSpace(p.text(between(line.Start, span.Start))+p.text(between(span.End, line.End))) == "" {
		span = line
	}
	p.remove(span)
}

// source is the dialect that names are translated from, even in a file written for the target.
func (p *pass) source() ast.Dialect {
	switch {
	case p.From == ast.OpenCL || p.To == ast.OpenCL:
		return p.From
	case p.To == ast.HIP:
		return ast.CUDA
	}
	return ast.HIP
}

func (p *pass) isUnit() bool { return dialect.OfPath(p.Path) != 0 }

// editOf makes an edit that the caller adds even to frozen text.
func (p *pass) editOf(span ast.Span, text string) edit.Edit {
	return edit.Edit{Span: span, Rule: p.rule.Name, Pieces: []edit.Piece{edit.Text(text)}}
}
