// CUDA's complex numbers.
#ifndef __KP_CUCOMPLEX_H
#define __KP_CUCOMPLEX_H
#define CU_COMPLEX_H_

#include "vector_types.h"

#define __KP_CX(before, after) before##cu##after
#include "prelude/complex.h"

// CUDA scales first, so that squares do not overflow.
#define __KP_SCALED(Real, f)                                                    \
  static __KP_BOTH Real cuCabs##f(Real##2 a) { return hypot##f(a.x, a.y); }     \
  static __KP_BOTH Real##2 cuCdiv##f(Real##2 a, Real##2 b) {                    \
    const Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                       \
    a = make_##Real##2(a.x * scale, a.y * scale);                               \
    b = make_##Real##2(b.x * scale, b.y * scale);                               \
    const Real inverse = 1 / (b.x * b.x + b.y * b.y);                           \
    a = cuCmul##f(a, cuConj##f(b));                                             \
    return make_##Real##2(a.x * inverse, a.y * inverse);                        \
  }
__KP_SCALED(float, f)
__KP_SCALED(double, )

#endif
