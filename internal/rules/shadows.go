package rules

import (
	"fmt"
	"hash/fnv"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

var shadowRules = []*rule{&deviceShadows, &hostShadows}

var deviceShadows = rule{
	Name: "device-shadows",
	Doc: "Lowers device_shadow, hip_pinned_shadow and __shadow_variable__, which today's compilers ignore or reject. " +
		"The host keeps the variable; the device gets an uninitialised twin, of which it may use the address and the size.",
	Targets: anyDialect,
	Always:  true,
	When:    (*pass).hasShadowMarks,
	Node: func(p *pass, node ast.Node) {
		switch n := node.(type) {
		case *ast.Declaration:
			p.lowerShadows(n)
		case *ast.Function:
			p.misplacedMark(n.Specs, n.Declarator, "a function")
		case *ast.Param:
			p.misplacedMark(n.Specs, n.Declarator, "a parameter")
		}
	},
	Finish: func(p *pass) {
		p.eachWord(func(_ token.Word, text string) bool {
			return text == sema.ShadowMarker || slices.Contains(sema.DeviceShadowAttributes, text)
		}, p.removeMark)
		p.eachVariableUse(p.Info.IsDeviceShadow, p.useDeviceShadow)
	},
}

func (p *pass) hasShadowMarks() bool {
	if p.shadows == nil {
		found := p.anyFileMentions(sema.ShadowMarker) || slices.ContainsFunc(sema.DeviceShadowAttributes, p.anyFileMentions)
		p.shadows = &found
	}
	return *p.shadows
}

// removeMark works on tokens, since a macro's body may hold the marker and nothing else.
func (p *pass) removeMark(i int) {
	first, last := i, i
	for p.kind(first-1) == token.LParen && p.kind(last+1) == token.RParen {
		first, last = first-1, last+1
	}
	wrapper := p.spelling(first - 1)
	if first < i && (strings.HasPrefix(wrapper, "__attribute") || wrapper == "__declspec") {
		first--
	} else if first < i || p.definesAt(i) || p.spelling(i) != sema.ShadowMarker && !p.inAttributeList(i) {
		return
	}
	before, after := p.Tokens.At(first-1), p.Tokens.At(last+1)
	switch p.claimed[p.Tokens.At(i).Start] = true; {
	case first == i && after.Kind == token.Comma:
		p.remove(between(p.Tokens.At(i).Start, p.Tokens.At(i+2).Start))
	case first == i && before.Kind == token.Comma:
		p.remove(between(before.Start, p.Tokens.At(i).End))
	case after.Kind == token.Semicolon || after.Kind == token.Comma || after.Kind == token.Assign || before.InDirective && !p.Tokens.At(first).StartsLine && after.StartsLine:
		p.remove(between(before.End, p.Tokens.At(last).End))
	default:
		p.removeWord(between(p.Tokens.At(first).Start, p.Tokens.At(last).End))
	}
}

func (p *pass) inAttributeList(i int) bool {
	const longestList = 1000
	for depth, last := 0, i; i >= 0 && depth > -2 && p.kind(i) != token.Semicolon; {
		if last-i > longestList {
			return false
		}
		if i--; p.kind(i) == token.RParen {
			depth++
		} else if p.kind(i) == token.LParen {
			depth--
		}
	}
	return strings.HasPrefix(p.spelling(i-1), "__attribute")
}

func (p *pass) misplacedMark(specs []ast.Spec, d *ast.Declarator, what string) {
	if marks := p.Info.ShadowMarks(specs, d); marks != nil {
		p.fail(report.ShadowMisuse, d, "`%s` is for global variables, and `%s` is %s", marks[0], sema.LastName(d.Name), what)
		p.advise(d, "remove the marker, or make it a global variable")
	}
}

var notGlobal = map[sema.Kind]string{sema.Field: "a member", sema.Func: "a function", sema.Alias: "a type", sema.Variable: "a local"}

func (p *pass) lowerShadows(n *ast.Declaration) {
	var lowered []*sema.Symbol
	for _, d := range n.Declarators {
		marks, symbols := p.Info.ShadowMarks(n.Specs, d), p.Info.Resolve(d.Name)
		i := slices.IndexFunc(symbols, func(s *sema.Symbol) bool { return s.Declarator == d })
		if marks == nil || i < 0 || p.inDirective(n.Start) {
			continue
		}
		switch s, space := symbols[i], p.Info.Placed(n.Specs); {
		case s.Kind != sema.Variable || s.Local:
			p.misplacedMark(n.Specs, d, notGlobal[s.Kind])
		case space != ast.SpaceNone && (marks[0] != sema.ShadowMarker || len(marks) > 1 || space == ast.SpaceShared || space == ast.SpaceManaged):
			p.fail(report.ShadowMisuse, d, "`%s` cannot be both `%s` and `%s`", s.Name, marks[0], dialect.SpellSpace(space, ast.CUDA))
			p.advise(d, "remove one of the two")
		case space != ast.SpaceNone:
		case sema.HasKeyword(n.Specs, "extern") && d.Init == nil:
			p.fail(report.ShadowMisuse, d, "`%s` has internal linkage on the host as a device shadow, so it cannot be `extern`", s.Name)
			p.advise(d, "define it here")
		case s.Template:
			p.misplacedMark(n.Specs, d, "a template")
		default:
			lowered = append(lowered, s)
		}
	}
	if lowered != nil && p.cl.text != nil {
		p.keepTwinsOnly(lowered)
	} else if lowered != nil && p.To != ast.OpenCL {
		p.addTwins(n, lowered)
	}
}

// keepTwinsOnly drops the initial values: in the kernels' file, the variable is its own twin.
func (p *pass) keepTwinsOnly(shadows []*sema.Symbol) {
	for _, s := range shadows {
		d := s.Declarator
		list, isList := d.Init.(*ast.InitList)
		if array, ok := firstStep(d).(*ast.Array); ok && array.Len == nil {
			if !isList || p.Info.SizeOf(s) == 0 {
				continue
			}
			p.insert(array.End-1, strconv.Itoa(len(list.Elems)))
		}
		if d.Init != nil {
			before := p.Tokens.Index(d.Init.Range().Start) - 1
			if d.Assign {
				before--
			}
			p.remove(between(p.Tokens.At(before).End, d.End))
		}
	}
}

func firstStep(d *ast.Declarator) ast.Derivation {
	if len(d.Derived) == 0 {
		return nil
	}
	return d.Derived[0]
}

func (p *pass) addTwins(n *ast.Declaration, shadows []*sema.Symbol) {
	if i := slices.IndexFunc(n.Specs, func(s ast.Spec) bool { return p.text(s) == "extern" }); i >= 0 {
		p.replace(n.Specs[i], "static")
	} else if len(shadows) < len(n.Declarators) && !sema.HasKeyword(n.Specs, "static") {
		p.fail(report.ShadowMisuse, shadows[0].Span, "`%s` needs a declaration of its own, because it becomes static", shadows[0].Name)
		p.advise(shadows[0].Span, "split the declaration")
	} else if !sema.HasKeyword(n.Specs, "static") {
		p.insert(n.Start, "static ")
	}
	// Every unit that includes a header gets a twin of its own.
	linkage := ""
	if isHeader(p.Path) {
		linkage = "static "
		p.needToolkit(p.runtimeHeader(), n)
	}
	end := p.afterComment(n.End)
	for _, s := range shadows {
		p.insert(end, fmt.Sprintf("\n%salignas(__alignof__(%s)) %s__device__ unsigned char %s[sizeof(%[2]s)];", p.indentAt(n.Start), s.Name, linkage, p.twinName(s)))
	}
}

// twinName is unique to the file that declares the variable, since twins would collide under relocatable device code.
func (p *pass) twinName(s *sema.Symbol) string {
	path := p.Path
	if i := slices.Index(p.Info.Includes, s.Info); i >= 0 {
		path = p.Headers[i].Path
	}
	digest := fnv.New32a()
	_, _ = digest.Write([]byte(filepath.Base(path) + strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(p.tokensOf(s).Source)))
	return fmt.Sprintf("%s_device_%08x", s.Name, digest.Sum32())
}

func (p *pass) useDeviceShadow(use variableUse) {
	name, access := use.name, p.accessOf(use)
	twin := p.twinName(use.symbol)
	if q, ok := name.(*ast.Qualified); ok {
		twin = p.text(between(q.Start, q.Name.Range().Start)) + twin
	}
	execution := p.Info.ExecutionAt(name.Range().Start)
	if d, inMacro := p.Tokens.DirectiveAt(name.Range().Start); inMacro {
		execution = p.executionOfMacro(p.spelling(d.First + 2))
	}
	switch {
	case p.To != ast.OpenCL && p.symbolCall(use):
		p.rename(name, twin)
	case access == accessSize || execution&ast.OnDevice == 0:
	case access == accessValue:
		p.fail(report.ShadowMisuse, name, "device code uses the value of `%s`, a device shadow (declared %s), and may use only its address and size",
			use.symbol.Name, p.whereDeclared(use.symbol))
	case p.To == ast.OpenCL:
	case execution&ast.OnHost != 0:
		p.replace(name, "KERNPORT_SHADOW(", name, ", "+twin+")")
		p.need("shadow.h", name)
	default:
		if address, ok := use.around[0].(*ast.Unary); ok && address.Op == "&" {
			p.replace(address, "reinterpret_cast<decltype(&", name, ")>("+twin+")")
		} else {
			p.replace(name, "(*reinterpret_cast<decltype(&", name, ")>("+twin+"))")
		}
	}
}

func (p *pass) whereDeclared(s *sema.Symbol) string {
	if s.Info != p.Info {
		return p.where(ast.Span{})
	}
	return p.where(s.Span)
}

// executionOfMacro says where a macro is used. One that other files or macros may use runs anywhere.
func (p *pass) executionOfMacro(name string) (execution ast.Execution) {
	p.eachUse(name, func(i int) {
		if t := p.Tokens.At(i); !t.InDirective {
			execution |= p.Info.ExecutionAt(t.Start)
		} else if !p.definesAt(i) {
			execution |= ast.OnHost | ast.OnDevice
		}
	})
	return execution
}

var hostShadows = rule{
	Name:    "host-shadows",
	Doc:     "Points out host code that reads or writes a __device__ or __constant__ variable directly, and so gets its empty shadow.",
	Targets: bothWays,
	Always:  true,
	Finish: func(p *pass) {
		p.eachVariableUse(p.hasHostShadow, func(use variableUse) {
			if p.Info.ExecutionAt(use.name.Range().Start) != ast.OnHost || p.Info.FunctionAt(use.name.Range().Start).Lambda != nil {
				return
			}
			// A function or macro may take it by reference for a symbol call; a kernel cannot.
			if call, ok := use.around[0].(*ast.Call); ok {
				if _, isLaunch := call.Fun.(*ast.Launch); !isLaunch && sema.LastName(call.Fun) != "printf" {
					return
				}
			} else if p.accessOf(use) != accessValue || p.symbolCall(use) {
				return
			}
			p.warn(report.HostShadowUse, use.name, "host code uses `%s` directly, and gets its shadow, not the device's variable", use.symbol.Name)
		})
	},
}

func (p *pass) hasHostShadow(s *sema.Symbol) bool {
	space := p.Info.Placed(s.Specs)
	return (space == ast.SpaceGlobal || space == ast.SpaceConstant) && !isConstant(s.Specs, s.Declarator)
}
