package compile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/translation"
	"github.com/kernport/kernport/translate"
)

// A Product is what is built.
type Product uint8

// The products.
const (
	// Executable is one program from all the files. It needs nvcc or hipcc.
	Executable Product = iota
	// Object is an object for each file, with its host and device code.
	Object
	// DeviceCode is PTX, an AMD code object or SPIR-V, for each file and arch.
	// It is also what OpenCL sources give for Executable and Object.
	DeviceCode
	// DeviceAssembly is DeviceCode as text.
	DeviceAssembly
)

// Options are the choices of a build. The zero Options build a.out.
type Options struct {
	// From overrides the dialect that the files show. To, if set, is the one to build them as.
	From, To ast.Dialect
	Product  Product
	// Arches holds names such as "sm_80", "gfx90a" and "native".
	Arches []string
	// Output is the file to write. With several arches, each one's name goes before its
	// extension. It is "-" for Stdout, and empty for names made from the inputs'.
	Output string
	// Relocatable is a compiler's -fgpu-rdc.
	Relocatable bool
	// IncludeDirs, Defines and CLExt are a compiler's -I, -D and -cl-ext.
	IncludeDirs, Defines, CLExt []string
	// Optimize and Std are the values of -O and -std, such as "2" and "c++20" or "CL1.2".
	Optimize, Std string
	// Compiler is "bundled" or "vendor", to force the choice.
	Compiler string
	// SingleSource compiles the units of a single-source port as its build does: untranslated, and after <cuda_runtime.h>.
	SingleSource bool
	// Launcher is a program, such as ccache, that is put before each command that compiles.
	Launcher string
	// Verbose shows each command on Stderr. DryRun shows them, and runs none.
	Verbose, DryRun bool

	// Stdout takes the output "-", and Stderr the compilers' messages. Either may be nil.
	Stdout, Stderr io.Writer
	// Report, if set, is given kernport's own diagnostics, which otherwise go to Stderr.
	Report func([]diag.Diagnostic)
}

var (
	levels       = strings.Fields("0 1 2 3 s z g")
	cxxStandard  = lazy.Regexp(`^(c|gnu)\+\+(11|14|17|20|23)$`)
	clStandards  = strings.Fields("CL1.0 CL1.1 CL1.2 CL2.0 CL3.0 CLC++ CLC++1.0 CLC++2021")
	compilerWays = []string{"", bundled, vendor}
)

const (
	bundled = "bundled"
	vendor  = "vendor"
)

func (o *Options) check() error {
	switch {
	case o.Product > DeviceAssembly || o.From > ast.OpenCL || o.To > ast.OpenCL:
		return errors.New("a product or dialect is out of range")
	case o.Optimize != "" && !slices.Contains(levels, o.Optimize):
		return fmt.Errorf("-O takes one of %s, not %q", strings.Join(levels, ", "), o.Optimize)
	case !slices.Contains(compilerWays, o.Compiler):
		return fmt.Errorf("the compiler must be bundled or vendor, not %q", o.Compiler)
	}
	return nil
}

// std returns the standard as the target's compilers spell it.
func (o *Options) std(target ast.Dialect) (string, error) {
	switch upper := strings.ToUpper(o.Std); {
	case o.Std == "", target != ast.OpenCL && cxxStandard().MatchString(o.Std):
		return o.Std, nil
	case target != ast.OpenCL:
		return "", fmt.Errorf("-std for %s takes c++11, c++14, c++17, c++20 or c++23, not %q", target, o.Std)
	case slices.Contains(clStandards, upper):
		return upper, nil
	}
	return "", fmt.Errorf("-std for OpenCL takes one of %s, not %q", strings.Join(clStandards, ", "), o.Std)
}

func (o *Options) translation(target ast.Dialect) translate.Options {
	options := translate.Options{From: o.From, To: target, IncludeDirs: o.IncludeDirs, Defines: o.Defines, CLExt: o.CLExt}
	for _, list := range o.Arches {
		if arches, err := translation.SplitArches([]string{list}, target); err == nil { // the compiler's own check has the better message
			options.OffloadArch = append(options.OffloadArch, arches...)
		}
	}
	if _, written := dialect.ParseCLStd(o.Std); written {
		options.CLStd = o.Std
	}
	return options
}
