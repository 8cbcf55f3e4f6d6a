package toopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

const openCLMathHeader = "cl_math.h"

var integerFunctions = []string{"min", "max", "abs", "labs", "llabs"}

// rewrittenFunctions are those whose OpenCL form has another shape.
var rewrittenFunctions = map[string]func(*state, *ast.Call){
	"min": (*state).extremum, "max": (*state).extremum,
	"abs": (*state).absolute, "labs": (*state).absolute, "llabs": (*state).absolute,
	"__ldg": (*state).plainLoad, "__ldca": (*state).plainLoad, "__ldcs": (*state).plainLoad,
	"sincos": (*state).sineAndCosine, "sincosf": (*state).sineAndCosine, "__sincosf": (*state).sineAndCosine,
	"printf": (*state).printFormat,
}

var mathCalls = rule{
	Name: "opencl-math",
	Doc: "Maps everyday math and intrinsics. OpenCL's functions are overloaded where CUDA's convert their arguments, " +
		"so an argument of another type gets a cast.",
	Targets: pass.OpenCL,
	Stages:  pass.WriteC,
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			name, id := p.Callee(call)
			if q, ok := call.Fun.(*ast.Qualified); ok {
				if plain, isLibrary := p.libraryName(q); isLibrary {
					name, id = plain, sema.LastIdent(q)
				}
			}
			if id == nil || p.Claimed[id.Start] || !p.MayEdit(id.Start) || p.Macros.Lookup(name) != nil || p.isOwnFunction(name, id) {
				return
			}
			if m, ok := dialect.MathFunction(name); ok && len(call.Args) == len(m.Params) {
				p.callMath(call, id, m)
			} else if isPlainNaN(name, call) {
				p.Claimed[id.Start] = true
				p.Replace(call, map[string]string{"nanf": "NAN", "nan": "((double)NAN)"}[name])
			} else if rewrite := rewrittenFunctions[name]; rewrite != nil && len(call.Args) > 0 {
				// Where a macro hides the call's shape, only min and max are right as they stand.
				if name != "min" && name != "max" && name != "printf" {
					p.decide(call, name, needed)
				}
				rewrite(p, call)
				p.Claimed[id.Start] = true
			}
		}),
		pass.On(func(p *state, n *ast.Qualified) {
			if _, isLibrary := p.libraryName(n); isLibrary && !p.Claimed[n.Start] {
				p.Claimed[n.Start] = true
				p.Remove(spans.Between(n.Start, n.Name.Range().Start))
			}
		}),
		pass.On(func(p *state, n *ast.Binary) {
			if n.Op == "/" && p.Info.TypeOf(n).Is("float") || n.Op == "/=" && p.Info.TypeOf(n.X).Is("float") {
				p.lessExact(n)
			}
		}),
	},
}

func isMathName(name string) bool {
	_, isMath := dialect.MathFunction(name)
	return isMath || slices.Contains(integerFunctions, name)
}

// isPlainNaN recognises nan("") and nanf(""). OpenCL's nan takes a number.
func isPlainNaN(name string, call *ast.Call) bool {
	if name != "nan" && name != "nanf" || len(call.Args) != 1 {
		return false
	}
	tag, isLiteral := call.Args[0].(*ast.Literal)
	return isLiteral && tag.Kind == ast.String
}

func (p *state) isOwnFunction(name string, at ast.Node) bool {
	s := p.Info.Lookup(name, at.Range().Start)
	return s != nil && (s.Kind == sema.MacroParameter || s.Kind == sema.Func && p.Info.Execution(s.Specs)&ast.OnDevice != 0)
}

func (p *state) lessExact(at ast.Node) {
	p.Warn(report.Precision, at, "float division and sqrt are correctly rounded in %s, and in OpenCL only on request", p.From)
}

func (p *state) callMath(call *ast.Call, id *ast.Ident, m dialect.Math) {
	floating, name := p.Info.RealType(m, call.Args), m.OpenCL
	params := slices.Clone(m.Params)
	if name == "pow" && params[1] == dialect.Real && p.Info.TypeOf(call.Args[1]).IsInteger() {
		// pown takes an int, which does not hold every exponent of a wider type.
		if exponent := p.Info.TypeOf(call.Args[1]); exponent.Promoted().Is("int", "unsigned") && !exponent.Varies {
			name, params[1] = "pown", "int"
			p.decide(call, name, needed)
		}
	}
	for i, arg := range call.Args {
		switch {
		case params[i] == dialect.Real && floating.Known():
			p.convertArgument(arg, floating)
		case params[i] == dialect.Real && p.Info.TypeOf(arg).IsInteger():
			p.convertArgument(arg, sema.Builtin("double"))
		case params[i] != dialect.Real && params[i] != "*":
			p.convertArgument(arg, sema.Builtin(params[i]))
		case params[i] == "*" && strings.HasPrefix(name, "kernport_"):
			p.saturate(sema.Builtin(m.Result), arg)
		}
	}
	p.Rename(id, name)
	if strings.HasPrefix(name, "kernport_") {
		p.Need(openCLMathHeader, call)
	}
	if name == "sqrt" && !p.Info.TypeOf(call).Is("double") || name == "kernport_fdiv_rn" {
		p.lessExact(call)
	}
}

// convertArgument gives an argument exactly the type of one overload.
func (p *state) convertArgument(arg ast.Expr, to sema.Type) {
	from := p.Info.TypeOf(arg)
	switch what := "convert to " + p.openCLType(to); {
	case p.saturates(to, arg):
		if p.openCLType(to) == p.saturated(to) {
			p.Wrap(arg, p.saturation(to, arg), ")")
		} else {
			p.Wrap(arg, "("+p.openCLType(to)+")"+p.saturation(to, arg), ")")
		}
		return
	case p.openCLType(from) == p.openCLType(to) && !from.Varies:
		p.decide(arg, what, harmless)
		return
	case from.Varies && isReal(from) && isReal(to):
		// The #if that chooses the type mostly chooses the function too.
		p.decide(arg, what, preferred)
	default:
		p.decide(arg, what, needed)
	}
	literal, isLiteral := arg.(*ast.Literal)
	switch {
	case isLiteral && to.Is("float") && from.Is("int") && (literal.Text == "0" || literal.Text[0] != '0'):
		p.Replace(arg, literal.Text+".0f")
	case isLiteral && to.Is("double") && from.Is("int") && (literal.Text == "0" || literal.Text[0] != '0'):
		p.Replace(arg, literal.Text+".0")
	case isLiteral && to.Is("unsigned") && from.Is("int"):
		p.Replace(arg, literal.Text+"u")
	default:
		p.Cast(arg, p.openCLType(to))
	}
}

func (p *state) absolute(call *ast.Call) {
	id := sema.LastIdent(call.Fun)
	switch t := p.Info.TypeOf(call.Args[0]).Promoted(); {
	case t.Varies || !t.IsArithmetic():
		p.Rename(id, "kernport_abs")
		p.Need(openCLMathHeader, call)
	case !t.IsInteger():
		p.decide(call, "fabs", preferred)
		p.Rename(id, "fabs")
	default:
		// OpenCL's gives an unsigned value.
		signed := strings.TrimPrefix(p.openCLType(t), "u")
		p.decide(call, "abs of "+p.openCLType(t), preferred)
		p.Wrap(call, "("+signed+")", "")
		p.Rename(id, "abs")
		if t.IsUnsigned() {
			p.Cast(call.Args[0], signed)
		}
	}
}

func (p *state) plainLoad(call *ast.Call) {
	if address, ok := call.Args[0].(*ast.Unary); ok && address.Op == "&" {
		p.Replace(call, address.X)
		return
	}
	pieces := append([]any{"*"}, p.Operand(call.Args[0])...)
	// Right after a division, the star would open a comment.
	if before := p.Tokens.At(p.Tokens.Index(call.Start) - 1); p.hasPostfix(call) || before.End == call.Start && p.Text(before) == "/" {
		pieces = slices.Concat([]any{"("}, pieces, []any{")"})
	}
	p.Replace(call, pieces...)
}

func (p *state) sineAndCosine(call *ast.Call) {
	if len(call.Args) != 3 {
		return
	}
	if sema.LastName(call.Fun) != "sincos" {
		p.convertArgument(call.Args[0], sema.Builtin("float"))
	}
	sine := append([]any{"*"}, p.Operand(call.Args[1])...)
	if address, ok := call.Args[1].(*ast.Unary); ok && address.Op == "&" {
		sine = []any{address.X}
	}
	p.Replace(call, append(sine, " = sincos(", call.Args[0], ", ", call.Args[2], ")")...)
}

var wideConversion = lazy.Regexp(`%%|%[-+ #0-9.]*(ll|z|t|j)[diouxX]|%[-+ #0-9.]*l[feg]`)

// printFormat uses l for the 64-bit integers, which is all that OpenCL's printf knows, and nothing for doubles.
func (p *state) printFormat(call *ast.Call) {
	if len(call.Args) == 0 {
		return
	}
	for _, t := range p.Tokens.Within(call.Args[0].Range()) {
		if t.Kind == token.String {
			p.Rename(t, wideConversion().ReplaceAllStringFunc(p.Text(t), func(conversion string) string {
				flags, letter := strings.TrimRight(conversion[:len(conversion)-1], "lztj"), conversion[len(conversion)-1:]
				if strings.ContainsAny(letter, "%feg") {
					return flags + letter
				}
				return flags + "l" + letter
			}))
		}
	}
}
