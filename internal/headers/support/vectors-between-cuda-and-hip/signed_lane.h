// The members of char4 and its like are signed char in CUDA and plain char in HIP, which matters
// to references, pointers, overloads and deduction. kernport::signed_lane(v.x) is a signed char in both.
#ifndef KERNPORT_SIGNED_LANE_H
#define KERNPORT_SIGNED_LANE_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif
#include <type_traits>

namespace kernport {

// Any other type passes through, so that templates can use this too. In C++ for OpenCL, it would
// also be the best match for a char, whose address space is part of its type.
template <class T, class = typename std::enable_if<!std::is_convertible<typename std::remove_reference<T>::type *, const volatile char *>::value>::type>
__host__ __device__ constexpr T &&signed_lane(T &&other) { return static_cast<T &&>(other); }

__host__ __device__ inline signed char &signed_lane(char &x) { return reinterpret_cast<signed char &>(x); }
__host__ __device__ inline const signed char &signed_lane(const char &x) { return reinterpret_cast<const signed char &>(x); }
__host__ __device__ inline volatile signed char &signed_lane(volatile char &x) { return reinterpret_cast<volatile signed char &>(x); }
__host__ __device__ constexpr signed char signed_lane(char &&x) { return x; }

}  // namespace kernport

#endif
