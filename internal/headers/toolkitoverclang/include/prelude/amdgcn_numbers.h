// HIP's integer intrinsics and conversions. Where HIP 5.2 strays from its documentation, as in
// __hadd and the directed conversions, these follow the documentation.
#ifndef __KP_AMDGCN_NUMBERS_H
#define __KP_AMDGCN_NUMBERS_H

#include "rounding.h"

__KP_DEVICE unsigned __popc(unsigned x) { return __builtin_popcount(x); }
__KP_DEVICE unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__KP_DEVICE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
__KP_DEVICE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
__KP_DEVICE unsigned __ffs(int x) { return __builtin_ffs(x); }
__KP_DEVICE unsigned __ffs(unsigned x) { return __builtin_ffs(x); }
__KP_DEVICE unsigned __ffsll(long long x) { return __builtin_ffsll(x); }
__KP_DEVICE unsigned __ffsll(unsigned long long x) { return __builtin_ffsll(x); }
__KP_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__KP_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

__KP_DEVICE unsigned __bitextract_u32(unsigned x, unsigned start, unsigned width) {
  return x >> (start & 31) & ((1u << (width & 31)) - 1);
}
__KP_DEVICE uint64_t __bitextract_u64(uint64_t x, unsigned start, unsigned width) {
  return x >> (start & 63) & ((1ull << (width & 63)) - 1);
}
__KP_DEVICE unsigned __bitinsert_u32(unsigned x, unsigned field, unsigned start, unsigned width) {
  const unsigned mask = ((1u << (width & 31)) - 1) << (start & 31);
  return (x & ~mask) | (field << (start & 31) & mask);
}
__KP_DEVICE uint64_t __bitinsert_u64(uint64_t x, uint64_t field, unsigned start, unsigned width) {
  const uint64_t mask = ((1ull << (width & 63)) - 1) << (start & 63);
  return (x & ~mask) | (field << (start & 63) & mask);
}

namespace __kp {
__KP_DEVICE uint64_t join(unsigned low, unsigned high) { return uint64_t(high) << 32 | low; }
}  // namespace __kp

__KP_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) { return __kp::join(low, high) << (by & 31) >> 32; }
__KP_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) { return __kp::join(low, high) >> (by & 31); }
__KP_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned by) { return by < 32 ? __funnelshift_l(low, high, by) : low; }
__KP_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned by) { return by < 32 ? __funnelshift_r(low, high, by) : high; }

__KP_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned picks) {
  return __builtin_amdgcn_perm(high, low, (picks & 7) | (picks & 0x70) << 4 | (picks & 0x700) << 8 | (picks & 0x7000) << 12);
}

__KP_DEVICE int __hadd(int a, int b) { return (int64_t(a) + b) >> 1; }
__KP_DEVICE int __rhadd(int a, int b) { return (int64_t(a) + b + 1) >> 1; }
__KP_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return (uint64_t(a) + b) >> 1; }
__KP_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return (uint64_t(a) + b + 1) >> 1; }
__KP_DEVICE int __mul24(int a, int b) { return unsigned(int(unsigned(a) << 8) >> 8) * unsigned(int(unsigned(b) << 8) >> 8); }
__KP_DEVICE int __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__KP_DEVICE int __mulhi(int a, int b) { return int64_t(a) * b >> 32; }
__KP_DEVICE unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }
__KP_DEVICE long long __mul64hi(long long a, long long b) { return __int128(a) * b >> 64; }
__KP_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return (unsigned __int128)a * b >> 64; }
__KP_DEVICE unsigned __sad(int a, int b, unsigned sum) { return sum + (a < b ? unsigned(b) - a : unsigned(a) - b); }
__KP_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a < b ? b - a : a - b); }

__KP_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__KP_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__KP_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__KP_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__KP_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__KP_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__KP_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__KP_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
__KP_DEVICE double __hiloint2double(int high, int low) { return __longlong_as_double(__kp::join(low, high)); }
__KP_DEVICE double __int2double_rn(int x) { return x; }
__KP_DEVICE double __uint2double_rn(unsigned x) { return x; }

#define __KP_TO_INTEGER(Real, Integer, name, mode) \
  __KP_DEVICE Integer __##Real##2##name##_##mode(Real x) { return __kp::to_integer<Integer>(x, __kp::mode); }
#define __KP_TO_REAL(Real, From, name, mode) \
  __KP_DEVICE Real __##name##2##Real##_##mode(From x) { return __kp::to_real<Real>(x, __kp::mode); }
#define __KP_CONVERSIONS(mode)                              \
  __KP_TO_INTEGER(float, int, int, mode)                    \
  __KP_TO_INTEGER(float, unsigned, uint, mode)              \
  __KP_TO_INTEGER(float, long long, ll, mode)               \
  __KP_TO_INTEGER(float, unsigned long long, ull, mode)     \
  __KP_TO_INTEGER(double, int, int, mode)                   \
  __KP_TO_INTEGER(double, unsigned, uint, mode)             \
  __KP_TO_INTEGER(double, long long, ll, mode)              \
  __KP_TO_INTEGER(double, unsigned long long, ull, mode)    \
  __KP_TO_REAL(float, int, int, mode)                       \
  __KP_TO_REAL(float, unsigned, uint, mode)                 \
  __KP_TO_REAL(float, long long, ll, mode)                  \
  __KP_TO_REAL(float, unsigned long long, ull, mode)        \
  __KP_TO_REAL(float, double, double, mode)                 \
  __KP_TO_REAL(double, long long, ll, mode)                 \
  __KP_TO_REAL(double, unsigned long long, ull, mode)
__KP_CONVERSIONS(rn)
__KP_CONVERSIONS(rz)
__KP_CONVERSIONS(ru)
__KP_CONVERSIONS(rd)

// The dot products of AMD's device libraries.
#define __KP_DOT(builtin, Sum, Element, rank)                                                                 \
  extern "C" __device__ __attribute__((const)) Sum builtin(HIP_vector_base<Element, rank>::Native_vec_,       \
                                                           HIP_vector_base<Element, rank>::Native_vec_, Sum, bool); \
  __KP_DEVICE Sum amd_mixed_dot(HIP_vector_type<Element, rank> a, HIP_vector_type<Element, rank> b, Sum sum, bool saturate) { \
    return builtin(a.data, b.data, sum, saturate);                                                            \
  }
__KP_DOT(__ockl_sdot2, int, short, 2)
__KP_DOT(__ockl_udot2, unsigned, unsigned short, 2)
__KP_DOT(__ockl_sdot4, int, char, 4)
__KP_DOT(__ockl_udot4, unsigned, unsigned char, 4)

#endif
