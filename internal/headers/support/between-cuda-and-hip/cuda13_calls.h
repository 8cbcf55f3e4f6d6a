// HIP's functions with the parameters that CUDA 13 gave their counterparts.
// As templates, they lose to any such overloads that HIP may gain.
#ifndef KERNPORT_CUDA13_CALLS_H
#define KERNPORT_CUDA13_CALLS_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && defined(__cplusplus)
#include <hip/hip_runtime_api.h>

#include <cstddef>

namespace kernport {

// CUDA's number for the host, which HIP's enumeration lacks.
inline hipMemLocationType host_location(int number = 2) { return hipMemLocationType(number); }

inline int device_at(hipMemLocation place) {
  return place.type == hipMemLocationTypeDevice ? place.id : place.type == host_location() ? hipCpuDeviceId : hipInvalidDeviceId;
}

}  // namespace kernport

template <int = 0> hipError_t hipMemAdvise(const void *memory, size_t size, hipMemoryAdvise advice, hipMemLocation place) {
  // This advice has no place, and CUDA does not look at the one given.
  const bool anywhere = advice == hipMemAdviseSetReadMostly || advice == hipMemAdviseUnsetReadMostly;
  return hipMemAdvise(memory, size, advice, anywhere ? 0 : kernport::device_at(place));
}

template <int = 0>
hipError_t hipMemPrefetchAsync(const void *memory, size_t size, hipMemLocation place, unsigned flags, hipStream_t stream = 0) {
  return flags ? hipErrorInvalidValue : hipMemPrefetchAsync(memory, size, kernport::device_at(place), stream);
}

// HIP has no creation parameters and no edge data, so only null is taken for them.

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
template <int = 0> hipError_t hipCtxCreate(hipCtx_t *context, std::nullptr_t, unsigned flags, hipDevice_t device) {
  return hipCtxCreate(context, flags, device);
}
#pragma GCC diagnostic pop

template <int = 0>
hipError_t hipGraphAddDependencies(hipGraph_t graph, const hipGraphNode_t *from, const hipGraphNode_t *to, std::nullptr_t, size_t count) {
  return hipGraphAddDependencies(graph, from, to, count);
}
template <int = 0>
hipError_t hipGraphRemoveDependencies(hipGraph_t graph, const hipGraphNode_t *from, const hipGraphNode_t *to, std::nullptr_t, size_t count) {
  return hipGraphRemoveDependencies(graph, from, to, count);
}
template <int = 0> hipError_t hipGraphGetEdges(hipGraph_t graph, hipGraphNode_t *from, hipGraphNode_t *to, std::nullptr_t, size_t *count) {
  return hipGraphGetEdges(graph, from, to, count);
}
template <int = 0> hipError_t hipGraphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t *nodes, std::nullptr_t, size_t *count) {
  return hipGraphNodeGetDependencies(node, nodes, count);
}
template <int = 0> hipError_t hipGraphNodeGetDependentNodes(hipGraphNode_t node, hipGraphNode_t *nodes, std::nullptr_t, size_t *count) {
  return hipGraphNodeGetDependentNodes(node, nodes, count);
}
template <int = 0>
hipError_t hipStreamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t *nodes, std::nullptr_t, size_t count, unsigned flags) {
  return hipStreamUpdateCaptureDependencies(stream, nodes, count, flags);
}

#endif

#endif
