#include "../warp/check.h"
#if defined(SIMULATOR_HIP_RUNTIME_H)
#include "model.h"
#else
#define CHECK_TRACE(call, want) call
#endif
#include "../../between-cuda-and-hip/atomics.h"
#include "../../between-cuda-and-hip/nv_atomic.h"

#if defined(__CUDACC__)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
typedef __nv_bfloat16 __hip_bfloat16;
typedef __nv_bfloat162 __hip_bfloat162;
#else
#if !defined(SIMULATOR_HIP_RUNTIME_H)
#include <hip/hip_fp16.h>
#endif
struct __hip_bfloat16 { unsigned short bits; };
struct __hip_bfloat162 { unsigned bits; };
#endif
#include <cstring>

// A user's own overload, and a user's catch-all template, clash with nothing.
#ifndef __CUDACC__
__device__ long long atomicXor_system(long long*, long long) { return 42; }
#endif
template <class Value>
__device__ Value atomicMax(Value*, Value) { return Value(); }

__device__ unsigned words[2];
__device__ long long wide;
__device__ float4 quad;
__device__ float2 pair;
__device__ int number;
__device__ double real;

// Adds to the last Value in words[0], and gives that word's bits.
template <class Value>
__device__ unsigned add_bits(unsigned start, unsigned addend) {
  Value value;
  memcpy(static_cast<void*>(&value), &addend, sizeof value);
  words[0] = start;
  __threadfence();
  atomicAdd(reinterpret_cast<Value*>(words + 1) - 1, value);
  __threadfence();
  return *static_cast<volatile unsigned*>(words);
}

__global__ void overloads() {
  CHECK(add_bits<__half>(0x3c001234, 0x4000), 0x42001234);
  CHECK(add_bits<__half>(0x68010000, 0x3c00), 0x68020000);
  CHECK(add_bits<__half>(0x00010000, 0x0001), 0x00020000);
  CHECK(add_bits<__half2>(0x3c00c000, 0x40003c00), 0x4200bc00);
  CHECK(add_bits<__hip_bfloat16>(0x3f801234, 0x4000), 0x40401234);
  // 256 + 1 and 258 + 1 are ties, and go to the even neighbour.
  CHECK(add_bits<__hip_bfloat162>(0x43804381, 0x3f803f80), 0x43804382);
  CHECK(add_bits<__hip_bfloat162>(0x7f807f7f, 0xff807f7f), 0x7fff7f80);

  unsigned short* halves = reinterpret_cast<unsigned short*>(words + 1);
  CHECK(atomicCAS(halves + 1, 0, 7), 0);
  CHECK(atomicCAS(halves + 1, 0, 9), 7);
  CHECK(atomicCAS(halves, 1, 9), 0);

  wide = 5;
  CHECK(atomicMin(&wide, -(1ll << 40)), 5);
  CHECK(atomicMax(&wide, 6ll), -(1ll << 40));
  CHECK(atomicAnd(&wide, 3), 6);
  CHECK(atomicOr(&wide, 8), 2);
  CHECK(atomicXor(&wide, 3), 10);
  CHECK(wide, 9);
  CHECK_TRACE(atomicMin(&wide, 1), "relaxed-device ");
  CHECK_TRACE(atomicMax_system(&wide, 1), "relaxed-system ");
#ifndef __CUDACC__
  CHECK(atomicXor_system(&wide, 1), 42);
#endif

  words[0] = 9;
  CHECK(atomicInc_system(words, 2), 9);
  CHECK(atomicDec_system(words, 2), 0);
  CHECK(atomicDec_system(words, 1), 2);
  CHECK(atomicInc_system(words, 2), 1);
  CHECK(atomicInc_system(words, 2), 2);
  CHECK_TRACE(atomicInc_system(words, 2), "relaxed-system relaxed-system ");

  atomicAdd(&quad, make_float4(1, 2, 3, 4));
  float4 old = atomicAdd_system(&quad, make_float4(1, 1, 1, 1));
  CHECK(old.x * 1000 + old.y * 100 + old.z * 10 + old.w, 1234);
  atomicAdd(&pair, make_float2(1, 2));
  CHECK(pair.x * 10 + pair.y, 12);
  words[0] = words[1] = 0;
}

__global__ void contention() {
  __half one;
  const unsigned short bits = 0x3c00;
  memcpy(static_cast<void*>(&one), &bits, sizeof one);
  atomicAdd(reinterpret_cast<__half*>(words) + thread() % 2, one);
  atomicInc_system(words + 1, 49);
  __syncthreads();
  CHECK(words[0], 0x50005000);
  CHECK(words[1], 14);
}

__global__ void builtins() {
  __nv_atomic_store_n(&number, 5, __NV_ATOMIC_RELAXED);
  CHECK(__nv_atomic_fetch_add(&number, 3, __NV_ATOMIC_RELAXED), 5);
  CHECK(__nv_atomic_fetch_sub(&number, 10, __NV_ATOMIC_RELAXED), 8);
  CHECK(__nv_atomic_fetch_max(&number, 6, __NV_ATOMIC_RELAXED), -2);
  CHECK(__nv_atomic_fetch_min(&number, -1, __NV_ATOMIC_RELAXED), 6);
  CHECK(__nv_atomic_fetch_and(&number, 12, __NV_ATOMIC_RELAXED), -1);
  CHECK(__nv_atomic_fetch_or(&number, 5, __NV_ATOMIC_RELAXED), 12);
  __nv_atomic_xor(&number, 3, __NV_ATOMIC_RELAXED);
  CHECK(__nv_atomic_exchange_n(&number, 1, __NV_ATOMIC_RELAXED), 14);
  int expected = 0;
  CHECK(__nv_atomic_compare_exchange_n(&number, &expected, 2, false, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED), false);
  CHECK(__nv_atomic_compare_exchange_n(&number, &expected, 2, true, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED), true);
  CHECK(__nv_atomic_load_n(&number, __NV_ATOMIC_RELAXED), 2);

  double in = 1.5, other = 4, out = 0;
  __nv_atomic_store(&real, &in, __NV_ATOMIC_RELAXED);
  __nv_atomic_sub(&real, 0.25, __NV_ATOMIC_RELAXED);
  __nv_atomic_exchange(&real, &in, &out, __NV_ATOMIC_RELAXED);
  CHECK(out, 1.25);
  CHECK(__nv_atomic_compare_exchange(&real, &in, &other, false, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED), true);
  __nv_atomic_load(&real, &out, __NV_ATOMIC_RELAXED);
  CHECK(out, 4);

  CHECK_TRACE(__nv_atomic_load_n(&number, __NV_ATOMIC_ACQUIRE), "seq_cst-system ");
  CHECK_TRACE(__nv_atomic_store_n(&number, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK), "seq_cst-block ");
  CHECK_TRACE(__nv_atomic_add(&number, 1, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_CLUSTER), "seq_cst-device ");
  CHECK_TRACE(__nv_atomic_compare_exchange_n(&number, &expected, 2, false, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQUIRE,
                                             __NV_THREAD_SCOPE_DEVICE), "seq_cst-device ");
  CHECK_TRACE(__nv_atomic_thread_fence(__NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE), "device-fence ");
  CHECK_TRACE(__nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST), "system-fence ");
}

int main() {
  launch(overloads, 1, 1);
  launch(contention, 1, 64);
  launch(builtins, 1, 1);
  return report();
}
