// Mathematical functions that CUDA has on the host too, and HIP only on the device.
#ifndef KERNPORT_HOST_MATH_H
#define KERNPORT_HOST_MATH_H

#if defined(__HIP__) || !defined(__CUDACC__)
#include <math.h>

namespace kernport {
namespace host {

// sin(pi * (x + turn / 2)). The reduction is exact, so whole numbers give exact results.
inline double sine(double x, int turn) {
  if (!(fabs(x) < INFINITY)) return x - x;
  const double cycle = fmod(x, 2), quadrant = rint(2 * cycle), angle = 3.141592653589793 * (cycle - quadrant / 2);
  const int which = (int(quadrant) + turn) & 3;
  if (angle == 0 && which % 2 == 0) return turn ? 0 : copysign(0.0, x);
  return (which & 2 ? -1 : 1) * (which & 1 ? cos(angle) : sin(angle));
}

// Solves f(x) = y by bisection, for a function that rises from low to high.
template <class F> double solve(F f, double y, double low, double high) {
  for (double middle; middle = (low + high) / 2, low < middle && middle < high;) (f(middle) < y ? low : high) = middle;
  return high;
}

inline double inverse_erfc(double y);

inline double inverse_erf(double y) {
  if (!(fabs(y) <= 0.5)) return copysign(inverse_erfc(1 - fabs(y)), y);
  return y == 0 ? y : copysign(solve([](double x) { return erf(x); }, fabs(y), 0, fabs(y)), y);
}

inline double inverse_erfc(double y) {
  if (!(y >= 0 && y <= 2)) return NAN;
  if (y >= 0.5) return inverse_erf(1 - y);
  return y == 0 ? INFINITY : solve([](double x) { return -erfc(x); }, -y, 0, 28);
}

inline double scaled_erfc(double x) {
  if (x < -27) return INFINITY;
  if (x < 10) return exp(x * x) * erfc(x) * (1 + fma(x, x, -(x * x)));
  double fraction = x;
  for (int k = 20; k > 0; k--) fraction = x + k / 2.0 / fraction;
  return 0.5641895835477563 / fraction;
}

}  // namespace host
}  // namespace kernport

// As templates, these lose to the C library's own, which C23 adds.
#define KERNPORT_HOST_MATH(name, ...)                                          \
  template <int = 0> inline double name(double x) { return __VA_ARGS__; }      \
  template <int = 0> inline float name##f(float x) { return float(name<0>(x)); }

KERNPORT_HOST_MATH(rsqrt, 1 / sqrt(x))
KERNPORT_HOST_MATH(rcbrt, 1 / cbrt(x))
KERNPORT_HOST_MATH(sinpi, kernport::host::sine(x, 0))
KERNPORT_HOST_MATH(cospi, kernport::host::sine(x, 1))
KERNPORT_HOST_MATH(erfinv, kernport::host::inverse_erf(x))
KERNPORT_HOST_MATH(erfcinv, kernport::host::inverse_erfc(x))
KERNPORT_HOST_MATH(erfcx, kernport::host::scaled_erfc(x))
KERNPORT_HOST_MATH(normcdf, erfc(-0.7071067811865476 * x) / 2)
KERNPORT_HOST_MATH(normcdfinv, -1.4142135623730951 * kernport::host::inverse_erfc(2 * x))

#undef KERNPORT_HOST_MATH

template <int = 0> inline void sincospi(double x, double *s, double *c) { *s = sinpi<0>(x), *c = cospi<0>(x); }
template <int = 0> inline void sincospif(float x, float *s, float *c) { *s = sinpif<0>(x), *c = cospif<0>(x); }

#endif

#endif
