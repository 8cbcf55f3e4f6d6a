// CUDA's cuda_bf16.h, with the runtime over OpenCL.
#ifndef KERNPORT_OPENCL_CUDA_BF16_H
#define KERNPORT_OPENCL_CUDA_BF16_H

#include "cuda_runtime.h"
#include "toolkit/cuda_bf16.h"

#endif
