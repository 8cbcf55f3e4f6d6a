package compile_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/kernport/kernport/compile"
	"github.com/kernport/kernport/grammar/ast"
)

func ExampleFiles() {
	options := compile.Options{To: ast.HIP, Product: compile.DeviceCode, Arches: []string{"gfx90"}}
	written, err := compile.Files(context.Background(), []string{"testdata/scale.cu"}, options)
	switch {
	case errors.Is(err, compile.ErrSource):
		fmt.Println("the messages went to options.Stderr")
	case err != nil:
		fmt.Println(err)
	default:
		fmt.Println("wrote", written)
	}
	// Output: "gfx90" is not an offload arch; the nearest are gfx900, gfx902, gfx904
}
