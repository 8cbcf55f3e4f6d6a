package toopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var cxxSharedMemory = rule{
	Name:    "cxx-local-memory",
	Doc:     "Makes each shared variable of C++ for OpenCL a reference to local memory, which `kernport compile` sets aside.",
	Targets: pass.OpenCL,
	Stages:  pass.WriteCXX,
	When:    pass.Mentioning[*state]("__shared__", "HIP_DYNAMIC_SHARED"),
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			if sema.LastName(call.Fun) == "HIP_DYNAMIC_SHARED" && len(call.Args) == 2 {
				p.Claimed[call.Start] = true
				p.Replace(call, "auto *", call.Args[1], " = KERNPORT_DYNAMIC_LOCAL(", call.Args[0], "[]);")
			}
		}),
		pass.On(func(p *state, n *ast.Declaration) {
			if len(n.Declarators) > 0 && p.Info.Placed(n.Specs) == ast.SpaceShared && p.namesEachShared(n) {
				p.referToLocal(n)
			}
		}),
		pass.On(func(p *state, n *ast.Lambda) {
			p.captureShared(n)
		}),
	},
}

func (p *state) referToLocal(n *ast.Declaration) {
	var element, alignment, pieces []any
	for _, spec := range n.Specs {
		switch s := spec.(type) {
		case *ast.SpaceSpec, *ast.ExecutionSpec:
		case *ast.Attribute:
			alignment = append(alignment, p.alignmentOf(s)...)
		case *ast.Record:
			element = append(element, p.nameRecord(s, &pieces), " ")
		default:
			next := p.Spelling(p.Tokens.Index(spec.Range().End))
			if isExtraLong := p.Text(spec) == "long" && (next == "long" || next == "double"); !isExtraLong && !slices.Contains(storageWords, p.Text(spec)) {
				element = append(element, spec, " ")
			}
		}
	}
	for _, t := range p.Tokens.Within(n.Span) {
		p.Claimed[t.Start] = p.Claimed[t.Start] || p.Text(t) == "__shared__" || p.Text(t) == "__device__"
	}
	if len(element) == 0 {
		p.Fail(report.NoOpenCL, n, "this shared variable has no type that can be read")
		return
	}
	for i, d := range n.Declarators {
		if i > 0 {
			pieces = append(pieces, "\n"+p.IndentAt(n.Start))
		}
		end := d.End
		for _, spec := range d.Attrs {
			if attribute, ok := spec.(*ast.Attribute); ok && attribute.Start > d.Name.Range().Start {
				alignment, end = append(alignment, p.alignmentOf(attribute)...), min(end, attribute.Start)
			}
		}
		whole := slices.Concat(element[:len(element)-1], []any{spans.Between(d.Start, d.Name.Range().Start), spans.Between(d.Name.Range().End, end), ")"})
		pieces = append(pieces, p.declareLocal(n, d, alignment, whole)...)
	}
	p.Replace(n, pieces...)
}

// nameRecord defines a shared variable's struct or union before it, and returns what the type is called.
func (p *state) nameRecord(r *ast.Record, before *[]any) any {
	if r.Body == nil {
		return r
	}
	name := p.unusedName("Shared" + strings.TrimPrefix(p.Where(r.Span)[strings.LastIndexByte(p.Where(r.Span), ':'):], ":"))
	*before = append(*before, "typedef ", r, " "+name+";\n"+p.IndentAt(r.Start))
	return name
}

func (p *state) alignmentOf(a *ast.Attribute) []any {
	for _, arg := range a.Args {
		if call, ok := arg.(*ast.Call); ok && strings.Contains(sema.LastName(call.Fun), "aligned") && len(call.Args) == 1 {
			return []any{call.Args[0]}
		} else if strings.Contains(a.Name, "align") && (!pass.IsName(arg) || !p.namesType(arg) || p.IsMacro(arg)) {
			if _, isType := arg.(*ast.Type); !isType {
				return []any{arg}
			}
		}
	}
	return nil
}

func (p *state) declareLocal(n *ast.Declaration, d *ast.Declarator, alignment, whole []any) []any {
	start, value := "auto &", []any{"KERNPORT_LOCAL("}
	if sema.HasKeyword(n.Specs, "extern") {
		start, value = "auto *", []any{"KERNPORT_DYNAMIC_LOCAL("}
	} else if alignment != nil {
		value = []any{"KERNPORT_LOCAL_ALIGNED(", alignment[0], ", "}
	}
	if p.Info.FunctionAt(n.Start) != nil {
		return slices.Concat([]any{start, d.Name, " = "}, value, whole, []any{";"})
	}
	// Outside functions it becomes a function, and each use a call.
	name := sema.LastName(d.Name)
	p.EachUse(name, func(i int) {
		t := p.Tokens.At(i)
		if s := p.Info.Lookup(name, t.Start); s != nil && s.Declarator == d && !n.Contains(t.Start) && !p.IsMember(i) {
			p.Wrap(t, "", "()")
		}
	})
	return slices.Concat([]any{"inline " + start, d.Name, "() { return "}, value, whole, []any{"; }"})
}

// captureShared makes a lambda take shared variables by reference. In CUDA they are static, and need no capture.
func (p *state) captureShared(l *ast.Lambda) {
	if len(l.Captures) > 0 && p.Text(l.Captures[0]) == "&" {
		return
	}
	var names []string
	for _, t := range p.Tokens.Within(l.Body.Span) {
		s := p.Info.Lookup(p.Tokens.Words[t.Word], t.Start)
		if s != nil && s.Local && s.Start < l.Start && p.Info.Placed(s.Specs) == ast.SpaceShared && !slices.Contains(names, "&"+s.Name) {
			names = append(names, "&"+s.Name)
		}
	}
	if names != nil && len(l.Captures) > 0 {
		p.Insert(l.Captures[len(l.Captures)-1].Range().End, ", "+strings.Join(names, ", "))
	} else if names != nil {
		p.Insert(l.Start+1, strings.Join(names, ", "))
	}
}

var cxxDeduction = rule{
	Name: "cxx-deduction",
	Doc: "Keeps address spaces out of deduced types in C++ for OpenCL: a template's T * and T & become generic, " +
		"and so do the arguments of those references, array parameters, and the addresses that give an auto or a T its type. decltype loses its space.",
	Targets: pass.OpenCL,
	Stages:  pass.WriteCXX,
	Nodes: hooks{
		pass.On(func(p *state, n *ast.Param) {
			p.makeArrayGeneric(n)
		}),
		pass.On(func(p *state, n *ast.Conditional) {
			p.joinBranches(n)
		}),
		pass.On(func(p *state, n *ast.Function) {
			p.makeGeneric(n.Declarator)
		}),
		pass.On(func(p *state, n *ast.Declaration) {
			if _, d := functionOf(n); d != nil {
				p.makeGeneric(d)
			}
			for _, d := range n.Declarators {
				if sema.HasKeyword(n.Specs, "auto") && pass.Reference(d.Derived) == "" && p.Info.FunctionAt(n.Start) != nil && p.isAddress(d.Init) {
					p.Wrap(d.Init, "kernport::to_any_space(", ")")
				}
			}
		}),
		pass.On(func(p *state, n *ast.Record) {
			if instance, ok := n.Name.(*ast.Instance); ok {
				for _, arg := range instance.Args {
					if t, ok := arg.(*ast.Type); ok && sema.Depth(t.Derived, false) > 0 && p.typeParameter(t.Specs) != nil {
						p.Insert(t.Start, qualifier(ast.SpaceGeneric))
					}
				}
			}
		}),
		pass.On(func(p *state, call *ast.Call) {
			// clang crashes on a cast that changes both the type and the address space of a reference.
			if sema.LastName(call.Fun) == "reinterpret_cast" && len(call.Args) == 1 && p.Text(p.Tokens.At(p.Tokens.Index(call.Fun.Range().End)-2)) == "&" {
				p.Wrap(call.Args[0], "kernport::in_any_space(", ")")
			}
			if p.isTypeOfInBody(call) {
				p.Wrap(call, "kernport::cl::spaceless<", ">")
			}
			name := calledName(call)
			for i, arg := range call.Args {
				if _, isList := arg.(*ast.InitList); !isList && !p.IsVariadic(call.Args[i:i+1]) && p.anyDeducesReferent(argumentPlace{sema.LastName(name), i}) {
					p.Wrap(arg, "kernport::in_any_space(", ")")
				} else if p.isAddress(arg) && p.deducesCopy(sema.LastName(name), i) {
					p.Wrap(arg, "kernport::to_any_space(", ")")
				}
			}
		}),
	},
}

// isTypeOfInBody reports whether a call is a decltype or typeof in a function's body. In a signature it must match others as written.
func (p *state) isTypeOfInBody(call *ast.Call) bool {
	if !slices.Contains([]string{"decltype", "typeof", "__typeof__", "__typeof"}, sema.LastName(call.Fun)) || len(call.Args) != 1 || p.Text(call.Args[0]) == "auto" {
		return false
	}
	for node := range p.Ancestors() {
		if _, isBlock := node.(*ast.Block); isBlock {
			return true
		}
	}
	return false
}

// isAddress reports whether an expression is an array or the address of an object, and so points into one space.
func (p *state) isAddress(x ast.Expr) bool {
	// A shared variable is a generic reference already.
	if x == nil || pass.Holds(x, func(id *ast.Ident) bool {
		s := p.Info.Lookup(id.Name, id.Start)
		return s != nil && p.Info.Placed(s.Specs) == ast.SpaceShared && id.End == x.Range().End
	}) {
		return false
	}
	if address, ok := x.(*ast.Unary); ok && address.Op == "&" {
		return p.namesObject(address.X) && p.Info.TypeOf(address.X).Known() && !p.Info.TypeOf(address.X).HasFunction()
	}
	return p.namesObject(x) && p.Info.TypeOf(x).IsArray()
}

// deducesCopy reports whether all functions of a name take an argument by value, as a T of their own.
func (p *state) deducesCopy(name string, i int) bool {
	functions := p.Info.Named(name)
	return functions != nil && !slices.ContainsFunc(functions, func(s *sema.Symbol) bool {
		if s.Kind != sema.Func || i >= len(s.Declarator.Signature().Params) {
			return true
		}
		param := s.Declarator.Signature().Params[i]
		t := p.typeParameter(param.Specs)
		return t == nil || len(param.Declarator.Derived) > 0 || !p.isParameterOf(s.Declarator, t)
	})
}

type argumentPlace struct {
	function string
	index    int
}

// anyDeducesReferent asks deducesReferent of every overload, once for all their calls.
func (p *state) anyDeducesReferent(at argumentPlace) bool {
	deduces, known := p.cl.deducing[at]
	if !known {
		deduces = slices.ContainsFunc(p.Info.Named(at.function), func(s *sema.Symbol) bool {
			return s.Kind == sema.Func && at.index < len(s.Declarator.Signature().Params) && p.deducesReferent(s.Declarator, s.Declarator.Signature().Params[at.index])
		})
		if p.cl.deducing == nil {
			p.cl.deducing = map[argumentPlace]bool{}
		}
		p.cl.deducing[at] = deduces
	}
	return deduces
}

// typeParameter returns the template's parameter that specifiers name by itself, or nil.
func (p *state) typeParameter(specs []ast.Spec) *sema.Symbol {
	if id, ok := sema.TypeName(specs).(*ast.Ident); ok {
		if s := p.Info.Lookup(id.Name, id.Start); s != nil && s.Kind == sema.TypeParameter {
			return s
		}
	}
	return nil
}

// deducesReferent reports whether a function takes a T & for a T of its own. An operator's arguments cannot be found.
func (p *state) deducesReferent(function *ast.Declarator, param *ast.Param) bool {
	t := p.typeParameter(param.Specs)
	if p.Info.Declared(param.Specs, param.Declarator.Derived).IsArray() && (t == nil || !p.isParameterOf(function, t)) {
		// The length of an array is deduced with its space.
		for _, word := range p.Tokens.Within(param.Declarator.Span) {
			if s := p.Info.Lookup(p.Tokens.Words[word.Word], word.Start); s != nil && s.Local && s.Start < function.Start {
				t = s
			}
		}
	}
	if t == nil || strings.HasPrefix(sema.LastName(function.Name), "operator") || sema.Depth(param.Declarator.Derived, false) > 0 ||
		pass.Reference(param.Declarator.Derived) != "&" || pass.IsPack(param) ||
		p.Info.NamesType(sema.LastName(function.Name)) {
		return false
	}
	// Outside its class, a member has the class's parameters in its name.
	if q, ok := function.Name.(*ast.Qualified); ok && pass.Holds(q, func(id *ast.Ident) bool { return id.Name == t.Name }) {
		return false
	}
	return p.isParameterOf(function, t)
}

// isParameterOf tells a function's own template parameter from one of a class or function around it.
func (p *state) isParameterOf(function *ast.Declarator, t *sema.Symbol) bool {
	if p.cl.templated == nil {
		p.cl.templated = map[ast.Pos]ast.Pos{}
		pass.EachNode(p.Pass, func(template *ast.Template) {
			inner := template
			for next, nested := inner.Decl.(*ast.Template); nested; next, nested = inner.Decl.(*ast.Template) {
				inner = next
			}
			if _, d := functionOf(inner.Decl); d != nil {
				for _, param := range template.Params {
					if name := param.Declarator.Name; name != nil {
						p.cl.templated[name.Range().Start] = d.Start
					}
				}
			}
		})
	}
	return p.cl.templated[t.Start] == function.Start
}

func (p *state) makeGeneric(function *ast.Declarator) {
	if function.Signature() == nil {
		return
	}
	for _, param := range function.Signature().Params {
		isReference := pass.Reference(param.Declarator.Derived) != "" && sema.Depth(param.Declarator.Derived, false) == 0
		if p.typeParameter(param.Specs) != nil && sema.Depth(param.Declarator.Derived, false) > 0 && !isReference || p.deducesReferent(function, param) {
			p.Insert(param.Start, qualifier(ast.SpaceGeneric))
		} else if t := p.typeParameter(param.Specs); t != nil && isReference && sema.HasKeyword(param.Specs, "const") && p.deducesTwice(function, t) {
			// An operator's arguments cannot be found, so it takes a copy.
			if reference, ok := meaning.FirstStep(param.Declarator).(*ast.Pointer); ok {
				p.Replace(reference, " ")
			}
		}
	}
}

// deducesTwice reports whether an operator has a parameter of its own template in several of its parameters.
func (p *state) deducesTwice(function *ast.Declarator, t *sema.Symbol) bool {
	uses := slices.DeleteFunc(slices.Clone(p.Tokens.Within(function.Signature().Span)), func(word token.Token) bool { return p.Text(word) != t.Name })
	return strings.HasPrefix(sema.LastName(function.Name), "operator") && len(uses) > 1 && p.isParameterOf(function, t)
}

// makeArrayGeneric mends an array parameter, which would point to private memory.
func (p *state) makeArrayGeneric(param *ast.Param) {
	if !p.Info.Declared(param.Specs, param.Declarator.Derived).IsArray() || pass.Reference(param.Declarator.Derived) != "" {
		return
	}
	for _, step := range param.Declarator.Derived {
		if pointer, ok := step.(*ast.Pointer); ok {
			p.Insert(pointer.End, " "+qualifier(ast.SpaceGeneric))
			return
		}
	}
	p.Insert(param.Start, qualifier(ast.SpaceGeneric))
}

var cxxChoices = rule{
	Name:    "cxx-choices",
	Doc:     "Takes the address space off a struct in an arm of ?:, since C++ for OpenCL finds no common type for two spaces.",
	Targets: pass.OpenCL,
	Stages:  pass.WriteCXX,
	Nodes: hooks{
		pass.On(func(p *state, choice *ast.Conditional) {
			if choice.Then == nil || p.Info.FunctionAt(choice.Start) == nil && !p.InDirective(choice.Start) {
				return
			}
			arms, objects := []ast.Expr{choice.Then, choice.Else}, 0
			for _, arm := range arms {
				if t := p.Info.TypeOf(arm); t.IsArithmetic() || t.IsDerived() {
					return
				} else if p.namesObject(arm) {
					objects++
				}
			}
			for _, arm := range arms {
				if objects == 1 && p.namesObject(arm) {
					p.Wrap(arm, "kernport::cl::copy_of(", ")")
				} else if t := p.Info.TypeOf(arm); objects == 2 && (t.Known() || t.Kind == sema.Dependent && pass.IsName(arm)) {
					p.Wrap(arm, "kernport::in_any_space(", ")")
				}
			}
		}),
	},
}

// namesObject reports whether an expression is a variable, or a part of one.
func (p *state) namesObject(x ast.Expr) bool {
	switch x := sema.Bare(x).(type) {
	case *ast.Ident:
		s := p.Info.Lookup(x.Name, x.Start)
		return s != nil && (s.Kind == sema.Variable || s.Kind == sema.Parameter || s.Kind == sema.Field) && !sema.HasKeyword(s.Specs, "constexpr")
	case *ast.Member:
		return x.Arrow || p.namesObject(x.X)
	case *ast.Unary:
		return x.Op == "*"
	}
	_, isElement := sema.Bare(x).(*ast.Index)
	return isElement
}

// joinBranches gives the objects and arrays in a ?: one address space, without which they have no common type.
func (p *state) joinBranches(n *ast.Conditional) {
	for _, branch := range []ast.Expr{n.Then, n.Else} {
		id, ok := branch.(*ast.Ident)
		if !ok || p.Macros.Lookup(id.Name) != nil {
			continue
		}
		s, t := p.Info.Lookup(id.Name, id.Start), p.Info.TypeOf(id)
		isArray := t.IsArray()
		_, isVector := p.Info.Vector(t)
		if s != nil && (s.Kind == sema.Variable || s.Kind == sema.Parameter && p.Info.FunctionAt(s.Start) != nil) && !sema.HasKeyword(s.Specs, "constexpr") &&
			(isArray || isVector || !t.IsDerived() && (p.Info.Fields(t) != nil || p.typeParameter(s.Specs) != nil || isLibraryType(t.Base().Name()))) {
			p.Wrap(id, "kernport::in_any_space(", ")")
		}
	}
}
