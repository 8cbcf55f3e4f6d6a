package toopencl

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// For C++ for OpenCL, `kernport compile` does the same in the LLVM IR.
var conversions = rule{
	Name: "opencl-conversions",
	Doc: "Makes conversions from floating types to integers saturate, as NVIDIA's and AMD's GPUs do. OpenCL leaves them undefined out of range. " +
		"Writes out the conversions that C or OpenCL lacks: of a float before ?:, of a list that is assigned, and T(x).",
	Targets: pass.OpenCL,
	Stages:  pass.WriteC,
	Nodes: hooks{
		pass.On(func(p *state, n *ast.Cast) {
			to := p.Info.AsType(n.Type)
			if !p.saturates(to, n.X) {
				return
			}
			if p.openCLType(to) != p.saturated(to) {
				p.Wrap(n.X, p.saturation(to, n.X), ")")
				return
			}
			p.decide(n, "drop the cast to "+p.saturated(to), preferred)
			operand := n.X
			if paren, ok := operand.(*ast.Paren); ok && !meaning.IsComma(paren.X) {
				operand = paren.X
			}
			p.Replace(n, p.saturation(to, n.X), operand, ")")
		}),
		pass.On(func(p *state, n *ast.Declaration) {
			for _, d := range n.Declarators {
				if d.Init != nil {
					p.saturate(p.Info.Declared(n.Specs, d.Derived), d.Init)
				}
			}
		}),
		pass.On(func(p *state, n *ast.InitList) {
			if n.Type != nil {
				p.saturateElements(p.Info.AsType(n.Type), n.Elems)
			}
		}),
		pass.On(func(p *state, n *ast.Binary) {
			switch n.Op {
			case "=":
				p.assignList(n)
				p.saturate(p.Info.TypeOf(n.X), n.Y)
			case "+=", "-=", "*=", "/=":
				p.saturateUpdate(n)
			}
		}),
		pass.On(func(p *state, n *ast.Jump) {
			if n.Keyword == "return" && n.X != nil {
				p.saturate(p.Info.ResultAt(n.Start), n.X)
			}
		}),
		pass.On(func(p *state, n *ast.Conditional) {
			switch t := p.Info.TypeOf(n.Cond); {
			case !isReal(t) && !t.MayBeEitherNumber():
				p.decide(n.Cond, "compare with 0", harmless)
			case n.Then == nil:
				p.decide(n.Cond, "refuse", needed)
				p.Fail(report.NoOpenCL, n.Cond, "OpenCL C takes no floating value before `?:`")
			default:
				p.decide(n.Cond, "compare with 0", needed)
				p.Replace(n.Cond, append(p.Operand(n.Cond), " != 0")...)
			}
		}),
		pass.On((*state).convertInCall),
	},
}

func (p *state) convertInCall(call *ast.Call) {
	if to, operand, isCast := p.Info.CastType(call); isCast {
		p.saturate(to, operand)
	} else if p.isFunctionalCast(call) {
		p.decide(call.Fun, "cast", needed)
		p.Wrap(call.Fun, "(", ")")
		p.saturate(p.Info.AsType(call.Fun), call.Args[0])
	} else if a, isAtomic := p.Info.Atomic(call); isAtomic {
		p.saturate(a.Type, a.Value)
		if !a.ByReference {
			p.saturate(a.Type, a.Expected)
		}
	} else if !p.IsMacro(call.Fun) || p.FollowAliases(sema.LastName(call.Fun)) != sema.LastName(call.Fun) {
		for i, arg := range call.Args {
			if t := p.Info.TypeOf(arg); !t.IsInteger() && !t.IsDerived() || t.MayBeEitherNumber() {
				to := p.Info.ParameterType(call, i)
				if p.saturate(to, arg); !to.Known() && isReal(t) {
					p.refuseOpenParameter(call, i)
				}
			}
		}
	}
}

// refuseOpenParameter reports a real argument where the functions that a call may reach take integers of several types.
func (p *state) refuseOpenParameter(call *ast.Call, i int) {
	candidates, _ := p.Info.Candidates(call)
	takesOther := slices.ContainsFunc(candidates, func(s *sema.Symbol) bool {
		params := p.Info.SymbolType(s).Args()
		return s.Kind != sema.Func || i >= len(params) || !params[i].IsInteger() || isMathName(s.Name)
	})
	if candidates != nil && !takesOther && p.cl.trial == nil && !p.InDirective(call.Start) && !p.isIdle(call.Start) && p.namesVariable(call.Args[i]) && !p.refuseIdleTypes() {
		p.Fail(report.NoOpenCL, call.Args[i], "the type of this parameter decides how OpenCL C converts a value to it, and could not be worked out")
	}
}

// assignList makes a compound literal of the list in x = {1, 2}.
func (p *state) assignList(b *ast.Binary) {
	if list, ok := b.Y.(*ast.InitList); ok && list.Type == nil {
		if t := p.Info.TypeOf(b.X); t.Base().Name() != "" {
			p.decide(list, "make a "+p.openCLType(t), needed)
			p.padLanes(t, list)
			p.Wrap(list, "("+p.openCLType(t)+")", "")
		}
	}
}

func isReal(t sema.Type) bool { return t.IsArithmetic() && !t.IsInteger() }

// saturate makes the conversion of a value, or of an initializer of any form, saturate.
func (p *state) saturate(to sema.Type, x ast.Expr) {
	switch init := x.(type) {
	case nil:
	case *ast.Arguments:
		p.saturateElements(to, init.Args)
	case *ast.InitList:
		if init.Type == nil {
			p.saturateElements(to, init.Elems)
		}
	default:
		switch {
		case !p.saturates(to, x):
		case meaning.IsComma(x):
			p.Wrap(x, p.saturation(to, x)+"(", "))")
		default:
			p.Wrap(x, p.saturation(to, x), ")")
		}
	}
}

// saturateElements gives the elements of a list to the parts of a type in turn, and returns those that are left.
// A part that is no number takes several where its own braces are left out.
func (p *state) saturateElements(whole sema.Type, elems []ast.Expr) []ast.Expr {
	var parts []sema.Type
	count := len(elems)
	v, isVector := p.Info.Vector(whole)
	switch {
	case isVector:
		parts, count = []sema.Type{sema.Builtin(v.ElementType())}, v.Lanes
	case whole.IsArray():
		parts = []sema.Type{whole.Elem()}
		if length, isKnown := whole.Constant(); isKnown {
			count = int(length.Value)
		}
	case whole.Kind == sema.Named && !whole.IsEnum():
		if parts = p.Info.Elements(whole); parts == nil {
			// A union's list is for its first member.
			for _, field := range p.Info.Fields(whole) {
				parts = []sema.Type{p.Info.SymbolType(field)}
				break
			}
		}
		count = len(parts)
	default:
		parts, count = []sema.Type{whole}, 1
	}
	for i := 0; i < count && len(elems) > 0; i++ {
		part := parts[min(i, len(parts)-1)]
		if named, ok := elems[0].(*ast.Designated); ok {
			p.saturate(p.designatedType(whole, part, named), named.Value)
			elems = elems[1:]
			continue
		}
		_, isList := elems[0].(*ast.InitList)
		isAggregate := part.IsArray() || part.Kind == sema.Vector || part.Kind == sema.Named && !part.IsEnum()
		if isList || !isAggregate || !p.Info.TypeOf(elems[0]).IsArithmetic() {
			p.saturate(part, elems[0])
			elems = elems[1:]
		} else if rest := p.saturateElements(part, elems); len(rest) < len(elems) {
			elems = rest
		} else {
			return nil
		}
	}
	return elems
}

func (p *state) designatedType(whole, next sema.Type, named *ast.Designated) sema.Type {
	if whole.Kind != sema.Named {
		return next
	}
	if members := p.Info.MembersOf(whole, p.Text(p.LastToken(named.Target))); len(members) > 0 {
		return p.Info.SymbolType(members[0])
	}
	return sema.Type{}
}

// saturateUpdate writes i += x as i = convert_int_sat(i + x).
func (p *state) saturateUpdate(n *ast.Binary) {
	to := p.Info.TypeOf(n.X)
	if !p.convertsReal(to, n.Y) {
		return
	}
	if pass.Holds(n.X, p.mayHaveEffect) {
		p.decide(n, "refuse", needed)
		p.Fail(report.NoOpenCL, n.X, "this must be evaluated twice for `%s` to saturate in OpenCL C, and may have side effects", n.Op)
		return
	}
	p.decide(n, "update through "+p.saturated(to), needed)
	p.decide(n.X, "repeat", needed)
	p.Replace(n, n.X, " = ", p.saturation(to, n.Y), n.X, " "+n.Op[:1]+" ", p.Operand(n.Y), ")")
}

// mayHaveEffect passes a macro's use, since the trial of its expansion sees what that does.
func (p *state) mayHaveEffect(x ast.Expr) bool {
	call, isCall := x.(*ast.Call)
	if !isCall {
		return sema.StoredTo(x) != nil
	}
	_, _, isCast := p.Info.CastType(call)
	name, _ := p.Callee(call)
	return !isCast && !p.isFunctionalCast(call) && !p.IsMacro(call.Fun) && (!isMathName(name) || !p.IsBuiltin(name, call))
}

// convertsReal reports whether a value is of a floating type, and becomes an integer.
func (p *state) convertsReal(to sema.Type, x ast.Expr) bool {
	if p.isTypeOfBuild(to) {
		from := p.Info.TypeOf(x)
		return (isReal(from) || p.isTypeOfBuild(from) && from.Name() != to.Name()) && p.namesVariable(x)
	} else if !to.MayBeEitherNumber() && (!to.IsInteger() || to.Is("bool")) {
		return false
	}
	from := p.Info.TypeOf(x)
	switch {
	case !from.Known() || p.isTypeOfBuild(from):
		return !to.Varies && (p.hasRealTerm(x) || p.hasOpenTerm(x))
	case !isReal(from) && !from.MayBeEitherNumber():
		return false
	case !to.Varies && !from.MayBeEitherNumber():
		return true
	case to.MayBeEitherNumber() && from.MayBeEitherNumber() && to.Name() == from.Name() || !p.namesVariable(x):
		// They are taken for the same typedef.
	case p.cl.trial != nil:
		p.cl.trial.needsOneType = true
	case !p.InDirective(x.Range().Start) && !p.refuseIdleTypes():
		p.Fail(report.NoOpenCL, x, "the types of this conversion decide how it is written in OpenCL C, and could not be worked out")
	}
	return false
}

// anyTerm reports whether a test holds for a term of some arithmetic. It does not look inside a term of a known type.
func (p *state) anyTerm(x ast.Expr, depth int, test func(ast.Expr) bool) bool {
	const deepest = 64
	if p.Info.TypeOf(x).Known() || depth > deepest {
		return test(x)
	}
	inside := func(x ast.Expr) bool { return p.anyTerm(x, depth+1, test) }
	switch x := x.(type) {
	case *ast.Paren:
		return inside(x.X)
	case *ast.Conditional:
		return inside(cmp.Or(x.Then, x.Cond)) || inside(x.Else)
	case *ast.Unary:
		return (x.Op == "-" || x.Op == "+") && inside(x.X) || x.Op == "*" && test(x)
	case *ast.Binary:
		return slices.Contains([]string{"+", "-", "*", "/"}, x.Op) && (inside(x.Y) || inside(x.X)) || x.Op == "," && inside(x.Y) || x.Op == "=" && inside(x.X)
	case *ast.Statements:
		if len(x.List) == 1 {
			if block, ok := x.List[0].(*ast.Block); ok {
				return inside(&ast.Statements{List: block.List})
			}
		}
		for _, last := range x.List[max(len(x.List)-1, 0):] {
			if value, ok := last.(*ast.ExprStmt); ok {
				return inside(value.X)
			}
		}
		return false
	}
	return test(x)
}

// hasRealTerm reports whether arithmetic of an unknown type surely has a floating one. A term of the user's that may have is an error.
func (p *state) hasRealTerm(x ast.Expr) bool {
	return p.anyTerm(x, 0, func(term ast.Expr) bool {
		t, pos := p.Info.TypeOf(term), term.Range().Start
		// The trial of a macro's expansion sees its terms, and hasOpenTerm sees built-ins and the build's macros.
		isSeenElsewhere := pass.IsName(term) && p.IsMacro(term) || p.isNameOfBuild(term)
		if call, ok := term.(*ast.Call); ok {
			isSeenElsewhere = p.IsMacro(call.Fun) || p.callsBuiltin(call)
		}
		if !t.Known() && !isSeenElsewhere && !p.cl.failed() && p.cl.trial == nil && !p.InDirective(pos) && !p.isIdle(pos) {
			p.Fail(report.NoOpenCL, term, "the type of this value decides how OpenCL C converts it to an integer, and could not be worked out")
		}
		return isReal(t)
	})
}

// hasOpenTerm reports whether the type of some arithmetic rests on what only the compiler knows.
func (p *state) hasOpenTerm(x ast.Expr) bool {
	return p.anyTerm(x, 0, func(term ast.Expr) bool {
		t := p.Info.TypeOf(term)
		if call, ok := term.(*ast.Call); ok && !t.Known() {
			return p.callsBuiltin(call) && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
				base := p.Info.TypeOf(arg).Base()
				return isReal(base) || p.isTypeOfBuild(base) || p.isNameOfBuild(arg)
			})
		}
		return p.isTypeOfBuild(t) || !t.Known() && p.isNameOfBuild(term)
	})
}

func (p *state) callsBuiltin(call *ast.Call) bool {
	name, id := p.Callee(call)
	return name != "" && !p.IsMacro(call.Fun) && p.IsBuiltin(name, id)
}

// isNameOfBuild reports whether an expression is a name that nothing defines, so that only a -D flag can.
func (p *state) isNameOfBuild(x ast.Expr) bool {
	id, ok := x.(*ast.Ident)
	return ok && p.Info.Lookup(id.Name, id.Start) == nil && p.Macros.Lookup(id.Name) == nil && !p.isVariableName(id.Name) && !meaning.IsKnownToOpenCL(p.Pass, id.Name)
}

func (p *state) isTypeOfBuild(t sema.Type) bool {
	return t.IsUnseen() && t.Args() == nil && !strings.Contains(t.Name(), "::") && !strings.HasPrefix(t.Name(), "kernport_") &&
		p.Macros.Lookup(t.Name()) == nil && !meaning.IsKnownToOpenCL(p.Pass, t.Name())
}

// refuseIdleTypes has the branches left out that give a type of integers another meaning, and reports whether there are any.
func (p *state) refuseIdleTypes() bool {
	if p.cl.idleTypes == nil {
		p.cl.idleTypes = []ast.Span{}
		for _, name := range meaning.IdleTypes(p.Pass, p.isIdle) {
			if t := p.Info.AsType(&ast.Ident{Span: name, Name: p.Text(name)}).Base(); !isReal(t) || t.MayBeEitherNumber() {
				p.cl.idleTypes = append(p.cl.idleTypes, name)
				p.Fail(report.NoOpenCL, name, "conversions to integers are written for one meaning of `%s`", p.Text(name))
			}
		}
	}
	return len(p.cl.idleTypes) > 0
}

// saturates decides whether a conversion gets a call. A constant in range needs none, and some must stay constants.
func (p *state) saturates(to sema.Type, x ast.Expr) bool {
	if !p.convertsReal(to, x) {
		return false
	}
	isVariable, pos := p.namesVariable(x), x.Range().Start
	switch p.constantPlace(x, isVariable).(type) {
	case nil:
		if p.Info.FunctionAt(pos) == nil && !p.InDirective(pos) {
			return false
		}
	case *ast.Array:
		if _, isLiteral := sema.Bare(x).(*ast.Literal); !isLiteral && p.Info.FunctionAt(pos) != nil {
			p.decide(x, "refuse", needed)
			p.Fail(report.NoOpenCL, x, "OpenCL C takes no floating arithmetic in an array's length")
		}
		return false
	default:
		return false
	}
	if !isVariable && !p.isOutOfRange(to, x) {
		p.decide(x, p.saturation(to, x), harmless)
		p.decide(p.visitedExpression(), "drop the cast to "+p.saturated(to), harmless)
		return false
	}
	p.decide(x, p.saturation(to, x), needed)
	return true
}

// constantPlace returns the node that needs the conversion being visited to stay a constant, or may come to, or else nil.
func (p *state) constantPlace(x ast.Expr, isVariable bool) ast.Node {
	if isVariable && pass.Holds(x, func(id *ast.Ident) bool {
		if p.Macros.Lookup(id.Name) != nil {
			return p.macroNamesVariable(id.Name)
		}
		s := p.Info.Lookup(id.Name, id.Start)
		return s != nil && !s.IsType() && !p.isNamedConstant(s)
	}) {
		return nil
	}
	const deepest = 32
	depth := 0
	needsConstant := func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Array, *ast.Case, *ast.Enum, *ast.Attribute:
			return true
		case *ast.Declaration:
			return sema.HasKeyword(n.Specs, "static") || len(n.Declarators) > 0 && meaning.IsConstant(n.Specs, n.Declarators[0])
		}
		return false
	}
	for node := range p.Ancestors() {
		if depth++; depth > deepest {
			break
		} else if needsConstant(node) {
			return node
		}
	}
	if needsConstant(p.Visited()) {
		return p.Visited()
	}
	return nil
}

// isNamedConstant reports whether a symbol is a constant whose initializer has only literals, macros and other constants.
func (p *state) isNamedConstant(s *sema.Symbol) bool {
	if s.Kind != sema.Variable || s.Declarator == nil || s.Declarator.Init == nil || !meaning.IsConstant(s.Specs, s.Declarator) {
		return false
	}
	return !s.Local || !pass.Holds(s.Declarator.Init, func(id *ast.Ident) bool {
		other := p.Info.Lookup(id.Name, id.Start)
		return other != nil && !other.IsType() && (other.Kind != sema.Variable || !meaning.IsConstant(other.Specs, other.Declarator)) || slices.Contains(meaning.LaunchVariables, id.Name)
	})
}

func (p *state) visitedExpression() ast.Expr {
	x, _ := p.Visited().(ast.Expr)
	return x
}

// isOutOfRange reports whether a constant may not fit a type: it has a literal that does not, or a name such as FLT_MAX.
func (p *state) isOutOfRange(to sema.Type, x ast.Expr) bool {
	size, _ := p.Info.Layout(to)
	limit, isUnsigned := math.Ldexp(1, 8*int(size)-1), strings.HasPrefix(to.Name(), "unsigned")
	if isUnsigned {
		limit *= 2
	}
	return pass.Holds(x, func(part ast.Expr) bool {
		switch part := part.(type) {
		case *ast.Literal:
			value, err := strconv.ParseFloat(strings.TrimRight(part.Text, "fFlL"), 64)
			return err == nil && value >= limit
		case *ast.Unary:
			return isUnsigned && part.Op == "-"
		case *ast.Ident:
			return slices.Contains([]string{"FLT_MAX", "DBL_MAX", "INFINITY", "NAN", "HUGE_VAL", "HUGE_VALF", "CUDART_INF_F", "CUDART_INF", "CUDART_NAN_F"}, part.Name)
		}
		return false
	})
}

// namesVariable reports whether an expression has more than literals and the language's constants, also through macros.
func (p *state) namesVariable(x ast.Expr) (found bool) {
	holds := func(outer, inner ast.Span) bool {
		return outer.Start <= inner.Start && inner.Start < inner.End && inner.End <= outer.End
	}
	if found = holds(x.Range(), p.cl.lastVariable); found || holds(p.cl.lastConstant, x.Range()) {
		return found
	}
	ast.Walk(x, func(node ast.Node) bool {
		if id, ok := node.(*ast.Ident); ok && !found {
			if p.Macros.Lookup(id.Name) != nil {
				found = p.macroNamesVariable(id.Name)
			} else if s := p.Info.Lookup(id.Name, id.Start); s != nil {
				found = !s.IsType()
			} else {
				found = !meaning.AlikeWords()[id.Name] && meaning.OpenCLWordFor[id.Name] == "" && !sema.Builtin(id.Name).IsArithmetic()
			}
			if found {
				p.cl.lastVariable = id.Span
			}
		}
		_, isType := node.(*ast.Type)
		return !found && !isType
	})
	if !found {
		p.cl.lastConstant = x.Range()
	}
	return found
}

func (p *state) macroNamesVariable(name string) bool {
	found, isKnown := p.cl.variableMacros[name]
	if !isKnown {
		if p.cl.variableMacros == nil {
			p.cl.variableMacros = map[string]bool{}
		}
		p.cl.variableMacros[name] = false
		found = slices.ContainsFunc(p.Macros.Lookup(name), func(def *macro.Definition) bool {
			return slices.ContainsFunc(def.Body, func(t token.Token) bool {
				word := def.File.Words[t.Word]
				return def.Param(t) < 0 && (p.isVariableName(word) || isMathName(word) || p.Macros.Lookup(word) != nil && p.macroNamesVariable(word))
			})
		})
		p.cl.variableMacros[name] = found
	}
	return found
}

// isVariableName reports whether a word is the name of a variable or a function anywhere.
func (p *state) isVariableName(word string) bool {
	isValue := func(s *sema.Symbol) bool { return !s.IsType() && s.Kind != sema.MacroParameter }
	return slices.Contains(meaning.LaunchVariables, word) || slices.ContainsFunc(p.Info.Named(word), isValue) || slices.ContainsFunc(p.Info.Locals(word), isValue)
}

// saturated is the type that a conversion clamps to. A narrower one is then cut from it.
func (p *state) saturated(to sema.Type) string {
	if to.Is("unsigned char", "unsigned short") {
		return "uint"
	}
	return p.openCLType(to.Promoted())
}

// saturation is the start of the call that converts a value to a type.
func (p *state) saturation(to sema.Type, x ast.Expr) string {
	if from := p.Info.TypeOf(x); p.isTypeOfBuild(to) || (!from.Known() || p.isTypeOfBuild(from)) && !p.hasRealTerm(x) {
		p.Need("cl_convert.h", x)
		return "KERNPORT_CONVERT(" + p.saturated(to) + ", "
	}
	return "convert_" + p.saturated(to) + "_sat("
}
