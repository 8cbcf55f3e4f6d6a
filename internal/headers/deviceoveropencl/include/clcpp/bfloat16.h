// bfloat16 numbers.
#ifndef KERNPORT_CLCPP_BFLOAT16_H
#define KERNPORT_CLCPP_BFLOAT16_H

#include "half.h"

#ifdef KERNPORT_HIP
#include "shared/begin.h"
#define __HIP__ 1
#include "prelude/hip/hip_bf16.h"
#include "shared/end.h"
#else
#include "shared/begin.h"
#include "prelude/cuda_bf16.h"
#include "shared/end.h"
__KP_SUM16(atomicAdd, __nv_bfloat16, ushort, __hadd, atomicCAS)
__KP_SUM16(atomicAdd, __nv_bfloat162, uint, __hadd2, atomicCAS)
#endif

#endif
