// libcu++'s atomic, atomic_ref and atomic_flag.
#ifndef KERNPORT_CLCPP_CUDA_ATOMIC_H
#define KERNPORT_CLCPP_CUDA_ATOMIC_H

#include "atomics.h"
#include "hip_atomics.h"

// kernport's HIP output brings its own copy.
#ifndef KERNPORT_HIP
#include "shared/begin.h"
#define __HIP_DEVICE_COMPILE__ 1
#include "support/cuda_atomic.h"
#include "shared/end.h"
#endif

#endif
