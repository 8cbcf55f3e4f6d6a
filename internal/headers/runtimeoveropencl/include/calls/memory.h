// The calls that allocate, free and describe memory.
#ifndef KERNPORT_OPENCL_CALLS_MEMORY_H
#define KERNPORT_OPENCL_CALLS_MEMORY_H

#include "../runtime/devices.h"
#include "define.h"

KERNPORT_CALL(Malloc, void **pointer, size_t size) KERNPORT_RETURN(rt::allocate(pointer, size, rt::Kind::device))
KERNPORT_CALL(MallocPitch, void **pointer, size_t *pitch, size_t width, size_t height)
KERNPORT_RETURN(rt::allocate_rows(pointer, pitch, width, height, 1))
KERNPORT_CALL(Malloc3D, __KP(PitchedPtr) *pointer, __KP(Extent) extent) KERNPORT_BODY({
  if (!pointer) return rt::invalid_value;
  pointer->xsize = extent.width;
  pointer->ysize = extent.height;
  return rt::allocate_rows(&pointer->ptr, &pointer->pitch, extent.width, extent.height, extent.depth);
})
KERNPORT_CALL(MallocManaged, void **pointer, size_t size, unsigned flags)
KERNPORT_RETURN(flags == __KP(MemAttachGlobal) || flags == __KP(MemAttachHost)
    ? rt::allocate(pointer, size, rt::Kind::managed) : rt::invalid_value)
KERNPORT_CALL(Free, void *pointer) KERNPORT_RETURN(rt::release(pointer, rt::Kind::device))

KERNPORT_CALL(HostAlloc, void **pointer, size_t size, unsigned flags)
KERNPORT_RETURN(rt::allocate(pointer, size, rt::Kind::pinned, flags))
KERNPORT_INLINE_CALL(MallocHost, void **pointer, size_t size) { return __KP(HostAlloc)(pointer, size, 0); }
KERNPORT_CALL(FreeHost, void *pointer) KERNPORT_RETURN(rt::release(pointer, rt::Kind::pinned))
KERNPORT_CALL(HostRegister, void *pointer, size_t size, unsigned flags) KERNPORT_RETURN(rt::register_host(pointer, size, flags))
KERNPORT_CALL(HostUnregister, void *pointer) KERNPORT_RETURN(rt::release(pointer, rt::Kind::registered))
KERNPORT_CALL(HostGetDevicePointer, void **device, void *host, unsigned flags)
KERNPORT_RETURN(flags ? rt::invalid_value : rt::device_pointer(device, host))
KERNPORT_CALL(HostGetFlags, unsigned *flags, void *host) KERNPORT_BODY({
  const rt::Allocation *found = rt::find_allocation(host);
  return found && (found->kind == rt::Kind::pinned || found->kind == rt::Kind::registered)
      ? rt::give(flags, found->flags) : rt::invalid_value;
})

KERNPORT_CALL(MemGetInfo, size_t *available, size_t *total) KERNPORT_BODY({
  if (available) *available = rt::available_memory();
  if (total) *total = rt::platform().global_memory;
  return rt::success;
})

// Hints about where managed memory should live. They are checked, and the driver decides.
KERNPORT_CALL(MemPrefetchAsync, const void *pointer, size_t size, int device, __KP(Stream_t) stream) KERNPORT_BODY({
  if (device != __KP(CpuDeviceId) && !rt::is_device(device)) return rt::invalid_device;
  if (!rt::find_stream(stream)) return rt::invalid_handle;
  const rt::Allocation *found = rt::find_allocation(pointer);
  if (!found) return pointer && rt::platform().sharing == rt::Sharing::system ? rt::success : rt::invalid_value;
  return found->kind == rt::Kind::managed && size <= found->size - ((const char *)pointer - found->address)
      ? rt::success : rt::invalid_value;
})
KERNPORT_INLINE_CALL(MemAdvise, const void *pointer, size_t size, __KP(MemoryAdvise) advice, int device) {
  const bool names_device = advice == __KP(MemAdviseSetPreferredLocation) || advice == __KP(MemAdviseSetAccessedBy);
  return __KP(MemPrefetchAsync)(pointer, size, names_device ? device : __KP(CpuDeviceId), nullptr);
}
KERNPORT_INLINE_CALL(StreamAttachMemAsync, __KP(Stream_t) stream, void *pointer, size_t size, unsigned) {
  return __KP(MemPrefetchAsync)(pointer, size, __KP(CpuDeviceId), stream);
}

namespace kernport::runtime {

// A device's one pool holds nothing back. Its handle is the device's number plus one.
inline int pool_device(__KP(MemPool_t) pool) { return (size_t)pool - 1 < platform().devices.count ? int((size_t)pool - 1) : -1; }

}  // namespace kernport::runtime

KERNPORT_CALL(MallocAsync, void **pointer, size_t size, __KP(Stream_t) stream)
KERNPORT_RETURN(rt::find_stream(stream) ? rt::allocate(pointer, size, rt::Kind::pooled) : rt::invalid_handle)
KERNPORT_CALL(MallocFromPoolAsync, void **pointer, size_t size, __KP(MemPool_t) pool, __KP(Stream_t) stream) KERNPORT_BODY({
  if (rt::pool_device(pool) < 0) return rt::invalid_value;
  if (!rt::find_stream(stream)) return rt::invalid_handle;
  const int device = rt::current_device;
  rt::current_device = rt::pool_device(pool);
  const rt::Status status = rt::allocate(pointer, size, rt::Kind::pooled);
  rt::current_device = device;
  return status;
})
KERNPORT_CALL(FreeAsync, void *pointer, __KP(Stream_t) stream)
KERNPORT_RETURN(rt::find_stream(stream) ? rt::release(pointer, rt::Kind::device) : rt::invalid_handle)
KERNPORT_CALL(DeviceGetDefaultMemPool, __KP(MemPool_t) *pool, int device)
KERNPORT_RETURN(rt::is_device(device) ? rt::give(pool, size_t(device) + 1) : rt::invalid_device)
KERNPORT_CALL(MemPoolTrimTo, __KP(MemPool_t) pool, size_t)
KERNPORT_RETURN(rt::pool_device(pool) < 0 ? rt::invalid_value : rt::success)

KERNPORT_CALL(MemPoolGetAttribute, __KP(MemPool_t) pool, __KP(MemPoolAttr) attribute, void *value) KERNPORT_BODY({
  const int device = rt::pool_device(pool);
  if (device < 0 || attribute < 1 || attribute > __KP(MemPoolAttrUsedMemHigh)) return rt::invalid_value;
  if (attribute < __KP(MemPoolAttrReleaseThreshold)) return rt::give((int *)value, rt::settings(device).pool_reuse[attribute - 1]);
  if (attribute == __KP(MemPoolAttrReleaseThreshold)) return rt::give((cl_ulong *)value, rt::settings(device).pool_threshold);
  const bool highest = attribute == __KP(MemPoolAttrUsedMemHigh) || attribute == __KP(MemPoolAttrReservedMemHigh);
  return rt::give((cl_ulong *)value, highest ? rt::usage.slot(device).most_pooled : rt::usage.slot(device).pooled);
})
KERNPORT_CALL(MemPoolSetAttribute, __KP(MemPool_t) pool, __KP(MemPoolAttr) attribute, void *value) KERNPORT_BODY({
  const int device = rt::pool_device(pool);
  if (device < 0 || attribute < 1 || !value) return rt::invalid_value;
  if (attribute < __KP(MemPoolAttrReleaseThreshold))
    return rt::give(&rt::settings(device).pool_reuse[attribute - 1], *(int *)value);
  if (attribute == __KP(MemPoolAttrReleaseThreshold))
    return memcpy(&rt::settings(device).pool_threshold, value, sizeof(cl_ulong)), rt::success;
  if (attribute != __KP(MemPoolAttrUsedMemHigh) && attribute != __KP(MemPoolAttrReservedMemHigh)) return rt::invalid_value;
  rt::Usage &used = rt::usage.slot(device);
  return rt::give(&used.most_pooled, used.pooled);
})

#endif
