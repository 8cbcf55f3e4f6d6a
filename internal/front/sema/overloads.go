package sema

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
)

// A rank says how well an argument fits a parameter. Less is better.
type rank uint8

const (
	exactRank rank = iota
	qualifiedRank
	promotionRank
	conversionRank
	userRank
	ellipsisRank
	unknownRank
	noRank
)

// A candidate is a function that a call may mean.
type candidate struct {
	*Symbol
	bindings *bindings
	// signature has the template's arguments in it.
	signature Type
	ranks     []rank
	// detail is greater for a template that is more specialized.
	detail int
	// mayBeDisabled is set for a template with a condition that could not be evaluated.
	mayBeDisabled bool
}

// A callSite is what overloads are chosen by.
type callSite struct {
	name ast.Expr
	args []Type
	// isOpen is set if a pack or a macro adds any number of arguments.
	isOpen bool
	// written holds the arguments themselves, if the site is a call.
	written []ast.Expr
}

func (t *Typer) siteOf(call *ast.Call) callSite {
	site := callSite{name: Called(call), args: make([]Type, 0, len(call.Args)), written: call.Args}
	for _, arg := range call.Args {
		if site.isOpen = isExpansion(arg); site.isOpen {
			break
		}
		site.args = append(site.args, t.TypeOf(arg))
	}
	return site
}

// callable returns what the name in a call refers to, with the functions that its arguments' namespaces add.
func (t *Typer) callable(site callSite) meaning {
	switch name := site.name.(type) {
	case *ast.Member:
		return t.in.member(t.Owner(name), LastName(name.Name))
	case *ast.Ident:
		return t.in.withAssociated(t.resolve(name), name.Name, site.args)
	}
	return t.resolve(site.name)
}

func (in *Info) withAssociated(m meaning, name string, args []Type) meaning {
	if len(m.symbols) > 2*crowd || len(m.symbols) > 0 && (m.symbols[0].Kind != Func || m.symbols[0].IsClassMember()) {
		return m
	}
	for _, arg := range args {
		if class := arg.Base(); class.Kind == Named && class.Symbol.body != nil {
			add := func(symbols []*Symbol) {
				for _, s := range symbols[:min(len(symbols), 2*crowd+1)] {
					if s.Kind == Func && !s.IsClassMember() && !slices.Contains(m.symbols, s) {
						m.symbols = append(slices.Clip(m.symbols), s)
					}
				}
			}
			add(in.declaredIn(class.Symbol.Scope.namespace(), name))
			add(in.declaredIn(class.Symbol.body, name))
		}
	}
	return m
}

// choose returns the functions that no other fits a call better than. They are several for a prototype with
// its definition, for #if branches, and where unknown types leave the choice open. Too many to weigh give none.
func (t *Typer) choose(m meaning, site callSite) []candidate {
	if len(m.symbols) > 2*crowd {
		return nil
	}
	written, hasList := templateArguments(site.name)
	explicit := t.templateArguments(written)
	var viable []candidate
	for _, s := range m.symbols {
		if s.Kind != Func || !takes(s, m.symbols, site) {
			continue
		}
		// Even an empty list of arguments leaves only the templates.
		if hasList && !s.Template && !s.isConstructor() && slices.ContainsFunc(m.symbols, (*Symbol).IsTemplate) {
			continue
		}
		// A specialization or an instantiation has the signature of its template.
		if s.Template && s.head() == nil && slices.ContainsFunc(m.symbols, func(s *Symbol) bool { return s.head() != nil }) {
			continue
		}
		if c := t.weigh(s, m.bindings, explicit, site.args); !slices.Contains(c.ranks, noRank) {
			viable = append(viable, c)
		}
	}
	if len(viable) < 2 {
		return viable
	}
	viable = slices.DeleteFunc(viable, func(c candidate) bool { return t.takesVariableAsNull(c, site) })
	var best []candidate
	for _, c := range viable {
		if !slices.ContainsFunc(viable, func(other candidate) bool { return other.beats(c) }) {
			best = append(best, c)
		}
	}
	return best
}

// takesVariableAsNull reports whether a function would fit only if an integer variable could be a null pointer.
func (t *Typer) takesVariableAsNull(c candidate, site callSite) bool {
	params := c.signature.Args()
	for i, x := range site.written[:min(len(site.written), len(site.args), len(params))] {
		if !site.args[i].IsInteger() || site.args[i].Varies || params[i].Varies || params[i].Kind != Pointer {
			continue
		}
		switch x := Bare(x).(type) {
		case *ast.Index, *ast.Member, *ast.Unary:
			return true
		case *ast.Call:
			return t.Resolve(Called(x)) != nil
		case *ast.Ident:
			return t.Resolve(x) != nil
		}
	}
	return false
}

// takes reports whether a function takes so many arguments. Another declaration of it may give the defaults.
func takes(s *Symbol, others []*Symbol, site callSite) bool {
	params, given := s.Declarator.Signature().Params, len(site.args)
	switch {
	case given > len(params):
		return len(params) > 0 && isPack(params[len(params)-1].Declarator)
	case given == len(params) || site.isOpen || isPack(params[given].Declarator):
		return true
	case len(params) == 1 && len(params[0].Declarator.Derived) == 0 && HasKeyword(params[0].Specs, "void"):
		return true
	}
	return slices.ContainsFunc(others, func(other *Symbol) bool {
		return other.Kind == Func && len(other.Declarator.Signature().Params) == len(params) && other.Declarator.Signature().Params[given].Declarator.Init != nil
	})
}

func (t *Typer) weigh(s *Symbol, outer *bindings, explicit, args []Type) candidate {
	c := candidate{Symbol: s, bindings: t.outOfLine(s, outer), ranks: make([]rank, len(args))}
	params := s.Declarator.Signature().Params
	fixed := len(params)
	if i := slices.IndexFunc(params, func(p *ast.Param) bool { return isPack(p.Declarator) }); i >= 0 {
		fixed = i
	}
	if head := s.ownHead(); head != nil {
		d := t.deduce(head, c.bindings, explicit)
		patterns := t.boundType(s, nil).Args()
		for i, pattern := range patterns[:min(len(patterns), len(args), fixed)] {
			c.detail += detailOf(pattern.unqualified())
			if (pattern.IsDependent() || pattern.Reference && pattern.IsArray()) && t.in.deduceFrom(d, pattern, args[i]) == no && d.explicit == 0 {
				c.ranks[i] = noRank
				return c
			}
		}
		d.fillDefaults(t)
		enabled := t.isEnabled(s, d.bindings, explicit)
		if c.bindings, c.mayBeDisabled = d.bindings, enabled == maybe; enabled == no {
			c.ranks = []rank{noRank}
			return c
		}
	}
	c.signature = t.boundType(s, c.bindings)
	for i, arg := range args {
		switch declared := c.signature.Args(); {
		case i < min(fixed, len(declared)):
			c.ranks[i] = t.in.rankOf(arg, declared[i])
		case fixed == len(params):
			c.ranks[i] = noRank
		case params[fixed].Specs == nil:
			c.ranks[i] = ellipsisRank
		}
	}
	return c
}

// ownHead is head, but not the parameters that an out-of-line member repeats for its class.
func (s *Symbol) ownHead() *Scope {
	head := s.head()
	if _, ofClass := templateArguments(qualifierOf(s.declaredName())); ofClass && head != nil && head.Parent.Kind != TemplateScope {
		return nil
	}
	return head
}

// outOfLine adds the parameters that a member repeats when it is defined outside its class template.
func (t *Typer) outOfLine(s *Symbol, class *bindings) *bindings {
	written, ofClass := templateArguments(qualifierOf(s.declaredName()))
	if !ofClass || class == nil || s.Scope.Symbol == nil {
		return class
	}
	b, _, _ := t.matchArguments(s, t.under(s.Info, nil).templateArguments(written), t.under(s.Scope.Symbol.Info, class).class(s.Scope.Symbol).Args(), class)
	return b
}

// deduceFrom matches a parameter's type with an argument's, which may add const or stand for its base.
func (in *Info) deduceFrom(d *deduction, pattern, arg Type) verdict {
	if !pattern.Reference {
		pattern, arg = pattern.decayed(), arg.decayed()
	}
	if pattern.Kind == Pointer && arg.Kind == Pointer {
		pattern, arg = pattern.Elem(), arg.Elem()
	}
	pattern.Reference, arg.Reference = false, false
	if pattern.Kind == Named {
		if base, ok := in.asBase(arg, pattern.Symbol); ok {
			arg = base
		}
	}
	if pattern.Kind == Generic && pattern.Symbol.Scope != d.template {
		return yes
	}
	element := pattern
	for element.IsArray() {
		element = element.Elem()
	}
	return d.match(pattern, arg.qualified(element.Const, element.Volatile), 0)
}

func (in *Info) rankOf(arg, param Type) rank {
	addsConst := param.Reference && param.Const && !arg.Const
	if arg, param = arg.decayed(), param.decayed(); arg.Varies || param.Varies {
		return unknownRank
	}
	switch {
	case same(arg, param) == yes && addsConst:
		return qualifiedRank
	case same(arg, param) == yes:
		return exactRank
	case !arg.Known() || !param.Known() || arg.IsUnseen() || param.IsUnseen():
		return unknownRank
	case arg.Kind == Opaque && (param.IsArithmetic() || param.Kind == Opaque), param.Kind == Opaque && (arg.IsArithmetic() || arg.Kind == Vector):
		return userRank
	case arg.IsArithmetic() && param.IsArithmetic():
		if arg.Promoted().basic == param.basic || arg.basic == floatKind && param.basic == doubleKind {
			return promotionRank
		}
		return conversionRank
	case arg.Kind == Pointer && param.Kind == Pointer:
		return in.pointeeRank(arg.Elem(), param.Elem())
	case arg.Kind == Pointer && param.Is("bool"), arg.IsArithmetic() && param.Kind == Vector && in.Dialect == ast.OpenCL:
		return conversionRank
	case arg.IsInteger() && param.Kind == Pointer:
		// It fits only if it is 0.
		return userRank
	case arg.IsInteger() && param.IsEnum(), arg.IsEnum() && param.IsArithmetic():
		// An enumerator is typed as an int.
		return unknownRank
	case param.Kind == Named:
		if base, ok := in.asBase(arg, param.Symbol); ok && same(base, param) != no {
			return conversionRank
		}
		if in.hasConstructor(param) {
			return userRank
		}
	}
	if arg.Kind == Named && hasConversion(arg.Symbol) {
		return userRank
	}
	return noRank
}

func (in *Info) pointeeRank(from, to Type) rank {
	switch matches := same(from.unqualified(), to.unqualified()); {
	case matches == maybe:
		return unknownRank
	case from.Const && !to.Const || from.Volatile && !to.Volatile:
		return noRank
	case matches == yes:
		return qualifiedRank
	case to.Is("void"):
		return conversionRank
	case from.IsDerived() && to.IsDerived():
		return unknownRank
	case to.Kind == Named:
		if _, ok := in.asBase(from, to.Symbol); ok {
			return conversionRank
		}
	}
	return noRank
}

// hasConversion reports whether a class may have an operator T().
func hasConversion(class *Symbol) bool {
	record, ok := class.Node.(*ast.Record)
	return ok && (record.Bases != nil || class.body.hasConversion)
}

// beats reports whether c is surely the better function.
func (c candidate) beats(other candidate) bool {
	isBetter := false
	for i, r := range c.ranks {
		switch theirs := other.ranks[i]; {
		case r == unknownRank || theirs == unknownRank:
			mine, others := c.signature.Args(), other.signature.Args()
			if i >= min(len(mine), len(others)) || !Identical(mine[i], others[i]) {
				return false
			}
		case r > theirs:
			return false
		case r < theirs:
			isBetter = true
		}
	}
	return isBetter || other.ownHead() != nil && (c.ownHead() == nil || c.detail > other.detail)
}

// fitsWithin reports whether every argument is known to fit at least so well.
func (c candidate) fitsWithin(worst rank) bool {
	return !slices.ContainsFunc(c.ranks, func(r rank) bool { return r > worst })
}

// ParameterType returns the type of a call's parameter, if all the functions that it may reach agree on it.
func (t *Typer) ParameterType(call *ast.Call, i int) Type {
	if _, isMember := Called(call).(*ast.Member); !isMember && t.Resolve(Called(call)) == nil {
		return Type{}
	}
	var types choice
	for _, c := range t.callees(call) {
		params := c.Declarator.Signature().Params
		// The toolkit's function of that name fits a number better than one of the user's that converts it.
		mayLose := c.IsGlobal() && t.isOverloadedBuiltin(Called(call)) && slices.ContainsFunc(c.ranks, func(r rank) bool { return r > qualifiedRank }) &&
			!slices.ContainsFunc(t.typesOf(call.Args), func(arg Type) bool { return !arg.IsArithmetic() && !arg.IsDependent() })
		if mayLose || i >= len(c.signature.Args()) || isPack(params[i].Declarator) {
			return Type{}
		}
		types.add(c.signature.Args()[i], t.in.Dialect)
	}
	if types.Varies {
		return unknownFrom(types.Type)
	}
	return types.Type
}

// callees remembers its last answer, since rules ask for each argument of a call.
func (t *Typer) callees(call *ast.Call) []candidate {
	if t.lastCall != call {
		site := t.siteOf(call)
		var chosen []candidate
		if m := t.callable(site); !m.isUnsure {
			chosen = t.choose(m, site)
		}
		t.lastCall, t.lastCallees = call, chosen
	}
	return t.lastCallees
}

// overloaded types an operator that the user declares for its operands.
func (t *Typer) overloaded(op string, at ast.Node, operands ...Type) (Type, bool) {
	if t.in.Dialect == ast.OpenCL || !slices.ContainsFunc(operands, func(t Type) bool { return t.Kind == Named || t.Kind == Vector }) {
		return Type{}, false
	}
	name := "operator" + op
	m := t.in.member(operands[0], name)
	if m.isUnsure {
		return unknownFrom(operands...), true
	}
	chosen := t.choose(m, callSite{args: operands[1:]})
	if chosen == nil {
		m = meaning{symbols: t.in.unqualified(t.home, name, at.Range().Start)}
		if len(m.symbols) > 0 && m.symbols[0].IsClassMember() {
			m.symbols = t.in.Global(name)
		}
		chosen = t.choose(t.in.withAssociated(m, name, operands), callSite{args: operands})
	}
	result := t.resultOf(chosen)
	// The toolkits have operators on vectors too.
	return result, chosen != nil && (result.Known() && !result.Varies || operands[0].Kind == Named)
}

func (t *Typer) resultOf(chosen []candidate) Type {
	var types choice
	for _, c := range chosen {
		types.add(c.signature.Elem(), t.in.Dialect)
	}
	if types.Varies && slices.ContainsFunc(chosen, func(c candidate) bool { return c.signature.IsDependent() }) {
		return Type{Kind: Dependent}
	}
	return types.Type
}
