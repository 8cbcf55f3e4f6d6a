// Before HIP 6.0 the members x and y of __half2 are integers that hold the bits, so reading one
// compiles and gives another number. kernport::halves(h).x is a __half in every release.
#ifndef KERNPORT_HALF2_MEMBERS_H
#define KERNPORT_HALF2_MEMBERS_H

#if defined(__HIP__)
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#elif defined(__CUDACC__)
#include <cuda_fp16.h>
#endif

#if defined(__HIP__) || defined(__CUDACC__)
namespace kernport {

// Any other type passes through, so that templates can use this too.
template <class T> __host__ __device__ inline T &&halves(T &&other) { return static_cast<T &&>(other); }

#if defined(__HIP__) && HIP_VERSION_MAJOR < 6
struct __attribute__((may_alias)) half_pair {
  __half x, y;
};

__host__ __device__ inline half_pair &halves(__half2 &h) { return reinterpret_cast<half_pair &>(h); }
__host__ __device__ inline half_pair halves(const __half2 &h) { return {__low2half(h), __high2half(h)}; }
__host__ __device__ inline half_pair halves(__half2 &&h) { return {__low2half(h), __high2half(h)}; }
#endif

}  // namespace kernport
#endif

#endif
