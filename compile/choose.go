package compile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kernport/kernport/compile/internal/arch"
	"github.com/kernport/kernport/compile/internal/backend"
	"github.com/kernport/kernport/compile/internal/driver"
	"github.com/kernport/kernport/compile/internal/stage"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/clext"
)

// A unit is a source, and how it is built. The source is nil where objects are only linked.
type unit struct {
	source   *stage.Source
	target   ast.Dialect
	product  Product
	arches   []arch.Arch
	flags    driver.Flags
	compiler driver.Compiler
	// made holds where the compiler writes: one object, or the device code of each arch.
	made []string
}

func (b *build) planUnit(ctx context.Context, source *stage.Source, target ast.Dialect) (u *unit, err error) {
	u = &unit{source: source, target: target, product: b.Product}
	u.flags = driver.Flags{Defines: b.Defines, Optimize: b.Optimize, Relocatable: b.Relocatable, Scratch: b.scratch}
	if target == ast.OpenCL && u.product < DeviceCode {
		u.product = DeviceCode
	}
	if u.flags.Std, err = b.std(target); err != nil {
		return nil, err
	}
	if u.flags.Features, err = clext.Parse(b.Defines, b.CLExt); err != nil {
		return nil, err
	}
	if u.arches, err = arch.Parse(ctx, b.Arches, target); err != nil {
		return nil, err
	}
	if u.compiler, err = b.choose(u); err != nil {
		return nil, err
	}
	b.planOutputs(u)
	return u, nil
}

// choose takes the vendor's compiler for objects and executables, and the bundled one for
// device code. Unless the choice is forced, either stands in for the other where it can.
func (b *build) choose(u *unit) (driver.Compiler, error) {
	found, missing := backend.Find()
	var path string
	if b.Compiler != bundled {
		var err error
		if path, err = backend.Vendor(u.target, found); err != nil {
			return nil, err
		}
	}
	name := backend.VendorName(u.target)
	tooNew := slices.IndexFunc(u.arches, func(a arch.Arch) bool { return !a.Bundled() })
	switch {
	case b.Compiler == vendor && u.target == ast.OpenCL:
		return nil, errors.New("OpenCL has no vendor's compiler here; use the bundled one")
	case path != "" && (b.Compiler == vendor || u.product < DeviceCode || tooNew >= 0 || errors.Is(missing, backend.ErrMissing)):
		if u.target == ast.CUDA {
			return driver.NVCC(path), nil
		}
		return driver.HIPCC(path), nil
	case b.Compiler == vendor:
		return nil, fmt.Errorf("%s was not found; %s", name, vendorAdvice[u.target])
	case u.product == Executable:
		return nil, b.needsVendor(u, "an executable")
	case tooNew >= 0 && u.product >= DeviceCode:
		return nil, fmt.Errorf("%s is newer than the bundled compiler, which builds for %s; it needs the vendor's", u.arches[tooNew], arch.Range(u.target))
	case missing != nil:
		return nil, missing
	case u.target == ast.OpenCL:
		return driver.OpenCL{Backend: found}, nil
	}
	return driver.NewClang(found, u.target, b.scratch)
}

var vendorAdvice = map[ast.Dialect]string{
	ast.CUDA: "`kernport backend install --with cuda` installs it",
	ast.HIP:  "it comes with ROCm",
}

func (b *build) needsVendor(u *unit, what string) error {
	why := "which was not found (" + vendorAdvice[u.target] + ")"
	if b.Compiler == bundled {
		why = "and the bundled compiler was chosen"
	}
	return fmt.Errorf("%s needs %s, %s; --device-only builds the device code alone, and `kernport run` runs a program with no SDK",
		what, backend.VendorName(u.target), why)
}
