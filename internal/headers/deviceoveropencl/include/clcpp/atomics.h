// The atomic functions and fences of CUDA and HIP, at the scope of a block, the device and the system.
#ifndef KERNPORT_CLCPP_ATOMICS_H
#define KERNPORT_CLCPP_ATOMICS_H

#include "atomic_steps.h"
#include "vectors.h"

#define KERNPORT_AT_SCOPES(define, name, ...)                      \
  define(name##_block, kernport::cl::block_scope, __VA_ARGS__)     \
  define(name, kernport::cl::device_scope, __VA_ARGS__)            \
  define(name##_system, kernport::cl::system_scope, __VA_ARGS__)

#define KERNPORT_THREAD_FENCE(name, scope, ...) KERNPORT_INLINE void name() { kernport::cl::fence<scope>(); }
KERNPORT_AT_SCOPES(KERNPORT_THREAD_FENCE, __threadfence, )

#define KERNPORT_ATOMIC(name, scope, T, step) \
  KERNPORT_INLINE T name(T *at, T value) { return kernport::cl::relaxed<T, scope>(at).step(value); }
#define KERNPORT_COMPARE(name, scope, T) \
  KERNPORT_INLINE T name(T *at, T expected, T value) { return kernport::cl::relaxed<T, scope>(at).compare_and_swap(expected, value); }

#define KERNPORT_SUMS(T)                                        \
  KERNPORT_AT_SCOPES(KERNPORT_ATOMIC, atomicAdd, T, fetch_add)  \
  KERNPORT_AT_SCOPES(KERNPORT_ATOMIC, atomicExch, T, exchange)
#define KERNPORT_ORDER(T)                                       \
  KERNPORT_AT_SCOPES(KERNPORT_ATOMIC, atomicMin, T, fetch_min)  \
  KERNPORT_AT_SCOPES(KERNPORT_ATOMIC, atomicMax, T, fetch_max)
#define KERNPORT_LOGIC(T)                                       \
  KERNPORT_AT_SCOPES(KERNPORT_ATOMIC, atomicAnd, T, fetch_and)  \
  KERNPORT_AT_SCOPES(KERNPORT_ATOMIC, atomicOr, T, fetch_or)    \
  KERNPORT_AT_SCOPES(KERNPORT_ATOMIC, atomicXor, T, fetch_xor)
#define KERNPORT_DIFFERENCE(T) KERNPORT_AT_SCOPES(KERNPORT_ATOMIC, atomicSub, T, fetch_sub)
#define KERNPORT_SWAPS(T) KERNPORT_AT_SCOPES(KERNPORT_COMPARE, atomicCAS, T)
#define KERNPORT_WHOLE(T) KERNPORT_SUMS(T) KERNPORT_ORDER(T) KERNPORT_LOGIC(T) KERNPORT_SWAPS(T)

// Programs define the overloads that their vendor lacks, so each vendor gets only its own.
KERNPORT_WHOLE(int)
KERNPORT_WHOLE(uint)
KERNPORT_WHOLE(ulong)
KERNPORT_DIFFERENCE(int)
KERNPORT_DIFFERENCE(uint)
KERNPORT_SUMS(float)
KERNPORT_AT_SCOPES(KERNPORT_ATOMIC, atomicAdd, double, fetch_add)
KERNPORT_AT_SCOPES(KERNPORT_ATOMIC, atomicInc, uint, increment)
KERNPORT_AT_SCOPES(KERNPORT_ATOMIC, atomicDec, uint, decrement)
KERNPORT_ORDER(long)
KERNPORT_LOGIC(long)
KERNPORT_SWAPS(ushort)

#ifdef KERNPORT_HIP
#define KERNPORT_HIP_REAL(T)                                                    \
  KERNPORT_ORDER(T)                                                             \
  KERNPORT_DIFFERENCE(T)                                                        \
  KERNPORT_SWAPS(T)                                                             \
  KERNPORT_ATOMIC(safeAtomicAdd, kernport::cl::device_scope, T, fetch_add)      \
  KERNPORT_ATOMIC(unsafeAtomicAdd, kernport::cl::device_scope, T, fetch_add)    \
  KERNPORT_ATOMIC(safeAtomicMin, kernport::cl::device_scope, T, fetch_min)      \
  KERNPORT_ATOMIC(unsafeAtomicMin, kernport::cl::device_scope, T, fetch_min)    \
  KERNPORT_ATOMIC(safeAtomicMax, kernport::cl::device_scope, T, fetch_max)      \
  KERNPORT_ATOMIC(unsafeAtomicMax, kernport::cl::device_scope, T, fetch_max)
KERNPORT_HIP_REAL(float)
KERNPORT_HIP_REAL(double)
KERNPORT_DIFFERENCE(ulong)
KERNPORT_AT_SCOPES(KERNPORT_ATOMIC, atomicExch, double, exchange)
KERNPORT_INLINE void atomicAddNoRet(float *at, float value) { atomicAdd(at, value); }
#else
// CUDA adds each element of a float2 or float4 by itself.
#define KERNPORT_VECTOR_SUMS(name, scope, ...)                                                                       \
  template <class = void> KERNPORT_INLINE float2 name(float2 *at, float2 v) { return {name(&at->x, v.x), name(&at->y, v.y)}; } \
  template <class = void> KERNPORT_INLINE float4 name(float4 *at, float4 v) {                                        \
    return {name(&at->x, v.x), name(&at->y, v.y), name(&at->z, v.z), name(&at->w, v.w)};                             \
  }
KERNPORT_AT_SCOPES(KERNPORT_VECTOR_SUMS, atomicAdd, )
#endif

#undef KERNPORT_AT_SCOPES
#undef KERNPORT_THREAD_FENCE
#undef KERNPORT_ATOMIC
#undef KERNPORT_COMPARE
#undef KERNPORT_SUMS
#undef KERNPORT_ORDER
#undef KERNPORT_LOGIC
#undef KERNPORT_DIFFERENCE
#undef KERNPORT_SWAPS
#undef KERNPORT_WHOLE
#undef KERNPORT_HIP_REAL
#undef KERNPORT_VECTOR_SUMS

#endif
