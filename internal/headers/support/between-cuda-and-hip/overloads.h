// CUDA's overloads and default arguments, for the calls that cannot be rewritten, such as those that
// a macro builds. Each takes a converted argument, so it loses to a newer release's own overload.
#ifndef KERNPORT_OVERLOADS_H
#define KERNPORT_OVERLOADS_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime_api.h>

namespace kernport {
namespace argument {

template <class T> struct Value {
  template <class U> Value(U value) : value(value) {}
  T value;
};
struct Slot {
  template <class T> Slot(T **pointer) : value((void **)pointer) {}
  void **value;
};
struct Kernel {
  template <class T> Kernel(T *kernel) : value((const void *)kernel) {}
  const void *value;
};

}  // namespace argument
}  // namespace kernport

inline hipError_t hipEventCreate(hipEvent_t *event, kernport::argument::Value<unsigned> flags) {
  return hipEventCreateWithFlags(event, flags.value);
}
inline hipError_t hipStreamWaitEvent(hipStream_t stream, kernport::argument::Value<hipEvent_t> event) {
  return hipStreamWaitEvent(stream, event.value, 0);
}
inline hipError_t hipHostAlloc(kernport::argument::Slot host, size_t size, unsigned flags) {
  return hipHostMalloc(host.value, size, flags);
}
inline hipError_t hipHostGetDevicePointer(kernport::argument::Slot device, void *host, unsigned flags) {
  return hipHostGetDevicePointer(device.value, host, flags);
}
inline hipError_t hipMallocPitch(kernport::argument::Slot device, size_t *pitch, size_t width, size_t height) {
  return hipMallocPitch(device.value, pitch, width, height);
}
template <class T>
hipError_t hipMemcpyToSymbolAsync(const T &symbol, const void *from, kernport::argument::Value<size_t> size, size_t offset = 0) {
  return hipMemcpyToSymbolAsync(symbol, from, size.value, offset, hipMemcpyHostToDevice);
}
template <class T>
hipError_t hipMemcpyFromSymbolAsync(void *to, const T &symbol, kernport::argument::Value<size_t> size, size_t offset = 0) {
  return hipMemcpyFromSymbolAsync(to, symbol, size.value, offset, hipMemcpyDeviceToHost);
}
inline hipError_t hipLaunchKernel(kernport::argument::Kernel kernel, dim3 grid, dim3 block, void **arguments,
                                  size_t shared = 0, hipStream_t stream = 0) {
  return hipLaunchKernel(kernel.value, grid, block, arguments, shared, stream);
}
inline hipError_t hipFuncGetAttributes(hipFuncAttributes *attributes, kernport::argument::Kernel kernel) {
  return hipFuncGetAttributes(attributes, kernel.value);
}
inline hipError_t hipFuncSetAttribute(kernport::argument::Kernel kernel, hipFuncAttribute attribute, int value) {
  return hipFuncSetAttribute(kernel.value, attribute, value);
}
inline hipError_t hipFuncSetCacheConfig(kernport::argument::Kernel kernel, hipFuncCache_t config) {
  return hipFuncSetCacheConfig(kernel.value, config);
}

// HIP takes a symbol only by its address here.
template <class T>
hipError_t hipGraphAddMemcpyNodeToSymbol(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *after, size_t count,
    const T &symbol, const void *from, size_t size, size_t offset, hipMemcpyKind kind) {
  return hipGraphAddMemcpyNodeToSymbol(node, graph, after, count, (const void *)&symbol, from, size, offset, kind);
}
template <class T>
hipError_t hipGraphAddMemcpyNodeFromSymbol(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *after, size_t count,
    void *to, const T &symbol, size_t size, size_t offset, hipMemcpyKind kind) {
  return hipGraphAddMemcpyNodeFromSymbol(node, graph, after, count, to, (const void *)&symbol, size, offset, kind);
}
template <class T>
hipError_t hipGraphMemcpyNodeSetParamsToSymbol(hipGraphNode_t node,
    const T &symbol, const void *from, size_t size, size_t offset, hipMemcpyKind kind) {
  return hipGraphMemcpyNodeSetParamsToSymbol(node, (const void *)&symbol, from, size, offset, kind);
}
template <class T>
hipError_t hipGraphMemcpyNodeSetParamsFromSymbol(hipGraphNode_t node,
    void *to, const T &symbol, size_t size, size_t offset, hipMemcpyKind kind) {
  return hipGraphMemcpyNodeSetParamsFromSymbol(node, to, (const void *)&symbol, size, offset, kind);
}
template <class T>
hipError_t hipGraphExecMemcpyNodeSetParamsToSymbol(hipGraphExec_t exec, hipGraphNode_t node,
    const T &symbol, const void *from, size_t size, size_t offset, hipMemcpyKind kind) {
  return hipGraphExecMemcpyNodeSetParamsToSymbol(exec, node, (const void *)&symbol, from, size, offset, kind);
}
template <class T>
hipError_t hipGraphExecMemcpyNodeSetParamsFromSymbol(hipGraphExec_t exec, hipGraphNode_t node,
    void *to, const T &symbol, size_t size, size_t offset, hipMemcpyKind kind) {
  return hipGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, to, (const void *)&symbol, size, offset, kind);
}
#endif

#endif
