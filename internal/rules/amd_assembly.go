package rules

import (
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

var amdAssembly = rule{
	Name:    "amd-assembly",
	Doc:     "Reports AMD's inline assembly and built-in functions, which NVIDIA's GPUs cannot run.",
	Targets: toCUDA,
	Always:  true,
	Node: func(p *pass, node ast.Node) {
		if asm, ok := node.(*ast.Asm); ok {
			if template, whole := p.stringValue(asm.Template); whole && strings.TrimSpace(template) == "" && p.mayRunOnDevice(asm.Start) {
				p.retypeBarrier(asm)
			} else if amdPattern().MatchString(template) {
				p.fail(report.InlinePTX, asm, "AMD's instruction `%s` has no CUDA equivalent", strings.TrimSpace(amdPattern().FindString(template)))
				p.advise(asm, "write it in C++, or guard it with #ifdef __HIP_PLATFORM_AMD__")
			}
		}
	},
	Finish: func(p *pass) {
		p.eachWord(func(w token.Word, text string) bool {
			return p.words[w] == nil && (strings.HasPrefix(text, "__builtin_amdgcn_") || strings.HasPrefix(text, "__ockl_") || strings.HasPrefix(text, "__ocml_"))
		}, func(i int) {
			if t := p.Tokens.At(i); !p.claimed[t.Start] && p.kind(i+1) == token.LParen {
				p.fail(report.NoEquivalent, t, "`%s` has no CUDA equivalent", p.spelling(i))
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
func (p *pass) retypeBarrier(asm *ast.Asm) {
	operands := asmOperands(asm)
	constraints := make([]string, len(operands))
	for i, operand := range operands {
		written, _ := p.stringValue(operand.Constraint)
		if !strings.ContainsAny(written, "vs") {
			continue
		}
		t := p.Info.TypeOf(operand.X)
		class := registerClasses[t.Base]
		if len(t.Derived) > 0 {
			class = "l"
		}
		if class == "" || t.Varies {
			p.replace(asm, asm.Keyword+` volatile("" ::: "memory")`, between(p.closingParenthesis(asm), asm.End))
			p.warn(report.Differs, operand, "CUDA needs the type of this operand, so the empty asm no longer holds it in a register")
			return
		}
		constraints[i] = strings.TrimRight(written, "vs") + class
	}
	for i, operand := range operands {
		if constraints[i] != "" {
			p.replace(operand.Constraint, strconv.Quote(constraints[i]))
		}
	}
}

// closingParenthesis returns the offset after a statement's last parenthesis.
func (p *pass) closingParenthesis(n ast.Node) ast.Pos {
	return n.Range().Start + ast.Pos(strings.LastIndexByte(p.text(n), ')')+1)
}
