package fromopencl

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync"

	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/sema"
)

// A clFunction is a built-in function of OpenCL C that has a translation.
type clFunction struct {
	// generic is the support header's function, which takes any scalars and vectors.
	generic, header string
	// inC is set if the targets overload the same name for float and double.
	inC bool
	// forms gives the targets' own spelling for scalars, by their type. It is a function's
	// name, or an expression in which $1, $2 and $3 stand for the arguments.
	forms map[string]string
}

var clGenericHeaders = dialect.ByWord(map[string]string{
	clVectorsHeader: "isequal isnotequal isless islessequal isgreater isgreaterequal select any all shuffle shuffle2",
	clIntegerHeader: "min max clamp bitselect abs abs_diff add_sat sub_sat hadd rhadd mul_hi mad_hi mad_sat mul24 mad24 " +
		"rotate popcount clz ctz upsample",
	clMathHeader: "cospi sinpi tanpi exp10 rsqrt acospi asinpi atanpi atan2pi degrees radians maxmag minmag powr pown rootn " +
		"mix step smoothstep sign sincos fract nan remquo lgamma_r ilogb isnormal signbit islessgreater isordered isunordered " +
		"dot cross length distance normalize fast_length fast_distance fast_normalize",
	clWorkItemsHeader: "barrier async_work_group_copy wait_group_events",
	clSpacesHeader:    "to_global to_local to_private get_fence",
	clImagesHeader: "read_imagef read_imagei read_imageui write_imagef write_imagei write_imageui get_image_width get_image_height " +
		"get_image_depth get_image_array_size get_image_dim get_image_channel_order get_image_channel_data_type",
	clGroupsHeader: "get_sub_group_id get_sub_group_local_id get_sub_group_size get_max_sub_group_size get_num_sub_groups " +
		"get_enqueued_num_sub_groups sub_group_barrier sub_group_shuffle sub_group_shuffle_xor sub_group_shuffle_up sub_group_shuffle_down",
})

const clCollectives = "all any broadcast reduce_add reduce_min reduce_max scan_inclusive_add scan_inclusive_min " +
	"scan_inclusive_max scan_exclusive_add scan_exclusive_min scan_exclusive_max"

const clInC = "acos acosh asin asinh atan atanh atan2 cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs fdim floor fma " +
	"fmax fmin fmod frexp hypot ldexp lgamma log log2 log10 log1p logb modf nextafter pow remainder rint round sin sinh " +
	"sqrt tan tanh tgamma trunc isnan isinf isfinite"

// clApproximate gives the float function for each native_ one, and then for the half_ one, whose range is fixed.
var clApproximate = map[string][2]string{
	"cos": {"__cosf", "cosf"}, "sin": {"__sinf", "sinf"}, "tan": {"__tanf", "tanf"},
	"exp": {"__expf", "__expf"}, "exp2": {"exp2f", "exp2f"}, "exp10": {"__exp10f", "__exp10f"},
	"log": {"__logf", "logf"}, "log2": {"__log2f", "log2f"}, "log10": {"__log10f", "log10f"},
	"sqrt": {"sqrtf", "sqrtf"}, "rsqrt": {"rsqrtf", "rsqrtf"}, "powr": {"__powf", "powf"},
	"divide": {"__fdividef", "fdividef"}, "recip": {"__frcp_rn", "__frcp_rn"},
}

var clForms = map[string]map[string]string{
	"rsqrt": {"float": "rsqrtf", "double": "rsqrt"},
	"exp10": {"float": "exp10f", "double": "exp10"},
	"sinpi": {"float": "sinpif", "double": "sinpi"},
	"cospi": {"float": "cospif", "double": "cospi"},
	"mad":   {"float": "fmaf", "double": "fma"},
	"min":   {"int": "min", "uint": "min", "float": "fminf", "double": "fmin"},
	"max":   {"int": "max", "uint": "max", "float": "fmaxf", "double": "fmax"},
	"clamp": {"int": "min(max($1, $2), $3)", "uint": "min(max($1, $2), $3)",
		"float": "fminf(fmaxf($1, $2), $3)", "double": "fmin(fmax($1, $2), $3)"},
	// abs(INT_MIN) is undefined in C++.
	"abs":      {"int": "(unsigned)llabs($1)"},
	"mul24":    {"int": "__mul24", "uint": "__umul24"},
	"mad24":    {"int": "(__mul24($1, $2) + $3)", "uint": "(__umul24($1, $2) + $3)"},
	"mul_hi":   {"int": "__mulhi", "uint": "__umulhi", "long": "__mul64hi", "ulong": "__umul64hi"},
	"clz":      {"int": "(int)__clz($1)", "uint": "(unsigned)__clz($1)"},
	"popcount": {"int": "(int)__popc($1)", "uint": "(unsigned)__popc($1)"},

	"as_int":    {"float": "__float_as_int", "uint": "(int)$1"},
	"as_uint":   {"float": "__float_as_uint", "int": "(unsigned)$1"},
	"as_float":  {"int": "__int_as_float", "uint": "__uint_as_float"},
	"as_long":   {"double": "__double_as_longlong", "ulong": "(long long)$1"},
	"as_ulong":  {"double": "(unsigned long long)__double_as_longlong($1)", "long": "(unsigned long long)$1"},
	"as_double": {"long": "__longlong_as_double", "ulong": "__longlong_as_double"},
}

// clAnyType has the functions that are one expression, whatever their arguments' types.
var clAnyType = map[string]string{
	"vload_half":      "__half2float($2[$1])",
	"vstore_half":     "(void)($3[$2] = __float2half_rn($1))",
	"vstore_half_rte": "(void)($3[$2] = __float2half_rn($1))",
	"vstore_half_rtz": "(void)($3[$2] = __float2half_rz($1))",
	"vstore_half_rtp": "(void)($3[$2] = __float2half_ru($1))",
	"vstore_half_rtn": "(void)($3[$2] = __float2half_rd($1))",
	"prefetch":        "((void)$1, (void)$2)",
}

var clFunctions = sync.OnceValue(func() map[string]clFunction {
	table := map[string]clFunction{"mad": {generic: "fma", header: clMathHeader, forms: clForms["mad"]}}
	table["read_imageh"] = clFunction{generic: "read_imageh<half>", header: clImagesHeader}
	table["write_imageh"] = clFunction{generic: "write_imagef", header: clImagesHeader}
	for name := range strings.FieldsSeq(clCollectives) {
		for _, group := range []string{"work_group_", "sub_group_"} {
			table[group+name] = clFunction{generic: group + name, header: clGroupsHeader}
		}
	}
	for name, header := range clGenericHeaders {
		table[name] = clFunction{generic: name, header: header, forms: clForms[name]}
	}
	for name := range strings.FieldsSeq(clInC) {
		table[name] = clFunction{generic: name, header: clMathHeader, inC: true}
	}
	for name := range maps.Keys(clQuantities) {
		table[name] = clFunction{generic: name, header: clWorkItemsHeader}
	}
	for name, spellings := range clApproximate {
		for i, prefix := range []string{"native_", "half_"} {
			table[prefix+name] = clFunction{generic: name, header: clMathHeader, forms: map[string]string{"float": spellings[i]}}
		}
	}
	return table
})

// clFunctionNamed looks a function up. The generic name of a conversion lacks its type.
func clFunctionNamed(name string) (clFunction, bool) {
	if _, ok := sema.NamedConversion(name); ok {
		return clFunction{header: clConvertHeader, forms: clForms[name]}, true
	}
	if stem, lanes := sema.NamedTransfer(name); lanes > 0 {
		function := clFunction{generic: stem + "<" + strconv.Itoa(lanes) + ">", header: clVectorsHeader}
		if strings.Contains(stem, "half") {
			function.header = clHalfHeader
		}
		return function, true
	}
	function, ok := clFunctions()[name]
	return function, ok
}

const (
	clImageTypes   = "image1d image1d_buffer image1d_array image2d image2d_array image2d_depth image2d_array_depth image3d sampler"
	clSamplerFlags = "NORMALIZED_COORDS_FALSE NORMALIZED_COORDS_TRUE ADDRESS_NONE ADDRESS_CLAMP_TO_EDGE ADDRESS_CLAMP " +
		"ADDRESS_REPEAT ADDRESS_MIRRORED_REPEAT FILTER_NEAREST FILTER_LINEAR"
)

// clImageFormats gives the channel orders and types, by the value of the first.
var clImageFormats = map[int]string{
	0x10b0: "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH DEPTH_STENCIL sRGB sRGBx sRGBA sBGRA ABGR",
	0x10d0: "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010 SIGNED_INT8 " +
		"SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT UNORM_INT24 UNORM_INT_101010_2",
}

var clHalfLimits = map[string]string{
	"DIG": "3", "MANT_DIG": "11", "MAX_10_EXP": "4", "MAX_EXP": "16", "MIN_10_EXP": "(-4)", "MIN_EXP": "(-13)", "RADIX": "2",
	"MAX": "half(65504.0f)", "MIN": "half(6.103515625e-5f)", "EPSILON": "half(9.765625e-4f)",
}

// clDropped has the keywords that say nothing in the targets.
var clDropped = strings.Fields("register __read_only read_only __write_only write_only __read_write read_write")

// A clConstant is a macro or type of OpenCL C. It keeps its name if it has no spelling.
type clConstant struct{ spelling, header string }

var clConstants = func() map[string]clConstant {
	table := map[string]clConstant{
		"MAXFLOAT": {"FLT_MAX", "float.h"}, "CHAR_MAX": {"SCHAR_MAX", "limits.h"}, "CHAR_MIN": {"SCHAR_MIN", "limits.h"},
		"LONG_MAX": {"LLONG_MAX", "limits.h"}, "LONG_MIN": {"LLONG_MIN", "limits.h"}, "ULONG_MAX": {"ULLONG_MAX", "limits.h"},
		"CLK_LOCAL_MEM_FENCE": {"1", ""}, "CLK_GLOBAL_MEM_FENCE": {"2", ""}, "CLK_IMAGE_MEM_FENCE": {"4", ""},
		"cl_mem_fence_flags": {"unsigned", ""}, "intptr_t": {"", "stdint.h"}, "uintptr_t": {"", "stdint.h"}, "ptrdiff_t": {"", "stddef.h"},
		"restrict": {"__restrict__", ""}, "_Bool": {"bool", ""}, "_Alignof": {"alignof", ""}, "_Alignas": {"alignas", ""},
		"_Static_assert": {"static_assert", ""}, "typeof": {"__typeof__", ""}, "printf": {"", "stdio.h"},
		"FP_ILOGB0": {"INT_MIN", "limits.h"}, "FP_ILOGBNAN": {"INT_MAX", "limits.h"}, "event_t": {"kernport::event", clWorkItemsHeader},
	}
	for name := range strings.FieldsSeq("CHAR_BIT SCHAR_MAX SCHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX") {
		table[name] = clConstant{header: "limits.h"}
	}
	for name := range strings.FieldsSeq("DIG MANT_DIG MAX_10_EXP MAX_EXP MIN_10_EXP MIN_EXP RADIX MAX MIN EPSILON") {
		table["FLT_"+name], table["DBL_"+name] = clConstant{header: "float.h"}, clConstant{header: "float.h"}
	}
	for name := range strings.FieldsSeq("M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2") {
		table[name+"_F"] = clConstant{spelling: "float(" + name + ")"}
		table[name+"_H"] = clConstant{"half(float(" + name + "))", clHalfHeader}
	}
	for name, value := range clHalfLimits {
		table["HALF_"+name] = clConstant{value, clHalfHeader}
	}
	for name := range strings.FieldsSeq(clImageTypes) {
		table[name+"_t"] = clConstant{"kernport::" + name, clImagesHeader}
	}
	for name := range strings.FieldsSeq(clSamplerFlags) {
		table["CLK_"+name] = clConstant{"kernport::" + strings.ToLower(name), clImagesHeader}
	}
	for first, names := range clImageFormats {
		for i, name := range strings.Fields(names) {
			table["CLK_"+name] = clConstant{spelling: fmt.Sprintf("%#x /* CLK_%s */", first+i, name)}
		}
	}
	return table
}()

// clRefused has the rest of OpenCL C's names, by what they belong to. A star ends the start of a name.
var clRefused = dialect.ByWord(map[string]string{
	"multisample and mipmapped images": "image2d_msaa_* image2d_array_msaa_* get_image_num_samples get_image_num_mip_levels",
	"pipes": "pipe reserve_id_t read_pipe write_pipe reserve_read_pipe reserve_write_pipe commit_read_pipe commit_write_pipe " +
		"is_valid_reserve_id get_pipe_num_packets get_pipe_max_packets",
	"kernels enqueued by the device": "enqueue_kernel enqueue_marker get_default_queue get_kernel_* ndrange_* queue_t clk_event_t " +
		"clk_profiling_info kernel_enqueue_flags_t retain_event release_event create_user_event is_valid_event " +
		"set_user_event_status capture_event_profiling_info",
	"extensions": "intel_* amd_* arm_* qcom_* bit_reverse bitfield_insert bitfield_extract_* dot_acc_sat* dot_4x8packed_* clock_read_* " +
		"work_group_* sub_group_* get_sub_group_* async_work_group_*",
	"": "vec_step _Generic __kernel_exec kernel_exec",
})

// clRefusal returns the end of a sentence about a name that has no translation, or "" for any other name.
func clRefusal(name string) string {
	part, refused := clRefused[name]
	for length := len("amd_"); length <= len(name) && !refused && strings.Contains(name, "_"); length++ {
		part, refused = clRefused[name[:length]+"*"]
	}
	switch {
	case !refused:
		return ""
	case part == "":
		return " here"
	}
	return ": " + part + " are not supported"
}

// clTaken has the names that are free in OpenCL C and not in the targets, by the declarations that they clash with.
var clTaken = dialect.ByWord(map[string]string{
	"any": "alignas alignof and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield compl concept " +
		"const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export friend mutable namespace new " +
		"noexcept not not_eq nullptr operator or or_eq protected public reinterpret_cast requires static_assert " +
		"static_cast template this thread_local throw try typeid typename using virtual wchar_t xor xor_eq " +
		"threadIdx blockIdx blockDim gridDim errno stdin stdout stderr linux unix",
	"global": "warpSize dim3 std kernport int64_t uint64_t ulong atomicAdd atomicSub atomicExch atomicMin atomicMax atomicInc " +
		"atomicDec atomicCAS atomicAnd atomicOr atomicXor norm3d norm4d rcbrt erfinv erfcinv normcdf normcdfinv rhypot " +
		"saturate memcpy memset malloc free labs llabs clock lrint lround llrint llround nearbyint scalbn j0 j1 jn y0 y1 yn",
	"object": "index rindex time gamma signgam random rand div exit system remove rename read write abort norm link sleep",
})
