package meaning

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/rules/internal/pass"
)

// IsSignature reports whether a step of a declarator makes a function.
func IsSignature(step ast.Derivation) bool {
	_, is := step.(*ast.Signature)
	return is
}

// IsConstant reports whether a declaration makes the variable itself const.
func IsConstant(specs []ast.Spec, d *ast.Declarator) bool {
	return sema.HasKeyword(specs, "constexpr") || sema.HasKeyword(specs, "const") && sema.Depth(d.Derived, false) == 0
}

// AlignsTo32 reports whether a vector type aligns to 32 bytes in HIP.
func AlignsTo32(p *pass.Pass, t sema.Type) bool {
	v, isVector := p.Info.Vector(t)
	return isVector && v.Lanes == 4 && (v.Element == "double" || strings.Contains(v.Element, "long"))
}

// IsAssignment reports whether an operator is = or a compound assignment.
func IsAssignment(op string) bool {
	return dialect.Precedence(op) == dialect.AssignmentPrecedence && strings.HasSuffix(op, "=")
}

// IsVector reports whether an expression has a vector type, or one of HIP's complex types.
func IsVector(p *pass.Pass, x ast.Expr) bool {
	t := p.Info.TypeOf(x)
	_, isVector := p.Info.Vector(t)
	return isVector || t.Is("hipComplex", "hipFloatComplex", "hipDoubleComplex")
}

func isVectorName(name string) bool {
	_, is := dialect.VectorType(name, ast.CUDA)
	return is
}
