// The operators of __half, and its conversions from integers, in host code. CUDA has them from 12.2,
// and some HIP releases on the device only. As templates, they lose to those of the others.
#ifndef KERNPORT_HOST_HALF_H
#define KERNPORT_HOST_HALF_H

#if defined(__HIP__)
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

// An integer that a float cannot hold is too great for a half as well, so this rounds once.
#define KERNPORT_FROM(Integer, name) \
  template <int = 0> __half __##name##2half_rn(Integer x) { return __float2half(float(x)); }
KERNPORT_FROM(short, short)
KERNPORT_FROM(unsigned short, ushort)
KERNPORT_FROM(int, int)
KERNPORT_FROM(unsigned, uint)
KERNPORT_FROM(long long, ll)
KERNPORT_FROM(unsigned long long, ull)
#undef KERNPORT_FROM
#endif

#if defined(__HIP__) && !defined(__HIP_NO_HALF_OPERATORS__)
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
