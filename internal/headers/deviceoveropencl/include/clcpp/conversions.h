// The conversions that name their rounding. Those to integers saturate.
#ifndef KERNPORT_CLCPP_CONVERSIONS_H
#define KERNPORT_CLCPP_CONVERSIONS_H

#include "limits.h"
#include "shared/begin.h"
#include "prelude/prelude/rounding.h"
#include "shared/end.h"

// NVIDIA's GPUs turn a NaN into 0, or into the top bit alone if either type has 64 bits.
#define KERNPORT_TO_INTEGER(Real, Integer, name, mode)                                                        \
  KERNPORT_INLINE Integer __##Real##2##name##_##mode(Real x) {                                                \
    if (x != x && sizeof(Real) + sizeof(Integer) > 8) return Integer(1ul << (8 * sizeof(Integer) - 1));       \
    return __kp::to_integer<Integer>(x, __kp::mode);                                                          \
  }
#define KERNPORT_TO_REAL(From, name, Real, mode) \
  KERNPORT_INLINE Real __##name##2##Real##_##mode(From x) { return __kp::to_real<Real>(x, __kp::mode); }

#define KERNPORT_BOTH_WAYS(Integer, name, mode)      \
  KERNPORT_TO_INTEGER(float, Integer, name, mode)    \
  KERNPORT_TO_INTEGER(double, Integer, name, mode)   \
  KERNPORT_TO_REAL(Integer, name, float, mode)       \
  KERNPORT_TO_REAL(Integer, name, double, mode)
#define KERNPORT_CONVERSIONS(mode)       \
  KERNPORT_BOTH_WAYS(int, int, mode)     \
  KERNPORT_BOTH_WAYS(uint, uint, mode)   \
  KERNPORT_BOTH_WAYS(long, ll, mode)     \
  KERNPORT_BOTH_WAYS(ulong, ull, mode)   \
  KERNPORT_TO_REAL(double, double, float, mode)
KERNPORT_CONVERSIONS(rn)
KERNPORT_CONVERSIONS(rz)
KERNPORT_CONVERSIONS(ru)
KERNPORT_CONVERSIONS(rd)

#undef KERNPORT_TO_INTEGER
#undef KERNPORT_TO_REAL
#undef KERNPORT_BOTH_WAYS
#undef KERNPORT_CONVERSIONS

#endif
