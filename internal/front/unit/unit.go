package unit

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/parser"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

// maxIncludeDepth is above the 200 of GCC and clang, since the includes of all #if branches count here.
const maxIncludeDepth = 500

// A Unit is a file ready for the rules.
type Unit struct {
	// Path is as it was given, and Absolute as a Header's would be.
	Path, Absolute string
	Tokens         *token.File
	Macros         macro.Scope
	// Headers holds the user's files that it includes, directly or not. The last Context of them are those that Surround adds.
	Headers []*Header
	Context int
	// Included gives the file that each #include directive finds, by the directive's offset.
	Included map[ast.Pos]*Header
	Log      *report.Log

	// Tree and Info are set by Parse.
	Tree *ast.File
	Info *sema.Info

	loader *Loader
	// memory is set from Borrow to Release.
	memory *memory
}

// Load lexes a file and reads its includes.
func (l *Loader) Load(path, source string) *Unit {
	return l.Abridge(path, source, token.Detail{All: true})
}

// Abridge is Load that leaves gaps in the file's long tables.
func (l *Loader) Abridge(path, source string, detail token.Detail) *Unit {
	return l.load(path, source, detail, nil)
}

func (l *Loader) load(path, source string, detail token.Detail, m *memory) *Unit {
	self := l.identity(path)
	own := l.lex(self, source, detail, m)
	u := &Unit{Path: path, Absolute: self, loader: l, Tokens: own.Tokens, Log: report.NewLog(path, source), Included: map[ast.Pos]*Header{}, memory: m}
	var tables []*macro.Table
	seen := map[*Header]bool{}
	// at is the unit's directive that is being followed.
	var at ast.Span
	open := func(path string) *Header {
		h := l.header(path)
		if h == nil {
			if reason, notText := l.unreadable.Load(path); notText {
				u.Log.Warning(report.NotText, at, fmt.Sprintf("what `%s` declares is unknown, since %s", filepath.Base(path), reason))
			}
		}
		return h
	}
	var reach func(h *Header, depth int) (withinLimit bool)
	reach = func(h *Header, depth int) bool {
		if h == nil || seen[h] || h.Path == self {
			return true
		}
		seen[h] = true
		u.Headers, tables = append(u.Headers, h), append(tables, h.Macros)
		return depth <= maxIncludeDepth && !slices.ContainsFunc(h.includes, func(path string) bool { return !reach(open(path), depth+1) })
	}
	for _, d := range u.Tokens.Directives {
		if include, ok := u.Tokens.Include(d); ok {
			at = d.Span
			if h := open(l.find(include, self)); h != nil {
				u.Included[d.Start] = h
				if before := len(tables); !reach(h, 1) {
					u.Log.Error(report.Limit, d.Span, fmt.Sprintf("includes nest more than %d deep", maxIncludeDepth))
					u.Headers, tables = u.Headers[:before+1], tables[:before+1]
				}
			}
		}
	}
	// A macro that names a file may come from any header, so those includes are followed last.
	at = ast.Span{}
	followComputed := func(h *Header, path string) {
		for _, d := range h.Tokens.Directives {
			if !macro.IsComputedInclude(h.Tokens, d) {
				continue
			}
			for _, include := range l.scope(own.Macros, tables).HeaderNames(h.Tokens, h.Tokens.Operands(d)) {
				reach(open(l.find(include, path)), 1)
			}
		}
	}
	followComputed(own, self)
	for i := 0; i < len(u.Headers); i++ {
		if h := u.Headers[i]; h.hasComputedInclude {
			followComputed(h, h.Path)
		}
	}
	u.Macros = l.scope(own.Macros, tables)
	return u
}

func (l *Loader) scope(own *macro.Table, tables []*macro.Table) macro.Scope {
	if l.predefined != nil {
		tables = append(tables, l.predefined)
	}
	return own.Including(tables)
}

// Parse builds the tree and resolves its names.
func (u *Unit) Parse(d ast.Dialect) { u.Skim(parser.Options{Dialect: d}) }

// LeaveUnparsed gives the unit an empty tree, in which nothing is declared.
func (u *Unit) LeaveUnparsed() {
	u.Tree = &ast.File{Span: ast.Span{End: ast.Pos(len(u.Tokens.Source))}, Name: u.Path, Source: u.Tokens.Source}
	u.Info = sema.Analyze(u.Tree, nil, nil)
	u.Info.Macros = u.Macros
}

// Skim is Parse without the parts that the options skip. The unit supplies their macros and includes.
func (u *Unit) Skim(options parser.Options) {
	outlines := make([]*sema.Info, len(u.Headers))
	for i, h := range u.Headers {
		outlines[i] = h.Outline(options.Dialect)
	}
	options.Macros, options.InnerQualifiers = u.Macros, options.Dialect != ast.OpenCL
	options.Included = func(name string) (isType, isTemplate, isValue bool) {
		for _, outline := range outlines {
			for _, s := range outline.Named(name) {
				isType, isTemplate = isType || s.IsType(), isTemplate || s.Template
				isValue = isValue || s.IsGlobal() && !s.IsType() && s.Kind != sema.Namespace && s.Declarator != nil
			}
		}
		return isType, isTemplate, isValue
	}
	symbols := new(sema.Symbols)
	if u.memory != nil {
		options.Nodes, symbols = &u.memory.nodes, &u.memory.symbols
	}
	var skipped []ast.Span
	if skips := options.SkipBody; skips != nil {
		options.SkipBody = func(body ast.Span) bool {
			isSkipped := skips(body)
			if isSkipped {
				skipped = append(skipped, body)
			}
			return isSkipped
		}
	}
	u.Tree = parser.Parse(u.Path, u.Tokens, options, u.Log)
	u.Info = symbols.Analyze(u.Tree, u.Macros, outlines)
	u.Info.Gaps = u.Tokens.Gaps
	if skipped != nil {
		u.Info.Whole = sync.OnceValue(func() *sema.Info {
			if !u.namesTemplateIn(skipped) {
				return nil
			}
			options.SkipBody = nil
			return sema.Analyze(parser.Parse(u.Path, u.Tokens, options, report.NewLog(u.Path, "")), u.Macros, outlines)
		})
	}
}

// namesTemplateIn reports whether some text may use one of the file's own templates.
func (u *Unit) namesTemplateIn(bodies []ast.Span) bool {
	isTemplate := make([]bool, len(u.Tokens.Words))
	for _, s := range u.Info.Members {
		if s.Template {
			isTemplate[u.Tokens.Find(s.Name)] = true
		}
	}
	return slices.ContainsFunc(bodies, func(body ast.Span) bool {
		return slices.ContainsFunc(u.Tokens.Within(body), func(t token.Token) bool { return t.Word != 0 && isTemplate[t.Word] })
	})
}
