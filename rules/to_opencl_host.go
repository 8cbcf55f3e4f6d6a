package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/clruntime"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/sema"
	"github.com/kernport/kernport/internal/token"
	"github.com/kernport/kernport/rules/internal/lockstep"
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

// isNamedByHost reports whether code that stays names a device function, as a template's argument or in a
// function that the host never calls, and so needs its prototype.
func (p *pass) isNamedByHost(d *ast.Declarator) (found bool) {
	if id, ok := d.Name.(*ast.Ident); ok && !p.isKnownToOpenCL(id.Name) && !slices.ContainsFunc(p.Info.Named(id.Name), (*sema.Symbol).IsType) {
		p.eachUse(id.Name, func(i int) {
			t := p.Tokens.At(i)
			s := p.Info.Lookup(id.Name, t.Start)
			found = found || s != nil && s.Kind == sema.Func && s.Span != t.Span && p.open(t.Start) && p.Info.ExecutionAt(t.Start)&ast.OnHost != 0 &&
				p.Info.FunctionAt(t.Start).Definition != nil && p.Info.FunctionAt(t.Start).Definition.Body.Contains(t.Start)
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
	d, _ := p.Tokens.DirectiveAt(t.Start)
	return slices.ContainsFunc(p.conditionals, func(c *token.Conditional) bool {
		last := c.Branches[len(c.Branches)-1]
		has := last.Body.End == d.Start || slices.ContainsFunc(c.Branches, func(b *token.Branch) bool { return b.Directive.Start == d.Start })
		return has && !within(between(c.Branches[0].Directive.Start, last.Body.End), span)
	})
}

// isForDeviceAlone is also true of a __host__ __device__ function that the host could never call.
func (p *pass) isForDeviceAlone(whole ast.Stmt, seen map[string]bool) bool {
	execution := p.executionOfDeclared(whole)
	f, isDefinition := withoutTemplate(whole).(*ast.Function)
	if execution&ast.OnDevice == 0 || execution&ast.OnHost == 0 || !isDefinition {
		specs, _ := functionOf(whole)
		return execution&(ast.OnHost|ast.OnDevice) == ast.OnDevice && !sema.HasKeyword(specs, "virtual")
	}
	first := p.Tokens.Index(f.Body.Start)
	for i, t := range p.Tokens.Within(f.Body.Span) {
		if name := p.Tokens.Words[t.Word]; name != "" && !seen[name] && !p.frozen.has(t.Start) && !t.InDirective && !p.isMember(first+i) {
			if seen[name] = true; p.isDeviceName(name, t, seen) {
				return true
			}
		}
	}
	return false
}

func (p *pass) isDeviceName(name string, at token.Token, seen map[string]bool) bool {
	symbols := p.Info.Overloads(name, at.Start)
	if symbols == nil {
		isIntrinsic := strings.HasPrefix(name, "__") && p.words[at.Word] != nil || strings.HasPrefix(name, "atomic") && p.words[at.Word] != nil
		return p.Macros.Lookup(name) == nil && (name != "dim3" && slices.Contains(launchVariables, name) || lockstep.Meets(name) ||
			isIntrinsic && !strings.HasSuffix(name, "__") && !clruntime.Has(name))
	}
	return !p.isKnownToOpenCL(name) && !slices.ContainsFunc(symbols, func(s *sema.Symbol) bool {
		d, ok := s.Node.(ast.Stmt)
		if s.Info != p.Info {
			return s.Kind != sema.Func || p.Info.Execution(s.Specs) != ast.OnDevice
		}
		return !ok || s.Kind != sema.Func || !p.isForDeviceAlone(d, seen)
	})
}

func (s *selection) writeStub(whole ast.Stmt, f *ast.Function) {
	var arguments []string
	for i := 0; f.Declarator.Signature() != nil && i < len(f.Declarator.Signature().Params); i++ {
		param := f.Declarator.Signature().Params[i]
		if name := s.nameOf(param, "unused"+strconv.Itoa(i)); s.text(param) != "void" {
			arguments = append(arguments, name+strings.Repeat("...", min(strings.Count(s.text(param), "..."), 1)))
		}
	}
	name, launch := sema.LastName(f.Declarator.Name), "KERNPORT_LAUNCH("
	if template, ok := whole.(*ast.Template); ok {
		launch = "KERNPORT_LAUNCH_TEMPLATE((" + s.templateArguments(template, f) + ")" + strings.Repeat(", ", min(len(arguments), 1))
	} else if isReservedForKernel(name) {
		launch = `KERNPORT_LAUNCH_AS("` + name + `_"` + strings.Repeat(", ", min(len(arguments), 1))
	}
	// A directive that reaches out of the body must stay.
	var directives string
	for _, t := range s.Tokens.Within(f.Body.Span) {
		if d, _ := s.Tokens.DirectiveAt(t.Start); d.Start == t.Start && s.reachesBeyond(t, f.Body.Span) {
			directives += "\n" + s.text(d) + "\n"
		}
	}
	if directives != "" {
		s.fail(report.NoOpenCL, s.Tokens.At(s.Tokens.Index(f.Body.Start)), "an #if cuts across this kernel's body, so the host gets no stub for it")
	}
	s.replace(f.Body, fmt.Sprintf("{ %s%s); }", launch, strings.Join(arguments, ", ")))
	s.frozen = s.frozen.with(f.Body.Span)
}

// nameOf returns a parameter's name, and gives it one if it has none.
func (p *pass) nameOf(param *ast.Param, spare string) string {
	if d := param.Declarator; d.Name != nil {
		return p.text(d.Name)
	} else if d.Init != nil {
		p.insert(p.Tokens.At(p.Tokens.Index(d.Init.Range().Start)-2).End, " "+spare)
	} else if p.text(param) != "void" {
		p.insert(param.End, " "+spare)
	}
	return spare
}

// templateArguments names a kernel's template parameters, up to those that only steer overloading.
func (p *pass) templateArguments(template *ast.Template, f *ast.Function) string {
	var names []string
	if instance, ok := f.Declarator.Name.(*ast.Instance); ok {
		for _, arg := range instance.Args {
			names = append(names, p.text(arg))
		}
	}
	for i, param := range template.Params {
		if param.Declarator.Name == nil && param.Declarator.Init != nil {
			break
		}
		names = append(names, p.nameOf(param, "Unused"+strconv.Itoa(i)))
	}
	return strings.Join(names, ", ")
}

// kernelArgument gives the position of the kernel in the runtime's calls that take one.
var kernelArgument = map[string]int{
	"LaunchKernel": 0, "FuncSetAttribute": 0, "FuncSetCacheConfig": 0, "FuncSetSharedMemConfig": 0, "FuncGetAttributes": 1,
	"OccupancyMaxActiveBlocksPerMultiprocessor": 1, "OccupancyMaxPotentialBlockSize": 2,
}

var hostLaunches = rule{
	Name:    "host-launches",
	Doc:     "Writes a launch as its configuration and a call of the kernel's stub, which converts the arguments as before.",
	Targets: openCL,
	Call: func(p *pass, call *ast.Call) {
		if _, isLaunch := call.Fun.(*ast.Launch); isLaunch {
			if i := p.Tokens.Index(call.Start); p.kind(p.Tokens.Index(call.End)) != token.Semicolon || p.kind(i-1) == token.Colon && p.kind(i-2) == token.RParen {
				p.wrap(call, "(", ")")
			}
			return
		}
		name, _ := p.callee(call)
		if i, takes := kernelArgument[strings.TrimPrefix(strings.TrimPrefix(name, "cuda"), "hip")]; takes && i < len(call.Args) {
			// The runtime finds a kernel through its type.
			if to, kernel, isCast := p.Info.CastType(call.Args[i]); isCast && to.Base == "void" {
				p.replace(call.Args[i], kernel)
			} else if t := p.Info.TypeOf(call.Args[i]); t.Base == "void" && !slices.ContainsFunc(t.Derived, isSignature) {
				p.fail(report.NoOpenCL, call.Args[i], "the runtime for OpenCL finds a kernel through its type, which a `void *` has lost")
				p.advise(call.Args[i], "keep the kernel in a variable of its own type, such as `auto`")
			}
		}
	},
	Node: func(p *pass, node ast.Node) {
		if launch, ok := node.(*ast.Launch); ok {
			p.replace(launch, "kernport::configure(", between(launch.Open.End, launch.Close.Start), "), ", launch.Kernel)
		}
	},
}

var symbolFlags = map[ast.Space]string{ast.SpaceConstant: "kernport::symbol_constant", ast.SpaceManaged: "kernport::symbol_managed"}

var hostVariables = rule{
	Name:    "host-variables",
	Doc:     "Leaves of each device variable a shadow on the host, registered with its name, size and flags, so that the symbol calls find it.",
	Targets: openCL,
	Node: func(p *pass, node ast.Node) {
		switch n := node.(type) {
		case *ast.SpaceSpec:
			p.removeWord(n.Span)
		case *ast.Declaration:
			for i, d := range n.Declarators {
				if symbols := p.Info.Named(sema.LastName(d.Name)); !p.inDirective(n.Start) && p.open(n.Start) {
					if j := slices.IndexFunc(symbols, func(s *sema.Symbol) bool { return s.Declarator == d }); j >= 0 {
						p.register(symbols[j], n, i == 0)
					}
				}
			}
		}
	},
	Finish: func(p *pass) {
		for _, name := range p.cl.borrowed {
			p.insert(ast.Pos(len(p.Tokens.Source)), fmt.Sprintf("\nKERNPORT_REGISTER(%s, %s, kernport::symbol_external);\n", symbolID(&sema.Symbol{Name: name}), name))
		}
	},
}

func (p *pass) register(s *sema.Symbol, n *ast.Declaration, isFirst bool) {
	space, isExtern := p.Info.Placed(s.Specs), sema.HasKeyword(s.Specs, "extern")
	if s.Kind != sema.Variable || s.Template || space == ast.SpaceNone && !p.Info.IsDeviceShadow(s) || isExtern && s.Declarator.Init == nil {
		return
	}
	isExternal := isExtern || slices.ContainsFunc(p.Info.Overloads(s.Name, s.End), func(other *sema.Symbol) bool { return sema.HasKeyword(other.Specs, "extern") })
	// A header's variable is each unit's own. A unit's is for the others too, if they declare it.
	if isFirst && !isExternal && (p.Program.Stem == "" || !p.Program.IsWanted(s.Name)) && !sema.HasKeyword(s.Specs, "static") && !isConstant(s.Specs, s.Declarator) {
		p.insert(p.typeStart(n.Specs), "static ")
	}
	flags := cmp.Or(symbolFlags[space], "0")
	p.insert(p.afterComment(n.End), fmt.Sprintf("\n%sKERNPORT_REGISTER(%s, %s, %s);", p.indentAt(n.Start), symbolID(s), s.Name, flags))
}
