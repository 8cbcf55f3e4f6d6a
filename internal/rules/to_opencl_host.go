package rules

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

var hostCode = rule{
	Name:    "host-code",
	Doc:     "Takes the device functions out of the host code, and leaves of each kernel a stub that launches it.",
	Targets: openCL,
	Start: func(p *pass) {
		p.leaveDeviceBranches()
		s := newSelection(p, true)
		ast.Walk(p.Tree, func(node ast.Node) bool {
			if d, ok := node.(ast.Stmt); ok && p.open(d.Range().Start) {
				return s.splitDeclaration(d)
			}
			return true
		})
		s.dropUnparsedFunctions()
		stubs := p.frozen
		s.removeRest()
		p.frozen = merged(slices.Concat(p.frozen, stubs))
	},
	Node: func(p *pass, node ast.Node) {
		switch n := node.(type) {
		case *ast.ExecutionSpec:
			p.removeWord(n.Span)
		case *ast.Attribute:
			if n.Name == "__launch_bounds__" || n.Name == "__maxnreg__" {
				p.removeWord(n.Span)
			}
		case *ast.Lambda:
			if p.Info.FunctionAt(n.Start).Declared&ast.OnDevice != 0 && p.Info.ExecutionAt(n.Start-1)&ast.OnDevice == 0 {
				p.fail(report.NoOpenCL, p.Tokens.At(p.Tokens.Index(n.Start)), "a lambda of host code cannot go to a kernel in OpenCL")
				p.advise(p.Tokens.At(p.Tokens.Index(n.Start)), "make it a struct with an operator(), outside the function")
			}
		case *ast.Opaque, *ast.Tokens:
			if slices.ContainsFunc(p.Tokens.Within(n.Range()), func(t token.Token) bool { return p.text(t) == "__global__" }) && strings.Contains(p.text(n), "{") {
				p.fail(report.Unparsed, n, "this kernel could not be parsed, so the host gets no stub for it")
			}
		}
	},
}

// leaveDeviceBranches freezes the branches that no host compiler takes, and silences those that need a flag.
func (p *pass) leaveDeviceBranches() {
	var frozen, disabled []ast.Span
	for _, c := range p.conditionals {
		possible, chosen := evaluator{pass: p, on: p.From, host: true}.taken(c), evaluator{pass: p, on: p.From, host: true, noFlags: true}.taken(c)
		for i, branch := range c.Branches {
			if !possible[i] {
				frozen = append(frozen, branch.Body)
			} else if !chosen[i] {
				disabled = append(disabled, branch.Body)
			}
		}
	}
	p.frozen, p.disabled = merged(append(frozen, p.frozen...)), merged(append(disabled, p.disabled...))
}

// splitDeclaration deals with a function or shared variable, and reports whether to look inside.
func (s *selection) splitDeclaration(whole ast.Stmt) bool {
	_, d := functionOf(whole)
	f, isDefinition := withoutTemplate(whole).(*ast.Function)
	n, isDeclaration := whole.(*ast.Declaration)
	switch {
	case s.isAliasOfLibcu(whole):
		s.drop(whole.Range())
	case d == nil && (!isDeclaration || s.Info.Placed(n.Specs) != ast.SpaceShared):
		return true
	case d != nil && s.executionOfDeclared(whole)&ast.Kernel != 0:
		if isDefinition {
			s.writeStub(whole, f)
		}
	case d != nil && !s.isForDeviceAlone(whole, map[string]bool{}):
		return true
	case d != nil && s.isNamedByHost(d):
		if isDefinition {
			s.replace(between(f.Declarator.End, f.End), ";")
			s.frozen = s.frozen.with(f.Body.Span)
		}
	case s.inDirective(whole.Range().Start):
		s.remove(whole)
		s.frozen = s.frozen.with(whole.Range())
	default:
		s.drop(whole.Range())
	}
	return false
}

// isAliasOfLibcu reports whether a declaration only gives another name to something that the device library has.
func (p *pass) isAliasOfLibcu(d ast.Stmt) bool {
	_, isAlias := withoutTemplate(d).(*ast.Using)
	if n, ok := d.(*ast.Declaration); ok {
		isAlias = sema.HasKeyword(n.Specs, "typedef") && !strings.Contains(p.text(n), "{")
	} else if n, ok := d.(*ast.Namespace); ok {
		isAlias = n.Alias != nil
	}
	return isAlias && p.mentions("cuda") && !p.inDirective(d.Range().Start) && slices.ContainsFunc(p.Tokens.Within(d.Range()), func(t token.Token) bool { return p.text(t) == "cuda" })
}

// isNamedByHost reports whether code that stays names a device function, as a template's argument or in a
// function that the host never calls, and so needs its prototype.
func (p *pass) isNamedByHost(d *ast.Declarator) (found bool) {
	if id, ok := d.Name.(*ast.Ident); ok && !p.isKnownToOpenCL(id.Name) && !slices.ContainsFunc(p.Info.Named(id.Name), (*sema.Symbol).IsType) {
		p.eachUse(id.Name, func(i int) {
			t := p.Tokens.At(i)
			symbols, f := p.Info.Overloads(id.Name, t.Start), p.Info.FunctionAt(t.Start)
			if p.kind(i-1) == token.Scope {
				symbols = p.Info.Named(id.Name)
			}
			isUse := symbols != nil && symbols[0].Kind == sema.Func && !slices.ContainsFunc(p.Info.Named(id.Name), func(s *sema.Symbol) bool { return s.Span == t.Span })
			found = found || isUse && p.open(t.Start) && !t.InDirective && (f == nil || p.Info.Runs(f)&ast.OnHost != 0)
		})
	}
	return found
}

// dropUnparsedFunctions takes the device functions out of the macros that are not whole code, such as those that paste an operator.
func (s *selection) dropUnparsedFunctions() {
	for _, def := range s.Macros[0].All {
		first, depth, forDevice, forHost := 0, 0, false, false
		for i, t := range def.Body {
			word := s.Tokens.Words[t.Word]
			forDevice, forHost = forDevice || depth == 0 && word == "__device__", forHost || depth == 0 && word == "__host__"
			if depth += map[token.Kind]int{token.LBrace: 1, token.RBrace: -1}[t.Kind]; depth != 0 || t.Kind != token.RBrace && t.Kind != token.Semicolon {
				continue
			}
			whole := between(def.Body[first].Start, t.End)
			head, _, _ := strings.Cut(s.text(whole), "{")
			head = strings.TrimSuffix(strings.TrimRight(head, " \t\r\n\\"), " const")
			isFunction := t.Kind == token.RBrace && strings.HasSuffix(head, ")")
			if forDevice && !forHost && isFunction && s.open(whole.Start) && s.open(t.Start) {
				s.remove(whole)
				s.frozen = s.frozen.with(whole)
			}
			first, forDevice, forHost = i+1, false, false
		}
	}
}

// drop removes text, but for the directives in it that reach beyond it.
func (s *selection) drop(span ast.Span) {
	first := s.Tokens.Index(span.Start)
	for i, t := range s.Tokens.Within(span) {
		s.keep[first+i] = t.InDirective && s.reachesBeyond(t, span)
	}
	// extern "C" with no braces goes with its function.
	if s.kind(first-1) == token.String && s.spelling(first-2) == "extern" {
		s.keep[first-1], s.keep[first-2] = false, false
	}
}

func (p *pass) reachesBeyond(t token.Token, span ast.Span) bool {
	if p.wholeConditionals == nil {
		p.wholeConditionals = map[ast.Pos]ast.Span{}
		for _, c := range p.conditionals {
			whole := between(c.Branches[0].Directive.Start, c.Branches[len(c.Branches)-1].Body.End)
			p.wholeConditionals[whole.End] = whole
			for _, b := range c.Branches {
				p.wholeConditionals[b.Directive.Start] = whole
			}
		}
	}
	d, _ := p.Tokens.DirectiveAt(t.Start)
	whole, isConditional := p.wholeConditionals[d.Start]
	return isConditional && !within(whole, span)
}
