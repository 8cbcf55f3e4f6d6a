// CUDA's cuda_fp16.h, with the runtime over OpenCL.
#ifndef KERNPORT_OPENCL_CUDA_FP16_H
#define KERNPORT_OPENCL_CUDA_FP16_H

#include "cuda_runtime.h"
#include "toolkit/cuda_fp16.h"

#endif
