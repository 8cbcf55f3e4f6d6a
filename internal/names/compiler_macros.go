package names

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

// A CompilerMacro is one that only one vendor's compiler or headers define.
type CompilerMacro struct {
	Vendor ast.Dialect
	// Counterpart is the other vendor's macro that is defined at the same times, if any.
	Counterpart string
	// Number is the macro of version.h that stands for its value.
	Number string
	// Device is set if it is defined only while device code is compiled.
	Device bool
	// Platform is set if it asks for one vendor's hardware on purpose.
	Platform bool
}

// CompilerMacros holds the macros that have a fixed name. VendorMacro knows the others too.
var CompilerMacros = map[string]CompilerMacro{
	"__CUDACC__":           {Vendor: ast.CUDA, Counterpart: "__HIPCC__"},
	"__NVCC__":             {Vendor: ast.CUDA, Counterpart: "__HIPCC__"},
	"__CUDA__":             {Vendor: ast.CUDA, Counterpart: "__HIP__"},
	"__CUDACC_RTC__":       {Vendor: ast.CUDA, Counterpart: "__HIPCC_RTC__", Device: true},
	"__CUDACC_RDC__":       {Vendor: ast.CUDA, Counterpart: "__CLANG_RDC__", Device: true},
	"__CUDA_ARCH__":        {Vendor: ast.CUDA, Counterpart: "__HIP_DEVICE_COMPILE__", Number: "KERNPORT_CUDA_ARCH", Device: true},
	"CUDA_VERSION":         {Vendor: ast.CUDA, Number: "KERNPORT_CUDA_VERSION"},
	"CUDART_VERSION":       {Vendor: ast.CUDA, Number: "KERNPORT_CUDA_VERSION"},
	"__CUDACC_VER_MAJOR__": {Vendor: ast.CUDA, Number: "KERNPORT_CUDA_MAJOR"},
	"__CUDACC_VER_MINOR__": {Vendor: ast.CUDA, Number: "KERNPORT_CUDA_MINOR"},
	"__CUDACC_VER_BUILD__": {Vendor: ast.CUDA, Number: "KERNPORT_CUDA_BUILD"},
	"__CUDART_API_VERSION": {Vendor: ast.CUDA, Number: "KERNPORT_CUDA_VERSION"},
	"__CUDA_API_VERSION":   {Vendor: ast.CUDA, Number: "KERNPORT_CUDA_VERSION"},
	"__NVPTX__":            {Vendor: ast.CUDA, Device: true, Platform: true},

	// clang always allows what these flags of nvcc do.
	"__CUDACC_EXTENDED_LAMBDA__":   {Vendor: ast.CUDA, Counterpart: "__HIPCC__"},
	"__CUDACC_RELAXED_CONSTEXPR__": {Vendor: ast.CUDA, Counterpart: "__HIPCC__"},

	"__HIP_PLATFORM_NVIDIA__": {Vendor: ast.CUDA, Platform: true},
	"__HIP_PLATFORM_NVCC__":   {Vendor: ast.CUDA, Platform: true},

	"__HIPCC__":              {Vendor: ast.HIP, Counterpart: "__CUDACC__"},
	"__HIP__":                {Vendor: ast.HIP, Counterpart: "__CUDACC__"},
	"__HIPCC_RTC__":          {Vendor: ast.HIP, Counterpart: "__CUDACC_RTC__", Device: true},
	"__HIP_DEVICE_COMPILE__": {Vendor: ast.HIP, Counterpart: "__CUDA_ARCH__", Device: true},
	"HIP_VERSION":            {Vendor: ast.HIP, Number: "KERNPORT_HIP_VERSION"},
	"HIP_VERSION_MAJOR":      {Vendor: ast.HIP, Number: "KERNPORT_HIP_MAJOR"},
	"HIP_VERSION_MINOR":      {Vendor: ast.HIP, Number: "KERNPORT_HIP_MINOR"},
	"HIP_VERSION_PATCH":      {Vendor: ast.HIP, Number: "KERNPORT_HIP_PATCH"},
	"__HIP_PLATFORM_AMD__":   {Vendor: ast.HIP, Platform: true},
	"__HIP_PLATFORM_HCC__":   {Vendor: ast.HIP, Platform: true},
	"__HCC__":                {Vendor: ast.HIP, Platform: true},
	"__AMDGCN__":             {Vendor: ast.HIP, Device: true, Platform: true},
	"__AMDGPU__":             {Vendor: ast.HIP, Device: true, Platform: true},
}

// VendorMacro looks up a macro that only one vendor's compiler or headers define.
func VendorMacro(name string) (CompilerMacro, bool) {
	switch {
	case len(name) < len("__HIP") || name[0] != '_' && name[0] != 'C' && name[0] != 'H':
		return CompilerMacro{}, false
	case strings.HasPrefix(name, "__gfx") || strings.HasPrefix(name, "__GFX"):
		return CompilerMacro{Vendor: ast.HIP, Device: true, Platform: true}, true
	case strings.HasPrefix(name, "__HIP_ARCH_HAS_"):
		return CompilerMacro{Vendor: ast.HIP, Counterpart: "__CUDA_ARCH__", Device: true}, true
	}
	m, known := CompilerMacros[name]
	return m, known
}

// VersionMacros leads from each macro of version.h back to a vendor's own.
var VersionMacros = map[string]string{
	"KERNPORT_CUDA_ARCH": "__CUDA_ARCH__", "KERNPORT_CUDA_VERSION": "CUDART_VERSION",
	"KERNPORT_CUDA_MAJOR": "__CUDACC_VER_MAJOR__", "KERNPORT_CUDA_MINOR": "__CUDACC_VER_MINOR__",
	"KERNPORT_CUDA_BUILD":  "__CUDACC_VER_BUILD__",
	"KERNPORT_HIP_VERSION": "HIP_VERSION", "KERNPORT_HIP_MAJOR": "HIP_VERSION_MAJOR",
	"KERNPORT_HIP_MINOR": "HIP_VERSION_MINOR", "KERNPORT_HIP_PATCH": "HIP_VERSION_PATCH",
}

// The libraries' version numbers are tested as the toolkit's are.
func init() {
	for _, library := range []string{"CUBLAS", "CUSPARSE", "CUSOLVER", "CUFFT", "CURAND"} {
		for _, part := range []string{"_VERSION", "_VER_MAJOR", "_VER_MINOR", "_VER_PATCH"} {
			name := library + part
			CompilerMacros[name], VersionMacros["KERNPORT_"+name] = CompilerMacro{Vendor: ast.CUDA, Number: "KERNPORT_" + name}, name
		}
	}
}

// Vendor returns the dialect that alone has a name, or 0.
func Vendor(name string) ast.Dialect {
	cuda, inCUDA := FromCUDA(name)
	switch hip := FromHIP(name); {
	case inCUDA && hip == nil && cuda.Library != "device":
		return ast.CUDA
	case !inCUDA && (hip != nil && hip[0].Library != "device" || strings.HasPrefix(name, "__hip_")):
		return ast.HIP
	}
	return 0
}
