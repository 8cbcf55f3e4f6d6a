package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/cudahip/library"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var apiNames = rule{
	Name: "api-names",
	Doc: "Gives the toolkit's functions, types and constants their names in the target, in code and in macro bodies. " +
		"Names that you declare yourself, members, strings and comments stay as they are.",
	Targets: pass.BothWays,
	Always:  true,
	Cues:    &pass.Cues{Toolkit: true},
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			if id, ok := call.Fun.(*ast.Ident); ok && id.Name == "offsetof" && len(call.Args) == 2 {
				p.Claimed[call.Args[1].Range().Start] = true
			}
		}),
		pass.On(func(p *state, label *ast.Label) {
			p.Claimed[label.Start] = true
		}),
	},
	Finish: func(p *state) {
		p.findTakenNames()
		p.EachWord(func(w token.Word, _ string) bool { return p.Words[w] != nil && p.matters(p.Words[w]) }, func(i int) {
			t := p.Tokens.Tokens[i]
			if !p.Claimed[t.Start] && p.isToolkitName(i) {
				p.respell(i, p.translateName(p.Spelling(i), t.Span))
			}
		})
	},
}

// findTakenNames reports the user's globals that the target's runtime header declares too.
func (p *state) findTakenNames() {
	for word, w := range p.Words {
		if w == nil || w.Vendor != p.To || p.From == p.To {
			continue
		}
		name := p.Tokens.Words[word]
		row, _ := names.FromCUDA(name)
		if rows := names.FromHIP(name); rows != nil {
			row = rows[0]
		}
		for _, s := range p.Info.Named(name) {
			overloads := s.Kind == sema.Func && row.Kind == names.Function
			restates := s.Kind == sema.Alias && p.WordOf(sema.LastName(sema.TypeName(s.Specs))) != nil
			if s.IsGlobal() && row.Library == "runtime" && !overloads && !restates && !p.IsConditional(p.Tokens, s.Start) {
				p.Fail(report.NameClash, s.Span, "%s's runtime declares `%s` too", p.To, name)
			}
		}
	}
}

// matters reports whether a name needs anything: most device functions are the same in both dialects.
func (p *state) matters(w *pass.Word) bool {
	return w.Shims != nil || slices.ContainsFunc(w.Rows[:min(len(w.Rows), 1)], func(row names.Name) bool {
		return row.CUDA != row.HIP || row.Caveat != "" || row.SinceHIP+row.SinceCUDA+row.RemovedCUDA > 0
	})
}

// isToolkitName reports whether identifier i refers to the toolkit, and not to something of the user's.
func (p *state) isToolkitName(i int) bool {
	t, name := p.Tokens.Tokens[i], p.Spelling(i)
	if p.IsMember(i) || p.Spelling(i-1) == "goto" || t.InDirective && (p.Kind(i-1) == token.Paste || p.Kind(i+1) == token.Paste) {
		return false
	}
	var own []*sema.Symbol
	if scope := p.Qualifier(i); scope >= 0 {
		// An enumerator may be named through its enumeration.
		return p.Words[p.Tokens.At(scope).Word] != nil && p.Spelling(scope) != "cooperative_groups" && p.isToolkitName(scope)
	} else if p.Kind(i-1) == token.Scope {
		own = p.Info.Global(name)
	} else {
		own = p.Info.Overloads(name, t.Start)
	}
	if own != nil && !p.extendsToolkit(own[0], name) && p.hideToolkit(own, t) {
		return false
	}
	return !p.isOwnMacro(i)
}

// hideToolkit reports whether the user's declarations stand in for a toolkit's name at a use. Globals
// that a build of the output with no flags does not read serve only the code that is for the same flags.
func (p *state) hideToolkit(own []*sema.Symbol, use token.Token) bool {
	w := p.WordOf(own[0].Name)
	if !p.isTranslatable(w) || p.Native.Has(use.Start) || slices.ContainsFunc(own, func(s *sema.Symbol) bool {
		return !s.IsGlobal() || p.Survey.IsBuilt(p.PathOf(p.TokensOf(s)), s.Start)
	}) {
		return true
	}
	// A name from the tables is changed in the declaration too, and a support header's cannot be.
	return w.Shims != nil && !p.Survey.IsBuilt(p.Absolute, use.Start)
}

func (p *state) isTranslatable(w *pass.Word) bool {
	return w != nil && (w.Shims != nil || w.Rows != nil && p.Counterpart(w.Rows[0]) != "")
}

// extendsToolkit reports whether a declaration of the user's overloads the toolkit's
// name, declares it again, or passes it on. Then it goes with the toolkit's.
func (p *state) extendsToolkit(s *sema.Symbol, name string) bool {
	if using, ok := s.Node.(*ast.Using); ok && using.Type == nil {
		return false
	}
	w := p.WordOf(name)
	if !s.IsGlobal() && (s.Kind != sema.Func || !p.isWarpFunction(name)) || w == nil {
		return false
	}
	if s.Kind == sema.Func && p.isWarpFunction(name) {
		return s.Local || s.IsGlobal() || p.Info.Global(name) != nil
	}
	return len(w.Rows) > 0 && w.Vendor != 0 && (s.Kind == sema.Func || s.IsType()) && p.sees(w.Rows[0].Library, s)
}

// sees reports whether the file can see a library's own declarations, or restates a handle type in their place.
func (p *state) sees(library string, s *sema.Symbol) bool {
	if s.Kind == sema.Alias && p.WordOf(sema.LastName(sema.TypeName(s.Specs))) != nil && len(s.Declarator.Derived) > 0 {
		return true
	}
	if s.Kind != sema.Func {
		return false
	}
	if _, prototype := s.Node.(*ast.Declaration); library == "runtime" && (p.IsUnit() || prototype) {
		return true
	}
	return slices.ContainsFunc(p.ToolkitIncludes(), func(h names.Header) bool { return h.Library == library })
}

// isOwnMacro reports whether the user gives name i a meaning with #define. A macro that the
// build does not read, that stands in under some #if, or that wraps the real function, goes with the toolkit's name.
func (p *state) isOwnMacro(i int) bool {
	name := p.Spelling(i)
	defs := p.Macros.Lookup(name)
	if defs == nil {
		return false
	}
	if p.DefinesAt(i) && (p.Native.Has(p.Tokens.At(i).Start) || p.WordOf(name).Vendor == 0) {
		return true
	}
	if built := p.builtDefinitions(name); len(built) > 0 {
		defs = built
	} else if w := p.WordOf(name); p.isTranslatable(w) && (w.Shims == nil || p.Survey.IsBuilt(p.Absolute, p.Tokens.At(i).Start)) {
		return false
	}
	def := defs[0]
	if slices.ContainsFunc(def.Body, func(t token.Token) bool { return def.File.Spelling(t) == name }) {
		return false
	}
	if p.Survey.IsForTarget(p.PathOf(def.File), def.Directive.Start) {
		// The program's own port is kept, unless it only renames as the tables do. Warp functions must all have one width.
		w := p.WordOf(name)
		return !p.isWarpFunction(name) && slices.ContainsFunc(defs, func(def *macro.Definition) bool {
			return w.Rows == nil || w.Shims != nil || def.Function || len(def.Body) != 1 || def.File.Spelling(def.Body[0]) != p.Counterpart(w.Rows[0])
		})
	}
	return def.File.Tokens != nil && !p.IsConditional(def.File, def.Directive.Start)
}

// builtDefinitions returns those of a macro that a build of the output with no flags may read.
func (p *state) builtDefinitions(name string) (built []*macro.Definition) {
	for _, table := range p.Macros {
		for _, def := range (macro.Scope{table}).Lookup(name) {
			if p.Survey.IsBuilt(p.PathOf(def.File), def.Directive.Start) {
				built = append(built, def)
			}
		}
	}
	return built
}

// translateName returns what a toolkit name becomes. It asks for headers and reports as needed.
func (p *state) translateName(name string, at ast.Span) string {
	w := p.WordOf(name)
	if w == nil {
		return name
	}
	// In code for the target, a name that both dialects have is the target's own.
	if w.Vendor != p.Source() && (p.From == p.To || p.Native.Has(at.Start)) {
		return name
	}
	if spelling, shimmed := p.shim(name, w, at); shimmed || w.Rows == nil {
		return spelling
	}
	return p.translateRow(name, w.Rows[0], at)
}

func (p *state) shim(name string, w *pass.Word, at ast.Span) (spelling string, shimmed bool) {
	spelling = name
	for _, shim := range w.Shims {
		switch {
		case shim.Until != 0 && p.Oldest >= shim.Until:
			if !strings.HasPrefix(shim.Spelling, support.Folder) {
				spelling = shim.Spelling
			}
			shimmed = shimmed || w.Rows == nil || p.Counterpart(w.Rows[0]) == ""
			continue
		case strings.HasPrefix(shim.Header, "host_") && p.Info.ExecutionAt(at.Start)&(ast.OnHost|ast.OnDevice) == ast.OnDevice:
			shimmed = true
			continue
		case shim.Header == meaning.WarpHeader && p.To == ast.HIP:
			return p.warpSpelling(shim, at), true
		}
		if shimmed = true; shim.Spelling != name {
			spelling = shim.Spelling
		}
		p.Need(shim.Header, at)
		p.Caveat(at, shim.Caveat)
	}
	return spelling, shimmed
}

func (p *state) translateRow(name string, row names.Name, at ast.Span) string {
	spelling := p.Counterpart(row)
	if spelling == "" {
		if !p.DefinesAt(p.Tokens.Index(at.Start)) {
			p.Fail(report.NoEquivalent, at, "`%s` has no %s equivalent", name, p.To)
			p.Advise(at, names.Advice(name))
		}
		return name
	}
	p.checkRelease(row, at)
	if row.Kind == names.Function && row.CUDA != row.HIP {
		library.CheckUse(p.Pass, name, at)
	}
	if row.Caveat != "" && (row.CaveatUntil == 0 || p.To == ast.HIP && p.Assumed() < row.CaveatUntil) {
		p.Warn(report.Differs, at, "`%s`: %s", spelling, strings.TrimSuffix(row.Caveat, "."))
		p.Advise(at, row.Advice)
	}
	if row.Library == "runtime" || row.Library == "driver" {
		p.NeedToolkit(p.HeaderPath(names.LibraryHeader(row.Library)), at)
	}
	return spelling
}

// respell writes a toolkit name, so that it still refers to the toolkit if the user has a name like the new one.
func (p *state) respell(i int, spelling string) {
	t := p.Tokens.Tokens[i]
	if spelling == p.Spelling(i) {
		return
	}
	if strings.Contains(spelling, "::") {
		if p.DefinesAt(i) {
			return
		}
		spelling = p.reachable(i, spelling)
	} else if own := p.Info.Lookup(spelling, t.Start); own != nil && p.Qualifier(i) < 0 && !p.Native.Has(t.Start) {
		switch {
		case own.Kind == sema.MacroParameter:
			p.Fail(report.NameClash, t.Span, "`%s` becomes `%s`, which is a parameter of this macro", p.Spelling(i), spelling)
		case !own.IsGlobal() && p.Kind(i-1) != token.Scope:
			spelling = "::" + spelling
		}
	}
	if tag, keyword := hipTags[spelling], p.Spelling(i-1); tag != "" && (keyword == "struct" || keyword == "enum") {
		if p.Kind(i+1) == token.Semicolon && p.Spelling(i-2) != "friend" {
			// A forward declaration must also give the name that the code after it uses.
			p.Replace(p.Tokens.At(i-1).Span, "typedef "+keyword)
			tag += " " + spelling
		}
		spelling = tag
	}
	p.Replace(t.Span, spelling)
}

// hipTags holds the types that CUDA names by their tags, and HIP by typedefs, which cannot follow struct or enum.
var hipTags = map[string]string{
	"hipGraphicsResource":                 "_hipGraphicsResource",
	"hipExternalMemoryBufferDesc":         "hipExternalMemoryBufferDesc_st",
	"hipExternalMemoryHandleDesc":         "hipExternalMemoryHandleDesc_st",
	"hipExternalMemoryHandleType":         "hipExternalMemoryHandleType_enum",
	"hipExternalMemoryMipmappedArrayDesc": "hipExternalMemoryMipmappedArrayDesc_st",
	"hipExternalSemaphoreHandleDesc":      "hipExternalSemaphoreHandleDesc_st",
	"hipExternalSemaphoreHandleType":      "hipExternalSemaphoreHandleType_enum",
	"hipExternalSemaphoreSignalParams":    "hipExternalSemaphoreSignalParams_st",
	"hipExternalSemaphoreWaitParams":      "hipExternalSemaphoreWaitParams_st",
}

// reachable adapts a name in kernport's namespace to the user's own overloads of it, and to their macros.
func (p *state) reachable(i int, spelling string) string {
	t, plain := p.Tokens.Tokens[i], spelling[strings.LastIndexByte(spelling, ':')+1:]
	if def := p.Macros.Lookup(plain); def != nil && (!def[0].Function || p.Kind(i+1) == token.LParen) {
		p.Fail(report.NameClash, t.Span, "`%s` becomes `%s`, but `%s` is a macro here", p.Spelling(i), spelling, plain)
	}
	own := p.Info.Overloads(p.Spelling(i), t.Start)
	if own == nil || own[0].Kind != sema.Func || !p.isWarpFunction(own[0].Name) && !p.hideToolkit(own, t) {
		return spelling
	}
	for _, s := range own {
		if s.Info == p.Info && s.Start == t.Start {
			start := p.declarationStart(s)
			p.Insert(start, "using "+spelling+";\n"+p.IndentAt(start))
		}
	}
	return plain
}

// declarationStart returns where a symbol's declaration starts, with its template head.
func (p *state) declarationStart(s *sema.Symbol) ast.Pos {
	start := s.Node.Range().Start
	if s.Template {
		for i := p.Tokens.Index(start); i >= 0; i-- {
			if p.Spelling(i) == "template" && p.Kind(i+1) == token.Less {
				return p.Tokens.At(i).Start
			}
		}
	}
	return start
}
