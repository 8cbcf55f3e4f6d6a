package cudahip

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var amdBuiltinStarts = []string{"__builtin_amdgcn_", "__ockl_", "__ocml_"}

var amdAssembly = rule{
	Name:    "amd-assembly",
	Doc:     "Reports AMD's inline assembly and built-in functions, which NVIDIA's GPUs cannot run.",
	Targets: pass.ToCUDA,
	Always:  true,
	Cues:    &pass.Cues{Words: meaning.AsmKeywords, Prefixes: amdBuiltinStarts},
	Nodes: hooks{
		pass.On(func(p *state, asm *ast.Asm) {
			if template, whole := meaning.StringValue(p.Pass, asm.Template); whole && strings.TrimSpace(template) == "" && p.MayRunOnDevice(asm.Start) {
				p.retypeBarrier(asm)
			} else if meaning.AMDPattern().MatchString(template) {
				p.Fail(report.InlinePTX, asm, "AMD's instruction `%s` has no CUDA equivalent", strings.TrimSpace(meaning.AMDPattern().FindString(template)))
				p.Advise(asm, "write it in C++, or guard it with #ifdef __HIP_PLATFORM_AMD__")
			}
		}),
	},
	Finish: func(p *state) {
		p.EachWord(func(w token.Word, text string) bool {
			return p.Words[w] == nil && slices.ContainsFunc(amdBuiltinStarts, func(start string) bool { return strings.HasPrefix(text, start) })
		}, func(i int) {
			if t := p.Tokens.At(i); !p.Claimed[t.Start] && p.Kind(i+1) == token.LParen {
				p.Fail(report.NoEquivalent, t, "`%s` has no CUDA equivalent", p.Spelling(i))
			}
		})
	},
}

// registerClasses gives CUDA's constraint for a value of each type.
var registerClasses = map[string]string{
	"short": "h", "unsigned short": "h", "int": "r", "unsigned": "r", "float": "f", "double": "d",
	"long": "l", "unsigned long": "l", "long long": "l", "unsigned long long": "l",
}

// retypeBarrier gives the operands of an empty asm CUDA's register classes, which go by type.
func (p *state) retypeBarrier(asm *ast.Asm) {
	operands := meaning.AsmOperands(asm)
	constraints := make([]string, len(operands))
	for i, operand := range operands {
		written, _ := meaning.StringValue(p.Pass, operand.Constraint)
		if !strings.ContainsAny(written, "vs") {
			continue
		}
		t := p.Info.TypeOf(operand.X)
		class := registerClasses[t.Base().Name()]
		if t.IsDerived() {
			class = "l"
		}
		if class == "" || t.Varies {
			p.Replace(asm, asm.Keyword+` volatile("" ::: "memory")`, spans.Between(p.closingParenthesis(asm), asm.End))
			p.Warn(report.Differs, operand, "CUDA needs the type of this operand, so the empty asm no longer holds it in a register")
			return
		}
		constraints[i] = strings.TrimRight(written, "vs") + class
	}
	for i, operand := range operands {
		if constraints[i] != "" {
			p.Replace(operand.Constraint, strconv.Quote(constraints[i]))
		}
	}
}

// closingParenthesis returns the offset after a statement's last parenthesis.
func (p *state) closingParenthesis(n ast.Node) ast.Pos {
	last := p.Tokens.Index(n.Range().End) - 1
	if p.Kind(last) == token.Semicolon {
		last--
	}
	return p.Tokens.At(last).End
}
