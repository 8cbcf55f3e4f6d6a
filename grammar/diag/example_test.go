package diag_test

import (
	"fmt"

	"github.com/kernport/kernport/grammar/diag"
)

func ExampleDiagnostic_Detail() {
	d := diag.Diagnostic{
		Position: diag.Position{File: "scan.cu", Line: 41, Column: 3},
		Length:   3, Severity: diag.Error, Name: "inline-ptx",
		Message: "inline PTX `vabsdiff4` has no HIP equivalent",
		Advice:  "write it in C++",
		Source:  `  asm("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;"`, SourceColumn: 1,
	}
	fmt.Print(d.Detail())
	// Output:
	// scan.cu:41:3: error: inline PTX `vabsdiff4` has no HIP equivalent [inline-ptx]
	//    41 |   asm("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;"
	//       |   ^~~
	//       = write it in C++; see `kernport explain inline-ptx`
}
