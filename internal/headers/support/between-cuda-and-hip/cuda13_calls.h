// HIP's functions with the parameters that CUDA 13 gave their counterparts.
// As templates, they lose to any such overloads that HIP may gain.
#ifndef KERNPORT_CUDA13_CALLS_H
#define KERNPORT_CUDA13_CALLS_H

#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && defined(__cplusplus)
#include <hip/hip_runtime_api.h>

namespace kernport {

// CUDA's number for the host, which HIP's enumeration lacks.
inline hipMemLocationType host_location(int number = 2) { return hipMemLocationType(number); }

inline int device_at(hipMemLocation place) {
  return place.type == hipMemLocationTypeDevice ? place.id : place.type == host_location() ? hipCpuDeviceId : hipInvalidDeviceId;
}

// HIP takes none of these, so a context is made only if they ask for nothing.
struct ContextParameters {
  void *execAffinityParams;
  int numExecAffinityParams;
  void *cigParams;
};

struct GraphUpdateResult {
  hipGraphExecUpdateResult result;
  hipGraphNode_t errorNode, errorFromNode;
};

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

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
template <int = 0> hipError_t hipCtxCreate(hipCtx_t *context, const kernport::ContextParameters *wanted, unsigned flags, hipDevice_t device) {
  if (wanted && (wanted->numExecAffinityParams || wanted->cigParams)) return hipErrorNotSupported;
  return hipCtxCreate(context, flags, device);
}
#pragma GCC diagnostic pop

template <int = 0> hipError_t hipGraphExecUpdate(hipGraphExec_t exec, hipGraph_t graph, kernport::GraphUpdateResult *outcome) {
  *outcome = kernport::GraphUpdateResult();
  return hipGraphExecUpdate(exec, graph, &outcome->errorNode, &outcome->result);
}

#elif defined(__cplusplus) && __has_include(<cuda_runtime.h>)
#include <cuda.h>
#include <cuda_runtime.h>

namespace kernport {

#if CUDA_VERSION >= 12000
using GraphUpdateResult = cudaGraphExecUpdateResultInfo;
#endif
#if CUDA_VERSION >= 12050
using ContextParameters = CUctxCreateParams;
#endif

}  // namespace kernport

#endif

#endif
