// HIP's runtime, its launch macros, and the device's built-ins.
#ifndef __KP_HIP_HIP_RUNTIME_H
#define __KP_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H

// Programs count on these coming with HIP.
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __cplusplus
#include <thread>
#endif

#include "hip_runtime_api.h"

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#ifdef __HIP__

#include "../prelude/amdgcn.h"

#define __KP_LAUNCH_KERNEL(kernel, grid, block, shared, stream, ...) \
  do {                                                               \
    kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__);    \
  } while (0)
#define hipLaunchKernelGGL(kernel, ...) __KP_LAUNCH_KERNEL((kernel), __VA_ARGS__)

#endif

#endif
