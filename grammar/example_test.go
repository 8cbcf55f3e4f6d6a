package grammar_test

import (
	"fmt"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/grammar/ast"
)

func ExampleParse() {
	source := "__global__ void scale(float *p) { p[threadIdx.x] *= 2; }\n/* never closed"
	file, problems := grammar.Parse("scale.cu", []byte(source), 0)

	kernel := file.Decls[0].(*ast.Function)
	fmt.Println(file.Dialect, kernel.Declarator.Name.(*ast.Ident).Name, source[kernel.Body.Start:kernel.Body.End])
	fmt.Println(problems[0])
	// Output:
	// CUDA scale { p[threadIdx.x] *= 2; }
	// scale.cu:2:1: error: this `/*` is never closed [unclosed]
}
