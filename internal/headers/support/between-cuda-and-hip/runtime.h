// Small parts of one runtime that the other lacks, in some release or in all.
#ifndef KERNPORT_RUNTIME_H
#define KERNPORT_RUNTIME_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>

#if HIP_VERSION < 50300000
// Uploading only saves time at the first launch.
static inline hipError_t hipGraphUpload(hipGraphExec_t graph, hipStream_t stream) {
  (void)stream;
  return graph ? hipSuccess : hipErrorInvalidValue;
}
#endif

#if HIP_VERSION < 50400000
static inline hipError_t hipDrvGetErrorName(hipError_t error, const char **text) {
  *text = hipGetErrorName(error);
  return hipSuccess;
}
static inline hipError_t hipDrvGetErrorString(hipError_t error, const char **text) {
  *text = hipGetErrorString(error);
  return hipSuccess;
}
#endif

// Memory that may be written can be read.
#ifndef hipHostRegisterReadOnly
#define hipHostRegisterReadOnly 0
#endif

#ifndef hipStreamLegacy
#define hipStreamLegacy ((hipStream_t)0)
#endif

#ifndef hipEventRecordDefault
#define hipEventRecordDefault 0
#endif

#ifndef hipEventWaitDefault
#define hipEventWaitDefault 0
#endif

#ifndef hipEnableDefault
#define hipEnableDefault 0
#endif

// hipCUB has CUB's other checks, but not this one.
#ifndef CubDebugExit
#define CubDebugExit(status) \
  if (HipcubDebug(status)) { exit(1); }
#endif

#if defined(__cplusplus)
#if HIP_VERSION < 60000000
// As a template, it needs no header of hipSPARSE's.
template <class Status> inline const char *hipsparseGetErrorString(Status status) {
  static const char *const texts[] = {
      "success", "not initialized", "allocation failed", "invalid value", "architecture mismatch", "mapping error",
      "execution failed", "internal error", "matrix type not supported", "zero pivot", "not supported", "insufficient resources"};
  return unsigned(status) < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}
#endif

#if HIP_VERSION < 60400000
inline hipError_t hipEventRecordWithFlags(hipEvent_t event, hipStream_t stream = 0, unsigned flags = 0) {
  return flags == hipEventRecordDefault ? hipEventRecord(event, stream) : hipErrorNotSupported;
}
#endif

namespace kernport {

inline hipMemoryType memory_type(const hipPointerAttribute_t &attributes) {
#if HIP_VERSION < 60000000
  return attributes.memoryType;
#else
  return attributes.type;
#endif
}

// The flags only promise how a mapped resource will be used.
inline hipError_t set_map_flags(hipGraphicsResource *resource, unsigned) { return resource ? hipSuccess : hipErrorInvalidHandle; }

// HIP 5.2 declares hipLaunchHostFunc, but its library does not define it.
inline hipError_t launch_host_func(hipStream_t stream, hipHostFn_t function, void *data) {
#if HIP_VERSION < 50300000
  struct Call {
    hipHostFn_t function;
    void *data;
  } *call = new Call{function, data};
  const hipStreamCallback_t run = [](hipStream_t, hipError_t status, void *pending) {
    const Call *call = static_cast<Call *>(pending);
    if (status == hipSuccess) call->function(call->data);
    delete call;
  };
  const hipError_t error = hipStreamAddCallback(stream, run, call, 0);
  if (error != hipSuccess) delete call;
  return error;
#else
  return hipLaunchHostFunc(stream, function, data);
#endif
}

}  // namespace kernport
#endif

#elif __has_include(<cuda_runtime_api.h>) && defined(__cplusplus)
#include <cuda_runtime_api.h>
#include <string.h>

namespace kernport {

inline cudaMemoryType memory_type(const cudaPointerAttributes &attributes) { return attributes.type; }

inline cudaError_t set_map_flags(cudaGraphicsResource_t resource, unsigned flags) { return cudaGraphicsResourceSetMapFlags(resource, flags); }

inline cudaError_t memcpy_with_stream(void *to, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  const cudaError_t error = cudaMemcpyAsync(to, from, size, kind, stream);
  return error == cudaSuccess ? cudaStreamSynchronize(stream) : error;
}

// An attribute of the device that these properties came from, or 0 if there is no such device.
inline int attribute(const cudaDeviceProp &properties, cudaDeviceAttr which) {
  int count = 0, value = 0;
  cudaGetDeviceCount(&count);
  for (int device = 0; device < count; device++) {
    cudaDeviceProp other;
    if (cudaGetDeviceProperties(&other, device) == cudaSuccess && !memcmp(&other.uuid, &properties.uuid, sizeof other.uuid))
      cudaDeviceGetAttribute(&value, which, device);
  }
  return value;
}

// The members that CUDA 13 took out of cudaDeviceProp.
inline int clockRate(const cudaDeviceProp &p) { return attribute(p, cudaDevAttrClockRate); }
inline int memoryClockRate(const cudaDeviceProp &p) { return attribute(p, cudaDevAttrMemoryClockRate); }
inline int computeMode(const cudaDeviceProp &p) { return attribute(p, cudaDevAttrComputeMode); }
inline int deviceOverlap(const cudaDeviceProp &p) { return attribute(p, cudaDevAttrGpuOverlap); }
inline int kernelExecTimeoutEnabled(const cudaDeviceProp &p) { return attribute(p, cudaDevAttrKernelExecTimeout); }
inline int maxTexture1DLinear(const cudaDeviceProp &p) { return attribute(p, cudaDevAttrMaxTexture1DLinearWidth); }
inline int singleToDoublePrecisionPerfRatio(const cudaDeviceProp &p) { return attribute(p, cudaDevAttrSingleToDoublePrecisionPerfRatio); }

}  // namespace kernport

#endif

// Percentages of the cache to use as shared memory, as a hint.
enum { kernport_carveout_default = -1, kernport_carveout_max_l1 = 0, kernport_carveout_max_shared = 100 };

#endif
