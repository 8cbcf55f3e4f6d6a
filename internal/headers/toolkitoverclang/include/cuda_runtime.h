// CUDA's runtime with its C++ forms, and the device's built-ins.
#ifndef __KP_CUDA_RUNTIME_H
#define __KP_CUDA_RUNTIME_H

#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"
#include "prelude/runtime_overloads.h"

#ifdef __cplusplus

#include <utility>

static inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }

// The form from before CUDA 12, whose log is no longer written.
static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, cudaGraphNode_t*, char*, size_t) {
  return cudaGraphInstantiate(executable, graph, 0);
}

// The largest block with which the most threads are resident, and the grid that then fills the device.
__KP_TYPED cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, Value* kernel, size_t shared = 0, int limit = 0) {
  if (!grid || !block || !kernel) return cudaErrorInvalidValue;
  int device = 0, processors = 0, lanes = 0, most = 0;
  cudaFuncAttributes attributes;
  cudaError_t error = cudaGetDevice(&device);
  if (!error) error = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
  if (!error) error = cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, device);
  if (!error) error = cudaFuncGetAttributes(&attributes, kernel);
  if (error) return error;
  if (limit == 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
  *grid = *block = 0;
  for (int threads = limit; threads > 0; threads = (threads - 1) / lanes * lanes) {
    int blocks = 0;
    error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared);
    if (error) return error;
    if (blocks * threads > most) most = blocks * threads, *grid = blocks * processors, *block = threads;
  }
  return cudaSuccess;
}

#endif

#ifdef __CUDA__
#include "prelude/nvptx.h"
#endif

#endif
