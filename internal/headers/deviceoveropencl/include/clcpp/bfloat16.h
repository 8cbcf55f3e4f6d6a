// bfloat16 numbers.
#ifndef KERNPORT_CLCPP_BFLOAT16_H
#define KERNPORT_CLCPP_BFLOAT16_H

#include "half.h"

#ifdef KERNPORT_HIP
#define KERNPORT_AS_HIP
#include "prelude/hip/hip_bf16.h"
#undef KERNPORT_AS_HIP
#else
#include "prelude/cuda_bf16.h"
__KP_SUM16(atomicAdd, __nv_bfloat16, ushort, __hadd, atomicCAS)
__KP_SUM16(atomicAdd, __nv_bfloat162, uint, __hadd2, atomicCAS)
#endif

#endif
