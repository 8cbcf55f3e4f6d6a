// The compute type for hipBLAS, from either of the types that cuBLAS takes for one.
#ifndef KERNPORT_BLAS_H
#define KERNPORT_BLAS_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#ifndef HIPBLAS_V2
#define HIPBLAS_V2 1
#endif
#include <hipblas/hipblas.h>
#else
#include <cublas_v2.h>
#endif

namespace kernport {

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
inline hipblasComputeType_t compute_type(hipblasComputeType_t type) { return type; }

inline hipblasComputeType_t compute_type(hipDataType type) {
  switch (type) {
    case HIP_R_16F: return HIPBLAS_COMPUTE_16F;
    case HIP_R_32I: return HIPBLAS_COMPUTE_32I;
    case HIP_R_32F:
    case HIP_C_32F: return HIPBLAS_COMPUTE_32F;
    case HIP_R_64F:
    case HIP_C_64F: return HIPBLAS_COMPUTE_64F;
    // No compute type has this number, so the call fails as cuBLAS's does.
    default: return static_cast<hipblasComputeType_t>(15);
  }
}
#else
template <class Type> Type compute_type(Type type) { return type; }
#endif

}  // namespace kernport

#endif
