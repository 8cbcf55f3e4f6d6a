// CUDA's functions with the parameters that they had in CUDA 11, and still have in HIP.
// As templates, they lose to a program's own overloads.
#ifndef KERNPORT_CUDA11_CALLS_H
#define KERNPORT_CUDA11_CALLS_H

#if !defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__) && defined(__cplusplus) && __has_include(<cuda_runtime.h>)
#include <cuda.h>
#include <cuda_runtime.h>

#if CUDART_VERSION >= 12000
template <int = 0>
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphNode_t *node, cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo info = {};
  const cudaError_t error = cudaGraphExecUpdate(exec, graph, &info);
  if (node) *node = info.errorNode;
  if (result) *result = info.result;
  return error;
}
#endif

#if CUDART_VERSION >= 13000 || (CUDART_VERSION >= 11030 && CUDART_VERSION < 12000)
template <int = 0>
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status, unsigned long long *id = 0,
                                     cudaGraph_t *graph = 0, const cudaGraphNode_t **nodes = 0, size_t *count = 0) {
#if CUDART_VERSION >= 13000
  return cudaStreamGetCaptureInfo(stream, status, id, graph, nodes, nullptr, count);
#else
  return cudaStreamGetCaptureInfo_v2(stream, status, id, graph, nodes, count);
#endif
}
#endif

#if CUDART_VERSION >= 13000
namespace kernport {

inline cudaMemLocation location_of(int device) {
  cudaMemLocation place = {};
  place.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  place.id = device;
  return place;
}

}  // namespace kernport

template <int = 0> cudaError_t cudaMemAdvise(const void *memory, size_t size, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(memory, size, advice, kernport::location_of(device));
}
template <int = 0> cudaError_t cudaMemPrefetchAsync(const void *memory, size_t size, int device, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(memory, size, kernport::location_of(device), 0, stream);
}
template <int = 0> CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device) {
  return cuCtxCreate(context, nullptr, flags, device);
}
template <int = 0>
cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *nodes, size_t count, cudaGraphNodeParams *what) {
  return cudaGraphAddNode(node, graph, nodes, nullptr, count, what);
}
template <int = 0> cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count) {
  return cudaGraphAddDependencies(graph, from, to, nullptr, count);
}
template <int = 0> cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, nullptr, count);
}
template <int = 0> cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, size_t *count) {
  return cudaGraphGetEdges(graph, from, to, nullptr, count);
}
template <int = 0> cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count) {
  return cudaGraphNodeGetDependencies(node, nodes, nullptr, count);
}
template <int = 0> cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes, size_t *count) {
  return cudaGraphNodeGetDependentNodes(node, nodes, nullptr, count);
}
template <int = 0> cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *nodes, size_t count, unsigned flags = 0) {
  return cudaStreamUpdateCaptureDependencies(stream, nodes, nullptr, count, flags);
}
#endif

#endif

#endif
