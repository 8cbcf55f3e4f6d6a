// The calls that only CUDA has, or whose structs are its own.
#ifndef KERNPORT_OPENCL_CALLS_CUDA_H
#define KERNPORT_OPENCL_CALLS_CUDA_H

#include "all.h"

KERNPORT_INLINE_CALL(ThreadSynchronize) { return cudaDeviceSynchronize(); }
KERNPORT_INLINE_CALL(ThreadExit) { return cudaDeviceReset(); }
KERNPORT_INLINE_CALL(EventRecordWithFlags, cudaEvent_t event, cudaStream_t stream, unsigned) { return cudaEventRecord(event, stream); }

// CUDA 13 names the place of a hint with a struct.
enum cudaMemLocationType {
  cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost, cudaMemLocationTypeHostNuma, cudaMemLocationTypeHostNumaCurrent,
};
struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};
namespace kernport::runtime {
inline int device_at(cudaMemLocation place) {
  return place.type == cudaMemLocationTypeDevice ? place.id : place.type == cudaMemLocationTypeInvalid ? cudaInvalidDeviceId : cudaCpuDeviceId;
}
}  // namespace kernport::runtime
inline cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, cudaMemLocation place, unsigned, cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(pointer, size, kernport::runtime::device_at(place), stream);
}
inline cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation place) {
  return cudaMemAdvise(pointer, size, advice, kernport::runtime::device_at(place));
}

KERNPORT_CALL(GetDeviceProperties, cudaDeviceProp *out, int device) KERNPORT_BODY_REGARDLESS({
  if (!out) return rt::invalid_value;
  if (!rt::is_device(device)) return rt::invalid_device;
  rt::fill_properties(*out, device);
  out->sharedMemPerBlockOptin = out->sharedMemPerMultiprocessor;
  out->regsPerMultiprocessor = out->regsPerBlock;
  out->maxBlocksPerMultiProcessor = rt::resident_blocks;
  out->surfaceAlignment = out->textureAlignment;
  out->maxSurface1D = out->maxSurface2D[0] = out->maxTexture2DLinear[0] = rt::widest_texture;
  out->maxSurface2D[1] = out->maxTexture2DLinear[1] = rt::highest_texture;
  out->maxTexture2DLinear[2] = 16 * rt::widest_texture;
  for (int &size : out->maxSurface3D) size = rt::largest_3d_texture;
  for (int &size : out->maxTexture2DGather) size = rt::largest_layer;
  out->maxTexture1DLayered[0] = out->maxTexture2DLayered[0] = out->maxTexture2DLayered[1] = rt::largest_layer;
  out->maxTexture1DLayered[1] = out->maxTexture2DLayered[2] = rt::most_layers;
  memcpy(out->maxSurface1DLayered, out->maxTexture1DLayered, sizeof out->maxSurface1DLayered);
  memcpy(out->maxSurface2DLayered, out->maxTexture2DLayered, sizeof out->maxSurface2DLayered);
  out->deviceOverlap = out->asyncEngineCount = out->unifiedAddressing = out->memoryPoolsSupported = 1;
  out->hostRegisterSupported = out->canUseHostPointerForRegisteredMem = 1;
  return rt::success;
})

KERNPORT_CALL(PointerGetAttributes, cudaPointerAttributes *out, const void *pointer) KERNPORT_BODY({
  if (!out) return rt::invalid_value;
  const rt::Allocation *found = rt::find_allocation(pointer);
  out->type = !found                             ? cudaMemoryTypeUnregistered
              : found->kind == rt::Kind::managed ? cudaMemoryTypeManaged
              : found->host_reads()              ? cudaMemoryTypeHost
                                                 : cudaMemoryTypeDevice;
  out->device = found ? found->device : cudaInvalidDeviceId;
  out->devicePointer = found ? (void *)pointer : nullptr;
  out->hostPointer = !found || found->host_reads() ? (void *)pointer : nullptr;
  return rt::success;
})

#endif
