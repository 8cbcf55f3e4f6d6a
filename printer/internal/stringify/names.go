package stringify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
)

// A source is the file or one of its headers.
type source struct {
	tokens *token.File
	macros *macro.Table
	// info parses a header when it is first needed.
	info func() *sema.Info
	// tested holds the names that a condition asks about, and alternatives the branches that stand in for an #include.
	tested       map[string]bool
	alternatives []ast.Span
}

// names knows what a file and its headers make of each name.
type names struct {
	own     *source
	sources []*source
	facts   map[string]*facts
	// declaring holds the places in the file where a name is plainly declared or a member is initialised.
	declaring map[ast.Pos]bool
}

type facts struct {
	isMacro bool
	// quotes is set for a macro that may make a string, and for a name that may be given another definition from outside.
	quotes bool
	// ordinary is set if any use of the name is no such macro's, and asMember if one after . or :: is not.
	ordinary, asMember bool
}

// A use is a name before a parenthesis.
type use struct {
	name string
	// pos is 0 in a macro's body.
	pos      ast.Pos
	isMember bool
	// scope is the first name of a qualified one.
	scope string
}

func newNames(tokens *token.File, macros *macro.Table, info *sema.Info, headers []*unit.Header) *names {
	n := &names{facts: map[string]*facts{}, declaring: map[ast.Pos]bool{}}
	n.own = &source{tokens: tokens, macros: macros, info: func() *sema.Info { return info }}
	n.sources = []*source{n.own}
	for _, h := range headers {
		n.sources = append(n.sources, &source{tokens: h.Tokens, macros: h.Macros, info: func() *sema.Info { return h.Outline(info.Dialect) }})
	}
	for _, f := range info.Functions {
		if f.Definition != nil {
			n.noteConstructor(f.Definition)
		}
	}
	return n
}

func (n *names) noteConstructor(f *ast.Function) {
	if q, ok := f.Declarator.Name.(*ast.Qualified); ok && sema.LastIdent(q) != nil && sema.LastName(q.Scope) == strings.TrimPrefix(sema.LastName(q), "~") {
		n.declaring[sema.LastIdent(q).Start] = true
	}
	for _, init := range f.Inits {
		if call, ok := init.(*ast.Call); ok {
			if id := sema.LastIdent(call.Fun); id != nil && n.of(id.Name).asMember {
				n.declaring[id.Start] = true
			}
		}
	}
}

// judge says whether a use may make a string of its arguments, and whether it may be a macro's at all.
func (n *names) judge(u use) (quotes, isMacro bool) {
	f := n.of(u.name)
	switch {
	case f.quotes:
		return true, true
	case f.ordinary, n.declaring[u.pos], u.isMember && (f.asMember || isLibraryMember(u.scope, u.name)):
		return false, f.isMacro
	case u.pos != 0:
		if s := n.own.info().Lookup(u.name, u.pos); s != nil && (s.Local || s.Kind == sema.Field) && (declaresCall(s) || mayBeCalled(s)) {
			return false, f.isMacro
		}
	}
	return true, true
}

func (n *names) of(name string) *facts {
	if f := n.facts[name]; f != nil {
		return f
	}
	// Macros that use each other are taken to quote, since none of them is settled yet.
	n.facts[name] = &facts{quotes: true}
	f := &facts{ordinary: isLibraryName(name)}
	var mentions []*source
	for _, s := range n.sources {
		if s.tokens.Find(name) == 0 {
			continue
		}
		mentions = append(mentions, s)
		s.readConditions()
		f.quotes = f.quotes || s.tested[name] && !isLibraryName(name)
		for _, def := range (macro.Scope{s.macros}).Lookup(name) {
			_, passesOn := n.scannerOf(def).scan()
			f.isMacro, f.quotes = true, f.quotes || passesOn
			f.ordinary = f.ordinary || !holds(s.alternatives, def.NameSpan.Start)
		}
	}
	for _, s := range mentions {
		if f.ordinary || f.quotes {
			break
		}
		for _, symbol := range s.info().Named(name) {
			if !holds(s.alternatives, symbol.Start) {
				f.ordinary = f.ordinary || declaresCall(symbol) || symbol.Kind == sema.Variable && mayBeCalled(symbol)
				f.asMember = f.asMember || symbol.Kind == sema.Field
			}
		}
	}
	n.facts[name] = f
	return f
}

func (s *source) readConditions() {
	if s.tested != nil {
		return
	}
	s.tested = map[string]bool{}
	// includesBefore counts the #include lines that precede each directive.
	includesBefore, count := map[ast.Pos]int{}, 0
	for _, d := range s.tokens.Directives {
		includesBefore[d.Start] = count
		if strings.HasPrefix(d.Name, "include") {
			count++
		} else if strings.HasPrefix(strings.TrimPrefix(d.Name, "el"), "if") {
			for _, t := range s.tokens.Operands(d) {
				s.tested[s.tokens.Spelling(t)] = true
			}
		}
	}
	between := func(first, last *token.Branch) int {
		end, closed := includesBefore[last.Body.End]
		if !closed {
			end = count
		}
		return end - includesBefore[first.Directive.Start]
	}
	var branches []ast.Span
	for _, c := range s.tokens.Conditionals() {
		for _, b := range c.Branches {
			if between(c.Branches[0], c.Branches[len(c.Branches)-1]) > between(b, b) {
				branches = append(branches, b.Body)
			}
		}
	}
	slices.SortFunc(branches, func(a, b ast.Span) int { return cmp.Compare(a.Start, b.Start) })
	for _, b := range branches {
		if !holds(s.alternatives, b.Start) {
			s.alternatives = append(s.alternatives, b)
		}
	}
}

// declaresCall reports whether a symbol is a type, or is declared with parentheses, which a macro of its name would have taken.
// A macro's use can read as a declaration too: one with no type, or one where the name or the type looks like
// a macro and nothing is plainly a parameter.
func declaresCall(s *sema.Symbol) bool {
	if s.IsType() {
		return true
	} else if s.Declarator == nil || !hasType(s.Specs) {
		return false
	}
	inDoubt := macro.LooksLikeOne(s.Name) || len(s.Declarator.Derived) < 2 && !slices.ContainsFunc(s.Specs, isKeyword) &&
		(sema.TypeName(s.Specs) == nil || macro.LooksLikeOne(sema.LastName(sema.TypeName(s.Specs))))
	if signature := s.Declarator.Signature(); signature != nil {
		_, isDefined := s.Node.(*ast.Function)
		return !inDoubt || isDefined || slices.ContainsFunc(signature.Params, isPlainParameter)
	}
	_, isConstructed := s.Declarator.Init.(*ast.Arguments)
	return isConstructed && !inDoubt
}

// isPlainParameter is true of int and of T x, and not of a * b.
func isPlainParameter(p *ast.Param) bool {
	return slices.ContainsFunc(p.Specs, isKeyword) || p.Declarator != nil && p.Declarator.Name != nil && p.Declarator.Derived == nil
}

func isKeyword(spec ast.Spec) bool {
	_, ok := spec.(*ast.Keyword)
	return ok
}

var storageWords = strings.Fields("static extern inline const constexpr volatile")

func hasType(specs []ast.Spec) bool {
	return slices.ContainsFunc(specs, func(spec ast.Spec) bool {
		switch s := spec.(type) {
		case *ast.Keyword:
			return !slices.Contains(storageWords, s.Text)
		case *ast.TypeName, *ast.Record, *ast.Enum, *ast.MacroSpec:
			return true
		}
		return false
	})
}

// mayBeCalled tells a function pointer or object from a number or a string, which may share its name with a macro.
func mayBeCalled(s *sema.Symbol) bool {
	if s.Declarator != nil && slices.ContainsFunc(s.Declarator.Derived, func(d ast.Derivation) bool {
		_, ok := d.(*ast.Signature)
		return ok
	}) {
		return true
	}
	if s.Declarator != nil && sema.Depth(s.Declarator.Derived, true) > 0 {
		return false
	}
	if name := sema.TypeName(s.Specs); name != nil {
		return !strings.Contains(sema.LastName(name), "string") && !strings.HasSuffix(sema.LastName(name), "size_t")
	}
	return sema.HasKeyword(s.Specs, "auto")
}
