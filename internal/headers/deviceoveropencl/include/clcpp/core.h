// What all CUDA and HIP device code needs to build as C++ for OpenCL. It comes before every other
// header, and after KERNPORT_HIP and KERNPORT_LANES if they are defined.
#ifndef KERNPORT_CLCPP_CORE_H
#define KERNPORT_CLCPP_CORE_H

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
#pragma OPENCL EXTENSION __cl_clang_non_portable_kernel_param_types : enable
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable

// nvcc accepts these.
#pragma clang diagnostic ignored "-Wc++11-narrowing"
#pragma clang diagnostic ignored "-Wregister"

#include "integers.h"
#include "spellings.h"

#ifndef KERNPORT_LANES
#define KERNPORT_LANES 32
#endif
constexpr int warpSize = KERNPORT_LANES;

#define __host__
#define __device__
#define __grid_constant__
#define __noinline__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))

// The library's functions vanish into their callers, even at -O0.
#define KERNPORT_INLINE inline __attribute__((always_inline))

// Breaks a tie between templates, such as with std::min or a stand-in in kernport's HIP output.
#define KERNPORT_PREFERRED __attribute__((enable_if(true, "")))

// For the headers shared with CUDA and HIP. OpenCL's own long long has 128 bits.
#define KERNPORT_LLONG long
#define __KP_LONG_LONG long
#define __KP_DEVICE KERNPORT_INLINE
#define __KP_BOTH KERNPORT_INLINE

namespace cuda::std {
using namespace ::std;
}

// `kernport compile` replaces each call with a variable of its own.
extern "C" __local void *kernport_local_memory(size_t size, size_t alignment);

namespace kernport {
namespace cl {

// Deduction leaves an address space in a type. These take it out, and then const and volatile too.
template <class T> struct space_of { typedef T rest; };
template <class T> struct space_of<__private T> { typedef T rest; };
template <class T> struct space_of<__generic T> { typedef T rest; };
template <class T> struct space_of<__global T> { typedef T rest; };
template <class T> struct space_of<__local T> { typedef T rest; };
template <class T> struct space_of<__constant T> { typedef T rest; };
template <class T> using spaceless = typename space_of<T>::rest;
template <class T> using plain = __remove_cv(spaceless<__remove_reference_t(T)>);

template <bool Condition, class T> struct only {};
template <class T> struct only<true, T> { typedef T type; };
template <bool Condition, class T = int> using when = typename only<Condition, T>::type;

template <class To, class From> KERNPORT_INLINE To bits_as(From from) { return __builtin_bit_cast(To, from); }

// Site is a type of the declaration's own. Inlining would give each caller another variable.
template <class T, size_t Alignment, class Site> __attribute__((noinline)) __generic T &local_variable(Site) {
  return *(__generic T *)(void *)kernport_local_memory(sizeof(T), Alignment > alignof(T) ? Alignment : alignof(T));
}

struct dynamic_memory {
  __local void *start;
};

}  // namespace cl

// What `extern __shared__` names. Every work-item sets it as the kernel starts. These stay calls,
// so that `kernport compile` can see whether a kernel reads it.
inline void set_dynamic_local(__local void *start) { cl::local_variable<cl::dynamic_memory, 1>(0).start = start; }
inline void *dynamic_local() { return cl::local_variable<cl::dynamic_memory, 1>(0).start; }

}  // namespace kernport

// A __shared__ variable of a type, in any function: auto &tile = KERNPORT_LOCAL(float[16][16]);
// Programs read shared arrays through wider types, which works as long as they start at 16 bytes.
#define KERNPORT_LOCAL(...) KERNPORT_LOCAL_ALIGNED(16, __VA_ARGS__)
#define KERNPORT_LOCAL_ALIGNED(bytes, ...) (::kernport::cl::local_variable<::kernport::cl::spaceless<__VA_ARGS__>, (bytes)>([] {}))

#endif
