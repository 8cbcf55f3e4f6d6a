package cudahip

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var sourceInStrings = rule{
	Name: "source-in-string",
	Doc: "Points out kernel source, PTX and compiler options that are held in strings. An argument that a macro only " +
		"turns into a string stays as it is.",
	Targets: pass.BothWays,
	Always:  true,
	Cues:    &pass.Cues{Match: quotingMacros, EveryFile: true},
	Nodes: hooks{
		pass.On(func(p *state, call *ast.Call) {
			id, ok := call.Fun.(*ast.Ident)
			if !ok || len(call.Args) == 0 {
				return
			}
			def := p.Macros.At(id.Name, id.Start)
			if def == nil || !def.Function {
				return
			}
			for param, arg := range call.Args[:min(len(call.Args), len(def.Params))] {
				span := arg.Range()
				if def.Variadic && param == len(def.Params)-1 {
					span.End = call.End - 1
				}
				if p.onlyQuotes(def, param) {
					p.checkString(span, p.Tokens.Code(span))
					p.Frozen = p.Frozen.With(span)
				}
			}
		}),
	},
	Finish: func(p *state) {
		tokens := p.Tokens.Tokens
		for i := 0; i < len(tokens); i++ {
			if tokens[i].Kind != token.String {
				continue
			}
			first, text := tokens[i], strings.Builder{}
			for ; p.Kind(i+1) == token.String; i++ {
				text.WriteString(meaning.Unquote(p.Text(tokens[i])))
			}
			if last := p.Text(tokens[i]); text.Len() > 0 || strings.ContainsAny(last, "_.-") {
				p.checkString(first.Span, text.String()+meaning.Unquote(last))
			}
		}
		if p.From == p.To || slices.ContainsFunc(p.Log.Entries, func(e report.Entry) bool { return e.Message == holdsSource }) {
			return
		}
		p.EachUse(programMakers[p.Source()], func(i int) {
			p.Warn(report.SourceInString, tokens[i], "the source that this call compiles is not translated")
			p.Advise(tokens[i], "translate that source too")
		})
	},
}

const holdsSource = "this string holds kernel source, which is not translated"

var (
	programMakers = map[ast.Dialect]string{ast.CUDA: "nvrtcCreateProgram", ast.HIP: "hiprtcCreateProgram"}
	vendorOptions = strings.Fields("-arch --gpu-architecture --offload-arch --fmad --use_fast_math -rdc " +
		"--relocatable-device-code --maxrregcount -default-device -lineinfo")
)

func (p *state) checkString(at ast.Span, text string) {
	isOption := func(option string) bool { return strings.HasPrefix(text, option) }
	switch {
	case p.From == p.To:
	case holdsDeclaration(text, "__global__"), holdsDeclaration(text, "__device__"):
		p.Warn(report.SourceInString, at, holdsSource)
	case p.To == ast.HIP && (strings.Contains(text, ".visible .entry") || strings.Contains(text, ".target sm_")):
		p.Warn(report.SourceInString, at, "this string holds PTX, which AMD GPUs cannot load")
	case isOption("-") && slices.ContainsFunc(vendorOptions, isOption) && (p.Mentions("nvrtcCompileProgram") || p.Mentions("hiprtcCompileProgram")):
		p.Warn(report.SourceInString, at, "this option for run-time compilation is not translated")
		p.Advise(at, "give the target compiler's own option")
	}
}

// holdsDeclaration tells source from a message that mentions a keyword: in source, a type follows it.
func holdsDeclaration(text, keyword string) bool {
	before, rest, found := strings.Cut(text, keyword)
	return found && (strings.HasPrefix(strings.TrimSpace(rest), "void") || strings.Contains(before, `extern "C"`) ||
		strings.Contains(rest, "(") && strings.ContainsAny(rest, "{;"))
}

// onlyQuotes reports whether a macro uses a parameter for nothing but a string.
func (p *state) onlyQuotes(def *macro.Definition, param int) (quoted bool) {
	for i, t := range def.Body {
		if def.Param(t) == param {
			if quoted = i > 0 && def.Body[i-1].Kind == token.Hash; !quoted {
				return false
			}
		}
	}
	// Under another #if, the same macro may run its argument.
	return quoted && len(p.Macros.Lookup(def.Name)) == 1
}

// quotingMacros accepts the macros that make strings, in a file where those may hold PTX or a compiler's options.
func quotingMacros(p *pass.Pass) func(string) bool {
	if !slices.ContainsFunc([]string{"visible", "target", "nvrtcCompileProgram", "hiprtcCompileProgram"}, p.Mentions) {
		return nil
	}
	return func(name string) bool {
		return slices.ContainsFunc(p.Macros.Lookup(name), func(def *macro.Definition) bool {
			return slices.ContainsFunc(def.Body, func(t token.Token) bool { return t.Kind == token.Hash })
		})
	}
}
