// Where functions run and variables live. To a plain C or C++ compiler they say nothing.
#ifndef __KP_QUALIFIERS_H
#define __KP_QUALIFIERS_H

#if defined(__CUDA__) || defined(__HIP__)

#define __KP_GPU 1

// clang defines these for HIP.
#if !defined(__HIP__)
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __managed__ \
  _Pragma("GCC warning \"clang builds a __managed__ variable as __device__: only nvcc lets the host use it\"") __device__
#else
#define __KP_BOUNDS(threads, waves, ...) __attribute__((amdgpu_flat_work_group_size(1, threads), amdgpu_waves_per_eu(waves)))
#define __KP_BOUND(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define __KP_THIRD(first, second, third, ...) third
#define __launch_bounds__(...) __KP_THIRD(__VA_ARGS__, __KP_BOUNDS, __KP_BOUND, )(__VA_ARGS__)
#endif

#else

#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)

#endif

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif

// Built-ins vanish into their callers, even at -O0.
#define __KP_DEVICE __device__ __inline__ __attribute__((always_inline))
#define __KP_BOTH __host__ __KP_DEVICE

// The headers that OpenCL shares spell the type so, since it has 128 bits there.
#define __KP_LONG_LONG long long

#ifdef __cplusplus
#define __KP_OR(value) = value
#else
#define __KP_OR(value)
#endif

#endif
