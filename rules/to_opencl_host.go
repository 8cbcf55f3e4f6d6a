package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/dialect"
	"github.com/kernport/kernport/internal/macro"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/sema"
	"github.com/kernport/kernport/internal/token"
	"github.com/kernport/kernport/internal/unit"
)

var kernelsOnly = rule{
	Name: "kernels-only",
	Doc: "Keeps the device code, with the types, constants, macros and includes that it uses, and leaves out the host " +
		"code. Tests of the compiler and of the device pass take the device's branch.",
	Targets: openCL,
	Start: func(p *pass) {
		s := &selection{pass: p, keep: make([]bool, len(p.Tokens.Tokens)), used: map[string]bool{}, offered: map[string][]ast.Node{}}
		p.leaveHostBranches()
		s.offer(p.Tree.Decls)
		s.offerDirectives()
		s.follow()
		s.keepDirectives()
		s.removeRest()
	},
	Finish: func(p *pass) {
		p.eachWord(func(_ token.Word, text string) bool { _, known := vendorMacro(text); return known }, p.deviceMacro)
	},
}

// A selection works out which tokens the device code needs.
type selection struct {
	*pass
	keep []bool
	used map[string]bool
	// offered holds declarations and macros by name, to be kept if the name is used.
	offered map[string][]ast.Node
	work    []string
	host    ast.Node
}

func (s *selection) take(n ast.Node) {
	span := n.Range()
	first := s.Tokens.Index(span.Start)
	if first == len(s.keep) || s.keep[first] {
		return
	}
	if declaration, ok := n.(ast.Stmt); ok {
		s.cl.kept = append(s.cl.kept, declaration)
	}
	for i, t := range s.Tokens.Within(span) {
		if s.keep[first+i] = true; !s.frozen.has(t.Start) {
			s.use(s.Tokens.Words[t.Word])
		}
	}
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
		}
	}
}

func (s *selection) offer(decls []ast.Stmt) {
	for _, d := range decls {
		switch n := d.(type) {
		case *ast.Linkage:
			s.offer(n.Decls)
		case *ast.Namespace:
			s.offer(n.Decls)
		default:
			if !s.frozen.has(d.Range().Start) {
				s.offerOne(d)
			}
		}
	}
}

func (s *selection) offerOne(whole ast.Stmt) {
	d := whole
	for template, ok := d.(*ast.Template); ok; template, ok = d.(*ast.Template) {
		d = template.Decl
	}
	var execution ast.Execution
	isData := false
	switch n := d.(type) {
	case *ast.Function:
		execution = s.Info.Runs(s.Info.FunctionAt(n.Start))
	case *ast.Declaration:
		switch {
		case len(n.Declarators) > 0 && n.Declarators[0].Signature() != nil && !sema.HasKeyword(n.Specs, "typedef"):
			execution = s.Info.Execution(n.Specs)
		case s.Info.Placed(n.Specs) != ast.SpaceNone:
			execution = ast.OnDevice
		default:
			isData = len(n.Declarators) == 0 || sema.HasKeyword(n.Specs, "typedef") || isConstant(n.Specs, n.Declarators[0]) ||
				s.Info.MarksShadow(n.Specs, n.Declarators[0])
		}
	case *ast.Using:
		isData = n.Type != nil
	default:
		if s.reachesDeviceWord(s.Tokens, s.Tokens.Within(whole.Range()), 0) {
			s.take(whole)
		}
		return
	}
	onDevice := execution&(ast.OnDevice|ast.Kernel) != 0
	switch _, isUsing := d.(*ast.Using); {
	case execution&ast.Kernel != 0, onDevice && execution&ast.OnHost == 0 && whole == d,
		isHeader(s.Path) && whole == d && (onDevice || isData && s.isPlain(whole)):
		s.take(whole)
	case onDevice || isData:
		for _, name := range s.namesDeclaredIn(whole) {
			s.offered[name] = append(s.offered[name], whole)
		}
	case s.host == nil && !isUsing:
		s.host = whole
	}
}

func (s *selection) namesDeclaredIn(d ast.Stmt) (names []string) {
	ast.Walk(d, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Declarator:
			names = append(names, sema.LastName(n.Name))
		case *ast.Record:
			if n.Body != nil || d.Range().Start == n.Start && d.Range().End == n.End+1 {
				names = append(names, sema.LastName(n.Name))
			}
		case *ast.Enum:
			names = append(names, sema.LastName(n.Name))
			return true
		case *ast.Using:
			names = append(names, sema.LastName(n.Names[0]))
		case *ast.Template, *ast.Declaration, *ast.Function:
			return true
		}
		return false
	})
	return names
}

// isPlain reports whether a header's type or constant is C that needs nothing from the host.
func (s *selection) isPlain(d ast.Stmt) bool {
	plain := true
	ast.Walk(d, func(node ast.Node) bool {
		if what, _ := s.cxxFeature(node); what != "" {
			plain = false
		} else if named, ok := node.(*ast.TypeName); ok {
			name := sema.LastName(named.Name)
			_, isVector := dialect.VectorType(name, ast.CUDA)
			own := s.Info.Lookup(name, named.Start)
			plain = plain && (isVector || s.Info.AsType(named.Name).IsArithmetic() || s.Macros.Lookup(name) != nil ||
				own != nil && (own.Info == s.Info && s.offered[name] == nil || own.Info != s.Info && s.needsCXX(own) == ""))
		} else if literal, ok := node.(*ast.Literal); ok && literal.Kind == ast.String {
			plain = false
		}
		return plain
	})
	return plain
}

// needsCXX names what keeps an included file's type or template out of that file's translation.
func (p *pass) needsCXX(s *sema.Symbol) (what string) {
	if s.Template {
		return "templates"
	}
	if s.IsType() {
		ast.Walk(s.Node, func(node ast.Node) bool {
			if what == "" {
				what, _ = p.cxxFeature(node)
			}
			return what == ""
		})
	}
	return what
}

func (s *selection) reachesDeviceWord(file *token.File, tokens []token.Token, depth int) bool {
	const deepest = 3
	return slices.ContainsFunc(tokens, func(t token.Token) bool {
		word := file.Words[t.Word]
		defs := s.Macros.Lookup(word)
		return word == "__global__" || word == "__device__" || word == "__constant__" ||
			defs != nil && depth < deepest && s.reachesDeviceWord(defs[0].File, defs[0].Body, depth+1)
	})
}

func (s *selection) offerDirectives() {
	for _, def := range s.Macros[0].All {
		s.offered[def.Name] = append(s.offered[def.Name], def.Directive)
		if isHeader(s.Path) && !slices.ContainsFunc(def.Body, s.isHostToken) {
			s.use(def.Name)
		}
	}
	for _, c := range s.conditionals {
		for _, branch := range c.Branches {
			for _, t := range s.Tokens.Operands(branch.Directive) {
				s.use(s.Tokens.Words[t.Word])
			}
		}
	}
	// What a header uses and does not declare may be declared here.
	for _, h := range s.Headers {
		for _, word := range h.Tokens.Words {
			if hasDeviceCode(h) && h.Outline(s.From).Named(word) == nil && h.Outline(s.From).Macros.Lookup(word) == nil {
				s.use(word)
			}
		}
	}
}

func hasDeviceCode(h *unit.Header) bool {
	return h.Tokens.Find("__global__")+h.Tokens.Find("__device__")+h.Tokens.Find("__constant__") != 0
}

func (s *selection) isHostToken(t token.Token) bool {
	name := s.Tokens.Words[t.Word]
	if own := s.Info.Lookup(name, t.Start); own != nil && own.Kind == sema.Func {
		return s.Info.Execution(own.Specs)&ast.OnDevice == 0
	}
	return hostFunctions()[name] || s.vendorOf(t) != 0 || t.Kind == token.Scope || t.Kind == token.String ||
		t.Kind == token.ShiftLeft && s.Tokens.Source[t.End:min(int(t.End)+1, len(s.Tokens.Source))] == "<"
}

func (s *selection) keepDirectives() {
	for _, d := range s.Tokens.Directives {
		include, isInclude := s.Tokens.Include(d)
		switch {
		case isInclude && s.needsInclude(d, include):
			s.take(d)
			if own := s.Included[d.Start]; own != nil && own.IsInput && s.Renames && !isHeader(include.Path) {
				s.replace(include.Span, dialect.Rename(include.Path, ast.OpenCL))
			}
		case d.Name == "pragma" && s.spelling(d.First+2) == "once", d.Name == "undef" && s.used[s.spelling(d.First+2)]:
			s.take(d)
		}
	}
	for _, c := range slices.Backward(s.conditionals) {
		first, last := c.Branches[0], c.Branches[len(c.Branches)-1]
		whole := slices.Contains(s.keep[first.Directive.First:last.Limit], true)
		for _, branch := range c.Branches {
			s.mark(branch.Directive, whole)
			if d, ok := s.Tokens.DirectiveAt(s.Tokens.At(branch.First).Start); ok && whole && d.Name == "error" && branch.First < branch.Limit {
				s.mark(d, true)
			}
		}
		if end, ok := s.Tokens.DirectiveAt(last.Body.End); ok {
			s.mark(end, whole)
		}
	}
}

func (s *selection) mark(d token.Directive, keep bool) {
	for i := d.First; i < d.Limit; i++ {
		s.keep[i] = keep
	}
}

func (s *selection) needsInclude(d token.Directive, include token.Include) bool {
	h := s.Included[d.Start]
	if h == nil {
		return include.Quoted && !IsToolkitHeader(include.Path) && !IsSupportHeader(include.Path) && s.usesUnknownNames()
	}
	// The header may only pass on another, so any that is reached counts.
	return isHeader(s.Path) && h.IsInput || hasDeviceCode(h) || s.declaresUsedName(h) || includesOwnFile(h) && slices.ContainsFunc(s.Headers, func(other *unit.Header) bool {
		return (hasDeviceCode(other) || s.declaresUsedName(other)) && !s.includesDirectly(other)
	})
}

func (s *selection) includesDirectly(h *unit.Header) bool {
	for _, direct := range s.Included {
		if direct == h {
			return true
		}
	}
	return false
}

func includesOwnFile(h *unit.Header) bool {
	return slices.ContainsFunc(h.Tokens.Directives, func(d token.Directive) bool {
		include, ok := h.Tokens.Include(d)
		return ok && include.Quoted
	})
}

func (s *selection) declaresUsedName(h *unit.Header) bool {
	return slices.ContainsFunc(h.Outline(s.From).Members, func(m *sema.Symbol) bool { return m.Kind != sema.Field && m.Kind != sema.Func && s.used[m.Name] }) ||
		slices.ContainsFunc(h.Macros.All, func(def *macro.Definition) bool { return s.used[def.Name] })
}

// usesUnknownNames reports whether the device code names a type or macro that may come from a header that was not found.
func (s *selection) usesUnknownNames() (unknown bool) {
	for _, d := range s.cl.kept {
		ast.Walk(d, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.Member:
				return false
			case *ast.Ident:
				unknown = unknown || s.isBuiltin(n.Name, n) && !s.isKnownToOpenCL(n.Name)
			}
			return !unknown
		})
	}
	return unknown
}

// removeRest removes each run of tokens that is not kept, with the comments in it and on it.
func (s *selection) removeRest() {
	if s.host != nil && !isHeader(s.Path) {
		s.warn(report.HostCode, s.Tokens.At(s.Tokens.Index(s.host.Range().Start)), "host code is left out: only the kernels are translated to OpenCL")
	}
	var removed []ast.Span
	plan := &includePlan{pass: s.pass}
	for i := 0; i < len(s.keep); i++ {
		if s.keep[i] {
			continue
		}
		first := i
		for i+1 < len(s.keep) && !s.keep[i+1] {
			i++
		}
		span := between(s.Tokens.At(first).Start, s.Tokens.At(i).End)
		before, after := s.Tokens.At(first-1), s.Tokens.At(i+1)
		if after.Kind != token.None && !after.StartsLine {
			// Such as the extern "C" before a kernel. The lines above it go by themselves.
			line := s.Tokens.Index(s.lineStart(after.Start))
			if line > first && s.Tokens.At(line).StartsLine && endsItem(s.Tokens.At(line-1)) {
				i = line - 1
				after, span.End = s.Tokens.At(line), s.Tokens.At(i).End
			}
		}
		if after.Kind != token.None && !after.StartsLine {
			span.End = after.Start
		} else if span.End = s.nextLine(span.End); first > 0 && !s.Tokens.At(first).StartsLine {
			span = between(before.End, s.Tokens.At(i).End)
		} else {
			span = s.withBlankLines(between(max(plan.aboveComments(s.Tokens.At(first)), s.lineAfter(before)), span.End))
		}
		if last := len(removed) - 1; last >= 0 {
			span.Start = max(span.Start, removed[last].End)
		}
		removed = append(removed, span)
		s.edits = append(s.edits, s.editOf(span, ""))
	}
	s.frozen = merged(append(removed, s.frozen...))
}

func endsItem(t token.Token) bool {
	return t.InDirective || t.Kind == token.Semicolon || t.Kind == token.RBrace
}

func (s *selection) lineAfter(t token.Token) ast.Pos {
	if t.Kind == token.None {
		return 0
	}
	return s.nextLine(t.End)
}

// withBlankLines widens whole lines so that their removal leaves one blank line at most, and none at either end of the file.
func (s *selection) withBlankLines(span ast.Span) ast.Span {
	source := s.Tokens.Source
	head, tail := strings.TrimRight(source[:span.Start], " \t\r\n"), strings.TrimLeft(source[span.End:], " \t\r\n")
	if tail == "" && head != "" {
		return between(s.nextLine(ast.Pos(len(head))), ast.Pos(len(source)))
	}
	if head == "" || head == token.BOM || s.nextLine(ast.Pos(len(head))) < span.Start {
		span.End = max(span.End, s.lineStart(ast.Pos(len(source)-len(tail))))
	}
	return span
}

// leaveHostBranches freezes the branches that the source's compiler does not take while it compiles for the device.
func (p *pass) leaveHostBranches() {
	frozen := slices.Clone(p.frozen)
	for _, c := range p.conditionals {
		first := c.Branches[0]
		operands := slices.DeleteFunc(slices.Clone(p.Tokens.Operands(first.Directive)), func(t token.Token) bool {
			return t.Kind == token.LParen || t.Kind == token.RParen || p.Tokens.Spelling(t) == "defined"
		})
		negated := first.Directive.Name == "ifndef"
		if len(operands) == 2 && operands[0].Kind == token.Not {
			operands, negated = operands[1:], true
		}
		if len(operands) != 1 {
			continue
		}
		if m, known := vendorMacro(p.Tokens.Spelling(operands[0])); !known || m.vendor != p.From || m.platform {
			continue
		}
		for i, branch := range c.Branches {
			if negated == (i == 0) {
				frozen = append(frozen, branch.Body)
			}
		}
	}
	p.frozen = merged(frozen)
}

func (p *pass) deviceMacro(i int) {
	t := p.Tokens.At(i)
	d, _ := p.Tokens.DirectiveAt(t.Start)
	switch m, _ := vendorMacro(p.spelling(i)); {
	case m.vendor != p.From || m.platform || strings.Contains(p.spelling(i), "_R"):
	case m.number == "" || p.definesAt(i) || d.Name != "" && !p.compares(d, t.Word):
		p.rename(t, "__OPENCL_C_VERSION__")
	default:
		p.rename(t, assumedNumbers[m.number])
		p.warn(report.FeatureTest, t, "OpenCL has no `%s`; tests of it now see %s", p.spelling(i), assumed(m))
	}
}

// assumedNumbers are the values that version.h gives.
var assumedNumbers = map[string]string{
	"KERNPORT_CUDA_ARCH": "800", "KERNPORT_CUDA_VERSION": "12000", "KERNPORT_CUDA_MAJOR": "12", "KERNPORT_CUDA_MINOR": "0",
	"KERNPORT_HIP_VERSION": "60200000", "KERNPORT_HIP_MAJOR": "6", "KERNPORT_HIP_MINOR": "2", "KERNPORT_HIP_PATCH": "0",
}
