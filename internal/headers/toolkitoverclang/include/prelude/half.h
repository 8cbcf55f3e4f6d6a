// Half-precision numbers. The includer has included its vendor's runtime.
#ifndef __KP_HALF_H
#define __KP_HALF_H

#include "formats16.h"

#define __KP_ONE16 __half
#define __KP_TWO16 __half2
#define __KP_RAW16 __half_raw
#define __KP_RAWS16 __half2_raw
#define __KP_FORMAT __kp::binary16
#define __KP_NAMED(before, after) before##half##after
#if defined(__CUDA_NO_HALF_CONVERSIONS__) || defined(__HIP_NO_HALF_CONVERSIONS__)
#define __KP_IMPLICIT 0
#else
#define __KP_IMPLICIT 1
#endif
#if defined(__CUDA_NO_HALF_OPERATORS__) || defined(__HIP_NO_HALF_OPERATORS__)
#define __KP_OPERATORS 0
#else
#define __KP_OPERATORS 1
#endif
#if defined(__CUDA_NO_HALF2_OPERATORS__) || defined(__HIP_NO_HALF2_OPERATORS__)
#define __KP_PAIR_OPERATORS 0
#else
#define __KP_PAIR_OPERATORS 1
#endif

#include "float16_types.h"
// These need the types.
#include "float16_functions.h"

typedef __half half;
typedef __half2 half2;

__KP_BOTH __half2 __half2half2(__half a) { return {a, a}; }

#ifdef __CUDA__
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__KP_ATOM16(__half2, unsigned, "f16x2", "r")
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
__KP_ATOM16(__half, unsigned short, "f16", "h")
#endif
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
