// What nvcc and hipcc put before every unit.
#ifndef __KP_IMPLICIT_H
#define __KP_IMPLICIT_H

#pragma clang system_header

#if defined(__HIP__)

#ifndef __HIPCC__
#define __HIPCC__ 1
#endif
#include <__clang_hip_runtime_wrapper.h>

#elif defined(__CUDA__)

// Programs take the branches that they take under nvcc.
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 5
#define __CUDACC_VER_BUILD__ 0
// These overloads must precede the standard library's constexpr ones.
#include <__clang_cuda_math_forward_declares.h>

#include "../cuda_runtime.h"

#endif

#endif
