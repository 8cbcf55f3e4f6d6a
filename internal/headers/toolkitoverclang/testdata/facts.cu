// Sizes, alignments, types and constants that must be the same here and in the vendor's SDK.
#include "vendor.h"

#include <cstddef>
#include <type_traits>
#ifdef __HIP__
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp16.h>
#else
#include <cuComplex.h>
#include <cuda/atomic>
#include <cuda_bf16.h>
#include <math_constants.h>
#endif

#define LAYOUT(Type, size, alignment) static_assert(sizeof(Type) == (size) && alignof(Type) == (alignment), #Type)
#define VECTORS(name, element)                                                      \
  LAYOUT(name##1, element, element);                                                \
  LAYOUT(name##2, 2 * element, 2 * element);                                        \
  LAYOUT(name##3, 3 * element, element);                                            \
  LAYOUT(name##4, 4 * element, PICK(element == 8 ? 16 : 4 * element, 4 * element)); \
  static_assert(std::is_trivially_copy_constructible<name##4>::value && std::is_trivially_default_constructible<name##4>::value)
VECTORS(char, 1);
VECTORS(uchar, 1);
VECTORS(short, 2);
VECTORS(ushort, 2);
VECTORS(int, 4);
VECTORS(uint, 4);
VECTORS(float, 4);
VECTORS(long, 8);
VECTORS(ulong, 8);
VECTORS(longlong, 8);
VECTORS(ulonglong, 8);
VECTORS(double, 8);
LAYOUT(dim3, 12, 4);
LAYOUT(__half, 2, 2);
LAYOUT(__half2, 4, 4);
LAYOUT(PICK(__nv_bfloat16, hip_bfloat16), 2, 2);
LAYOUT(PICK(cuDoubleComplex, hipDoubleComplex), 16, 16);
LAYOUT(RT(PitchedPtr), 32, 8);
LAYOUT(RT(Memcpy3DParms), 160, 8);
LAYOUT(RT(FuncAttributes), PICK(144, 56), 8);
static_assert(offsetof(RT(Memcpy3DParms), kind) == 152);
static_assert(offsetof(PICK(cudaDeviceProp, hipDeviceProp_t), warpSize) == PICK(308, 276));
static_assert(offsetof(PICK(cudaDeviceProp, hipDeviceProp_t), maxGridSize) == PICK(336, 296));
static_assert(std::is_same<decltype(char2::x), PICK(signed char, char)>::value);
static_assert(dim3(2).y == 1 && dim3(2, 3).z == 1);

static_assert(RT(Success) == 0 && RT(ErrorInvalidValue) == 1 && RT(ErrorMemoryAllocation) == 2);
static_assert(RT(ErrorInvalidConfiguration) == 9 && RT(ErrorNoDevice) == 100 && RT(ErrorNotReady) == 600);
static_assert(RT(MemcpyHostToDevice) == 1 && RT(MemcpyDeviceToHost) == 2 && RT(MemcpyDefault) == 4);
static_assert(RT(StreamNonBlocking) == 1 && RT(EventDisableTiming) == 2 && RT(MemAttachGlobal) == 1);
static_assert(RT(MemoryTypeDevice) == PICK(2, 1) && RT(LimitMallocHeapSize) == 2);
static_assert(RT(FuncAttributeMaxDynamicSharedMemorySize) == 8 && RT(MemAdviseSetReadMostly) == 1);
static_assert(PICK(cudaDevAttrWarpSize == 10, hipDeviceAttributeWarpSize == 87));
static_assert(PICK(cudaDevAttrMultiProcessorCount == 16, hipDeviceAttributeMultiprocessorCount == 63));

#ifdef __HIP__
LAYOUT(hipDeviceProp_t, 792, 8);
static_assert(HIP_VERSION_MAJOR == 5 && HIP_VERSION_MINOR == 2);
#else
static_assert(CUDART_PI_F == 3.14159265f && CUDART_L2E == 1.4426950408889634);
static_assert(cuda::thread_scope_device == 1 && cuda::thread_scope_block == 2);
LAYOUT(cuda::atomic<long long>, 8, 8);
#endif

#define GIVES(Type, ...) static_assert(std::is_same<decltype(__VA_ARGS__), Type>::value, #__VA_ARGS__)
__global__ void types(float* f, short s) {
  GIVES(float, sqrt(*f));
  GIVES(float, min(*f, *f));
  GIVES(double, max(*f, 1.0));
  GIVES(float, atomicAdd(f, 1));
  GIVES(int, PICK(__shfl_sync(~0u, s, 0), __shfl(s, 0)));
  GIVES(PICK(unsigned, unsigned long long), PICK(__ballot_sync(~0u, 1), __ballot(1)));
  GIVES(PICK(int, unsigned), __popc(1));
  GIVES(unsigned, threadIdx.x + 0);
#ifndef __HIP__
  GIVES(unsigned, min(1, 2u));
  GIVES(float, rsqrt(*f));
#endif
}
