package rtc

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// Strings translates the kernels in strings.
var Strings = pass.Rule[*pass.Pass]{
	Name: "source-in-string",
	Doc: "Translates the kernel source in the strings of a program that uses NVRTC or hiprtc, and brings in the support headers that its kernels need. " +
		"In other programs it points such source out, as it does PTX. Any other argument that a macro only turns into a string stays as it is.",
	Targets: pass.BothWays,
	Always:  true,
	Cues:    &pass.Cues{Match: quotingMacros, EveryFile: true},
	Nodes: []pass.Hook[*pass.Pass]{
		pass.On(func(p *pass.Pass, call *ast.Call) {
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
				if onlyQuotes(p, def, param) {
					quotedArgument(p, span)
					p.Frozen = p.Frozen.With(span)
				}
			}
		}),
	},
	Finish: func(p *pass.Pass) {
		if p.From == p.To {
			return
		}
		if !compilesAtRunTime(p) {
			checkStrings(p)
			return
		}
		kernels, others := assemble(p, findChains(p))
		for _, c := range kernels {
			translateKernels(p, &c.text)
		}
		for _, c := range others {
			if !checkData(p, c.start(p), string(c.value)) {
				translatePiece(p, &c.text)
			}
		}
		includeSupport(p)
	},
}

func compilesAtRunTime(p *pass.Pass) bool {
	return p.From != p.To && !p.InString && p.Survey.CompilesAtRunTime()
}

func quotedArgument(p *pass.Pass, span ast.Span) {
	if code := p.Tokens.Code(span); compilesAtRunTime(p) && holdsSource(code) && p.MayEdit(span.Start) && !p.Native.Has(span.Start) {
		var t text
		t.addSpelled(p.Tokens.Source, span, &literal{isOneLine: true})
		translateKernels(p, &t)
	} else if p.From != p.To {
		checkData(p, span, code)
	}
}

func checkStrings(p *pass.Pass) {
	tokens := p.Tokens.Tokens
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Kind != token.String {
			continue
		}
		first, text := tokens[i], strings.Builder{}
		for ; p.Kind(i+1) == token.String; i++ {
			text.WriteString(token.Unquote(p.Text(tokens[i])))
		}
		if last := p.Text(tokens[i]); text.Len() > 0 || strings.ContainsAny(last, "_.-") {
			checkData(p, first.Span, text.String()+token.Unquote(last))
		}
	}
}

// checkData reports a string that stays as it is, if that matters.
func checkData(p *pass.Pass, at ast.Span, text string) (isReported bool) {
	switch {
	case holdsSource(text):
		p.Warn(report.SourceInString, at, "this string holds kernel source, which is not translated, since no input compiles any at run time")
		p.Advise(at, "if the program does, translate its files together")
	case p.To == ast.HIP && (strings.Contains(text, ".visible .entry") || strings.Contains(text, ".target sm_")):
		p.Warn(report.SourceInString, at, "this string holds PTX, which AMD GPUs cannot load")
	default:
		return strings.HasPrefix(text, "-") && checkOption(p, at, text)
	}
	return true
}

func holdsSource(text string) bool {
	return holdsDeclaration(text, "__global__") || holdsDeclaration(text, "__device__")
}

// holdsDeclaration tells source from a message that mentions a keyword: in source, a type follows it.
func holdsDeclaration(text, keyword string) bool {
	before, rest, found := strings.Cut(text, keyword)
	return found && (strings.HasPrefix(strings.TrimSpace(rest), "void") || strings.Contains(before, `extern "C"`) ||
		strings.Contains(rest, "(") && strings.ContainsAny(rest, "{;"))
}

// onlyQuotes reports whether a macro uses a parameter for nothing but a string.
func onlyQuotes(p *pass.Pass, def *macro.Definition, param int) (quoted bool) {
	// A macro that only hands its argument to such a macro has it expanded first.
	if body := def.Body; len(body) == 4 && def.Param(body[2]) == param && body[1].Kind == token.LParen && compilesAtRunTime(p) {
		if inner := p.Macros.Lookup(def.File.Spelling(body[0])); len(inner) == 1 && inner[0].Function && len(p.Macros.Lookup(def.Name)) == 1 {
			def, param = inner[0], 0
		}
	}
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
