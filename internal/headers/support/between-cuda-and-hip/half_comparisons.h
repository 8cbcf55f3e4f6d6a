// CUDA's <=, >= and != on halves. HIP negates the opposite comparison, which is wrong for a NaN and
// for pairs whose halves disagree. These win the tie with HIP's, in templates and macros too.
#ifndef KERNPORT_HALF_COMPARISONS_H
#define KERNPORT_HALF_COMPARISONS_H

#include "preferred.h"

#if defined(__HIP__) && !defined(__HIP_NO_HALF_OPERATORS__)
#include <hip/hip_runtime.h>

// Only AMD's own headers need this.
#if defined(HIP_INCLUDE_HIP_AMD_DETAIL_HOST_DEFINES_H)

// hip_fp16.h is not included, since the program may set its options first.
struct __half;
struct __half2;

namespace kernport {

__host__ __device__ inline _Float16 half_at(const void *halves, int i) {
  _Float16 x;
  __builtin_memcpy(&x, static_cast<const char *>(halves) + i * sizeof x, sizeof x);
  return x;
}

}  // namespace kernport

KERNPORT_PREFERRED __host__ __device__ inline bool operator<=(const __half &a, const __half &b) {
  return kernport::half_at(&a, 0) <= kernport::half_at(&b, 0);
}
KERNPORT_PREFERRED __host__ __device__ inline bool operator>=(const __half &a, const __half &b) {
  return kernport::half_at(&a, 0) >= kernport::half_at(&b, 0);
}
KERNPORT_PREFERRED __host__ __device__ inline bool operator<=(const __half2 &a, const __half2 &b) {
  return kernport::half_at(&a, 0) <= kernport::half_at(&b, 0) && kernport::half_at(&a, 1) <= kernport::half_at(&b, 1);
}
KERNPORT_PREFERRED __host__ __device__ inline bool operator>=(const __half2 &a, const __half2 &b) {
  return kernport::half_at(&a, 0) >= kernport::half_at(&b, 0) && kernport::half_at(&a, 1) >= kernport::half_at(&b, 1);
}
KERNPORT_PREFERRED __host__ __device__ inline bool operator!=(const __half2 &a, const __half2 &b) {
  return kernport::half_at(&a, 0) != kernport::half_at(&b, 0) && kernport::half_at(&a, 1) != kernport::half_at(&b, 1);
}

#endif
#endif

#endif
