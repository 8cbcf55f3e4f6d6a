/* The types of OpenCL's host API, for C and C++. */
#ifndef KERNPORT_HOST_TYPES_H
#define KERNPORT_HOST_TYPES_H

#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
/* Khronos's headers bring it in on x86, and programs rely on that. */
#include <stdlib.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_VERSION_1_0 1
#if CL_TARGET_OPENCL_VERSION >= 110
#define CL_VERSION_1_1 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 120
#define CL_VERSION_1_2 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 200
#define CL_VERSION_2_0 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 210
#define CL_VERSION_2_1 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 220
#define CL_VERSION_2_2 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 300
#define CL_VERSION_3_0 1
#endif

#define CL_CALLBACK
#define CL_API_CALL
#define CL_API_ENTRY

#define CL_NAME_VERSION_MAX_NAME_SIZE 64
#define CL_MAKE_VERSION(major, minor, patch) ((major) << 22 | (minor) << 12 | (patch))
#define CL_VERSION_MAJOR(version) ((version) >> 22)
#define CL_VERSION_MINOR(version) ((version) >> 12 & 1023)
#define CL_VERSION_PATCH(version) ((version) & 4095)

#define CL_CHAR_BIT 8
#define CL_SCHAR_MAX 127
#define CL_SCHAR_MIN (-128)
#define CL_CHAR_MAX CL_SCHAR_MAX
#define CL_CHAR_MIN CL_SCHAR_MIN
#define CL_UCHAR_MAX 255
#define CL_SHRT_MAX 32767
#define CL_SHRT_MIN (-32768)
#define CL_USHRT_MAX 65535
#define CL_INT_MAX INT32_MAX
#define CL_INT_MIN INT32_MIN
#define CL_UINT_MAX UINT32_MAX
#define CL_LONG_MAX INT64_MAX
#define CL_LONG_MIN INT64_MIN
#define CL_ULONG_MAX UINT64_MAX
#define CL_FLT_DIG FLT_DIG
#define CL_FLT_MANT_DIG FLT_MANT_DIG
#define CL_FLT_MAX FLT_MAX
#define CL_FLT_MIN FLT_MIN
#define CL_FLT_EPSILON FLT_EPSILON
#define CL_DBL_DIG DBL_DIG
#define CL_DBL_MANT_DIG DBL_MANT_DIG
#define CL_DBL_MAX DBL_MAX
#define CL_DBL_MIN DBL_MIN
#define CL_DBL_EPSILON DBL_EPSILON
#define CL_FLT_RADIX FLT_RADIX
#define CL_FLT_MAX_EXP FLT_MAX_EXP
#define CL_FLT_MIN_EXP FLT_MIN_EXP
#define CL_FLT_MAX_10_EXP FLT_MAX_10_EXP
#define CL_FLT_MIN_10_EXP FLT_MIN_10_EXP
#define CL_DBL_RADIX FLT_RADIX
#define CL_DBL_MAX_EXP DBL_MAX_EXP
#define CL_DBL_MIN_EXP DBL_MIN_EXP
#define CL_DBL_MAX_10_EXP DBL_MAX_10_EXP
#define CL_DBL_MIN_10_EXP DBL_MIN_10_EXP
#define CL_HUGE_VAL ((double)CL_HUGE_VALF)
#define CL_MAXFLOAT FLT_MAX
#define CL_HUGE_VALF ((float)1e50)
#define CL_INFINITY CL_HUGE_VALF
#define CL_NAN (CL_INFINITY - CL_INFINITY)
#define CL_M_E 2.7182818284590452354
#define CL_M_E_F 2.718281828f
#define CL_M_PI 3.14159265358979323846
#define CL_M_PI_F 3.141592654f

typedef int8_t cl_char;
typedef uint8_t cl_uchar;
typedef int16_t cl_short;
typedef uint16_t cl_ushort, cl_half;
typedef int32_t cl_int;
typedef uint32_t cl_uint;
typedef int64_t cl_long;
typedef uint64_t cl_ulong;
typedef float cl_float;
typedef double cl_double;

#if defined(__GNUC__)
#define KERNPORT_CL_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define KERNPORT_CL_LANES __extension__ struct
#else
#define KERNPORT_CL_ALIGNED(bytes)
#define KERNPORT_CL_LANES struct
#endif

#define KERNPORT_CL_VECTOR(T, lanes, half, named, numbered) \
  typedef union {                                           \
    T KERNPORT_CL_ALIGNED(lanes * sizeof(T)) s[lanes];      \
    KERNPORT_CL_LANES { T named; };                         \
    KERNPORT_CL_LANES { T numbered; };                      \
    KERNPORT_CL_LANES { half lo, hi; };                     \
  } T##lanes;
#define KERNPORT_CL_LIST(...) __VA_ARGS__
#define KERNPORT_CL_VECTORS(T)                                                                                       \
  KERNPORT_CL_VECTOR(T, 2, T, KERNPORT_CL_LIST(x, y), KERNPORT_CL_LIST(s0, s1))                                      \
  KERNPORT_CL_VECTOR(T, 4, T##2, KERNPORT_CL_LIST(x, y, z, w), KERNPORT_CL_LIST(s0, s1, s2, s3))                     \
  KERNPORT_CL_VECTOR(T, 8, T##4, KERNPORT_CL_LIST(x, y, z, w), KERNPORT_CL_LIST(s0, s1, s2, s3, s4, s5, s6, s7))     \
  KERNPORT_CL_VECTOR(T, 16, T##8, KERNPORT_CL_LIST(x, y, z, w, lane4_[6], sa, sb, sc, sd, se, sf),                   \
                     KERNPORT_CL_LIST(s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF))               \
  typedef T##4 T##3;
KERNPORT_CL_VECTORS(cl_char)
KERNPORT_CL_VECTORS(cl_uchar)
KERNPORT_CL_VECTORS(cl_short)
KERNPORT_CL_VECTORS(cl_ushort)
KERNPORT_CL_VECTORS(cl_half)
KERNPORT_CL_VECTORS(cl_int)
KERNPORT_CL_VECTORS(cl_uint)
KERNPORT_CL_VECTORS(cl_long)
KERNPORT_CL_VECTORS(cl_ulong)
KERNPORT_CL_VECTORS(cl_float)
KERNPORT_CL_VECTORS(cl_double)

typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_program *cl_program;
typedef struct _cl_kernel *cl_kernel;
typedef struct _cl_event *cl_event;
typedef struct _cl_sampler *cl_sampler;

typedef cl_int cl_build_status;
typedef intptr_t cl_context_properties, cl_device_partition_property;
typedef cl_uint cl_bool, cl_version, cl_platform_info, cl_device_info, cl_device_mem_cache_type, cl_device_local_mem_type,
    cl_context_info, cl_command_queue_info, cl_channel_order, cl_channel_type, cl_mem_object_type, cl_mem_info, cl_image_info,
    cl_buffer_create_type, cl_addressing_mode, cl_filter_mode, cl_sampler_info, cl_program_info, cl_program_build_info,
    cl_program_binary_type, cl_kernel_info, cl_kernel_work_group_info, cl_kernel_exec_info, cl_event_info, cl_command_type,
    cl_profiling_info;
typedef cl_ulong cl_bitfield, cl_properties, cl_device_type, cl_device_fp_config, cl_device_exec_capabilities,
    cl_device_svm_capabilities, cl_device_atomic_capabilities, cl_device_affinity_domain, cl_command_queue_properties,
    cl_queue_properties, cl_mem_flags, cl_svm_mem_flags, cl_mem_migration_flags, cl_mem_properties, cl_map_flags,
    cl_sampler_properties;

typedef struct _cl_image_format {
  cl_channel_order image_channel_order;
  cl_channel_type image_channel_data_type;
} cl_image_format;

typedef struct _cl_image_desc {
  cl_mem_object_type image_type;
  size_t image_width, image_height, image_depth, image_array_size, image_row_pitch, image_slice_pitch;
  cl_uint num_mip_levels, num_samples;
#if defined(__GNUC__)
  __extension__
#endif
  union {
    cl_mem buffer, mem_object;
  };
} cl_image_desc;

typedef struct _cl_buffer_region {
  size_t origin, size;
} cl_buffer_region;

typedef struct _cl_name_version {
  cl_version version;
  char name[CL_NAME_VERSION_MAX_NAME_SIZE];
} cl_name_version;

#endif
