// HIP's hip_bf16.h, with the runtime over OpenCL.
#ifndef KERNPORT_OPENCL_HIP_HIP_BF16_H
#define KERNPORT_OPENCL_HIP_HIP_BF16_H

#include "../toolkit/hip/hip_bf16.h"
#include "hip_runtime.h"

#endif
