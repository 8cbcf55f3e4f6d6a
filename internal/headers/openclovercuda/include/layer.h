// What a unit of translated kernels includes: OpenCL's host API over CUDA's or HIP's runtime.
#ifndef KERNPORT_HOST_LAYER_H
#define KERNPORT_HOST_LAYER_H

#include "../opencl_launch.h"
#include "catalog.h"

// A build that compiles layer.cu or layer.hip may spare the other units the time.
#ifndef KERNPORT_KERNELS_ONLY
#include "kernels.h"
#include "virtual_memory.h"
#endif

#endif
