#include "../warp/check.h"
#if defined(SIMULATOR_HIP_RUNTIME_H)
#define MODEL_CUDA
#include "model.h"
#else
#define CHECK_TRACE(call, want) call
#endif
#include "../../between-cuda-and-hip/hip_atomic_builtins.h"

#include <cmath>

__device__ float single;
__device__ double real;
__device__ unsigned long size;
__device__ long offset;
__device__ int number;
__device__ int* pointer;

template <class Real>
__device__ void reals(Real* at) {
  *at = 1;
  CHECK(atomicMin(at, Real(-2)), 1);
  CHECK(atomicMin(at, Real(-1)), -2);
  CHECK(atomicMax(at, Real(NAN)), -2);
  CHECK(atomicMax_system(at, Real(3)), -2);
  CHECK(atomicSub(at, Real(0.5)), 3);
  CHECK(atomicCAS(at, Real(2), Real(9)), 2.5);
  CHECK(atomicCAS_system(at, Real(2.5), Real(4)), 2.5);
  CHECK(unsafeAtomicAdd(at, 1), 4);
  CHECK(safeAtomicAdd(at, 1), 5);
  CHECK(unsafeAtomicMin(at, 2), 6);
  CHECK(safeAtomicMax(at, 7), 2);
  CHECK(*at, 7);
  CHECK_TRACE(atomicMin_system(at, Real(0)), "system ");
}

// A user's own overload clashes with nothing.
__device__ unsigned long atomicOr_system(unsigned long*, unsigned long) { return 42; }

__global__ void overloads() {
  reals(&single);
  reals(&real);
  atomicAddNoRet(&single, 2);
  CHECK(single, 2);
  CHECK(atomicExch(&real, 0.1), 0);
  CHECK(real, 0.1);
  CHECK(atomicAdd(&size, 1ul << 40), 0);
  CHECK(atomicSub(&size, 1), 1ul << 40);
  CHECK(atomicAnd(&size, 14), (1ul << 40) - 1);
  CHECK(atomicMax(&size, ~0ul), 14);
  CHECK(atomicMin(&size, 6), ~0ul);
  CHECK(atomicXor(&size, 3), 6);
  CHECK(atomicOr(&size, 3), 5);
  CHECK(atomicCAS(&size, 7, 8), 7);
  CHECK(atomicExch(&size, 0), 8);
  CHECK(atomicOr_system(&size, 1), 42);
}

__global__ void contention() {
  atomicMax(&single, thread() * 37 % 64 + 100.0f);
  atomicMin(&real, -(thread() * 37 % 64) * 1.0);
  __syncthreads();
  CHECK(single, 163);
  CHECK(real, -63);
}

#define RELAXED __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT

__global__ void builtins() {
  __hip_atomic_store(&offset, 5, RELAXED);
  CHECK(__hip_atomic_fetch_add(&offset, 3, RELAXED), 5);
  CHECK(__hip_atomic_fetch_sub(&offset, 10, RELAXED), 8);
  CHECK(__hip_atomic_fetch_max(&offset, 6, RELAXED), -2);
  CHECK(__hip_atomic_fetch_min(&offset, -1, RELAXED), 6);
  CHECK(__hip_atomic_fetch_and(&offset, 12, RELAXED), -1);
  CHECK(__hip_atomic_fetch_or(&offset, 5, RELAXED), 12);
  CHECK(__hip_atomic_fetch_xor(&offset, 3, RELAXED), 13);
  CHECK(__hip_atomic_load(&offset, RELAXED), 14);
  __hip_atomic_exchange(&single, 1.5f, RELAXED);
  CHECK(__hip_atomic_fetch_add(&single, 1, RELAXED), 1.5);
  CHECK(__hip_atomic_fetch_min(&single, -1, RELAXED), 2.5);
  float expected = 0;
  CHECK(__hip_atomic_compare_exchange_strong(&single, &expected, 2, __ATOMIC_RELAXED, RELAXED), false);
  CHECK(expected, -1);
  CHECK(__hip_atomic_compare_exchange_weak(&single, &expected, 2, __ATOMIC_RELAXED, RELAXED), true);
  CHECK(__hip_atomic_exchange(&pointer, &number, RELAXED) == nullptr, true);
  CHECK(pointer == &number, true);

  CHECK_TRACE(__hip_atomic_fetch_add(&number, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WAVEFRONT), "device ");
  CHECK_TRACE(__hip_atomic_fetch_add(&number, 1, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_WORKGROUP), "device device-fence ");
  CHECK_TRACE(__hip_atomic_fetch_add(&number, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM), "system-fence system ");
  CHECK_TRACE(__hip_atomic_load(&number, __ATOMIC_SEQ_CST, __HIP_MEMORY_SCOPE_AGENT), "device-fence device-fence ");
  CHECK_TRACE(__hip_atomic_compare_exchange_strong(&single, &expected, 2, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT),
              "device-fence device device-fence ");
}

int main() {
  launch(overloads, 1, 1);
  launch(contention, 1, 64);
  launch(builtins, 1, 1);
  return report();
}
