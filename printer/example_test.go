package printer_test

import (
	"fmt"
	"log"
	"os"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/printer"
)

// One kernel, built by hand, is printed in three dialects.
func Example() {
	name := func(s string) ast.Expr { return &ast.Ident{Name: s} }
	float := &ast.Keyword{Text: "float"}
	thread := &ast.Coordinate{Quantity: ast.ThreadIndex}
	mirrored := &ast.Binary{Op: "-", X: &ast.Literal{Text: "63"}, Y: thread}
	copyElement := func(to, from string, index ast.Expr) ast.Stmt {
		return &ast.ExprStmt{X: &ast.Binary{Op: "=", X: &ast.Index{X: name(to), Index: thread}, Y: &ast.Index{X: name(from), Index: index}}}
	}
	data := &ast.Param{
		Specs:      []ast.Spec{&ast.SpaceSpec{Space: ast.SpaceGlobal}, float},
		Declarator: &ast.Declarator{Name: name("data"), Derived: []ast.Derivation{&ast.Pointer{Op: "*"}}},
	}
	kernel := &ast.Function{
		Specs:      []ast.Spec{&ast.ExecutionSpec{Execution: ast.Kernel}, &ast.Keyword{Text: "void"}},
		Declarator: &ast.Declarator{Name: name("reverse"), Derived: []ast.Derivation{&ast.Signature{Params: []*ast.Param{data}}}},
		Body: &ast.Block{List: []ast.Stmt{
			&ast.Declaration{
				Specs:       []ast.Spec{&ast.SpaceSpec{Space: ast.SpaceShared}, float},
				Declarators: []*ast.Declarator{{Name: name("tile"), Derived: []ast.Derivation{&ast.Array{Len: &ast.Literal{Text: "64"}}}}},
			},
			copyElement("tile", "data", thread),
			&ast.Barrier{},
			copyElement("data", "tile", mirrored),
			&ast.Fence{Scope: ast.ScopeDevice},
		}},
	}

	for _, d := range []ast.Dialect{ast.CUDA, ast.HIP, ast.OpenCL} {
		fmt.Println("//", d)
		if err := (printer.Config{Dialect: d}).Fprint(os.Stdout, &ast.File{Decls: []ast.Stmt{kernel}}); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// // CUDA
	// __global__ void reverse(float *data) {
	//   __shared__ float tile[64];
	//   tile[threadIdx.x] = data[threadIdx.x];
	//   __syncthreads();
	//   data[threadIdx.x] = tile[63 - threadIdx.x];
	//   __threadfence();
	// }
	// // HIP
	// __global__ void reverse(float *data) {
	//   __shared__ float tile[64];
	//   tile[threadIdx.x] = data[threadIdx.x];
	//   __syncthreads();
	//   data[threadIdx.x] = tile[63 - threadIdx.x];
	//   __threadfence();
	// }
	// // OpenCL
	// __kernel void reverse(__global float *data) {
	//   __local float tile[64];
	//   tile[get_local_id(0)] = data[get_local_id(0)];
	//   barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
	//   data[get_local_id(0)] = tile[63 - get_local_id(0)];
	//   atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE,
	//                          memory_order_seq_cst, memory_scope_device);
	// }
}

func ExampleFormat() {
	style, err := printer.ParseStyle("{BasedOnStyle: Google, IndentWidth: 4}")
	if err != nil {
		log.Fatal(err)
	}
	source := "__attribute__((global)) void k(int *p){if(p){*p=1;/* set */\n}}"
	text, err := printer.Format("k.cu", []byte(source), printer.Config{Style: style})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(text))
	// Output:
	// __global__ void k(int* p) {
	//     if (p) {
	//         *p = 1; /* set */
	//     }
	// }
}

func ExampleConfig_TypeString() {
	rows := &ast.Type{
		Specs:   []ast.Spec{&ast.SpaceSpec{Space: ast.SpaceShared}, &ast.Keyword{Text: "float"}},
		Derived: []ast.Derivation{&ast.Pointer{Op: "*"}, &ast.Array{Len: &ast.Literal{Text: "16"}}},
	}
	fmt.Println(printer.Config{Dialect: ast.OpenCL}.TypeString(rows))
	fmt.Println(printer.Config{Dialect: ast.CUDA}.TypeString(rows))
	// Output:
	// __local float (*)[16] <nil>
	// float (*)[16] <nil>
}

func ExampleConfig_Fragments() {
	const source = "int n = count /* so far */ + 1;"
	file, _ := grammar.Parse("sum.cu", []byte(source), ast.CUDA)
	count := &ast.Excerpt{X: file.Decls[0].(*ast.Declaration).Declarators[0].Init}
	call := &ast.Call{Fun: &ast.Ident{Name: "publish"}, Args: []ast.Expr{
		&ast.Binary{Op: "*", X: count, Y: &ast.Coordinate{Quantity: ast.BlockSize}},
		&ast.OrderName{Order: ast.Release},
	}}
	for _, to := range []ast.Dialect{ast.CUDA, ast.HIP, ast.OpenCL} {
		fragments, _ := printer.Config{Dialect: to}.Fragments(call)
		for _, f := range fragments {
			if fmt.Print(f.Text); f.Excerpt != nil {
				fmt.Print(source[f.Excerpt.Range().Start:f.Excerpt.Range().End])
			}
		}
		fmt.Println()
	}
	// Output:
	// publish((count /* so far */ + 1) * blockDim.x, cuda::memory_order_release)
	// publish((count /* so far */ + 1) * blockDim.x, __ATOMIC_RELEASE)
	// publish((count /* so far */ + 1) * get_local_size(0), memory_order_release)
}
