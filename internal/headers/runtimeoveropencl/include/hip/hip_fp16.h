// HIP's hip_fp16.h, with the runtime over OpenCL.
#ifndef KERNPORT_OPENCL_HIP_HIP_FP16_H
#define KERNPORT_OPENCL_HIP_HIP_FP16_H

#include "../toolkit/hip/hip_fp16.h"
#include "hip_runtime.h"

#endif
