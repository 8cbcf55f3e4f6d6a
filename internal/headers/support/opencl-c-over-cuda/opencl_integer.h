// OpenCL C's integer functions, on scalars and vectors. min, max, clamp and bitselect take floats too.
#ifndef KERNPORT_OPENCL_INTEGER_H
#define KERNPORT_OPENCL_INTEGER_H

#include "opencl_convert.h"

namespace kernport {
inline namespace opencl {
namespace integers {

typedef unsigned long long word;

template <class T> __device__ constexpr int width() { return 8 * sizeof(T); }
template <class T> __device__ inline word bits(T x) { return as<unsigned_of<T>>(x); }
template <class T> __device__ inline bool negative(T x) { return std::is_signed<T>::value && (long long)x < 0; }

// As in fmin and fmax, a NaN loses.
template <class T> __device__ inline T least(T x, T y) { return y < x || x != x ? y : x; }
template <class T> __device__ inline T most(T x, T y) { return x < y || x != x ? y : x; }

template <class T> __device__ inline T high_half(T x, T y) {
  if (sizeof(T) < 8) return T(word(x) * word(y) >> width<T>() % 64);
  return T(__umul64hi(x, y) - (negative(x) ? word(y) : 0) - (negative(y) ? word(x) : 0));
}

template <class T> __device__ inline T sum(T x, T y) {
  if (negative(y)) return x < lowest<T>() - y ? lowest<T>() : T(x + y);
  return x > highest<T>() - y ? highest<T>() : T(x + y);
}

template <class T> __device__ inline T difference(T x, T y) {
  if (negative(y)) return x > highest<T>() + y ? highest<T>() : T(x - y);
  return x < lowest<T>() + y ? lowest<T>() : T(x - y);
}

// The exact result has two halves, and fits if the upper one only extends the lower.
template <class T> __device__ inline T product_sum(T x, T y, T z) {
  const T product = T(word(x) * word(y)), low = T(word(product) + word(z));
  const T high = T(word(high_half(x, y)) + (bits(low) < bits(product)) - negative(z));
  return high == T(-negative(low)) ? low : negative(high) ? lowest<T>() : highest<T>();
}

template <class T> __device__ inline word rotated(T x, T y) {
  const int by = int(y & (width<T>() - 1));
  return bits(x) << by | bits(x) >> (-by & (width<T>() - 1));
}

template <class T> using doubled = pick<std::is_signed<T>::value, signed_of<2 * sizeof(T)>, unsigned_of<signed_of<2 * sizeof(T)>>>;

}  // namespace integers

KERNPORT_LANEWISE_2(min, T, integers::least(x, y))
KERNPORT_LANEWISE_2(max, T, integers::most(x, y))
KERNPORT_LANEWISE_3(clamp, T, integers::least(integers::most(x, y), z))

template <class A, class B, class C, class V = gentype<A, B, C>, class T = element<V>> __device__ inline V bitselect(A a, B b, C c) {
  KERNPORT_EACH_LANE(T, const integers::word x = integers::bits(T(lane(a, i))), y = integers::bits(T(lane(b, i))), z = integers::bits(T(lane(c, i)));
                     lane(result, i) = as<T>(unsigned_of<T>((x & ~z) | (y & z))))
}

KERNPORT_LANEWISE_1(abs, unsigned_of<T>, integers::negative(x) ? 0 - integers::word(x) : integers::word(x))
KERNPORT_LANEWISE_2(abs_diff, unsigned_of<T>, integers::word(integers::most(x, y)) - integers::word(integers::least(x, y)))
KERNPORT_LANEWISE_2(add_sat, T, integers::sum(x, y))
KERNPORT_LANEWISE_2(sub_sat, T, integers::difference(x, y))
KERNPORT_LANEWISE_2(hadd, T, (x >> 1) + (y >> 1) + (x & y & 1))
KERNPORT_LANEWISE_2(rhadd, T, (x >> 1) + (y >> 1) + ((x | y) & 1))
KERNPORT_LANEWISE_2(mul_hi, T, integers::high_half(x, y))
KERNPORT_LANEWISE_3(mad_hi, T, integers::word(integers::high_half(x, y)) + integers::word(z))
KERNPORT_LANEWISE_3(mad_sat, T, integers::product_sum(x, y, z))
KERNPORT_LANEWISE_2(mul24, T, unsigned(x) * unsigned(y))
KERNPORT_LANEWISE_3(mad24, T, unsigned(x) * unsigned(y) + unsigned(z))
KERNPORT_LANEWISE_2(rotate, T, integers::rotated(x, y))
KERNPORT_LANEWISE_1(popcount, T, __popcll(integers::bits(x)))
KERNPORT_LANEWISE_1(clz, T, __clzll(integers::bits(x)) - (64 - integers::width<T>()))
KERNPORT_LANEWISE_1(ctz, T, x == 0 ? integers::width<T>() : int(__popcll(~integers::bits(x) & (integers::bits(x) - 1))))

template <class V, class Low, class T = element<V>, class R = integers::doubled<T>> __device__ inline like<V, R> upsample(V high, Low low) {
  KERNPORT_EACH_LANE(R, lane(result, i) = R(integers::word(lane(high, i)) << integers::width<T>() | unsigned_of<T>(lane(low, i))))
}

}  // namespace opencl
}  // namespace kernport

#endif
