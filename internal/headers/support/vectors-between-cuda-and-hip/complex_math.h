// CUDA's complex arithmetic. HIP's division and magnitude square their operands, which overflows or vanishes
// for half of all exponents, and its multiply-add rounds in another order. This is C as well as C++.
#ifndef KERNPORT_COMPLEX_MATH_H
#define KERNPORT_COMPLEX_MATH_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime.h>
// This needs the runtime.
#include <hip/hip_complex.h>
#include <math.h>

#define KERNPORT_COMPLEX(Real, f)                                                                       \
  __host__ __device__ static inline Real##2 kernport_divide##f(Real##2 a, Real##2 b) {                  \
    const Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                               \
    a.x *= scale, a.y *= scale, b.x *= scale, b.y *= scale;                                             \
    const Real inverse = 1 / (b.x * b.x + b.y * b.y);                                                   \
    return make_##Real##2((a.x * b.x + a.y * b.y) * inverse, (a.y * b.x - a.x * b.y) * inverse);        \
  }                                                                                                     \
  __host__ __device__ static inline Real kernport_magnitude##f(Real##2 a) {                             \
    const Real x = fabs##f(a.x), y = fabs##f(a.y), greater = x > y ? x : y, lesser = x > y ? y : x;     \
    if (greater == 0 || greater == INFINITY) return greater + lesser;                                   \
    const Real ratio = lesser / greater;                                                                \
    return greater * sqrt##f(1 + ratio * ratio);                                                        \
  }                                                                                                     \
  __host__ __device__ static inline Real##2 kernport_multiply_add##f(Real##2 a, Real##2 b, Real##2 c) { \
    return make_##Real##2((a.x * b.x + c.x) - a.y * b.y, (a.x * b.y + c.y) + a.y * b.x);                \
  }
KERNPORT_COMPLEX(float, f)
KERNPORT_COMPLEX(double, )
#undef KERNPORT_COMPLEX

#define hipCdivf kernport_dividef
#define hipCdiv kernport_divide
#define hipCfmaf kernport_multiply_addf
#define hipCfma kernport_multiply_add
#define hipCabsf kernport_magnitudef
#define hipCabs kernport_magnitude

#endif

#endif
