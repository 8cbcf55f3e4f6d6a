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

#define KERNPORT_HOLDS(op, i) (kernport::half_at(&a, i) op kernport::half_at(&b, i))
#define KERNPORT_RELATION(T, op, test) \
  KERNPORT_PREFERRED __host__ __device__ inline bool operator op(const T &a, const T &b) { return test; }

KERNPORT_RELATION(__half, <=, KERNPORT_HOLDS(<=, 0))
KERNPORT_RELATION(__half, >=, KERNPORT_HOLDS(>=, 0))
KERNPORT_RELATION(__half2, <=, KERNPORT_HOLDS(<=, 0) && KERNPORT_HOLDS(<=, 1))
KERNPORT_RELATION(__half2, >=, KERNPORT_HOLDS(>=, 0) && KERNPORT_HOLDS(>=, 1))
KERNPORT_RELATION(__half2, !=, KERNPORT_HOLDS(!=, 0) && KERNPORT_HOLDS(!=, 1))

#undef KERNPORT_RELATION
#undef KERNPORT_HOLDS

#endif
#endif

#endif
