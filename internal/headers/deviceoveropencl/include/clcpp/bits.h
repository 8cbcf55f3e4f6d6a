// The integer intrinsics, and those that reinterpret a number's bits.
#ifndef KERNPORT_CLCPP_BITS_H
#define KERNPORT_CLCPP_BITS_H

#include "core.h"

#define KERNPORT_REINTERPRET(To, name, From) KERNPORT_INLINE To name(From x) { return __builtin_astype(x, To); }
KERNPORT_REINTERPRET(int, __float_as_int, float)
KERNPORT_REINTERPRET(uint, __float_as_uint, float)
KERNPORT_REINTERPRET(float, __int_as_float, int)
KERNPORT_REINTERPRET(float, __uint_as_float, uint)
KERNPORT_REINTERPRET(long, __double_as_longlong, double)
KERNPORT_REINTERPRET(double, __longlong_as_double, long)
#undef KERNPORT_REINTERPRET

KERNPORT_INLINE int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
KERNPORT_INLINE int __double2loint(double x) { return int(__double_as_longlong(x)); }
KERNPORT_INLINE double __hiloint2double(int high, int low) { return __longlong_as_double(ulong(high) << 32 | uint(low)); }

// These are OpenCL's own, by their names in SPIR-V: a program may define its own clz or mul_hi.
uint __spirv_ocl_clz(uint);
ulong __spirv_ocl_clz(ulong);
long __spirv_ocl_s_mul_hi(long, long);
ulong __spirv_ocl_u_mul_hi(ulong, ulong);

// clang takes these for long long, which has 128 bits here.
#define __builtin_popcountll __builtin_popcountl
#define __builtin_clzll __builtin_clzl
#define __builtin_ctzll __builtin_ctzl
#define __builtin_ffsll __builtin_ffsl

namespace kernport::cl {
#ifdef KERNPORT_HIP
typedef uint bit_count;
#else
typedef int bit_count;
#endif
}  // namespace kernport::cl

KERNPORT_INLINE kernport::cl::bit_count __popc(uint x) { return __builtin_popcount(x); }
KERNPORT_INLINE kernport::cl::bit_count __popcll(ulong x) { return __builtin_popcountl(x); }
KERNPORT_INLINE int __clz(int x) { return __spirv_ocl_clz(uint(x)); }
KERNPORT_INLINE int __clzll(long x) { return int(__spirv_ocl_clz(ulong(x))); }
KERNPORT_INLINE kernport::cl::bit_count __ffs(int x) { return 32 - __clz(x & (0u - x)); }
KERNPORT_INLINE kernport::cl::bit_count __ffsll(long x) { return 64 - __clzll(x & (0ul - x)); }

KERNPORT_INLINE uint __brev(uint x) {
  for (uint step = 16, low = 0xffff; step != 0; step /= 2, low ^= low << step) x = (x >> step & low) | (x & low) << step;
  return x;
}
KERNPORT_INLINE ulong __brevll(ulong x) { return ulong(__brev(uint(x))) << 32 | __brev(uint(x >> 32)); }

// The 24-bit products ignore their operands' upper bits.
KERNPORT_INLINE int __mul24(int a, int b) { return int(long(int(uint(a) << 8) >> 8) * (int(uint(b) << 8) >> 8)); }
KERNPORT_INLINE uint __umul24(uint a, uint b) { return (a & 0xffffff) * (b & 0xffffff); }
KERNPORT_INLINE int __mulhi(int a, int b) { return int(long(a) * b >> 32); }
KERNPORT_INLINE uint __umulhi(uint a, uint b) { return uint(ulong(a) * b >> 32); }
KERNPORT_INLINE long __mul64hi(long a, long b) { return __spirv_ocl_s_mul_hi(a, b); }
KERNPORT_INLINE ulong __umul64hi(ulong a, ulong b) { return __spirv_ocl_u_mul_hi(a, b); }

KERNPORT_INLINE int __hadd(int a, int b) { return (a >> 1) + (b >> 1) + (a & b & 1); }
KERNPORT_INLINE int __rhadd(int a, int b) { return (a >> 1) + (b >> 1) + ((a | b) & 1); }
KERNPORT_INLINE uint __uhadd(uint a, uint b) { return (a >> 1) + (b >> 1) + (a & b & 1); }
KERNPORT_INLINE uint __urhadd(uint a, uint b) { return (a >> 1) + (b >> 1) + ((a | b) & 1); }

KERNPORT_INLINE uint __sad(int a, int b, uint sum) { return sum + (a > b ? uint(a) - b : uint(b) - a); }
KERNPORT_INLINE uint __usad(uint a, uint b, uint sum) { return sum + (a > b ? a - b : b - a); }

KERNPORT_INLINE uint __byte_perm(uint low, uint high, uint selector) {
  uint picked = 0;
  for (int i = 0; i < 4; i++) picked |= uint((ulong(high) << 32 | low) >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return picked;
}

KERNPORT_INLINE uint __funnelshift_lc(uint low, uint high, uint n) { return uint((ulong(high) << 32 | low) << (n < 32 ? n : 32) >> 32); }
KERNPORT_INLINE uint __funnelshift_rc(uint low, uint high, uint n) { return uint((ulong(high) << 32 | low) >> (n < 32 ? n : 32)); }
KERNPORT_INLINE uint __funnelshift_l(uint low, uint high, uint n) { return __funnelshift_lc(low, high, n & 31); }
KERNPORT_INLINE uint __funnelshift_r(uint low, uint high, uint n) { return __funnelshift_rc(low, high, n & 31); }

#endif
