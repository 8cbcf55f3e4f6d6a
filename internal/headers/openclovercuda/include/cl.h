/* Stands in for CL/cl.h, in C and C++. The functions are defined in the units of translated kernels. */
#ifndef KERNPORT_HOST_CL_H
#define KERNPORT_HOST_CL_H

#include "functions.h"
#include "names.h"

/* Another library's header may include Khronos's, which would declare everything again. */
#ifndef __OPENCL_CL_H
#define __OPENCL_CL_H
#define __CL_PLATFORM_H
#define __CL_VERSION_H
#define __OPENCL_H
#endif

#endif
