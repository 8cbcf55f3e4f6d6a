// Arithmetic that rounds toward zero, up or down.
#ifndef KERNPORT_CLCPP_DIRECTED_ROUNDING_H
#define KERNPORT_CLCPP_DIRECTED_ROUNDING_H

#include "math.h"
#include "memory.h"
#include "type_traits.h"
// This needs the others.
#include "shared/begin.h"
#include "support/directed_rounding.h"
#include "shared/end.h"

#define KERNPORT_DIRECTED(Real, prefix, fused, mode)                                                             \
  KERNPORT_INLINE Real __##prefix##add_##mode(Real a, Real b) { return kernport::prefix##add_##mode(a, b); }     \
  KERNPORT_INLINE Real __##prefix##sub_##mode(Real a, Real b) { return kernport::prefix##sub_##mode(a, b); }     \
  KERNPORT_INLINE Real __##prefix##mul_##mode(Real a, Real b) { return kernport::prefix##mul_##mode(a, b); }     \
  KERNPORT_INLINE Real __##prefix##div_##mode(Real a, Real b) { return kernport::prefix##div_##mode(a, b); }     \
  KERNPORT_INLINE Real __##prefix##rcp_##mode(Real a) { return kernport::prefix##rcp_##mode(a); }                \
  KERNPORT_INLINE Real __##prefix##sqrt_##mode(Real a) { return kernport::prefix##sqrt_##mode(a); }              \
  KERNPORT_INLINE Real __##fused##_##mode(Real a, Real b, Real c) { return kernport::fused##_##mode(a, b, c); }
KERNPORT_DIRECTED(float, f, fmaf, rz)
KERNPORT_DIRECTED(float, f, fmaf, ru)
KERNPORT_DIRECTED(float, f, fmaf, rd)
KERNPORT_DIRECTED(double, d, fma, rz)
KERNPORT_DIRECTED(double, d, fma, ru)
KERNPORT_DIRECTED(double, d, fma, rd)
#undef KERNPORT_DIRECTED

#endif
