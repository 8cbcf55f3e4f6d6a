// OpenCL C's vectors of half, and the loads and stores that convert half to and from float.
#ifndef KERNPORT_OPENCL_HALF_H
#define KERNPORT_OPENCL_HALF_H

#if defined(__HIP__)
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif

#include "opencl_math.h"

namespace kernport {
inline namespace opencl {

KERNPORT_WIDE(half, __half, 2)
KERNPORT_WIDE(half, __half, 3)
KERNPORT_WIDE(half, __half, 4)
KERNPORT_WIDE(half, __half, 8)
KERNPORT_WIDE(half, __half, 16)

template <> struct real_of<2> { typedef __half type; };

// The aligned forms step over three lanes as over four.
template <int n> __device__ inline vector_of<float, n> vload_half(size_t offset, const __half *from) {
  typedef vector_of<float, n> V;
  KERNPORT_EACH_LANE(float, lane(result, i) = __half2float(from[offset * n + i]))
}
template <int n> __device__ inline vector_of<float, n> vloada_half(size_t offset, const __half *from) {
  return vload_half<n>(0, from + offset * (n + (n == 3)));
}

#define KERNPORT_STORE_HALF(suffix)                                                                        \
  template <int n, class V> __device__ inline void vstore_half##suffix(V v, size_t offset, __half *to) {   \
    for (int i = 0; i < n; i++) to[offset * n + i] = convert##suffix<__half>(lane(v, i));                  \
  }                                                                                                        \
  template <int n, class V> __device__ inline void vstorea_half##suffix(V v, size_t offset, __half *to) {  \
    vstore_half##suffix<n>(v, 0, to + offset * (n + (n == 3)));                                            \
  }
KERNPORT_STORE_HALF()
KERNPORT_STORE_HALF(_rte)
KERNPORT_STORE_HALF(_rtz)
KERNPORT_STORE_HALF(_rtp)
KERNPORT_STORE_HALF(_rtn)
#undef KERNPORT_STORE_HALF

}  // namespace opencl
}  // namespace kernport

#endif
