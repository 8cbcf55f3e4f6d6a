// Half-precision numbers. They are computed through float, so the device need not have the type.
#ifndef KERNPORT_CLCPP_HALF_H
#define KERNPORT_CLCPP_HALF_H

#include "atomics.h"
#include "bits.h"
#include "limits.h"
#include "math.h"
#include "memory.h"
#include "warps.h"

#define __KP_GPU 1
#define __KP_UNSET

#ifdef KERNPORT_HIP
#define __KP_PICK(cuda, hip) hip
#include "hip_atomics.h"

namespace __kp {
template <int Scope, class Bits> KERNPORT_INLINE Bits swap_if(__generic Bits *at, Bits expected, Bits value) {
  return atomicCAS(at, expected, value);
}
}  // namespace __kp

#include "shared/begin.h"
#define __HIP__ 1
#include "prelude/hip/hip_fp16.h"
#include "shared/end.h"
#else
#define __KP_PICK(cuda, hip) cuda
#include "shared/begin.h"
#include "prelude/cuda_fp16.h"
#include "shared/end.h"
__KP_SUM16(atomicAdd, __half, ushort, __hadd, atomicCAS)
__KP_SUM16(atomicAdd, __half2, uint, __hadd2, atomicCAS)
#endif

#endif
