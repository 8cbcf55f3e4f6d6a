// The built-ins of NVIDIA's devices. clang's headers have most; this orders them and adds the rest.
#ifndef __KP_NVPTX_H
#define __KP_NVPTX_H

// Programs count on these coming with CUDA.
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstdlib>

#include "../cuda.h"

#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>
// These need the declarations above.
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

#define __KP_INDEX(name)                                                                        \
  __KP_DEVICE __cuda_builtin_##name##_t::operator dim3() const { return dim3(x, y, z); }        \
  __KP_DEVICE __cuda_builtin_##name##_t::operator uint3() const { return uint3{x, y, z}; }
__KP_INDEX(threadIdx)
__KP_INDEX(blockIdx)
__KP_INDEX(blockDim)
__KP_INDEX(gridDim)

// The driver supplies these. clang turns printf into vprintf.
extern "C" {
__device__ int printf(const char* format, ...);
__device__ int vprintf(const char* format, const char* arguments);
__device__ void* malloc(size_t size) __attribute__((nothrow, malloc));
__device__ void free(void* pointer) __attribute__((nothrow));
__device__ void __assertfail(const char* test, const char* file, unsigned line, const char* function, size_t char_size);
static __KP_DEVICE void __assert_fail(const char* test, const char* file, unsigned line, const char* function) {
  __assertfail(test, file, line, function, 1);
}
}

namespace std {
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std

// clang's cluster functions call these two, which nvptx_intrinsics.h defines.
static __KP_DEVICE unsigned __isShared(const void* pointer);
static __KP_DEVICE size_t __cvta_generic_to_shared(const void* pointer);

#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>
#include <__clang_cuda_intrinsics.h>

// Its device operators call malloc and free.
#include <new>

#include "nvptx_atomics.h"
#include "nvptx_intrinsics.h"
#include "nvptx_math.h"

#endif
