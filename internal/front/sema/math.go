package sema

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

// RealType returns the floating type in which an overloaded math function computes:
// float if all its real arguments are, and double if any is another number. It is
// unknown if an argument's type leaves that open.
func (in *Info) RealType(m dialect.Math, args []ast.Expr) Type {
	result := Type{Base: "float"}
	for i, arg := range args[:min(len(args), len(m.Params))] {
		switch t := in.TypeOf(arg); {
		case m.Params[i] != dialect.Real:
		case !t.IsArithmetic() || t.Varies:
			result = Type{}
		case t.IsInteger() && m.OpenCL == "pow" && i == 1:
		case !t.Is("float"):
			return Type{Base: "double"}
		}
	}
	return result
}

// typeOfMath types a call of CUDA's and HIP's math library.
func (in *Info) typeOfMath(name string, args []ast.Expr) (Type, bool) {
	m, ok := dialect.MathFunction(name)
	if !ok || in.Dialect == ast.OpenCL {
		return Type{}, false
	}
	if m.Result == dialect.Real {
		return in.RealType(m, args), true
	}
	return Type{Base: m.Result}, true
}
