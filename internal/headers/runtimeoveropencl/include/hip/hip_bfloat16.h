// HIP's hip_bfloat16.h, with the runtime over OpenCL.
#ifndef KERNPORT_OPENCL_HIP_HIP_BFLOAT16_H
#define KERNPORT_OPENCL_HIP_HIP_BFLOAT16_H

#include "../toolkit/hip/hip_bfloat16.h"
#include "hip_runtime.h"

#endif
