// CUDA's min and max, and the overloads and host versions of the functions that C lacks.
#ifndef __KP_NVPTX_MATH_H
#define __KP_NVPTX_MATH_H

// clang has these for the device.
#define __KP_HOST_EXTREMES(prefix, Value)                                        \
  static inline Value prefix##min(Value a, Value b) { return b < a ? b : a; }    \
  static inline Value prefix##max(Value a, Value b) { return a < b ? b : a; }
__KP_HOST_EXTREMES(, int)
__KP_HOST_EXTREMES(u, unsigned)
__KP_HOST_EXTREMES(ll, long long)
__KP_HOST_EXTREMES(ull, unsigned long long)

#define __KP_EXTREMES(Result, First, Second, least, most)                  \
  static __KP_BOTH Result min(First a, Second b) { return least(a, b); }   \
  static __KP_BOTH Result max(First a, Second b) { return most(a, b); }
#define __KP_MIXED(Wide, Other, least, most)     \
  __KP_EXTREMES(Wide, Wide, Wide, least, most)   \
  __KP_EXTREMES(Wide, Wide, Other, least, most)  \
  __KP_EXTREMES(Wide, Other, Wide, least, most)
__KP_EXTREMES(long, long, long, llmin, llmax)
__KP_EXTREMES(long long, long long, long long, llmin, llmax)
__KP_EXTREMES(float, float, float, fminf, fmaxf)
__KP_MIXED(unsigned, int, umin, umax)
__KP_MIXED(unsigned long, long, ullmin, ullmax)
__KP_MIXED(unsigned long long, long long, ullmin, ullmax)
__KP_MIXED(double, float, __builtin_fmin, __builtin_fmax)

static inline double rsqrt(double x) { return 1 / sqrt(x); }
static inline double rcbrt(double x) { return 1 / cbrt(x); }
static inline double normcdf(double x) { return erfc(-x * 0.70710678118654752) / 2; }
static inline float rsqrtf(float x) { return float(rsqrt(double(x))); }
static inline float rcbrtf(float x) { return float(rcbrt(double(x))); }
static inline float normcdff(float x) { return float(normcdf(double(x))); }

#define __KP_FLOAT(where, name) static where float name(float x) { return name##f(x); }
__KP_FLOAT(__KP_BOTH, rsqrt)
__KP_FLOAT(__KP_BOTH, rcbrt)
__KP_FLOAT(__KP_BOTH, normcdf)
__KP_FLOAT(__KP_DEVICE, exp10)
__KP_FLOAT(__KP_DEVICE, sinpi)
__KP_FLOAT(__KP_DEVICE, cospi)
__KP_FLOAT(__KP_DEVICE, erfinv)
__KP_FLOAT(__KP_DEVICE, erfcinv)
__KP_FLOAT(__KP_DEVICE, erfcx)
__KP_FLOAT(__KP_DEVICE, normcdfinv)
__KP_FLOAT(__KP_DEVICE, j0)
__KP_FLOAT(__KP_DEVICE, j1)
__KP_FLOAT(__KP_DEVICE, y0)
__KP_FLOAT(__KP_DEVICE, y1)
__KP_FLOAT(__KP_DEVICE, cyl_bessel_i0)
__KP_FLOAT(__KP_DEVICE, cyl_bessel_i1)
static __KP_DEVICE void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
static __KP_DEVICE void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }

#endif
