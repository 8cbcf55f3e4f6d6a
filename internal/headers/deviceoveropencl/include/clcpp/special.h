// The vendors' special functions that OpenCL lacks. All are computed in double.
#ifndef KERNPORT_CLCPP_SPECIAL_H
#define KERNPORT_CLCPP_SPECIAL_H

#include "math.h"

namespace kernport::cl {

// A step of Halley's method, from a guess x at which erf is too great by `excess`.
inline double refined_root(double x, double excess) { return x - excess / (M_2_SQRTPI * exp(-x * x) + x * excess); }

// For |y| <= 0.5.
inline double central_inverse_erf(double y) {
  double x = y / M_2_SQRTPI * (1 + M_PI / 12 * y * y);
  for (int i = 0; i < 2; i++) x = refined_root(x, erf(x) - y);
  return x;
}

// For y <= 0.5. The first guess comes from erfc's asymptote.
inline double tail_inverse_erfc(double y) {
  if (!(y > 0)) return y == 0 ? INFINITY : NAN;
  const double t = -log(y);
  double x = sqrt(t - log(1 + M_PI * t) / 2 + 0.1 / t);
  for (int i = 0; i < 3; i++) x = refined_root(x, y - erfc(x));
  return x;
}

inline double inverse_erf(double y) { return fabs(y) <= 0.5 ? central_inverse_erf(y) : copysign(tail_inverse_erfc(1 - fabs(y)), y); }
inline double inverse_erfc(double y) { return y < 0.5 ? tail_inverse_erfc(y) : inverse_erf(1 - y); }

inline double scaled_erfc(double x) {
  if (x < -27) return INFINITY;
  if (x < 26) return exp(x * x) * (1 + fma(x, x, -__dmul_rn(x, x))) * erfc(x);
  double sum = 1;
  for (int k = 8; k > 0; k--) sum = 1 - sum * (k - 0.5) / (x * x);
  return sum * M_2_SQRTPI / 2 / x;
}

// The Bessel functions of orders 0 and 1 at some x > 0.
struct bessel_values {
  double j[2], y[2];
};

// Hankel's expansion, for x >= 25.
inline bessel_values far_bessel(double x) {
  bessel_values at = {};
  if (isinf(x)) return at;
  const double size = sqrt(1 / (M_PI * x)), sum = sin(x) + cos(x), difference = sin(x) - cos(x);
  for (int order = 0; order < 2; order++) {
    double parts[2] = {1, 0}, term = 1;
    for (int k = 1; k < 24; k++) {
      term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
      parts[k % 2] += k & 2 ? -term : term;
    }
    const double cosine = order ? difference : sum, sine = order ? -sum : difference;
    at.j[order] = size * (parts[0] * cosine - parts[1] * sine);
    at.y[order] = size * (parts[0] * sine + parts[1] * cosine);
  }
  return at;
}

// Miller's downward recurrence, which passes J of order n, with Neumann's series for Y.
inline bessel_values near_bessel(double x, int n, double *jn) {
  const double logarithm = log(x / 2) + 0.5772156649015329;
  if (x < 1e-9) return *jn = pow(x / 2, n) / tgamma(n + 1), bessel_values{{1, x / 2}, {M_2_PI * logarithm, -M_2_PI / x}};
  double above = 0, here = 1e-100, wanted = 0, whole = 0, even = 0, odd = 0;
  for (int k = int(fmax(x, n) + 30 + 6 * sqrt(x)); k > 0; k--) {
    const int pair = k / 2;
    const double alternating = pair % 2 ? -here : here, below = 2 * k / x * here - above;
    if (k == n) wanted = here;
    if (k % 2 == 0) whole += 2 * here, even += alternating / pair;
    else if (k > 1) odd += alternating * k / (pair * (pair + 1.0));
    const double scale = fabs(below) > 1e100 ? 1e-100 : 1;
    above = here * scale, here = below * scale, wanted *= scale, whole *= scale, even *= scale, odd *= scale;
  }
  whole += here;
  *jn = wanted / whole;
  const double j0 = here / whole, j1 = above / whole;
  return {{j0, j1}, {M_2_PI * (logarithm * j0 - 2 * even / whole), M_2_PI * ((logarithm - 1) * j1 - j0 / x - odd / whole)}};
}

inline double raised_order(double lower, double upper, int n, double x) {
  for (int k = 1; k < n && isfinite(upper); k++) {
    const double next = 2 * k / x * upper - lower;
    lower = upper, upper = next;
  }
  return n == 0 ? lower : upper;
}

inline double bessel_j(int n, double x) {
  if (n < 0 || x != x) return NAN;
  const double size = fabs(x), side = x < 0 && n % 2 ? -1 : 1;
  if (size >= 25 && n < size) {
    const bessel_values at = far_bessel(size);
    return side * raised_order(at.j[0], at.j[1], n, size);
  }
  double jn;
  const bessel_values at = near_bessel(size, n, &jn);
  return side * (n == 0 ? at.j[0] : jn);
}

inline double bessel_y(int n, double x) {
  if (n < 0 || !(x >= 0)) return NAN;
  double unused;
  const bessel_values at = x >= 25 ? far_bessel(x) : near_bessel(fabs(x), 1, &unused);
  return raised_order(at.y[0], at.y[1], n, x);
}

inline double bessel_i(int order, double x) {
  double term = order ? x / 2 : 1, sum = term;
  for (int k = 1; fabs(term) > 1e-17 * fabs(sum); k++) sum += term *= x * x / (4.0 * k * (k + order));
  return sum;
}

}  // namespace kernport::cl

#define KERNPORT_SPECIAL(name, ...) KERNPORT_MATH1(KERNPORT_REAL, name, using namespace kernport::cl; return Real(__VA_ARGS__))
#define KERNPORT_N_X(Real) (int n, Real x)

KERNPORT_SPECIAL(erfinv, inverse_erf(x))
KERNPORT_SPECIAL(erfcinv, inverse_erfc(x))
KERNPORT_SPECIAL(erfcx, scaled_erfc(x))
KERNPORT_SPECIAL(normcdf, erfc(-M_SQRT1_2 * x) / 2)
KERNPORT_SPECIAL(normcdfinv, -M_SQRT2 * inverse_erfc(2.0 * x))
KERNPORT_SPECIAL(j0, bessel_j(0, x))
KERNPORT_SPECIAL(j1, bessel_j(1, x))
KERNPORT_SPECIAL(y0, bessel_y(0, x))
KERNPORT_SPECIAL(y1, bessel_y(1, x))
KERNPORT_SPECIAL(cyl_bessel_i0, bessel_i(0, x))
KERNPORT_SPECIAL(cyl_bessel_i1, bessel_i(1, x))
KERNPORT_MATH(KERNPORT_REAL, jn, KERNPORT_N_X, return Real(kernport::cl::bessel_j(n, x)))
KERNPORT_MATH(KERNPORT_REAL, yn, KERNPORT_N_X, return Real(kernport::cl::bessel_y(n, x)))

#undef KERNPORT_SPECIAL
#undef KERNPORT_N_X

#endif
