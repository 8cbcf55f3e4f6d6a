// OpenCL C's tests of the memory that a generic pointer points into.
#ifndef KERNPORT_OPENCL_SPACES_H
#define KERNPORT_OPENCL_SPACES_H

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif

namespace kernport {
inline namespace opencl {

#if defined(__HIP_DEVICE_COMPILE__)
__device__ inline bool in_local(const void *p) { return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void *)p); }
__device__ inline bool in_private(const void *p) { return __builtin_amdgcn_is_private((const __attribute__((address_space(0))) void *)p); }
#elif defined(__HIP__)
__device__ bool in_local(const void *p);
__device__ bool in_private(const void *p);
#else
__device__ inline bool in_local(const void *p) { return __isShared(p); }
__device__ inline bool in_private(const void *p) { return __isLocal(p); }
#endif

template <class T> __device__ inline T *to_local(T *p) { return in_local((const void *)p) ? p : nullptr; }
template <class T> __device__ inline T *to_private(T *p) { return in_private((const void *)p) ? p : nullptr; }
template <class T> __device__ inline T *to_global(T *p) { return to_local(p) || to_private(p) ? nullptr : p; }

// CLK_LOCAL_MEM_FENCE or CLK_GLOBAL_MEM_FENCE.
template <class T> __device__ inline unsigned get_fence(T *p) { return to_local(p) ? 1 : 2; }

}  // namespace opencl
}  // namespace kernport

#endif
