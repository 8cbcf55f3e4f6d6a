package sema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
)

// A Specialization is a declaration with the arguments of the templates that are or hold it. Its Typer reads the declaration.
// Unlike Instances, which may be any superset, the functions that give one are exact or fail.
type Specialization struct {
	*Typer
	Symbol *Symbol
	// Args are those of its own template, as a use would write them.
	Args []Type
}

// Key is the same for the same specialization. It is "" if some argument is not known.
func (s Specialization) Key() string {
	key := fmt.Sprintf("%p", s.Symbol)
	for _, param := range s.Parameters() {
		arg := s.bindings.of(param)
		if param.Name == "" && !arg.IsConcrete() {
			continue
		} else if !arg.IsConcrete() {
			return ""
		}
		key += " " + arg.key()
	}
	return key
}

// Parameters returns those of all the templates that are or hold the declaration.
func (s Specialization) Parameters() (params []*Symbol) {
	for head := s.Symbol.written.template(); head != nil; head = head.Parent.template() {
		params = append(params, head.ordered...)
	}
	return params
}

// Enclosing returns the class that the declaration is a member of.
func (s Specialization) Enclosing() Type {
	if !s.Symbol.IsClassMember() || s.Symbol.Scope.Symbol == nil {
		return Type{}
	}
	return s.class(s.Symbol.Scope.Symbol)
}

// Argument returns what a template's parameter stands for.
func (t *Typer) Argument(param *Symbol) Type { return t.bindings.of(param) }

// IsTemplateParameter reports whether the symbol is one.
func (s *Symbol) IsTemplateParameter() bool { return s.Scope.Kind == TemplateScope }

// IsTemplate reports whether the symbol is a template or a specialization of one, and not just a member of one.
func (s *Symbol) IsTemplate() bool {
	_, hasArguments := templateArguments(s.declaredName())
	_, ofClass := templateArguments(qualifierOf(s.declaredName()))
	return s.ownHead() != nil || s.Template && (hasArguments || !ofClass)
}

// Named returns the functions or the templates that a Value names.
func (t Type) Named() []*Symbol {
	if t.parts == nil {
		return nil
	}
	return t.parts.named
}

// toolkitClasses leads from the names of the toolkits' classes to one name for each. Other opaque names may be aliases of anything.
var toolkitClasses = map[string]string{
	"half": "__half", "__half": "__half", "half2": "__half2", "__half2": "__half2",
	"nv_bfloat16": "__nv_bfloat16", "__nv_bfloat16": "__nv_bfloat16", "nv_bfloat162": "__nv_bfloat162", "__nv_bfloat162": "__nv_bfloat162",
}

// IsUnseen reports whether it is a name whose declaration is not in view, and none of the toolkit's classes.
func (t Type) IsUnseen() bool { return t.Kind == Opaque && toolkitClasses[t.name] == "" }

func (t Type) canonicalName() string {
	if t.Kind == Opaque && !t.IsUnseen() {
		return toolkitClasses[t.name]
	}
	return t.name
}

// IsConcrete reports whether all of a type or a template's argument is known, so that it can be told from any other.
func (t Type) IsConcrete() bool { return t.isConcrete(0) }

func (t Type) isConcrete(depth int) bool {
	_, isConstant := t.Constant()
	switch {
	case !t.Known() || t.Varies || t.IsDependent() || t.IsUnseen() || depth > maxTypeDepth || t.parts != nil && t.parts.rivals != nil:
		return false
	case t.Kind == Value:
		return isConstant || t.Named() != nil
	case t.IsDerived():
		return t.Kind != Signature && (t.Kind == Pointer || isConstant) && t.Elem().isConcrete(depth+1)
	}
	return !slices.ContainsFunc(t.Args(), func(arg Type) bool { return !arg.isConcrete(depth + 1) })
}

func (t Type) key() string {
	var key strings.Builder
	for ; ; t = t.Elem() {
		length, _ := t.constant()
		if fmt.Fprint(&key, t.Kind, t.Const, t.Volatile, t.Reference, length); !t.IsDerived() {
			break
		}
	}
	if t.Kind == Named {
		return key.String() + "<" + Specialization{Typer: &Typer{bindings: t.bindings()}, Symbol: t.Symbol}.Key() + ">"
	} else if t.Named() != nil {
		return fmt.Sprintf("%p", t.Named()[0])
	}
	return key.String() + t.canonicalName()
}

// ClassOf returns the definition that a class has.
func (t *Typer) ClassOf(class Type) (Specialization, bool) {
	if class.Kind != Named || class.Varies || class.parts != nil && class.parts.rivals != nil {
		return Specialization{}, false
	}
	return Specialization{t.under(class.Symbol.Info, class.bindings()), class.Symbol, class.Args()}, true
}

// MemberOf returns what a class's member that is defined outside it is for one instance of the class.
// The Symbol is nil if the definition is for another.
func (t *Typer) MemberOf(class Specialization, member *Symbol) (Specialization, bool) {
	written, _ := templateArguments(qualifierOf(member.declaredName()))
	b, matches, _ := t.matchArguments(member, t.under(member.Info, nil).templateArguments(written), class.Args, class.bindings)
	if matches != yes || !member.Scope.Same(class.Symbol.body) {
		return Specialization{}, matches != maybe
	}
	return Specialization{Typer: t.under(member.Info, b), Symbol: member}, member.ownHead() == nil
}

// VariableOf returns the instance of a variable or alias template that a name gives.
func (t *Typer) VariableOf(name ast.Expr) (Specialization, bool) {
	m := t.resolve(name)
	if len(m.symbols) != 1 || m.isUnsure || m.symbols[0].head() == nil {
		return Specialization{}, false
	}
	b := t.explicitBindings(m.symbols[0], m.bindings, name)
	return Specialization{t.under(m.symbols[0].Info, b), m.symbols[0], b.args}, true
}

// Candidates returns what the name in a call may refer to, and whether that is sure.
func (t *Typer) Candidates(call *ast.Call) ([]*Symbol, bool) {
	m := t.callable(t.siteOf(call))
	return m.symbols, !m.isUnsure
}

// Chosen returns the function that a call, an operator, a function's name or an explicit instantiation means, by its
// definition if it has one. The Symbol is nil if none of the user's fits.
func (t *Typer) Chosen(use ast.Node) (Specialization, bool) {
	var site callSite
	switch n := use.(type) {
	case *ast.Call:
		if site = t.siteOf(n); site.isOpen {
			// A pack's arguments matter unless the template's are all written.
			written, _ := templateArguments(site.name)
			s, ok := t.chosenAmong(t.callable(site), site)
			return s, ok && s.Symbol != nil && s.Symbol.IsTemplate() && len(written) == len(s.Args)
		}
		site.args = t.exactTypes(n.Args...)
		if m := t.callable(site); m.symbols == nil || m.symbols[0].Kind != Func && !m.symbols[0].isImported() {
			return t.chosenAmong(t.in.member(t.TypeOf(site.name), "operator()"), callSite{args: site.args})
		}
	case *ast.Declaration:
		site = callSite{name: n.Declarators[0].Name, args: t.Declared(n.Specs, n.Declarators[0].Derived).Args()}
	case *ast.Binary:
		return t.chosenOperator(n.Op, n, t.exactTypes(n.X, n.Y))
	case *ast.Unary:
		return t.chosenOperator(n.Op, n, t.exactTypes(n.X))
	case *ast.Index:
		return t.chosenOperator("[]", n, t.exactTypes(n.X, n.Index))
	case ast.Expr:
		site = callSite{name: n, isOpen: true}
	}
	return t.chosenAmong(t.callable(site), site)
}

// exactTypes gives an enumerator its enumeration, where TypeOf gives int. It also does not take a macro for a number unless it is one.
func (t *Typer) exactTypes(list ...ast.Expr) []Type {
	types := t.typesOf(list)
	for i, x := range list {
		if symbols := t.Resolve(x); symbols != nil && symbols[0].Kind == Enumerator {
			c, _ := t.Evaluate(x)
			types[i] = c.Type
		} else if defs := t.in.Macros.Lookup(LastName(Bare(x))); defs != nil && !defs[0].Function {
			if c, isConstant := t.Evaluate(x); isConstant {
				types[i] = c.Type
			} else if len(defs) > 1 || slices.ContainsFunc(defs[0].Body, func(word token.Token) bool {
				return word.Kind == token.String || IsComparison(defs[0].File.Spelling(word))
			}) {
				types[i] = Type{}
			}
		}
	}
	return types
}

func (t *Typer) chosenOperator(op string, at ast.Node, operands []Type) (Specialization, bool) {
	name := "operator" + op
	member, ok := t.chosenAmong(t.in.member(operands[0], name), callSite{args: operands[1:]})
	m := meaning{symbols: filter(t.in.unqualified(t.home, name, at.Range().Start), func(s *Symbol) bool { return !s.IsClassMember() })}
	if m.symbols == nil {
		m.symbols = t.in.Global(name)
	}
	free, isSure := t.chosenAmong(t.in.withAssociated(m, name, operands), callSite{args: operands})
	if member.Symbol == nil {
		return free, ok && isSure
	}
	return member, ok && isSure && free.Symbol == nil
}

func (t *Typer) chosenAmong(m meaning, site callSite) (Specialization, bool) {
	best := t.choose(m, site)
	if m.isUnsure || best == nil {
		return Specialization{}, !m.isUnsure && len(m.symbols) <= 2*crowd
	}
	// Only one of a template's declarations has its default arguments.
	chosen := best[max(0, slices.IndexFunc(best, func(c candidate) bool { return c.ownHead() == nil || c.specialization(t).Key() != "" }))]
	if chosen.mayBeDisabled && slices.ContainsFunc(m.symbols, func(s *Symbol) bool { return s.Kind == Func && !t.in.Redeclares(s, chosen.Symbol) }) {
		return Specialization{}, false
	}
	args := chosen.specialization(t).Args
	for _, other := range best {
		if (other.ownHead() == nil) != (chosen.ownHead() == nil) || other.ownHead() != nil && len(other.ownHead().ordered) != len(args) {
			return Specialization{}, false
		}
		if other.Symbol == chosen.Symbol {
			continue
		}
		other = t.weigh(other.Symbol, m.bindings, args, nil)
		if sameSignature(other.signature, chosen.signature) == no || other.IsDefinition() && chosen.IsDefinition() {
			return Specialization{}, false
		} else if other.IsDefinition() {
			chosen = other
		}
	}
	if chosen.ownHead() == nil {
		return chosen.specialization(t), true
	}
	return t.explicitlySpecialized(m, chosen)
}

func (c candidate) specialization(t *Typer) Specialization {
	s := Specialization{Typer: t.under(c.Info, c.bindings), Symbol: c.Symbol}
	if c.ownHead() != nil {
		s.Args = c.bindings.args
	}
	return s
}

// explicitlySpecialized returns the definition that stands in for an instance of a function template, or else that instance.
func (t *Typer) explicitlySpecialized(m meaning, primary candidate) (Specialization, bool) {
	result := primary.specialization(t)
	for _, s := range m.symbols {
		if s.Kind != Func || !s.IsSpecialization() {
			continue
		}
		reader := t.under(s.Info, nil)
		signature := reader.SymbolType(s)
		written, _ := templateArguments(s.declaredName())
		d := t.deduce(primary.ownHead(), m.bindings, reader.templateArguments(written))
		pattern := t.boundType(primary.Symbol, nil)
		for i, param := range pattern.Args()[:min(len(pattern.Args()), len(signature.Args()))] {
			t.in.deduceFrom(d, param, signature.Args()[i])
		}
		t.in.deduceFrom(d, pattern.Elem(), signature.Elem())
		d.fillDefaults(t)
		matches := sameSignature(signature, primary.signature)
		for i, arg := range d.args {
			matches = min(matches, same(arg, result.Args[i]))
		}
		if matches == maybe && s.IsDefinition() {
			return Specialization{}, false
		} else if matches == yes && s.IsDefinition() {
			return Specialization{reader, s, result.Args}, true
		}
	}
	return result, true
}

func sameSignature(a, b Type) verdict {
	result := verdictOf(len(a.Args()) == len(b.Args()))
	for i := 0; result != no && i < len(a.Args()); i++ {
		x, y := a.Args()[i], b.Args()[i]
		if !x.Reference && !y.Reference {
			x, y = x.decayed(), y.decayed()
		}
		result = min(result, same(x, y))
	}
	return result
}

// isEnabled reports whether a function template may take its arguments: their kinds fit, and no std::enable_if fails.
func (t *Typer) isEnabled(s *Symbol, b *bindings, explicit []Type) verdict {
	params, reader := s.ownHead().ordered, t.under(s.Info, b)
	if len(explicit) > len(params) && !slices.ContainsFunc(params, isPackSymbol) && explicit[len(explicit)-1].Kind != Dependent {
		return no
	}
	result := reader.enables(s.Declarator)
	for i, param := range params {
		arg := b.args[i]
		if arg.IsConcrete() && arg.Named() == nil && (arg.Kind == Value) == (param.Kind == TypeParameter) {
			return no
		}
		result = min(result, reader.enables(param.Node))
	}
	for _, spec := range s.Specs {
		result = min(result, reader.enables(spec))
	}
	return result
}
