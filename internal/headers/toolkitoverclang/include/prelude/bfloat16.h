// bfloat16 numbers. The includer has included its vendor's runtime.
#ifndef __KP_BFLOAT16_H
#define __KP_BFLOAT16_H

#include "formats16.h"

#define __KP_ONE16 __KP_PICK(__nv_bfloat16, __hip_bfloat16)
#define __KP_TWO16 __KP_PICK(__nv_bfloat162, __hip_bfloat162)
#define __KP_RAW16 __KP_PICK(__nv_bfloat16_raw, __hip_bfloat16_raw)
#define __KP_RAWS16 __KP_PICK(__nv_bfloat162_raw, __hip_bfloat162_raw)
#define __KP_FORMAT __kp::brain16
#define __KP_NAMED(before, after) before##bfloat16##after
#if defined(__CUDA_NO_BFLOAT16_CONVERSIONS__) || defined(__HIP_NO_BFLOAT16_CONVERSIONS__)
#define __KP_IMPLICIT 0
#else
#define __KP_IMPLICIT 1
#endif
#if defined(__CUDA_NO_BFLOAT16_OPERATORS__) || defined(__HIP_NO_BFLOAT16_OPERATORS__)
#define __KP_OPERATORS 0
#else
#define __KP_OPERATORS 1
#endif
#if defined(__CUDA_NO_BFLOAT162_OPERATORS__) || defined(__HIP_NO_BFLOAT162_OPERATORS__)
#define __KP_PAIR_OPERATORS 0
#else
#define __KP_PAIR_OPERATORS 1
#endif

#include "float16_types.h"
// These need the types.
#include "float16_functions.h"

__KP_BOTH __KP_TWO16 __bfloat162bfloat162(__KP_ONE16 a) { return {a, a}; }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
__KP_ATOM16(__nv_bfloat16, unsigned short, "bf16", "h")
__KP_ATOM16(__nv_bfloat162, unsigned, "bf16x2", "r")
#elif defined(__CUDA__) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700)
__KP_SUM16(atomicAdd, __nv_bfloat16, unsigned short, __hadd, atomicCAS)
__KP_SUM16(atomicAdd, __nv_bfloat162, unsigned, __hadd2, atomicCAS)
#endif

#undef __KP_ONE16
#undef __KP_TWO16
#undef __KP_RAW16
#undef __KP_RAWS16
#undef __KP_FORMAT
#undef __KP_NAMED
#undef __KP_IMPLICIT
#undef __KP_OPERATORS
#undef __KP_PAIR_OPERATORS

#endif
