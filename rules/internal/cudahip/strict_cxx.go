package cudahip

import (
	"path"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var strictCXX = rule{
	Name: "strict-cxx",
	Doc: "Rewrites what nvcc accepts and clang rejects: the keyword register, a missing keyword template or typename before a " +
		"dependent name, alignas after another specifier, and a variable that is narrowed in braces.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Words: []string{"register", "alignas"}, Forms: pass.BracedLists | pass.MemberTemplates},
	When:    func(p *state) bool { return p.IsGPUSource() },
	Nodes: append(hooks{
		pass.On(func(p *state, n *ast.Qualified) {
			if _, isInstance := n.Name.(*ast.Instance); isInstance && !n.Template && n.Scope != nil && p.Info.AsType(n.Scope).IsDependent() && (p.followsTypename(n) || p.isCalled(n)) {
				p.Insert(n.Name.Range().Start, "template ")
			}
		}),
		pass.On(func(p *state, n *ast.Member) {
			if _, isInstance := n.Name.(*ast.Instance); isInstance && !n.Template && sema.LastName(n.X) != "this" && p.Info.Owner(n).IsDependent() && p.isCalled(n) {
				p.Insert(n.Name.Range().Start, "template ")
			}
		}),
		pass.On((*state).addTypename),
		pass.On((*state).leadWithAlignment),
	}, onLists((*state).mayNarrowInInstance, (*state).castNarrowed)...),
	Finish: func(p *state) {
		if path.Ext(p.Path) == ".c" {
			return
		}
		p.EachUse("register", func(i int) {
			// With an asm label after the name, it picks a register.
			const longestType = 8
			last := i + 1
			for last < i+longestType && (p.Kind(last+1) == token.Ident || p.Kind(last+1) == token.Star) {
				last++
			}
			picks := strings.Trim(p.Spelling(last), "_") == "asm"
			if p.Kind(i+1) == token.Ident && !p.DefinesAt(i) && p.Spelling(i-1) != "pragma" && !picks {
				p.RemoveSpecifier(p.Tokens.At(i))
			}
		})
	},
}

// leadWithAlignment mends __shared__ alignas(16) float x[8]. Clang takes alignas only before the other specifiers.
func (p *state) leadWithAlignment(d *ast.Declaration) {
	isLeading := true
	for i, spec := range d.Specs {
		attribute, ok := spec.(*ast.Attribute)
		switch isStandard := ok && (attribute.Name == "alignas" || attribute.Name == ""); {
		case !isStandard:
			isLeading = false
		case !isLeading && attribute.Name != "":
			// The pieces keep the edits that other rules make inside them.
			both, before := spans.Between(d.Start, attribute.End), spans.Between(d.Start, d.Specs[i-1].Range().End)
			p.Replace(both, p.WithComments(both, attribute, " ", before)...)
			return
		}
	}
}

// followsTypename reports whether the name being visited is, or begins, one that has the keyword typename.
func (p *state) followsTypename(name *ast.Qualified) bool {
	return p.withTypename(name) != ast.Node(name) && !p.isOwnMember(name)
}

// isCalled reports whether the name being visited is called, inside a function.
func (p *state) isCalled(name ast.Node) bool {
	f := p.Info.FunctionAt(name.Range().Start)
	return f != nil && (f.Definition == nil || f.Definition.Body.Contains(name.Range().Start)) &&
		p.Inside(func(outer ast.Node) bool {
			call, ok := outer.(*ast.Call)
			return ok && call.Fun.Range().End == name.Range().End
		})
}

// addTypename marks a dependent name as a type, where a template takes one.
func (p *state) addTypename(n *ast.Instance) {
	for i, arg := range n.Args {
		if t, ok := arg.(*ast.Type); ok {
			arg = sema.TypeName(t.Specs)
		}
		q, ok := arg.(*ast.Qualified)
		if ok && q.Scope != nil && p.withTypename(q) == ast.Node(q) && p.Info.AsType(q.Scope).IsDependent() && p.takesType(n, i) && !p.isOwnMember(q) {
			p.Insert(q.Start, "typename ")
		}
	}
}

// takesType looks at the whole name that an instance ends.
func (p *state) takesType(n *ast.Instance, i int) bool {
	var name ast.Expr = n
	switch parent := p.Parent(0).(type) {
	case *ast.Qualified:
		if parent.Name == name {
			name = parent
		}
	case *ast.Member:
		if parent.Name == name {
			name = parent
		}
	}
	return p.Info.TakesType(name, i)
}

// isOwnMember recognises a member of the class template that it is written in, which needs no keyword.
func (p *state) isOwnMember(q *ast.Qualified) bool {
	symbols := p.Info.Resolve(q)
	return symbols != nil && symbols[0].Info == p.Info && symbols[0].Scope.Contains(q.Start)
}

// mayNarrowInInstance reports whether a list has a variable in it, and types that only instantiations show.
func (p *state) mayNarrowInInstance(list initializer) bool {
	return slices.ContainsFunc(list.values, func(value ast.Expr) bool {
		from := list.TypeOf(value)
		return (list.of.IsDependent() || from.IsDependent()) && !from.IsDerived() && !sema.Identical(from, p.targetOf(list)(0)) && p.readsVariable(value)
	})
}

// targetOf returns the type that each value of a list is converted to.
func (p *state) targetOf(list initializer) func(i int) sema.Type {
	if list.of.IsArithmetic() || list.of.Kind == sema.Generic || list.of.Kind == sema.Dependent {
		return func(int) sema.Type { return list.of }
	}
	return p.partsOf(list.of)
}

func (p *state) castNarrowed(list bracedList) {
	targets := make([]func(int) sema.Type, len(list.instances))
	for n, each := range list.instances {
		targets[n] = p.targetOf(each)
	}
	for i, value := range list.instances[0].values {
		if _, literal := value.(*ast.Literal); literal {
			continue
		}
		narrows, isUniform, isAlwaysScalar := false, true, true
		for n, each := range list.instances {
			from, to := each.TypeOf(value), targets[n](i)
			narrows = narrows || !to.Varies && !from.Varies && sema.Narrows(from, to)
			isUniform, isAlwaysScalar = isUniform && sema.Identical(to, targets[0](i)), isAlwaysScalar && (isScalar(to) || to.Kind == sema.Generic)
		}
		if !isAlwaysScalar {
			return
		}
		if narrows && p.readsVariable(value) {
			p.castValue(list, i, targets[0](i), isUniform)
		}
	}
}

// castValue casts to a template's parameter if that is the type, since it suits every instantiation.
func (p *state) castValue(list bracedList, i int, to sema.Type, isUniform bool) {
	value := list.instances[0].values[i]
	name, _ := p.nameAt(p.targetOf(list.written)(i), value.Range().Start).(string)
	switch {
	case name != "":
	case !isUniform:
		p.Fail(report.DependentType, value, "this value is narrowed in braces, which clang rejects, and its type differs between instantiations")
		p.Advise(value, "cast it to the type that it initializes")
		return
	case to.Is("unsigned long") && p.Mentions("size_t"):
		name = "size_t"
	default:
		name = to.Name()
	}
	p.Cast(value, name)
}

// readsVariable reports whether an expression is surely not a constant.
func (p *state) readsVariable(x ast.Expr) (found bool) {
	ast.Walk(x, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Unary:
			return n.Op != "sizeof"
		case *ast.Ident:
			s := p.Info.Lookup(n.Name, n.Start)
			found = found || s != nil && (s.Kind == sema.Parameter && p.Info.FunctionAt(s.Start) != nil ||
				s.Kind == sema.Variable && !sema.HasKeyword(s.Specs, "const") && !sema.HasKeyword(s.Specs, "constexpr"))
		}
		return !found
	})
	return found
}
