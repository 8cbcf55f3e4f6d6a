// CUDA's cuComplex.h, with the runtime over OpenCL.
#ifndef KERNPORT_OPENCL_CUCOMPLEX_H
#define KERNPORT_OPENCL_CUCOMPLEX_H

#include "cuda_runtime.h"
#include "toolkit/cuComplex.h"

#endif
