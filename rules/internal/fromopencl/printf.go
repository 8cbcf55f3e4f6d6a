package fromopencl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLPrintf = rule{
	Name:    "from-opencl-printf",
	Doc:     "Prints a vector lane by lane, and gives printf OpenCL's result where that is used.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	When:    pass.Mentioning[*state]("printf"),
	Nodes: hooks{
		pass.On(func(c *state, call *ast.Call) {
			if len(call.Args) > 0 && sema.LastName(call.Fun) == "printf" && c.builtinCallee(call) != nil {
				c.translatePrintf(call)
			}
		}),
	},
}

// clConversion matches one conversion of printf: its flags and widths, its lanes, its length and its letter.
var clConversion = lazy.Regexp(`%([-+ #0-9.]*)(?:v(\d+))?(hh|hl|h|l)?(.)`)

// mostPrinted is the number of values that CUDA's printf takes.
const mostPrinted = 32

func (c *state) translatePrintf(call *ast.Call) {
	format, values := call.Args[0], call.Args[1:]
	if _, named := format.(*ast.Ident); named && c.facts.TypeOf(format).IsDerived() && c.isRepeatable(format) {
		c.cast(format, "const char *")
	}
	if _, unused := c.Parent(0).(*ast.ExprStmt); !unused {
		// OpenCL's gives 0 or -1, and the targets' a count.
		c.Wrap(call, "(", " < 0 ? -1 : 0)")
	}
	spelled, printed := map[ast.Expr]bool{}, len(values)
	tokens := c.Tokens.Within(format.Range())
	if !slices.ContainsFunc(tokens, func(t token.Token) bool { return t.Kind != token.String }) {
		next := 0
		for _, t := range tokens {
			c.Rename(t, clConversion().ReplaceAllStringFunc(c.Text(t), func(conversion string) string {
				parts := clConversion().FindStringSubmatch(conversion)
				if parts[4] != "%" {
					next++
				}
				if parts[2] == "" || next > len(values) {
					return conversion
				}
				lanes, _ := strconv.Atoi(parts[2])
				spelled[values[next-1]], printed = true, printed+lanes-1
				return c.printLanes(values[next-1], lanes, parts[1], parts[3], parts[4])
			}))
		}
	}
	for _, value := range values {
		if c.facts.Shape(value).IsVector() && !spelled[value] {
			c.Fail(report.OpenCLOnly, value, "printf in %s cannot print a vector, and this one's format is not written in the call", c.To)
			c.Advise(value, "give the format as a string literal")
			c.expandAround(call)
		}
	}
	if len(spelled) > 0 && printed > mostPrinted && c.To == ast.CUDA {
		c.Fail(report.OpenCLOnly, format, "printf in CUDA takes %d values, and this has %d with its vectors' lanes", mostPrinted, printed)
		c.Advise(format, "print them in several calls")
	}
}

// printLanes passes a vector's lanes one by one, and returns the conversions for them.
func (c *state) printLanes(value ast.Expr, lanes int, flags, length, letter string) string {
	cast, t := "", c.facts.TypeOf(value)
	switch shape := sema.ShapeOf(t); {
	case !sema.NamedShape("int" + strconv.Itoa(lanes)).IsVector(), shape.Lanes > 0 && !t.Varies && shape.Lanes != lanes:
		c.Fail(report.InvalidOpenCL, value, "the format prints %d lanes, which this does not have", lanes)
		return "%" + flags + letter
	case meaning.HasEffects(value):
		c.Fail(report.OpenCLOnly, value, "this vector is printed lane by lane, and has side effects")
		c.Advise(value, "put it in a variable first")
	}
	if strings.ContainsAny(letter, "diouxX") {
		sign := map[bool]string{true: "(signed ", false: "(unsigned "}[letter == "d" || letter == "i"]
		cast = sign + map[string]string{"hh": "char)", "h": "short)", "hl": "int)", "": "int)", "l": "long long)"}[length]
		letter = map[string]string{"l": "ll"}[length] + letter
	} else if length == "h" {
		cast = "(float)"
	}
	var each []any
	for _, lane := range clLaneNames[:lanes] {
		each = slices.Concat(each, []any{", ", cast}, c.operand(value), []any{"." + lane})
	}
	c.Replace(value, each[1:]...)
	return strings.Repeat(",%"+flags+letter, lanes)[1:]
}
