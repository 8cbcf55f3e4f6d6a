// The calls that only HIP has, or whose structs are its own.
#ifndef KERNPORT_OPENCL_CALLS_HIP_H
#define KERNPORT_OPENCL_CALLS_HIP_H

#include "all.h"

// HIP 5.3 added this.
constexpr hipLimit_t hipLimitStackSize = hipLimit_t(0);

KERNPORT_CALL(Init, unsigned flags)
KERNPORT_RETURN(flags ? rt::invalid_value : rt::detected().context ? rt::success : rt::no_device)
KERNPORT_CALL(DeviceGet, hipDevice_t *device, int ordinal)
KERNPORT_RETURN(rt::is_device(ordinal) ? rt::give(device, ordinal) : rt::invalid_device)
KERNPORT_CALL(DeviceTotalMem, size_t *size, hipDevice_t device)
KERNPORT_RETURN(rt::is_device(device) ? rt::give(size, rt::platform().global_memory) : rt::invalid_device)
KERNPORT_CALL(DeviceGetName, char *name, int length, hipDevice_t device) KERNPORT_BODY({
  if (!rt::is_device(device)) return rt::invalid_device;
  if (!name || length <= 0) return rt::invalid_value;
  snprintf(name, length, "%s", rt::platform().name);
  return rt::success;
})

KERNPORT_CALL(GetDeviceProperties, hipDeviceProp_t *out, int device) KERNPORT_BODY_REGARDLESS({
  if (!out) return rt::invalid_value;
  if (!rt::is_device(device)) return rt::invalid_device;
  rt::fill_properties(*out, device);
  strcpy(out->gcnArchName, "opencl");
  out->clockInstructionRate = out->clockRate;
  hipDeviceArch_t &arch = out->arch;
  arch.hasGlobalInt32Atomics = arch.hasGlobalFloatAtomicExch = arch.hasSharedInt32Atomics = arch.hasSharedFloatAtomicExch = 1;
  arch.hasFloatAtomicAdd = arch.hasWarpVote = arch.hasWarpBallot = arch.hasWarpShuffle = arch.has3dGrid = 1;
  arch.hasGlobalInt64Atomics = arch.hasSharedInt64Atomics = (rt::platform().features & kernport::needs_atomics64) != 0;
  arch.hasDoubles = (rt::platform().features & kernport::needs_double) != 0;
  return rt::success;
})

KERNPORT_CALL(PointerGetAttributes, hipPointerAttribute_t *out, const void *pointer) KERNPORT_BODY({
  const rt::Allocation *found = rt::find_allocation(pointer);
  if (!out || !found) return rt::invalid_value;
  out->memoryType = found->host_reads() ? hipMemoryTypeHost : hipMemoryTypeDevice;
  out->device = found->device;
  out->devicePointer = (void *)pointer;
  out->hostPointer = found->host_reads() ? (void *)pointer : nullptr;
  out->isManaged = found->kind == rt::Kind::managed;
  out->allocationFlags = found->flags;
  return rt::success;
})

KERNPORT_INLINE_CALL(HostMalloc, void **pointer, size_t size, unsigned flags) { return hipHostAlloc(pointer, size, flags); }
KERNPORT_INLINE_CALL(HostFree, void *pointer) { return hipFreeHost(pointer); }
KERNPORT_CALL(ExtMallocWithFlags, void **pointer, size_t size, unsigned flags)
KERNPORT_RETURN(flags > hipDeviceMallocFinegrained ? rt::invalid_value : rt::allocate(pointer, size, rt::Kind::device, flags))

KERNPORT_INLINE_CALL(MemcpyWithStream, void *to, const void *from, size_t size, hipMemcpyKind kind, hipStream_t stream) {
  const hipError_t error = hipMemcpyAsync(to, from, size, kind, stream);
  return error ? error : hipStreamSynchronize(stream);
}
KERNPORT_TIMED(MemcpyHtoD, (hipDeviceptr_t to, void *from, size_t size),
               rt::copy(to, from, {size}, rt::host_to_device, stream, timing))
KERNPORT_TIMED(MemcpyDtoH, (void *to, hipDeviceptr_t from, size_t size),
               rt::copy(to, from, {size}, rt::device_to_host, stream, timing))
KERNPORT_TIMED(MemcpyDtoD, (hipDeviceptr_t to, hipDeviceptr_t from, size_t size),
               rt::copy(to, from, {size}, rt::device_to_device, stream, timing))
KERNPORT_TIMED(MemsetD32, (hipDeviceptr_t to, int value, size_t count), rt::fill(to, value, {count}, stream, timing))
KERNPORT_CALL(MemsetD16, hipDeviceptr_t to, unsigned short value, size_t count)
KERNPORT_RETURN(rt::fill(to, value, {count}, nullptr, rt::synchronous))
KERNPORT_INLINE_CALL(MemsetD8, hipDeviceptr_t to, unsigned char value, size_t count) { return hipMemset(to, value, count); }

#endif
