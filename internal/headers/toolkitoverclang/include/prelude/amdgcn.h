// The built-ins of AMD's devices: indexes, barriers, fences, clocks and the C library.
#ifndef __KP_AMDGCN_H
#define __KP_AMDGCN_H

#include "qualifiers.h"

// From AMD's device libraries.
extern "C" {
__device__ __attribute__((const)) size_t __ockl_get_local_id(unsigned axis);
__device__ __attribute__((const)) size_t __ockl_get_group_id(unsigned axis);
__device__ __attribute__((const)) size_t __ockl_get_local_size(unsigned axis);
__device__ __attribute__((const)) size_t __ockl_get_num_groups(unsigned axis);
__device__ int __ockl_wgred_add_i32(int value);
__device__ int __ockl_wgred_and_i32(int value);
__device__ int __ockl_wgred_or_i32(int value);
__device__ uint64_t __ockl_cyclectr_u64(void);
__device__ uint64_t __ockl_steadyctr_u64(void);
__device__ uint64_t __ockl_fprintf_stderr_begin(void);
__device__ uint64_t __ockl_fprintf_append_string_n(uint64_t message, const char* text, uint64_t size, unsigned last);
__device__ uint64_t __ockl_fprintf_append_args(uint64_t message, unsigned count, uint64_t, uint64_t, uint64_t, uint64_t,
                                               uint64_t, uint64_t, uint64_t, unsigned last);
}

// Reading a member calls the library, so the variables themselves are never stored.
#define __KP_AXIS(member, axis, query)                                           \
  static __KP_DEVICE unsigned __##member() { return __ockl_get_##query(axis); }  \
  __declspec(property(get = __##member)) unsigned member;
#define __KP_INDEX(name, query)                                         \
  struct __hip_builtin_##name##_t {                                     \
    __KP_AXIS(x, 0, query)                                              \
    __KP_AXIS(y, 1, query)                                              \
    __KP_AXIS(z, 2, query)                                              \
    __KP_DEVICE operator dim3() const { return dim3(x, y, z); }         \
    __KP_DEVICE operator uint3() const { return uint3(x, y, z); }       \
  };                                                                    \
  static constexpr __device__ __hip_builtin_##name##_t name{};
__KP_INDEX(threadIdx, local_id)
__KP_INDEX(blockIdx, group_id)
__KP_INDEX(blockDim, local_size)
__KP_INDEX(gridDim, num_groups)

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)

// The features that programs test for. They are off in the host pass.
#ifdef __HIP_DEVICE_COMPILE__
#define __KP_ON_DEVICE 1
#else
#define __KP_ON_DEVICE 0
#endif
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ __KP_ON_DEVICE
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ __KP_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ __KP_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ __KP_ON_DEVICE
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ __KP_ON_DEVICE
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ __KP_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ __KP_ON_DEVICE
#define __HIP_ARCH_HAS_DOUBLES__ __KP_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_VOTE__ __KP_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_BALLOT__ __KP_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ __KP_ON_DEVICE
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ __KP_ON_DEVICE
#define __HIP_ARCH_HAS_3DGRID__ __KP_ON_DEVICE

__KP_DEVICE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__KP_DEVICE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__KP_DEVICE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }

__KP_DEVICE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// The library's reductions skip the barrier when a block is one wavefront.
__KP_DEVICE int __syncthreads_count(int vote) { return __syncthreads(), __ockl_wgred_add_i32(vote != 0); }
__KP_DEVICE int __syncthreads_and(int vote) { return __syncthreads(), __ockl_wgred_and_i32(vote != 0); }
__KP_DEVICE int __syncthreads_or(int vote) { return __syncthreads(), __ockl_wgred_or_i32(vote != 0); }

__KP_DEVICE long long __clock64() { return __ockl_cyclectr_u64(); }
__KP_DEVICE long long __clock() { return __clock64(); }
__KP_DEVICE long long clock64() { return __clock64(); }
__KP_DEVICE long long clock() { return __clock64(); }
__KP_DEVICE long long wall_clock64() { return __ockl_steadyctr_u64(); }

template <class Value> __KP_DEVICE Value __ldg(const Value* from) { return *from; }

static __KP_DEVICE void* memcpy(void* to, const void* from, size_t size) { return __builtin_memcpy(to, from, size); }
static __KP_DEVICE void* memset(void* to, int value, size_t size) { return __builtin_memset(to, value, size); }

namespace __kp {

__device__ inline uint64_t append(uint64_t message, const char* text, bool last) {
  uint64_t size = 1;
  while (text[size - 1]) size++;
  return __ockl_fprintf_append_string_n(message, text, size, last);
}

}  // namespace __kp

extern "C" {

// clang expands calls to this.
__device__ int printf(const char* format, ...);

__device__ inline __attribute__((noreturn)) void abort() { __builtin_trap(); }

__device__ inline __attribute__((noinline)) void __assert_fail(const char* test, const char* file, unsigned line,
                                                               const char* function) {
  uint64_t message = __kp::append(__ockl_fprintf_stderr_begin(), "%s:%u: %s: assertion `%s' failed\n", false);
  message = __ockl_fprintf_append_args(__kp::append(message, file, false), 1, line, 0, 0, 0, 0, 0, 0, false);
  __kp::append(__kp::append(message, function, false), test, true);
  __builtin_trap();
}
}

namespace std {
using ::abort;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std

#include "amdgcn_atomics.h"
#include "amdgcn_numbers.h"
#include "amdgcn_wavefront.h"

#endif
