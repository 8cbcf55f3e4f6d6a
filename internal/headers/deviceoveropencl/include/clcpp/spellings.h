// OpenCL's names that mean something else, or nothing, in CUDA and HIP. Each gets another spelling,
// which the library or the program is free to define.
#ifndef KERNPORT_CLCPP_SPELLINGS_H
#define KERNPORT_CLCPP_SPELLINGS_H

#undef __half
#define half kernport_half
#define char2 kernport_char2
#define char3 kernport_char3
#define char4 kernport_char4
#define char8 kernport_char8
#define char16 kernport_char16
#define uchar2 kernport_uchar2
#define uchar3 kernport_uchar3
#define uchar4 kernport_uchar4
#define uchar8 kernport_uchar8
#define uchar16 kernport_uchar16
#define short2 kernport_short2
#define short3 kernport_short3
#define short4 kernport_short4
#define short8 kernport_short8
#define short16 kernport_short16
#define ushort2 kernport_ushort2
#define ushort3 kernport_ushort3
#define ushort4 kernport_ushort4
#define ushort8 kernport_ushort8
#define ushort16 kernport_ushort16
#define int2 kernport_int2
#define int3 kernport_int3
#define int4 kernport_int4
#define int8 kernport_int8
#define int16 kernport_int16
#define uint2 kernport_uint2
#define uint3 kernport_uint3
#define uint4 kernport_uint4
#define uint8 kernport_uint8
#define uint16 kernport_uint16
#define long2 kernport_long2
#define long3 kernport_long3
#define long4 kernport_long4
#define long8 kernport_long8
#define long16 kernport_long16
#define ulong2 kernport_ulong2
#define ulong3 kernport_ulong3
#define ulong4 kernport_ulong4
#define ulong8 kernport_ulong8
#define ulong16 kernport_ulong16
#define float2 kernport_float2
#define float3 kernport_float3
#define float4 kernport_float4
#define float8 kernport_float8
#define float16 kernport_float16
#define double2 kernport_double2
#define double3 kernport_double3
#define double4 kernport_double4
#define double8 kernport_double8
#define double16 kernport_double16
#define half2 kernport_half2
#define half3 kernport_half3
#define half4 kernport_half4
#define half8 kernport_half8
#define half16 kernport_half16

// A macro that pastes make_ to a type may see the new spelling.
#define make_kernport_char2 make_char2
#define make_kernport_char3 make_char3
#define make_kernport_char4 make_char4
#define make_kernport_uchar2 make_uchar2
#define make_kernport_uchar3 make_uchar3
#define make_kernport_uchar4 make_uchar4
#define make_kernport_short2 make_short2
#define make_kernport_short3 make_short3
#define make_kernport_short4 make_short4
#define make_kernport_ushort2 make_ushort2
#define make_kernport_ushort3 make_ushort3
#define make_kernport_ushort4 make_ushort4
#define make_kernport_int2 make_int2
#define make_kernport_int3 make_int3
#define make_kernport_int4 make_int4
#define make_kernport_uint2 make_uint2
#define make_kernport_uint3 make_uint3
#define make_kernport_uint4 make_uint4
#define make_kernport_long2 make_long2
#define make_kernport_long3 make_long3
#define make_kernport_long4 make_long4
#define make_kernport_ulong2 make_ulong2
#define make_kernport_ulong3 make_ulong3
#define make_kernport_ulong4 make_ulong4
#define make_kernport_float2 make_float2
#define make_kernport_float3 make_float3
#define make_kernport_float4 make_float4
#define make_kernport_double2 make_double2
#define make_kernport_double3 make_double3
#define make_kernport_double4 make_double4

// A program's own declaration of one of these would redeclare OpenCL's function.
#define abs_diff kernport_own_abs_diff
#define add_sat kernport_own_add_sat
#define all kernport_own_all
#define any kernport_own_any
#define bitselect kernport_own_bitselect
#define clamp kernport_own_clamp
#define clz kernport_own_clz
#define cross kernport_own_cross
#define ctz kernport_own_ctz
#define degrees kernport_own_degrees
#define distance kernport_own_distance
#define dot kernport_own_dot
#define fast_distance kernport_own_fast_distance
#define fast_length kernport_own_fast_length
#define fast_normalize kernport_own_fast_normalize
#define fract kernport_own_fract
#define hadd kernport_own_hadd
#define isequal kernport_own_isequal
#define isnotequal kernport_own_isnotequal
#define length kernport_own_length
#define mad kernport_own_mad
#define mad24 kernport_own_mad24
#define mad_hi kernport_own_mad_hi
#define mad_sat kernport_own_mad_sat
#define maxmag kernport_own_maxmag
#define minmag kernport_own_minmag
#define mix kernport_own_mix
#define mul24 kernport_own_mul24
#define mul_hi kernport_own_mul_hi
#define normalize kernport_own_normalize
#define popcount kernport_own_popcount
#define pown kernport_own_pown
#define powr kernport_own_powr
#define prefetch kernport_own_prefetch
#define radians kernport_own_radians
#define rhadd kernport_own_rhadd
#define rootn kernport_own_rootn
#define rotate kernport_own_rotate
#define select kernport_own_select
#define shuffle kernport_own_shuffle
#define shuffle2 kernport_own_shuffle2
#define sign kernport_own_sign
#define smoothstep kernport_own_smoothstep
#define step kernport_own_step
#define sub_sat kernport_own_sub_sat
#define upsample kernport_own_upsample

#undef M_E_F
#undef M_LOG2E_F
#undef M_LOG10E_F
#undef M_LN2_F
#undef M_LN10_F
#undef M_PI_F
#undef M_PI_2_F
#undef M_PI_4_F
#undef M_1_PI_F
#undef M_2_PI_F
#undef M_2_SQRTPI_F
#undef M_SQRT2_F
#undef M_SQRT1_2_F
#undef HALF_MAX
#undef HALF_MIN
#undef HALF_EPSILON

#endif
