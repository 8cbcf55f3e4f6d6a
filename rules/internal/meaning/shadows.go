package meaning

import (
	"fmt"
	"hash/fnv"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// DeviceShadows lowers the variables that live on the host and that the device may name.
var DeviceShadows = rule{
	Name: "device-shadows",
	Doc: "Lowers device_shadow, hip_pinned_shadow and __shadow_variable__, which today's compilers ignore or reject. " +
		"The host keeps the variable; the device gets an uninitialised twin, of which it may use the address and the size.",
	Targets: pass.AnyDialect,
	Always:  true,
	Stages:  pass.Kernels | pass.WriteHost,
	When:    hasShadowMarks,
	Nodes: hooks{
		pass.On(func(p *pass.Pass, n *ast.Declaration) {
			lowerShadows(p, n)
		}),
		pass.On(func(p *pass.Pass, n *ast.Function) {
			misplacedMark(p, n.Specs, n.Declarator, "a function")
		}),
		pass.On(func(p *pass.Pass, n *ast.Param) {
			misplacedMark(p, n.Specs, n.Declarator, "a parameter")
		}),
	},
	Finish: func(p *pass.Pass) {
		p.EachWord(func(_ token.Word, text string) bool {
			return text == sema.ShadowMarker || slices.Contains(sema.DeviceShadowAttributes, text)
		}, func(i int) { removeMark(p, i) })
		eachVariableUse(p, p.Info.IsDeviceShadow, func(use variableUse) { useDeviceShadow(p, use) })
	},
}

// hasShadowMarks reports whether the file or its includes may declare a device shadow.
func hasShadowMarks(p *pass.Pass) bool {
	return p.AnyFileMentions(sema.ShadowMarker) || slices.ContainsFunc(sema.DeviceShadowAttributes, p.AnyFileMentions)
}

// removeMark works on tokens, since a macro's body may hold the marker and nothing else.
func removeMark(p *pass.Pass, i int) {
	first, last := i, i
	for p.Kind(first-1) == token.LParen && p.Kind(last+1) == token.RParen {
		first, last = first-1, last+1
	}
	wrapper := p.Spelling(first - 1)
	if first < i && (strings.HasPrefix(wrapper, "__attribute") || wrapper == "__declspec") {
		first--
	} else if first < i || p.DefinesAt(i) || p.Spelling(i) != sema.ShadowMarker && !InAttributeList(p, i) {
		return
	}
	before, after := p.Tokens.At(first-1), p.Tokens.At(last+1)
	switch p.Claimed[p.Tokens.At(i).Start] = true; {
	case first == i && after.Kind == token.Comma:
		p.Remove(spans.Between(p.Tokens.At(i).Start, p.Tokens.At(i+2).Start))
	case first == i && before.Kind == token.Comma:
		p.Remove(spans.Between(before.Start, p.Tokens.At(i).End))
	case after.Kind == token.Semicolon || after.Kind == token.Comma || after.Kind == token.Assign || before.InDirective && !p.Tokens.At(first).StartsLine && after.StartsLine:
		p.Remove(spans.Between(before.End, p.Tokens.At(last).End))
	default:
		p.RemoveWord(spans.Between(p.Tokens.At(first).Start, p.Tokens.At(last).End))
	}
}

// InAttributeList reports whether token i is inside __attribute__((...)).
func InAttributeList(p *pass.Pass, i int) bool {
	const longestList = 1000
	for depth, last := 0, i; i >= 0 && depth > -2 && p.Kind(i) != token.Semicolon; {
		if last-i > longestList {
			return false
		}
		if i--; p.Kind(i) == token.RParen {
			depth++
		} else if p.Kind(i) == token.LParen {
			depth--
		}
	}
	return strings.HasPrefix(p.Spelling(i-1), "__attribute")
}

func misplacedMark(p *pass.Pass, specs []ast.Spec, d *ast.Declarator, what string) {
	if marks := p.Info.ShadowMarks(specs, d); marks != nil {
		p.Fail(report.ShadowMisuse, d, "`%s` is for global variables, and `%s` is %s", marks[0], sema.LastName(d.Name), what)
		p.Advise(d, "remove the marker, or make it a global variable")
	}
}

var notGlobal = map[sema.Kind]string{sema.Field: "a member", sema.Func: "a function", sema.Alias: "a type", sema.Variable: "a local"}

func lowerShadows(p *pass.Pass, n *ast.Declaration) {
	var lowered []*sema.Symbol
	for _, d := range n.Declarators {
		marks, symbols := p.Info.ShadowMarks(n.Specs, d), p.Info.Resolve(d.Name)
		i := slices.IndexFunc(symbols, func(s *sema.Symbol) bool { return s.Declarator == d })
		if marks == nil || i < 0 || p.InDirective(n.Start) {
			continue
		}
		switch s, space := symbols[i], p.Info.Placed(n.Specs); {
		case s.Kind != sema.Variable || s.Local:
			misplacedMark(p, n.Specs, d, notGlobal[s.Kind])
		case space != ast.SpaceNone && (marks[0] != sema.ShadowMarker || len(marks) > 1 || space == ast.SpaceShared || space == ast.SpaceManaged):
			p.Fail(report.ShadowMisuse, d, "`%s` cannot be both `%s` and `%s`", s.Name, marks[0], pass.Spelled(ast.CUDA, pass.Space(space)))
			p.Advise(d, "remove one of the two")
		case space != ast.SpaceNone:
		case sema.HasKeyword(n.Specs, "extern") && d.Init == nil:
			p.Fail(report.ShadowMisuse, d, "`%s` has internal linkage on the host as a device shadow, so it cannot be `extern`", s.Name)
			p.Advise(d, "define it here")
		case s.Template:
			misplacedMark(p, n.Specs, d, "a template")
		default:
			lowered = append(lowered, s)
		}
	}
	if lowered != nil && p.Gathered != nil {
		keepTwinsOnly(p, lowered)
	} else if lowered != nil && p.To != ast.OpenCL {
		addTwins(p, n, lowered)
	}
}

// keepTwinsOnly drops the initial values: in the kernels' file, the variable is its own twin.
func keepTwinsOnly(p *pass.Pass, shadows []*sema.Symbol) {
	for _, s := range shadows {
		d := s.Declarator
		list, isList := d.Init.(*ast.InitList)
		if array, ok := FirstStep(d).(*ast.Array); ok && array.Len == nil {
			if !isList || p.Info.SizeOf(s) == 0 {
				continue
			}
			p.Insert(array.End-1, strconv.Itoa(p.Tokens.Gaps.Length(list)))
		}
		if d.Init != nil {
			before := p.Tokens.Index(d.Init.Range().Start) - 1
			if d.Assign {
				before--
			}
			p.Remove(spans.Between(p.Tokens.At(before).End, d.End))
		}
	}
}

// FirstStep returns the step of a declarator that is nearest to its name, or nil.
func FirstStep(d *ast.Declarator) ast.Derivation {
	if len(d.Derived) == 0 {
		return nil
	}
	return d.Derived[0]
}

func addTwins(p *pass.Pass, n *ast.Declaration, shadows []*sema.Symbol) {
	if i := slices.IndexFunc(n.Specs, func(s ast.Spec) bool { return p.Text(s) == "extern" }); i >= 0 {
		p.Replace(n.Specs[i], "static")
	} else if len(shadows) < len(n.Declarators) && !sema.HasKeyword(n.Specs, "static") {
		p.Fail(report.ShadowMisuse, shadows[0].Span, "`%s` needs a declaration of its own, because it becomes static", shadows[0].Name)
		p.Advise(shadows[0].Span, "split the declaration")
	} else if !sema.HasKeyword(n.Specs, "static") {
		p.Insert(n.Start, "static ")
	}
	// Every unit that includes a header gets a twin of its own.
	var linkage []ast.Spec
	if pass.IsHeader(p.Path) {
		linkage = pass.Keywords("static")
		p.NeedToolkit(p.RuntimeHeader(), n)
	}
	if !p.HasSemicolon(n) {
		// The one that a macro supplies comes after the twins.
		p.Insert(n.End, ";")
	}
	end := p.AfterComment(n.End)
	for _, s := range shadows {
		variable := pass.Name(s.Name)
		alignment := &ast.Attribute{Name: "alignas", Args: []ast.Expr{pass.Call(pass.Name("__alignof__"), variable)}}
		specs := slices.Concat([]ast.Spec{alignment}, linkage, []ast.Spec{pass.Space(ast.SpaceGlobal)}, pass.Keywords("unsigned", "char"))
		p.Insert(end, "\n"+p.IndentAt(n.Start), pass.ArrayOf(specs, pass.Name(twinName(p, s)), pass.Call(pass.Name("sizeof"), variable)))
	}
}

// twinName is unique to the file that declares the variable, since twins would collide under relocatable device code.
func twinName(p *pass.Pass, s *sema.Symbol) string {
	path := p.Path
	if i := slices.Index(p.Info.Includes, s.Info); i >= 0 {
		path = p.Headers[i].Path
	}
	digest := fnv.New32a()
	_, _ = digest.Write([]byte(filepath.Base(path) + strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(p.TokensOf(s).Source)))
	return fmt.Sprintf("%s_device_%08x", s.Name, digest.Sum32())
}

func useDeviceShadow(p *pass.Pass, use variableUse) {
	name, access := use.name, accessOf(p, use)
	twin := twinName(p, use.symbol)
	if q, ok := name.(*ast.Qualified); ok {
		twin = p.Text(spans.Between(q.Start, q.Name.Range().Start)) + twin
	}
	execution := p.Info.ExecutionAt(name.Range().Start)
	if d, inMacro := p.Tokens.DirectiveAt(name.Range().Start); inMacro {
		execution = executionOfMacro(p, p.Spelling(d.First+2))
	}
	switch {
	case p.To != ast.OpenCL && symbolCall(p, use):
		p.Rename(name, twin)
	case access == accessSize || execution&ast.OnDevice == 0:
	case access == accessValue:
		p.Fail(report.ShadowMisuse, name, "device code uses the value of `%s`, a device shadow (declared %s), and may use only its address and size",
			use.symbol.Name, whereDeclared(p, use.symbol))
	case p.To == ast.OpenCL:
	case execution&ast.OnHost != 0:
		p.Replace(name, "KERNPORT_SHADOW(", name, ", "+twin+")")
		p.Need("shadow.h", name)
	default:
		if address, ok := use.around[0].(*ast.Unary); ok && address.Op == "&" {
			p.Replace(address, "reinterpret_cast<decltype(&", name, ")>("+twin+")")
		} else {
			p.Replace(name, "(*reinterpret_cast<decltype(&", name, ")>("+twin+"))")
		}
	}
}

func whereDeclared(p *pass.Pass, s *sema.Symbol) string {
	if s.Info != p.Info {
		return p.Where(ast.Span{})
	}
	return p.Where(s.Span)
}

// executionOfMacro says where a macro is used. One that other files or macros may use runs anywhere.
func executionOfMacro(p *pass.Pass, name string) (execution ast.Execution) {
	p.EachUse(name, func(i int) {
		if t := p.Tokens.At(i); !t.InDirective {
			execution |= p.Info.ExecutionAt(t.Start)
		} else if !p.DefinesAt(i) {
			execution |= ast.OnHost | ast.OnDevice
		}
	})
	return execution
}

// HostShadows warns of host code that uses a device variable's shadow.
var HostShadows = rule{
	Name:    "host-shadows",
	Doc:     "Points out host code that reads or writes a __device__ or __constant__ variable directly, and so gets its empty shadow.",
	Targets: pass.AnyDialect,
	Always:  true,
	Cues: &pass.Cues{Declared: func(p *pass.Pass) map[string]bool {
		return variableNames(p, func(s *sema.Symbol) bool { return hasHostShadow(p, s) })
	}},
	Stages: pass.WriteHost,
	Finish: func(p *pass.Pass) {
		eachVariableUse(p, func(s *sema.Symbol) bool { return hasHostShadow(p, s) }, func(use variableUse) {
			if p.Info.ExecutionAt(use.name.Range().Start) != ast.OnHost || p.Info.FunctionAt(use.name.Range().Start).Lambda != nil {
				return
			}
			// A function or macro may take it by reference for a symbol call; a kernel cannot.
			if call, ok := use.around[0].(*ast.Call); ok {
				if _, isLaunch := call.Fun.(*ast.Launch); !isLaunch && sema.LastName(call.Fun) != "printf" {
					return
				}
			} else if accessOf(p, use) != accessValue || symbolCall(p, use) {
				return
			}
			p.Warn(report.HostShadowUse, use.name, "host code uses `%s` directly, and gets its shadow, not the device's variable", use.symbol.Name)
		})
	},
}

// hasHostShadow reports whether host code that names a device variable gets an empty stand-in.
func hasHostShadow(p *pass.Pass, s *sema.Symbol) bool {
	space := p.Info.Placed(s.Specs)
	return (space == ast.SpaceGlobal || space == ast.SpaceConstant) && !IsConstant(s.Specs, s.Declarator)
}
