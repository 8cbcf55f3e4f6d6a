// One value in every lane of a vector, as HIP's constructors give it.
#ifndef KERNPORT_SPLAT_H
#define KERNPORT_SPLAT_H

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif

namespace kernport {

template <class Vector, class Scalar> __host__ __device__ inline Vector splat(Scalar value) {
#if defined(__HIP__)
  return Vector(value);
#else
  Vector result;
  auto *lanes = &result.x;
  for (unsigned i = 0; i < sizeof result / sizeof result.x; i++) lanes[i] = value;
  return result;
#endif
}

}  // namespace kernport

#endif
