package fromopencl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLValidity = rule{
	Name:    "from-opencl-validity",
	Doc:     "Reports what OpenCL C forbids and C++ might build: misplaced address spaces, misused vectors and images. Refuses blocks.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Nodes: hooks{
		pass.On((*state).checkKernelParameters), pass.On((*state).checkVariables), pass.On((*state).checkOperands), pass.On((*state).checkImageAccess),
		pass.On(func(c *state, n *ast.If) { c.checkCondition(n.Cond) }),
		pass.On(func(c *state, n *ast.While) { c.checkCondition(n.Cond) }),
	},
	Finish: (*state).refuseBlocks,
}

// certainShape returns an expression's shape, if every #if branch and use of a macro gives the same.
func (c *state) certainShape(x ast.Expr) sema.Shape {
	if t := c.facts.TypeOf(x); !t.Varies && !c.InDirective(x.Range().Start) {
		return sema.ShapeOf(t)
	}
	return sema.Shape{}
}

func (c *state) checkKernelParameters(f *ast.Function) {
	if kernelKeyword(f.Specs) == nil || f.Declarator.Signature() == nil || c.InDirective(f.Start) {
		return
	}
	for _, param := range f.Declarator.Signature().Params {
		levels := c.facts.SymbolLevels(&sema.Symbol{Kind: sema.Parameter, Info: c.Info, Specs: param.Specs, Declarator: param.Declarator})
		if to := levels.At(1); !to.Unsure && !isNamedSpace(to) && !c.hasMacro(param) || to.Space == ast.SpacePrivate {
			c.Fail(report.InvalidOpenCL, param, "a kernel's pointer must point into `__global`, `__constant` or `__local` memory")
		}
	}
}

func (c *state) hasMacro(n ast.Node) bool {
	return slices.ContainsFunc(c.Tokens.Within(n.Range()), func(t token.Token) bool { return c.Macros.Lookup(c.Tokens.Words[t.Word]) != nil })
}

func isNamedSpace(l sema.Level) bool { return l.Space != ast.SpaceNone && l.Space != ast.SpaceGeneric }

func (c *state) checkVariables(d *ast.Declaration) {
	f := c.Info.FunctionAt(d.Start)
	if f == nil || c.InDirective(d.Start) || slices.ContainsFunc([]string{"typedef", "extern", "static"}, func(word string) bool { return sema.HasKeyword(d.Specs, word) }) {
		return
	}
	for _, v := range d.Declarators {
		switch space := c.facts.DeclaredLevels(d.Specs, v.Derived)[0].Space; {
		case v.Signature() != nil:
		case space == ast.SpaceGlobal:
			c.Fail(report.InvalidOpenCL, v, "a function's variable cannot be in `__global` memory unless it is static")
		case space == ast.SpaceShared && v.Init != nil:
			c.Fail(report.InvalidOpenCL, v, "a variable in `__local` memory cannot have an initializer")
		case space == ast.SpaceShared && f.Declared&ast.Kernel == 0 && f.Definition != nil && !c.hasMacro(spans.Between(f.Start, f.Definition.Declarator.Start)):
			c.Fail(report.InvalidOpenCL, v, "only a kernel can have a variable in `__local` memory")
		}
	}
}

func (c *state) checkCondition(x ast.Node) {
	if test, ok := x.(ast.Expr); ok && c.hasVectors && c.certainShape(test).IsVector() {
		c.Fail(report.InvalidOpenCL, test, "a vector cannot be a statement's condition")
		c.Advise(test, "use any or all")
	}
}

var clIntegerOperators = strings.Fields("% & | ^ << >> %= &= |= ^= <<= >>=")

func (c *state) checkOperands(b *ast.Binary) {
	if b.Op == "," || b.Op == "=" || !c.hasVectors && !sema.IsComparison(b.Op) {
		return
	}
	switch x, y := c.certainShape(b.X), c.certainShape(b.Y); {
	case !x.IsVector() && !y.IsVector():
		if sema.IsComparison(b.Op) && x.Lanes == 0 && c.facts.TypeOf(b.X).IsDerived() && c.facts.TypeOf(b.Y).IsDerived() {
			if p, q := c.facts.Pointee(b.X).At(0), c.facts.Pointee(b.Y).At(0); isNamedSpace(p) && isNamedSpace(q) && p.Space != q.Space {
				c.Fail(report.InvalidOpenCL, b, "this compares pointers into `%s` and `%s` memory", clSpaceName(p.Space), clSpaceName(q.Space))
			}
		}
	case (x.IsFloat() || y.IsFloat()) && slices.Contains(clIntegerOperators, b.Op):
		c.Fail(report.InvalidOpenCL, c.tokenAfter(b.X), "`%s` takes integers", b.Op)
	case b.Op == "&&" || b.Op == "||":
	case x.IsVector() && x.IsInteger() && y.Lanes == 1 && y.IsFloat(), y.IsVector() && y.IsInteger() && x.Lanes == 1 && x.IsFloat(),
		x.Lanes == 1 && sema.StoredTo(b) != nil:
		c.Fail(report.InvalidOpenCL, c.tokenAfter(b.X), "`%s` and `%s` do not convert to each other", x, y)
	}
}

func (c *state) checkImageAccess(call *ast.Call) {
	id := c.builtinCallee(call)
	if id == nil || len(call.Args) == 0 || !strings.Contains(id.Name, "_image") || c.InDirective(call.Start) {
		return
	}
	images := c.Info.Resolve(call.Args[0])
	if len(images) != 1 || images[0].Info != c.Info || clConstants[sema.LastName(sema.TypeName(images[0].Specs))].header != clImagesHeader || c.hasMacro(images[0].Node) {
		return
	}
	is := func(access string) bool {
		return sema.HasKeyword(images[0].Specs, access) || sema.HasKeyword(images[0].Specs, "__"+access)
	}
	if strings.HasPrefix(id.Name, "read_") && is("write_only") {
		c.Fail(report.InvalidOpenCL, call.Args[0], "this reads an image that is `write_only`")
	} else if strings.HasPrefix(id.Name, "write_") && !is("write_only") && !is("read_write") {
		c.Fail(report.InvalidOpenCL, call.Args[0], "this writes to an image that is `read_only`")
	}
}

func (c *state) refuseBlocks() {
	for i, t := range c.Tokens.Tokens {
		if c.Tokens.Source[t.Start] == '^' && t.End == t.Start+1 && (c.Kind(i+1) == token.LBrace || c.Kind(i-1) == token.LParen && c.Kind(i+1) == token.Ident) {
			c.Fail(report.OpenCLOnly, t, "blocks have no translation to %s", c.To)
		}
	}
}
