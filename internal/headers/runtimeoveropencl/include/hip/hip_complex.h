// HIP's hip_complex.h, with the runtime over OpenCL.
#ifndef KERNPORT_OPENCL_HIP_HIP_COMPLEX_H
#define KERNPORT_OPENCL_HIP_HIP_COMPLEX_H

#include "../toolkit/hip/hip_complex.h"
#include "hip_runtime.h"

#endif
