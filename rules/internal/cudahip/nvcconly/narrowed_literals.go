package nvcconly

import (
	"math"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/spans"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/rules/internal/pass"
)

type integerRange struct {
	min int64
	max uint64
}

var integerRanges = map[string]integerRange{
	"char": {math.MinInt8, math.MaxInt8}, "signed char": {math.MinInt8, math.MaxInt8}, "unsigned char": {0, math.MaxUint8},
	"short": {math.MinInt16, math.MaxInt16}, "unsigned short": {0, math.MaxUint16},
	"int": {math.MinInt32, math.MaxInt32}, "unsigned": {0, math.MaxUint32},
	"long": {math.MinInt64, math.MaxInt64}, "unsigned long": {0, math.MaxUint64},
	"long long": {math.MinInt64, math.MaxInt64}, "unsigned long long": {0, math.MaxUint64},
}

// castNarrowedLiterals mends {0xffffffff} in an array of int on the device, which the host's compiler never saw under nvcc.
// It reads tokens, since a long table may have no tree.
func castNarrowedLiterals(p *pass.Pass, n *ast.Declaration) {
	for _, d := range n.Declarators {
		if d.Init == nil || dimensions(d) == 0 || p.Info.ExecutionAt(n.Start)&ast.OnDevice == 0 && p.Info.Placed(n.Specs) == ast.SpaceNone {
			continue
		}
		element := p.Info.Declared(n.Specs, d.Derived[dimensions(d):])
		fits, isInteger := integerRanges[element.Name()]
		if !isInteger || element.Varies {
			continue
		}
		depth := 0
		for i, end := p.Tokens.Index(d.Init.Range().Start), p.Tokens.Index(d.End); i < end; i++ {
			switch p.Kind(i) {
			case token.LParen:
				depth++
			case token.RParen:
				depth--
			case token.Number:
				if literal, ok := outOfRange(p, i, fits); ok && depth == 0 {
					p.Wrap(literal, "("+element.Name()+")", "")
				}
			}
		}
	}
}

// outOfRange returns number i with its sign, if it is a whole value of a list and does not fit.
func outOfRange(p *pass.Pass, i int, fits integerRange) (ast.Span, bool) {
	first := i
	if p.Kind(i-1) == token.Sign && p.Tokens.Text(p.Tokens.At(i-1).Span) == "-" {
		first--
	}
	if before, after := p.Kind(first-1), p.Kind(i+1); before != token.Comma && before != token.LBrace || after != token.Comma && after != token.RBrace {
		return ast.Span{}, false
	}
	value, ok := token.Unsigned(p.Tokens.Text(p.Tokens.At(i).Span))
	limit := fits.max
	if first < i {
		limit = uint64(-(fits.min + 1)) + 1
	}
	return spans.Between(p.Tokens.At(first).Start, p.Tokens.At(i).End), ok && value > limit
}
