package toopencl

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/gather"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/survey"
	"github.com/kernport/kernport/rules/internal/pass"
	"github.com/kernport/kernport/rules/internal/toopencl/templates"
)

// An instantiation is what became of a unit's templates.
type instantiation struct {
	isInstantiated bool
	kernels        []templates.Kernel
	// fixedFlags holds the macros that the host's build must have as the translation had them.
	fixedFlags []string
	// obstacle says why the templates stay.
	obstacle *note
}

var templateInstances = rule{
	Name: "template-instances",
	Doc: "Writes a copy of a template for each of its instances, such as reduce_float_256, so that the kernels can be OpenCL C. " +
		"If one instance is not certain, all templates stay.",
	Targets: pass.OpenCL,
	Stages:  pass.Instantiate,
	When:    pass.Mentioning[*state]("template", "numeric_limits"),
	Start: func(p *state) {
		text, u := p.cl.text, p.Unit
		var borrowed []*unit.Unit
		defer func() {
			for _, other := range borrowed {
				other.Release()
			}
		}()
		parse := func(source string) *unit.Unit {
			other := p.Loader.BorrowAlone(p.Path, source, p.Detail())
			borrowed = append(borrowed, other)
			other.Parse(ast.CUDA)
			return other
		}
		isIdle := func(pos ast.Pos) bool { return text.Idle(pos) != nil }
		if len(p.Frozen) > 0 || !p.hasDeviceTemplates() {
			return
		}
		if p.Tokens.Gaps != nil {
			pass.EachNode(p.Pass, p.needDeviceTables)
		}
		expansions, opened := templates.Expand(u, isIdle)
		if expansions != nil {
			text, _ = text.Edit(expansions, p.Tokens.LineEnd()) // they do not overlap
			u = parse(text.Source)
		}
		result, obstacle := templates.Instantiate(u, templates.Options{
			Parse: parse, IsIdle: isIdle, InUnit: text.InFirstUnit, Opened: opened, IsReserved: isReservedForKernel, HasHost: p.cl.whole(),
			IsOwn: func(pos ast.Pos) bool { return p.isOwnText(text, pos) },
		})
		if launch := p.findHostOnlyUse(); launch != nil && obstacle == nil {
			p.cl.obstacle = launch
			return
		}
		if obstacle != nil {
			place := text.Origin(obstacle.Start)
			entry := report.Entry{Kind: report.NoOpenCL, Severity: diag.Error, Span: spans.Between(place.Offset, place.Offset+1)}
			entry.Message = "OpenCL C has no templates, and " + obstacle.Reason
			p.cl.obstacle = &note{Entry: entry, file: place.File}
			return
		}
		if result.Edits == nil {
			return
		}
		for i := range result.Edits {
			result.Edits[i].Rule = p.Rule.Name
		}
		for _, use := range result.Idle {
			p.Log.Error(report.NoOpenCL, use, "templates are instantiated for the branches that the -D flags take")
		}
		if expansions != nil {
			// The edits are to another text than that of the pass's gaps.
			p.Tables = nil
		}
		p.cl.text, p.Edits = text, append(p.Edits, result.Edits...)
		p.cl.instantiation = instantiation{isInstantiated: true, kernels: result.Kernels, fixedFlags: result.Flags}
	},
}

// needDeviceTables asks for all the tokens of a template that may be copied.
func (p *state) needDeviceTables(t *ast.Template) {
	for _, gap := range p.Tokens.Gaps.Within(t.Span) {
		if f := p.Info.FunctionAt(gap.Start); f == nil || p.Info.Runs(f) != ast.OnHost {
			p.NeedTablesIn(t)
		}
	}
}

// findHostOnlyUse looks for what may instantiate a kernel in the branches that only the host's compiler takes, which the gathered text lacks.
func (p *state) findHostOnlyUse() *note {
	launching := sync.OnceValue(p.launchingNames)
	for _, file := range p.cl.file.IncludedFiles() {
		for _, c := range file.Conditionals() {
			host, device := p.takenUnderClaims(file, c, survey.HostPass), p.takenUnderClaims(file, c, survey.DevicePass)
			for i, b := range c.Branches {
				if !host[i] || device[i] {
					continue
				}
				for _, t := range file.Tokens[b.First:b.Limit] {
					if word := file.Words[t.Word]; launching()[word] {
						entry := report.Entry{Kind: report.NoOpenCL, Severity: diag.Error, Span: t.Span}
						entry.Message = "OpenCL C has no templates, and only the host's compiler sees this use of `" + word + "`"
						return &note{Entry: entry, file: gather.File{Path: p.cl.file.PathOf(file), Tokens: file}}
					}
				}
			}
		}
	}
	return nil
}

// launchingNames returns the kernel templates, and the templates and macros that lead to one.
func (p *state) launchingNames() map[string]bool {
	users, found := map[string][]string{}, map[string]bool{}
	var work []string
	add := func(name string, tokens []token.Token) {
		for _, t := range tokens {
			if word := p.Tokens.Words[t.Word]; word != "" {
				users[word] = append(users[word], name)
			}
		}
	}
	for _, s := range p.Info.Members {
		if s.IsTemplate() && s.Kind == sema.Func && p.Info.Execution(s.Specs)&ast.Kernel != 0 {
			work = append(work, s.Name)
		} else if s.IsTemplate() && s.Node != nil {
			add(s.Name, p.Tokens.Within(s.Node.Range()))
		}
	}
	for _, def := range p.Macros[0].All {
		add(def.Name, def.Body)
	}
	for ; len(work) > 0; work = work[1:] {
		if !found[work[0]] {
			found[work[0]], work = true, append(work, users[work[0]]...)
		}
	}
	return found
}

// hasDeviceTemplates spares the units whose templates are all for the host. A header's may have any instances.
func (p *state) hasDeviceTemplates() bool {
	if !p.cl.whole() && pass.IsHeader(p.Path) {
		return false
	}
	found := p.Mentions("numeric_limits") || slices.ContainsFunc(p.Macros[0].All, func(def *macro.Definition) bool {
		return slices.ContainsFunc(def.Body, func(t token.Token) bool { return p.Tokens.Words[t.Word] == "template" })
	})
	return found || slices.ContainsFunc(p.Info.Members, func(s *sema.Symbol) bool {
		return s.Template && (s.Kind != sema.Func || p.Info.Execution(s.Specs)&^ast.OnHost != 0 || sema.HasKeyword(s.Specs, "constexpr"))
	})
}

// withObstacle gives the error that templates are left the place and the cause of that.
func (a attempt) withObstacle(reason note) note {
	if a.obstacle != nil && strings.HasPrefix(a.obstacle.Message, reason.Message) {
		return *a.obstacle
	}
	return reason
}

var hostInstances = rule{
	Name:    "host-instances",
	Doc:     "Ends the host code with the kernel that each instance has become. Its compiler refuses a launch of any other instance.",
	Targets: pass.OpenCL,
	Stages:  pass.WriteHost,
	When:    func(p *state) bool { return p.cl.kernels != nil },
	Finish: func(p *state) {
		text := "\n// The instances of kernel templates that " + p.Program.Stem + p.cl.extension + " has.\n"
		for _, k := range p.cl.kernels {
			text += "KERNPORT_INSTANCE(" + k.Name + ", " + k.Function + ");\n"
		}
		end := ast.Pos(len(p.Tokens.Source))
		if !strings.HasSuffix(p.Tokens.Source, "\n") {
			text = "\n" + text
		}
		p.Edits = append(p.Edits, p.EditOf(spans.Between(end, end), text))
	},
}

// flagChecks returns the lines that refuse a host build whose -D flags would give other instances.
// The first must come before any header can define a macro, and the second need the runtime.
func (p *state) flagChecks() (undefined, defined string) {
	given := p.Loader.Alone(p.Path, "").Macros[1:]
	for _, flag := range p.cl.fixedFlags {
		if defs := given.Lookup(flag); defs != nil {
			value, _ := given.Expand(defs[0].File, defs[0].Body)
			defined += "KERNPORT_FIXED_FLAG(" + flag + ", " + strconv.Quote(macro.Join(value)) + ");\n"
		} else {
			undefined += "#ifdef " + flag + "\n#error \"the kernels were translated without " + flag + ": translate again with the -D flags of this build\"\n#endif\n"
		}
	}
	return undefined, defined
}
