// OpenCL C's convert_T and as_T, on scalars and vectors.
#ifndef KERNPORT_OPENCL_CONVERT_H
#define KERNPORT_OPENCL_CONVERT_H

#include <math.h>
#include <string.h>

#include "opencl_vectors.h"

namespace kernport {
inline namespace opencl {

template <class To, class From> __device__ inline To as(From from) {
  static_assert(sizeof(To) == sizeof(From), "as_T keeps the size");
  To to;
  memcpy(static_cast<void *>(&to), &from, sizeof to);
  return to;
}

template <class T> __device__ constexpr T highest() { return T(unsigned_of<T>(-1) >> std::is_signed<T>::value); }
template <class T> __device__ constexpr T lowest() { return T(~highest<T>()); }

namespace converting {

// By default, conversions to integers round towards zero, and the others to the nearest.
enum rounding_mode { usual, rte, rtz, rtp, rtn };

typedef std::true_type integer;
typedef std::false_type real;
struct small {};
template <class T> using kind_of = pick<is_half<T>::value, small, typename std::is_integral<T>::type>;

// The bits of the half that x rounds to.
template <rounding_mode mode, class F> __device__ inline unsigned short half_bits(F x) {
  const unsigned minus = ::copysign(F(1), x) < 0 ? 0x8000 : 0;
  const bool nearest = mode == usual || mode == rte, outwards = mode == (minus ? rtn : rtp);
  const F size = ::fabs(x);
  if (size != size) return minus | 0x7e00;
  if (size >= 65536) return minus | (nearest || outwards || size == F(INFINITY) ? 0x7c00 : 0x7bff);
  const int exponent = size < F(1) / 16384 ? -14 : ::ilogb(size);
  const F steps = ::ldexp(size, 10 - exponent);
  return minus | (((exponent + 14) << 10) + unsigned(nearest ? ::rint(steps) : outwards ? ::ceil(steps) : ::floor(steps)));
}

__device__ inline float half_value(unsigned short bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const float size = exponent == 31 ? (fraction ? NAN : INFINITY) : exponent ? ::ldexpf(fraction + 1024, exponent - 25) : ::ldexpf(fraction, -24);
  return bits >> 15 ? -size : size;
}

template <class T, rounding_mode mode, bool, class F, class Kind> __device__ inline T one(F x, small, Kind) {
  if ((mode == usual || mode == rte) && std::is_same<F, float>::value) return T(float(x));
  return as<T>(half_bits<mode>(pick<std::is_same<F, double>::value, double, float>(x)));
}

template <class T, rounding_mode, bool saturates, class F> __device__ inline T one(F x, integer, integer) {
  if (!saturates) return T(x);
  if (x > 0) return (unsigned long long)x > (unsigned long long)highest<T>() ? highest<T>() : T(x);
  return (long long)x < (long long)lowest<T>() ? lowest<T>() : T(x);
}

// Out of range, OpenCL leaves the result open and C++ leaves it undefined, so this always saturates.
template <class T, rounding_mode mode, bool, class F> __device__ inline T one(F x, integer, real) {
  const F whole = mode == rte ? ::rint(x) : mode == rtp ? ::ceil(x) : mode == rtn ? ::floor(x) : x;
  if (whole != whole) return 0;
  return whole >= F(highest<T>()) ? highest<T>() : whole <= F(lowest<T>()) ? lowest<T>() : T(whole);
}

// Each is the sign of what rounding added to x.
template <class T, class F> __device__ inline int excess(T nearest, F x, real) {
  return (double(nearest) > double(x)) - (double(nearest) < double(x));
}
template <class T, class F> __device__ inline int excess(T nearest, F x, integer) {
  if (nearest >= 2 * T(highest<F>() / 2 + 1)) return 1;
  return (F(nearest) > x) - (F(nearest) < x);
}

template <class T, rounding_mode mode, bool, class F, class Kind> __device__ inline T one(F x, real, Kind kind) {
  const T nearest = T(x);
  if (mode == usual || mode == rte) return nearest;
  const int wanted = mode == rtp || (mode == rtz && ::copysign(T(1), nearest) < 0) ? 1 : -1;
  return excess(nearest, x, kind) == -wanted ? ::nextafter(nearest, T(wanted * INFINITY)) : nearest;
}

template <class V, rounding_mode mode, bool saturates, class From, class T = element<V>> __device__ inline V each(From from) {
  static_assert(shape<V>::size == shape<From>::size, "convert_T keeps the number of lanes");
  typedef working<element<From>> F;
  KERNPORT_EACH_LANE(T, lane(result, i) = one<T, mode, saturates>(F(lane(from, i)), kind_of<T>(), kind_of<F>()))
}

}  // namespace converting

#define KERNPORT_CONVERT(suffix, mode)                                               \
  template <class To, class From> __device__ inline To convert##suffix(From from) {     \
    return converting::each<To, converting::mode, false>(from);                         \
  }                                                                                     \
  template <class To, class From> __device__ inline To convert_sat##suffix(From from) { \
    return converting::each<To, converting::mode, true>(from);                          \
  }
KERNPORT_CONVERT(, usual)
KERNPORT_CONVERT(_rte, rte)
KERNPORT_CONVERT(_rtz, rtz)
KERNPORT_CONVERT(_rtp, rtp)
KERNPORT_CONVERT(_rtn, rtn)
#undef KERNPORT_CONVERT

}  // namespace opencl
}  // namespace kernport

#endif
