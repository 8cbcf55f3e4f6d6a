package cudahip

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var halfConversions = rule{
	Name: "half-conversions",
	Doc: "Keeps CUDA's conversions of 16-bit floats: they saturate towards integers, round once from any number, " +
		"and go from __half to bfloat16 and back. A number never converts to a pair.",
	Targets: pass.ToHIP,
	When:    (*state).usesFloats16,
	Start:   (*state).startConversions16,
	Nodes:   conversionHooks,
	Finish:  (*state).convertInMacros,
}

var conversionHooks = hooks{
	pass.On(func(p *state, n *ast.Cast) {
		p.convert16(n.X, n.Type, func(t *sema.Typer) sema.Type { return t.AsType(n.Type) })
	}),
	pass.On(func(p *state, n *ast.InitList) {
		if n.Type != nil && len(n.Elems) == 1 {
			p.convert16(n.Elems[0], p.withTypename(n.Type), func(t *sema.Typer) sema.Type { return t.AsType(n.Type) })
		}
	}),
	pass.On(func(p *state, n *ast.Binary) {
		if n.Op == "=" {
			p.convert16(n.Y, []any{"decltype(", n.X, ")"}, func(t *sema.Typer) sema.Type { return t.TypeOf(n.X) })
		}
	}),
	pass.On(func(p *state, n *ast.Jump) {
		if n.Keyword == "return" {
			var name any
			if f := p.Info.FunctionAt(n.Start); f != nil && f.Definition != nil {
				name = p.typeSpelling(f.Definition.Specs, nil)
			}
			p.convert16(n.X, name, func(t *sema.Typer) sema.Type { return t.ResultAt(n.Start) })
		}
	}),
	pass.On(func(p *state, n *ast.Declaration) {
		for _, d := range n.Declarators {
			p.convert16(onlyValue(d.Init), p.typeSpelling(n.Specs, nil), func(t *sema.Typer) sema.Type { return t.Declared(n.Specs, d.Derived) })
		}
	}),
	pass.On((*state).convertArguments),
}

// onlyValue returns what an initializer of any form holds, if that is one value.
func onlyValue(init ast.Expr) ast.Expr {
	switch init := init.(type) {
	case *ast.Arguments:
		if len(init.Args) == 1 {
			return init.Args[0]
		}
	case *ast.InitList:
		if len(init.Elems) == 1 && init.Type == nil {
			return init.Elems[0]
		}
	}
	return init
}

func (p *state) convertArguments(call *ast.Call) {
	if _, operand, isCast := p.Info.CastType(call); isCast {
		to := call.Fun.(*ast.Instance).Args[0]
		p.convert16(operand, to, func(t *sema.Typer) sema.Type { return t.AsType(to) })
		return
	}
	if len(call.Args) == 1 && p.namesType(call.Fun) {
		p.convert16(call.Args[0], p.withTypename(call.Fun), func(t *sema.Typer) sema.Type { return t.AsType(call.Fun) })
	}
	for i, arg := range call.Args {
		if !p.chooseScalar(call, i) {
			p.convert16(arg, nil, func(t *sema.Typer) sema.Type { return t.ParameterType(call, i) })
		}
	}
}

func (p *state) namesType(x ast.Expr) bool {
	if _, isType := x.(*ast.Type); isType {
		return true
	}
	if !pass.IsName(x) {
		return false
	}
	own := p.Info.Resolve(x)
	return own == nil || own[0].IsType()
}

// integerNames has what CUDA's conversion functions call each type of integer.
var integerNames = map[string]string{
	"char": "char", "signed char": "char", "unsigned char": "uchar", "short": "short", "unsigned short": "ushort", "int": "int", "unsigned": "uint",
	"long": "ll", "long long": "ll", "unsigned long": "ull", "unsigned long long": "ull",
}

// converter returns the CUDA function that does a conversion which HIP lacks or does otherwise, or "".
func converter(to, from sema.Type, isLiteral bool) string {
	source, target := float16Name(from), float16Name(to)
	switch integer := integerNames[from.Name()]; {
	case source != "" && target != "" && source != target:
		return "__" + source + "2float"
	case source != "" && to.Kind == sema.Basic && integerNames[to.Name()] != "":
		return "__" + source + "2" + integerNames[to.Name()] + "_rz"
	case target != "bfloat16" || from.Kind != sema.Basic:
	case integer == "ll" || integer == "ull", !isLiteral && (integer == "int" || integer == "uint"):
		return "__" + integer + "2bfloat16_rn"
	case !isLiteral && from.Is("double"):
		return "__double2bfloat16"
	}
	return ""
}

// float16Name returns what CUDA's functions call a 16-bit float, or "" for another type.
func float16Name(t sema.Type) string {
	switch {
	case t.Kind != sema.Opaque:
	case t.Is(halfScalars...):
		return "half"
	case t.Is(bfloatScalars...):
		return "bfloat16"
	}
	return ""
}

// convert16 keeps the conversion of x to a type. name is a piece that spells the type, or nil.
func (p *state) convert16(x ast.Expr, name any, typeOf func(*sema.Typer) sema.Type) {
	if list, isList := x.(*ast.InitList); x == nil || isList && list.Type == nil || !p.conversions16.looksAt(x) {
		return
	}
	// The type that it converts to costs more to find, and does not matter for most values.
	from := p.Info.TypeOf(x)
	if !from.Varies && (from.IsDerived() || from.Kind == sema.Basic && !p.conversions16.hasBfloats) {
		return
	}
	to := typeOf(p.Info.Typer)
	if to.Kind == sema.Unknown || from.Kind == sema.Unknown || to.Kind == sema.Opaque && p.InDirective(x.Range().Start) {
		if p.conversions16.unsettled[x] = name; to.Kind == sema.Basic && !to.Varies {
			p.conversions16.unsettled[x] = to.Name()
		}
	}
	if to.Kind == sema.Unknown || from.Kind == sema.Unknown || to.Reference && !to.Const || sema.Identical(to, from) {
		return
	}
	number := sema.Bare(x)
	if sign, ok := number.(*ast.Unary); ok && sign.Op == "-" {
		number = sign.X
	}
	_, isLiteral := number.(*ast.Literal)
	function := converter(to, from, isLiteral)
	isNeeded, isUniform := function != "", !to.Varies && !from.Varies
	if to.IsDependent() || from.IsDependent() {
		for i, t := range p.Info.Instances(x.Range().Start) {
			each := converter(typeOf(t), t.TypeOf(x), isLiteral)
			function, isNeeded, isUniform = each, isNeeded || each != "", isUniform && (i == 0 || each == function)
		}
	}
	if !isNeeded {
		return
	}
	if p.conversions16.kept[x] = ""; isUniform {
		p.conversions16.kept[x] = function
	}
	if own := p.nameAt(to, x.Range().Start); own != nil {
		name = own
	} else if to.Kind == sema.Basic && !to.Varies {
		name = to.Name()
	}
	switch {
	case isUniform:
		p.Wrap(x, p.translateName(function, x.Range())+"(", ")")
	case name != nil:
		p.Replace(x, "kernport::operand_for<", name, ">(", x, ")")
		p.Need("conversions16.h", x)
	case to.Known():
		p.Replace(x, "kernport::operand_for<"+p.translateName(to.Name(), x.Range())+">(", x, ")")
		p.Need("conversions16.h", x)
	default:
		p.Fail(report.DependentType, x, "only some instantiations convert this to or from a 16-bit float, and the type has no name here")
		p.Advise(x, "write the conversion as a cast")
	}
}

// chooseScalar converts a number that overloads take as a 16-bit float or as a pair of them. In HIP it converts to both.
func (p *state) chooseScalar(call *ast.Call, i int) bool {
	if !p.conversions16.looksAt(call.Args[i]) || !p.Info.TypeOf(call.Args[i]).IsArithmetic() {
		return false
	}
	overloads := p.Info.Resolve(call.Fun)
	if member, ok := call.Fun.(*ast.Member); ok {
		overloads = p.Info.Named(sema.LastName(member.Name))
	} else if len(overloads) > 0 && overloads[0].IsType() {
		overloads = overloads[0].Info.Named(overloads[0].Name)
	}
	var scalar string
	takesPair := false
	for _, s := range overloads {
		if s.Kind != sema.Func || s.Declarator.Signature() == nil || len(s.Declarator.Signature().Params) < len(call.Args) {
			continue
		}
		param := s.Declarator.Signature().Params[i]
		switch t := p.Info.DeclaredBeside(s, param.Specs, param.Declarator.Derived); {
		case t.Is(halfPairs...) || t.Is(bfloatPairs...):
			takesPair = true
		case float16Name(t) != "" && (scalar == "" || float16Name(sema.Builtin(scalar)) == float16Name(t)):
			scalar = t.Name()
		case !t.IsDerived() && t.Kind != sema.Vector:
			return false
		}
	}
	if !takesPair || scalar == "" {
		return false
	}
	p.Wrap(call.Args[i], p.translateName(scalar, call.Args[i].Range())+"(", ")")
	return true
}
