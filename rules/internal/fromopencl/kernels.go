package fromopencl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLKernels = rule{
	Name: "from-opencl-kernels",
	Doc: "Marks kernels __global__ and other functions __device__. A kernel's __local parameters become dynamic " +
		"shared memory, and a kernel that another one calls gets a __device__ function for its body.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Finish: func(c *state) {
		k := &clKernels{state: c, called: map[string]bool{}, arrays: map[[2]string]bool{}}
		if pass.EachNode(c.Pass, k.redirectCall); c.HostLayer {
			c.readKernelHeads()
			k.readLaunch()
		}
		pass.EachNode(c.Pass, func(node ast.Stmt) {
			switch n := node.(type) {
			case *ast.Function:
				k.translate(n.Specs, n.Declarator, n.Body)
			case *ast.Declaration:
				if len(n.Declarators) > 0 && n.Declarators[0].Signature() != nil && !sema.HasKeyword(n.Specs, "typedef") {
					k.translate(n.Specs, n.Declarators[0], nil)
				}
			}
		})
	},
}

type clKernels struct {
	*state
	// called holds the names of the kernels that device code calls.
	called map[string]bool
	// arrays remembers mayBeArray, by name and element type.
	arrays map[[2]string]bool
	// alignment is sharedAlignment's, or 0.
	alignment int
}

func kernelKeyword(specs []ast.Spec) ast.Spec {
	for _, spec := range specs {
		if e, ok := spec.(*ast.ExecutionSpec); ok && e.Execution == ast.Kernel {
			return spec
		}
	}
	return nil
}

func (k *clKernels) bodyName(kernel string) string { return k.unusedName(kernel + "_body") }

func (k *clKernels) redirectCall(call *ast.Call) {
	symbols := k.Info.Resolve(call.Fun)
	if len(symbols) == 0 || symbols[0].Kind != sema.Func || k.Info.Execution(symbols[0].Specs)&ast.Kernel == 0 {
		return
	}
	name := symbols[0].Name
	if slices.ContainsFunc(symbols, func(s *sema.Symbol) bool { return s.Info != k.Info || kernelKeyword(s.Specs) == nil }) {
		k.Fail(report.OpenCLOnly, call.Fun, "the kernel `%s` is called here, and is declared in another file or through a macro", name)
		k.Advise(call.Fun, "move its body to a function that both kernels call")
		return
	}
	k.called[name] = true
	k.Rename(call.Fun, k.bodyName(name))
}

func (k *clKernels) translate(specs []ast.Spec, d *ast.Declarator, body *ast.Block) {
	if len(specs) == 0 || d.Signature() == nil {
		return
	}
	name := sema.LastName(d.Name)
	switch execution := k.Info.Execution(specs); {
	case execution == 0:
		k.Insert(specs[0].Range().Start, pass.Execution(ast.OnDevice), " ")
	case execution&ast.Kernel == 0:
	case k.called[name] && kernelKeyword(specs) != nil:
		k.Rename(kernelKeyword(specs), pass.Execution(ast.OnDevice))
		k.Rename(d.Name, k.bodyName(name))
		k.addEntry(specs, d, body)
		k.describe(d, body)
	default:
		if k.isTaken(name) && !k.HostLayer {
			k.Warn(report.Differs, d.Name, "the kernel `%s` is now `%s`, since its name is taken in %s", name, k.freeName(name), k.To)
			k.Advise(d.Name, "launch it by its new name")
		}
		k.shareParameters(d, body)
		k.takeLaunch(d, body)
		k.describe(d, body)
	}
}

func (k *clKernels) localParameters(d *ast.Declarator) (locals []*ast.Param) {
	for _, param := range d.Signature().Params {
		levels := k.facts.SymbolLevels(&sema.Symbol{Kind: sema.Parameter, Info: k.Info, Specs: param.Specs, Declarator: param.Declarator})
		if levels.At(1).Space == ast.SpaceShared {
			locals = append(locals, param)
		} else if levels.At(1).Maybe == ast.SpaceShared {
			k.Fail(report.OpenCLOnly, param, "a macro makes this parameter `__local` in some #if branches only")
			k.Advise(param, "give each branch a kernel of its own")
			k.settleFor(param)
		}
	}
	return locals
}

func (k *clKernels) sizeName(param *ast.Param) string {
	if param.Declarator.Name == nil {
		return ""
	}
	return k.unusedName(sema.LastName(param.Declarator.Name) + "_size")
}

// shareParameters takes a kernel's __local parameters out of its list, and declares them in its body.
func (k *clKernels) shareParameters(d *ast.Declarator, body *ast.Block) {
	locals, params := k.localParameters(d), d.Signature().Params
	if len(locals) == 0 {
		return
	}
	if k.hasDirective(d.Signature().Span) && !k.InDirective(d.Start) {
		k.Fail(report.OpenCLOnly, locals[0], "a `__local` parameter cannot be moved out of a list that has an #if in it")
		k.Advise(locals[0], "give each branch a kernel of its own")
		k.settleFor(locals[0])
		return
	}
	if len(locals) == 1 {
		k.removeParameter(params, slices.Index(params, locals[0]))
	} else {
		for _, param := range locals {
			k.Replace(param, strings.TrimSpace("size_t "+k.sizeName(param)))
		}
	}
	if body != nil {
		k.Insert(k.afterOpening(body), k.sharedDeclarations(d, locals, k.lineBreak(body), k.isOnlyIndexed(locals, body))...)
	}
}

func (c *state) hasDirective(span ast.Span) bool {
	return slices.ContainsFunc(c.Tokens.Within(span), func(t token.Token) bool { return t.InDirective })
}

func (k *clKernels) removeParameter(params []*ast.Param, i int) {
	span := params[i].Span
	switch {
	case i+1 < len(params):
		if span.End = k.tokenAfter(span).End; !k.hasComments(spans.Between(span.End, params[i+1].Start)) {
			span.End = params[i+1].Start
		}
	case i > 0:
		comma := k.tokenAfter(params[i-1])
		if k.hasComments(spans.Between(comma.End, span.Start)) {
			k.Remove(comma)
		} else {
			span.Start = comma.Start
		}
	}
	k.Remove(span)
}

// afterOpening returns where a body's first statement can go: after any comment beside its brace.
func (k *clKernels) afterOpening(body *ast.Block) ast.Pos {
	first, next := k.Tokens.At(k.Tokens.Index(body.Start+1)), k.NextLine(body.Start)
	if k.InDirective(body.Start) || first.Start < next {
		return body.Start + 1
	}
	return ast.Pos(len(strings.TrimRight(k.Tokens.Source[:next], "\r\n")))
}

// lineBreak returns what goes before each statement that is added to a body.
func (k *clKernels) lineBreak(body *ast.Block) string {
	if len(body.List) == 0 || k.InDirective(body.Start) || body.List[0].Range().Start < k.NextLine(body.Start) {
		return " "
	}
	return "\n" + k.IndentAt(body.List[0].Range().Start)
}

// isOnlyIndexed reports whether a single parameter can be an array.
func (k *clKernels) isOnlyIndexed(locals []*ast.Param, body *ast.Block) bool {
	name := sema.LastName(locals[0].Declarator.Name)
	own := k.Info.Declared(locals[0].Specs, locals[0].Declarator.Derived)
	only := len(locals) == 1 && name != "" && len(locals[0].Declarator.Derived) == 1 && own.Elem().IsArithmetic() && !own.Varies &&
		k.Info.Global(name) == nil && !k.InDirective(body.Start)
	first := k.Tokens.Index(body.Start)
	for i, t := range k.Tokens.Within(body.Span) {
		only = only && (t.InDirective || k.Tokens.Words[t.Word] != name || k.Kind(first+i+1) == token.LBracket)
	}
	return only && k.mayBeArray(name, own.Base().Name())
}

// mayBeArray reports whether macros only index a name, and all __local parameters of that name have one type, as extern arrays must.
func (k *clKernels) mayBeArray(name, element string) bool {
	may, known := k.arrays[[2]string{name, element}]
	if !known {
		may = !slices.ContainsFunc(k.Info.Locals(name), func(s *sema.Symbol) bool {
			levels := k.facts.SymbolLevels(s)
			return s.Kind == sema.Parameter && levels.At(1).Space == ast.SpaceShared && (k.Info.SymbolType(s).Base().Name() != element || levels[1].Volatile || levels[1].Const)
		})
		k.EachUse(name, func(i int) { may = may && (k.Kind(i+1) == token.LBracket || !k.Tokens.At(i).InDirective) })
		k.arrays[[2]string{name, element}] = may
	}
	return may
}

// sharedAlignment is enough for any type that the file may put in __local memory.
func (k *clKernels) sharedAlignment() int {
	const usual, widestVector = 16, 128
	if k.alignment == 0 {
		if k.alignment = usual; k.namesAny(func(s sema.Shape) bool { return s.Bytes() > usual }) || k.Mentions("aligned") {
			k.alignment = widestVector
		}
	}
	return k.alignment
}

// dynamicShared builds the declaration of the shared memory whose size the launch gives.
func dynamicShared(element string, name ast.Expr) *ast.Declaration {
	return pass.ArrayOf([]ast.Spec{&ast.Keyword{Text: "extern"}, pass.Space(ast.SpaceShared), &ast.Keyword{Text: element}}, name, nil)
}

func (k *clKernels) sharedDeclarations(d *ast.Declarator, locals []*ast.Param, lineBreak string, asArray bool) []any {
	if asArray {
		element := k.declaredTarget(locals[0].Specs, nil)
		return []any{lineBreak, dynamicShared(k.spellTarget(element, locals[0]), &ast.Excerpt{X: locals[0].Declarator.Name})}
	}
	alignment, block := k.sharedAlignment(), k.unusedName("local_memory")
	pieces := []any{lineBreak, dynamicShared(fmt.Sprintf("__align__(%d) unsigned char", alignment), pass.Name(block))}
	address := []any{block}
	for _, param := range locals {
		to := k.declaredTarget(param.Specs, param.Declarator.Derived)
		if to.IsArray() {
			to.levels = slices.Insert(to.levels, 0, sema.Level{})
		}
		spelled := k.spellTarget(to, param)
		if spelled == "" || param.Declarator.Name == nil {
			k.Fail(report.OpenCLOnly, param, "this `__local` parameter's type has no simple name")
			k.Advise(param, "give the type a typedef")
			continue
		}
		declared := spelled
		if !strings.HasSuffix(spelled, "*") {
			declared += " "
		}
		pieces = slices.Concat(pieces, []any{lineBreak + declared, param.Declarator.Name, " = (" + spelled + ")"}, address, []any{";"})
		address = []any{"((unsigned char *)", param.Declarator.Name, fmt.Sprintf(" + (%s + %d) / %d * %[3]d)", k.sizeName(param), alignment-1, alignment)}
	}
	if len(locals) > 1 && !k.HostLayer {
		k.Warn(report.LocalSizes, d.Name, "`%s` now takes the sizes of its %d `__local` parameters", sema.LastName(d.Name), len(locals))
		k.Advise(d.Name, fmt.Sprintf("pass each size in bytes; the launch's shared memory size is their sum, with each rounded up to %d", alignment))
	}
	return pieces
}

// addEntry puts a kernel after the definition that has become its body.
func (k *clKernels) addEntry(specs []ast.Spec, d *ast.Declarator, body *ast.Block) {
	bounds := k.takeLaunchBounds(slices.Concat(specs, d.Attrs, d.Signature().Specs))
	if body == nil {
		return
	}
	name, locals, lineBreak := sema.LastName(d.Name), k.localParameters(d), k.lineBreak(body)
	var params, args []any
	for _, param := range k.declaredParameters(d) {
		if param.Declarator.Name != nil {
			args = append(args, ", ", param.Declarator.Name)
		}
		if !slices.Contains(locals, param) {
			params = append(params, ", ", param)
		} else if len(locals) > 1 {
			params = append(params, ", ", "size_t "+k.sizeName(param))
		}
	}
	opening, closing := "}\n\n", lineBreak[:1]+"}"
	if k.InDirective(body.Start) {
		opening = "} "
	}
	pieces := slices.Concat([]any{opening, pass.Execution(ast.Kernel), " void "}, bounds, []any{name + "("}, params[min(1, len(params)):], []any{k.launchParameter(d, params != nil) + ") {" + k.launchStatement(body)})
	if locals != nil {
		pieces = append(pieces, k.sharedDeclarations(d, locals, lineBreak, false)...)
	}
	pieces = slices.Concat(pieces, []any{lineBreak + k.bodyName(name) + "("}, args[min(1, len(args)):], []any{");" + closing})
	k.Replace(spans.Between(body.End-1, body.End), pieces...)
}
