package fromopencl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLAttributes = rule{
	Name: "from-opencl-attributes",
	Doc: "Turns reqd_work_group_size into __launch_bounds__ and opencl_unroll_hint into #pragma unroll, " +
		"and drops the hints that the target has no use for.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Nodes: hooks{
		pass.On(func(c *state, a *ast.Attribute) {
			if strings.HasPrefix(a.Name, "__attribute") && !c.Claimed[a.Start] {
				c.translateAttribute(a)
			}
		}),
	},
}

// clAttributes says what becomes of OpenCL's attributes. Any other is GNU's, and stays.
var clAttributes = dialect.ByWord(map[string]string{
	"bounds": "reqd_work_group_size",
	"unroll": "opencl_unroll_hint",
	// A hint is no promise, so it cannot be a bound.
	"dropped": "work_group_size_hint vec_type_hint nosvm endian overloadable",
	"refused": "intel_reqd_sub_group_size ext_vector_type opencl_global opencl_local opencl_constant opencl_private opencl_generic",
})

func attributeParts(x ast.Expr) (name string, args []ast.Expr) {
	if call, ok := x.(*ast.Call); ok {
		x, args = call.Fun, call.Args
	}
	return strings.Trim(sema.LastName(x), "_"), args
}

func (c *state) translateAttribute(a *ast.Attribute) {
	var pieces, kept []any
	for _, arg := range a.Args {
		switch name, args := attributeParts(arg); clAttributes[name] {
		case "bounds":
			pieces = append(pieces, c.launchBounds(args)...)
		case "unroll":
			c.unrollHint(a, args)
			return
		case "refused":
			c.Fail(report.OpenCLOnly, arg, "the attribute `%s` has no translation to %s", name, c.To)
			return
		case "dropped":
			for _, t := range c.Tokens.Within(arg.Range()) {
				c.Claimed[t.Start] = true
			}
		default:
			kept = append(kept, ", ", arg)
		}
	}
	switch {
	case len(kept) == 2*len(a.Args):
	case kept != nil:
		c.Replace(a, slices.Concat(pieces, []any{"__attribute__(("}, kept[1:], []any{"))"})...)
	case pieces != nil:
		c.Replace(a, pieces[:len(pieces)-1]...)
	default:
		c.drop(a)
	}
}

// launchBounds returns pieces that end in a blank.
func (c *state) launchBounds(sizes []ast.Expr) []any {
	var factors []any
	for _, size := range sizes {
		if c.Text(size) == "1" {
			continue
		}
		if id, named := size.(*ast.Ident); named && c.IsBuiltin(id.Name, id) {
			// A macro that is not in view may stand for a sum.
			factors = append(factors, " * ", "(", size, ")")
		} else {
			factors = append(append(factors, " * "), c.operand(size)...)
		}
	}
	switch {
	case factors == nil:
		factors = []any{"", "1"}
	case len(factors) == 4 && factors[1] == "(":
		factors = []any{"", factors[2]}
	}
	return slices.Concat([]any{"__launch_bounds__("}, factors[1:], []any{")", " "})
}

// takeLaunchBounds removes the attribute that gives a kernel's size, and returns its translation.
func (c *state) takeLaunchBounds(specs []ast.Spec) (pieces []any) {
	for _, spec := range specs {
		if a, ok := spec.(*ast.Attribute); ok {
			for _, arg := range a.Args {
				if name, args := attributeParts(arg); clAttributes[name] == "bounds" {
					pieces = c.launchBounds(args)
					c.drop(a)
				}
			}
		}
	}
	return pieces
}

func (c *state) unrollHint(a *ast.Attribute, args []ast.Expr) {
	pragma := "unroll"
	if len(args) == 1 {
		count, known := c.facts.Constant(args[0])
		if !known {
			// nvcc does not expand a macro in the pragma, and without a count the loop would be unrolled whole.
			c.drop(a)
			return
		}
		pragma += " " + strconv.FormatInt(count, 10)
	}
	next, indent := c.tokenAfter(a), c.IndentAt(a.Start)
	switch startsLine := c.LineStart(a.Start)+ast.Pos(len(indent)) == a.Start; {
	case !startsLine || c.InDirective(a.Start):
		c.Replace(a, `_Pragma("`+pragma+`")`)
	case next.Start < c.NextLine(a.End):
		c.Replace(spans.Between(a.Start, next.Start), "#pragma "+pragma+"\n"+indent)
	default:
		c.Replace(a, "#pragma "+pragma)
	}
}
