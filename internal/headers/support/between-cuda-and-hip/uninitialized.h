// Room for an object that is neither constructed nor destroyed, as nvcc leaves one in shared memory.
#ifndef KERNPORT_UNINITIALIZED_H
#define KERNPORT_UNINITIALIZED_H

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif

namespace kernport {

template <class T> union uninitialized {
  T value;
  __device__ uninitialized() {}
  __device__ ~uninitialized() {}
};

}  // namespace kernport

#endif
