package driver

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/compile/internal/arch"
	"github.com/kernport/kernport/compile/internal/backend"
	"github.com/kernport/kernport/compile/internal/stage"
	"github.com/kernport/kernport/internal/front/clext"
	"github.com/kernport/kernport/internal/headers/deviceoveropencl"
)

// OpenCL is the bundled compiler of OpenCL C and C++ for OpenCL.
type OpenCL struct{ Backend *backend.Backend }

// headerFeatures live in clang's header, where -cl-ext does not reach. Each has the names that it brings.
var headerFeatures = map[string][]string{
	"__opencl_c_atomic_scope_all_devices":        {"memory_scope_all_devices", "memory_scope_all_svm_devices"},
	"__opencl_c_atomic_scope_device":             nil,
	"__opencl_c_atomic_order_seq_cst":            {"memory_order_seq_cst"},
	"__opencl_c_work_group_collective_functions": {"work_group_"},
	"__opencl_c_read_write_images":               nil,
}

const genericSpace = "__opencl_c_generic_address_space"

// Device implements Compiler. With no arch it builds SPIR-V.
func (c OpenCL) Device(j Job, a arch.Arch, assembly bool, output string) ([]Line, error) {
	language, std := "cl", "CL3.0"
	if stage.IsCXXForOpenCL(j.Path) || strings.Contains(j.Std, "++") {
		language, std = "clcpp", "CLC++2021"
	}
	line := func(output string, more ...string) Line {
		return slices.Concat([]string{c.Backend.Clang, "-x", language, "-cl-std=" + cmp.Or(j.Std, std), "-fno-crash-diagnostics"},
			j.includes(), j.featureFlags(), more, []string{j.Path, "-o", output})
	}
	if a != "" {
		flags, err := amdFlags(c.Backend, !assembly)
		// AMD's library has OpenCL's atomics for generic pointers alone, so without them none would link.
		generic := when(j.Features.State(genericSpace) == clext.Unstated, "-Xclang", "-cl-ext=+"+genericSpace)
		return []Line{line(output, slices.Concat(flags, generic, when(assembly, "-S"),
			[]string{"--target=amdgcn-amd-amdhsa", "-mcpu=" + string(a), "-O" + cmp.Or(j.Optimize, defaultOptimize)})...)}, err
	}
	translator, err := c.Backend.Path(backend.SPIRV)
	if err != nil {
		return nil, err
	}
	// Optimised SPIR-V computes wrong results on PoCL, and drivers optimise again anyway.
	bitcode := line(output+".bc", "--target=spir64", "-O"+cmp.Or(j.Optimize, "0"), "-emit-llvm", "-c")
	if !assembly {
		return []Line{bitcode, {translator, output + ".bc", "-o", output}}, nil
	}
	disassembler, err := c.Backend.Path(backend.Disassembler)
	return []Line{bitcode, {translator, output + ".bc", "-o", output + ".spv"}, {disassembler, output + ".spv", "-o", output}}, err
}

// Instances returns the commands that build C++ for OpenCL, and then the kernels in wrappers, with the macros and folders among
// a host compiler's flags. The first writes LLVM IR, in which local memory must be placed before the others run.
func (c OpenCL) Instances(source, wrappers string, hostFlags []string, ir, output string) ([]Line, error) {
	translator, err := c.Backend.Path(backend.SPIRV)
	common := []string{c.Backend.Clang, "--target=spir64", "-O0", "-emit-llvm", "-fno-crash-diagnostics", "-w"}
	// Conversions from floating types saturate, as on GPUs.
	first := slices.Concat(common, deviceoveropencl.Flags(), []string{"-x", "clcpp", "-cl-std=CLC++2021", "-fno-strict-float-cast-overflow", "-fno-threadsafe-statics"})
	for i, flag := range hostFlags {
		if strings.HasPrefix(flag, "-I") && flag != "-I" || strings.HasPrefix(flag, "-D") || strings.HasPrefix(flag, "-U") || i > 0 && (hostFlags[i-1] == "-D" || hostFlags[i-1] == "-U") {
			first = append(first, flag)
		}
	}
	return []Line{
		append(first, "-include", source, "-S", wrappers, "-o", ir),
		slices.Concat(common, []string{"-c", ir, "-o", ir + ".bc"}),
		{translator, ir + ".bc", "-o", output},
	}, err
}

// featureFlags passes the macros, and each feature in the form that works, however it was given.
func (f Flags) featureFlags() (flags []string) {
	for _, define := range f.Defines {
		if name, _, _ := strings.Cut(define, "="); f.Features[name] == clext.Unstated && !strings.HasPrefix(name, "__opencl_c_") {
			flags = append(flags, "-D"+define)
		}
	}
	// "all" sorts after the features, and must come before them.
	names := slices.Sorted(maps.Keys(f.Features))
	if i := slices.Index(names, "all"); i >= 0 {
		names = slices.Insert(slices.Delete(names, i, i+1), 0, "all")
	}
	signs := map[clext.State]string{clext.On: "+", clext.Off: "-"}
	for _, name := range names {
		flags = append(flags, "-Xclang", "-cl-ext="+signs[f.Features[name]]+name)
	}
	for _, name := range slices.Sorted(maps.Keys(headerFeatures)) {
		switch f.Features.State(name) {
		case clext.On:
			flags = append(flags, "-D"+name+"=1")
		case clext.Off:
			flags = append(flags, "-D__undef_"+name)
		}
	}
	return flags
}

// MissingFeatures returns the optional features whose names clang's messages call undeclared.
func MissingFeatures(messages string) (features []string) {
	for _, feature := range slices.Sorted(maps.Keys(headerFeatures)) {
		undeclared := func(name string) bool { return strings.Contains(messages, "undeclared identifier '"+name) }
		if slices.ContainsFunc(headerFeatures[feature], undeclared) {
			features = append(features, feature)
		}
	}
	return features
}
