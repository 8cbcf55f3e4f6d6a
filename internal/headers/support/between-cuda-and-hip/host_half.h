// The operators of __half in host code. CUDA has them from 12.2, and early HIP releases on the
// device only. As templates, they lose to those of later releases.
#ifndef KERNPORT_HOST_HALF_H
#define KERNPORT_HOST_HALF_H

#if defined(__HIP__) && !defined(__HIP_NO_HALF_OPERATORS__)
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#define KERNPORT_ARITHMETIC(op)                                               \
  template <int = 0> __half operator op(const __half &a, const __half &b) {   \
    return __float2half(__half2float(a) op __half2float(b));                  \
  }                                                                           \
  template <int = 0> __half &operator op##=(__half &a, const __half &b) { return a = a op b; }
#define KERNPORT_RELATION(op) \
  template <int = 0> bool operator op(const __half &a, const __half &b) { return __half2float(a) op __half2float(b); }

KERNPORT_ARITHMETIC(+)
KERNPORT_ARITHMETIC(-)
KERNPORT_ARITHMETIC(*)
KERNPORT_ARITHMETIC(/)
KERNPORT_RELATION(==)
KERNPORT_RELATION(!=)
KERNPORT_RELATION(<)
KERNPORT_RELATION(<=)
KERNPORT_RELATION(>)
KERNPORT_RELATION(>=)
template <int = 0> __half operator-(const __half &a) { return __float2half(-__half2float(a)); }

#undef KERNPORT_ARITHMETIC
#undef KERNPORT_RELATION

#endif

#endif
