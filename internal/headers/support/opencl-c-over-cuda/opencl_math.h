// OpenCL C's math, common, geometric and relational functions, on scalars and vectors.
#ifndef KERNPORT_OPENCL_MATH_H
#define KERNPORT_OPENCL_MATH_H

#include <limits.h>
#include <math.h>

#include "opencl_convert.h"

namespace kernport {
inline namespace opencl {

// The C library's function for T: not every name has an overload for float.
#define KERNPORT_C(name, ...) (sizeof(T) == sizeof(float) ? T(::name##f(__VA_ARGS__)) : T(::name(__VA_ARGS__)))
#define KERNPORT_C_1(name) KERNPORT_LANEWISE_1(name, T, KERNPORT_C(name, x))
#define KERNPORT_C_2(name) KERNPORT_LANEWISE_2(name, T, KERNPORT_C(name, x, y))

KERNPORT_C_1(acos) KERNPORT_C_1(acosh) KERNPORT_C_1(asin) KERNPORT_C_1(asinh) KERNPORT_C_1(atan) KERNPORT_C_1(atanh)
KERNPORT_C_1(cbrt) KERNPORT_C_1(ceil) KERNPORT_C_1(cos) KERNPORT_C_1(cosh) KERNPORT_C_1(cospi) KERNPORT_C_1(erf)
KERNPORT_C_1(erfc) KERNPORT_C_1(exp) KERNPORT_C_1(exp2) KERNPORT_C_1(exp10) KERNPORT_C_1(expm1) KERNPORT_C_1(fabs)
KERNPORT_C_1(floor) KERNPORT_C_1(lgamma) KERNPORT_C_1(log) KERNPORT_C_1(log2) KERNPORT_C_1(log10) KERNPORT_C_1(log1p)
KERNPORT_C_1(logb) KERNPORT_C_1(rint) KERNPORT_C_1(round) KERNPORT_C_1(rsqrt) KERNPORT_C_1(sin) KERNPORT_C_1(sinh)
KERNPORT_C_1(sinpi) KERNPORT_C_1(sqrt) KERNPORT_C_1(tan) KERNPORT_C_1(tanh) KERNPORT_C_1(tgamma) KERNPORT_C_1(trunc)
KERNPORT_C_2(atan2) KERNPORT_C_2(copysign) KERNPORT_C_2(fdim) KERNPORT_C_2(fmax) KERNPORT_C_2(fmin) KERNPORT_C_2(fmod)
KERNPORT_C_2(hypot) KERNPORT_C_2(pow) KERNPORT_C_2(remainder)
KERNPORT_LANEWISE_3(fma, T, KERNPORT_C(fma, x, y, z))
KERNPORT_LANEWISE_1(ilogb, int, x != x ? INT_MAX : x == 0 ? INT_MIN : ::ilogb(x))

// The half after x towards y is where the float after it rounds to.
template <class T> __device__ inline T next_half(T x, T y) {
  const T next = KERNPORT_C(nextafter, x, y);
  return converting::half_value(y > x ? converting::half_bits<converting::rtp>(next) : converting::half_bits<converting::rtn>(next));
}
KERNPORT_LANEWISE_2(nextafter, T, is_half<element<V>>::value ? next_half(x, y) : KERNPORT_C(nextafter, x, y))

// The floating type of a size. opencl_half.h adds that of two bytes.
template <int bytes> struct real_of { typedef pick<bytes == 8, double, float> type; };
template <> struct real_of<2>;

// OpenCL lets a NaN go without its code.
template <class V, class R = like<V, typename real_of<sizeof(element<V>)>::type>> __device__ inline R nan(V) { return make<R>(NAN); }

#define KERNPORT_PI T(3.14159265358979323846)
KERNPORT_LANEWISE_1(acospi, T, acos(x) / KERNPORT_PI)
KERNPORT_LANEWISE_1(asinpi, T, asin(x) / KERNPORT_PI)
KERNPORT_LANEWISE_1(atanpi, T, atan(x) / KERNPORT_PI)
KERNPORT_LANEWISE_2(atan2pi, T, atan2(x, y) / KERNPORT_PI)
KERNPORT_LANEWISE_1(tanpi, T, sinpi(x) / (cospi(x) + 0))
KERNPORT_LANEWISE_1(degrees, T, x * T(57.295779513082320877))
KERNPORT_LANEWISE_1(radians, T, x * T(0.017453292519943295769))
KERNPORT_LANEWISE_1(recip, T, 1 / x)
KERNPORT_LANEWISE_2(divide, T, x / y)
KERNPORT_LANEWISE_2(maxmag, T, fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y))
KERNPORT_LANEWISE_2(minmag, T, fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y))
// Unlike pow, powr has no value for a negative base, nor for 0^0, inf^0 and 1^inf.
KERNPORT_LANEWISE_2(powr, T, x < 0 || y * log(x) != y * log(x) ? T(NAN) : pow(fabs(x), y))
KERNPORT_LANEWISE_3(mix, T, x + (y - x) * z)
KERNPORT_LANEWISE_2(step, T, y < x ? 0 : 1)
KERNPORT_LANEWISE_1(sign, T, x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0)

template <class T> __device__ inline T hermite(T t) { return t * t * (3 - 2 * t); }
KERNPORT_LANEWISE_3(smoothstep, T, hermite(fmin(fmax((z - x) / (y - x), 0), 1)))

#define KERNPORT_WITH_INT(name, ...)                                                         \
  template <class V, class N, class T = working<element<V>>> __device__ inline V name(V a, N b) { \
    KERNPORT_EACH_VALUE(T, const T x = operand<V>(a, i); const int n = lane(b, i), __VA_ARGS__)   \
  }
KERNPORT_WITH_INT(ldexp, KERNPORT_C(ldexp, x, n))
// A float cannot hold every int, so the sign is worked out apart.
KERNPORT_WITH_INT(pown, copysign(pow(fabs(x), n), n % 2 ? x : 1))
KERNPORT_WITH_INT(rootn, n == 0 || (x < 0 && n % 2 == 0) ? NAN : copysign(pow(double(fabs(x)), 1.0 / n), n % 2 ? x : 1))

// Each stores a second result through its last argument.
#define KERNPORT_WITH_SECOND(name, first, second)                                                           \
  template <class V, class Out, class T = working<element<V>>> __device__ inline V name(V a, Out *out) {    \
    KERNPORT_EACH_VALUE(T, const T x = operand<V>(a, i); lane(*out, i) = element<Out>(second), first)       \
  }
template <class T> __device__ inline bool unbounded(T x) { return fabs(x) == T(INFINITY); }
template <class T> __device__ inline int exponent_of(T x) { return x != 0 && fabs(x) < T(INFINITY) ? ::ilogb(x) + 1 : 0; }
KERNPORT_WITH_SECOND(sincos, sin(x), cos(x))
KERNPORT_WITH_SECOND(modf, copysign(unbounded(x) ? 0 : x - trunc(x), x), trunc(x))
KERNPORT_WITH_SECOND(fract, x != x || x == 0 ? x : unbounded(x) ? copysign(0, x) : fmin(x - floor(x), T(nextafter(element<V>(1), 0))), floor(x))
KERNPORT_WITH_SECOND(frexp, ldexp(x, -exponent_of(x)), exponent_of(x))
KERNPORT_WITH_SECOND(lgamma_r, lgamma(x), x > 0 ? 1 : !(x > floor(x)) ? 0 : fmod(floor(x), 2) == 0 ? 1 : -1)

// OpenCL gives seven bits of the quotient, and C as few as three.
template <class T> __device__ inline int low_quotient(T x, T y) {
  const T whole = rint(fmod(fabs(x), 128 * fabs(y)) / fabs(y) - remainder(fabs(x), y) / fabs(y));
  return whole != whole ? 0 : (int(whole) & 127) * ((x < 0) != (y < 0) ? -1 : 1);
}
template <class A, class B, class Out, class V = gentype<A, B>, class T = working<element<V>>>
__device__ inline V remquo(A a, B b, Out *out) {
  KERNPORT_EACH_VALUE(T, const T x = operand<V>(a, i); const T y = operand<V>(b, i); lane(*out, i) = low_quotient(x, y), remainder(x, y))
}

KERNPORT_LANEWISE_1(isnan, truth<V>, truth_of<V>(x != x))
KERNPORT_LANEWISE_1(isinf, truth<V>, truth_of<V>(unbounded(x)))
KERNPORT_LANEWISE_1(isfinite, truth<V>, truth_of<V>(fabs(x) < T(INFINITY)))
KERNPORT_LANEWISE_1(isnormal, truth<V>, truth_of<V>(fabs(x) < T(INFINITY) && fabs(x) >= ldexp(T(1), sizeof(element<V>) == 2 ? -14 : sizeof(T) == 4 ? -126 : -1022)))
KERNPORT_LANEWISE_1(signbit, truth<V>, truth_of<V>(copysign(1, x) < 0))
KERNPORT_LANEWISE_2(islessgreater, truth<V>, truth_of<V>(x < y || x > y))
KERNPORT_LANEWISE_2(isordered, truth<V>, truth_of<V>(x == x && y == y))
KERNPORT_LANEWISE_2(isunordered, truth<V>, truth_of<V>(x != x || y != y))

#undef KERNPORT_C
#undef KERNPORT_C_1
#undef KERNPORT_C_2
#undef KERNPORT_PI
#undef KERNPORT_WITH_INT
#undef KERNPORT_WITH_SECOND

template <class A, class B, class V = gentype<A, B>> __device__ inline element<V> dot(A a, B b) {
  working<element<V>> sum = operand<V>(a, 0) * operand<V>(b, 0);
  for (int i = 1; i < shape<V>::size; i++) sum += operand<V>(a, i) * operand<V>(b, i);
  return element<V>(sum);
}

template <class V> __device__ inline V cross(V a, V b) {
  V result = {};
  result.x = a.y * b.z - a.z * b.y;
  result.y = a.z * b.x - a.x * b.z;
  result.z = a.x * b.y - a.y * b.x;
  return result;
}

KERNPORT_LANEWISE_2(displacement, T, x - y)
KERNPORT_LANEWISE_2(scaled, T, x * y)
KERNPORT_LANEWISE_1(direction_of_infinity, T, unbounded(x) ? copysign(1, x) : 0 * x)

template <class V> __device__ inline element<V> fast_length(V v) { return sqrt(dot(v, v)); }
template <class V> __device__ inline element<V> fast_distance(V a, V b) { return fast_length(displacement(a, b)); }
template <class V> __device__ inline V fast_normalize(V v) { return dot(v, v) == 0 ? v : scaled(v, rsqrt(dot(v, v))); }

// The power of two that keeps a vector's squares from overflowing or underflowing.
template <class V, class T = element<V>> __device__ inline int rescaling(V v) {
  const int root = sizeof(T) == sizeof(float) ? 64 : 512;
  const T squares = dot(v, v);
  return unbounded(squares) ? -root - 2 : squares < ldexp(T(1), -3 * root / 2) ? 3 * root / 2 : 0;
}

template <class V> __device__ inline like<V, working<element<V>>> widened(V v) { return make<like<V, working<element<V>>>>(v); }

template <class V> __device__ inline element<V> length(V vector) {
  const auto v = widened(vector);
  const int by = rescaling(v);
  return element<V>(by == 0 ? fast_length(v) : ldexp(fast_length(ldexp(v, by)), -by));
}

template <class A, class B, class V = gentype<A, B>> __device__ inline element<V> distance(A a, B b) {
  return element<V>(length(displacement(widened(a), widened(b))));
}

template <class V> __device__ inline V normalize(V vector) {
  auto v = widened(vector);
  const int by = rescaling(v);
  if (by != 0) v = unbounded(fast_length(ldexp(v, by))) ? direction_of_infinity(v) : ldexp(v, by);
  return make<V>(fast_normalize(v));
}

}  // namespace opencl
}  // namespace kernport

#endif
