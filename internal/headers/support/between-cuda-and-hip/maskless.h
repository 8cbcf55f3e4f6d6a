// HIP's shuffles and votes, for the calls that a macro builds and that cannot be given a mask.
// As templates, they lose to the functions that CUDA once had.
#ifndef KERNPORT_MASKLESS_H
#define KERNPORT_MASKLESS_H

#if defined(__CUDACC__) && !defined(__HIP__)
#define KERNPORT_MASKLESS(name)                                                   \
  template <class T> __device__ inline T name(T value, int lane, int width = 32) { \
    return name##_sync(__activemask(), value, lane, width);                       \
  }
KERNPORT_MASKLESS(__shfl)
KERNPORT_MASKLESS(__shfl_up)
KERNPORT_MASKLESS(__shfl_down)
KERNPORT_MASKLESS(__shfl_xor)
#undef KERNPORT_MASKLESS

template <class T> __device__ inline int __any(T vote) { return __any_sync(__activemask(), vote); }
template <class T> __device__ inline int __all(T vote) { return __all_sync(__activemask(), vote); }
template <class T> __device__ inline unsigned long long __ballot(T vote) { return __ballot_sync(__activemask(), vote); }
template <class T> __device__ inline unsigned long long __ballot64(T vote) { return __ballot_sync(__activemask(), vote); }
#endif

#endif
