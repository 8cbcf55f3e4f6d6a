package sema

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
)

// bindings give the arguments of a template, and of those around it. An argument that is not known is the zero Type.
type bindings struct {
	template *Scope
	args     []Type
	outer    *bindings
}

// of returns the argument of a parameter, or failing that the parameter itself.
func (b *bindings) of(param *Symbol) Type {
	for ; b != nil; b = b.outer {
		if b.template == param.Scope {
			if arg := b.args[slices.Index(b.template.ordered, param)]; arg.Kind != Unknown {
				return arg
			}
			break
		}
	}
	if param.Kind == TypeParameter {
		return Type{Kind: Generic, Symbol: param}
	}
	return Type{Kind: Value, Symbol: param, parts: &typeParts{isDependent: true}}
}

func (b *bindings) alike(other *bindings) bool {
	for ; b != nil && other != nil && b != other; b, other = b.outer, other.outer {
		if b.template != other.template || !slices.EqualFunc(b.args, other.args, func(x, y Type) bool { return alike(x, y, 0) && x.Varies == y.Varies }) {
			return false
		}
	}
	return b == other
}

// templateArguments reads a list of template arguments. It ends at a pack.
func (t *Typer) templateArguments(written []ast.Expr) []Type {
	if len(written) > 0 && slices.Equal(written, t.nested.written) {
		return slices.Clone(t.nested.args)
	}
	args := t.readArguments(written)
	if t.in.work <= maxWork {
		t.nested.written, t.nested.args = written, slices.Clone(args)
	}
	return args
}

func (t *Typer) readArguments(written []ast.Expr) []Type {
	args := make([]Type, 0, len(written))
	for _, x := range written {
		if isExpansion(x) {
			return append(args, Type{Kind: Dependent})
		}
		args = append(args, t.templateArgument(x))
	}
	return args
}

func (t *Typer) templateArgument(x ast.Expr) Type {
	if named := t.namedByArgument(x); named != nil {
		return Type{Kind: Value, parts: &typeParts{named: named}}
	}
	value := Type{Kind: Value, parts: &typeParts{written: x, reader: t}}
	// A value is computed at once, or a recursive template would compute all the earlier ones again.
	if c, isConstant := t.Evaluate(x); isConstant {
		value.parts.value = &c
		return value
	}
	switch x := x.(type) {
	case *ast.Type:
		return t.AsType(x)
	case *ast.Call:
		if slices.Contains(typeOperators, LastName(x.Fun)) {
			return t.AsType(x)
		}
	case *ast.Ident, *ast.Qualified, *ast.Instance:
		m := t.resolve(x)
		if len(m.symbols) > 0 && m.symbols[0].IsTemplateParameter() && m.symbols[0].Node.(*ast.Param).Template == nil {
			if arg := m.bindings.of(m.symbols[0]); arg.Kind != Value || arg.Symbol != m.symbols[0] {
				return arg
			}
			value.Symbol = m.symbols[0]
		} else if m.symbols == nil || m.symbols[0].IsType() || m.symbols[0].isConstructor() || m.symbols[0].isImported() {
			// A name that is not in view may be a constant too.
			result := t.typeMeant(x, m)
			if result.parts == nil && (result.Kind == Opaque || result.Kind == Unknown) {
				result.parts = value.parts
			}
			return result
		}
	}
	value.parts.isDependent = t.namesUnbound(x)
	return value
}

// namedByArgument returns the functions, or the class or alias templates, that an argument names with no arguments of its own.
func (t *Typer) namedByArgument(x ast.Expr) []*Symbol {
	switch n := x.(type) {
	case *ast.Unary:
		if n.Op == "&" {
			x = n.X
		}
	case *ast.Type:
		if len(n.Specs) == 1 && len(n.Derived) == 0 {
			x = TypeName(n.Specs)
		}
	}
	symbols := t.Resolve(x)
	if _, hasArguments := templateArguments(x); hasArguments || symbols == nil {
		return nil
	}
	if s := symbols[0]; s.Kind == Func && !s.isConstructor() || s.IsType() && s.Template && t.classAround(s, x.Range().Start) == nil {
		return symbols
	}
	return nil
}

// TakesType reports whether a template's argument must be a type, in all the declarations that a name may mean.
func (t *Typer) TakesType(name ast.Expr, argument int) (takes bool) {
	symbols := t.callable(callSite{name: name}).symbols
	for _, s := range symbols[:min(len(symbols), crowd)] {
		if _, isSpecialization := templateArguments(s.declaredName()); isSpecialization || s.ownHead() == nil {
			continue
		}
		params := s.ownHead().ordered
		if last := params[len(params)-1]; argument < len(params) || isPackSymbol(last) {
			if takes = params[min(argument, len(params)-1)].Kind == TypeParameter; !takes {
				return false
			}
		}
	}
	return takes
}

// namesUnbound reports whether an expression names a template's parameter that has no argument.
func (t *Typer) namesUnbound(x ast.Expr) (found bool) {
	ast.Walk(x, func(node ast.Node) bool {
		if id, ok := node.(*ast.Ident); ok {
			local := t.home.localAt(id.Name, id.Start)
			found = found || local != nil && local[0].Scope.Kind == TemplateScope && t.bindings.of(local[0]).IsDependent()
		}
		return !found
	})
	return found
}

// explicitBindings gives a template the arguments that a name writes, and its defaults.
func (t *Typer) explicitBindings(s *Symbol, outer *bindings, name ast.Expr) *bindings {
	head := s.head()
	if head == nil {
		return outer
	}
	written, _ := templateArguments(name)
	d := t.deduce(head, outer, t.templateArguments(written))
	if s.Kind != Func {
		d.fillDefaults(t)
	}
	return d.bindings
}

// A deduction works out the arguments of one template.
type deduction struct {
	*bindings
	// explicit counts those that were written, and isBlocked is set if a pack hides how many those are.
	explicit  int
	isBlocked bool
}

func isPackSymbol(s *Symbol) bool { return isPack(s.Declarator) }

func (t *Typer) deduce(template *Scope, outer *bindings, explicit []Type) *deduction {
	d := &deduction{bindings: &bindings{template, make([]Type, len(template.ordered)), outer}}
	for i, arg := range explicit[:min(len(explicit), len(d.args))] {
		if isPackSymbol(template.ordered[i]) {
			break
		}
		d.args[i], d.explicit, d.isBlocked = arg, i+1, arg.Kind == Dependent && i == len(explicit)-1
		if arg.Kind == Unknown {
			d.args[i].Kind = Dependent
		}
	}
	return d
}

// take gives a parameter the type that stands in its place.
func (d *deduction) take(param, t Type) verdict {
	i := slices.Index(d.template.ordered, param.Symbol)
	if t.Known() && (param.Const && !t.Const || param.Volatile && !t.Volatile) {
		return no
	}
	t.Const, t.Volatile = t.Const && !param.Const, t.Volatile && !param.Volatile
	switch earlier := d.args[i]; {
	case isPackSymbol(param.Symbol):
		return maybe
	case i < d.explicit || earlier.Known():
		return same(earlier, t)
	case t.Kind == Unknown:
		t.Kind = Dependent
	}
	d.args[i] = t
	return yes
}

func (d *deduction) fillDefaults(t *Typer) {
	for i, param := range d.template.ordered {
		if init := param.Declarator.Init; d.args[i].Kind == Unknown && init != nil && !d.isBlocked {
			// The default's own Typer must not remember types from before the rest is filled in.
			earlier := &bindings{d.template, slices.Clone(d.args), d.outer}
			d.args[i] = t.under(param.Info, earlier).templateArgument(init)
		}
	}
}

// detailOf measures how much of a type a pattern fixes.
func detailOf(pattern Type) (detail int) {
	const exact = 1 << 8
	for ; pattern.IsDerived(); pattern = pattern.parts.elem {
		detail++
	}
	if pattern.Const {
		detail++
	}
	switch {
	case !pattern.IsDependent():
		return detail + exact
	case pattern.Kind == Named || pattern.Kind == Opaque:
		return detail + 1
	}
	return detail
}
