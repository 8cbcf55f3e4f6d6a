// What the floating-point headers share: bits, rounding directions, and a way to define intrinsics.
#ifndef KERNPORT_FLOAT_BITS_H
#define KERNPORT_FLOAT_BITS_H

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <type_traits>

#if defined(__HIP__) || defined(__CUDACC__)
#define KERNPORT_FP __host__ __device__ inline
#else
#define KERNPORT_FP inline
#endif

// Defines name as CUDA's __name where there is one, and as the expression elsewhere.
#if defined(__CUDACC__) && !defined(__HIP__)
#define KERNPORT_FP_INTRINSIC(type, name, parameters, ...) \
  template <class... A> KERNPORT_FP auto name(A... a) -> decltype(__##name(a...)) { return __##name(a...); }
#else
#define KERNPORT_FP_INTRINSIC(type, name, parameters, ...) KERNPORT_FP type name parameters { return __VA_ARGS__; }
#endif

namespace kernport {
namespace fp {

// To nearest, toward zero, up and down, as CUDA's suffixes name them.
enum direction { rn, rz, ru, rd };

template <class To, class From> KERNPORT_FP To cast(From from) {
  static_assert(sizeof(To) == sizeof(From), "a cast keeps the size");
  To to;
#if defined(__HIP__)
  __builtin_memcpy(static_cast<void *>(&to), &from, sizeof to);
#else
  memcpy(static_cast<void *>(&to), &from, sizeof to);
#endif
  return to;
}

KERNPORT_FP uint32_t bits(float x) { return cast<uint32_t>(x); }
KERNPORT_FP uint64_t bits(double x) { return cast<uint64_t>(x); }

// These read bits, since -ffast-math assumes that every number is finite.
template <class T> KERNPORT_FP bool negative(T x) { return bits(x) >> (8 * sizeof x - 1); }
template <class T> KERNPORT_FP bool is_finite(T x) { return bits(x) << 1 < bits(T(INFINITY)) << 1; }
template <class T> KERNPORT_FP bool is_nan(T x) { return bits(x) << 1 > bits(T(INFINITY)) << 1; }

// Hides where x came from, so that no compiler flag fuses or reorders operations across it.
template <class T> KERNPORT_FP T opaque(T x) {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
  asm("" : "+v"(x));
  return x;
#else
  volatile T kept = x;
  return kept;
#endif
}

// Given a result rounded to nearest and the sign of what was lost, rounds in another direction.
template <class T, class Error> KERNPORT_FP T redirect(T nearest, Error lost, direction d) {
  const bool up = d == ru || (d == rz && negative(nearest));
  if (d == rn || !(up ? lost > 0 : lost < 0)) return nearest;
  if (nearest == 0) return up ? cast<T>(decltype(bits(nearest))(1)) : -cast<T>(decltype(bits(nearest))(1));
  return cast<T>(up == negative(nearest) ? bits(nearest) - 1 : bits(nearest) + 1);
}

// Rounds x to an integer of type I, and saturates as NVIDIA's GPUs do; a cast would be undefined.
// They turn NaN into 0, or into the top bit alone if either type has 64 bits.
template <class I, class T> KERNPORT_FP I to_integer(T x, direction d) {
  typedef typename std::make_unsigned<I>::type U;
  const U top = U(1) << (8 * sizeof(I) - 1), most = std::is_signed<I>::value ? top - 1 : U(-1);
  if (is_nan(x)) return sizeof(I) == 8 || sizeof(T) == 8 ? I(top) : 0;
  const T whole = d == rn ? rint(x) : d == rz ? trunc(x) : d == ru ? ceil(x) : floor(x);
  return whole >= T(most) ? I(most) : whole <= T(I(~most)) ? I(~most) : I(whole);
}

}  // namespace fp
}  // namespace kernport

#endif
