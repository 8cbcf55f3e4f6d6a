// CUDA's integer and control intrinsics that HIP lacks, or computes differently.
#ifndef KERNPORT_INTRINSICS_H
#define KERNPORT_INTRINSICS_H

#include <stdint.h>
#include <type_traits>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

// OpenCL, whose long long has 128 bits, defines this itself.
#ifndef KERNPORT_LLONG
#define KERNPORT_LLONG long long
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#define KERNPORT_INTRINSIC __host__ __device__ inline
#else
#define KERNPORT_INTRINSIC inline
#endif

namespace kernport {

// Up to 6.2 at least, HIP's signed averages give 0 or 1, and its unsigned ones overflow.
KERNPORT_INTRINSIC int hadd(int a, int b) { return int((int64_t(a) + b) >> 1); }
KERNPORT_INTRINSIC int rhadd(int a, int b) { return int((int64_t(a) + b + 1) >> 1); }
KERNPORT_INTRINSIC unsigned uhadd(unsigned a, unsigned b) { return unsigned((uint64_t(a) + b) >> 1); }
KERNPORT_INTRINSIC unsigned urhadd(unsigned a, unsigned b) { return unsigned((uint64_t(a) + b + 1) >> 1); }

// HIP's returns int.
KERNPORT_INTRINSIC unsigned umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }

#if defined(__HIP__) || defined(__CUDACC__)
// __hadd also adds halves and bfloat16s, which are the classes of two bytes.
template <class T> struct is_half : std::integral_constant<bool, std::is_class<T>::value && sizeof(T) == 2> {};
template <class A, class B, typename std::enable_if<is_half<A>::value || is_half<B>::value, int>::type = 0>
KERNPORT_INTRINSIC typename std::conditional<is_half<A>::value, A, B>::type hadd(A a, B b) {
  return __hadd(a, b);
}
#endif

}  // namespace kernport

#if !defined(__CUDACC__)

// As templates, these lose to a function of the same name in HIP or in the program.
// A name in parentheses is safe from a macro of the program's.
#define KERNPORT_EXTREMES(prefix, T)                                                             \
  template <class = void> KERNPORT_INTRINSIC T (prefix##min)(T a, T b) { return a < b ? a : b; } \
  template <class = void> KERNPORT_INTRINSIC T (prefix##max)(T a, T b) { return a > b ? a : b; }
KERNPORT_EXTREMES(u, unsigned)
KERNPORT_EXTREMES(ll, KERNPORT_LLONG)
KERNPORT_EXTREMES(ull, unsigned KERNPORT_LLONG)
#undef KERNPORT_EXTREMES

template <class = void> KERNPORT_INTRINSIC unsigned short (__nv_bswap16)(unsigned short x) { return x << 8 | x >> 8; }
template <class = void> KERNPORT_INTRINSIC unsigned (__nv_bswap32)(unsigned x) {
  return unsigned(__nv_bswap16(x)) << 16 | __nv_bswap16(x >> 16);
}
template <class = void> KERNPORT_INTRINSIC unsigned KERNPORT_LLONG (__nv_bswap64)(unsigned KERNPORT_LLONG x) {
  return uint64_t(__nv_bswap32(x)) << 32 | __nv_bswap32(x >> 32);
}

// The position of the offset-th set bit from base, upwards or downwards; all ones if there is none.
template <class = void> KERNPORT_INTRINSIC unsigned (__fns)(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) ? base : ~0u;
  const int step = offset < 0 ? -1 : 1;
  for (unsigned at = base; at < 32; at += step)
    if ((mask >> at & 1) && (offset -= step) == 0) return at;
  return ~0u;
}

#endif

#if defined(__HIP__)

#ifndef __grid_constant__
#define __grid_constant__
#endif

template <class = void> __device__ inline void (__trap)() { __builtin_trap(); }
template <class = void> __device__ inline void (__brkpt)() { __builtin_debugtrap(); }

// CUDA promises between none and twice the time, and at most a millisecond.
// One s_sleep is up to 64 cycles, which is 64 ns at 1 GHz.
template <class = void> __device__ inline void (__nanosleep)(unsigned ns) {
  for (unsigned left = (ns < 1000000 ? ns : 1000000) / 64; left > 0; left--) __builtin_amdgcn_s_sleep(1);
}

#if defined(__HIP_DEVICE_COMPILE__)
#define KERNPORT_IS(space, p) __builtin_amdgcn_is_##space(p)
#else
#define KERNPORT_IS(space, p) ((void)p, false)
#endif
template <class = void> __device__ inline unsigned (__isShared)(const void* p) { return KERNPORT_IS(shared, p); }
template <class = void> __device__ inline unsigned (__isLocal)(const void* p) { return KERNPORT_IS(private, p); }
template <class = void> __device__ inline unsigned (__isGlobal)(const void* p) { return !__isShared(p) && !__isLocal(p); }
#undef KERNPORT_IS

#endif

#undef KERNPORT_INTRINSIC
#endif
