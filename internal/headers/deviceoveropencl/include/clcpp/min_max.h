// The global min and max. With mixed types CUDA's give the type of a + b, and HIP 5.2's a double.
#ifndef KERNPORT_CLCPP_MIN_MAX_H
#define KERNPORT_CLCPP_MIN_MAX_H

#include "math.h"

#define KERNPORT_EXTREMES(A, B)                                                                  \
  KERNPORT_INLINE decltype(A() + B()) min(A a, B b) { return decltype(a + b)(b) < decltype(a + b)(a) ? b : a; } \
  KERNPORT_INLINE decltype(A() + B()) max(A a, B b) { return decltype(a + b)(a) < decltype(a + b)(b) ? b : a; }
#define KERNPORT_REAL_EXTREMES(A, B)                                        \
  KERNPORT_INLINE decltype(A() + B()) min(A a, B b) { return fmin(a, b); }  \
  KERNPORT_INLINE decltype(A() + B()) max(A a, B b) { return fmax(a, b); }

inline namespace kernport_math {

KERNPORT_EXTREMES(int, int)
KERNPORT_REAL_EXTREMES(float, float)
KERNPORT_REAL_EXTREMES(double, double)

#ifdef KERNPORT_HIP
template <class T> KERNPORT_INLINE T min(T a, T b) KERNPORT_PREFERRED { return a < b ? a : b; }
template <class T> KERNPORT_INLINE T max(T a, T b) KERNPORT_PREFERRED { return a > b ? a : b; }
template <class A, class B> KERNPORT_INLINE kernport::cl::promoted<A, B> min(A a, B b) { return fmin(double(a), double(b)); }
template <class A, class B> KERNPORT_INLINE kernport::cl::promoted<A, B> max(A a, B b) { return fmax(double(a), double(b)); }
#else
KERNPORT_EXTREMES(uint, uint)
KERNPORT_EXTREMES(int, uint)
KERNPORT_EXTREMES(uint, int)
KERNPORT_EXTREMES(long, long)
KERNPORT_EXTREMES(ulong, ulong)
KERNPORT_EXTREMES(long, ulong)
KERNPORT_EXTREMES(ulong, long)
KERNPORT_REAL_EXTREMES(float, double)
KERNPORT_REAL_EXTREMES(double, float)
#endif

}  // namespace kernport_math

#undef KERNPORT_REAL_EXTREMES
#undef KERNPORT_EXTREMES

#endif
