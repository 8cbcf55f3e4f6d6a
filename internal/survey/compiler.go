package survey

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/names"
)

// A Compiler is a vendor's, in one of its passes over a unit.
type Compiler struct {
	Dialect ast.Dialect
	Pass    Pass
}

// A Pass is one of a compiler's readings of a unit.
type Pass uint8

// The passes.
const (
	EitherPass Pass = iota
	HostPass
	DevicePass
	// plainPass is HostPass for a file that a compiler of plain C++ may build instead.
	plainPass
)

// Macro says what the compiler makes of a name, if that is a vendor's macro.
func (c Compiler) Macro(name string) (defined, value macro.Value, isVendors bool) {
	no, yes, unknown := macro.Truth(false), macro.Truth(true), macro.Value{}
	m, known := vendorMacro(name)
	switch {
	case !known:
		return unknown, unknown, false
	case m.Vendor != c.Dialect || m.Device && (c.Pass == HostPass || c.Pass == plainPass):
		return no, no, true
	case c.Pass == DevicePass && name == "__HIP_DEVICE_COMPILE__":
		return yes, yes, true
	case m.Device && (c.Pass != DevicePass || m.Number == ""), c.Pass == plainPass && m.Counterpart != "":
		return unknown, unknown, true
	case m.Number != "":
		return yes, unknown, true
	}
	return yes, yes, true
}

// vendorMacro adds the families that describe one GPU, which no rule renames.
func vendorMacro(name string) (names.CompilerMacro, bool) {
	switch {
	case strings.HasPrefix(name, "__AMDGCN_WAVEFRONT_SIZE"):
		return names.CompilerMacro{Vendor: ast.HIP, Device: true}, true
	case strings.HasPrefix(name, "__CUDA_ARCH_FEAT_"), name == "__CUDA_ARCH_SPECIFIC__", name == "__CUDA_ARCH_FAMILY_SPECIFIC__":
		return names.CompilerMacro{Vendor: ast.CUDA, Device: true}, true
	}
	return names.VendorMacro(name)
}

func otherVendor(d ast.Dialect) ast.Dialect {
	if d == ast.HIP {
		return ast.CUDA
	}
	return ast.HIP
}
