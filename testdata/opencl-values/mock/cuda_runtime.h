// As much of CUDA's device side as the translations use.
#pragma once

#include <math.h>
#include <stdlib.h>

#include <bit>

#include "vector_types.h"

#define __global__
#define __constant__
#define __launch_bounds__(threads)
#define __align__(bytes)
// A block's threads are fibres of one thread.
#define __shared__ thread_local

inline uint3 threadIdx, blockIdx;
inline const uint3 blockDim = {32, 1, 1}, gridDim = {2, 1, 1};
void __syncthreads();
inline void __threadfence() {}

// The block is one warp.
constexpr int warpSize = 32;
inline void __syncwarp(unsigned) { __syncthreads(); }
template <class T> T __shfl_sync(unsigned, T value, int from) {
  static T values[warpSize];
  values[threadIdx.x] = value;
  __syncthreads();
  value = values[from & 31];
  __syncthreads();
  return value;
}
inline int __syncthreads_or(int test) {
  for (int by = 1; by < warpSize; by *= 2) test |= __shfl_sync(0, test, threadIdx.x ^ by);
  return test;
}
inline int __syncthreads_and(int test) { return !__syncthreads_or(!test); }

template <class T> T min(T a, T b) { return b < a ? b : a; }
template <class T> T max(T a, T b) { return a < b ? b : a; }

inline int __clz(int x) { return std::countl_zero(unsigned(x)); }
inline int __clzll(long long x) { return std::countl_zero((unsigned long long)x); }
inline int __popc(unsigned x) { return std::popcount(x); }
inline int __popcll(unsigned long long x) { return std::popcount(x); }
inline int __mul24(int a, int b) { return (long long)(a << 8 >> 8) * (b << 8 >> 8); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mulhi(int a, int b) { return (long long)a * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
inline long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return (unsigned __int128)a * b >> 64; }

inline int __float_as_int(float x) { return std::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return std::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return std::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return std::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return std::bit_cast<double>(x); }

inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float rsqrtf(float x) { return rsqrt(double(x)); }
#if !__GLIBC_PREREQ(2, 41)
inline double sinpi(double x) {
  const long double turn = remainder(x, 2), near = fabsl(turn) > 0.5 ? copysignl(1, turn) - turn : turn;
  return near == 0 ? copysign(0, x) : sinl(M_PIl * near);
}
inline double cospi(double x) { return sinl(M_PIl * (0.5L - fabs(remainder(x, 2)))); }
inline float sinpif(float x) { return sinpi(double(x)); }
inline float cospif(float x) { return cospi(double(x)); }
#endif
inline float __fdividef(float a, float b) { return a / b; }
inline float fdividef(float a, float b) { return a / b; }
inline float __frcp_rn(float x) { return 1 / x; }
// The C library declares these names, and does not define them.
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __exp10f exp10f
#define __log2f log2f
#define __log10f log10f
#define __expf expf
#define __logf logf
#define __powf powf
