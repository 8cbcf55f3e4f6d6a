package meaning

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/ptx"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var (
	// PTX has types after dots and semicolons after instructions, which host assembly lacks.
	ptxPattern = lazy.Regexp(`\w\.([bsuf](8|16|32|64)|pred|sync|gl|cta|sys|async|global|shared)\b|^\s*(trap|exit|pmevent|brkpt)\b[^;]*;`)
	// AMDPattern finds an instruction of AMD's GPUs.
	AMDPattern = lazy.Regexp(`(^|\s)(v|s|ds|flat|global|buffer)_[a-z]\w+`)
)

// AsmKeywords start an asm statement.
var AsmKeywords = []string{"asm", "__asm", "__asm__"}

// InlinePTX turns inline PTX into C++.
var InlinePTX = rule{
	Name:    "inline-ptx",
	Doc:     "Writes common inline PTX as C++ that computes the same. Other PTX is an error.",
	Targets: []ast.Dialect{ast.HIP, ast.OpenCL},
	Always:  true,
	Cues:    &pass.Cues{Words: AsmKeywords},
	Stages:  pass.PrepareCXX,
	When:    pass.Mentioning[*pass.Pass](AsmKeywords...),
	Nodes: hooks{
		pass.On(func(p *pass.Pass, asm *ast.Asm) {
			template, whole := StringValue(p, asm.Template)
			onDevice := p.ExecutionOf(asm.Start)&(ast.OnHost|ast.OnDevice) == ast.OnDevice || InDeviceBranch(p, asm.Start)
			switch {
			case whole && strings.TrimSpace(template) == "":
				compilerBarrier(p, asm)
			case AMDPattern().MatchString(template), !onDevice && !ptxPattern().MatchString(template):
			case ptx.MissingFeature(template) != "":
				p.Fail(report.NoEquivalent, asm, "%s no %s equivalent", ptx.MissingFeature(template), p.To)
				p.Advise(asm, "put it under #if __CUDA_ARCH__ >= 900, with an #else for older GPUs, which is then the branch taken")
			case !whole:
				p.Fail(report.InlinePTX, asm, "this inline PTX is built by a macro, so it cannot be translated")
			default:
				lowerPTX(p, asm, template)
			}
		}),
	},
}

// compilerBarrier gives an empty asm the register class that AMD's backend knows. x86 knows it too.
func compilerBarrier(p *pass.Pass, asm *ast.Asm) {
	for _, operand := range AsmOperands(asm) {
		if constraint, _ := StringValue(p, operand.Constraint); strings.ContainsAny(constraint, "hrlfd") && p.MayRunOnDevice(asm.Start) {
			p.Replace(operand.Constraint, strconv.Quote(strings.TrimRight(constraint, "hrlfd")+"v"))
		}
	}
}

// AsmOperands returns an asm statement's outputs, then its inputs.
func AsmOperands(asm *ast.Asm) []*ast.AsmOperand {
	return slices.Concat(asm.Sections[:min(len(asm.Sections), 2)]...)
}

func lowerPTX(p *pass.Pass, asm *ast.Asm, template string) {
	written := AsmOperands(asm)
	operands := make([]ptx.Operand, len(written))
	for i, operand := range written {
		constraint, whole := StringValue(p, operand.Constraint)
		if !whole || operand.X == nil {
			p.Fail(report.InlinePTX, asm, "the operands of this inline PTX are built by a macro, so it cannot be translated")
			return
		}
		operands[i] = ptx.Operand{Name: operand.Name, Constraint: constraint}
	}
	options := ptx.Options{NativeWarp: p.NativeWarp, InKernel: p.Info.ExecutionAt(asm.Start)&ast.Kernel != 0}
	if p.To == ast.HIP && carrySteps(template) != nil && chainsCarries(p.Tokens) {
		options.Carry = carryVariable
	}
	lowered, err := ptx.Lower(template, operands, options)
	if unsupported := (*ptx.UnsupportedError)(nil); errors.As(err, &unsupported) {
		reason := ""
		if unsupported.Reason != "" {
			reason = ": " + unsupported.Reason
		}
		p.Fail(report.InlinePTX, asm, "inline PTX `%s` has no %s equivalent%s", unsupported.Instruction, p.To, reason)
		return
	}
	if len(lowered.Statements) == 0 && len(written) == 0 {
		p.Replace(asm.Template, `""`)
		return
	}
	pieces, uses := statementPieces(p, asm, lowered, written)
	for i, operand := range written {
		if uses[i] != 1 && HasEffects(operand.X) {
			p.Fail(report.InlinePTX, operand.X, "this operand has side effects, and the C++ for the PTX would not evaluate it exactly once")
			p.Advise(operand.X, "put it in a variable first")
			return
		}
	}
	p.Replace(asm, pieces...)
	for _, header := range lowered.Headers {
		if p.Need(header, asm); strings.Contains(header, "warp") && p.To == ast.HIP {
			DependsOnLanes(p, asm)
		}
	}
	if lowered.Multiplies {
		warnOfPlainProduct(p, asm)
	}
	for _, caveat := range lowered.Caveats {
		p.Caveat(asm, caveat)
	}
}

// statementPieces lays the statements out as one, and counts the uses of each operand.
func statementPieces(p *pass.Pass, asm *ast.Asm, lowered ptx.Lowered, operands []*ast.AsmOperand) (pieces []any, uses []int) {
	uses = make([]int, len(operands))
	braced := lowered.Scoped || len(lowered.Statements) != 1
	terminated := p.HasSemicolon(asm)
	open, separator, end := "{\n"+p.IndentAt(asm.Start)+"  ", "\n"+p.IndentAt(asm.Start)+"  ", "\n"+p.IndentAt(asm.Start)+"}"
	if p.InDirective(asm.Start) || !terminated {
		open, separator, end = "do { ", " ", " } while (0)"
	}
	for i, statement := range lowered.Statements {
		if i > 0 {
			pieces = append(pieces, separator)
		}
		for j, piece := range statement {
			if piece.Operand < 0 {
				pieces = append(pieces, piece.Text)
				continue
			}
			uses[piece.Operand]++
			if x := operands[piece.Operand].X; isWholeArgument(statement, j) && !IsComma(x) || isAssigned(statement, j) && isDereference(x) {
				pieces = append(pieces, x)
			} else {
				pieces = append(pieces, p.Operand(x)...)
			}
		}
		if braced {
			pieces = append(pieces, ";")
		}
	}
	if braced {
		pieces = slices.Concat([]any{open}, pieces, []any{end})
	}
	if terminated && (!braced || strings.HasPrefix(open, "do")) {
		pieces = append(pieces, ";")
	}
	return pieces, uses
}

func isWholeArgument(statement []ptx.Piece, i int) bool {
	if i == 0 || i+1 == len(statement) {
		return false
	}
	before, after := statement[i-1].Text, statement[i+1].Text
	return (strings.HasSuffix(before, "(") || strings.HasSuffix(before, ", ")) && (strings.HasPrefix(after, ")") || strings.HasPrefix(after, ","))
}

func isAssigned(statement []ptx.Piece, i int) bool {
	return i == 0 && len(statement) > 1 && strings.HasPrefix(statement[1].Text, " = ")
}

func isDereference(x ast.Expr) bool {
	unary, ok := x.(*ast.Unary)
	return ok && unary.Op == "*"
}

// IsComma reports whether an expression is made by the comma operator.
func IsComma(x ast.Expr) bool {
	binary, ok := x.(*ast.Binary)
	return ok && binary.Op == ","
}

// HasEffects reports whether an expression assigns or steps. Calls are taken to be accessors or casts.
func HasEffects(x ast.Expr) (found bool) {
	ast.Walk(x, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Unary:
			found = found || n.Op == "++" || n.Op == "--"
		case *ast.Binary:
			found = found || IsAssignment(n.Op)
		}
		return !found
	})
	return found
}

// StringValue returns the text of adjacent strings, through macros. It is whole if nothing else is among them.
func StringValue(p *pass.Pass, x ast.Expr) (text string, whole bool) {
	tokens := slices.DeleteFunc(slices.Clone(p.Tokens.Within(x.Range())), func(t token.Token) bool {
		return t.InDirective && !p.InDirective(x.Range().Start)
	})
	expansion, err := p.Macros.Expand(p.Tokens, tokens)
	whole = err == nil && len(tokens) == len(p.Tokens.Within(x.Range()))
	var value strings.Builder
	for _, t := range expansion {
		if whole = whole && t.Kind == token.String; t.Kind == token.String {
			value.WriteString(token.Unquote(t.Text))
		}
	}
	return value.String(), whole
}
