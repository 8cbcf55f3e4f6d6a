// libcu++'s atomic, atomic_ref and atomic_flag.
#ifndef KERNPORT_CLCPP_CUDA_ATOMIC_H
#define KERNPORT_CLCPP_CUDA_ATOMIC_H

#include "atomics.h"
#include "hip_atomics.h"

// kernport's HIP output brings its own copy.
#ifndef KERNPORT_HIP
#define KERNPORT_AS_HIP_DEVICE
#include "support/cuda_atomic.h"
#undef KERNPORT_AS_HIP_DEVICE
#endif

#endif
