// nvcc's __nv_atomic built-ins.
#ifndef KERNPORT_CLCPP_NV_ATOMIC_H
#define KERNPORT_CLCPP_NV_ATOMIC_H

#include "atomics.h"
#include "hip_atomics.h"

// kernport's HIP output brings its own copy.
#ifndef KERNPORT_HIP
#include "shared/begin.h"
#define __HIP__ 1
#include "support/nv_atomic.h"
#include "shared/end.h"
#endif

#endif
