// CUDA's runtime, as C sees it.
#ifndef __KP_CUDA_RUNTIME_API_H
#define __KP_CUDA_RUNTIME_API_H

#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12050
#define CUDARTAPI
#define CUDART_CB

#include <limits.h>
#include <stddef.h>

#include "prelude/cuda_constants.h"
#include "prelude/cuda_layouts.h"
#include "vector_types.h"

typedef cudaError cudaError_t;
typedef cudaDataType_t cudaDataType;

// The name carries the layout's version, so a library with another layout fails to link.
#define cudaGetDeviceProperties cudaGetDeviceProperties_v2

#define __KP(name) cuda##name
#define __KP_PICK(cuda, hip) cuda
#include "prelude/runtime_calls.h"

#ifdef __cplusplus
extern "C" {
#endif

__KP_CALL(ThreadSynchronize, void)
__KP_CALL(ThreadExit, void)
__KP_CALL(EventRecordWithFlags, cudaEvent_t event, __KP_STREAM, unsigned flags __KP_OR(0))
__KP_CALL(GraphInstantiate, cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags __KP_OR(0))
__KP_CALL(GraphUpload, cudaGraphExec_t executable, cudaStream_t stream)

#ifdef __cplusplus
}
#endif

#endif
