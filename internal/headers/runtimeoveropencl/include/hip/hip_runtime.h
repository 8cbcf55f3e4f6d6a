// HIP's runtime over OpenCL. Build as C++17 or later, and link with -lOpenCL.
#ifndef KERNPORT_OPENCL_HIP_HIP_RUNTIME_H
#define KERNPORT_OPENCL_HIP_HIP_RUNTIME_H

#include "../toolkit/hip/hip_runtime.h"

#ifdef __cplusplus
#include "../calls/hip.h"
#include "../implicit.h"

#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) \
  (::kernport::configure((grid), (block), (shared), (stream)), (kernel)(__VA_ARGS__))
#endif

#endif
