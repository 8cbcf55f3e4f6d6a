package translate_test

import (
	"fmt"
	"log"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/translate"
)

func ExampleStandalone() {
	source := `#include <cuda_runtime.h>
__global__ void __launch_bounds__(256, 2) idle() {}
int main() { return cudaDeviceSynchronize(); }
`
	result, err := translate.Standalone("idle.cu", []byte(source), translate.Options{To: ast.HIP})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", result.Files[0].Text)
	for _, d := range result.Diagnostics {
		fmt.Println(d.Position, d.Severity, d.Name)
	}
	// Output:
	// #include <hip/hip_runtime.h>
	// __global__ void __launch_bounds__(256) idle() {}
	// int main() { return hipDeviceSynchronize(); }
	// idle.cu:2:17 warning launch-bounds
}

func ExampleNewSet() {
	set, err := translate.NewSet([]string{"../testdata/examples/saxpy.cu"}, translate.Options{To: ast.HIP})
	if err != nil {
		log.Fatal(err)
	}
	for result := range set.Results() {
		fmt.Println(result.From, result.Files[0].Path, result.Failed())
	}
	// Output: CUDA saxpy.hip false
}

func ExampleNewTreeSet() {
	tree := translate.Tree{Root: "../testdata", Paths: []string{"examples/saxpy.cu"}, KeepNames: true}
	set, err := translate.NewTreeSet(tree, translate.Options{To: ast.HIP})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Outputs())
	// Output: [examples/saxpy.cu]
}
