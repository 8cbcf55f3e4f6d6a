package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

const openCLMathHeader = "cl_math.h"

var integerFunctions = []string{"min", "max", "abs", "labs", "llabs"}

// rewrittenFunctions are those whose OpenCL form has another shape.
var rewrittenFunctions = map[string]func(*pass, *ast.Call){
	"min": (*pass).extremum, "max": (*pass).extremum,
	"abs": (*pass).absolute, "labs": (*pass).absolute, "llabs": (*pass).absolute,
	"__ldg": (*pass).plainLoad, "__ldca": (*pass).plainLoad, "__ldcs": (*pass).plainLoad,
	"sincos": (*pass).sineAndCosine, "sincosf": (*pass).sineAndCosine, "__sincosf": (*pass).sineAndCosine,
	"printf": (*pass).printFormat,
}

var mathCalls = rule{
	Name: "opencl-math",
	Doc: "Maps everyday math and intrinsics. OpenCL's functions are overloaded where CUDA's convert their arguments, " +
		"so an argument of another type gets a cast.",
	Targets: openCL,
	Call: func(p *pass, call *ast.Call) {
		name, id := p.callee(call)
		if q, ok := call.Fun.(*ast.Qualified); ok {
			if plain, isLibrary := p.libraryName(q); isLibrary {
				name, id = plain, sema.LastIdent(q)
			}
		}
		if id == nil || p.claimed[id.Start] || !p.open(id.Start) || p.Macros.Lookup(name) != nil || p.isOwnFunction(name, id) {
			return
		}
		if m, ok := dialect.MathFunction(name); ok && len(call.Args) == len(m.Params) {
			p.callMath(call, id, m)
		} else if rewrite := rewrittenFunctions[name]; rewrite != nil && len(call.Args) > 0 {
			rewrite(p, call)
			p.claimed[id.Start] = true
		}
	},
	Node: func(p *pass, node ast.Node) {
		switch n := node.(type) {
		case *ast.Qualified:
			if _, isLibrary := p.libraryName(n); isLibrary && !p.claimed[n.Start] {
				p.claimed[n.Start] = true
				p.remove(between(n.Start, n.Name.Range().Start))
			}
		case *ast.Binary:
			if n.Op == "/" && p.Info.TypeOf(n).Is("float") || n.Op == "/=" && p.Info.TypeOf(n.X).Is("float") {
				p.lessExact(n)
			}
		}
	},
}

func (p *pass) isOwnFunction(name string, at ast.Node) bool {
	s := p.Info.Lookup(name, at.Range().Start)
	return s != nil && (s.Kind == sema.MacroParameter || s.Kind == sema.Func && p.Info.Execution(s.Specs)&ast.OnDevice != 0)
}

func (p *pass) lessExact(at ast.Node) {
	p.warn(report.Precision, at, "float division and sqrt are correctly rounded in %s, and in OpenCL only on request", p.From)
}

func (p *pass) callMath(call *ast.Call, id *ast.Ident, m dialect.Math) {
	floating, name := p.Info.RealType(m, call.Args), m.OpenCL
	params := slices.Clone(m.Params)
	if name == "pow" && params[1] == dialect.Real && p.Info.TypeOf(call.Args[1]).IsInteger() {
		name, params[1] = "pown", "int"
	}
	for i, arg := range call.Args {
		switch {
		case params[i] == dialect.Real && floating.Known():
			p.convertArgument(arg, floating)
		case params[i] == dialect.Real && p.Info.TypeOf(arg).IsInteger():
			p.convertArgument(arg, sema.Type{Base: "double"})
		case params[i] != dialect.Real && params[i] != "*":
			p.convertArgument(arg, sema.Type{Base: params[i]})
		}
	}
	p.rename(id, name)
	if strings.HasPrefix(name, "kernport_") {
		p.need(openCLMathHeader, call)
	}
	if name == "sqrt" && !p.Info.TypeOf(call).Is("double") || name == "kernport_fdiv_rn" {
		p.lessExact(call)
	}
}

// convertArgument gives an argument exactly the type of one overload.
func (p *pass) convertArgument(arg ast.Expr, to sema.Type) {
	from := p.Info.TypeOf(arg)
	if p.openCLType(from) == p.openCLType(to) && !from.Varies {
		return
	}
	literal, isLiteral := arg.(*ast.Literal)
	switch {
	case isLiteral && to.Is("float") && from.Is("int") && (literal.Text == "0" || literal.Text[0] != '0'):
		p.replace(arg, literal.Text+".0f")
	case isLiteral && to.Is("double") && from.Is("int") && (literal.Text == "0" || literal.Text[0] != '0'):
		p.replace(arg, literal.Text+".0")
	case isLiteral && to.Is("unsigned") && from.Is("int"):
		p.replace(arg, literal.Text+"u")
	default:
		p.cast(arg, p.openCLType(to))
	}
}

func (p *pass) extremum(call *ast.Call) {
	name, id := sema.LastName(call.Fun), sema.LastIdent(call.Fun)
	if len(call.Args) != 2 {
		return
	}
	a, b := p.Info.TypeOf(call.Args[0]), p.Info.TypeOf(call.Args[1])
	common := p.Info.TypeOf(&ast.Binary{Op: "+", X: call.Args[0], Y: call.Args[1]})
	if !a.IsArithmetic() || !b.IsArithmetic() || common.Varies {
		// If the types turn out to differ, OpenCL's overloads are ambiguous, and the build says so.
		return
	}
	for _, arg := range call.Args {
		p.convertArgument(arg, common)
	}
	if !common.IsInteger() {
		p.rename(id, "f"+p.aliased(name))
	}
}

func (p *pass) absolute(call *ast.Call) {
	id := sema.LastIdent(call.Fun)
	switch t := p.Info.TypeOf(call.Args[0]).Promoted(); {
	case t.Varies || !t.IsArithmetic():
		p.rename(id, "kernport_abs")
		p.need(openCLMathHeader, call)
	case !t.IsInteger():
		p.rename(id, "fabs")
	default:
		// OpenCL's gives an unsigned value.
		signed := strings.TrimPrefix(p.openCLType(t), "u")
		p.wrap(call, "("+signed+")", "")
		p.rename(id, "abs")
		if t.IsUnsigned() {
			p.cast(call.Args[0], signed)
		}
	}
}

func (p *pass) plainLoad(call *ast.Call) {
	if address, ok := call.Args[0].(*ast.Unary); ok && address.Op == "&" {
		p.replace(call, address.X)
		return
	}
	pieces := append([]any{"*"}, p.operand(call.Args[0])...)
	if p.hasPostfix(call) || p.Tokens.Source[max(call.Start-1, 0)] == '/' {
		pieces = slices.Concat([]any{"("}, pieces, []any{")"})
	}
	p.replace(call, pieces...)
}

func (p *pass) sineAndCosine(call *ast.Call) {
	if len(call.Args) != 3 {
		return
	}
	if sema.LastName(call.Fun) != "sincos" {
		p.convertArgument(call.Args[0], sema.Type{Base: "float"})
	}
	sine := append([]any{"*"}, p.operand(call.Args[1])...)
	if address, ok := call.Args[1].(*ast.Unary); ok && address.Op == "&" {
		sine = []any{address.X}
	}
	p.replace(call, append(sine, " = sincos(", call.Args[0], ", ", call.Args[2], ")")...)
}

var wideConversion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%%|%[-+ #0-9.]*(ll|z|t|j)[diouxX]|%[-+ #0-9.]*l[feg]`)
})

// printFormat uses l for the 64-bit integers, which is all that OpenCL's printf knows, and nothing for doubles.
func (p *pass) printFormat(call *ast.Call) {
	if len(call.Args) == 0 {
		return
	}
	for _, t := range p.Tokens.Within(call.Args[0].Range()) {
		if t.Kind == token.String {
			p.rename(t, wideConversion().ReplaceAllStringFunc(p.text(t), func(conversion string) string {
				flags, letter := strings.TrimRight(conversion[:len(conversion)-1], "lztj"), conversion[len(conversion)-1:]
				if strings.ContainsAny(letter, "%feg") {
					return flags + letter
				}
				return flags + "l" + letter
			}))
		}
	}
}

var conversions = rule{
	Name:    "opencl-conversions",
	Doc:     "Makes conversions from floating types to integers saturate, as NVIDIA's and AMD's GPUs do. OpenCL leaves them undefined out of range.",
	Targets: openCL,
	Node: func(p *pass, node ast.Node) {
		switch n := node.(type) {
		case *ast.Cast:
			if to := p.Info.AsType(n.Type); p.saturates(to, n.X) && p.openCLType(to) == p.saturated(to) {
				operand := n.X
				if paren, ok := operand.(*ast.Paren); ok && !isComma(paren.X) {
					operand = paren.X
				}
				p.replace(n, "convert_"+p.saturated(to)+"_sat(", operand, ")")
			} else {
				p.saturate(to, n.X)
			}
		case *ast.Declaration:
			for _, d := range n.Declarators {
				p.saturate(p.Info.Declared(n.Specs, d.Derived), d.Init)
			}
		case *ast.Binary:
			if n.Op == "=" {
				p.saturate(p.Info.TypeOf(n.X), n.Y)
			}
		case *ast.Jump:
			if f := p.Info.FunctionAt(n.Start); f != nil && f.Symbol != nil {
				p.saturate(p.Info.SymbolType(f.Symbol).Elem(), n.X)
			}
		}
	},
	Call: func(p *pass, call *ast.Call) {
		if to, operand, isCast := p.Info.CastType(call); isCast {
			p.saturate(to, operand)
		} else if p.isFunctionalCast(call) {
			p.saturate(p.Info.AsType(call.Fun), call.Args[0])
		} else if definitions := p.Info.Definitions(call); definitions != nil && definitions[0].Definition.Declarator.Signature() != nil {
			params := definitions[0].Definition.Declarator.Signature().Params
			for i, arg := range call.Args[:min(len(call.Args), len(params))] {
				p.saturate(p.Info.Declared(params[i].Specs, params[i].Declarator.Derived), arg)
			}
		}
	},
}

func (p *pass) saturates(to sema.Type, x ast.Expr) bool {
	// For C++, `kernport compile` makes the conversions to 32 and 64 bits saturate.
	if p.cl.isCXX && to.Is(to.Promoted().Base) {
		return false
	}
	if x == nil || !to.IsInteger() || to.Is("bool") || to.Varies || !p.Info.TypeOf(x).Is("float", "double") {
		return false
	}
	// A constant must stay one, and is in range if the program means anything.
	constant := true
	ast.Walk(x, func(node ast.Node) bool {
		if id, ok := node.(*ast.Ident); ok && p.Macros.Lookup(id.Name) == nil {
			constant = false
		}
		return constant
	})
	return !constant && (p.Info.FunctionAt(x.Range().Start) != nil || p.inDirective(x.Range().Start))
}

// saturated is the type that a conversion clamps to. A narrower one is then cut from it.
func (p *pass) saturated(to sema.Type) string {
	if to.Is("unsigned char", "unsigned short") {
		return "uint"
	}
	return p.openCLType(to.Promoted())
}

func (p *pass) saturate(to sema.Type, x ast.Expr) {
	if p.saturates(to, x) {
		p.wrap(x, "convert_"+p.saturated(to)+"_sat(", ")")
	}
}
