package clext

import (
	"slices"

	"github.com/kernport/kernport/internal/front/dialect"
)

// TargetMacros gives the macros that OpenCL C defines and the targets do not. Those of
// the targets' compilers are 0, since the source was not built with them.
var TargetMacros = dialect.ByWord(map[string]string{
	"1": "cl_khr_fp64 cl_khr_fp16 cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics " +
		"cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics " +
		"cl_khr_int64_base_atomics cl_khr_int64_extended_atomics __opencl_c_fp64 __opencl_c_int64 " +
		"__opencl_c_generic_address_space __opencl_c_program_scope_global_variables __opencl_c_atomic_order_acq_rel " +
		"__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices __ENDIAN_LITTLE__ " +
		"__IMAGE_SUPPORT__ __opencl_c_images __opencl_c_read_write_images __opencl_c_3d_image_writes cl_khr_3d_image_writes " +
		"cl_khr_depth_images __opencl_c_work_group_collective_functions __opencl_c_subgroups cl_khr_subgroups " +
		"cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative",
	"100": "CL_VERSION_1_0", "110": "CL_VERSION_1_1", "120": "CL_VERSION_1_2", "200": "CL_VERSION_2_0", "300": "CL_VERSION_3_0",
	"0": "__CUDACC__ __CUDA_ARCH__ __NVCC__ __HIPCC__ __HIP__ __HIP_DEVICE_COMPILE__",
})

// VersionMacros give the version of OpenCL C.
var VersionMacros = []string{"__OPENCL_VERSION__", "__OPENCL_C_VERSION__"}

// Versions holds the value of VersionMacros for each version.
var Versions = map[dialect.CLStd]string{dialect.CL12: "120", dialect.CL20: "200", dialect.CL30: "300"}

// Macro returns the value that OpenCL C gives a macro on the targets, or "".
func Macro(name string, std dialect.CLStd) string {
	if slices.Contains(VersionMacros, name) {
		return Versions[std]
	} else if value := TargetMacros[name]; value != "0" {
		return value
	}
	return ""
}
