// HIP's complex numbers.
#ifndef __KP_HIP_HIP_COMPLEX_H
#define __KP_HIP_HIP_COMPLEX_H
#define HIP_INCLUDE_HIP_HIP_COMPLEX_H

#include "hip_vector_types.h"

#define __KP_CX(before, after) before##hip##after
#include "../prelude/complex.h"

#define __KP_UNSCALED(Real, f)                                                        \
  static __KP_BOTH Real hipCsqabs##f(Real##2 a) { return a.x * a.x + a.y * a.y; }     \
  static __KP_BOTH Real hipCabs##f(Real##2 a) { return sqrt##f(hipCsqabs##f(a)); }    \
  static __KP_BOTH Real##2 hipCdiv##f(Real##2 a, Real##2 b) {                         \
    a = hipCmul##f(a, hipConj##f(b));                                                 \
    return make_##Real##2(a.x / hipCsqabs##f(b), a.y / hipCsqabs##f(b));              \
  }
__KP_UNSCALED(float, f)
__KP_UNSCALED(double, )

#endif
