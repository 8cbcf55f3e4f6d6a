package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
)

var apiNames = rule{
	Name: "api-names",
	Doc: "Gives the toolkit's functions, types and constants their names in the target, in code and in macro bodies. " +
		"Names that you declare yourself, members, strings and comments stay as they are.",
	Targets: bothWays,
	Always:  true,
	Call: func(p *pass, call *ast.Call) {
		if id, ok := call.Fun.(*ast.Ident); ok && id.Name == "offsetof" && len(call.Args) == 2 {
			p.claimed[call.Args[1].Range().Start] = true
		}
	},
	Node: func(p *pass, node ast.Node) {
		if label, ok := node.(*ast.Label); ok {
			p.claimed[label.Start] = true
		}
	},
	Finish: func(p *pass) {
		p.findTakenNames()
		p.eachWord(func(w token.Word, _ string) bool { return p.words[w] != nil && p.matters(p.words[w]) }, func(i int) {
			t := p.Tokens.Tokens[i]
			if !p.claimed[t.Start] && p.isToolkitName(i) {
				p.respell(i, p.translateName(p.spelling(i), t.Span))
			}
		})
	},
}

// findTakenNames reports the user's globals that the target's runtime header declares too.
func (p *pass) findTakenNames() {
	for word, w := range p.words {
		if w == nil || w.vendor != p.To || p.From == p.To {
			continue
		}
		name := p.Tokens.Words[word]
		row, _ := names.FromCUDA(name)
		if rows := names.FromHIP(name); rows != nil {
			row = rows[0]
		}
		for _, s := range p.Info.Named(name) {
			overloads := s.Kind == sema.Func && row.Kind == names.Function
			restates := s.Kind == sema.Alias && p.wordOf(sema.LastName(sema.TypeName(s.Specs))) != nil
			if s.IsGlobal() && row.Library == "runtime" && !overloads && !restates && !p.isConditional(p.Tokens, s.Start) {
				p.fail(report.NameClash, s.Span, "%s's runtime declares `%s` too", p.To, name)
			}
		}
	}
}

// matters reports whether a name needs anything: most device functions are the same in both dialects.
func (p *pass) matters(w *word) bool {
	return w.shims != nil || slices.ContainsFunc(w.rows[:min(len(w.rows), 1)], func(row names.Name) bool {
		return row.CUDA != row.HIP || row.Caveat != "" || row.SinceHIP+row.SinceCUDA+row.RemovedCUDA > 0
	})
}

func (p *pass) isMacroParameter(id *ast.Ident) bool {
	s := p.Info.Lookup(id.Name, id.Start)
	return s != nil && s.Kind == sema.MacroParameter
}

// qualifier returns the index of the token that ends the scope before name i, or -1.
func (p *pass) qualifier(i int) int {
	if p.kind(i-1) != token.Scope {
		return -1
	}
	switch p.kind(i - 2) {
	case token.Greater, token.ShiftRight:
		if p.Tokens.At(i-2).End == p.Tokens.At(i-1).Start {
			return i - 2
		}
	case token.Ident:
		if s := p.Info.Lookup(p.spelling(i-2), p.Tokens.At(i).Start); p.Tokens.At(i-2).End == p.Tokens.At(i-1).Start ||
			s != nil && (s.Kind == sema.Namespace || s.Kind == sema.Tag) {
			return i - 2
		}
	}
	return -1
}

func (p *pass) isMember(i int) bool { return p.kind(i-1) == token.Dot || p.kind(i-1) == token.Arrow }

// isToolkitName reports whether identifier i refers to the toolkit, and not to something of the user's.
func (p *pass) isToolkitName(i int) bool {
	t, name := p.Tokens.Tokens[i], p.spelling(i)
	if p.isMember(i) || p.spelling(i-1) == "goto" || t.InDirective && (p.kind(i-1) == token.Paste || p.kind(i+1) == token.Paste) {
		return false
	}
	var own []*sema.Symbol
	if scope := p.qualifier(i); scope >= 0 {
		// An enumerator may be named through its enumeration.
		return p.words[p.Tokens.At(scope).Word] != nil && p.spelling(scope) != "cooperative_groups" && p.isToolkitName(scope)
	} else if p.kind(i-1) == token.Scope {
		own = p.Info.Qualified("", name)
	} else {
		own = p.Info.Overloads(name, t.Start)
	}
	if own != nil && !p.extendsToolkit(own[0], name) {
		return false
	}
	return !p.isOwnMacro(i)
}

// extendsToolkit reports whether a declaration of the user's overloads the toolkit's
// name, declares it again, or passes it on. Then it goes with the toolkit's.
func (p *pass) extendsToolkit(s *sema.Symbol, name string) bool {
	if using, ok := s.Node.(*ast.Using); ok && using.Type == nil {
		return false
	}
	w := p.wordOf(name)
	if !s.IsGlobal() && (s.Kind != sema.Func || !p.isWarpFunction(name)) || w == nil {
		return false
	}
	if s.Kind == sema.Func && p.isWarpFunction(name) {
		return !strings.Contains(s.Owner, "::") || p.Info.Qualified("", name) != nil
	}
	return len(w.rows) > 0 && w.vendor != 0 && (s.Kind == sema.Func || s.IsType()) && p.sees(w.rows[0].Library, s)
}

// sees reports whether the file can see a library's own declarations, or restates a handle type in their place.
func (p *pass) sees(library string, s *sema.Symbol) bool {
	if s.Kind == sema.Alias && p.wordOf(sema.LastName(sema.TypeName(s.Specs))) != nil && len(s.Declarator.Derived) > 0 {
		return true
	}
	if s.Kind != sema.Func {
		return false
	}
	if _, prototype := s.Node.(*ast.Declaration); library == "runtime" && (p.isUnit() || prototype) {
		return true
	}
	return slices.ContainsFunc(p.toolkitIncludes(), func(h names.Header) bool { return h.Library == library })
}

// isOwnMacro reports whether the user gives name i a meaning with #define. A macro
// that stands in under some #if, or that wraps the real function, goes with the toolkit's name.
func (p *pass) isOwnMacro(i int) bool {
	name := p.spelling(i)
	defs := p.Macros.Lookup(name)
	if defs == nil {
		return false
	}
	if p.definesAt(i) && (p.native.has(p.Tokens.At(i).Start) || p.wordOf(name).vendor == 0) {
		return true
	}
	def := defs[0]
	if slices.ContainsFunc(def.Body, func(t token.Token) bool { return def.File.Spelling(t) == name }) {
		return false
	}
	return def.File.Tokens != nil && !p.isConditional(def.File, def.Directive.Start)
}

// definesAt reports whether token i is the name that a directive defines or tests.
func (p *pass) definesAt(i int) bool {
	if !p.Tokens.At(i).InDirective {
		return false
	}
	if p.kind(i-2) == token.Hash && p.Tokens.At(i-2).StartsLine {
		return p.spelling(i-1) == "define" || strings.HasSuffix(p.spelling(i-1), "def")
	}
	return p.spelling(i-1) == "defined" || p.spelling(i-2) == "defined" && p.kind(i-1) == token.LParen
}

// translateName returns what a toolkit name becomes. It asks for headers and reports as needed.
func (p *pass) translateName(name string, at ast.Span) string {
	w := p.wordOf(name)
	if w == nil {
		return name
	}
	// In code for the target, a name that both dialects have is the target's own.
	if w.vendor != p.source() && (p.From == p.To || p.native.has(at.Start)) {
		return name
	}
	if spelling, shimmed := p.shim(name, w, at); shimmed || w.rows == nil {
		return spelling
	}
	return p.translateRow(name, w.rows[0], at)
}

func (p *pass) shim(name string, w *word, at ast.Span) (spelling string, shimmed bool) {
	spelling = name
	for _, shim := range w.shims {
		switch {
		case shim.Until != 0 && p.Oldest >= shim.Until:
			if !strings.HasPrefix(shim.Spelling, support.Folder) {
				spelling = shim.Spelling
			}
			shimmed = shimmed || w.rows == nil || p.counterpart(w.rows[0]) == ""
			continue
		case shim.Header == "host_math.h" && p.Info.ExecutionAt(at.Start)&(ast.OnHost|ast.OnDevice) == ast.OnDevice:
			shimmed = true
			continue
		case shim.Header == warpHeader && p.To == ast.HIP:
			return p.warpSpelling(shim, at), true
		}
		if shimmed = true; shim.Spelling != name {
			spelling = shim.Spelling
		}
		p.need(shim.Header, at)
		p.caveat(at, shim.Caveat)
	}
	return spelling, shimmed
}

func (p *pass) translateRow(name string, row names.Name, at ast.Span) string {
	row = p.forRelease(row)
	spelling := p.counterpart(row)
	if spelling == "" {
		if !p.definesAt(p.Tokens.Index(at.Start)) {
			p.fail(report.NoEquivalent, at, "`%s` has no %s equivalent", name, p.To)
		}
		return name
	}
	p.checkRelease(row, at)
	if row.Caveat != "" {
		p.warn(report.Differs, at, "`%s`: %s", spelling, strings.TrimSuffix(row.Caveat, "."))
	}
	if row.Library == "runtime" || row.Library == "driver" {
		p.needToolkit(p.headerPath(names.LibraryHeader(row.Library)), at)
	}
	return spelling
}

// respell writes a toolkit name, so that it still refers to the toolkit if the user has a name like the new one.
func (p *pass) respell(i int, spelling string) {
	t := p.Tokens.Tokens[i]
	if spelling == p.spelling(i) {
		return
	}
	if strings.Contains(spelling, "::") {
		if p.definesAt(i) {
			return
		}
		spelling = p.reachable(i, spelling)
	} else if own := p.Info.Lookup(spelling, t.Start); own != nil && p.qualifier(i) < 0 && !p.native.has(t.Start) {
		switch {
		case own.Kind == sema.MacroParameter:
			p.fail(report.NameClash, t.Span, "`%s` becomes `%s`, which is a parameter of this macro", p.spelling(i), spelling)
		case !own.IsGlobal() && p.kind(i-1) != token.Scope:
			spelling = "::" + spelling
		}
	}
	p.replace(t.Span, spelling)
}

// reachable adapts a name in kernport's namespace to the user's own overloads of it, and to their macros.
func (p *pass) reachable(i int, spelling string) string {
	t, plain := p.Tokens.Tokens[i], spelling[strings.LastIndexByte(spelling, ':')+1:]
	if def := p.Macros.Lookup(plain); def != nil && (!def[0].Function || p.kind(i+1) == token.LParen) {
		p.fail(report.NameClash, t.Span, "`%s` becomes `%s`, but `%s` is a macro here", p.spelling(i), spelling, plain)
	}
	own := p.Info.Overloads(p.spelling(i), t.Start)
	if own == nil || own[0].Kind != sema.Func {
		return spelling
	}
	for _, s := range own {
		if s.Info == p.Info && s.Start == t.Start {
			start := p.declarationStart(s)
			p.insert(start, "using "+spelling+";\n"+p.indentAt(start))
		}
	}
	return plain
}

// declarationStart returns where a symbol's declaration starts, with its template head.
func (p *pass) declarationStart(s *sema.Symbol) ast.Pos {
	start := s.Node.Range().Start
	if s.Template {
		for i := p.Tokens.Index(start); i >= 0; i-- {
			if p.spelling(i) == "template" && p.kind(i+1) == token.Less {
				return p.Tokens.At(i).Start
			}
		}
	}
	return start
}
