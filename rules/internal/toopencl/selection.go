package toopencl

import (
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/gather"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var kernelsOnly = rule{
	Name: "kernels-only",
	Doc: "Gathers the device code of a unit and its includes into one file, with the types, constants and macros that it " +
		"uses. Tests of the compiler and of the device pass take the device's branch.",
	Targets: pass.OpenCL,
	Stages:  pass.SelectKernels,
	Start: func(p *state) {
		s := newSelection(p, false)
		s.offer(p.Tree.Decls)
		s.offer(p.Tree.Variants)
		s.offerDirectives()
		s.offerTemplateArguments()
		s.follow()
		s.keepAssertSwitches()
		s.keepNamespaces(p.Tree.Decls)
		s.keepDirectives()
		s.checkCalls()
		s.findNamedVariables()
		if s.host != nil && !p.cl.whole() {
			s.Warn(report.HostCode, s.Tokens.At(s.Tokens.Index(s.host.Range().Start)), "host code is left out: this output holds only the kernels")
		}
		s.removeRest()
	},
}

// A selection works out which tokens one side needs.
type selection struct {
	*state
	keep []bool
	used map[string]bool
	// offered holds declarations and macros by name, to be kept if the name is used.
	offered map[string][]ast.Node
	work    []string
	host    ast.Node
	// hasTemplates is set if a kernel is one.
	hasTemplates bool
	// stubs holds the kernels of the host code.
	stubs []stub
}

func newSelection(p *state, keep bool) *selection {
	return &selection{state: p, keep: slices.Repeat([]bool{keep}, len(p.Tokens.Tokens)), used: map[string]bool{}, offered: map[string][]ast.Node{}}
}

func (s *selection) take(n ast.Node) {
	first := s.Tokens.Index(n.Range().Start)
	if first == len(s.keep) || s.keep[first] {
		return
	}
	skipped := s.hostMembers(n)
	for i, t := range s.Tokens.Within(n.Range()) {
		if skipped.Has(t.Start) {
			continue
		}
		name := s.Tokens.Words[t.Word]
		s.keep[first+i] = true
		if own := s.Info.Lookup(name, t.Start); s.Macros.Lookup(name) != nil {
			s.use(name)
		} else if s.IsMember(first + i) {
			s.use("." + name)
		} else if own == nil || !own.Local && own.Kind != sema.Field || s.Kind(first+i-1) == token.Scope {
			s.use(name)
		}
	}
}

// hostMembers returns the methods that a declaration has for the host alone.
func (s *selection) hostMembers(n ast.Node) spans.Set {
	var found []ast.Span
	ast.Walk(n, func(node ast.Node) bool {
		if r, ok := node.(*ast.Record); ok && r.Body != nil && s.Info.FunctionAt(r.Start) == nil {
			for _, member := range r.Body.List {
				specs, d := functionOf(member)
				if d != nil && s.Info.Execution(specs)&ast.OnDevice == 0 && d.Init == nil && !sema.HasKeyword(specs, "constexpr") && !sema.HasKeyword(specs, "virtual") {
					found = append(found, member.Range())
				}
			}
		}
		return true
	})
	return spans.Merge(found)
}

func withoutTemplate(d ast.Stmt) ast.Stmt {
	for template, ok := d.(*ast.Template); ok; template, ok = d.(*ast.Template) {
		d = template.Decl
	}
	return d
}

// functionOf returns the specifiers and declarator of a function's definition or prototype, or nils.
func functionOf(d ast.Stmt) ([]ast.Spec, *ast.Declarator) {
	switch n := withoutTemplate(d).(type) {
	case *ast.Function:
		return n.Specs, n.Declarator
	case *ast.Declaration:
		if len(n.Declarators) > 0 && n.Declarators[0].Signature() != nil && !sema.HasKeyword(n.Specs, "typedef") {
			return n.Specs, n.Declarators[0]
		}
	}
	return nil, nil
}

// executionOfDeclared says where a defined or declared function runs.
func (p *state) executionOfDeclared(d ast.Stmt) ast.Execution {
	if f, ok := withoutTemplate(d).(*ast.Function); ok {
		return p.Info.Runs(p.Info.FunctionAt(f.Start))
	}
	specs, _ := functionOf(d)
	return p.Info.Execution(specs)
}

func (s *selection) use(name string) {
	if name != "" && !s.used[name] {
		s.used[name], s.work = true, append(s.work, name)
	}
}

func (s *selection) follow() {
	for ; len(s.work) > 0; s.work = s.work[1:] {
		for _, n := range s.offered[s.work[0]] {
			s.take(n)
			if first := s.Tokens.Index(n.Range().Start); s.Macros[0].Pastes && s.Macros.Lookup(s.Spelling(first)) != nil {
				s.usePasted(first)
			}
		}
	}
}

func (s *selection) offerAs(n ast.Node, names ...string) {
	for _, name := range names {
		s.offered[name] = append(s.offered[name], n)
	}
}

func (s *selection) offer(decls []ast.Stmt) {
	for _, d := range decls {
		switch n := withoutTemplate(d).(type) {
		case *ast.Linkage:
			s.offer(n.Decls)
		case *ast.Namespace:
			if s.offer(n.Decls); n.Alias != nil {
				s.offerAs(n, sema.LastName(n.Name))
			}
		case *ast.Using:
			if !n.Namespace {
				s.offerData(d)
			}
		case *ast.Function, *ast.Declaration:
			if _, declarator := functionOf(d); declarator != nil {
				s.offerFunction(d)
			} else if data, ok := n.(*ast.Declaration); ok {
				s.offerDeclaration(d, data)
			}
		default:
			if s.reachesDeviceWord(s.Tokens.Within(d.Range()), 0) {
				s.take(d)
			} else if s.Macros.Lookup(s.Spelling(s.Tokens.Index(d.Range().Start))) != nil {
				s.offerAs(d, s.typesMadeBy(d)...)
			}
		}
	}
}

// typesMadeBy returns the names of the types that a macro's use defines or specializes.
func (s *selection) typesMadeBy(use ast.Node) (names []string) {
	expansion, _ := s.Macros.Expand(s.Tokens, s.Tokens.Within(use.Range()))
	depth, inTypedef := 0, false
	for i, t := range expansion[:max(len(expansion)-1, 0)] {
		depth += map[token.Kind]int{token.LBrace: 1, token.RBrace: -1}[t.Kind]
		switch next := expansion[i+1]; {
		case depth > 0:
		case t.Text == "typedef" || t.Kind == token.Semicolon:
			inTypedef = t.Text == "typedef"
		case t.Text == "struct" || t.Text == "union" || t.Text == "enum" || t.Text == "using" || t.Text == "class" && (i == 0 || expansion[i-1].Kind != token.Less && expansion[i-1].Kind != token.Comma):
			names = append(names, next.Text)
		case inTypedef && next.Kind == token.Semicolon:
			names = append(names, t.Text)
		}
	}
	return names
}

// isOwn reports whether a node is in the file being translated, and not in one that it includes.
func (s *selection) isOwn(n ast.Node) bool {
	return s.isOwnText(s.cl.text, n.Range().Start)
}

func (s *selection) offerFunction(whole ast.Stmt) {
	specs, d := functionOf(whole)
	_, isDefinition := withoutTemplate(whole).(*ast.Function)
	execution, name := s.executionOfDeclared(whole), sema.LastName(d.Name)
	_, isTemplate := whole.(*ast.Template)
	switch {
	case execution&ast.Kernel != 0:
		if isDefinition && s.cl.text.InFirstUnit(whole.Range().Start) {
			s.cl.hasCode, s.hasTemplates = true, s.hasTemplates || isTemplate
			s.take(whole)
		}
	case execution&ast.OnDevice == 0 && !sema.HasKeyword(specs, "constexpr"):
		if s.host == nil {
			s.host = whole
		}
	case isDefinition && !s.cl.lean && s.isOwn(whole) && execution&ast.OnDevice != 0 && (pass.IsHeader(s.Path) || execution&ast.OnHost == 0 && !isTemplate):
		s.cl.hasCode = true
		s.take(whole)
	case strings.HasPrefix(name, "operator") || name == "" || name[0] == '~':
		s.offerOperator(whole, d)
	default:
		s.offerAs(whole, name, "."+name)
	}
}

// offerOperator keeps an operator with the types that it names, since its uses do not name it.
func (s *selection) offerOperator(whole ast.Stmt, d *ast.Declarator) {
	var types []string
	if q, ok := d.Name.(*ast.Qualified); ok && q.Scope != nil {
		types = append(types, sema.LastName(q.Scope))
	}
	for i := 0; d.Signature() != nil && i < len(d.Signature().Params) && types == nil; i++ {
		if name := sema.TypeName(d.Signature().Params[i].Specs); name != nil && s.Info.AsType(name).Known() && !s.Info.AsType(name).IsArithmetic() {
			types = []string{sema.LastName(name), s.Info.AsType(name).Base().Name(), "make_" + s.Info.AsType(name).Base().Name()}
		}
	}
	if s.offerAs(whole, types...); types == nil {
		s.take(whole)
	}
}

func (s *selection) offerDeclaration(whole ast.Stmt, n *ast.Declaration) {
	definesType := slices.ContainsFunc(n.Specs, func(spec ast.Spec) bool {
		r, isRecord := spec.(*ast.Record)
		e, isEnum := spec.(*ast.Enum)
		return isRecord && r.Body != nil || isEnum && e.Defined
	})
	switch {
	case s.Info.Placed(n.Specs) != ast.SpaceNone && (len(n.Declarators) == 0 || sema.HasKeyword(n.Specs, "extern") && n.Declarators[0].Init == nil || !s.cl.text.InFirstUnit(n.Start)):
		s.offerData(whole)
	case s.Info.Placed(n.Specs) != ast.SpaceNone, len(n.Declarators) > 0 && s.Info.MarksShadow(n.Specs, n.Declarators[0]):
		s.cl.hasCode = true
		s.take(whole)
	case definesType || len(n.Declarators) == 0 || sema.HasKeyword(n.Specs, "typedef") || meaning.IsConstant(n.Specs, n.Declarators[0]):
		s.offerData(whole)
	case s.host == nil:
		s.host = whole
	}
}

func (s *selection) offerData(d ast.Stmt) {
	ast.Walk(d, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Declarator:
			s.offerAs(d, sema.LastName(n.Name))
		case *ast.Record:
			if n.Body != nil || s.Tokens.At(s.Tokens.Index(n.End)).Kind == token.Semicolon {
				s.offerAs(d, sema.LastName(n.Name))
			}
		case *ast.Enum:
			s.offerAs(d, sema.LastName(n.Name))
			return true
		case *ast.Using:
			s.offerAs(d, sema.LastName(n.Names[0]))
		case *ast.Template, *ast.Declaration:
			return true
		}
		return false
	})
}

func (s *selection) reachesDeviceWord(tokens []token.Token, depth int) bool {
	const deepest = 3
	return slices.ContainsFunc(tokens, func(t token.Token) bool {
		word := s.Tokens.Words[t.Word]
		defs := s.Macros[:1].Lookup(word)
		return word == "__global__" || word == "__device__" || word == "__constant__" ||
			defs != nil && depth < deepest && s.reachesDeviceWord(defs[0].Body, depth+1)
	})
}

func (s *selection) offerDirectives() {
	for _, def := range s.Macros[0].All {
		s.offerAs(def.Directive, def.Name)
	}
	// What ## makes may be the name of anything.
	for i, t := range s.Tokens.Tokens {
		if defs := s.Macros.Lookup(s.Spelling(i)); defs != nil && defs[0].Function && s.Macros[0].Pastes && s.keep[i] && !t.InDirective {
			s.usePasted(i)
		}
	}
}

func (s *selection) usePasted(i int) {
	end := i
	for depth := 0; end+1 < len(s.keep) && (depth > 0 || end == i); {
		if end++; s.Kind(end) == token.LParen {
			depth++
		} else if s.Kind(end) == token.RParen {
			depth--
		}
	}
	expansion, _ := s.Macros.Expand(s.Tokens, s.Tokens.Tokens[i:end+1])
	for _, t := range expansion {
		for _, origin := range t.Origins {
			if origin.Macro != nil {
				s.use(origin.Macro.Name)
			}
		}
		if len(t.Origins) > 1 {
			s.use(t.Text)
		}
	}
}

func (s *selection) holdsKept(span ast.Span) bool {
	return slices.Contains(s.keep[s.Tokens.Index(span.Start):s.Tokens.Index(span.End)], true)
}

// keepNamespaces keeps the braces around what is kept, and the directives that open those namespaces.
func (s *selection) keepNamespaces(decls []ast.Stmt) {
	for _, d := range decls {
		switch n := d.(type) {
		case *ast.Linkage:
			s.keepNamespaces(n.Decls)
		case *ast.Namespace:
			if n.Name != nil && n.Decls != nil && s.holdsKept(n.Span) {
				s.used["::"+sema.LastName(n.Name)] = true
				for i := s.Tokens.Index(n.Start); s.Kind(i-1) != token.LBrace || s.Tokens.At(i-1).Start < n.Start; i++ {
					s.keep[i] = true
				}
				s.keep[s.Tokens.Index(n.End)-1] = true
			}
			if n.Name == nil || s.holdsKept(n.Span) {
				s.keepNamespaces(n.Decls)
			}
		case *ast.Using:
			if path := sema.Path(n.Names[0]); n.Namespace && (s.used["::"+sema.LastName(n.Names[0])] || slices.Contains(deviceNamespaces, path)) {
				s.take(n)
			}
		}
	}
}

// standardHeaders are those of C and C++ that device code may use, and the system's that often stand beside them.
var standardHeaders = meaning.WordSet(`assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h limits.h locale.h malloc.h math.h memory.h omp.h
	pthread.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h time.h unistd.h sys/stat.h sys/time.h sys/types.h
	algorithm array cassert cctype cfloat chrono climits cmath complex cstddef cstdint cstdio cstdlib cstring ctime fstream functional
	initializer_list iomanip iostream limits map memory numeric random sstream stdexcept string tuple type_traits utility vector`)

var deviceNamespaces = []string{"std", "cooperative_groups", "cuda", "cuda::std"}

// keepDirectives keeps the conditionals around what is kept, and what they test, until nothing is added.
func (s *selection) keepDirectives() {
	for known := -1; known < len(s.used); {
		known = len(s.used)
		usesUnknownNames := sync.OnceValue(s.usesUnknownNames)
		for _, d := range s.Tokens.Directives {
			include, isInclude := s.Tokens.Include(d)
			if d.Name == "undef" && s.used[s.Spelling(d.First+2)] || s.Text(d) == gather.Untranslated {
				s.take(d)
			} else if isInclude && include.Quoted && !names.IsToolkitHeader(include.Path) && !standardHeaders()[include.Path] && usesUnknownNames() {
				s.take(d)
				s.Warn(report.MissingInclude, include.Span, "`%s` was not found, and the kernels use names that it may declare", include.Path)
			}
		}
		s.keepConditionals()
		s.follow()
	}
}

// keepConditionals goes backwards, so that it looks at each token once to know where the next kept one is.
func (s *selection) keepConditionals() {
	scanned, nextKept := len(s.keep), len(s.keep)
	for _, c := range slices.Backward(s.Conditionals) {
		start := c.Branches[0].Directive.First
		if i := slices.Index(s.keep[start:scanned], true); i >= 0 {
			nextKept = start + i
		}
		if scanned = start; nextKept < c.Branches[len(c.Branches)-1].Limit {
			s.keepConditional(c)
		}
	}
}

func (s *selection) keepConditional(c *token.Conditional) {
	last := c.Branches[len(c.Branches)-1]
	for _, branch := range c.Branches {
		s.take(branch.Directive)
		if d, ok := s.Tokens.DirectiveAt(s.Tokens.At(branch.First).Start); ok && d.Name == "error" && branch.First < branch.Limit {
			s.take(d)
		}
	}
	if end, ok := s.Tokens.DirectiveAt(last.Body.End); ok {
		s.take(end)
	}
}
