// nvcc's __nv_atomic built-ins.
#ifndef KERNPORT_CLCPP_NV_ATOMIC_H
#define KERNPORT_CLCPP_NV_ATOMIC_H

#include "atomics.h"
#include "hip_atomics.h"

#define KERNPORT_AS_HIP
#include "support/nv_atomic.h"
#undef KERNPORT_AS_HIP

#endif
