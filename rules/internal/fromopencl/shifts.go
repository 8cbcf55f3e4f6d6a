package fromopencl

import (
	"strconv"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLShifts = rule{
	Name:    "from-opencl-shifts",
	Doc:     "Takes a shift's count modulo the width, as OpenCL does, unless the count is provably in range.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	Nodes: hooks{
		pass.On(func(c *state, b *ast.Binary) {
			if isShiftOperator(b.Op) {
				c.maskCount(b)
			}
		}),
	},
}

func isShiftOperator(op string) bool { return op == "<<" || op == ">>" || op == "<<=" || op == ">>=" }

func (c *state) maskCount(shift *ast.Binary) {
	shifted := c.facts.TypeOf(shift.X).Promoted()
	shape := sema.ShapeOf(shifted)
	certain := shape.IsInteger() && !shifted.Varies
	width := int64(shape.Bits())
	if !certain {
		if width = 32; shape.IsVector() {
			width = 8
		}
	}
	count, bounded := c.facts.RangeOf(shift.Y)
	_, literal := shift.Y.(*ast.Literal)
	switch {
	case bounded && count.Max < width:
	case certain && bounded && literal:
		c.Replace(shift.Y, strconv.FormatInt(count.Max%width, 10))
	case certain && !c.facts.Shape(shift.Y).IsVector() && !shape.IsVector():
		c.Replace(shift.Y, append(append([]any{"("}, c.operand(shift.Y)...), " & "+strconv.FormatInt(width-1, 10)+")")...)
	case certain:
		c.Need(clVectorsHeader, shift)
		c.Wrap(shift.Y, "kernport::shift_count<"+c.spellShape(shape, shift)+">(", ")")
	default:
		c.Need(clVectorsHeader, shift)
		c.Replace(shift.Y, "kernport::shift_count<decltype(", shift.X, ")>(", shift.Y, ")")
	}
}
