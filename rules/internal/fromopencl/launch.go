package fromopencl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

// clLaunchForms gives the work-item functions that depend on the host layer's launch, as a kernel's own body has them.
var clLaunchForms = map[string]*clLaunchForm{
	"get_global_id": {func(launch string, axis int) []any {
		return []any{launchOffset(launch, axis), " + (size_t)", &ast.Coordinate{Quantity: ast.GlobalIndex, Axis: axis}}
	}, dialect.Precedence("+")},
	"get_global_offset": {launchOffset, dialect.UnaryPrecedence},
	"get_work_dim":      {func(launch string, _ int) []any { return []any{launch + ".dimensions"} }, dialect.UnaryPrecedence},
}

// A clLaunchForm gives the pieces of a function's value, from the name of the launch's parameter.
type clLaunchForm struct {
	pieces     func(launch string, axis int) []any
	precedence int
}

func launchOffset(launch string, axis int) []any {
	return []any{launch + ".offset[" + strconv.Itoa(axis) + "]"}
}

const requiredSize = "reqd_work_group_size"

// clLaunches is what the kernels of a file need for the host layer.
type clLaunches struct {
	interfaces []translation.KernelInterface
	idle       spans.Set
	// sizes gives the values of each reqd_work_group_size, by its offset.
	sizes map[ast.Pos][3]int
	// sharesLaunch is set if code outside the kernels' bodies may ask about the launch.
	sharesLaunch bool
}

func (c *state) launchName() string { return c.unusedName("launch") }

// readKernelHeads works out the kernels' sizes, and opens the macros that hide a kernel's name or parameters.
func (c *state) readKernelHeads() {
	c.sizes = map[ast.Pos][3]int{}
	inHead, depth := false, 0
	note := func(kind token.Kind, text string) {
		inHead = inHead && kind != token.LBrace && kind != token.Semicolon || dialect.Execution(text, ast.OpenCL) == ast.Kernel
		depth += map[token.Kind]int{token.LParen: 1, token.RParen: -1}[kind]
	}
	c.idle = c.preprocess(func(state *macro.State, i int) int {
		use := c.useAt(state.Scope(), i)
		if use.tokens == nil {
			if note(c.Kind(i), c.Spelling(i)); strings.Trim(c.Spelling(i), "_") == requiredSize {
				c.sizes[c.Tokens.At(i).Start] = c.evaluateSizes(state, i)
			}
			return i + 1
		}
		hides := false
		for _, t := range use.expansion {
			note(t.Kind, t.Text)
			hides = hides || strings.Trim(t.Text, "_") == requiredSize || inHead && (t.Kind == token.LParen && depth == 1 || t.Kind == token.Comma && depth == 1)
		}
		if hides || inHead && depth == 0 && c.Kind(i+len(use.tokens)) == token.LParen {
			c.expandAround(use)
		}
		return i + len(use.tokens)
	})
}

func (c *state) evaluateSizes(state *macro.State, i int) (sizes [3]int) {
	end := macro.UseEnd(c.Tokens, i, &macro.Definition{Function: true})
	for axis, value := range state.Values(c.Tokens, c.Tokens.Tokens[min(i+2, end):end]) {
		if axis < len(sizes) {
			sizes[axis] = int(value)
		}
	}
	return sizes
}

// seesLaunch reports whether a call of one of clLaunchForms can be written with the kernel's own parameter.
func (k *clKernels) seesLaunch(call *ast.Call) bool {
	f := k.Info.FunctionAt(call.Start)
	_, isFixed := literalAxis(call)
	return (isFixed || len(call.Args) == 0) && !k.InDirective(call.Start) && f != nil && f.Declared&ast.Kernel != 0 && f.Symbol != nil && !k.called[f.Symbol.Name]
}

// readLaunch translates the calls in the kernels' bodies, and notes whether there are others.
func (k *clKernels) readLaunch() {
	pass.EachNode(k.Pass, func(call *ast.Call) {
		if clLaunchForms[sema.LastName(call.Fun)] != nil && k.builtinCallee(call) != nil && k.seesLaunch(call) {
			axis, _ := literalAxis(call)
			form := clLaunchForms[sema.LastName(call.Fun)]
			k.replaceQuantity(call, form.pieces(k.launchName(), int(axis)), form.precedence)
		}
	})
	// A header's kernels may call functions that it cannot see, and so may those of a file that only declares some.
	k.sharesLaunch = pass.IsHeader(k.Path) || slices.ContainsFunc(k.Info.Members, func(s *sema.Symbol) bool {
		return s.Kind == sema.Func && !slices.ContainsFunc(k.Info.Global(s.Name), (*sema.Symbol).IsDefinition)
	})
	for name := range clLaunchForms {
		k.EachUse(name, func(i int) { k.sharesLaunch = k.sharesLaunch || !k.Claimed[k.Tokens.At(i).Start] })
		k.sharesLaunch = k.sharesLaunch || slices.ContainsFunc(k.Files()[1:], func(file *token.File) bool { return file.Find(name) != 0 })
	}
	k.sharesLaunch = k.sharesLaunch || k.callsUndeclared()
}

// callsUndeclared reports whether the file calls a function that another source of its program must have.
func (k *clKernels) callsUndeclared() (found bool) {
	pass.EachNode(k.Pass, func(call *ast.Call) {
		if name := sema.LastName(call.Fun); !found && k.builtinCallee(call) != nil && !k.InDirective(call.Start) {
			found = !k.changesInTarget(name) && !meaning.IsKnownToOpenCL(k.Pass, name) && clAnyType[name] == "" && clAttributes[name] == "" && !isOpenCLAtomicName(name)
		}
	})
	return found
}

// launchParameter returns the text that follows a kernel's other parameters, of which some may be left.
func (k *clKernels) launchParameter(at ast.Node, follows bool) string {
	if !k.HostLayer || k.InDirective(at.Range().Start) {
		return ""
	}
	if k.Need(clLaunchHeader, at); follows {
		return ", kernport_launch " + k.launchName()
	}
	return "kernport_launch " + k.launchName()
}

// launchStatement returns what a kernel starts with.
func (k *clKernels) launchStatement(body *ast.Block) string {
	if !k.sharesLaunch || k.InDirective(body.Start) {
		return ""
	}
	k.Need(clOffsetHeader, body)
	return k.lineBreak(body) + "kernport::launched::begin(" + k.launchName() + ");"
}

// declaredParameters leaves out the void of an empty list.
func (c *state) declaredParameters(d *ast.Declarator) []*ast.Param {
	if params := d.Signature().Params; len(params) != 1 || c.Text(params[0]) != "void" {
		return params
	}
	return nil
}

func (k *clKernels) takeLaunch(d *ast.Declarator, body *ast.Block) {
	params, signature := k.declaredParameters(d), d.Signature()
	text := k.launchParameter(d, len(params) > 1 || len(params) == 1 && k.localParameters(d) == nil)
	if text == "" {
		return
	}
	if k.hasDirective(signature.Span) {
		k.settleFor(d.Name)
	}
	if params == nil && len(signature.Params) > 0 {
		k.Remove(signature.Params[0])
	}
	k.Insert(k.Tokens.At(macro.UseEnd(k.Tokens, k.Tokens.Index(signature.Start)-1, &macro.Definition{Function: true})-1).Start, text)
	if body != nil && k.sharesLaunch {
		k.Insert(k.afterOpening(body), k.launchStatement(body))
	}
}

func (k *clKernels) describe(d *ast.Declarator, body *ast.Block) {
	if !k.HostLayer || body == nil || k.InDirective(d.Start) || k.idle.Has(d.Name.Range().Start) || !k.MayEdit(d.Start) {
		return
	}
	name, locals := sema.LastName(d.Name), k.localParameters(d)
	kernel := translation.KernelInterface{Name: name, OutputName: name, LocalAlignment: k.sharedAlignment()}
	if k.isTaken(name) {
		kernel.OutputName = k.freeName(name)
	}
	for _, s := range k.Info.Named(name) {
		for _, t := range k.Tokens.Within(k.headOf(s)) {
			if sizes, given := k.sizes[t.Start]; given {
				kernel.RequiredSize = sizes
			}
		}
	}
	for _, param := range k.declaredParameters(d) {
		described := translation.KernelParameter{Name: sema.LastName(param.Declarator.Name)}
		switch t := k.facts.Declared(param.Specs, param.Declarator.Derived); {
		case t.Varies && (t.IsDerived()) != (len(param.Declarator.Derived) > 0):
			k.settleFor(param)
		case slices.Contains(locals, param):
			described.Kind = translation.LocalParameter
		case t.IsDerived():
			described.Kind = translation.BufferParameter
		case clConstants[t.Base().Name()].header == clImagesHeader && !t.Base().Is("sampler_t"):
			described.Kind = translation.ImageParameter
		case t.Base().Is("sampler_t"):
			described.Kind = translation.SamplerParameter
		}
		kernel.Parameters = append(kernel.Parameters, described)
	}
	k.interfaces = append(k.interfaces, kernel)
}

// headOf returns a function's declaration without its body.
func (c *state) headOf(s *sema.Symbol) ast.Span {
	if f, ok := s.Node.(*ast.Function); ok && f.Body != nil {
		return spans.Between(f.Start, f.Body.Start)
	}
	return s.Node.Range()
}
